"""The workers that read files: one a usable core unless told otherwise, started on demand and reused."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from file_search.process.cores import usable_cores
from file_search.process.protocol import Request
from file_search.process.worker import Worker, WorkerError

# Allocators seldom give memory back, so a worker that has grown makes way for a new one.
_RETIRE_BYTES = 300 * 1024 * 1024


class _Pool:
    def __init__(self, size: int | None = None) -> None:
        self.size = size
        self._changed = threading.Condition()
        self._taken = 0
        self._busy: set[Worker] = set()
        self._lent: Counter[Worker] = Counter()
        self._idle: list[Worker] = []

    def reserve(self, size: int) -> None:
        with self._changed:
            self.size = max(size, self.size or usable_cores())
            self._changed.notify_all()

    def stream(self, request: Request, data: bytes, take: Callable[[bytes], None]) -> None:
        with self._slot():
            while worker := self._take_idle():
                try:
                    return self._use(worker, request, data, take)
                except WorkerError as error:
                    if error.cause != "not_started":  # One that left while idle is no fault of this file.
                        raise
            return self._use(Worker(), request, data, take)

    @contextmanager
    def _slot(self) -> Iterator[None]:
        with self._changed:
            self.size = self.size or usable_cores()
            self._changed.wait_for(lambda: self._taken < (self.size or 1))
            self._taken += 1
        try:
            yield
        finally:
            with self._changed:
                self._taken -= 1
                self._changed.notify()

    def _take_idle(self) -> Worker | None:
        with suppress(IndexError):
            while (worker := self._idle.pop()).path != sys.path:
                worker.stop()
            return worker
        return None

    def _use(self, worker: Worker, request: Request, data: bytes, take: Callable[[bytes], None]) -> None:
        self._busy.add(worker)
        worker.lend_cores = partial(self._lend, worker)
        try:
            worker.stream(request, data, take)
        except WorkerError:
            worker.stop()
            raise
        finally:
            self._busy.discard(worker)
            with self._changed:
                self._lent.pop(worker, 0)
            if worker.is_usable and worker.resident_bytes < _RETIRE_BYTES:
                self._idle.append(worker)
            else:
                worker.stop()

    def _lend(self, worker: Worker, wanted: int) -> int:
        """Lent cores hold up no other call: they only cannot be lent twice."""
        with self._changed:
            lent = max(min(wanted, usable_cores() - self._taken - self._lent.total()), 0)
            self._lent[worker] += lent
            return lent

    def close(self) -> None:
        for worker in list(self._busy):
            worker.kill()
        while idle := self._take_idle():
            idle.stop()


_pool = _Pool()


def stream(request: Request, data: bytes, take: Callable[[bytes], None]) -> None:
    """`Worker.stream` in a worker of the pool, waiting for one to be free. Thread-safe."""
    _pool.stream(request, data, take)


def reserve_workers(count: int) -> None:
    """Let `count` workers run at once, even on fewer cores.

    A host that shares out that many turns among its users needs this, or one user's turns take every worker.
    """
    _pool.reserve(count)


def stop_workers() -> None:
    """End every worker now. A file being read gets a transient remark, and later files get new workers."""
    _pool.close()


def _start_afresh() -> None:
    global _pool
    _pool = _Pool(_pool.size)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
