"""What a page draws, in one walk over its objects: fonts, pictures, shapes and rules."""

import ctypes
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, pairwise, repeat
from operator import eq, not_
from typing import NamedTuple, TypeAlias

from file_search.extract.layout.ruled import joined
from file_search.extract.layout.shapes import Box, Rule, Rules
from file_search.extract.pdf.pdfium import Handle, address_of, c, quick

_Matrix: TypeAlias = tuple[float, float, float, float, float, float]
Point: TypeAlias = tuple[float, float]

_UNCHANGED: _Matrix = (1, 0, 0, 1, 0, 0)
_MAX_DEPTH = 8
_THIN_POINTS = 3
# A page with more is a map or a drawing.
_MAX_SEGMENTS = 20_000

_in_page = quick(c.FPDFPage_GetObject, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)
_in_form = quick(c.FPDFFormObj_GetObject, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_ulong)
_font_of = quick(c.FPDFTextObj_GetFont, ctypes.c_void_p, ctypes.c_void_p)


class Picture(NamedTuple):
    box: Box
    item: Handle


class Shape(NamedTuple):
    """A path."""

    box: Box
    segments: int
    item: Handle
    matrix: _Matrix

    @property
    def is_filled(self) -> bool:
        c.FPDFPath_GetDrawMode(self.item, fill := ctypes.c_int(), ctypes.c_int())
        return bool(fill.value)

    def straight_runs(self) -> list[list[Point]]:
        """The points of each run of straight segments."""
        return [run for run in self._runs({c.FPDF_SEGMENT_LINETO}) if len(run) > 1]

    def outlines(self) -> list[list[Point]]:
        """The points, a curve's control points among them, of each part drawn without lifting the pen."""
        return self._runs({c.FPDF_SEGMENT_LINETO, c.FPDF_SEGMENT_BEZIERTO})

    def contours(self) -> list[tuple[Box, int]]:
        """The box and the number of segments of each outline."""
        return [(around(run), len(run)) for run in self.outlines()]

    def _runs(self, going_on: Collection[int]) -> list[list[Point]]:
        runs: list[list[Point]] = []
        x, y, matrix = ctypes.c_float(), ctypes.c_float(), _within(self.item, self.matrix)
        for index in range(self.segments):
            segment = c.FPDFPath_GetPathSegment(self.item, index)
            c.FPDFPathSegment_GetPoint(segment, x, y)
            if not runs or c.FPDFPathSegment_GetType(segment) not in going_on:
                runs.append([])
            runs[-1].append(_moved(x.value, y.value, matrix))
        return runs


class Graphics:
    """Boxes are in the page's own coordinates."""

    def __init__(self, page: Handle) -> None:
        self._addresses: list[int] = []
        self._fonts: list[int | None] = []
        """The font of the object at each of those addresses, if it is text."""
        self.pictures: list[Picture] = []
        self._paths: list[tuple[Handle, _Matrix]] = []
        self._edges = [ctypes.c_float() for _ in range(4)]
        self._walk(address_of(page), c.FPDFPage_CountObjects(page), _in_page, _UNCHANGED, 0)
        self.fonts = [ctypes.cast(font, c.FPDF_FONT) for font in dict.fromkeys(self._fonts) if font]
        self.shapes = [
            Shape(self.bounds(item, matrix), c.FPDFPath_CountSegments(item), item, matrix)
            for item, matrix in self._paths[:_MAX_SEGMENTS]
        ]

    def texts_in(self, font: Handle) -> list[Handle]:
        """The text objects."""
        return list(
            map(_object_at, compress(self._addresses, map(eq, self._fonts, repeat(address_of(font)))))
        )

    @property
    def segments(self) -> int:
        return sum(shape.segments for shape in self.shapes)

    def has_invisible_text(self) -> bool:
        """As a scan has that went through OCR."""
        items = map(_object_at, compress(self._addresses, self._fonts))
        return c.FPDF_TEXTRENDERMODE_INVISIBLE in map(c.FPDFTextObj_GetTextRenderMode, items)

    def rules(self, upright: Callable[[Box], Box]) -> Rules:
        horizontal, vertical = [], []
        for left, bottom, right, top in map(upright, self._strokes()):
            if top - bottom < _THIN_POINTS <= right - left:
                horizontal.append(Rule((bottom + top) / 2, left, right))
            elif right - left < _THIN_POINTS <= top - bottom:
                vertical.append(Rule((left + right) / 2, bottom, top))
        return Rules(joined(horizontal), joined(vertical))

    def bounds(self, item: Handle, matrix: _Matrix = _UNCHANGED) -> Box:
        left, bottom, right, top = self._edges
        c.FPDFPageObj_GetBounds(item, left, bottom, right, top)
        box = Box(left.value, bottom.value, right.value, top.value)
        if matrix is _UNCHANGED:
            return box
        return around([_moved(x, y, matrix) for x in (box.left, box.right) for y in (box.bottom, box.top)])

    def _walk(self, parent: int, count: int, get: Handle, matrix: _Matrix, depth: int) -> None:
        addresses = list(map(get, repeat(parent), range(count)))
        fonts = list(map(_font_of, addresses))
        self._addresses += addresses
        self._fonts += fonts
        for address in compress(addresses, map(not_, fonts)):
            item = _object_at(address)
            if (kind := c.FPDFPageObj_GetType(item)) == c.FPDF_PAGEOBJ_PATH:
                self._paths.append((item, matrix))
            elif kind == c.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(Picture(self.bounds(item, matrix), item))
            elif kind == c.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
                self._walk(
                    address, c.FPDFFormObj_CountObjects(item), _in_form, _within(item, matrix), depth + 1
                )

    def _strokes(self) -> Iterator[Box]:
        """A rule is a stroked line, the side of a stroked box, or a thin filled one."""
        budget = _MAX_SEGMENTS
        fill, is_stroked = ctypes.c_int(), ctypes.c_int()
        for shape in self.shapes:
            box, count, item, _ = shape
            if box.width < _THIN_POINTS or box.height < _THIN_POINTS:
                yield box
                continue
            c.FPDFPath_GetDrawMode(item, fill, is_stroked)
            if (is_stroked.value or (fill.value and count > 5)) and (budget := budget - count) > 0:
                for points in shape.straight_runs():
                    yield from map(around, pairwise(points) if is_stroked.value else [points])


def _object_at(address: int) -> Handle:
    return ctypes.cast(address, c.FPDF_PAGEOBJECT)


def around(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _moved(x: float, y: float, matrix: _Matrix) -> Point:
    return x * matrix[0] + y * matrix[2] + matrix[4], x * matrix[1] + y * matrix[3] + matrix[5]


def _within(item: Handle, outer: _Matrix) -> _Matrix:
    """From the coordinates inside `item` to the page's."""
    c.FPDFPageObj_GetMatrix(item, own := c.FS_MATRIX())
    linear = (*outer[:4], 0, 0)
    return (*_moved(own.a, own.b, linear), *_moved(own.c, own.d, linear), *_moved(own.e, own.f, outer))
