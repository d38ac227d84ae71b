"""A stretch of one line, with enough text around it to read a reference that it only touches."""

import re
from bisect import bisect_left
from functools import cached_property

from file_search.extract import Document
from file_search.structure.words import fold

_MARGIN = 200
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*+\n")
_FOLDED_WORD = re.compile(r"[^ ]+")


class Passage:
    """The stretch is `text[first:last]`. Where sentences wrap, its margins run into the lines around."""

    def __init__(self, document: Document, line_number: int, start: int, end: int | None) -> None:
        line = document.lines(line_number)
        end = len(line) if end is None else max(min(end, len(line)), start)
        before, after = line[max(start - _MARGIN, 0) : start], line[end : end + _MARGIN]
        if document.wraps and line:
            if start < _MARGIN and line_number > 1:
                edge = int(document.line_offsets[line_number - 1])
                above = document.text[max(edge - _MARGIN, 0) : edge].decode(errors="ignore")
                before = _PARAGRAPH_BREAK.split(above)[-1] + before
            if len(after) < _MARGIN:
                edge = int(document.line_offsets[line_number]) - 1
                below = document.text[edge : edge + _MARGIN].decode(errors="ignore")
                after += _PARAGRAPH_BREAK.split(below, 1)[0]
        self.line_number = line_number
        self.text = before + line[start:end] + after
        self.first, self.last = len(before), len(self.text) - len(after)
        self.folded = fold(self.text)
        self.words = self.folded.split()
        self._start = start

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each of `words` is in `text`."""
        return [match.span() for match in _FOLDED_WORD.finditer(self.folded)]

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def line_at(self, offset: int) -> int:
        return self.line_number + bisect_left(self._breaks, offset) - bisect_left(self._breaks, self.first)

    def column_at(self, offset: int) -> int:
        """From 0, in the stretch's own line. Beyond its ends for an offset in another."""
        return max(self._start + offset - self.first, 0)
