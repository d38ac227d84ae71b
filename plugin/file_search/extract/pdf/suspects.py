"""The text objects that a viewer may not show, told cheaply from how they are painted.

Most pages have none. A suspect is not yet hidden: `hidden` looks at the page's picture to settle that.
"""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from ctypes import c_int, c_void_p
from itertools import compress, count
from math import hypot
from typing import Literal, TypeAlias

from file_search.extract.layout.shapes import Box
from file_search.extract.model.hidden import TINY_POINTS
from file_search.extract.pdf.graphics import ANY_COLOUR, Graphics, around, bounds, fill_colour
from file_search.extract.pdf.pdfium import Handle, c, handles, quick

Reason: TypeAlias = Literal["unpainted", "faint", "covered", "masked", "tiny", "misplaced"]

_UNPAINTED = (c.FPDF_TEXTRENDERMODE_INVISIBLE, c.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (c.FPDF_TEXTRENDERMODE_STROKE, c.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_WHITE = (255, 255, 255, 255)
_ALIKE = 32
"""Of 255, in each of red, green and blue."""
_SLACK_POINTS = 2

_mode = quick(c.FPDFTextObj_GetTextRenderMode, c_int)
_font_size = quick(c.FPDFTextObj_GetFontSize, None)
_has_transparency = quick(c.FPDFPageObj_HasTransparency, c_int)
_clip = quick(c.FPDFPageObj_GetClipPath, c_void_p)
_count_paths = quick(c.FPDFClipPath_CountPaths, c_int, c_void_p)
_count_marks = quick(c.FPDFPageObj_CountMarks, c_int)
_mark = quick(c.FPDFPageObj_GetMark, c_void_p)


class Suspects:
    """`notes` are where annotations lie on the page. `has_layers` if a form may be in a layer that is off."""

    def __init__(self, graphics: Graphics, sheet: Box, notes: Sequence[Box], *, has_layers: bool) -> None:
        self._graphics, self._sheet, self._notes, self._has_layers = graphics, sheet, notes, has_layers

    def among(self, addresses: Sequence[int]) -> Iterator[tuple[int, Reason]]:
        """Each address with what may hide it, the surest reasons first."""
        graphics, items = self._graphics, handles(addresses)
        colours, boxes = list(map(fill_colour, items)), graphics.text_bounds(addresses, items)
        modes = list(map(_mode, items))
        if any(modes) or not all(colour[3] for colour in set(colours)):
            yield from ((address, "unpainted") for address in compress(addresses, map(is_unpainted, items)))
            yield from (
                (one, "faint") for one, mode in zip(addresses, modes, strict=True) if mode in _OUTLINED
            )
        is_all = len(addresses) == len(graphics.texts)
        for address, box in zip(addresses, boxes, strict=True):
            # Among letters that are drawn one by one, the sizes of the flat ones alone are worth asking.
            if (is_all or box[3] - box[1] < TINY_POINTS) and _type_size(address, graphics) < TINY_POINTS:
                yield address, "tiny"
        yield from self._blotted(addresses, colours, boxes)
        masked = {*(graphics.forms if self._has_layers else _masked(forms := graphics.forms, handles(forms)))}
        yield from ((one, "masked") for one in addresses if masked and masked & graphics.forms_of(one))
        yield from ((address, "masked") for address in _masked(addresses, items))
        left, bottom, right, top = self._sheet
        for address, box in zip(addresses, boxes, strict=True):
            if box[0] < left or box[1] < bottom or box[2] > right or box[3] > top:
                yield address, "misplaced"

    def _blotted(
        self, addresses: Sequence[int], colours: Sequence[Sequence[int]], boxes: Sequence[Sequence[float]]
    ) -> Iterator[tuple[int, Reason]]:
        """Those on a ground of their own colour, or under something that was painted later."""
        graphics, inks = self._graphics, set(colours)
        patches = [(self._sheet, 0, _WHITE), *graphics.patches]
        patches += ((box, len(graphics.texts), None) for box in self._notes)
        like = {
            paint: {ink for ink in inks if _are_alike(ink, paint)} for paint in {one[2] for one in patches}
        }
        if not (patches := [one for one in patches if one[1] or like[one[2]]]):
            return
        order = dict(zip(graphics.texts, count())) if any(one[1] for one in patches) else {}
        by_height = sorted(((box[1] + box[3]) / 2, at) for at, box in enumerate(boxes))
        for (left, bottom, right, top), texts_before, paint in patches:
            for _, at in by_height[bisect_left(by_height, (bottom,)) : bisect_left(by_height, (top,))]:
                if boxes[at][0] + 1 < right and left < boxes[at][2] - 1:
                    if order.get(addresses[at], 0) < texts_before:
                        yield addresses[at], "covered"
                    elif colours[at] in like[paint]:
                        yield addresses[at], "faint"


def is_unpainted(item: Handle) -> bool:
    return _mode(item) in _UNPAINTED or not fill_colour(item)[3]


def _are_alike(ink: Sequence[int], paint: Sequence[int] | None) -> bool:
    return paint is not None and (
        paint == ANY_COLOUR or all(abs(ink[band] - paint[band]) < _ALIKE for band in range(3))
    )


def _type_size(address: int, graphics: Graphics) -> float:
    """The lesser of its height and its width, since type may be squeezed either way."""
    _font_size(c_void_p(address), ctypes.byref(size := ctypes.c_float()))
    matrix = graphics.matrix_of(address)
    return abs(size.value) * min(hypot(*matrix[:2]), hypot(*matrix[2:4]))


def _masked(addresses: Sequence[int], items: Sequence[Handle]) -> Iterator[int]:
    """Those that are see-through, clipped, or in a layer that can be switched off."""
    yield from compress(addresses, map(_has_transparency, items))
    # PDFium drops a clip that is a plain box around the whole object.
    for address, clip in zip(addresses, map(_clip, items), strict=True):
        if (paths := _count_paths(clip)) >= 0 and _may_cut(address, clip, paths):
            yield address
    is_layer: dict[int, bool] = {}
    for address, item, marks in zip(addresses, items, map(_count_marks, items), strict=True):
        for position in range(marks):
            if (mark := _mark(item, position)) not in is_layer:
                is_layer[mark] = _is_layer(mark)
            if is_layer[mark]:
                yield address


def _is_layer(mark: int) -> bool:
    name = (ctypes.c_ushort * 3)()
    c.FPDFPageObjMark_GetName(ctypes.cast(mark, c.FPDF_PAGEOBJECTMARK), name, 6, ctypes.c_ulong())
    return bytes(name) == "OC\0".encode("utf-16-le")


def _may_cut(address: int, clip_address: int, paths: int) -> bool:
    """Unless the clip is one box that leaves nearly all of the object."""
    clip = ctypes.cast(clip_address, c.FPDF_CLIPPATH)
    if paths != 1 or not 3 < (corners := c.FPDFClipPath_CountPathSegments(clip, 0)) < 6:
        return True
    x, y, points = ctypes.c_float(), ctypes.c_float(), []
    for corner in range(corners):
        c.FPDFPathSegment_GetPoint(c.FPDFClipPath_GetPathSegment(clip, 0, corner), x, y)
        points.append((x.value, y.value))
    box, window = bounds(c_void_p(address)), around(points)
    return min(window.width, window.height) < TINY_POINTS or box.within(window.grown(_SLACK_POINTS)) != box
