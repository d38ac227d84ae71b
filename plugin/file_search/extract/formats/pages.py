"""Collects the pages of a PDF or a picture into a Document, and reports those that could not be read."""

from dataclasses import replace

from file_search.extract.builder import Builder
from file_search.extract.cuts import pages_remark
from file_search.extract.document import Document, Remark, encode_lines
from file_search.extract.formats.hyphens import mend
from file_search.extract.formats.ocr_install import how_to_get_ocr
from file_search.extract.formats.pictures import on_pages
from file_search.extract.options import ExtractOptions
from file_search.extract.worker.process import clock


class Pages(Builder):
    def __init__(self, options: ExtractOptions, total: int) -> None:
        super().__init__(options)
        self.options = options
        self.total = total
        self.recognised: list[int] = []
        self.scanned: list[int] = []
        """Pages that need OCR, which is not installed."""
        self.illegible: list[int] = []
        """Pages on which OCR failed."""
        self.damaged: list[int] = []
        self._late = False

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

    def finish(self, format: str, title: str | None = None) -> Document:
        read = len(self.page_starts)
        if self._late:
            message = (
                f"It was searched only up to page {read} of {self.total}: time ran out "
                "(parse_timeout_seconds). Split the file."
            )
            self.remarks.append(Remark("truncated", message))
        elif read < self.total:
            self.remarks.append(pages_remark(read, self.total))
        if self.scanned:
            message = f"Text that is only a picture was not searched{on_pages(self.scanned)}."
            self.remarks.append(Remark("needs_ocr", f"{message} {how_to_get_ocr(self.options)}"))
        if self.illegible:
            message = (
                f"OCR failed or ran out of time{on_pages(self.illegible)}. Check that Tesseract has the "
                f"languages {self.options.ocr_languages}, or attach a copy with a text layer."
            )
            self.remarks.append(Remark("needs_ocr", message))
        if self.damaged:
            message = f"It is damaged, and was not searched{on_pages(self.damaged)}. Export the file again."
            self.remarks.append(Remark("unreadable", message))
        readable, hyphenated = mend(self.lines)
        return replace(
            self.build(format, title=title, total_pages=self.total),
            wraps=True,
            readable=encode_lines(readable) if hyphenated else None,
            hyphenated_lines=hyphenated,
            ocr_pages=tuple(self.recognised),
            transient=self._late or bool(self.illegible),
        )
