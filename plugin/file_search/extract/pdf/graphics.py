"""What a page draws, in one walk over its objects: fonts, pictures, shapes and rules."""

import ctypes
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from ctypes import byref, c_int, c_void_p
from itertools import compress, count, pairwise, repeat
from operator import eq, not_
from typing import NamedTuple, TypeAlias

from file_search.extract.layout.ruled import joined
from file_search.extract.layout.shapes import Box, Rule, Rules
from file_search.extract.pdf.pdfium import Handle, address_of, c, quick

_Matrix: TypeAlias = tuple[float, ...]
Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = tuple[int, ...]
"""Red, green, blue and opacity, from 0 to 255."""

_UNCHANGED: _Matrix = (1, 0, 0, 1, 0, 0)
ANY_COLOUR: Colour = ()
"""That of a gradient or of a flat picture, which only drawing the page would tell."""
_FLAT_PICTURE_BYTES = 10_000
_MAX_DEPTH = 8
_THIN_POINTS = 3
# A page with more is a map or a drawing.
_MAX_SEGMENTS = 20_000

_in_page = quick(c.FPDFPage_GetObject, c_void_p)
_in_form = quick(c.FPDFFormObj_GetObject, c_void_p)
_font_of = quick(c.FPDFTextObj_GetFont, c_void_p, c_void_p)
_kind_of = quick(c.FPDFPageObj_GetType, c_int)
_count_objects = quick(c.FPDFFormObj_CountObjects, c_int)
_count_segments = quick(c.FPDFPath_CountSegments, c_int)
_segment_of = quick(c.FPDFPath_GetPathSegment, c_void_p)
_segment_kind = quick(c.FPDFPathSegment_GetType, c_int)
_get_point = quick(c.FPDFPathSegment_GetPoint, None)
_get_bounds = quick(c.FPDFPageObj_GetBounds, None)
_get_matrix = quick(c.FPDFPageObj_GetMatrix, None)
_get_colour = quick(c.FPDFPageObj_GetFillColor, c_int)
_get_draw_mode = quick(c.FPDFPath_GetDrawMode, None)

_answer = ctypes.create_string_buffer(24)
"""Where PDFium writes the numbers that it was asked for."""
_A, _B, _C, _D = (byref(_answer, 4 * position) for position in range(4))
_floats_2, _floats_4, _floats_6, _ints_2, _ints_4 = (
    struct.Struct(layout).unpack_from for layout in ("2f", "4f", "6f", "2i", "4i")
)


class Picture(NamedTuple):
    box: Box
    item: Handle
    texts_before: int
    """How many text objects are painted before it."""


class Shape(NamedTuple):
    """A path."""

    box: Box
    segments: int
    item: Handle
    matrix: _Matrix
    is_filled: int
    is_stroked: int
    texts_before: int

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
        matrix = _within(self.item, self.matrix)
        for segment in map(c_void_p, map(_segment_of, repeat(self.item), range(self.segments))):
            if not runs or _segment_kind(segment) not in going_on:
                runs.append([])
            _get_point(segment, _A, _B)
            x, y = _floats_2(_answer)
            runs[-1].append(_moved(x, y, matrix))
        return runs


class _Form(NamedTuple):
    """A group of objects that is drawn as one."""

    addresses: frozenset[int]
    """Its own, and those of the forms that it is in."""
    matrix: _Matrix


_NO_FORM = _Form(frozenset(), _UNCHANGED)


