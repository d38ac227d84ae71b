"""Decides which segment holds each file, so that little is indexed twice.

Each group of files (the pinned ones, a run's own) has its own segments. A large segment is used again as long
as most of it is still wanted, its other documents being invisible, and what it lacks goes in a new one.
A reply does not depend on the grouping, so all this is only about time and memory.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from json import dumps, loads

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.extract import Document
from file_search.limits import MEGABYTE
from file_search.search import SEGMENT_VERSION, Segment

# Indexing less than this takes about 10 ms, which is not worth one more segment in every query.
_REUSED_FROM_BYTES = 256 * 1024
# This bounds the peak of a build, and what a folder pays once most of a segment has changed.
_FULL_BYTES = 32 * MEGABYTE
_MAX_PARTIAL_SEGMENTS = 3
_SLOT_BYTES = 300


@dataclass(frozen=True, eq=False)
class Indexed:
    """A segment, and what it holds. A slot is a Document's key and a number, since two files may be equal."""

    name: str
    segment: Segment
    places: Mapping[str, int]
    text_bytes: int

    @property
    def nbytes(self) -> int:
        return self.segment.nbytes + _SLOT_BYTES * len(self.places)

    def drop_if_mostly(self, keys: Collection[str], cache: MemoryCache) -> None:
        if 2 * sum(slot.rpartition("#")[0] in keys for slot in self.places) > len(self.places):
            cache.drop(("segment", self.name))


class Segments:
    """Places one corpus in the segments of a cache and, if there is one, of the disk."""

    def __init__(self, cache: MemoryCache, disk: DiskCache | None = None) -> None:
        self._cache = cache
        self._disk = disk
        self._held_bytes = 0

    def place(self, files: Sequence[tuple[str, str, Document]]) -> list[tuple[Indexed, int]]:
        """For each file, given as its group, key and Document: its segment and its position there."""
        copies: Counter[str] = Counter()
        groups: dict[str, dict[str, Document]] = {}
        slots = []
        for group, key, document in files:
            copies[key] += 1
            self._held_bytes += len(document.text)
            slots.append(f"{key}#{copies[key]}")
            groups.setdefault(group, {})[slots[-1]] = document
        holders = {slot: one for documents in groups.values() for slot, one in self._cover(documents).items()}
        if self._disk:
            self._disk.flush()
        return [(holders[slot], holders[slot].places[slot]) for slot in slots]

    def _cover(self, documents: dict[str, Document]) -> dict[str, Indexed]:
        if exact := self._cache.get(("segment", _name_of(documents))):
            return dict.fromkeys(documents, exact)
        reused = sorted(self._reusable(documents), key=lambda pair: -pair[0].text_bytes)
        full = sum(indexed.text_bytes >= _FULL_BYTES // 2 for indexed, _ in reused)
        if len(reused) > full + _MAX_PARTIAL_SEGMENTS:
            del reused[full + 1 :]  # Each segment costs every query, so the small ones are merged.
        holders = {slot: indexed for indexed, slots in reused for slot in slots}
        self._held_bytes += sum(indexed.nbytes for indexed, _ in reused)
        for batch in _batches({slot: one for slot, one in documents.items() if slot not in holders}):
            indexed = self._indexed(batch)
            holders |= dict.fromkeys(batch, indexed)
            self._held_bytes += indexed.nbytes
        return holders

    def _reusable(self, documents: Mapping[str, Document]) -> Iterator[tuple[Indexed, list[str]]]:
        """Earlier segments of which at least half is wanted, each with the slots that it is to serve."""
        pending, tried = dict(documents), set()
        for slot in documents:
            if slot not in pending or (name := self._holder_of(slot)) is None or name in tried:
                continue
            tried.add(name)
            if indexed := self._found(name):
                served = [one for one in indexed.places if one in pending]
                if 2 * sum(len(pending[one].text) for one in served) >= indexed.text_bytes:
                    for one in served:
                        del pending[one]
                    yield indexed, served

    def _holder_of(self, slot: str) -> str | None:
        name: str | None = self._cache.get(("segment of", slot))
        if name is None and self._disk and (stored := self._disk.get(f"holder/{SEGMENT_VERSION}/{slot}")):
            return stored.decode()
        return name

    def _found(self, name: str) -> Indexed | None:
        indexed: Indexed | None = self._cache.get(("segment", name))
        if indexed is None and self._disk:
            contents, data = self._disk.get(f"contents/{name}"), self._disk.get(f"segment/{name}")
            with suppress(ValueError):
                if contents and data:
                    indexed = Indexed(name, Segment.from_bytes(data), *loads(contents))
                    self._cache.put(("segment", name), indexed, indexed.nbytes)
        return indexed

    def _indexed(self, documents: dict[str, Document]) -> Indexed:
        name = _name_of(documents)

        def build() -> Indexed:
            texts = list(documents.values())
            with self._cache.reserved(Segment.peak_bytes(texts), beside_bytes=self._held_bytes):
                segment = Segment(texts)
            places = {slot: place for place, slot in enumerate(documents)}
            return Indexed(name, segment, places, sum(len(document.text) for document in texts))

        indexed = self._cache.get_or_build(("segment", name), build, lambda one: one.nbytes)
        if indexed.text_bytes >= _REUSED_FROM_BYTES:
            self._offer(indexed)
        return indexed

    def _offer(self, indexed: Indexed) -> None:
        """Let later runs find a segment from any of its files."""
        for slot in indexed.places:
            self._cache.put(("segment of", slot), indexed.name, 0)
        if self._disk:
            self._disk.put(f"segment/{indexed.name}", indexed.segment.to_bytes())
            self._disk.put(f"contents/{indexed.name}", dumps([indexed.places, indexed.text_bytes]).encode())
            for slot in indexed.places:
                self._disk.put(f"holder/{SEGMENT_VERSION}/{slot}", indexed.name.encode())


def _name_of(slots: Collection[str]) -> str:
    return sha256("\n".join((str(SEGMENT_VERSION), *slots)).encode()).hexdigest()


def _batches(documents: Mapping[str, Document]) -> Iterator[dict[str, Document]]:
    batch: dict[str, Document] = {}
    size = 0
    for slot, document in documents.items():
        if batch and size + len(document.text) > _FULL_BYTES:
            yield batch
            batch, size = {}, 0
        batch[slot] = document
        size += len(document.text)
    if batch:
        yield batch
