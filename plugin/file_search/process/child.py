"""The process that runs one function at a time, under a memory limit, and that the host may kill."""

import faulthandler
import gc
import json
import os
import sys
import time
from contextlib import suppress
from typing import IO

from file_search.errors import ExtractionError
from file_search.process.protocol import Frame, Request, receive, resolve, send

_GRACE_SECONDS = 5


class Clock:
    """The time that the host allows for the current file, or for one page of OCR."""

    def __init__(self) -> None:
        self.requests: IO[bytes] | None = None
        self.replies: IO[bytes] | None = None
        self.seconds = float("inf")
        self._started = 0.0

    def restart(self) -> None:
        self._started = time.monotonic()
        if self.replies:
            # Should the host be gone, this ends a stuck parser. It needs no interpreter lock.
            faulthandler.dump_traceback_later(min(self.seconds, 1e6) + _GRACE_SECONDS, exit=True)
            send(self.replies, Frame.TICK)

    @property
    def seconds_left(self) -> float:
        """What a parser may still spend, with a margin to hand in the pages that it has."""
        return 0.85 * self.seconds - (time.monotonic() - self._started)


clock = Clock()


def borrow_cores(wanted: int) -> int:
    """How many idle cores this call may use beside its own. Outside a worker, none."""
    if wanted < 1 or not (clock.requests and clock.replies):
        return 0
    send(clock.replies, Frame.CORES, str(wanted).encode())
    return int(receive(clock.requests)[1])


def main(lifeline: int) -> None:
    # Parsers may print or read, so the pipes move off the standard streams.
    with open(os.dup(0), "rb", 0) as requests, open(os.dup(1), "wb", 0) as replies:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        clock.requests, clock.replies = requests, replies
        _die_with_host(lifeline)
        gc.set_threshold(50_000)  # Readers make many small objects, and few cycles.
        if hasattr(os, "nice"):
            os.nice(5)  # The host answers calls meanwhile, and they come first.
        with suppress(EOFError, BrokenPipeError):
            while True:
                _serve(requests, replies)
    os._exit(0)


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    request, data = Request(**json.loads(receive(requests)[1])), receive(requests)[1]
    send(replies, Frame.ACCEPTED, str(os.getpid()).encode())
    _limit_memory(int(request.memory_bytes))
    for target in (request.target, *request.preload):
        with suppress(Exception):  # It fails again where it is used, and is reported there.
            resolve(target)
    clock.seconds = request.seconds
    clock.restart()
    failure = _answer(request, data, replies)
    del data  # The host measures this process next.
    _limit_memory(None)
    faulthandler.cancel_dump_traceback_later()
    send(replies, Frame.FAILED if failure else Frame.DONE, json.dumps(failure).encode())


def _answer(request: Request, data: bytes, replies: IO[bytes]) -> dict[str, str] | None:
    """Send what the function returns. The result says why that failed, if it did."""
    try:
        result = resolve(request.target)(data, **request.arguments)
        for part in (result,) if isinstance(result, bytes) else result:
            send(replies, Frame.PART, part)
    except ExtractionError as error:
        return {"cause": "refused", **vars(error.remark)}
    except MemoryError:
        return {"cause": "memory", "message": "MemoryError"}
    except Exception as error:  # noqa: BLE001 - parsers raise anything; their messages may quote the file
        return {"cause": "raised", "message": type(error).__name__}
    return None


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
