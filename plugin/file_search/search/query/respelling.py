"""The keyword matches of a selection, in each way that its files may spell the query.

A model copies `caf\\u00e9` from a JSON snippet, where search text has `café`, and asks for `"not due"` where
Markdown has `**not** due`. Each spelling is sought in the files that it suits, and a line counts once.
"""

import html
import re
from typing import NamedTuple

import numpy as np

from file_search.extract.text.escapes import unescape_json
from file_search.search.index.arrays import run_starts
from file_search.search.index.selection import Selection
from file_search.search.index.vocabulary import MAX_WORD_CHARACTERS
from file_search.search.query.keyword import NO_MATCHES, KeywordMatches, keyword_matches
from file_search.search.query.parsing import MIN_PHONE_DIGITS
from file_search.search.query.phrases import Piece
from file_search.search.query.sequences import find_grouped
from file_search.text.folding import search_text

_ESCAPE = re.compile(r"&#?\w{1,32};|\\([_*#<>\[\]])")
_LONG_NUMBER = re.compile(f"[0-9a-z]{{{MIN_PHONE_DIGITS},{MAX_WORD_CHARACTERS}}}")


class Spellings(NamedTuple):
    as_typed: tuple[Piece, ...]
    unescaped: tuple[Piece, ...]
    in_markdown: tuple[Piece, ...]
    in_groups: tuple[Piece, ...]


def spellings_of(pieces: tuple[Piece, ...]) -> Spellings:
    in_markdown = tuple(Piece(piece.parts, True) if piece.is_phrase else piece for piece in pieces)
    in_groups = tuple(
        Piece(piece.parts, in_groups=True) if _is_long_number(piece) else piece for piece in pieces
    )
    return Spellings(pieces, tuple(map(_unescaped, pieces)), in_markdown, in_groups)


def find_matches(selection: Selection, pieces: tuple[Piece, ...]) -> KeywordMatches:
    """The lines that hold `pieces` in any spelling, by the selection's numbers."""
    spellings = spellings_of(pieces)
    # Such a number has no word to narrow the lines down by, so they are read only if its groups occur.
    is_grouped = any(
        piece.in_groups and len(find_grouped(selection, piece.parts[0])) > selection.count(piece.parts[0])
        for piece in spellings.in_groups
    )
    found = []
    for part in selection.parts:
        segment = part.segment
        searches = [(pieces, part.selected)]
        if is_grouped:
            searches.append((spellings.in_groups, part.selected))
        for other, files in (
            (spellings.unescaped, segment.has_escapes),
            (spellings.in_markdown, segment.has_marks),
        ):
            if other != pieces and files.any():
                searches.append((other, files if part.selected is None else files & part.selected))
        for search in searches:
            lines, last_lines, is_whole = keyword_matches(segment, *search)
            if len(lines):
                renumbered = (part.renumber(one).astype(np.int32) for one in (lines, last_lines))
                found.append((*renumbered, is_whole))
    if not found:
        return NO_MATCHES
    lines, last_lines, is_whole = map(np.concatenate, zip(*found, strict=True))
    order = lines.argsort(kind="stable")
    order = order[run_starts(lines[order])]
    lines, last_lines = lines[order], last_lines[order]
    # Unless a phrase wraps, one array serves for both, in half the memory.
    return KeywordMatches(lines, lines if np.array_equal(lines, last_lines) else last_lines, is_whole[order])


def _is_long_number(piece: Piece) -> bool:
    """A phone's, or an account's, which may have letters."""
    text = " ".join(piece.parts)
    return bool(_LONG_NUMBER.fullmatch(text)) and sum(map(str.isdigit, text)) >= MIN_PHONE_DIGITS


def _unescaped(piece: Piece) -> Piece:
    text = " ".join(piece.parts)
    if "\\" not in text and "&" not in text:
        return piece
    text = _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), unescape_json(text))
    return Piece(tuple(search_text(text).split()) or piece.parts)
