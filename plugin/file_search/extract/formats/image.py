"""Pictures, by OCR. Each frame of a TIFF is a page."""

import io
from typing import TYPE_CHECKING

from file_search.extract.document import Document, ExtractionError, Remark
from file_search.extract.formats.ocr import MAX_PIXELS, recognise
from file_search.extract.formats.pages import Pages, how_to_get_ocr
from file_search.extract.options import ExtractOptions

if TYPE_CHECKING:
    from PIL import Image

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
# Tesseract wants letters about 30 pixels high, and those of a screenshot have about 12.
_SMALL_SIDE = 1_400


def read(data: bytes, options: ExtractOptions) -> Document:
    if not options.tesseract:
        raise ExtractionError(
            "needs_ocr", f"It is a picture, and was not searched. {how_to_get_ocr(options)}"
        )

    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise ExtractionError("skipped", "The picture has too many pixels to read. Scale it down.") from error
    pages = Pages(options, getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1)
    while number := pages.next_page():
        try:
            picture.seek(number - 1)
            grey = _prepare(picture)
        except (OSError, EOFError, ValueError):
            pages.damaged.append(number)
            continue
        lines = recognise(grey.tobytes(), *grey.size, options)
        (pages.illegible if lines is None else pages.recognised).append(number)
        pages.extend(lines or ())
    if not pages.lines and len(pages.recognised) == pages.total:
        pages.remarks.append(Remark("skipped", "OCR found no text in the picture."))
    return pages.finish("image")


def _prepare(picture: "Image.Image") -> "Image.Image":
    """Upright, grey on white, and of a size that suits Tesseract."""
    from PIL import Image, ImageOps

    across, down = picture.info.get("dpi") or (1, 1)
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    picture = picture.convert("L")
    width, height = picture.size
    if down and 1.5 < across / down < 2.5:  # A fax has half as many rows as it needs.
        height *= 2
    scale = 2 if max(width, height) < _SMALL_SIDE else min(1, (MAX_PIXELS / (width * height)) ** 0.5)
    return picture.resize((max(1, round(width * scale)), max(1, round(height * scale))))
