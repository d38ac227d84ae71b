"""A stretch of one line, with enough text around it to read a reference that it only touches."""

import re
from bisect import bisect_left

from file_search.extract import Document
from file_search.structure.words import latinised, plain_spaces

_MARGIN = 200
_PARAGRAPH_BREAK = re.compile(rb"\n[ \t]*+\n")
_LINE_BREAK = re.compile("\n")


class Stretch:
    """The stretch is `text[first:last]`. Where sentences wrap, its margins run into the lines around."""

    __slots__ = ("_breaks", "_start", "first", "last", "latin", "line_number", "text", "words")

    def __init__(self, document: Document, line_number: int, start: int, end: int | None) -> None:
        text, offsets = document.text, document.line_offsets
        line_start, line_end = offsets.item(line_number - 1), offsets.item(line_number) - 1
        line = document.lines(line_number)
        end = len(line) if end is None else max(min(end, len(line)), start)
        before, after = line[max(start - _MARGIN, 0) : start], line[end : end + _MARGIN]
        if document.wraps and line:
            if start < _MARGIN and line_number > 1:
                above = text[max(line_start - _MARGIN, 0) : line_start]
                before = _PARAGRAPH_BREAK.split(above)[-1].decode(errors="ignore") + before
            if len(after) < _MARGIN:
                below = text[line_end : line_end + _MARGIN]
                after += _PARAGRAPH_BREAK.split(below, 1)[0].decode(errors="ignore")
        self.line_number = line_number
        self.text = plain_spaces(before + line[start:end] + after)
        self.first, self.last = len(before), len(self.text) - len(after)
        self.latin = latinised(self.text)
        self.words = self.latin.split()
        self._start = start
        self._breaks: list[int] | None = None

    def touches(self, start: int, end: int) -> bool:
        return start < self.last and end > self.first

    def span_of(self, first: int, after: int) -> tuple[int, int]:
        """Where `words[first:after]` are in `text`."""
        from_first = self.latin.split(None, first)[-1]
        from_last = from_first.split(None, after - first - 1)[-1]
        return len(self.text) - len(from_first), len(self.text) - len(from_last) + len(self.words[after - 1])

    def line_at(self, offset: int) -> int:
        if self.first <= offset <= self.last:
            return self.line_number
        if self._breaks is None:
            self._breaks = [match.start() for match in _LINE_BREAK.finditer(self.text)]
        return self.line_number + bisect_left(self._breaks, offset) - bisect_left(self._breaks, self.first)

    def column_at(self, offset: int) -> int:
        """From 0, in the stretch's own line. Beyond its ends for an offset in another."""
        return max(self._start + offset - self.first, 0)
