"""Other processes that read a long file from its last page, on idle cores, while the worker starts at page 1.

The worker never waits for them: it reads any page that they have not handed in. They leave it the pages that
depend on earlier ones, so the lines are the same however many they are, and whether or not they fail.
"""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NoReturn

from file_search.extract.layout.pages import Pages
from file_search.extract.layout.shapes import Line
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import Pictures
from file_search.process.child import borrow_cores
from file_search.process.protocol import Request, resolve
from file_search.process.worker import Worker, WorkerError

_SECONDS_OF_WORK = 0.3
"""A helper takes about half of this to start."""
_SECONDS_BETWEEN_ASKS = 0.03
_BYTES_A_PAGE = 2_000


def read_pages(data: bytes, pages: Pages, read: Callable[[int], list[Line]], opener: str) -> list[list[Line]]:
    """Add each page to `pages`, up to the cut. `read` gives the lines of the page with a number.

    A helper gets its own `read` from the context manager `opener(data, pages)`, named as `module:function`.
    """
    helpers, placed = _Helpers(data, pages, opener), []
    try:
        while number := pages.next_page():
            helpers.start_if_worthwhile(number)
            if handed_in := helpers.handed_in.pop(number, None):
                lines, pages.findings[number] = pickle.loads(handed_in)
            else:
                lines = read(number)
            pages.add_page(lines)
            placed.append(lines)
    finally:
        for worker in helpers.workers:
            worker.kill()
    return placed


class _Helpers:
    def __init__(self, data: bytes, pages: Pages, opener: str) -> None:
        self._data, self._opener, self._options = data, opener, pages.options
        within_cut = (pages.options.max_text_bytes or 0) // _BYTES_A_PAGE
        self._last_page = min(filter(None, (pages.total, pages.options.max_pdf_pages, within_cut)))
        self._started = self._asked = time.monotonic()
        self.workers: list[Worker] = []
        self.handed_in: dict[int, bytes] = {}

    def start_if_worthwhile(self, reached: int) -> None:
        now, left = time.monotonic(), self._last_page - reached
        if self.workers or reached == 1 or now - self._asked < _SECONDS_BETWEEN_ASKS:
            return
        self._asked, seconds_left = now, (now - self._started) / (reached - 1) * left
        count = borrow_cores(min(int(seconds_left / _SECONDS_OF_WORK), left))
        for position in range(count):
            numbers = list(range(self._last_page - position, reached, -count))
            with suppress(WorkerError, RuntimeError):
                self.workers.append(Worker())
                threading.Thread(target=self._run, args=(self.workers[-1], numbers), daemon=True).start()

    def _run(self, worker: Worker, numbers: list[int]) -> None:
        def take(part: bytes) -> None:
            self.handed_in[int.from_bytes(part[:4])] = part[4:]

        limits = self._options.limits
        asked = {"opener": self._opener, "numbers": numbers, "options": asdict(self._options)}
        request = Request(f"{__name__}:serve", asked, limits.parse_timeout_seconds, limits.parse_memory_bytes)
        with suppress(Exception):  # Its pages are left to the worker, which reports what is wrong.
            worker.stream(request, self._data, take)
        worker.stop()


class _DependsOnEarlierPagesError(Exception):
    """The budget for pictures is spent in reading order."""


class _NoPictures(Pictures):
    def read(self, *arguments: object, **options: object) -> NoReturn:
        raise _DependsOnEarlierPagesError

    glance = read


def serve(data: bytes, *, opener: str, numbers: list[int], options: dict[str, Any]) -> Iterator[bytes]:
    """In a helper: each page's number, with its lines and findings."""
    pages = Pages(ExtractOptions.from_dict(options), max(numbers))
    pages.pictures = _NoPictures(pages, pages.options)
    with resolve(opener)(data, pages) as read:
        for number in numbers:
            with suppress(_DependsOnEarlierPagesError):
                yield number.to_bytes(4) + pickle.dumps((read(number), pages.findings[number]))
