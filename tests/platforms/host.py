"""Runs a platform's own server on loopback, and opens it in a browser that can reach nothing else."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running(command, folder, settings, ready_url):
    """`command`, with `settings` as its whole environment, so that it finds no key or proxy of the user's."""
    log_path = folder / "host.log"
    environment = {"HOME": str(folder), "PATH": os.environ["PATH"]} | settings
    with (
        log_path.open("wb") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, process_group=0
        ) as process,
    ):
        try:
            while not answers(ready_url):
                assert process.poll() is None, log_path.read_text()
                time.sleep(0.5)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def answers(url, auth=None):
    with suppress(httpx2.TransportError):
        return httpx2.get(url, auth=auth, trust_env=False).is_success
    return False


def client_of(url):
    def check(response):
        assert not response.is_error, response.read()

    return httpx2.Client(base_url=url, timeout=300, trust_env=False, event_hooks={"response": [check]})


@contextmanager
def page_of(url, width, height, **options):
    from tests.web.driver import chromium

    with chromium() as browser:
        page = browser.new_page(base_url=url, viewport={"width": width, "height": height}, **options)
        keep_to(page, url)
        yield page


def keep_to(page, url):
    page.set_default_timeout(120_000)
    page.route(lambda address: not address.startswith(f"{url}/"), lambda route: route.abort())


def photograph(page, name):
    """Save the manual's picture, if SCREENSHOTS names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.mouse.move(0, 0)
        page.wait_for_timeout(1500)  # For the animations that scripts drive.
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")
