"""The time that a tool call has. Whatever can run long calls `check()` between its steps.

The deadline goes with the thread that executes the call, so the stages of a search need not hand it on.
Outside a call there is none, and `check()` does nothing.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeAlias

from file_search.errors import FileSearchError
from file_search.text.wording import say

Supervisor: TypeAlias = Callable[[], float]
"""Called at each check. It may stop the call by raising, or make it wait and return for how long."""


@dataclass(slots=True)
class _Deadline:
    seconds: float
    ends_at: float
    supervisor: Supervisor | None


_CURRENT: ContextVar[_Deadline | None] = ContextVar("file_search_deadline", default=None)


@contextmanager
def within(seconds: float, supervisor: Supervisor | None = None) -> Iterator[None]:
    """Give the block that long, not counting the waits that `supervisor` imposes."""
    token = _CURRENT.set(_Deadline(seconds, monotonic() + seconds, supervisor))
    try:
        yield
    finally:
        _CURRENT.reset(token)


@contextmanager
def paused() -> Iterator[None]:
    """For work that later calls need too, such as indexing: stopped for time, it would never be done."""
    deadline, left = _CURRENT.get(), remaining()
    try:
        with within(math.inf, deadline.supervisor if deadline else None):
            yield
    finally:
        if deadline:
            deadline.ends_at = monotonic() + left


def check() -> None:
    """Raises `limit_exceeded` if the call is over its time, or whatever its supervisor raises."""
    if (deadline := _CURRENT.get()) is None:
        return
    if deadline.supervisor:
        deadline.ends_at += deadline.supervisor()
    if monotonic() > deadline.ends_at:
        message = say(
            "The call took over {seconds:g} s (call_timeout_seconds) and was stopped. "
            "Ask for something simpler, or in fewer files.",
            seconds=deadline.seconds,
        )
        raise FileSearchError("limit_exceeded", message)


def remaining() -> float:
    """The seconds that the call has left."""
    deadline = _CURRENT.get()
    return max(deadline.ends_at - monotonic(), 0) if deadline else math.inf
