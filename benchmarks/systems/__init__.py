"""The contenders behind one interface. Each is imported when asked for, so ours runs without the peers."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

from benchmarks.wording import Wording

TOP_K = 5
MAX_SNIPPET_CHARACTERS = 420
OURS = "file_search"

LABELS = {
    OURS: "file_search",
    "fts5": "SQLite FTS5",
    "bm25s": "bm25s",
    "tantivy": "Tantivy",
    "difflib": "difflib",
    "difflib_pruned": "difflib + quick_ratio",
    "minilm": "MiniLM",
    "ripgrep": "ripgrep",
}


def label_of(system: str, say: Wording) -> str:
    return {
        "chunks": say("Passage BM25", "BM25 par passages"),
        "hybrid": say("BM25 + embeddings", "BM25 + plongements"),
    }.get(system) or LABELS[system]


class Hit(NamedTuple):
    file: str
    line_number: int
    snippet: str


class Searcher(Protocol):
    def search(self, query: str) -> list[Hit]:
        """The five best lines, with their text."""


def searcher_class(system: str) -> Callable[[Sequence[Path], str], Searcher]:
    """Imports a system. Call the result with files and a language code to read and index them."""
    return import_module(f"{__name__}.with_{system}").Searcher  # type: ignore[no-any-return]
