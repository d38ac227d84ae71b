"""The tables of one run, by name. Nothing here reads a row or needs DuckDB."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256

from file_search.extract import Document
from file_search.runs.corpus import Corpus
from file_search.tables.built_in import BUILT_IN
from file_search.tables.like_files import Entry, find_like
from file_search.tables.names import ALL, PART_SEPARATOR, file_stems
from file_search.tables.sources import find_sources
from file_search.tables.sources.source import Source

_SOURCE_BYTES = 700
_ALL_FILES = re.compile(
    rf"(?<!as )\b(?:{'|'.join(BUILT_IN)}|information_schema|show|duckdb_\w+|sqlite_\w+|pragma_\w+)\b", re.I
)


class Catalogue:
    """`scope` has the positions of the files that are listed, and that the tables of several files hold."""

    def __init__(self, corpus: Corpus, scope: Sequence[int] | None = None) -> None:
        self.corpus = corpus
        self.scope = range(len(corpus.files)) if scope is None else scope
        names = tuple(file.name for file in corpus.files)
        self._stems: list[str] = corpus.cache.get_or_build(
            ("table stems", names), lambda: file_stems(names), lambda stems: 100 + 250 * len(stems)
        )
        self._positions = {stem: position for position, stem in enumerate(self._stems)}

    def __iter__(self) -> Iterator[Entry]:
        for position in self.scope:
            yield from self.of_file(position)

    @cached_property
    def _like(self) -> dict[str, list[Entry]]:
        """Named among all the run's files, so that a name means the same in any scope."""
        files, in_scope = self.corpus.files, set(self.scope)
        current = (position for position, file in enumerate(files) if not file.superseded_by)
        found = find_like(map(self.of_file, current), [file.name for file in files])
        return {name: [one for one in found[name] if one.position in in_scope] for name in found}

    def names(self) -> list[str]:
        return [*(entry.name for entry in self), *filter(self._like.get, self._like), *BUILT_IN]

    def listed(self) -> list[str]:
        """The names of the files' tables, with a table for like files in the place of its parts."""
        whole = {one.name: name for name, parts in self._like.items() if len(parts) > 1 for one in parts}
        return list(dict.fromkeys(whole.get(entry.name, entry.name) for entry in self))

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

    def parts(self, name: str) -> list[Entry]:
        """What a table is made of: a file's table, those of like files, or none for any other name."""
        if name.startswith(ALL):
            return self._like.get(name, [])
        position = self.position_of(name)
        return [] if position is None else [one for one in self.of_file(position) if one.name == name]

    def files_of(self, name: str) -> Sequence[int]:
        return self.scope if name in BUILT_IN else [entry.position for entry in self.parts(name)]

    def key_of(self, name: str) -> str | None:
        """Equal in two runs only if this table is the same in both. None if there is no such table."""
        files = [self.corpus.files[position] for position in self.files_of(name)]
        if not files and name not in BUILT_IN:
            return None
        return sha256(repr([(file.name, file.key) for file in files]).encode()).hexdigest()

    def is_partial(self, name: str) -> bool:
        """Whether rows may be missing from this table, as a file was cut or not all of it could be read."""
        files = self.corpus.files
        if any(_has_gaps(files[position].document) for position in self.files_of(name)):
            return True
        if name in BUILT_IN:
            return any(files[position].is_cut for position in self.scope)
        # A cut spares the tables that end before it. The last may go on, past a page's footer.
        return any(
            files[one.position].is_cut and one.name == self.of_file(one.position)[-1].name
            for one in self.parts(name)
        )

    def files_needed(self, sql: str | None) -> list[int]:
        """The positions of the files that `sql` may read, judged by its words alone. Without it, all."""
        words = set(re.findall(r"\w+", (sql or "").lower()))
        needed = {position for word in words if (position := self.position_of(word)) is not None}
        # A cut may hide that a file is like others.
        if sql is None or _ALL_FILES.search(sql) or any(word.startswith(ALL) for word in words):
            needed.update(self.scope)
        return sorted(needed)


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
