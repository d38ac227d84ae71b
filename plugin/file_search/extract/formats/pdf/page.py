"""One page as lines: typed text, tables, what OCR sees in its pictures, and what was added to it since."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from file_search.extract.formats.layout.shapes import Box, Line
from file_search.extract.formats.layout.tables import with_tables
from file_search.extract.formats.pages import Pages
from file_search.extract.formats.pdf import fonts, scans
from file_search.extract.formats.pdf.annotations import link, notes
from file_search.extract.formats.pdf.bitmaps import Bitmap
from file_search.extract.formats.pdf.characters import Characters
from file_search.extract.formats.pdf.graphics import Graphics
from file_search.extract.formats.pdf.lines import PageText
from file_search.extract.formats.pdf.order import in_reading_order, with_insertions, with_paragraphs
from file_search.extract.formats.pdf.pdfium import Handle, c, closing
from file_search.extract.formats.pdf.spelling import UNKNOWN, repair

if TYPE_CHECKING:
    from PIL import Image

    from file_search.extract.formats.ocr import Reading

_SCAN_DPI = 300
_SCAN_PIXELS = 25_000_000
# Some scanners make a page of one point a pixel, which must not be enlarged fourfold.
_SCAN_SHORT_SIDE = 3_600
_BACKDROP_SHARE = 0.85
_FIGURE_DPI = 220
_FIGURE_PIXELS = 4_500_000


def read_page(pdf: Handle, form: Handle, page: Handle, number: int, pages: Pages) -> list[Line]:
    """Each line has its box in the page's own coordinates. What could not be read is noted in `pages`."""
    graphics, sheet = Graphics(page), scans.sheet_of(page)
    fonts.keep_missing_glyphs(graphics)
    with closing(c.FPDFText_LoadPage(page), c.FPDFText_ClosePage) as handle:
        characters = Characters(handle)
        lines = _typed(characters, graphics)
        is_garbled = fonts.is_garbled(handle, lines) or fonts.looks_shuffled(characters.text)
    if is_garbled:
        lines = _ungarbled(page, sheet, lines, number, pages)
    elif scans.is_scan(sheet, graphics, lines):
        lines = _with_scan(page, sheet, lines, number, pages)
    else:
        lines = with_insertions(lines, _figures(page, sheet, graphics, lines, number, pages))
    if not is_garbled and UNKNOWN in characters.text:
        pages.with_unknown_letters.append(number)
    link(lines, pdf, page)
    return with_insertions(lines, ([note] for note in notes(page, form)))


def _typed(characters: Characters, graphics: Graphics) -> list[Line]:
    characters.edit(dict(fonts.signs(characters, graphics)))
    repair(characters)
    text = PageText(characters)
    lines, rules = text.lines(), graphics.rules(characters.upright)
    lines = with_tables(lines, text.words(lines, rules.vertical), rules)
    lines = with_paragraphs(in_reading_order(lines, text))
    if not characters.is_upright:
        for line in lines:
            line.box = characters.on_page(line.box)
    return lines


def _scan(page: Handle, sheet: Box, number: int, pages: Pages) -> list[Line] | None:
    dpi = min(_SCAN_DPI, 72 * max(_SCAN_SHORT_SIDE / max(min(sheet.width, sheet.height), 1), 1))
    bitmap = Bitmap(page, dpi, _SCAN_PIXELS)
    reading = pages.recognise(bitmap.grey, number)
    return reading and _placed(reading, bitmap.on_page)


def _with_scan(page: Handle, sheet: Box, typed: list[Line], number: int, pages: Pages) -> list[Line]:
    seen = _scan(page, sheet, number, pages)
    if seen is None or (typed and not _unseen(seen, typed)):
        return typed
    pages.recognised.append(number)
    return typed + _unseen(seen, typed)


def _ungarbled(page: Handle, sheet: Box, typed: list[Line], number: int, pages: Pages) -> list[Line]:
    """OCR settles whether the text is wrong, or only unusual."""
    seen = _scan(page, sheet, number, pages) if pages.options.tesseract else None
    if not seen:
        pages.garbled.append(number)
        return typed
    words = [word for line in seen for word in line.text.split() if len(word) > 2]
    held = {word for line in typed for word in line.text.split()}
    if sum(word in held for word in words) > len(words) / 2:
        return typed
    pages.recognised.append(number)
    return typed + seen if number in pages.poor else seen


def _figures(
    page: Handle, sheet: Box, graphics: Graphics, typed: list[Line], number: int, pages: Pages
) -> list[list[Line]]:
    found = []
    for box, key in scans.figures(sheet, graphics):
        if number == 1 and scans.is_cover_logo(box, sheet):
            continue
        bitmap = Bitmap(page, _FIGURE_DPI, _FIGURE_PIXELS, box)

        def without_typed_text(bitmap: Bitmap = bitmap, box: Box = box) -> "Image.Image":
            grey = bitmap.grey()
            for line in typed:
                if line.text and line.box.touches(box):
                    left, top, right, bottom = map(int, bitmap.in_pixels(line.box))
                    grey.paste(255, (left - 3, top - 3, right + 3, bottom + 3))
            return grey

        is_backdrop = box.width * box.height > _BACKDROP_SHARE * sheet.width * sheet.height
        reading = pages.pictures.read(key, without_typed_text, number, is_backdrop=is_backdrop)
        if reading and reading.lines:
            found.append(_placed(reading, bitmap.on_page))
    return found


def _placed(reading: "Reading", on_page: Callable[[Box], Box]) -> list[Line]:
    return [replace(line, box=on_page(line.box)) for line in reading.lines]


def _unseen(seen: list[Line], typed: list[Line]) -> list[Line]:
    """OCR sees the typed text too, and reads it less well."""
    known = {"".join(line.text.split()) for line in typed if line.text}
    new = [line for line in seen if line.row or "".join(line.text.split()) not in known]
    return new if any(line.text for line in new) else []
