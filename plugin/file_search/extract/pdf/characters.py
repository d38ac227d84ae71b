"""A page's characters in the order that it draws them, and where each stands.

Places are given as if the page were turned so that its text is upright. Asking PDFium about one character
costs as much as reading twenty, so callers ask only about those that the text gives reason to.
"""

import ctypes
import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import TypeAlias

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.bidi import RIGHT_TO_LEFT, logical_text
from file_search.extract.pdf.pdfium import Handle, c, quick

Edits: TypeAlias = Iterator[tuple[int, str]]
"""Offsets in a page's text, each with the character to put there."""

UNKNOWN = "\ufffd"
GONE = "\uffff"
"""Stands for a character that was taken out, so that offsets stay as they are."""
LINE_END_HYPHEN = "\ufffe"
"""PDFium writes this for a hyphen that ends a line, and leaves out the line break."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\uffff]")
_ODD_SPACE = re.compile("\xa0|(?<!\r)\n")
_SPACES = re.compile(r"\s\s+")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LETTER = re.compile(r"\w")
LIGATURES = {
    letters: chr(code)
    for code, letters in enumerate(
        ("ff", "fi", "fl", "ffi", "ffl", "ft", "fj", "ti", "tt", "tti", "tf", "Th"), 0xFDD1
    )
}
"""One character for each, from those that Unicode keeps for a program's own use."""
_SPELT_OUT = {ord(one): letters for letters, one in LIGATURES.items()} | {ord(LINE_END_HYPHEN): "-"}
_POINT, _CELL, _EDGES = struct.Struct("2d"), struct.Struct("4f"), struct.Struct("4d")

_get_origin = quick(c.FPDFText_GetCharOrigin, None)
_get_cell = quick(c.FPDFText_GetLooseCharBox, None)
_get_object = quick(c.FPDFText_GetTextObject, ctypes.c_void_p)
_count_rectangles = quick(c.FPDFText_CountRects, ctypes.c_int)
_get_rectangle = quick(c.FPDFText_GetRect, None)


