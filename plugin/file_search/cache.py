"""The process-wide caches behind every node: thread-safe, bounded in bytes, built once per key."""

import os
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")

_CACHES: list["SharedCache[Any]"] = []


class SharedCache(Generic[Value]):
    """An LRU cache. Holders of a value keep it, so eviction never changes what a run sees."""

    def __init__(self, max_bytes: int, size_of: Callable[[Value], int]) -> None:
        self._values: LRUCache[Hashable, Value] = LRUCache(max_bytes, getsizeof=size_of)
        self._size_of = size_of
        self._reset_locks()
        _CACHES.append(self)
        if hasattr(os, "register_at_fork"):
            # A child would otherwise wait for builds whose threads stayed in the parent.
            os.register_at_fork(after_in_child=self._reset_locks)

    def _reset_locks(self) -> None:
        self._lock = threading.Lock()
        self._building: dict[Hashable, Future[Value]] = {}

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> None:
        """Keep `value`, unless it alone is larger than the cache."""
        if self._size_of(value) <= self._values.maxsize:
            with self._lock:
                self._values[key] = value

    def get_or_build(
        self, key: Hashable, build: Callable[[], Value], keep: Callable[[Value], bool] = lambda _: True
    ) -> Value:
        """Threads that miss together share one build, also of a value too large to keep."""
        with self._lock:
            if (value := self._values.get(key)) is not None:
                return value
            theirs = self._building.get(key)
            if theirs is None:
                ours = self._building[key] = Future()
        if theirs is not None:
            return theirs.result()
        try:
            value = build()
            if keep(value):
                self.put(key, value)
            ours.set_result(value)
            return value
        except BaseException as error:
            ours.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._building[key]

    def clear(self) -> None:
        with self._lock:
            self._values.clear()


def clear_caches() -> None:
    """Forget every cached text and index. Live runs keep their own."""
    for cache in _CACHES:
        cache.clear()
