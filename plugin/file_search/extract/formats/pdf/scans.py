"""Tells which pages show text that they do not hold, and renders them for OCR."""

import ctypes
import re
from collections.abc import Iterator

from file_search.extract.formats.pdf.lines import Line
from file_search.extract.formats.pdf.pdfium import Handle, c, closing

MAX_PIXELS = 25_000_000
_OCR_DPI = 300
_TYPED_PAGE_CHARACTERS = 1_500
# Stamps (a Bates number, a court's header, an e-signature id) sit within this share of the top or bottom.
_MARGIN = 0.12
# Letters drawn as outlines take about ten segments each; a ruled blank page takes a few dozen in all.
_OUTLINE_SEGMENTS = 400
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")


def is_garbled(page_text: Handle, lines: list[Line]) -> bool:
    """Whether most of the text is in fonts that do not say which letters their glyphs are."""
    count = c.FPDFText_CountChars(page_text)
    if count < 20:
        return False
    if sum(c.FPDFText_HasUnicodeMapError(page_text, count * step // 8) == 1 for step in range(8)) >= 5:
        # PDFium then gives each glyph's code, which in many simple fonts is the right letter after all.
        words = " ".join(line.text for line in lines).split()
        return sum(word.isalpha() and word.islower() for word in words) <= len(words) / 4
    sample = "".join(line.text for line in lines[:: len(lines) // 4 + 1])
    return len(_UNMAPPED.findall(sample)) > max(len(sample) / 2, 10)


def is_scan(page: Handle, lines: list[Line]) -> bool:
    """Whether the page is mostly a picture, with no more text than a stamp or a caption."""
    characters = sum(len(line.text) for line in lines)
    if characters > _TYPED_PAGE_CHARACTERS:
        return False
    box = c.FS_RECTF()
    c.FPDF_GetPageBoundingBox(page, box)
    width, height = abs(box.right - box.left), abs(box.top - box.bottom)
    low, high = box.bottom + _MARGIN * height, box.top - _MARGIN * height
    body = sum(len(line.text) for line in lines if low < abs(line.baseline) < high)
    if body > 200:
        return False
    pictured, segments = 0.0, 0
    matrix = c.FS_MATRIX()
    for item, kind, scale in _objects(page, c.FPDFPage_CountObjects, c.FPDFPage_GetObject, 1.0, 0):
        if kind == c.FPDF_PAGEOBJ_IMAGE and c.FPDFPageObj_GetMatrix(item, matrix):
            pictured += scale * _area(matrix) / max(width * height, 1)
        elif kind == c.FPDF_PAGEOBJ_PATH:
            segments += c.FPDFPath_CountSegments(item)
        elif body and c.FPDFTextObj_GetTextRenderMode(item) == c.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False  # It has been through OCR already.
    if not body and segments > _OUTLINE_SEGMENTS:
        return True
    # The less there is to read, the smaller the picture that may be the point of the page. A logo takes 1%.
    return pictured > (0.5 if body > 60 else 0.15 if body else 0.04 if characters else 0)


def _objects(
    parent: Handle, count: Handle, get: Handle, scale: float, depth: int
) -> Iterator[tuple[Handle, int, float]]:
    """Each object with its kind, and the factor by which the forms around it scale areas."""
    for index in range(count(parent)):
        item = get(parent, index)
        kind = c.FPDFPageObj_GetType(item)
        if kind != c.FPDF_PAGEOBJ_FORM:
            yield item, kind, scale
        elif depth < 8 and c.FPDFPageObj_GetMatrix(item, matrix := c.FS_MATRIX()):
            inner = scale * _area(matrix)
            yield from _objects(item, c.FPDFFormObj_CountObjects, c.FPDFFormObj_GetObject, inner, depth + 1)


def _area(matrix: Handle) -> float:
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def render(page: Handle) -> tuple[bytes, int, int]:
    """The page in grey: a byte a pixel, its width and its height."""
    across, down = max(c.FPDF_GetPageWidthF(page), 1), max(c.FPDF_GetPageHeightF(page), 1)
    # Some scanners make a page of one point a pixel, which must not be enlarged fourfold.
    scale = min(_OCR_DPI / 72, max(3_600 / min(across, down), 1), (MAX_PIXELS / (across * down)) ** 0.5)
    width, height = max(round(across * scale / 4), 1) * 4, max(round(down * scale), 1)
    pixels = ctypes.create_string_buffer(b"\xff" * (width * height), width * height)
    made = c.FPDFBitmap_CreateEx(width, height, c.FPDFBitmap_Gray, pixels, width)
    with closing(made, c.FPDFBitmap_Destroy) as bitmap:
        c.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, c.FPDF_GRAYSCALE)
    return pixels.raw, width, height