class Characters:
    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        count = max(c.FPDFText_CountChars(handle), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        units = c.FPDFText_GetText(handle, 0, count, buffer) - 1 if count else 0
        text = ctypes.string_at(buffer, 2 * max(units, 0)).decode("utf-16-le", "replace")
        # Some fonts call their space a line feed. PDFium's own line ends are CR LF.
        text = _ODD_SPACE.sub(" ", text) if "\xa0" in text or text.count("\n") > text.count("\r") else text
        # Offsets must stay those of UTF-16, so a character outside it is padded to two.
        self.text = text if len(text) == units else _ASTRAL.sub(f"\\g<0>{GONE}", text)
        self.has_right_to_left = not text.isascii() and RIGHT_TO_LEFT.search(text) is not None
        self.struck: list[tuple[int, int]] = []
        """Where the runs of struck words start and end, in order."""
        self.added: dict[tuple[int, bool], str] = {}
        """What is drawn beside the character at an offset, and read before it or not."""
        self.apart: dict[tuple[int, bool], list[tuple[str, Box]]] = {}
        """The same, for signs that stand further off, as in the cells of a table, each with its place."""
        self._aligned = units == count
        self._answer = ctypes.create_string_buffer(_EDGES.size)
        """Where PDFium writes the place that it was asked for."""
        self._slots = [ctypes.byref(self._answer, 8 * position) for position in range(4)]
        self._turn = self._direction(count // 2)
        self.is_upright = self._turn == (1, 0)

    def edit(self, changes: Mapping[int, str]) -> None:
        """Put one character in place of another, at each of these offsets."""
        if changes:
            characters = list(self.text)
            for offset, character in changes.items():
                characters[offset] = character
            self.text = "".join(characters)

    def between(self, start: int, end: int, *, with_apart: bool = True) -> str:
        """The text as it is read."""
        text = self.text[start:end]
        if self.struck or self.added or self.apart:
            for at, mark in sorted(self._marks(start, end, with_apart), reverse=True):
                text = text[: at - start] + mark + text[at - start :]
        if self.has_right_to_left and self.is_upright and RIGHT_TO_LEFT.search(text):
            text = logical_text(self.handle, self.index(start), self.index(end - 1))
        if not text.isprintable():
            text = _UNPRINTABLE.sub("", text.translate(_SPELT_OUT))
            return _SPACES.sub(" ", text)
        return _SPACES.sub(" ", text) if "  " in text else text

    def signs_apart(self, start: int, end: int) -> list[tuple[str, Box]]:
        return [sign for (at, _), signs in self.apart.items() if start <= at < end for sign in signs]

    def _marks(self, start: int, end: int, with_apart: bool) -> Iterator[tuple[int, str]]:
        for first, last in self.struck:
            if first < end and start < last:
                yield from ((max(first, start), "~~"), (min(last, end), "~~"))
        apart = {
            place: " ".join(sign for sign, _ in signs) for place, signs in self.apart.items() if with_apart
        }
        for (at, is_before), mark in (self.added | apart).items():
            if start <= at < end:
                yield (at, f"{mark} ") if is_before else (at + 1, f" {mark}")

    def index(self, offset: int) -> int:
        """What PDFium calls the character at this offset in `text`."""
        return offset if self._aligned else int(c.FPDFText_GetCharIndexFromTextIndex(self.handle, offset))

    def objects(self, offsets: Iterable[int]) -> list[int]:
        """The address of the text object that draws each of these characters. None for a gap."""
        indexes = offsets if self._aligned else map(self.index, offsets)
        return list(map(_get_object, repeat(self.handle), indexes))

    def font_name(self, offset: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        c.FPDFText_GetFontInfo(self.handle, self.index(offset), name, len(name), None)
        return name.value.rpartition(b"+")[2]  # Before it stands the tag of a subset.

    def is_inferred(self, offset: int) -> bool:
        """Whether this space or line break is PDFium's reading of a gap, and not in the file."""
        return bool(c.FPDFText_IsGenerated(self.handle, self.index(offset)) == 1)

    def origin(self, offset: int) -> tuple[float, float]:
        _get_origin(self.handle, self.index(offset), *self._slots[:2])
        x, y = _POINT.unpack_from(self._answer)
        cosine, sine = self._turn
        return x * cosine + y * sine, y * cosine - x * sine

    def cell(self, offset: int) -> Box:
        """The room that the character takes: its advance, and the full height of its type."""
        _get_cell(self.handle, offset if self._aligned else self.index(offset), self._slots[0])
        left, top, right, bottom = _CELL.unpack_from(self._answer)
        box = tuple.__new__(Box, (left, bottom, right, top))  # Twice as quick as Box().
        return box if self.is_upright else self.upright(box)

    def ink(self, start: int, end: int) -> Sequence[tuple[float, float, float, float]]:
        """A tight box around each run of characters that was drawn in one go, in the order of `Box`."""
        first, last = (start, end - 1) if self._aligned else (self.index(start), self.index(end - 1))
        left, bottom, right, top = self._slots
        handle, answer, edges = self.handle, self._answer, _EDGES.unpack
        runs = range(_count_rectangles(handle, first, last - first + 1) if last >= first else 0)
        boxes = [_get_rectangle(handle, run, left, top, right, bottom) or edges(answer) for run in runs]
        return boxes if self.is_upright else [self.upright(Box(*box)) for box in boxes]

    def upright(self, box: Box) -> Box:
        """A box in the page's own coordinates, in ours."""
        return box if self.is_upright else _turned(box, *self._turn)

    def on_page(self, box: Box) -> Box:
        """The reverse of `upright`."""
        return _turned(box, self._turn[0], -self._turn[1])

    def _direction(self, near: int) -> tuple[int, int]:
        """Cosine and sine of the quarter turn that the text runs at."""
        matrix = c.FS_MATRIX()
        letter = _LETTER.search(self.text, near)
        if not letter or not c.FPDFText_GetMatrix(self.handle, self.index(letter.start()), matrix):
            return 1, 0
        if abs(matrix.a) >= abs(matrix.b):
            return (1 if matrix.a >= 0 else -1), 0
        return 0, (1 if matrix.b > 0 else -1)


def _turned(box: Box, cosine: int, sine: int) -> Box:
    corners = ((box.left, box.bottom), (box.right, box.top))
    left, right = sorted(x * cosine + y * sine for x, y in corners)
    bottom, top = sorted(y * cosine - x * sine for x, y in corners)
    return Box(left, bottom, right, top)
