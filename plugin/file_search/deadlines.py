"""The time that a tool call has. Whatever can run long calls `check()` between its steps.

The deadline goes with the thread that executes the call, so the stages of a search need not hand it on.
Outside a call there is none, and `check()` does nothing.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import NamedTuple

from file_search.errors import FileSearchError


class _Deadline(NamedTuple):
    seconds: float
    ends_at: float
    abandoned: threading.Event | None


class CallStoppedError(FileSearchError):
    """This call is over. It says nothing of the files, nor of another call that does the same work."""


_CURRENT: ContextVar[_Deadline | None] = ContextVar("file_search_deadline", default=None)


@contextmanager
def within(seconds: float, abandoned: threading.Event | None = None) -> Iterator[None]:
    """Give the block that long. It also stops once `abandoned` is set."""
    token = _CURRENT.set(_Deadline(seconds, monotonic() + seconds, abandoned))
    try:
        yield
    finally:
        _CURRENT.reset(token)


@contextmanager
def paused() -> Iterator[None]:
    """For work that later calls need too, such as indexing: stopped halfway, it would never be done."""
    deadline, start = _CURRENT.get(), monotonic()
    _CURRENT.set(None)
    try:
        yield
    finally:
        _CURRENT.set(deadline and deadline._replace(ends_at=deadline.ends_at + monotonic() - start))


def check() -> None:
    """Raises `limit_exceeded` if the call is over its time, or `cancelled` if its caller has gone."""
    if (deadline := _CURRENT.get()) is None:
        return
    if deadline.abandoned is not None and deadline.abandoned.is_set():
        raise CallStoppedError("cancelled", "The call was stopped, since its caller had gone.")
    if monotonic() > deadline.ends_at:
        raise CallStoppedError(
            "limit_exceeded",
            f"The call took over {deadline.seconds:g} s (call_timeout_seconds) and was stopped. "
            "Ask for something simpler, or in fewer files.",
        )


def remaining() -> float:
    """The seconds that the call has left."""
    deadline = _CURRENT.get()
    return max(deadline.ends_at - monotonic(), 0) if deadline else math.inf
