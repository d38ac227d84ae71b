"""The host's side of one worker: starts it, asks it, and kills it when it is late or too large.

It is started with `subprocess`, since `multiprocessing` imports a user's unguarded script again and is
refused inside daemon processes. Waiting is by plain reads and a thread, which gevent makes cooperative.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from file_search.errors import ExtractionError
from file_search.process.protocol import Cause, Frame, Request, receive, send
from file_search.text.wording import worded

_START_SECONDS = 30
_WATCH_SECONDS = 0.1
_BOOT = (
    "import sys; sys.path[:] = sys.argv[3:]; sys.argv[2] and __import__(sys.argv[2]); "
    "from file_search.process.child import main; main(int(sys.argv[1]))"
)
_PACKAGE_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 3))


class WorkerError(Exception):
    """A call gave no result. `detail` is the name of an exception or the system's reason, never file text."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        self.detail = detail


class Worker:
    """A process that serves one caller at a time. What a function leaves in its module stays there."""

    def __init__(self, module: str = "") -> None:
        """The process imports `module` at once, while the host goes on."""
        self.path = list(sys.path)
        self._killed_for: Cause | None = None
        self.lend_cores: Callable[[int], int] = lambda wanted: 0
        self._late_at = 0.0
        self._watching = threading.Lock()
        self._process_id: int | None = None
        try:
            with _starting:
                self._start(module)
                _workers.add(self)
        except (OSError, TypeError) as error:  # gevent raises the second on a native thread.
            reason = getattr(error, "strerror", None) or type(error).__name__
            raise WorkerError("not_started", reason) from error

    def _start(self, module: str) -> None:
        watched, held = os.pipe()
        self._lifeline = open(held, "wb", 0)  # noqa: SIM115 - held for the worker's life
        try:
            paths = [os.path.abspath(entry) for entry in self.path if isinstance(entry, str)]
            self._process = subprocess.Popen(
                [_python(), "-c", _BOOT, str(watched), module, *paths, _PACKAGE_ROOT],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=() if sys.platform == "win32" else (watched,),
                # Its own children, such as Tesseract, die with its group. In a session of its own, Linux
                # would give it as much of the processors as its host, however low its priority.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(watched)

    def call(self, request: Request, data: bytes) -> bytes:
        """What the function returned. Raises its ExtractionError, or WorkerError."""
        parts: list[bytes] = []
        self.stream(request, data, parts.append)
        return b"".join(parts)

    def stream(self, request: Request, data: bytes, take: Callable[[bytes], None]) -> None:
        """As `call`, giving `take` each part as it comes. A call that is broken off stops the worker."""
        try:
            failure = self._converse(request, data, take)
        except BaseException:
            self.stop()
            raise
        if self._killed_for:  # It was killed just as the answer came.
            self.stop()
        if failure and failure["cause"] == "refused":
            raise ExtractionError(failure["code"], worded(failure["message"], failure["wording"]))
        if failure:
            raise WorkerError(failure["cause"], failure["message"])

    def _converse(self, request: Request, data: bytes, take: Callable[[bytes], None]) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        if not self.is_usable:
            raise WorkerError("not_started", "it was stopped")
        accepted = False
        self._late_at, ended = time.monotonic() + _START_SECONDS, threading.Event()
        threading.Thread(target=self._watch, args=(request.memory_bytes, ended), daemon=True).start()
        try:
            send(self._process.stdin, Frame.PART, json.dumps(request._asdict()).encode())
            send(self._process.stdin, Frame.PART, data)
            while True:
                kind, payload = receive(self._process.stdout)
                if kind is Frame.ACCEPTED:
                    accepted, self._process_id = True, int(payload)
                elif kind is Frame.TICK:
                    self._late_at = time.monotonic() + request.seconds
                elif kind is Frame.CORES:
                    send(self._process.stdin, kind, str(self.lend_cores(int(payload))).encode())
                elif kind is Frame.PART:
                    take(payload)
                else:
                    return json.loads(payload)
        except (EOFError, OSError) as error:
            if not accepted:
                raise WorkerError("not_started", "it did not answer") from error
            raise WorkerError(self._killed_for or "crashed") from error
        finally:
            with self._watching:
                ended.set()

    def _watch(self, memory_bytes: float, ended: threading.Event) -> None:
        """Only Linux enforces the limit that a worker sets on its own memory, and not on all kinds."""
        while not ended.wait(min(self._late_at - time.monotonic(), _WATCH_SECONDS)):
            is_late = time.monotonic() >= self._late_at
            if is_late or self.resident_bytes > memory_bytes:
                with self._watching:
                    if not ended.is_set():
                        self._killed_for = "timeout" if is_late else "memory"
                        self.kill()
                return

    @property
    def is_usable(self) -> bool:
        """False once it is stopped, and in a forked child."""
        return self in _workers

    @property
    def resident_bytes(self) -> int:
        import psutil

        try:
            return psutil.Process(self._process_id or self._process.pid).memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        """From any thread. A call in progress raises WorkerError."""
        if self._process.returncode is None:  # Once it is reaped, its id may be another's.
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def stop(self) -> None:
        """End the process and release what it holds. Only when no other thread is in a call."""
        self.kill()
        self._process.wait()
        self._disown()

    def _disown(self) -> None:
        _workers.discard(self)
        for stream in (self._process.stdin, self._process.stdout, self._lifeline):
            if stream:
                with suppress(OSError):
                    stream.close()
        if self._process.returncode is None:
            self._process.returncode = 0


def _python() -> str:
    """The interpreter. Under uWSGI and other embedders, `sys.executable` is the embedder itself."""
    if os.path.basename(sys.executable or "").lower().startswith(("python", "pypy")):
        return sys.executable
    return os.path.join(sys.exec_prefix, "python.exe" if sys.platform == "win32" else "bin/python3")


_workers: set[Worker] = set()
# A child forked halfway through a start would hold pipes that it does not know of, and so block that start.
# It is reentrant because gevent starts a process by forking.
_starting = threading.RLock()


def stop_all() -> None:
    for worker in list(_workers):
        worker.stop()


def _disown_all() -> None:
    """A forked child must neither talk to its parent's workers nor keep them alive."""
    _starting.release()
    for worker in list(_workers):
        worker._disown()


atexit.register(stop_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_disown_all
    )
