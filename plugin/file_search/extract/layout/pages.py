"""Collects the pages of a PDF or a picture into a Document, and reports those that could not be read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from file_search.errors import Remark
from file_search.extract.layout.furniture import Furniture
from file_search.extract.layout.grids import Grids
from file_search.extract.layout.shapes import Line
from file_search.extract.model.builder import Builder
from file_search.extract.model.cuts import pages_remark
from file_search.extract.model.document import Document, Embedded, encode_lines
from file_search.extract.model.hidden import unmarked
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.install import how_to_get_ocr
from file_search.extract.ocr.pictures import Pictures, on_pages
from file_search.extract.text.hyphens import mend
from file_search.process.child import clock
from file_search.text.markers import ASIDE, FILLER, FURNITURE
from file_search.text.wording import joined, say

if TYPE_CHECKING:
    from PIL import Image

    from file_search.extract.ocr.tesseract import Reading

Finding: TypeAlias = Literal[
    "had_ocr",
    "recognised",  # Its lines come from OCR.
    "scanned",  # It needs OCR, which is not installed.
    "illegible",  # OCR failed.
    "poor",  # OCR was unsure.
    "garbled",  # Its fonts give the wrong letters.
    "unknown_letters",
    "chart",
    "has_files",
    "damaged",
]
"""What came of reading a page."""


class Pages(Builder):
    def __init__(self, options: ExtractOptions, total: int) -> None:
        super().__init__(options)
        self.options = options
        self.total = total
        self.pictures = Pictures(self, options)
        self.findings: dict[int, set[Finding]] = defaultdict(set)
        self._printed_grids = Grids()
        self._furniture = Furniture()
        self._unseen: dict[int, str] = {}
        self._late = False

    @property
    def has_unread_pages(self) -> bool:
        return any(
            found - {"had_ocr", "recognised", "unknown_letters", "chart", "has_files"}
            for found in self.findings.values()
        )

    def note(self, page: int, finding: Finding) -> None:
        self.findings[page].add(finding)

    def having(self, finding: Finding) -> list[int]:
        return sorted(page for page, found in self.findings.items() if finding in found)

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
            self.note(number, "scanned")
            return None
        from file_search.extract.ocr.tesseract import recognise

        self.note(number, "had_ocr")
        reading = recognise(load(), self.options)
        if reading is None:
            self.note(number, "illegible")
        elif reading.is_poor:
            self.note(number, "poor")
        return reading

    def add_page(self, lines: list[Line]) -> None:
        self._printed_grids.add_page(lines, self.next_line)
        self._furniture.add_page(lines, self.next_line)
        is_typed = "recognised" not in self.findings[len(self.page_starts)]
        for number, line in enumerate(lines, self.next_line):
            if line.aside:
                self._unseen[number - 1] = line.aside
            if line.is_ocr and is_typed:
                self.pictures.mark(number, number)
        self.extend([line.text for line in lines])

    def finish(self, format: str, title: str | None = None, embedded: Sequence[Embedded] = ()) -> Document:
        self.remarks += self._remarks()
        self.tables = self._printed_grids.tables
        document, furniture = (
            self.build(format, title=title, total_pages=self.total),
            self._furniture.line_numbers(),
        )
        readable, hyphenated = self._readable(document, set(furniture))
        document = replace(
            document,
            grids=tuple(self._printed_grids.build()),
            wraps=True,
            readable=None if readable == document.text else readable,
            hyphenated_lines=hyphenated,
            furniture=furniture,
            ocr_pages=tuple(self.having("recognised")),
            embedded=tuple(embedded),
            transient=self._late or bool(self.having("illegible")),
        )
        return self.pictures.finish(document)

    def _readable(self, document: Document, furniture: set[int]) -> tuple[bytes, tuple[int, ...]]:
        """The lines as they read, and those whose last word was made whole, even past the furniture."""
        readable = list(map(unmarked, self.lines)) if document.hidden else list(self.lines)
        margins = self._furniture.margins
        beside = {near for number in furniture for near in (number - 1, number + 1)}
        body = [
            number
            for number, line in enumerate(readable, 1)
            if number not in furniture and (line or number not in beside)
        ]
        apart = {
            number for table in document.tables for number in range(table.first_line, table.last_line + 1)
        }
        apart.update(
            number for part in document.hidden for number in range(part.first_line, part.last_line + 1)
        )
        mended, hyphenated = mend(
            [readable[number - 1][margins.get(number, 0) :] for number in body],
            {position for position, number in enumerate(body) if number in apart},
        )
        for number, line in zip(body, mended, strict=False):
            readable[number - 1] = readable[number - 1][: margins.get(number, 0)] + line
        for number, width in margins.items():
            readable[number - 1] = FILLER * width + readable[number - 1][width:]
        numbers = ((number - 1, self.lines[number - 1][: width - 1]) for number, width in margins.items())
        for position, aside in (*self._unseen.items(), *numbers):
            readable[position] += f" {aside}" if ASIDE in readable[position] else f" {ASIDE} {aside}"
        for number in furniture:
            readable[number - 1] += FURNITURE
        return encode_lines(readable), tuple(body[position - 1] for position in hyphenated)

    def _remarks(self) -> Iterator[Remark]:
        read, languages = len(self.page_starts), self.options.ocr_languages
        if self._late:
            late = say(
                "It was searched only up to page {read} of {total}: time ran out (parse_timeout_seconds). "
                "A later run will try again.",
                read=read,
                total=self.total,
            )
            yield Remark("truncated", late)
        elif read < self.total:
            yield pages_remark(read, self.total)
        export = say("Export the file again.")
        if pages := on_pages(self.having("scanned")):
            scanned = say("Text that is only a picture was not searched{pages}.", pages=pages)
            yield Remark("needs_ocr", joined(scanned, how_to_get_ocr(self.options)))
        if pages := on_pages(self.having("illegible")):
            failed = say(
                "OCR failed or ran out of time{pages}. Check that Tesseract has the languages {languages}, "
                "or attach a copy with a text layer.",
                pages=pages,
                languages=languages,
            )
            yield Remark("needs_ocr", failed)
        if pages := on_pages(self.having("poor")):
            poor = say(
                "OCR read little for sure{pages}, so words may be missed. If the language is not "
                "{languages}, install it and name it in FILE_SEARCH_OCR_LANGUAGES.",
                pages=pages,
                languages=languages,
            )
            yield Remark("needs_ocr", poor)
        if pages := on_pages(self.having("garbled")):
            garbled = say(
                "Its fonts seem to give the wrong letters{pages}, so words may be missed.", pages=pages
            )
            advice = export if self.options.tesseract else how_to_get_ocr(self.options)
            yield Remark("needs_ocr", joined(garbled, advice))
        if pages := on_pages(self.having("unknown_letters")):
            unknown = say(
                "Its fonts do not name some letters{pages}, shown as \ufffd. "
                "A keyword search misses those words.",
                pages=pages,
            )
            yield Remark("unreadable", unknown)
        if pages := on_pages(self.having("chart")):
            yield Remark("needs_ocr", say("Only the labels of charts were searched{pages}.", pages=pages))
        if pages := on_pages(self.having("damaged")):
            damaged = say("It is damaged, and text may be missing{pages}.", pages=pages)
            yield Remark("unreadable", joined(damaged, export))
