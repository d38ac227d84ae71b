"""Runs the app in a process of its own."""

import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

import uvicorn

from file_search import FileSearchError
from file_search_api.http.app import create_app
from file_search_api.http.auth import CREATE_A_KEY, is_loopback
from file_search_api.runtime.allocator import tune_allocator
from file_search_api.runtime.logs import log_to_stderr
from file_search_api.settings import ServerSettings
from file_search_api.store.keys import any_key

_log = logging.getLogger(__name__)
# A request takes the interpreter dozens of times, and would wait 5 ms for each beside a busy thread.
_SWITCH_SECONDS = 0.001


def serve(settings: ServerSettings, host: str, port: int) -> NoReturn:
    """Serve until SIGINT or SIGTERM, then let requests in progress finish, for `shutdown_seconds` at most."""
    log_to_stderr(settings.log_format)
    tune_allocator()
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = create_app(settings)
    has_keys = any_key(app.state.service.store)
    if not has_keys and not is_loopback(host):
        raise FileSearchError(
            "invalid_settings",
            f"With no key, anyone who reaches {host} could read every file. First {CREATE_A_KEY}.",
        )
    if not app.state.service.store.database.is_sqlite and not settings.blob_url:
        _log.warning("blobs_are_local", extra={"advice": "Replicas must share a blob_url as well."})
    listener = _listen(host, port)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    _log.info("listening", extra={"url": url, "needs_key": has_keys})
    if sys.stderr.isatty():
        print(f"Open {url} to attach files and try a search. Ctrl+C stops the server.", file=sys.stderr)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        # Longer than load balancers keep an idle connection, so that they never reuse a closing one.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=settings.shutdown_seconds,
    )
    gc.freeze()  # A full collection stops every request while it walks the modules' objects: up to 0.2 s.
    # uvicorn raises the signal again once it has shut down.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    _log.info("stopped")
    logging.shutdown()
    os._exit(0)  # A plain exit would wait for threads whose requests were given up. The store needs none.


def _listen(host: str, port: int) -> socket.socket:
    # asyncio turns Nagle's algorithm off only on a socket that names its protocol.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(2_048)
    except OSError as error:
        listener.close()
        raise FileSearchError(
            "invalid_settings",
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port.",
        ) from error
    return listener
