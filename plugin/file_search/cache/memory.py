"""The one cache in memory, for texts, segments and all that is derived from them.

A value counts for as long as it lives, whether the cache keeps it or only a run does, and until then it can
be found by its key. So the count is what the process really holds, nothing is held twice, and eviction never
changes what a run sees.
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
    watched: "weakref.ref[Any] | None" = None
    """None for a value that cannot be watched, such as a string: it counts only while it is kept."""


@dataclass(eq=False)
class _Contents:
    """Every method needs the lock."""

    alive: dict[Key, _Entry] = field(default_factory=dict)
    kept: OrderedDict[Key, _Entry] = field(default_factory=OrderedDict)
    """The least recently used first."""
    kinds: set[Hashable] = field(default_factory=set)
    alive_bytes: int = 0
    kept_bytes: int = 0
    reserved_bytes: int = 0
    # A value may die on any thread, even one that holds the lock, so its death is only noted.
    dead: deque[_Entry] = field(default_factory=deque)
    building: dict[Key, Future[Any]] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    def _after_fork(self) -> None:
        self.lock, self.building, self.reserved_bytes = threading.RLock(), {}, 0

    def used_bytes(self) -> int:
        while self.dead:
            self.bury(self.dead.popleft())
        return self.alive_bytes + self.reserved_bytes

    def keep(self, entry: _Entry, value: object) -> None:
        if entry.kept is None:
            entry.kept, self.kept[entry.key] = value, entry
            self.kept_bytes += entry.nbytes
        self.kept.move_to_end(entry.key)
        entry.last_used = monotonic()

    def release(self, entry: _Entry) -> None:
        del self.kept[entry.key]
        self.kept_bytes -= entry.nbytes
        entry.kept = None
        if entry.watched is None:
            self.bury(entry)

    def bury(self, entry: _Entry) -> None:
        self.alive_bytes -= entry.nbytes
        entry.watched, entry.nbytes = None, 0
        if self.alive.get(entry.key) is entry:
            del self.alive[entry.key]

    def shrink(self, max_bytes: int, spared_bytes: float = 0) -> None:
        while self.used_bytes() > max_bytes and self.kept_bytes > spared_bytes:
            self.release(next(iter(self.kept.values())))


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
            for entry in contents.alive.values():
                entry.key = (object(),)
            contents.alive = {entry.key: entry for entry in contents.alive.values()}

    def of(self, owner: Hashable) -> Self:
        """The same cache and budget, in which `owner` finds its own values and no other."""
        view = copy.copy(self)
        view._owner = owner
        return view

    def get(self, key: Key) -> Any:
        """The value, or None."""
        contents = self._contents
        with contents.lock:
            if (entry := contents.alive.get((self._owner, key))) is None:
                return None
            value = entry.watched() if entry.watched else entry.kept
            if value is not None and entry.nbytes <= self.max_bytes:
                contents.keep(entry, value)
            return value

    def put(self, key: Key, value: object, nbytes: int) -> None:
        """`nbytes` leaves out the parts of `value` that are cached values themselves."""
        contents, entry = self._contents, _Entry((self._owner, key), nbytes + _ENTRY_BYTES)
        if type(value).__weakrefoffset__:
            entry.watched = weakref.ref(value, lambda _: contents.dead.append(entry))
        with contents.lock:
            if former := contents.kept.get(entry.key):
                contents.release(former)
            if former := contents.alive.get(entry.key):
                contents.bury(former)
            contents.kinds.add(key[0])
            contents.alive[entry.key] = entry
            contents.alive_bytes += entry.nbytes
            contents.keep(entry, value)
            if entry.nbytes > self.max_bytes:
                contents.release(entry)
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
                self._contents.release(entry)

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
                contents.release(oldest)
