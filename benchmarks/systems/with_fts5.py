"""SQLite FTS5 in memory: Porter stems, accents folded, any query word, ranked by its BM25.

The table is contentless and filled in one transaction through a large buffer, its quickest way to build.
"""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from benchmarks.systems import TOP_K, Hit
from benchmarks.systems.languages import LANGUAGES
from benchmarks.systems.lines import Lines

BUFFER_BYTES = 64 * 2**20


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._language = LANGUAGES[language]
        self._lines = Lines(files)
        self._database = sqlite3.connect(":memory:")
        with self._database:
            self._database.execute(
                "CREATE VIRTUAL TABLE lines USING fts5"
                "(text, content='', tokenize='porter unicode61 remove_diacritics 2')"
            )
            self._database.execute("INSERT INTO lines(lines, rank) VALUES ('hashsize', ?)", (BUFFER_BYTES,))
            self._database.executemany(
                "INSERT INTO lines(rowid, text) VALUES (?, ?)",
                enumerate(self._language.prepare(self._lines.texts)),
            )

    def search(self, query: str) -> list[Hit]:
        rows = self._database.execute(
            "SELECT rowid FROM lines WHERE lines MATCH ? ORDER BY bm25(lines) LIMIT ?",
            (self._any_word(query), TOP_K),
        )
        return self._lines.hits(row for (row,) in rows)

    def _any_word(self, query: str) -> str:
        return " OR ".join(f'"{word}"' for word in self._language.query_words(query)) or '""'
