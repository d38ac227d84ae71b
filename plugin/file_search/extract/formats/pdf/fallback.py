"""pypdf as the second engine: it rebuilds some files that PDFium refuses, such as cut-off downloads."""

import io
import logging
import re

from pypdf import PdfReader

from file_search.extract.document import Document, ExtractionError, Remark
from file_search.extract.formats.pages import Pages
from file_search.extract.options import ExtractOptions

_DAMAGED = "The PDF is damaged or incomplete, and no text could be read. Download or export it again."

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read(data: bytes, options: ExtractOptions) -> Document:
    try:
        reader = PdfReader(io.BytesIO(_with_trailer(data)))
        pages = Pages(options, len(reader.pages))
    except Exception as error:
        raise ExtractionError("unreadable", _DAMAGED) from error
    while number := pages.next_page():
        try:
            pages.add(reader.pages[number - 1].extract_text())
        except Exception:  # noqa: BLE001 - one page's fault, which the remark names
            pages.damaged.append(number)
    if not pages.lines:
        raise ExtractionError("unreadable", _DAMAGED)
    message = (
        "The PDF is damaged. What could be recovered was searched; export it again to be sure of the rest."
    )
    pages.remarks.append(Remark("unreadable", message))
    return pages.finish("pdf")


def _with_trailer(data: bytes) -> bytes:
    """A file that lost its end gets a new one, which makes pypdf look for the objects that remain."""
    catalog = re.search(rb"/Type\s*/Catalog", data)
    if b"%%EOF" in data[-1024:] or not catalog:
        return data
    numbers = re.findall(rb"(\d{1,9}) 0 obj", data[max(catalog.start() - 4096, 0) : catalog.start()])
    root = b"/Root %s 0 R" % numbers[-1] if numbers else b""
    return data + b"\nendstream\nendobj\ntrailer\n<<%s>>\nstartxref\n1\n%%%%EOF\n" % root
