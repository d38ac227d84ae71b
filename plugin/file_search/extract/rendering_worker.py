"""The worker's half of `rendering`. It reads the page again to find where a line is."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageOps

from file_search.errors import ExtractionError
from file_search.extract.layout.pages import Pages
from file_search.extract.layout.shapes import Box, Line
from file_search.extract.model.hidden import unmarked
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr import image
from file_search.extract.ocr import tesseract as ocr
from file_search.extract.pdf.bitmaps import Bitmap
from file_search.extract.pdf.page import PageReader
from file_search.extract.pdf.pdfium import c, closing, opened
from file_search.extract.rendering import Mark
from file_search.text.wording import say

# Enough for six-point type. A letter page is then 1,190 by 1,540 pixels, which models take without scaling.
_DPI = 140
# Models' APIs refuse more, once a request holds many pictures.
_MAX_SIDE_PIXELS = 2_000
_MAX_PNG_BYTES = 700_000
_JPEG_QUALITY = 85
_HIGHLIGHT = (255, 241, 140)
_FRAME = (214, 69, 0)
_PADDING_PIXELS = 4
_DAMAGED = say("It is damaged, and this page cannot be drawn. Export it again.")
_LIKENESS = 0.8
_COMPARED_CHARACTERS = 300


class _Drawn(NamedTuple):
    picture: Image.Image
    total: int
    is_reduced: bool
    box: Box | None


def draw(
    data: bytes, *, page: int, mark: list[Any] | None, options: dict[str, Any], is_pdf: bool
) -> Iterator[bytes]:
    """Yields what `Rendering` says of the picture, then the picture."""
    settings = ExtractOptions.from_dict(options)
    wanted = Mark(*mark) if mark else None
    if not (wanted and wanted.is_ocr):
        settings = replace(settings, tesseract=None)
    picture, total, is_reduced, box = (_pdf_page if is_pdf else _frame)(data, page, wanted, settings)
    shares = _mark(picture, box) if box else None
    encoded, media_type = _encode(picture)
    facts = {"width": picture.width, "height": picture.height, "total_pages": total, "is_reduced": is_reduced}
    yield json.dumps({**facts, "media_type": media_type, "box": shares}).encode()
    yield encoded


def _pdf_page(data: bytes, number: int, mark: Mark | None, options: ExtractOptions) -> _Drawn:
    with opened(data) as (pdf, form):
        damaged = ExtractionError("unreadable", _DAMAGED)
        if not pdf:
            raise damaged
        _check_page(number, total := c.FPDF_GetPageCount(pdf))
        with closing(c.FPDF_LoadPage(pdf, number - 1), c.FPDF_ClosePage) as page:
            if not page:
                raise damaged
            longest = max(c.FPDF_GetPageWidthF(page), c.FPDF_GetPageHeightF(page), 1)
            bitmap = Bitmap(page, min(_DPI, 72 * _MAX_SIDE_PIXELS / longest), options.limits.max_page_pixels)
            picture = bitmap.colour(form)
            box = mark and _find(mark, PageReader(data, pdf, form, Pages(options, total)).lines(number))
            return _Drawn(picture, total, bitmap.is_reduced, box and bitmap.in_pixels(box))


def _frame(data: bytes, number: int, mark: Mark | None, options: ExtractOptions) -> _Drawn:
    source, total = image.opened(data)
    _check_page(number, total)
    source.seek(number - 1)
    picture = ocr.as_shown(source).convert("RGB")
    picture.thumbnail((_MAX_SIDE_PIXELS, _MAX_SIDE_PIXELS))
    scale = (options.limits.max_page_pixels / (picture.width * picture.height)) ** 0.5
    if scale < 1:
        picture = ImageOps.contain(
            picture, (max(int(picture.width * scale), 1), max(int(picture.height * scale), 1))
        )
    box = None
    if mark and options.tesseract and (reading := ocr.recognise(grey := ocr.prepare(source), options)):
        found = _find(mark, reading.lines)
        box = found and Box(*(edge * picture.width / grey.width for edge in found))
    return _Drawn(picture, total, scale < 1, box)


def _check_page(number: int, total: int) -> None:
    if number > total:
        message = say("It has pages 1-{total}.", total=total) if total > 1 else say("It has one page.")
        raise ExtractionError("skipped", message)


def _find(mark: Mark, lines: Sequence[Line]) -> Box | None:
    """Earlier pages may have given the line more than this one has: empty cells, or a ligature's letters."""

    def key(text: str) -> str:
        return "".join(text.replace("|", "").split())[:_COMPARED_CHARACTERS]

    same = [line for line in lines if unmarked(line.text) == mark.text]
    if not same:
        keys = [key(line.text) for line in lines]
        closest = get_close_matches(key(mark.text), keys, 1, _LIKENESS)
        same = [line for line, one in zip(lines, keys, strict=True) if one in closest]
    return same[mark.earlier].box if mark.earlier < len(same) else None


def _mark(picture: Image.Image, line: Box) -> list[float] | None:
    """Draw as a highlighter would, with a frame for dark grounds. None if the line is outside the picture."""
    if not line.touches(whole := Box(0, 0, *picture.size), -1):
        return None
    padded = line.grown(_PADDING_PIXELS).within(whole)
    left, top, right, bottom = map(round, padded)
    part = picture.crop((left, top, right, bottom))
    picture.paste(ImageChops.multiply(part, Image.new("RGB", part.size, _HIGHLIGHT)), (left, top))
    ImageDraw.Draw(picture).rectangle((left, top, right - 1, bottom - 1), outline=_FRAME, width=2)
    return [round(edge / side, 4) for edge, side in zip(padded, picture.size * 2, strict=True)]


def _encode(picture: Image.Image) -> tuple[bytes, str]:
    """PNG keeps print sharp. A photograph or a scan is several times smaller as JPEG."""
    picture.save(encoded := io.BytesIO(), "PNG", compress_level=3)
    if encoded.tell() <= _MAX_PNG_BYTES:
        return encoded.getvalue(), "image/png"
    picture.save(encoded := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return encoded.getvalue(), "image/jpeg"
