"""Long work gives way to requests that have just come, and stops when its caller has gone.

Threads share one interpreter, so a thread for each account is not enough: beside a busy one, every step of a
quick request waits for its turn. So long work sleeps at its checks while a young request is in progress.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, thread_time
from typing import TypeVar

from file_search import FileSearchError
from file_search.engine import Supervisor
from file_search_api.runtime.admission import Lane

Result = TypeVar("Result")

# Usual calls take a few milliseconds of CPU.
_LONG_FROM_CPU_SECONDS = 0.05
_YOUNG_SECONDS = 0.25
# Under a constant flow of requests, long work still gets a tenth of the time.
_WAIT_PER_SECOND_WORKED = 9


class Pacer:
    def __init__(self) -> None:
        self._arrivals: dict[object, float] = {}  # Of the requests in progress, in order.
        self._changed = threading.Condition()

    @contextmanager
    def request(self) -> Iterator[None]:
        """Wraps each request."""
        token = object()
        with self._changed:
            self._arrivals[token] = monotonic()
        try:
            yield
        finally:
            with self._changed:
                del self._arrivals[token]
                self._changed.notify_all()

    async def run(
        self, lane: Lane, account: str, work: Callable[[Supervisor], Result], *, stops: bool = True
    ) -> Result:
        """`work` in its turn. It gives the engine the supervisor. With `stops`, cancelling stops it."""
        abandoned = threading.Event()
        try:
            return await lane.run(account, lambda: work(self._supervisor(abandoned)))
        except asyncio.CancelledError:
            if stops:
                abandoned.set()
            raise

    def _supervisor(self, abandoned: threading.Event) -> Supervisor:
        began = monotonic()
        # By thread, since an index is built on several. Those that the work starts are long from the first.
        worked_until = {threading.get_ident(): thread_time() + _LONG_FROM_CPU_SECONDS}

        def young_for() -> float:
            """How much longer a request that came after this work began is young."""
            latest = next(reversed(self._arrivals.values()), began)
            return latest + _YOUNG_SECONDS - monotonic() if latest > began else 0

        def supervise() -> float:
            if abandoned.is_set():
                raise FileSearchError("cancelled", "The call was stopped, since its caller had gone.")
            if (worked := thread_time() - worked_until.get(threading.get_ident(), 0)) <= 0:
                return 0
            start = monotonic()
            resume_at = start + min(worked, _YOUNG_SECONDS) * _WAIT_PER_SECOND_WORKED
            with self._changed:
                while (seconds := min(young_for(), resume_at - monotonic())) > 0:
                    self._changed.wait(seconds)
            worked_until[threading.get_ident()] = thread_time()
            return monotonic() - start

        return supervise
