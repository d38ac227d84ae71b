"""From ranked lines to hits: their source text, the part to show, and how much of the query they hold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from file_search.extract import ASIDE, Document
from file_search.search.index.building import Tables
from file_search.search.query.keyword import KeywordMatches
from file_search.search.query.parsing import Piece
from file_search.search.rank.evidence import Evidence
from file_search.search.rank.ranking import KEYWORD_SCORE, Ranked
from file_search.search.snippets.windows import LongLine, Span


class Hit(NamedTuple):
    position: int
    """Which document."""
    line_number: int
    text: str
    """The whole line, or the lines of a record, a wrapped phrase or a hyphenated word."""
    start: int
    end: int
    """The columns of `text` to show."""
    score: float
    keyword_hits: int
    fuzzy_ratio: float
    spans: tuple[Span, ...] = ()
    """What to highlight, as columns of `text[start:end]`. Only if it was asked for."""


def make_hits(
    tables: Tables,
    documents: Sequence[Document],
    spellings: Sequence[tuple[Piece, ...]],
    evidence: Evidence,
    matches: KeywordMatches,
    ranked: Ranked,
    page: slice,
    width: int,
) -> list[Hit]:
    chosen = ranked.lines[page]
    if not chosen:
        return []
    passages = tables.passages
    offsets, numbers = passages.offsets.data, passages.line_numbers.data
    lasts = [matches.last_line(line) if score >= KEYWORD_SCORE else line for line, score, _ in chosen]
    ends = [passages.line_ends.item(last) for last in lasts]
    held_forms = evidence.best_forms(np.array([line for line, _, _ in chosen] + ends))
    hits = []
    for (line, score, passage), last, after, forms in zip(chosen, lasts, ends, held_forms, strict=True):
        position = passages.files.item(line)
        document, first_number, last_number = documents[position], numbers[line], numbers[last]
        if document.records:
            last_number = document.record_of(last_number)[1]
        extent = (offsets[line], tables.text.index(b"\n", offsets[after - 1]))
        keyword_hits, pieces = _held(tables, spellings, extent) if score >= KEYWORD_SCORE else (0, ())
        text = document.lines(first_number, last_number)
        columns = (0, len(text))
        if len(text) > width:
            readable = (
                text if document.readable is None else document.readable_lines(first_number, last_number)
            )
            long_line = LongLine(text, readable, tables.text, extent, width)
            columns = long_line.window(
                long_line.around(passage, offsets, ranked.relevances),
                (offsets[passage], min(offsets[passage + 1], extent[1])),
                pieces,
                _words(tables, evidence, forms),
            )
        elif last_number in document.hyphenated_lines:
            sought = [*pieces, *(Piece((word,)) for word in _words(tables, evidence, forms))]
            if _touches_last_word(tables.text[extent[0] : extent[1]], sought):
                text = document.lines(first_number, last_number + 1)
                columns = (0, min(len(text), width))
        ratio = sum([similarity for similarity, _ in forms]) / len(evidence.terms) if forms else 0.0
        hits.append(Hit(position, first_number, text, *columns, score, keyword_hits, round(ratio, 2)))
    return hits


def _held(
    tables: Tables, spellings: Sequence[tuple[Piece, ...]], extent: Span
) -> tuple[int, tuple[Piece, ...]]:
    """How often a keyword match holds the query, in the first spelling that it has."""
    counted = ((min(piece.count(tables.text, *extent) for piece in pieces), pieces) for pieces in spellings)
    return next((found for found in counted if found[0]), (0, spellings[0]))


def _words(tables: Tables, evidence: Evidence, forms: list[tuple[float, int]]) -> list[str]:
    """How the line spells its terms. For a term that spans words, how the query does."""
    words = [tables.vocabulary[number] for _, number in forms if number >= 0]
    return words or [term.word.text for term in evidence.terms if term.sequences]


def _touches_last_word(text: bytes, sought: Sequence[Piece]) -> bool:
    """Whether a match reaches the line's last word, in either of its spellings."""
    aside = text.rfind(ASIDE.encode(), text.rfind(b"\n") + 1)
    sentence = (text if aside < 0 else text[:aside]).rstrip()
    last_word = max(sentence.rfind(b" "), sentence.rfind(b"\n")) + 1
    return any(end > last_word for piece in sought for _, end in piece.spans(text, 0, len(text), len(text)))
