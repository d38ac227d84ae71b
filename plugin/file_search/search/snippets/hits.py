"""The last stage, snippets: a ranked line's text, the part to show, and how much of the query it holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from file_search.extract import ASIDE, Document
from file_search.process import deadlines
from file_search.search.index.segment import Segment
from file_search.search.index.selection import Selection
from file_search.search.query.phrases import Piece
from file_search.search.query.respelling import spellings_of
from file_search.search.query.terms import Wording
from file_search.search.rank.paging import RankedLine
from file_search.search.rank.shares import WeightedQuery
from file_search.search.snippets.hidden import rests_on_hidden
from file_search.search.snippets.highlights import highlights
from file_search.search.snippets.windows import Span, excerpt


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
    """With several wordings, these two are of the one that the line fits best."""
    spans: tuple[Span, ...] = ()
    """What to highlight, as columns of `text[start:end]`. It may be empty unless it was asked for."""
    is_hidden: bool = False
    """Whether it rests on text that a viewer does not show."""


class _Located(NamedTuple):
    """A ranked line in its segment."""

    position: int
    segment: Segment
    shift: int
    passage: int
    last_line: int
    end: int
    """The passage after its last, by the selection's numbers. The other two are by the segment's."""
    matched: list[Wording]
    """The wordings of which it is a keyword match."""


def make_hits(
    selection: Selection,
    documents: Sequence[Document],
    query: WeightedQuery,
    relevances: Mapping[int, float],
    lines: Sequence[RankedLine],
    *,
    width: int,
    fuzzy: bool,
    highlight: bool,
) -> list[Hit]:
    """`relevances` are by passage. They tell which part of a long line to show."""
    if not lines:
        return []
    located = [_locate(selection, query, line) for line in lines]
    found = query.occurrences.best_variants([line.line for line in lines], [one.end for one in located])
    hits = []
    for line, at, variants in zip(lines, located, found, strict=True):
        deadlines.check()
        document, text, boundaries = documents[at.position], at.segment.text, at.segment.boundaries
        first, last = (boundaries.line_numbers.item(one) for one in (line.line - at.shift, at.last_line))
        if document.records:
            last = document.record_of(last)[1]
        start = boundaries.offsets.item(line.line - at.shift)
        extent = start, text.index(b"\n", boundaries.offsets.item(at.end - at.shift - 1))
        keyword_hits, pieces = _held(text, extent, at.matched)
        # A term that spans words is sought as the query spells it.
        words = [name for _, name in variants.values() if name[0] != " "] or [
            name.strip() for _, name in variants.values()
        ]
        source = document.lines(first, last)
        if len(source) <= width and last in document.hyphenated_lines:
            if _touches_last_word(
                text[extent[0] : extent[1]], [*pieces, *(Piece((word,)) for word in words)]
            ):
                last += 1
                source = document.lines(first, last)
            columns = (0, min(len(source), width))
        elif len(source) <= width:
            columns = (0, len(source))
        else:
            deadlines.check()
            readable = source if document.readable is None else document.readable_lines(first, last)
            own = {one - at.shift: value for one, value in relevances.items() if line.line <= one < at.end}
            columns = excerpt(at.segment, extent, at.passage, own, source, readable, pieces, words, width)
        ratio = max(
            sum([variants[row][0] for row in asked.rows if row in variants]) / (len(asked.rows) or 1)
            for asked in query.wordings
        )
        hit = Hit(at.position, first, source, *columns, line.score, keyword_hits, round(ratio, 2))
        hidden = [
            (max(start - hit.start, 0), min(end, hit.end) - hit.start)
            for start, end in document.hidden_columns(first, source)
            if start < hit.end and hit.start < end
        ]
        # In one long line of JSON or XML, the path depends on where the match is.
        if highlight or hidden or (len(source) > width and not document.wraps):
            sought = [piece for wording in at.matched for piece in _held(text, extent, [wording])[1]]
            shown = _in_step(document, first, last)[columns[0] : columns[1]]
            terms = query.occurrences.terms if fuzzy else ()
            snippet = source[hit.start : hit.end]
            is_hidden = bool(hidden) and rests_on_hidden(snippet, shown, hidden, sought, terms)
            # Inside a line, hidden words are read as an aside, which has no columns.
            for start, end in hidden:
                shown = shown[:start] + snippet[start:end] + shown[end:]
            hit = hit._replace(spans=highlights(shown, sought, terms), is_hidden=is_hidden)
        hits.append(hit)
    return hits


def _locate(selection: Selection, query: WeightedQuery, ranked: RankedLine) -> _Located:
    file = int(selection.file_starts.searchsorted(ranked.line, "right")) - 1
    segment, shift = selection.segment_of(file), selection.shifts.item(file)
    matched, last_line = [], ranked.line
    for wording, _, _ in query.wordings:
        lines, last_lines, _ = wording.matches
        if (at := bisect_left(lines.data, ranked.line)) < len(lines) and lines[at] == ranked.line:
            matched.append(wording)
            last_line = max(last_line, last_lines.item(at))
    end = bisect_right(segment.boundaries.lines.data, last_line - shift, last_line - shift) + shift
    passage = ranked.passage - shift
    return _Located(selection.positions.item(file), segment, shift, passage, last_line - shift, end, matched)


def _held(text: bytes, extent: Span, matched: Sequence[Wording]) -> tuple[int, tuple[Piece, ...]]:
    """How often a keyword match holds its wording, in the first spelling that it has."""
    for wording in matched:
        for pieces in spellings_of(wording.query.pieces):
            if count := min(piece.count(text, *extent) for piece in pieces):
                return count, pieces
    return 0, ()


def _in_step(document: Document, first: int, last: int) -> str:
    """The lines as they read, each cut to the length of its source, so that columns are the same in both."""
    sources, readables = document.lines(first, last), document.readable_lines(first, last)
    pairs = zip(sources.split("\n"), readables.split("\n"), strict=True)
    return "\n".join(readable[: len(source)].ljust(len(source)) for source, readable in pairs)


def _touches_last_word(text: bytes, sought: Sequence[Piece]) -> bool:
    """Whether a match reaches the line's last word, in either of its spellings."""
    aside = text.rfind(ASIDE.encode(), text.rfind(b"\n") + 1)
    sentence = (text if aside < 0 else text[:aside]).rstrip()
    last_word = max(sentence.rfind(b" "), sentence.rfind(b"\n")) + 1
    return any(end > last_word for piece in sought for _, end in piece.spans(text, 0, len(text), len(text)))
