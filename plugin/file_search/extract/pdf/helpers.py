"""Other processes that read a long PDF from its end, on idle cores, while the worker reads from its start.

The worker never waits for them: it reads any page that they have not handed in. They leave it the pages that
depend on earlier ones, so the lines are the same however many they are, and whether or not they fail.
"""

import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NoReturn

from file_search.extract.layout.pages import Finding, Pages
from file_search.extract.layout.shapes import Line
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import Pictures
from file_search.extract.pdf.annotations import annotations
from file_search.extract.pdf.page import PageReader
from file_search.extract.pdf.pdfium import c, closing, opened
from file_search.process.child import borrow_cores
from file_search.process.protocol import Request

if TYPE_CHECKING:
    from file_search.process.worker import Worker

_SECONDS_OF_WORK = 0.4
"""A helper takes about half of this to start."""
_SECONDS_BETWEEN_ASKS = 0.05
_BYTES_A_PAGE = 2_000


class Helpers:
    def __init__(self, data: bytes, pages: Pages) -> None:
        self._data, self._pages, options = data, pages, pages.options
        within_cut = options.max_text_bytes and options.max_text_bytes // _BYTES_A_PAGE
        self._last_page = min(filter(None, (pages.total, options.max_pdf_pages, within_cut)))
        self._started = self._asked = time.monotonic()
        self._workers: list[Worker] = []
        self._read: dict[int, bytes] = {}

    def lines_of(self, number: int) -> list[Line] | None:
        """The page's lines, if a helper has read it. Call it for each page in turn."""
        now = time.monotonic()
        if not self._workers and number > 1 and now - self._asked > _SECONDS_BETWEEN_ASKS:
            self._asked, left = now, self._last_page - number
            seconds_left = (now - self._started) / (number - 1) * left
            self._start(borrow_cores(min(int(seconds_left / _SECONDS_OF_WORK), left)), number)
        if number not in self._read:
            return None
        read: tuple[list[Line], set[Finding]] = pickle.loads(self._read.pop(number))
        lines, self._pages.findings[number] = read
        return lines

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()

    def _start(self, count: int, reached: int) -> None:
        from file_search.process.worker import Worker, WorkerError

        def run(worker: Worker, request: Request) -> None:
            with suppress(Exception):  # Its pages are left to the worker, which reports what is wrong.
                worker.stream(request, self._data, self._take)
            worker.stop()

        options, limits = self._pages.options, self._pages.options.limits
        for position in range(count):
            numbers = list(range(self._last_page - position, reached, -count))
            arguments = {"numbers": numbers, "options": asdict(options)}
            request = Request(
                f"{__name__}:read_pages", arguments, limits.parse_timeout_seconds, limits.parse_memory_bytes
            )
            with suppress(WorkerError, RuntimeError):
                self._workers.append(Worker())
                threading.Thread(target=run, args=(self._workers[-1], request), daemon=True).start()

    def _take(self, part: bytes) -> None:
        self._read[int.from_bytes(part[:4])] = part[4:]


class _DependsOnEarlierPagesError(Exception):
    """The budget for pictures is spent in reading order."""


class _NoPictures(Pictures):
    def read(self, *arguments: object, **options: object) -> NoReturn:
        raise _DependsOnEarlierPagesError

    glance = read


def read_pages(data: bytes, *, numbers: list[int], options: dict[str, Any]) -> Iterator[bytes]:
    """In a helper: each page's number, with its lines and findings."""
    pages = Pages(ExtractOptions.from_dict(options), max(numbers))
    pages.pictures = _NoPictures(pages, pages.options)
    with opened(data) as (pdf, form):
        reader = PageReader(data, pdf, form, pages)
        for number in numbers:
            with (
                closing(c.FPDF_LoadPage(pdf, number - 1), c.FPDF_ClosePage) as page,
                suppress(_DependsOnEarlierPagesError),
            ):
                if page and all(kind != c.FPDF_ANNOT_FILEATTACHMENT for _, kind in annotations(page)):
                    yield number.to_bytes(4) + pickle.dumps(
                        (reader.lines(page, number), pages.findings[number])
                    )
