"""Drives an ordinary Firefox through WebDriver BiDi, since Playwright needs a build of its own."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest

ENTER, ESCAPE = "\ue007", "\ue00c"
_PREFERENCES = dict.fromkeys(
    [
        "app.normandy.enabled",
        "app.update.auto",
        "datareporting.healthreport.uploadEnabled",
        "datareporting.policy.dataSubmissionEnabled",
        "datareporting.usage.uploadEnabled",
        "extensions.update.enabled",
        "network.captive-portal-service.enabled",
        "network.connectivity-service.enabled",
        "toolkit.telemetry.enabled",
        "toolkit.telemetry.unified",
    ],
    False,
) | {"app.update.disabledForTesting": True, "ui.prefersReducedMotion": 1}
# The last match that is on show, so that a dialog comes before what it covers. A file input is never on show.
_FIND = """(selector, text) => {
    const root = document.querySelector("file-search-modal")?.shadowRoot;
    return [...(root?.querySelectorAll(selector) ?? [])]
        .filter(one => one.checkVisibility() || one.type == "file")
        .findLast(one => (one.ariaLabel + one.textContent).includes(text));
}"""


def _awaited(action, what):
    deadline = time.monotonic() + 90
    while not (found := action()):
        assert time.monotonic() < deadline, f"Never saw {what}"
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.errors = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send(
            "browsingContext.setViewport", context=self.context, viewport={"width": 1280, "height": 860}
        )

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (sent := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=120))).get("id") != sent:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def _call(self, function, *arguments):
        outcome = self.send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=arguments,
            awaitPromise=True,
            target={"context": self.context},
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def see(self, selector, text=""):
        """Wait for an element of the modal that holds `text`, or is labelled with it."""
        arguments = [{"type": "string", "value": value} for value in (selector, text)]
        return {"sharedId": _awaited(lambda: self._call(_FIND, *arguments).get("sharedId"), (selector, text))}

    def evaluate(self, function, element):
        return json.loads(self._call(f"one => JSON.stringify(({function})(one))", element)["value"])

    def click(self, selector, text="", times=1):
        element = self.see(selector, text)
        self._call("one => one.scrollIntoView({ block: 'nearest' })", element)
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._act("pointer", [move, *presses])

    def type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def pick(self, selector, paths):
        self.send(
            "input.setFiles", context=self.context, element=self.see(selector), files=list(map(str, paths))
        )

    def _act(self, kind, actions):
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )


@contextmanager
def firefox(profile):
    """The browser named by FIREFOX, or the one on the PATH, with its reports and updates off."""
    client = pytest.importorskip("websockets.sync.client", reason="make test-browser installs websockets")
    path = next(filter(None, map(shutil.which, [os.environ.get("FIREFOX", "firefox"), "firefox-esr"])), None)
    assert path, "Install Firefox (apt-get install firefox-esr), or set FIREFOX to its path."
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log_path = profile / "output.log"
    with log_path.open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            url = _awaited(lambda: re.search(r"(ws://\S+)\n", log_path.read_text()), "Firefox start")[1]
            with client.connect(f"{url}/session", proxy=None, max_size=None, open_timeout=90) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
