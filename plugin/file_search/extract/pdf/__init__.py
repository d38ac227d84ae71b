"""PDF, through PDFium: a line is a printed line or a table's record, and a blank one parts paragraphs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from file_search.errors import Remark
from file_search.extract.layout.helpers import read_pages
from file_search.extract.layout.pages import Pages
from file_search.extract.layout.shapes import Line
from file_search.extract.model.cells import one_line
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.pdf.annotations import attachments, xfa_values
from file_search.extract.pdf.bookmarks import headings
from file_search.extract.pdf.damage import damaged_pages
from file_search.extract.pdf.page import PageReader
from file_search.extract.pdf.pdfium import Handle, c, decrypted, opened, utf16
from file_search.text.wording import say

# What programs write when the author gave no title.
_NO_TITLE = re.compile(
    r"^(untitled|\(anonymous|sans titre|microsoft \w+ - |document\d*$)|\.\w{2,4}$|[\\/]\w+[\\/]", re.I
)
_MAX_LABEL_CHARACTERS = 40
_ONLY_PICTURES = Remark("skipped", say("It holds only pictures, in which OCR found no text."))
_BLANK = Remark("unreadable", say("Its pages are blank or damaged: no text was found."))
_DAMAGED = Remark("unreadable", say("It is damaged, and may have lost text. Export the file again."))


def read(data: bytes, options: ExtractOptions) -> Document:
    with opened(data) as (pdf, form):
        if pdf:
            return _read_pages(data, pdf, form, options)
    from file_search.extract.pdf import fallback

    return fallback.read(data, options)


def _read_pages(data: bytes, pdf: Handle, form: Handle, options: ExtractOptions) -> Document:
    pages = Pages(options, c.FPDF_GetPageCount(pdf))
    placed = read_pages(data, pages, PageReader(data, pdf, form, pages).lines, f"{__name__}:page_reader")
    files = attachments(pdf, pages.having("has_files"), options.limits)
    if c.FPDF_GetFormType(pdf) == c.FORMTYPE_XFA_FULL and len(placed) == pages.total:
        pages.extend(list(xfa_values(pdf)))
    pages.headings += headings(pdf, placed, pages.page_starts)
    is_encrypted = c.FPDF_GetSecurityHandlerRevision(pdf) >= 0
    _report_damage(damaged_pages(decrypted(pdf) if is_encrypted else data, options), pages)
    if not (pages.lines or files or pages.has_unread_pages):
        pages.remarks.append(_ONLY_PICTURES if pages.having("had_ocr") else _BLANK)
    title = utf16(c.FPDF_GetMetaText, pdf, b"Title").strip("\0 ")[:1_000]
    document = pages.finish("pdf", None if _NO_TITLE.search(title) else title, files)
    return replace(document, page_labels=_page_labels(pdf, len(placed)))


@contextmanager
def page_reader(data: bytes, pages: Pages) -> Iterator[Callable[[int], list[Line]]]:
    with opened(data) as (pdf, form):
        yield PageReader(data, pdf, form, pages).lines


def _page_labels(pdf: Handle, count: int) -> tuple[str, ...]:
    labels = (
        one_line(utf16(c.FPDF_GetPageLabel, pdf, index))[:_MAX_LABEL_CHARACTERS] for index in range(count)
    )
    differing = tuple("" if label == str(page) else label for page, label in enumerate(labels, 1))
    return differing if any(differing) else ()


def _report_damage(damaged: list[int] | None, pages: Pages) -> None:
    for page in damaged or ():
        if page <= len(pages.page_starts):
            pages.note(page, "damaged")
    if damaged == [] and not pages.having("damaged"):
        pages.remarks.append(_DAMAGED)
