"""A page's lines of text and where they stand, in the order that the page draws them."""

import ctypes
import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from file_search.extract.formats.pdf.bidi import RIGHT_TO_LEFT, logical_text
from file_search.extract.formats.pdf.pdfium import Handle, c

# PDFium writes U+FFFE for a hyphen that ends a line, and leaves out the line break.
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\uffff]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# A gap wider than this many text heights is no word space. LaTeX's column gap is one font size.
_GAP = 0.95
_RETURN_POINTS = 50


@dataclass(slots=True)
class Line:
    text: str
    baseline: float
    """In points, growing upward as the text is read."""
    spans: list[tuple[float, float]]
    """Left and right of each stretch of text, between gaps too wide for word spaces."""
    start: int = 0
    end: int = 0
    """Offsets in the page's text."""


class PageText:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        count = max(c.FPDFText_CountChars(handle), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        units = c.FPDFText_GetText(handle, 0, count, buffer) - 1 if count else 0
        text = ctypes.string_at(buffer, 2 * max(units, 0)).decode("utf-16-le", "replace")
        # Offsets must stay those of UTF-16, so a character outside it is padded to two.
        self._text = text if len(text) == units else _ASTRAL.sub("\\g<0>\uffff", text)
        self.has_right_to_left = not text.isascii() and RIGHT_TO_LEFT.search(text) is not None
        self._aligned = units == count
        self._values = [ctypes.c_double() for _ in range(4)]
        self._turn = self._direction(count // 2)

    def lines(self) -> list[Line]:
        lines = [self._line(*match.span()) for match in _LINE.finditer(self._text)]
        return [part for line in lines for part in self._untangled(line)]

    def split(self, line: Line, x: float) -> tuple[Line, Line]:
        """The parts of `line` on either side of `x`."""
        starts = self._word_starts(line)
        position = bisect_left(starts, x, key=lambda offset: self._origin(self._index(offset))[0])
        middle = starts[position] if position < len(starts) else line.end
        return self._line(line.start, middle), self._line(middle, line.end)

    def _untangled(self, line: Line) -> list[Line]:
        """PDFium makes one line of columns whose baselines are staggered. Break it at each return."""
        if self.has_right_to_left or all(one[0] < other[0] for one, other in pairwise(line.spans)):
            return [line]
        origins = [(start, *self._origin(self._index(start))) for start in self._word_starts(line)]
        returns = [
            start
            for (_, x, y), (start, next_x, next_y) in pairwise(origins)
            if next_x < x - _RETURN_POINTS and next_y < y - 1
        ]
        return [self._line(*bounds) for bounds in pairwise([line.start, *returns, line.end])]

    def _word_starts(self, line: Line) -> list[int]:
        return [word.start() for word in _WORD.finditer(self._text, line.start, line.end)]

    def _line(self, start: int, end: int) -> Line:
        end = start + len(self._text[start:end].rstrip())
        first, last = self._index(start), self._index(end - 1)
        text = self._text[start:end].replace("\ufffe", "-")
        if self.has_right_to_left and self._turn == (1, 0) and RIGHT_TO_LEFT.search(text):
            text = logical_text(self._handle, first, last)
        if not text.isprintable():
            text = _UNPRINTABLE.sub("", text)
        return Line(text, self._origin(first)[1], self._spans(first, last - first + 1), start, end)

    def _spans(self, first: int, count: int) -> list[tuple[float, float]]:
        spans: list[tuple[float, float]] = []
        values = x0, y1, x1, y0 = self._values
        height = 0.0
        for index in range(c.FPDFText_CountRects(self._handle, first, count) if count > 0 else 0):
            c.FPDFText_GetRect(self._handle, index, *values)
            left, right, top, bottom = x0.value, x1.value, y1.value, y0.value
            if self._turn != (1, 0):
                (left, top), (right, bottom) = self._upright(left, top), self._upright(right, bottom)
                left, right = min(left, right), max(left, right)
            height = max(height, abs(top - bottom))
            if spans and -_RETURN_POINTS < left - spans[-1][1] < _GAP * height:
                spans[-1] = (min(left, spans[-1][0]), max(right, spans[-1][1]))
            else:
                spans.append((left, right))
        return spans

    def _index(self, offset: int) -> int:
        return offset if self._aligned else int(c.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = self._values[:2]
        c.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return self._upright(x.value, y.value)

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        cosine, sine = self._turn
        return x * cosine + y * sine, y * cosine - x * sine

    def _direction(self, near: int) -> tuple[int, int]:
        """Cosine and sine of the quarter turn that the text runs at."""
        matrix = c.FS_MATRIX()
        letter = re.compile(r"\w").search(self._text, near)
        if not letter or not c.FPDFText_GetMatrix(self._handle, self._index(letter.start()), matrix):
            return 1, 0
        if abs(matrix.a) >= abs(matrix.b):
            return (1 if matrix.a >= 0 else -1), 0
        return 0, (1 if matrix.b > 0 else -1)
