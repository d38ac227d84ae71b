"""The process that parses files, one at a time, under a memory limit, and that the host may kill.

It answers a job with any number of empty frames, each of which restarts the host's clock, then a Document.
"""

import faulthandler
import os
import sys
import time
from contextlib import suppress
from typing import IO

from file_search.extract.worker.jobs import Job, failure, receive, run, send

_GRACE_SECONDS = 5


class Clock:
    """The time that the host allows for the current file, or for one page of OCR."""

    def __init__(self) -> None:
        self.replies: IO[bytes] | None = None
        self.seconds = float("inf")
        self._started = 0.0

    def restart(self) -> None:
        self._started = time.monotonic()
        if self.replies:
            # Should the host be gone, this ends a stuck parser. It needs no interpreter lock.
            faulthandler.dump_traceback_later(min(self.seconds, 1e6) + _GRACE_SECONDS, exit=True)
            send(self.replies, b"")

    @property
    def seconds_left(self) -> float:
        """What a parser may still spend, with a margin to hand in the pages that it has."""
        return 0.85 * self.seconds - (time.monotonic() - self._started)


clock = Clock()


def main(lifeline: int) -> None:
    # Parsers may print or read, so the pipes move off the standard streams.
    with open(os.dup(0), "rb", 0) as requests, open(os.dup(1), "wb", 0) as replies:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        clock.replies = replies
        _die_with_host(lifeline)
        with suppress(EOFError, BrokenPipeError):
            while True:
                _serve(requests, replies)
    os._exit(0)


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    job, data = Job.from_bytes(receive(requests)), receive(requests)
    clock.seconds = job.options.limits.parse_timeout_seconds
    clock.restart()
    _limit_memory(int(job.options.limits.parse_memory_bytes))
    document = run(job, data, clock.restart)
    _limit_memory(None)
    try:
        reply = document.to_bytes()
    except (AttributeError, TypeError, ValueError):
        reply = failure("unreadable", f"The reader of {job.format} files returned no valid text.").to_bytes()
    faulthandler.cancel_dump_traceback_later()
    send(replies, reply)


def _die_with_host(lifeline: int) -> None:
    """Have the kernel end this process group when the host's end of `lifeline` closes, even on kill -9.

    PR_SET_PDEATHSIG would not do: it fires when the thread that started us ends.
    """
    if sys.platform == "linux":
        import fcntl
        import signal

        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        with suppress(BlockingIOError):
            os.read(lifeline, 1)  # It returns only if the host has gone already.
            os._exit(0)


def _limit_memory(size: int | None) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        with suppress(ValueError, OSError, OverflowError):  # The host's own limit is lower, and stands.
            resource.setrlimit(resource.RLIMIT_DATA, (size or hard, hard))
