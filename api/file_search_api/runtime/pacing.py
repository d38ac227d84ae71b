"""Long work gives way to requests that have just come, and stops when its caller has gone.

Threads share one interpreter, so a thread for each account is not enough: beside a busy one, every step of a
quick request waits for its turn. So long work sleeps at its checks while a young request is in progress.
It notices one only at its next check, so long calls also run one at a time, in slices.
An account that has just had long work is heavy: even the start of its work gives way to the other accounts.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic, sleep, thread_time
from typing import TypeVar

from cachetools import TTLCache

from file_search import FileSearchError
from file_search.process.deadlines import Supervisor
from file_search_api.runtime.admission import Lane

Result = TypeVar("Result")

# Usual calls take a few milliseconds of CPU.
_LONG_FROM_CPU_SECONDS = 0.05
_YOUNG_SECONDS = 0.1
# No longer, so that what is left of a call's last slice is over before the next call could need one.
_SLICE_SECONDS = _LONG_FROM_CPU_SECONDS
_HEAVY_SECONDS = 5
_MAX_HEAVY_ACCOUNTS = 1_000
# Under a constant flow of requests, long work still gets a tenth of the time. It takes it in rare turns:
# short and frequent ones would fall within every request.
_MAX_WAIT_SECONDS = 0.5
_WAIT_PER_SECOND_WORKED = 9


@dataclass(eq=False)
class _Arrival:
    account: Callable[[], str | None]
    """None until its key has been checked."""
    at: float = field(default_factory=monotonic)


@dataclass(slots=True)
class _Turn:
    """Of one thread. The first two are in its CPU time."""

    long_from: float
    free_until: float
    patience: float
    """How long it may still be kept waiting. Working earns it back."""


class Pacer:
    def __init__(self) -> None:
        self._arrivals: dict[_Arrival, None] = {}  # The requests in progress, in order.
        self._heavy: TTLCache[str, None] = TTLCache(_MAX_HEAVY_ACCOUNTS, _HEAVY_SECONDS)
        self._changed = threading.Condition()
        self._booked_until = 0.0  # The end of the last slice that long work has booked.

    @contextmanager
    def request(self, account: Callable[[], str | None]) -> Iterator[None]:
        """Wraps each request."""
        with self._changed:
            self._arrivals[arrival := _Arrival(account)] = None
        try:
            yield
        finally:
            with self._changed:
                del self._arrivals[arrival]
                self._changed.notify_all()

    async def run(
        self, lane: Lane, account: str, work: Callable[[Supervisor], Result], *, stops: bool = True
    ) -> Result:
        """`work` in its turn. It gives the engine the supervisor. With `stops`, cancelling stops it."""
        abandoned = threading.Event()
        try:
            return await lane.run(account, lambda: work(self._supervisor(account, abandoned)))
        except asyncio.CancelledError:
            if stops:
                abandoned.set()
            raise

    def _supervisor(self, account: str, abandoned: threading.Event) -> Supervisor:
        began, used = monotonic(), thread_time()
        with self._changed:
            free_until = used if account in self._heavy else used + _LONG_FROM_CPU_SECONDS
        # By thread, since an index is built on several. Those that the work starts are long from the first.
        turns = {threading.get_ident(): _Turn(used + _LONG_FROM_CPU_SECONDS, free_until, _MAX_WAIT_SECONDS)}
        slice_end = 0.0

        def supervise() -> float:
            nonlocal slice_end
            if abandoned.is_set():
                raise FileSearchError("cancelled", "The call was stopped, since its caller had gone.")
            if (turn := turns.get(threading.get_ident())) is None:
                turn = turns[threading.get_ident()] = _Turn(0, 0, _MAX_WAIT_SECONDS)
            waited = 0.0
            # A thread that only watches a worker process uses next to no CPU, and needs no slice.
            if thread_time() > max(turn.long_from, _LONG_FROM_CPU_SECONDS):
                with self._changed:
                    if (now := monotonic()) > slice_end:
                        waited = max(self._booked_until - now, 0)
                        slice_end = self._booked_until = now + waited + _SLICE_SECONDS
            if waited:
                sleep(waited)
            return waited + self._give_way(account, began, turn)

        return supervise

    def _give_way(self, account: str, began: float, turn: _Turn) -> float:
        """The seconds waited, which the deadline does not count. Looking who is there is work, and counts."""
        if (used := thread_time()) <= turn.free_until:
            return 0
        start, is_long = monotonic(), used > turn.long_from
        earned = (used - turn.free_until) * _WAIT_PER_SECOND_WORKED
        resume_at = start + min(turn.patience + earned, _MAX_WAIT_SECONDS)
        has_waited = False
        with self._changed:
            if is_long:
                self._heavy[account] = None
            while (seconds := min(self._young_until(began, is_long), resume_at) - monotonic()) > 0:
                self._changed.wait(seconds)
                has_waited = True
        turn.free_until, turn.patience = thread_time(), resume_at - monotonic()
        if turn.patience <= 0:
            turn.free_until += _MAX_WAIT_SECONDS / _WAIT_PER_SECOND_WORKED
            turn.patience = _MAX_WAIT_SECONDS
        return monotonic() - start if has_waited else 0

    def _young_until(self, began: float, is_long: bool) -> float:
        """When the last of the requests that come before work that `began` then stops being young."""
        for arrival in reversed(self._arrivals):
            if arrival.at + _YOUNG_SECONDS < monotonic():
                break
            account = arrival.account()
            if (is_long and arrival.at > began) or (account is not None and account not in self._heavy):
                return arrival.at + _YOUNG_SECONDS
        return 0
