"""PDF, through PDFium: a line is a printed line or a table's record, and a blank one parts paragraphs."""

import re

from file_search.errors import Remark
from file_search.extract.layout.pages import Pages
from file_search.extract.layout.shapes import Line
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.pdf.annotations import xfa_values
from file_search.extract.pdf.attachments import Attachments
from file_search.extract.pdf.bookmarks import headings
from file_search.extract.pdf.damage import damaged_pages
from file_search.extract.pdf.ligatures import Ligatures
from file_search.extract.pdf.page import Page
from file_search.extract.pdf.pdfium import Handle, c, closing, opened, utf16

# What programs write when the author gave no title.
_NO_TITLE = re.compile(
    r"^(untitled|\(anonymous|sans titre|microsoft \w+ - |document\d*$)|\.\w{2,4}$|[\\/]\w+[\\/]", re.I
)


def read(data: bytes, options: ExtractOptions) -> Document:
    with opened(data) as (pdf, form):
        if pdf:
            return _read_pages(data, pdf, form, options)
    from file_search.extract.pdf import fallback

    return fallback.read(data, options)


def _read_pages(data: bytes, pdf: Handle, form: Handle, options: ExtractOptions) -> Document:
    pages = Pages(options, c.FPDF_GetPageCount(pdf))
    placed: list[list[Line]] = []
    attachments, ligatures = Attachments(pdf, options), Ligatures()
    while number := pages.next_page():
        with closing(c.FPDF_LoadPage(pdf, number - 1), c.FPDF_ClosePage) as page:
            placed.append(Page(page, number, pages).lines(pdf, form, ligatures) if page else [])
            if page:
                attachments.add_from(page)
            else:
                pages.damaged.append(number)
        pages.add_page(placed[-1])
    if c.FPDF_GetFormType(pdf) == c.FORMTYPE_XFA_FULL and len(placed) == pages.total:
        pages.extend(list(xfa_values(pdf)))
    pages.headings += headings(pdf, placed, pages.page_starts)
    _report_damage(
        damaged_pages(data, options, is_encrypted=c.FPDF_GetSecurityHandlerRevision(pdf) >= 0), pages
    )
    if not (pages.lines or attachments.files or pages.has_unread_pages):
        if pages.had_ocr:
            pages.remarks.append(Remark("skipped", "It holds only pictures, in which OCR found no text."))
        else:
            pages.remarks.append(Remark("unreadable", "Its pages are blank or damaged: no text was found."))
    title = utf16(c.FPDF_GetMetaText, pdf, b"Title").strip("\0 ")[:1_000]
    return pages.finish("pdf", None if _NO_TITLE.search(title) else title, attachments.files)


def _report_damage(damaged: list[int] | None, pages: Pages) -> None:
    if damaged:
        pages.damaged = sorted(
            {*pages.damaged, *(page for page in damaged if page <= len(pages.page_starts))}
        )
    elif damaged is not None and not pages.damaged:
        pages.remarks.append(
            Remark("unreadable", "It is damaged, and may have lost text. Export the file again.")
        )
