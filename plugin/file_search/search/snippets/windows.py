"""Which part of a long line to show. Spans are bytes of search text, until they are mapped to columns."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from file_search.search.index.batches import BATCH_BYTES
from file_search.search.index.segment import Segment
from file_search.search.query.phrases import Piece
from file_search.text.folding import search_text, source_column

Span: TypeAlias = tuple[int, int]

_MAX_OCCURRENCES = 200
_MAX_SNAP = 20
_FLOOR = 0.4
"""The relevance of a passage that holds no term, as a share of the best one's."""
_POWER = 4
"""How steeply the chance of holding the answer grows with relevance."""
_LEAD = 0.4
"""The share of spare room that goes before what is shown."""


def excerpt(
    segment: Segment,
    extent: Span,
    passage: int,
    relevances: Mapping[int, float],
    source: str,
    readable: str,
    pieces: Sequence[Piece],
    words: Sequence[str],
    width: int,
) -> Span:
    """The columns to show of the line whose search text is at `extent`, and whose best passage is given."""
    offsets, text = segment.boundaries.offsets.data, segment.text
    core = (offsets[passage], min(offsets[passage + 1], extent[1]))
    column = 0
    if extent[1] - extent[0] > BATCH_BYTES:
        # Columns cost time in proportion to the line, so only the batches around the match are read.
        if pieces and not any(piece.count(text, *core) for piece in pieces):
            core = pieces[0].spans(text, *extent, 1)[0]
            passage = bisect_right(offsets, core[0]) - 1
        extent, (column, end) = _batches_around(segment, extent, core, 8 * width, len(source))
        source, readable = source[column:end], readable[column:end]
    line = _LongLine(source, readable, text, extent, width)
    start, end = line.window(line.around(passage, offsets, relevances), core, pieces, words)
    return column + start, column + end


def _batches_around(
    segment: Segment, extent: Span, core: Span, margin: int, length: int
) -> tuple[Span, Span]:
    """A part of a line that holds `core` and a margin: its extent, and its columns."""
    marks = zip(segment.batch_starts.tolist(), segment.batch_columns.tolist(), strict=True)
    inner = [mark for mark in marks if extent[0] < mark[0] < extent[1] and 0 < mark[1] < length]
    first = max([(extent[0], 0), *(mark for mark in inner if mark[0] <= core[0] - margin)])
    last = min([(extent[1], length), *(mark for mark in inner if mark[0] >= core[1] + margin)])
    return (first[0], last[0]), (first[1], last[1])


