"""Outlines, records, titles, dates and cross-references, worked out for the files and lines asked about.

Every result depends only on immutable Documents, so two threads that race compute the same value.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from file_search.cache.memory import MemoryCache
from file_search.extract import Document
from file_search.process.lazy import cached_property
from file_search.structure.catalogue import Catalogue
from file_search.structure.dates import date_of
from file_search.structure.links import Link, Linker
from file_search.structure.outline import Outline
from file_search.structure.reading import opening
from file_search.structure.records import Message, Place, Records, is_log, records_of
from file_search.structure.sections import Section
from file_search.structure.titles import title_of

__all__ = ["Link", "Message", "Outline", "Place", "Section", "Structure", "opening"]

Fact = TypeVar("Fact", str, bool)

_REMEMBERED_LINES = 4_096
_REMEMBERED_OUTLINES = 256


class NamedDocument(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def document(self) -> Document: ...
    @property
    def key(self) -> str: ...


def _title(file: NamedDocument, cache: MemoryCache) -> str | None:
    return _remembered(cache, ("title", file.key), lambda: title_of(file.document) or "") or None


def _is_log(file: NamedDocument, cache: MemoryCache) -> bool:
    return _remembered(cache, ("is_log", file.key), lambda: is_log(file.document))


def _remembered(cache: MemoryCache, key: tuple[str, str], find: Callable[[], Fact]) -> Fact:
    """For what every run asks of every file. It is found in less time than `get_or_build` would add."""
    fact: Fact | None = cache.get(key)
    if fact is None:
        cache.put(key, fact := find(), len(str(fact)))
    return fact


def _outline(file: NamedDocument, cache: MemoryCache) -> Outline:
    return cache.get_or_build(("outline", file.key), lambda: Outline(file.document), lambda one: one.nbytes)


def _records(file: NamedDocument, cache: MemoryCache) -> Records:
    return cache.get_or_build(
        ("records", file.key), lambda: records_of(file.document), lambda one: one.nbytes
    )


class Structure:
    """The structure of one set of files, addressed by position. Thread-safe."""

    def __init__(self, files: Sequence[NamedDocument], cache: MemoryCache) -> None:
        documents = self._documents = [file.document for file in files]
        # No part refers back to this object, so a closed run's text is freed at once, not by the collector.
        # A hit asks for its file's title and outline several times, and the cache takes a lock for each.
        self._title = lru_cache(None)(lambda position: _title(files[position], cache))
        self._outline = lru_cache(_REMEMBERED_OUTLINES)(lambda position: _outline(files[position], cache))
        self._records = lru_cache(_REMEMBERED_OUTLINES)(lambda position: _records(files[position], cache))
        self.is_log = lru_cache(None)(lambda position: _is_log(files[position], cache))
        catalogue = Catalogue([file.name for file in files], self._title)
        self._linker = Linker(documents, catalogue, self._outline)
        self._links: dict[tuple[int, int, int, int | None], list[Link]] = {}

    @cached_property
    def logs(self) -> list[int]:
        return [position for position in range(len(self._documents)) if self.is_log(position)]

    def outline(self, position: int) -> Outline:
        return self._outline(position)

    def record(self, position: int, place: Place) -> str | None:
        """What the text at `place` belongs to, unless a quotation that starts there shows it."""
        return self._records(position).label(self._documents[position], place)

    def messages(self, position: int) -> Iterator[Message]:
        return self._records(position).messages(self._documents[position])

    def title(self, position: int) -> str | None:
        return self._title(position)

    def date(self, position: int) -> str | None:
        """The date that the file's opening states, as YYYY-MM-DD or YYYY-MM."""
        return date_of(self._documents[position], self.title(position))

    def links(self, position: int, line_number: int, start: int = 0, end: int | None = None) -> list[Link]:
        """The references that touch columns `start` to `end` of a line, counted from 0, in order."""
        key = (position, line_number, start, end)
        if (links := self._links.get(key)) is None:
            if len(self._links) >= _REMEMBERED_LINES:
                self._links.clear()
            links = self._links[key] = self._linker.links(position, line_number, start, end)
        return links
