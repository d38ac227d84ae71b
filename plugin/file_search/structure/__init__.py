"""Outlines, titles, dates and cross-references, worked out on demand for the files and lines asked about.

Every result depends only on immutable Documents, so two threads that race compute the same value.
"""

import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from file_search.cache import SharedCache
from file_search.extract import Document
from file_search.structure.catalogue import Catalogue
from file_search.structure.dates import date_of
from file_search.structure.links import Link, Linker
from file_search.structure.outline import Outline
from file_search.structure.sections import Section
from file_search.structure.titles import opening, title_of

__all__ = ["Link", "Outline", "Section", "Structure", "opening"]

_REMEMBERED_LINES = 4_096
_REMEMBERED_OUTLINES = 256

Value = TypeVar("Value")


class _Entry(weakref.ref[Document], Generic[Value]):
    """A value and the watch on its Document in one object, since there is one for every file."""

    __slots__ = ("key", "value")
    key: int
    value: Value


class _PerDocument(Generic[Value]):
    """Values kept as long as their Documents live, and so shared by all runs that the text cache serves."""

    def __init__(self, build: Callable[[Document], Value]) -> None:
        self._build = build
        # By identity: hashing a Document would read all its text.
        entries: dict[int, _Entry[Value]] = {}
        self._entries = entries
        self._forget: Callable[[_Entry[Value]], object] = lambda entry: entries.pop(entry.key, None)

    def __call__(self, document: Document) -> Value:
        key = id(document)
        if (entry := self._entries.get(key)) is None:
            value = self._build(document)
            entry = _Entry(document, self._forget)
            entry.key, entry.value = key, value
            entry = self._entries.setdefault(key, entry)
        return entry.value


_title_of = _PerDocument(title_of)
_key_of = _PerDocument(lambda _: object())
# An outline can outweigh its text many times over, so outlines have a budget of their own.
_OUTLINES: SharedCache[Outline] = SharedCache(128 * 1024 * 1024, lambda outline: outline.nbytes)


def _outline_of(document: Document) -> Outline:
    return _OUTLINES.get_or_build(_key_of(document), lambda: Outline(document))


class Structure:
    """The structure of one set of files, each a name and a Document, addressed by position. Thread-safe."""

    def __init__(self, files: Sequence[tuple[str, Document]]) -> None:
        documents = self._documents = [document for _, document in files]
        # No part refers back to this object, so a closed run's text is freed at once, not by the collector.
        catalogue = Catalogue([name for name, _ in files], lambda position: _title_of(documents[position]))
        # A hit asks for its file's outline several times, and the shared cache takes a lock for each.
        self._outline = lru_cache(_REMEMBERED_OUTLINES)(lambda position: _outline_of(documents[position]))
        self._linker = Linker(documents, catalogue, self._outline)
        self._links: dict[tuple[int, int, int, int | None], list[Link]] = {}

    def outline(self, position: int) -> Outline:
        return self._outline(position)

    def title(self, position: int) -> str | None:
        return _title_of(self._documents[position])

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
