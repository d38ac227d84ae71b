"""Admission control. Each kind of blocking work has its own threads, so that none can stall another.

In a lane, accounts take turns and none gets every thread. Work waits within a bound of count and time, and
is refused past it. Nothing here belongs to one event loop, so a host may call from several.
"""

import asyncio
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeAlias, TypeVar

from file_search import FileSearchError

Item = TypeVar("Item")
Result = TypeVar("Result")
Parameters = ParamSpec("Parameters")
_Job: TypeAlias = tuple[Future[Any], Callable[[], Any]]


def busy(cause: str) -> FileSearchError:
    return FileSearchError("busy", f"The server is busy: {cause}. Try again shortly.")


def _admit(own: int | None, total: int, limit: int, what: str, setting: str) -> None:
    """An account may take half of a limit. Past that the fault is its own: 429 and not 503."""
    if own is not None and own >= limit // 2:
        raise FileSearchError(
            "too_many_requests",
            f"This account has {own:,} {what}, which is half of {setting}. Send fewer at once.",
        )
    if total >= limit:
        raise busy(f"it has {total:,} {what} ({setting})")


class Gate:
    """Bounds the uploads that are in progress, and so the scratch space that they take."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._inside: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def enter(self, account: str) -> Iterator[None]:
        with self._lock:
            own, total = self._inside[account], self._inside.total()
            _admit(own, total, self._limit, "uploads in progress", "max_uploads")
            self._inside[account] += 1
        try:
            yield
        finally:
            with self._lock:
                self._inside -= Counter([account])


class Lane:
    """`threads` threads, of which one account may use `share`. The account None is nobody in particular."""

    def __init__(self, name: str, *, threads: int, share: int, max_queued: int, wait_seconds: float) -> None:
        self.name = name
        self.queued = 0
        self._threads, self._share = threads, share
        self._max_queued, self._wait_seconds = max_queued, wait_seconds
        self._pool = ThreadPoolExecutor(threads, f"file-search-{name}")
        self._queues: dict[str | None, deque[_Job]] = {}
        self._running: Counter[str | None] = Counter()
        self._lock = threading.Lock()

    async def run(
        self,
        account: str | None,
        function: Callable[Parameters, Result],
        /,
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Result:
        """Call `function` in its turn. Raises `busy` or `too_many_requests`, without having called it."""
        future: Future[Result] = Future()
        job = (future, partial(function, *arguments, **keywords))
        with self._lock:
            own = None if account is None else len(self._queues.get(account, ()))
            _admit(own, self.queued, self._max_queued, f"requests waiting for {self.name}", "max_queued")
            self._queues.setdefault(account, deque()).append(job)
            self.queued += 1
            self._dispatch()

        def give_up() -> None:
            if self._withdraw(account, job) and future.set_running_or_notify_cancel():
                future.set_exception(busy(f"the wait for {self.name} was too long (queue_timeout_seconds)"))

        timer = asyncio.get_running_loop().call_later(self._wait_seconds, give_up)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            self._withdraw(account, job)
            raise
        finally:
            timer.cancel()

    async def map(
        self, account: str, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """`function` of each item, a few at a time. A failure is raised once no call is running."""
        results: dict[int, Result] = {}
        remaining = deque(enumerate(items))

        async def work() -> None:
            try:
                while remaining:
                    position, item = remaining.popleft()
                    results[position] = await self.run(account, function, item)
            finally:
                remaining.clear()

        workers = [work() for _ in range(min(self._share, len(items)))]
        for outcome in await asyncio.gather(*workers, return_exceptions=True):
            if outcome is not None:
                raise outcome
        return [results[position] for position in range(len(items))]

    def _withdraw(self, account: str | None, job: _Job) -> bool:
        """Take a job out of its queue, unless it has started."""
        with self._lock, suppress(KeyError, ValueError):
            self._queues[account].remove(job)
            self.queued -= 1
            if not self._queues[account]:
                del self._queues[account]
            return True
        return False

    def _dispatch(self) -> None:
        """Start the next job of the account that has the fewest running, and send it to the back."""
        while self._queues and self._running.total() < self._threads:
            waiting = [one for one in self._queues if one is None or self._running[one] < self._share]
            if not waiting:
                return
            account = min(waiting, key=self._running.__getitem__)
            queue = self._queues.pop(account)
            job = queue.popleft()
            if queue:
                self._queues[account] = queue
            self.queued -= 1
            self._running[account] += 1
            self._pool.submit(self._work, account, *job)

    def _work(self, account: str | None, future: Future[Any], call: Callable[[], Any]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(call())
        except BaseException as error:  # noqa: BLE001 - It is raised again where the caller awaits.
            future.set_exception(error)
        finally:
            with self._lock:
                self._running[account] -= 1
                if not self._running[account]:
                    del self._running[account]
                self._dispatch()
