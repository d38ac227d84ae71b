"""The host's side of the workers: at most one a core, started on demand, reused, and killed when late.

They are started with `subprocess`, since `multiprocessing` imports a user's unguarded script again and is
refused inside daemon processes. Waiting is by plain reads and a timer, which gevent makes cooperative.
"""

import atexit
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from file_search.extract.document import Document
from file_search.extract.worker.jobs import Job, failure, receive, send

_START_SECONDS = 30
# Allocators seldom give memory back, so a worker that has grown makes way for a new one.
_RETIRE_BYTES = 300 * 1024 * 1024
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from file_search.extract.worker.process import main; main(int(sys.argv[1]))"
)
_PACKAGE_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))


class _Worker:
    def __init__(self) -> None:
        self.path = list(sys.path)
        self.accepted = self.timed_out = False
        watched, held = os.pipe()
        self._lifeline = open(held, "wb", 0)  # noqa: SIM115 - held for the worker's life
        try:
            paths = [os.path.abspath(entry) for entry in self.path if isinstance(entry, str)]
            self._process = subprocess.Popen(
                [_python(), "-c", _BOOT, str(watched), *paths, _PACKAGE_ROOT],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=() if sys.platform == "win32" else (watched,),
                start_new_session=True,  # Its own children, such as Tesseract, die with it.
            )
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(watched)

    def ask(self, job: Job, data: bytes) -> bytes:
        """The reply. Raises EOFError or OSError if the worker died or was late."""
        assert self._process.stdin
        assert self._process.stdout
        self.accepted = False
        timer = self._start_timer(_START_SECONDS)
        try:
            send(self._process.stdin, job.to_bytes())
            send(self._process.stdin, data)
            while not (reply := receive(self._process.stdout)):
                # The first empty frame accepts the job; imports then have the time of a start.
                if self.accepted:
                    timer.cancel()
                    timer = self._start_timer(job.options.limits.parse_timeout_seconds)
                self.accepted = True
            return reply
        finally:
            timer.cancel()

    def _start_timer(self, seconds: float) -> threading.Timer:
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._expire)
        timer.daemon = True
        timer.start()
        return timer

    def _expire(self) -> None:
        self.timed_out = True
        self.kill()

    @property
    def resident_bytes(self) -> int:
        try:
            with open(f"/proc/{self._process.pid}/statm", "rb") as status:
                return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        except OSError:
            return 0

    def kill(self) -> None:
        if self._process.returncode is None:  # Once it is reaped, its id may be another's.
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        self._process.wait()
        self.disown()

    def disown(self) -> None:
        """Close this process's ends of the pipes."""
        for stream in (self._process.stdin, self._process.stdout, self._lifeline):
            if stream:
                with suppress(OSError):
                    stream.close()
        if self._process.returncode is None:
            self._process.returncode = 0


class _Pool:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.slots = threading.Semaphore(cores or 1)
        self.workers: set[_Worker] = set()
        self.idle: list[_Worker] = []

    def run(self, job: Job, data: bytes) -> Document:
        with self.slots:
            while True:
                try:
                    worker, reused = self._take()
                except (OSError, TypeError) as error:  # gevent raises the second on a native thread.
                    return _not_started(getattr(error, "strerror", None) or type(error).__name__)
                document = None
                try:
                    with suppress(EOFError, OSError):
                        document = _unpack(worker.ask(job, data), job)
                finally:
                    sound = document and not document.transient and not worker.timed_out
                    if sound and worker.resident_bytes < _RETIRE_BYTES:
                        self.idle.append(worker)
                    else:
                        self._retire(worker)
                if document:
                    return document
                # A worker that left while it was idle is no fault of this file.
                if worker.accepted or not reused:
                    return _lost(worker, job)

    def _take(self) -> tuple[_Worker, bool]:
        with suppress(IndexError):
            while (worker := self.idle.pop()).path != sys.path:
                self._retire(worker)
            return worker, True
        worker = _Worker()
        self.workers.add(worker)
        return worker, False

    def _retire(self, worker: _Worker) -> None:
        self.workers.discard(worker)
        worker.stop()

    def close(self) -> None:
        for worker in list(self.workers):
            worker.kill()
        with suppress(IndexError):
            while True:
                self._retire(self.idle.pop())


def _python() -> str:
    """The interpreter. Under uWSGI and other embedders, `sys.executable` is the embedder itself."""
    if os.path.basename(sys.executable or "").lower().startswith(("python", "pypy")):
        return sys.executable
    return os.path.join(sys.exec_prefix, "python.exe" if sys.platform == "win32" else "bin/python3")


def _unpack(reply: bytes, job: Job) -> Document:
    try:
        return Document.from_bytes(reply)
    except ValueError as error:
        return failure("unreadable", f"The reader of {job.format} files returned no valid text: {error}.")


def _not_started(cause: str) -> Document:
    message = f"The process that reads such files could not start ({cause}). Check the installation."
    return failure("unreadable", message, transient=True)


def _lost(worker: _Worker, job: Job) -> Document:
    limits = job.options.limits
    if not worker.accepted:
        return _not_started("it did not answer")
    if worker.timed_out:
        message = (
            f"Reading it took over {limits.parse_timeout_seconds:g} s (parse_timeout_seconds) and was "
            "stopped. Split the file, or save it again."
        )
        return failure("unreadable", message, transient=True)
    message = (
        f"Its reader crashed: it is damaged, or needs over {limits.parse_memory_bytes:,} bytes of memory "
        "(parse_memory_bytes). Save it again, or split it."
    )
    return failure("unreadable", message, transient=True)


_pool = _Pool()


def run(job: Job, data: bytes) -> Document:
    """Do `job` in a worker, waiting for one to be free. Thread-safe."""
    return _pool.run(job, data)


def stop_workers() -> None:
    """End every worker now. A file being read gets a transient remark, and later files get new workers."""
    _pool.close()


def _start_afresh() -> None:
    """A forked child must neither talk to its parent's workers nor keep them alive."""
    global _pool
    inherited, _pool = _pool, _Pool()
    for worker in inherited.workers:
        worker.disown()


atexit.register(stop_workers)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
