"""One page as lines: typed text, tables, what OCR sees in its pictures, and what was added to it since."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from file_search.extract.layout.pages import Finding, Pages
from file_search.extract.layout.shapes import Box, Line, Rule
from file_search.extract.layout.tables import with_tables
from file_search.extract.pdf import annotations, drawings, fonts, scans, spelling
from file_search.extract.pdf.bitmaps import Bitmap
from file_search.extract.pdf.characters import UNKNOWN, Characters
from file_search.extract.pdf.graphics import Graphics
from file_search.extract.pdf.hidden import HiddenText
from file_search.extract.pdf.lines import PageText
from file_search.extract.pdf.order import in_reading_order, with_insertions, with_paragraphs
from file_search.extract.pdf.pdfium import Handle, c, closing
from file_search.extract.pdf.strikes import mark_struck
from file_search.extract.pdf.suspects import Suspects
from file_search.extract.pdf.ticks import mark_circled, mark_ticked

if TYPE_CHECKING:
    from PIL import Image

    from file_search.extract.ocr.tesseract import Reading

_SCAN_DPI = 300
_SCAN_PIXELS = 25_000_000
# Some scanners make a page of one point a pixel, which must not be enlarged fourfold.
_SCAN_SHORT_SIDE = 3_600
_FIGURE_DPI = 220
_FIGURE_PIXELS = 4_500_000
_BACKDROP_SHARE = 0.85
_HALO_PIXELS = 3
_LETTERING_MARGIN_POINTS = 6
_FORM_IN_A_LAYER = re.compile(rb"/OC\s*(?:\d+\s+\d+\s+R|<<)")


class PageReader:
    """Reads the pages of one open PDF. What cannot be read is noted in `pages`."""

    def __init__(self, data: bytes, pdf: Handle, form: Handle, pages: Pages) -> None:
        self.pdf, self.form, self.pages = pdf, form, pages
        self.ligatures = fonts.Ligatures()
        self.has_layers = _FORM_IN_A_LAYER.search(data) is not None

    def lines(self, number: int) -> list[Line]:
        """Each has its box in the page's own coordinates."""
        with closing(c.FPDF_LoadPage(self.pdf, number - 1), c.FPDF_ClosePage) as page:
            if not page:
                self.pages.note(number, "damaged")
            return _Page(page, number, self.pages).lines(self) if page else []


