"""Collects the pages of a PDF or a picture into a Document, and reports those that could not be read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from file_search.errors import Remark
from file_search.extract.layout.shapes import Line
from file_search.extract.layout.tables import Tables
from file_search.extract.model.builder import Builder
from file_search.extract.model.cuts import pages_remark
from file_search.extract.model.document import Document, Embedded, encode_lines
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.install import how_to_get_ocr
from file_search.extract.ocr.pictures import Pictures, on_pages
from file_search.extract.text.hyphens import mend
from file_search.process.child import clock
from file_search.text.markers import ASIDE

if TYPE_CHECKING:
    from PIL import Image

    from file_search.extract.ocr.tesseract import Reading


class Pages(Builder):
    def __init__(self, options: ExtractOptions, total: int) -> None:
        super().__init__(options)
        self.options = options
        self.total = total
        self.pictures = Pictures(self, options)
        self.recognised: list[int] = []
        self.had_ocr = False
        self.poor: list[int] = []
        """Pages that OCR read, and was unsure of."""
        self.garbled: list[int] = []
        """Pages whose fonts give the wrong letters, and that OCR did not read."""
        self.with_unknown_letters: list[int] = []
        self.damaged: list[int] = []
        self._scanned: list[int] = []
        """Pages that need OCR, which is not installed."""
        self._illegible: list[int] = []
        """Pages on which OCR failed."""
        self._found_tables = Tables()
        self._unseen: dict[int, str] = {}
        self._late = False

    @property
    def has_unread_pages(self) -> bool:
        return bool(self._scanned or self._illegible or self.poor or self.garbled or self.damaged)

    def next_page(self) -> int | None:
        """Start a page and return its number, or None if reading is to stop."""
        read = len(self.page_starts)
        if read >= min(self.total, self.options.max_pdf_pages or self.total) or self.is_full:
            return None
        if read and clock.seconds_left <= 0:
            self._late = True
            return None
        self.start_page()
        return read + 1

    def recognise(self, load: Callable[[], "Image.Image"], number: int) -> "Reading | None":
        """A whole page by OCR. If that cannot be done, or not well, a remark will say so."""
        if not self.options.tesseract:
            self._scanned.append(number)
            return None
        from file_search.extract.ocr.tesseract import recognise

        self.had_ocr = True
        reading = recognise(load(), self.options)
        if reading is None:
            self._illegible.append(number)
        elif reading.is_poor:
            self.poor.append(number)
        return reading

    def add_page(self, lines: list[Line]) -> None:
        self.tables += self._found_tables.on_page(lines, self.next_line)
        is_typed = len(self.page_starts) not in self.recognised[-1:]
        for number, line in enumerate(lines, self.next_line):
            if line.aside:
                self._unseen[number - 1] = line.aside
            if line.is_ocr and is_typed:
                self.pictures.mark(number, number)
        self.extend([line.text for line in lines])

    def finish(self, format: str, title: str | None = None, embedded: Sequence[Embedded] = ()) -> Document:
        self.remarks += self._remarks()
        in_tables = {at for table in self.tables for at in range(table.first_line - 1, table.last_line)}
        readable, hyphenated = mend(self.lines, in_tables)
        readable = readable or list(self.lines)
        for position, aside in self._unseen.items():
            readable[position] += f" {aside}" if ASIDE in readable[position] else f" {ASIDE} {aside}"
        document = replace(
            self.build(format, title=title, total_pages=self.total),
            wraps=True,
            readable=encode_lines(readable) if hyphenated or self._unseen else None,
            hyphenated_lines=hyphenated,
            ocr_pages=tuple(self.recognised),
            embedded=tuple(embedded),
            transient=self._late or bool(self._illegible),
        )
        return self.pictures.finish(document)

    def _remarks(self) -> Iterator[Remark]:
        read, languages = len(self.page_starts), self.options.ocr_languages
        if self._late:
            late = f"It was searched only up to page {read} of {self.total}: time ran out"
            yield Remark("truncated", f"{late} (parse_timeout_seconds). A later run will try again.")
        elif read < self.total:
            yield pages_remark(read, self.total)
        if self._scanned:
            scanned = f"Text that is only a picture was not searched{on_pages(self._scanned)}."
            yield Remark("needs_ocr", f"{scanned} {how_to_get_ocr(self.options)}")
        if self._illegible:
            failed = f"OCR failed or ran out of time{on_pages(self._illegible)}."
            advice = (
                f"Check that Tesseract has the languages {languages}, or attach a copy with a text layer."
            )
            yield Remark("needs_ocr", f"{failed} {advice}")
        if self.poor:
            poor = f"OCR read little for sure{on_pages(self.poor)}, so words may be missed."
            advice = (
                f"If the language is not {languages}, install it and name it in FILE_SEARCH_OCR_LANGUAGES."
            )
            yield Remark("needs_ocr", f"{poor} {advice}")
        if self.garbled:
            garbled = (
                f"Its fonts seem to give the wrong letters{on_pages(self.garbled)}, so words may be missed."
            )
            advice = "Export the file again." if self.options.tesseract else how_to_get_ocr(self.options)
            yield Remark("needs_ocr", f"{garbled} {advice}")
        if self.with_unknown_letters:
            unknown = (
                f"Its fonts do not name some letters{on_pages(self.with_unknown_letters)}, shown as \ufffd."
            )
            yield Remark("unreadable", f"{unknown} A keyword search misses those words.")
        if self.damaged:
            damaged = f"It is damaged, and text may be missing{on_pages(self.damaged)}."
            yield Remark("unreadable", f"{damaged} Export the file again.")