@dataclass(frozen=True, slots=True)
class _LongLine:
    source: str
    readable: str
    """In step with `source`, and longer where it has an aside."""
    text: bytes
    extent: Span
    """Where its search text lies in `text`."""
    width: int

    def around(self, passage: int, offsets: Sequence[int], relevances: Mapping[int, float]) -> Span:
        """The best passage, widened toward whichever neighbours are more relevant for their length."""
        low, high = self.extent
        start, end = max(offsets[passage], low), min(offsets[passage + 1], high)
        room = self._room() - (end - start)
        first = last = passage
        floor = relevances.get(passage, 0) * _FLOOR or 1
        while room > 0 and (start > low or end < high):
            before = offsets[first] - offsets[first - 1] if start > low else 0
            after = min(offsets[last + 2], high) - end if end < high else 0
            left = max(relevances.get(first - 1, 0), floor) ** _POWER / before if before else 0
            right = max(relevances.get(last + 1, 0), floor) ** _POWER / after if after else 0
            if left > right or not after:
                first, start, room = first - 1, start - min(before, room), room - before
            else:
                last, end, room = last + 1, end + min(after, room), room - after
        return start, end

    def window(self, wide: Span, core: Span, pieces: Sequence[Piece], words: Sequence[str]) -> Span:
        """The columns to show: `core` and what fits of `wide`, else what surrounds its `words`.

        Keyword `pieces` come first: the window holds all of them if any can, and one of them always.
        """
        for focus, surroundings in self._foci(wide, core, pieces, words):
            start, end = self._columns(focus)
            if end - start <= self.width:
                start, end = self._pad(start, end, self._columns(surroundings)[0] if surroundings else None)
                shown = search_text(self.readable[start:end]).encode() if pieces else b""
                if not pieces or any(piece.count(shown, 0, len(shown)) for piece in pieces):
                    return start, end
        return self._pad(*self._spot(core, pieces or [Piece((word,)) for word in words]))

    def _foci(
        self, wide: Span, core: Span, pieces: Sequence[Piece], words: Sequence[str]
    ) -> Iterator[tuple[Span, Span | None]]:
        """What to show whole, in order of preference, and what to show of its surroundings."""
        if not all(piece.count(self.text, *wide) for piece in pieces):
            yield _cluster(self.text, self.extent, pieces, core[0] - self._room()), None
        yield core, wide
        if words:
            yield _cluster(self.text, core, [Piece((word,)) for word in words], core[0]), None

    def _room(self) -> int:
        return self.width * max(self.extent[1] - self.extent[0], len(self.readable)) // len(self.readable)

    def _spot(self, core: Span, sought: Sequence[Piece]) -> Span:
        """The columns of the longest piece, in `core` if it is there."""
        ordered = sorted(sought, key=lambda piece: -len("".join(piece.parts)))
        found = (piece.spans(self.text, *within, 1) for within in (core, self.extent) for piece in ordered)
        span = next((spans[0] for spans in found if spans), (core[0], core[0]))
        start, end = (source_column(self.readable, self._characters_before(at)) for at in span)
        if start >= len(self.source):  # In an aside, which the source has elsewhere: a link's address.
            start = max(self.source.find(self.readable[start:end]), 0)
            return start, start
        return start, min(end, start + self.width, len(self.source))

    def _characters_before(self, offset: int) -> int:
        return len(self.text[self.extent[0] : offset].decode(errors="ignore"))

    def _columns(self, span: Span) -> Span:
        low, high = self.extent
        if high - low == len(self.readable) and self.readable.isascii():
            return span[0] - low, span[1] - low
        start, end = map(self._characters_before, span)
        head = self.text[span[0] : span[0] + 24].decode(errors="ignore")[:6].partition("\n")[0]
        if self._characters_before(high) != len(self.readable) or not search_text(
            self.readable[start : start + 8]
        ).startswith(head):
            start, end = (source_column(self.readable, column) for column in (start, end))
        # What lies in an aside has no columns, so it never fits.
        return (start, min(end, len(self.source))) if start < len(self.source) else (0, 2 * self.width)

    def _pad(self, start: int, end: int, wished_start: int | None = None) -> Span:
        """Widen to the full width, from `wished_start` if `start` to `end` then stays in view."""
        if wished_start is None:
            wished_start = start - int((self.width - (end - start)) * _LEAD)
        left = max(0, min(max(wished_start, end - self.width), start, len(self.source) - self.width))
        return self._snap(left, min(left + self.width, len(self.source)), (start, end))

    def _snap(self, left: int, right: int, kept: Span) -> Span:
        """Give up a few characters at either end, outside `kept`, rather than cut a word."""
        line = self.source
        if 0 < left < kept[0] and line[left - 1] != " ":
            left = line.find(" ", left, min(kept[0], left + _MAX_SNAP)) + 1 or left
        if kept[1] <= right < len(line) and line[right] != " ":
            space = line.rfind(" ", max(kept[1] - 1, right - _MAX_SNAP), right)
            right = space if space > left else right
        return left, right


def _cluster(text: bytes, extent: Span, pieces: Sequence[Piece], near: int) -> Span:
    """The shortest span with every piece, among their first occurrences and those from `near` on."""
    low, high = best = extent
    found = {
        (span, number)
        for number, piece in enumerate(pieces)
        for start in {low, max(near, low)}
        for span in piece.spans(text, start, high, _MAX_OCCURRENCES)
    }
    latest: dict[int, Span] = {}
    for span, number in sorted(found):
        latest[number] = span
        if len(latest) == len(pieces):
            start, end = min(latest.values())[0], max(end for _, end in latest.values())
            if end - start < best[1] - best[0]:
                best = start, end
    return best
