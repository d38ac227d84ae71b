"""Pictures, by OCR. Each frame of a TIFF is a page."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image

from file_search.errors import ExtractionError, Remark
from file_search.extract.layout.helpers import read_pages
from file_search.extract.layout.pages import Pages
from file_search.extract.layout.shapes import Line
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.install import how_to_get_ocr
from file_search.extract.ocr.tesseract import FORMATS, prepare
from file_search.text.wording import joined, say


def opened(data: bytes) -> tuple[Image.Image, int]:
    """The picture, and how many pages it has."""
    try:
        picture = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise ExtractionError(
            "skipped", say("The picture has too many pixels to read. Scale it down.")
        ) from error
    return picture, getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def read(data: bytes, options: ExtractOptions) -> Document:
    if not options.tesseract:
        raise ExtractionError(
            "needs_ocr", joined(say("It is a picture, and was not searched."), how_to_get_ocr(options))
        )

    picture, total = opened(data)
    pages = Pages(options, total)
    read_pages(data, pages, partial(_frame, picture, pages), f"{__name__}:frame_reader")
    if not pages.lines and not pages.has_unread_pages:
        pages.remarks.append(Remark("skipped", say("OCR found no text in the picture.")))
    return pages.finish("image")


@contextmanager
def frame_reader(data: bytes, pages: Pages) -> Iterator[Callable[[int], list[Line]]]:
    yield partial(_frame, opened(data)[0], pages)


def _frame(picture: Image.Image, pages: Pages, number: int) -> list[Line]:
    try:
        picture.seek(number - 1)
        grey = prepare(picture)
    except (OSError, EOFError, ValueError):
        pages.note(number, "damaged")
        return []
    if reading := pages.recognise(grey.copy, number):
        pages.note(number, "recognised")
    return reading.lines if reading else []