class Graphics:
    """Boxes are in the page's own coordinates."""

    def __init__(self, page: Handle) -> None:
        self.texts: list[int] = []
        """The addresses of the text objects, in the order that they are painted."""
        self.forms: list[int] = []
        self.pictures: list[Picture] = []
        self.shapes: list[Shape] = []
        self._shadings: list[Picture] = []
        self._fonts: list[int] = []
        self._form_of: dict[int, _Form] = {}
        self._walk(list(map(_in_page, repeat(page), range(c.FPDFPage_CountObjects(page)))), _NO_FORM)
        last_texts = dict(zip(self._fonts, self.texts, strict=True))
        self.fonts = [ctypes.cast(font, c.FPDF_FONT) for font in last_texts]
        self.last_of_each_font = last_texts.values()
        self.patches = list(self._patches())

    def texts_in(self, font: Handle) -> list[Handle]:
        """The text objects."""
        addresses = compress(self.texts, map(eq, self._fonts, repeat(address_of(font))))
        return [ctypes.cast(address, c.FPDF_PAGEOBJECT) for address in addresses]

    @property
    def segments(self) -> int:
        return sum(shape.segments for shape in self.shapes)

    def forms_of(self, text: int) -> frozenset[int]:
        return self._form_of.get(text, _NO_FORM).addresses

    def matrix_of(self, text: int) -> _Matrix:
        return _within(c_void_p(text), self._form_of.get(text, _NO_FORM).matrix)

    def text_bounds(self, addresses: Sequence[int], items: Sequence[Handle]) -> list[Sequence[float]]:
        """The edges of these text objects, in the order of `Box`."""
        if not self._form_of:
            return [_get_bounds(item, _A, _B, _C, _D) or _floats_4(_answer) for item in items]
        return list(map(bounds, items, (self._form_of.get(one, _NO_FORM).matrix for one in addresses)))

    def _patches(self) -> Iterator[tuple[Box, int, Colour | None]]:
        """What could blot text out, with the number of texts before it, and its colour if it has one."""
        for box, item, texts_before in self.pictures + self._shadings:
            is_flat = c.FPDFImageObj_GetImageDataRaw(item, None, 0) < _FLAT_PICTURE_BYTES
            yield box, texts_before, ANY_COLOUR if is_flat else None
        for box, _, item, _, is_filled, is_stroked, texts_before in self.shapes:
            if box.top - box.bottom >= _THIN_POINTS <= box.right - box.left:
                if is_filled:
                    yield box, texts_before, fill_colour(item)
                elif is_stroked and _stroke_width(item) >= _THIN_POINTS:
                    yield box, texts_before, None

    def rules(self, upright: Callable[[Box], Box]) -> Rules:
        horizontal, vertical = [], []
        for left, bottom, right, top in map(upright, self._strokes()):
            if top - bottom < _THIN_POINTS <= right - left:
                horizontal.append(Rule((bottom + top) / 2, left, right))
            elif right - left < _THIN_POINTS <= top - bottom:
                vertical.append(Rule((left + right) / 2, bottom, top))
        return Rules(joined(horizontal), joined(vertical))

    def _walk(self, addresses: list[int], form: _Form) -> None:
        fonts = list(map(_font_of, addresses))
        if form.addresses:
            self._form_of |= dict.fromkeys(compress(addresses, fonts), form)
        matrix, start = form.matrix, 0
        for position in compress(count(), map(not_, fonts)):
            if start < position:
                self.texts += addresses[start:position]
                self._fonts += fonts[start:position]
            start, item, before = position + 1, c_void_p(addresses[position]), len(self.texts)
            if (kind := _kind_of(item)) == c.FPDF_PAGEOBJ_PATH:
                if len(self.shapes) < _MAX_SEGMENTS:
                    _get_draw_mode(item, _A, _B)
                    filled, stroked = _ints_2(_answer)
                    box, segments = bounds(item, matrix), _count_segments(item)
                    self.shapes.append(Shape(box, segments, item, matrix, filled, stroked, before))
            elif kind != c.FPDF_PAGEOBJ_FORM:
                found = self.pictures if kind == c.FPDF_PAGEOBJ_IMAGE else self._shadings
                found.append(Picture(bounds(item, matrix), ctypes.cast(item, c.FPDF_PAGEOBJECT), before))
            elif len(form.addresses) < _MAX_DEPTH:
                self.forms.append(addresses[position])
                inside = map(_in_form, repeat(item), map(ctypes.c_ulong, range(_count_objects(item))))
                self._walk(list(inside), _Form(form.addresses | {addresses[position]}, _within(item, matrix)))
        self.texts += addresses[start:]
        self._fonts += fonts[start:]

    def _strokes(self) -> Iterator[Box]:
        """A rule is a stroked line, the side of a stroked box, or a thin filled one."""
        budget, shading = _MAX_SEGMENTS, {(box.bottom, box.top, colour) for box, _, colour in self.patches}
        for shape in self.shapes:
            box, segments, item, _, is_filled, is_stroked, _ = shape
            if box.right - box.left < _THIN_POINTS or box.top - box.bottom < _THIN_POINTS:
                # A narrow cell of a shaded row is no wall.
                is_wall = box.top - box.bottom >= _THIN_POINTS
                if not (is_wall and is_filled and (box.bottom, box.top, fill_colour(item)) in shading):
                    yield box
            elif (is_stroked or (is_filled and segments > 5)) and (budget := budget - segments) > 0:
                for points in shape.straight_runs():
                    yield from map(around, pairwise(points) if is_stroked else [points])


def bounds(item: Handle, matrix: _Matrix = _UNCHANGED) -> Box:
    _get_bounds(item, _A, _B, _C, _D)
    box = Box._make(_floats_4(_answer))
    if matrix == _UNCHANGED:
        return box
    return around([_moved(x, y, matrix) for x in (box.left, box.right) for y in (box.bottom, box.top)])


def fill_colour(item: Handle) -> Colour:
    """Black, for an object that sets none."""
    return _ints_4(_answer) if _get_colour(item, _A, _B, _C, _D) else (0, 0, 0, 255)


def _stroke_width(item: Handle) -> float:
    c.FPDFPageObj_GetStrokeWidth(ctypes.cast(item, c.FPDF_PAGEOBJECT), width := ctypes.c_float())
    return width.value


def around(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _moved(x: float, y: float, matrix: _Matrix) -> Point:
    return x * matrix[0] + y * matrix[2] + matrix[4], x * matrix[1] + y * matrix[3] + matrix[5]


def _within(item: Handle, outer: _Matrix) -> _Matrix:
    """From the coordinates inside `item` to the page's."""
    _get_matrix(item, _A)
    own = _floats_6(_answer)
    if outer == _UNCHANGED:
        return own
    linear = (*outer[:4], 0, 0)
    return (*_moved(own[0], own[1], linear), *_moved(own[2], own[3], linear), *_moved(own[4], own[5], outer))
