"""One memory budget for the text and indexes of every run.

Runs on the same files share a slot. A slot that no call holds can be dropped at any time, oldest first,
since the store rebuilds it exactly. Memory is reserved before a build, so the budget also covers its peak.
"""

import threading
from collections import OrderedDict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from file_search.corpus import Corpus
from file_search.errors import FileSearchError
from file_search_api.runtime.admission import busy


@dataclass(eq=False)
class Slot:
    corpus: Corpus | None = None
    keep: bool = False
    """Whether the corpus may stay once the calls that hold it are over."""
    file_ids: frozenset[str] = frozenset()
    nbytes: int = 0
    holders: int = 0
    last_used: float = 0
    building: threading.Lock = field(default_factory=threading.Lock)


class MemoryBudget:
    def __init__(self, max_bytes: int, wait_seconds: float) -> None:
        self.used_bytes = 0
        self._max_bytes = max_bytes
        self._wait_seconds = wait_seconds
        self._slots: OrderedDict[str, Slot] = OrderedDict()
        self._changed = threading.Condition()

    @contextmanager
    def hold(self, key: str) -> Iterator[Slot]:
        """The slot for `key`, which may be empty. It is not dropped within the block."""
        with self._changed:
            slot = self._slots.get(key) or self._slots.setdefault(key, Slot())
            self._slots.move_to_end(key)
            slot.holders += 1
        try:
            yield slot
        finally:
            with self._changed:
                slot.holders -= 1
                slot.last_used = monotonic()
                if not slot.holders:
                    if not slot.keep:
                        self._drop(key)
                    self._make_room(0)
                    self._changed.notify_all()

    def reserve(self, slot: Slot, nbytes: int) -> None:
        """Make room for a held slot to take `nbytes`. Raises `busy` if calls in progress leave none."""
        if nbytes > self._max_bytes:
            raise FileSearchError(
                "limit_exceeded",
                f"Indexing these files takes about {nbytes:,} bytes of memory, and the server has "
                f"{self._max_bytes:,} (memory_budget_bytes). Use fewer files, or cut them.",
            )
        with self._changed:
            if not self._changed.wait_for(lambda: self._make_room(nbytes - slot.nbytes), self._wait_seconds):
                raise busy("calls in progress hold all of its memory (memory_budget_bytes)")
            self.resize(slot, nbytes)

    def resize(self, slot: Slot, nbytes: int) -> None:
        """Record what a held slot really takes."""
        with self._changed:
            self.used_bytes += nbytes - slot.nbytes
            slot.nbytes = nbytes
            self._make_room(0)
            self._changed.notify_all()

    def drop_idle(self, seconds: float) -> None:
        with self._changed:
            for key, slot in list(self._slots.items()):
                if not slot.holders and monotonic() - slot.last_used > seconds:
                    self._drop(key)

    def file_ids(self) -> set[str]:
        with self._changed:
            return {file_id for slot in self._slots.values() for file_id in slot.file_ids}

    def drop_files(self, file_ids: Collection[str]) -> None:
        """Drop the slots that hold a file that is gone: nothing can ask for them again."""
        unwanted = set(file_ids)
        with self._changed:
            for key in [key for key, slot in self._slots.items() if not slot.file_ids.isdisjoint(unwanted)]:
                self._slots[key].keep = False
                if not self._slots[key].holders:
                    self._drop(key)

    def _make_room(self, nbytes: int) -> bool:
        """Drop idle slots until `nbytes` more fit. None is dropped if that would not be enough."""
        excess = self.used_bytes + nbytes - self._max_bytes
        chosen = []
        for key, slot in self._slots.items():
            if excess <= 0:
                break
            if not slot.holders:
                chosen.append(key)
                excess -= slot.nbytes
        if excess <= 0:
            for key in chosen:
                self._drop(key)
        return excess <= 0

    def _drop(self, key: str) -> None:
        self.used_bytes -= self._slots.pop(key).nbytes
