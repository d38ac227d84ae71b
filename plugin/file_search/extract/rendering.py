"""A page of a PDF or of a picture file as a picture, with one line marked. It is drawn in the worker."""

import json
from dataclasses import asdict, dataclass
from typing import NamedTuple

from file_search.errors import ExtractionError
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.sniffing import binary_kind
from file_search.extract.worker.jobs import explain
from file_search.process import pool
from file_search.process.protocol import Request
from file_search.process.worker import WorkerError

_PICTURES = ("image", "png", "jpg", "tiff", "gif", "webp", "bmp")
_DRAW = "file_search.extract.rendering_worker:draw"


class Mark(NamedTuple):
    """A line, told so that it can be found on its page. Documents keep no places, to stay small."""

    text: str
    earlier: int
    """How many lines with the same text come before it on the page."""
    is_ocr: bool

    @staticmethod
    def of(document: Document, line_number: int, page: int) -> "Mark":
        *before, text = document.lines(document.page_starts[page - 1], line_number).split("\n")
        return Mark(text, before.count(text), document.is_ocr(line_number))


@dataclass(frozen=True)
class Rendering:
    image: bytes
    media_type: str
    width: int
    height: int
    total_pages: int
    is_reduced: bool
    """Whether `max_page_pixels` made it smaller."""
    box: list[float] | None
    """Left, top, right and bottom of the mark, as shares of the picture."""


def kind_of(document: Document, data: bytes) -> str | None:
    """`pdf`, `image`, or None for a file with no page to draw. One that gave no text may still have some."""
    kind = document.format if document.total_pages else binary_kind(data, "")
    return "pdf" if kind == "pdf" else "image" if kind in _PICTURES else None


def render(data: bytes, page: int, mark: Mark | None, options: ExtractOptions, *, is_pdf: bool) -> Rendering:
    """Raises ExtractionError if there is no such page, or it cannot be drawn."""
    limits = options.limits
    arguments = {"page": page, "mark": mark, "options": asdict(options), "is_pdf": is_pdf}
    parts: list[bytes] = []
    try:
        pool.stream(
            Request(_DRAW, arguments, limits.parse_timeout_seconds, limits.parse_memory_bytes),
            data,
            parts.append,
        )
    except WorkerError as error:
        raise ExtractionError("unreadable", explain(error.cause, error.detail, limits)) from error
    return Rendering(parts[1], **json.loads(parts[0]))
