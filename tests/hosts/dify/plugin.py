"""Plays Dify's part: the plugin daemon on the plugin's stdin and stdout, and the file server."""

import json
import os
import subprocess
import threading
import uuid
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.hosts.table import ROOT

PYTHON = ROOT / ".venv-dify" / "bin" / "python"


class PluginError(Exception):
    pass


class Plugin:
    def __init__(self, process, storage, origin):
        self._process, self._storage, self._origin = process, storage, origin
        self.manifest = json.loads(process.stdout.readline())

    def file(self, name, data):
        """Store a file, and describe it as Dify does."""
        stored = self._storage / uuid.uuid4().hex
        stored.write_bytes(data)
        return {
            "dify_model_identity": "__dify__file__",
            "url": f"{self._origin}/{stored.name}?sign=private",
            "type": "document",
            "filename": name,
            "size": len(data),
        }

    def send(self, tool, parameters):
        session = uuid.uuid4().hex
        data = {
            "type": "tool",
            "action": "invoke_tool",
            "user_id": "user",
            "provider": "file_search",
            "tool": tool,
            "credentials": {},
            "tool_parameters": parameters,
        }
        request = {"session_id": session, "event": "request", "data": data}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return session

    def receive(self, *sessions):
        """For each session, its messages by type."""
        messages, pending, errors = {session: {} for session in sessions}, set(sessions), []
        while pending:
            line = self._process.stdout.readline()
            assert line, "The plugin stopped."
            event = json.loads(line) if line.strip() else {}
            if event.get("event") != "session":
                continue
            kind, data = event["data"]["type"], event["data"]["data"]
            if kind == "stream":
                messages[event["session_id"]][data["type"]] = data["message"]
            elif kind == "error":
                errors.append(data["message"])
            elif kind == "end":
                pending.remove(event["session_id"])
        if errors:
            raise PluginError(*errors)
        return list(messages.values())

    def invoke(self, tool, parameters):
        return self.receive(self.send(tool, parameters))[0]


@contextmanager
def running(package_folder, storage):
    files = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=storage))
    threading.Thread(target=files.serve_forever, args=(0.01,), daemon=True).start()
    environment = {"PATH": os.environ["PATH"], "INSTALL_METHOD": "local"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        files,
        subprocess.Popen([PYTHON, "-m", "main"], cwd=package_folder, env=environment, **pipes) as process,
    ):
        try:
            yield Plugin(process, storage, f"http://127.0.0.1:{files.server_port}")
        finally:
            process.kill()
            files.shutdown()
