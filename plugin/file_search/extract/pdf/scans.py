"""Tells which pages, and which parts of a page, show text that they do not hold."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from file_search.extract.layout.shapes import Box, Line
from file_search.extract.ocr.pictures import is_ornament
from file_search.extract.pdf.graphics import Graphics, Picture
from file_search.extract.pdf.pdfium import Handle, c

_TYPED_PAGE_CHARACTERS = 1_500
# Stamps (a Bates number, a court's header, an e-signature id) sit within this share of the top or bottom.
_MARGIN = 0.12
# Letters drawn as outlines take about ten segments each; a ruled blank page takes a few dozen in all.
_OUTLINE_SEGMENTS = 400
_LOGO_POINTS = 100
_MAX_TILES = 500


class Figure(NamedTuple):
    """A picture as it is seen, which may be made of several strips or tiles."""

    box: Box
    key: int
    """Equal for the same picture on another page."""


def is_scan(sheet: Box, graphics: Graphics, lines: Sequence[Line], layer: Sequence[Box]) -> bool:
    """Whether the page is mostly a picture, with no more text than a stamp or a caption."""
    characters = sum(len(line.text) for line in lines)
    if characters > _TYPED_PAGE_CHARACTERS:
        return False
    low, high = sheet.bottom + _MARGIN * sheet.height, sheet.top - _MARGIN * sheet.height
    body = sum(len(line.text) for line in lines if low < abs(line.baseline) < high)
    if body > 200 or (body and layer):
        return False
    if not body and graphics.segments > _OUTLINE_SEGMENTS:
        return True
    pictured = sum(one.box.width * one.box.height for one in graphics.pictures) / max(
        sheet.width * sheet.height, 1
    )
    # The less there is to read, the smaller the picture that may be the point of the page. A logo takes 1%.
    return pictured > (0.5 if body > 60 else 0.15 if body else 0.04 if characters else 0)


def figures(sheet: Box, graphics: Graphics, layer: Sequence[Box]) -> Iterator[Figure]:
    """The pictures on a typed page that may hold text and have no text `layer`, from the top down."""
    groups: list[tuple[Box, Picture]] = []
    for picture in graphics.pictures[:_MAX_TILES]:
        if groups and groups[-1][0].touches(picture.box, 0.5):
            groups[-1] = Box.around((groups[-1][0], picture.box)), groups[-1][1]
        else:
            groups.append((picture.box, picture))
    for whole, first in sorted(groups, key=lambda group: (-group[0].top, group[0].left)):
        box = whole.within(sheet)
        if not (is_banner(box, sheet) or is_ornament(box.width, box.height) or any(map(box.touches, layer))):
            size = c.FPDFImageObj_GetImageDataRaw(first.item, None, 0)
            c.FPDFImageObj_GetImageDataRaw(first.item, data := ctypes.create_string_buffer(size), size)
            yield Figure(box, hash((data.raw, round(box.width), round(box.height))))


def is_banner(box: Box, sheet: Box) -> bool:
    """Whether it lies in the top or the bottom margin."""
    return box.bottom > sheet.top - _MARGIN * sheet.height or box.top < sheet.bottom + _MARGIN * sheet.height


def is_cover_logo(box: Box, sheet: Box) -> bool:
    """Whether a picture on the first page stands where a logo does: low, centred, and in the upper part."""
    is_centred = abs(box.left + box.right - sheet.left - sheet.right) < _MARGIN * sheet.width
    is_small = box.height < _LOGO_POINTS and box.width < 0.6 * sheet.width
    return is_centred and is_small and box.bottom > sheet.top - 0.4 * sheet.height


def sheet_of(page: Handle) -> Box:
    """What a viewer shows of the page."""
    c.FPDF_GetPageBoundingBox(page, box := c.FS_RECTF())
    return Box(box.left, box.bottom, box.right, box.top)
