"""Other spellings of a keyword query, which hold only in files that have escapes or markup.

A model copies `caf\\u00e9` from a JSON snippet, where search text has `café`, and asks for `"not due"` where
Markdown has `**not** due`. Each spelling is sought in the files that it suits, and a line counts once.
"""

import html
import re
from collections.abc import Sequence

import numpy as np

from file_search.extract import Document
from file_search.extract.formats.escapes import unescape_json
from file_search.search.index.arrays import Flags, run_starts
from file_search.search.index.building import Tables
from file_search.search.query.keyword import KeywordMatches, keyword_matches
from file_search.search.query.parsing import Piece
from file_search.search.text.folding import search_text

_ESCAPE = re.compile(r"&#?\w{1,32};|\\([_*#<>\[\]])")


class Respeller:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._has_escapes = np.array([document.readable is not None for document in documents], bool)
        self._is_markdown = np.array([document.format == "markdown" for document in documents], bool)

    def matches(
        self, tables: Tables, pieces: tuple[Piece, ...], scope: Flags | None
    ) -> tuple[KeywordMatches, list[tuple[Piece, ...]]]:
        """The lines that hold `pieces` in any spelling, and the spellings that found some."""
        found, spellings = keyword_matches(tables, pieces, scope), [pieces]
        for files, other in (
            (self._has_escapes, tuple(map(_unescaped, pieces))),
            (self._is_markdown, tuple(Piece(piece.parts, len(piece.parts) > 1) for piece in pieces)),
        ):
            if other != pieces and files.any():
                more = keyword_matches(tables, other, files if scope is None else files & scope)
                if len(more.lines):
                    found = _union(found, more)
                    spellings.append(other)
        return found, spellings


def _unescaped(piece: Piece) -> Piece:
    text = " ".join(piece.parts)
    if "\\" not in text and "&" not in text:
        return piece
    text = _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), unescape_json(text))
    return Piece(tuple(search_text(text).split()) or piece.parts)


def _union(first: KeywordMatches, second: KeywordMatches) -> KeywordMatches:
    lines = np.concatenate([first.lines, second.lines])
    order = lines.argsort(kind="stable")
    order = order[run_starts(lines[order])]
    return KeywordMatches(lines[order], np.concatenate([first.last_lines, second.last_lines])[order])
