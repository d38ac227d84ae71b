"""Pictures, by OCR. Each frame of a TIFF is a page."""

import io

from PIL import Image

from file_search.extract.document import Document, ExtractionError, Remark
from file_search.extract.formats.ocr import FORMATS, prepare, recognise
from file_search.extract.formats.ocr_install import how_to_get_ocr
from file_search.extract.formats.pages import Pages
from file_search.extract.options import ExtractOptions


def read(data: bytes, options: ExtractOptions) -> Document:
    if not options.tesseract:
        raise ExtractionError(
            "needs_ocr", f"It is a picture, and was not searched. {how_to_get_ocr(options)}"
        )

    try:
        picture = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise ExtractionError("skipped", "The picture has too many pixels to read. Scale it down.") from error
    pages = Pages(options, getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1)
    while number := pages.next_page():
        try:
            picture.seek(number - 1)
            grey = prepare(picture)
        except (OSError, EOFError, ValueError):
            pages.damaged.append(number)
            continue
        reading = recognise(grey, options)
        (pages.illegible if reading is None else pages.recognised).append(number)
        pages.extend(reading.text if reading else ())
    if not pages.lines and len(pages.recognised) == pages.total:
        pages.remarks.append(Remark("skipped", "OCR found no text in the picture."))
    return pages.finish("image")
