"""The one cache in memory, for texts, segments and all that is derived from them.

A value counts for as long as it is in use, whether the cache keeps it or only a run holds it, and until then
it can be found by its key. So the count is what the process really holds, nothing is held twice, and eviction
never changes what a run sees.
"""

import copy
import threading
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Self, TypeAlias, TypeVar

from file_search.process import deadlines
from file_search.process.forks import renew_after_fork

Key: TypeAlias = tuple[Hashable, ...]
"""Its first item names the kind of value."""
Value = TypeVar("Value")

_ENTRY_BYTES = 500  # An entry with its key, as tracemalloc measures them.
# Live runs may fill the cache by themselves. What they ask for again and again still gets this share.
_RECENT_SHARE = 1 / 16


@dataclass(slots=True, eq=False)
class _Entry:
    key: Key
    nbytes: int
    last_used: float = 0
    kept: Any = None
    """The value, until it is evicted."""
    weak_reference: "weakref.ref[Any] | None" = None
    """None for a value that can have none, such as a string: it counts only while it is kept."""

    @property
    def value(self) -> Any:
        """None once nothing holds it."""
        return self.weak_reference() if self.weak_reference else self.kept


@dataclass(eq=False)
class _Contents:
    """Every method needs the lock."""

    in_use: dict[Key, _Entry] = field(default_factory=dict)
    kept: OrderedDict[Key, _Entry] = field(default_factory=OrderedDict)
    """The least recently used first."""
    kinds: set[Hashable] = field(default_factory=set)
    in_use_bytes: int = 0
    kept_bytes: int = 0
    reserved_bytes: int = 0
    # A value may be collected on any thread, even one that holds the lock, so that is only noted here.
    collected: deque[_Entry] = field(default_factory=deque)
    building: dict[Key, Future[Any]] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    def _after_fork(self) -> None:
        self.lock, self.building, self.reserved_bytes = threading.RLock(), {}, 0

    def used_bytes(self) -> int:
        while self.collected:
            self.remove(self.collected.popleft())
        return self.in_use_bytes + self.reserved_bytes

    def keep(self, entry: _Entry, value: object) -> None:
        if entry.kept is None:
            entry.kept, self.kept[entry.key] = value, entry
            self.kept_bytes += entry.nbytes
        self.kept.move_to_end(entry.key)
        entry.last_used = monotonic()

    def evict(self, entry: _Entry) -> None:
        del self.kept[entry.key]
        self.kept_bytes -= entry.nbytes
        entry.kept = None
        if entry.weak_reference is None:
            self.remove(entry)

    def remove(self, entry: _Entry) -> None:
        self.in_use_bytes -= entry.nbytes
        entry.weak_reference, entry.nbytes = None, 0
        if self.in_use.get(entry.key) is entry:
            del self.in_use[entry.key]

    def shrink(self, max_bytes: int, spared_bytes: float = 0) -> None:
        while self.used_bytes() > max_bytes and self.kept_bytes > spared_bytes:
            self.evict(next(iter(self.kept.values())))


class MemoryCache:
    """Thread-safe. The least recently used goes first, and what a run holds is never taken from it."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._owner: Hashable = None
        self._contents = _Contents()
        renew_after_fork(self._contents)

    @property
    def used_bytes(self) -> int:
        with self._contents.lock:
            return self._contents.used_bytes()

    def clear(self) -> None:
        """What runs still hold gets a key that nobody can ask for, so that it counts and is not found."""
        contents = self._contents
        with contents.lock:
            self.drop_idle(-1)
            for entry in contents.in_use.values():
                entry.key = (object(),)
            contents.in_use = {entry.key: entry for entry in contents.in_use.values()}

    def of(self, owner: Hashable) -> Self:
        """The same cache and budget, in which `owner` finds its own values and no other."""
        view = copy.copy(self)
        view._owner = owner
        return view

    def get(self, key: Key) -> Any:
        """The value, or None."""
        contents = self._contents
        with contents.lock:
            if (entry := contents.in_use.get((self._owner, key))) is None:
                return None
            if (value := entry.value) is not None and entry.nbytes <= self.max_bytes:
                contents.keep(entry, value)
            return value

    def put(self, key: Key, value: object, nbytes: int) -> None:
        """`nbytes` leaves out the parts of `value` that are cached values themselves."""
        contents, entry = self._contents, _Entry((self._owner, key), nbytes + _ENTRY_BYTES)
        if type(value).__weakrefoffset__:
            entry.weak_reference = weakref.ref(value, lambda _: contents.collected.append(entry))
        with contents.lock:
            if former := contents.kept.get(entry.key):
                contents.evict(former)
            if former := contents.in_use.get(entry.key):
                contents.remove(former)
            contents.kinds.add(key[0])
            contents.in_use[entry.key] = entry
            contents.in_use_bytes += entry.nbytes
            contents.keep(entry, value)
            if entry.nbytes > self.max_bytes:
                contents.evict(entry)
            contents.shrink(self.max_bytes, self.max_bytes * _RECENT_SHARE)

    def get_or_build(
        self,
        key: Key,
        build: Callable[[], Value],
        size_of: Callable[[Value], int],
        keep: Callable[[Value], bool] = lambda _: True,
    ) -> Value:
        """Threads that miss together share one build, also of a value that is not to be kept."""
        contents, owned = self._contents, (self._owner, key)
        value: Value
        while True:
            with contents.lock:
                if (value := self.get(key)) is not None:
                    return value
                if (theirs := contents.building.get(owned)) is None:
                    ours = contents.building[owned] = Future()
                    break
            while not wait([theirs], 0.05).done:
                deadlines.check()
            if not theirs.cancelled():
                value = theirs.result()
                return value
        try:
            value = build()
            if keep(value):
                self.put(key, value, size_of(value))
            ours.set_result(value)
            return value
        finally:
            with contents.lock:
                contents.building.pop(owned, None)
            # A build may have failed for its caller's own reasons, so whoever waited tries in turn.
            if ours.cancel():
                ours.set_running_or_notify_cancel()

    @contextmanager
    def reserved(self, nbytes: int, *, beside_bytes: int = 0) -> Iterator[None]:
        """Make room for work that takes `nbytes` at its peak, and count them for the block.

        `beside_bytes` is what the caller holds of the cache meanwhile, and so cannot wait for.
        """
        self._reserve(nbytes, beside_bytes)
        try:
            yield
        finally:
            with self._contents.lock:
                self._contents.reserved_bytes -= nbytes

    def _reserve(self, nbytes: int, beside_bytes: int) -> None:
        with self._contents.lock:
            self._contents.reserved_bytes += nbytes
            self._contents.shrink(self.max_bytes, self.max_bytes * _RECENT_SHARE)

    def drop(self, key: Key) -> None:
        """Let go of a value. It can still be found while something else holds it."""
        with self._contents.lock:
            if entry := self._contents.kept.get((self._owner, key)):
                self._contents.evict(entry)

    def drop_about(self, subject: Hashable) -> None:
        """Let go of the values, of any kind, whose key is their kind and `subject`."""
        with self._contents.lock:
            for kind in self._contents.kinds:
                self.drop((kind, subject))

    def drop_idle(self, seconds: float) -> None:
        """Let go of what was not asked for in that time."""
        contents, before = self._contents, monotonic() - seconds
        with contents.lock:
            while contents.kept and (oldest := next(iter(contents.kept.values()))).last_used < before:
                contents.evict(oldest)