class _Page:
    def __init__(self, handle: Handle, number: int, pages: Pages) -> None:
        self._handle, self._number, self._pages = handle, number, pages
        self._graphics = Graphics(handle)
        self._sheet = scans.sheet_of(handle)

    def lines(self, reader: PageReader) -> list[Line]:
        handle, sheet, graphics = self._handle, self._sheet, self._graphics
        fonts.keep_missing_glyphs(graphics)
        with closing(c.FPDFText_LoadPage(handle), c.FPDFText_ClosePage) as text:
            characters = Characters(text)
            is_garbled = fonts.is_garbled(characters)
            unseen = HiddenText(handle, sheet, graphics, characters)
            covers = annotations.covers(handle)
            hidden = unseen.take_out(Suspects(graphics, sheet, covers, has_layers=reader.has_layers))
            if not is_garbled:
                characters.edit(dict(reader.ligatures.named(characters, self._look_at)))
                if UNKNOWN in characters.text:
                    self._note("unknown_letters")
            lines = self._typed(characters)
            if not is_garbled:
                self._read_again(fonts.garbled_lines(characters, lines))
        if is_garbled:
            lines = self._ungarbled(lines)
        elif scans.is_scan(sheet, graphics, lines, unseen.layer):
            lines = self._with_scan(lines)
        else:
            lines = with_insertions(lines, self._figures(lines, unseen.layer))
            if drawings.has_chart(graphics.shapes):
                self._note("chart")
        added = [[line] for line in hidden]
        if c.FPDFPage_GetAnnotCount(handle):
            if annotations.has_files(handle):
                self._note("has_files")
            annotations.link(lines, reader.pdf, handle)
            added += [*self._stamps(lines), *([note] for note in annotations.notes(handle, reader.form))]
        return with_insertions(lines, added)

    def _note(self, finding: Finding) -> None:
        self._pages.note(self._number, finding)

    def _typed(self, characters: Characters) -> list[Line]:
        characters.edit(dict(fonts.signs(characters, self._graphics)))
        spelling.repair(characters)
        mark_ticked(characters, self._graphics)
        mark_circled(characters, self._graphics, annotations.circles(self._handle))
        text = PageText(characters)
        lines, rules = text.lines(), self._graphics.rules(characters.upright)
        crossings = (characters.upright(box) for box in annotations.strikes(self._handle))
        drawn_over = [Rule((box.bottom + box.top) / 2, box.left, box.right) for box in crossings]
        mark_struck(lines, sorted(rules.horizontal + drawn_over), characters)
        lines = with_tables(
            lines, text.words(lines, rules.vertical), rules, lambda word: characters.font_name(word.offset)
        )
        lines = with_paragraphs(in_reading_order(lines, text))
        if not characters.is_upright:
            for line in lines:
                line.box = characters.on_page(line.box)
        return lines

    def _read_again(self, garbled: list[Line]) -> None:
        for line in garbled:
            if not (seen := self._look_at(line.box.grown(line.box.height / 3))):
                self._note("garbled")
                return
            line.text, line.is_ocr = seen, True

    def _scan(self) -> list[Line]:
        short_side = max(min(self._sheet.width, self._sheet.height), 1)
        bitmap = Bitmap(
            self._handle, min(_SCAN_DPI, 72 * max(_SCAN_SHORT_SIDE / short_side, 1)), _SCAN_PIXELS
        )
        return _placed(self._pages.recognise(bitmap.grey, self._number), bitmap)

    def _with_scan(self, typed: list[Line]) -> list[Line]:
        """OCR sees the typed text too, and reads it less well."""
        known = {"".join(line.text.split()) for line in typed if line.text}
        new = [line for line in self._scan() if line.row or "".join(line.text.split()) not in known]
        if not any(line.text for line in new):
            return typed
        self._note("recognised")
        return typed + new

    def _ungarbled(self, typed: list[Line]) -> list[Line]:
        """OCR settles whether the text is wrong, or only unusual."""
        if not (seen := self._scan() if self._pages.options.tesseract else []):
            self._note("garbled")
            return typed
        words = [word for line in seen for word in line.text.split() if len(word) > 2]
        held = {word for line in typed for word in line.text.split()}
        if sum(word in held for word in words) > len(words) / 2:
            return typed
        self._note("recognised")
        return typed + seen if "poor" in self._pages.findings[self._number] else seen

    def _figures(self, typed: list[Line], layer: list[Box]) -> Iterator[list[Line]]:
        sheet = self._sheet
        for box, key in scans.figures(sheet, self._graphics, layer):
            if self._number == 1 and scans.is_cover_logo(box, sheet):
                continue
            is_backdrop = box.width * box.height > _BACKDROP_SHARE * sheet.width * sheet.height
            yield self._picture(key, box, typed, is_backdrop=is_backdrop)
        for box in drawings.lettering(self._graphics, typed):
            if not scans.is_banner(box, sheet):
                yield self._picture(
                    (self._number, *box), box.grown(_LETTERING_MARGIN_POINTS).within(sheet), typed
                )

    def _stamps(self, typed: list[Line]) -> Iterator[list[Line]]:
        for box in annotations.stamps(self._handle):
            yield self._picture(("stamp", *box), box, typed, is_annotation=True)

    def _picture(
        self,
        key: Hashable,
        box: Box,
        typed: list[Line],
        *,
        is_backdrop: bool = False,
        is_annotation: bool = False,
    ) -> list[Line]:
        bitmap = Bitmap(self._handle, _FIGURE_DPI, _FIGURE_PIXELS, box)
        covered = [line.box for line in typed if line.text and line.box.touches(box)]
        load = partial(_without, covered, bitmap, is_annotation=is_annotation)
        return _placed(self._pages.pictures.read(key, load, self._number, is_backdrop=is_backdrop), bitmap)

    def _look_at(self, box: Box) -> str:
        reading = self._pages.pictures.glance(Bitmap(self._handle, _SCAN_DPI, _FIGURE_PIXELS, box).grey)
        return " ".join(line.text for line in reading.lines) if reading else ""


def _without(typed: list[Box], bitmap: Bitmap, *, is_annotation: bool) -> "Image.Image":
    """The picture, with the text that is typed over it painted out."""
    grey = bitmap.colour(None).convert("L") if is_annotation else bitmap.grey()
    for box in typed:
        left, top, right, bottom = map(int, bitmap.in_pixels(box).grown(_HALO_PIXELS))
        grey.paste(255, (left, top, right, bottom))
    return grey


def _placed(reading: "Reading | None", bitmap: Bitmap) -> list[Line]:
    return [replace(line, box=bitmap.on_page(line.box)) for line in reading.lines] if reading else []
