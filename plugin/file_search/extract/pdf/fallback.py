"""pypdf as the second engine: it rebuilds some files that PDFium refuses, such as cut-off downloads."""

import io
import logging
import re
from typing import IO

from pypdf import PdfReader
from pypdf.generic import IndirectObject

from file_search.errors import ExtractionError, Remark
from file_search.extract.layout.pages import Pages
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.text.wording import say

_DAMAGED = say("The PDF is damaged or incomplete, and no text could be read. Download or export it again.")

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
            pages.note(number, "damaged")
    if not pages.lines:
        raise ExtractionError("unreadable", _DAMAGED)
    message = say(
        "The PDF is damaged. What could be recovered was searched; export it again to be sure of the rest."
    )
    pages.remarks.append(Remark("unreadable", message))
    return pages.finish("pdf")


def pages_using(stream: IO[bytes], broken: set[int]) -> list[int]:
    """The pages whose content, forms or fonts are among the objects with these numbers, or are missing."""
    sound: set[int] = set()

    def is_broken(value: object, seen: set[int]) -> bool:
        if isinstance(value, IndirectObject):
            if value.idnum in sound or value.idnum in seen:
                return False
            seen.add(value.idnum)
            return value.idnum in broken or (target := value.get_object()) is None or is_broken(target, seen)
        if isinstance(value, dict):
            value = [inner for key, inner in value.items() if key not in ("/Parent", "/Annots", "/B")]
        return isinstance(value, list) and any(is_broken(inner, seen) for inner in value)

    damaged = []
    for number, page in enumerate(PdfReader(stream).pages, 1):
        if is_broken(page, seen := set[int]()):
            damaged.append(number)
        else:
            sound |= seen
    return damaged


def _with_trailer(data: bytes) -> bytes:
    """A file that lost its end gets a new one, which makes pypdf look for the objects that remain."""
    catalog = re.search(rb"/Type\s*/Catalog", data)
    if b"%%EOF" in data[-1024:] or not catalog:
        return data
    numbers = re.findall(rb"(\d{1,9}) 0 obj", data[max(catalog.start() - 4096, 0) : catalog.start()])
    root = b"/Root %s 0 R" % numbers[-1] if numbers else b""
    return data + b"\nendstream\nendobj\ntrailer\n<<%s>>\nstartxref\n1\n%%%%EOF\n" % root
