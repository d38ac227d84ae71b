"""The tables of one run, by name. Nothing here reads a row or needs DuckDB."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from file_search.extract import Document
from file_search.runs.corpus import Corpus
from file_search.tables.names import LINES, PART_SEPARATOR, file_stems
from file_search.tables.sources import find_sources
from file_search.tables.sources.source import Source

_SOURCE_BYTES = 700
_ALL_FILES = re.compile(
    rf"(?<!as )\b(?:{LINES}|information_schema|show|duckdb_\w+|sqlite_\w+|pragma_\w+)\b", re.I
)


class Entry(NamedTuple):
    name: str
    position: int
    """Its file's, in the corpus."""
    source: Source


class Catalogue:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        names = tuple(file.name for file in corpus.files)
        self._stems: list[str] = corpus.cache.get_or_build(
            ("table stems", names), lambda: file_stems(names), lambda stems: 100 + 250 * len(stems)
        )
        self._positions = {stem: position for position, stem in enumerate(self._stems)}

    def __iter__(self) -> Iterator[Entry]:
        for position in range(len(self._stems)):
            yield from self.of_file(position)

    def of_file(self, position: int) -> list[Entry]:
        file, stem = self.corpus.files[position], self._stems[position]
        sources: list[Source] = self.corpus.cache.get_or_build(
            ("table sources", file.key),
            lambda: find_sources(file.document),
            lambda found: sum(_SOURCE_BYTES + source.nbytes for source in found),
        )
        return [
            Entry(stem + PART_SEPARATOR + source.part if source.part else stem, position, source)
            for source in sources
        ]

    def position_of(self, name: str) -> int | None:
        """That of the file which a table of this name would be in."""
        return self._positions.get(name.partition(PART_SEPARATOR)[0])

    def find(self, name: str) -> Entry | None:
        position = self.position_of(name)
        entries = [] if position is None else self.of_file(position)
        return next((entry for entry in entries if entry.name == name), None)

    def key_of(self, name: str) -> str | None:
        """Equal in two runs only if this table is the same in both. None if there is no such table."""
        if name == LINES:
            return sha256(repr([(file.name, file.key) for file in self.corpus.files]).encode()).hexdigest()
        entry = self.find(name)
        return self.corpus.files[entry.position].key if entry else None

    def is_partial(self, name: str) -> bool:
        """Whether rows may be missing from this table, as its file was cut or not all of it could be read."""
        entry = self.find(name)
        if entry is None:
            return any(file.is_cut or _has_gaps(file.document) for file in self.corpus.files)
        file = self.corpus.files[entry.position]
        # A cut spares the tables that end before it. The last may go on, past a page's footer.
        return _has_gaps(file.document) or (
            file.is_cut and entry.name == self.of_file(entry.position)[-1].name
        )

    def files_needed(self, sql: str | None) -> list[int]:
        """The positions of the files that `sql` may read, judged by its words alone. Without it, all."""
        stems = {word.partition(PART_SEPARATOR)[0] for word in re.findall(r"\w+", (sql or "").lower())}
        needs_all = sql is None or _ALL_FILES.search(sql)
        return [position for position, stem in enumerate(self._stems) if needs_all or stem in stems]


def _has_gaps(document: Document) -> bool:
    return any(remark.code in ("unreadable", "needs_password") for remark in document.remarks)


def table_name(corpus: Corpus, position: int, line_number: int) -> str | None:
    """The table that has a row on this line of the file at `position`, if just one has."""
    document = corpus.files[position].document
    if document.format not in ("csv", "json", "markdown") and not document.table_of(line_number):
        return None
    entries = Catalogue(corpus).of_file(position)
    names = [
        entry.name for entry in entries if entry.source.first_line <= line_number <= entry.source.last_line
    ]
    return names[0] if len(names) == 1 else None
