"""Which part of a long line to show. Spans are bytes of search text until `window` maps them to the source."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from file_search.index.building import Tables
from file_search.index.folding import fold, source_column
from file_search.index.query import Piece

Span: TypeAlias = tuple[int, int]

_MAX_OCCURRENCES = 200
_MAX_SNAP = 20


def window(
    tables: Tables,
    readable: str,
    extent: Span,
    passage: int,
    passage_scores: Mapping[int, float],
    pieces: Sequence[Piece],
    words: Sequence[str],
    width: int,
) -> Span:
    """The columns of the best `width` characters of `readable`, whose search text lies at `extent`.

    They hold the best `passage`, or as much of it as surrounds the first of `words` in it, unless that
    would leave out keyword `pieces` that could be shown.
    """
    text, offsets = tables.text, tables.passages.offsets.data
    bytes_per_character = max(1.0, (extent[1] - extent[0]) / len(readable))
    room = int(width * bytes_per_character)
    core = (offsets[passage], min(offsets[passage + 1], extent[1]))
    foci = [_grow(offsets, passage, passage_scores, extent, room), core]
    sought = [*pieces, *(Piece((word,)) for word in words)]
    if pieces and not all(piece.count(text, *foci[0]) for piece in pieces):
        cluster = _cluster(text, pieces, extent, core[0] - room)
        if cluster[1] - cluster[0] <= room or not any(piece.count(text, *core) for piece in pieces):
            foci = [cluster]
    for focus in foci:
        start, end = (_column(text, readable, extent, offset) for offset in focus)
        if end - start <= width:
            if not pieces or any(piece.count(text, *focus) for piece in pieces):
                lean = 0.5 if focus is not foci[0] else _lean(offsets, passage, passage_scores, focus, extent)
                return _pad(readable, start, end, width, lean)
    spots = (piece.spans(text, *within, 1) for within in (foci[-1], extent) for piece in sought)
    spot = next((spans[0] for spans in spots if spans), (core[0], core[0]))
    start, end = (_column(text, readable, extent, offset) for offset in spot)
    return _pad(readable, start, min(end, start + width), width, 0.4)


def _grow(offsets: Sequence[int], passage: int, scores: Mapping[int, float], extent: Span, room: int) -> Span:
    """The passage, and its better neighbours as long as they fit whole."""
    first = last = passage
    while True:
        left = scores.get(first - 1, 0) if offsets[first] > extent[0] else -1
        right = scores.get(last + 1, 0) if offsets[last + 1] < extent[1] else -1
        wider = (first - 1, last) if left > right else (first, last + 1)
        if max(left, right) <= 0 or offsets[wider[1] + 1] - offsets[wider[0]] > room:
            return offsets[first], min(offsets[last + 1], extent[1])
        first, last = wider


def _lean(
    offsets: Sequence[int], passage: int, scores: Mapping[int, float], focus: Span, extent: Span
) -> float:
    """The share of the spare room that goes before `focus`."""
    first = last = passage
    while offsets[first] > focus[0] and passage - first < 64:
        first -= 1
    while offsets[last + 1] < focus[1] and last - passage < 64:
        last += 1
    left, right = scores.get(first - 1, 0), scores.get(last + 1, 0)
    return 0.3 if left == right else 0.0 if right > left else 1.0


def _cluster(text: bytes, pieces: Sequence[Piece], extent: Span, near: int) -> Span:
    """The shortest span that holds every piece, among their first occurrences and those from `near` on."""
    found = sorted(
        {
            (span, number)
            for number, piece in enumerate(pieces)
            for start in (extent[0], max(near, extent[0]))
            for span in piece.spans(text, start, extent[1], _MAX_OCCURRENCES)
        }
    )
    latest: dict[int, Span] = {}
    best = extent
    for span, number in found:
        latest[number] = span
        if len(latest) == len(pieces):
            start, end = min(latest.values())[0], max(end for _, end in latest.values())
            if end - start < best[1] - best[0]:
                best = start, end
    return best


def _column(text: bytes, readable: str, extent: Span, offset: int) -> int:
    if extent[1] - extent[0] == len(readable) and readable.isascii():
        return offset - extent[0]
    if offset >= extent[1]:
        return len(readable)
    before = text[extent[0] : offset].decode()
    column = len(before)
    return column if len(fold(readable[:column])) == column else source_column(readable, column)


def _pad(line: str, start: int, end: int, width: int, lean: float) -> Span:
    """Widen to `width`, then give up a few characters at either end rather than cut a word."""
    left = max(0, min(start - int((width - (end - start)) * lean), len(line) - width))
    right = min(left + width, len(line))
    if 0 < left < start and line[left - 1] != " ":
        left = line.find(" ", left, min(start, left + _MAX_SNAP)) + 1 or left
    if end < right < len(line) and line[right] != " ":
        space = line.rfind(" ", max(end - 1, right - _MAX_SNAP), right)
        right = space if space > left else right
    return left, right
