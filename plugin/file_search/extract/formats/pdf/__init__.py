"""PDF, through PDFium: a line is a printed line, and a blank one parts paragraphs."""

import re
from contextlib import ExitStack

from file_search.extract.builder import needs_password
from file_search.extract.document import Document, Remark
from file_search.extract.formats.pages import Pages
from file_search.extract.formats.pdf.bookmarks import headings
from file_search.extract.formats.pdf.forms import with_annotations, xfa_values
from file_search.extract.formats.pdf.layout import in_reading_order, with_paragraphs
from file_search.extract.formats.pdf.lines import Line, PageText
from file_search.extract.formats.pdf.pdfium import Handle, c, closing, utf16
from file_search.extract.formats.pdf.scans import is_garbled, is_scan, render
from file_search.extract.options import ExtractOptions

# What programs write when the author gave no title.
_NO_TITLE = re.compile(
    r"^(untitled|\(anonymous|sans titre|microsoft \w+ - |document\d*$)|\.\w{2,4}$|[\\/]\w+[\\/]", re.I
)


def read(data: bytes, options: ExtractOptions) -> Document:
    with ExitStack() as stack:
        pdf = stack.enter_context(
            closing(c.FPDF_LoadMemDocument64(data, len(data), None), c.FPDF_CloseDocument)
        )
        if not pdf and c.FPDF_GetLastError() in (c.FPDF_ERR_PASSWORD, c.FPDF_ERR_SECURITY):
            raise needs_password()
        if pdf and c.FPDF_GetPageCount(pdf) > 0:
            form, settings = None, c.FPDF_FORMFILLINFO(version=2)
            if c.FPDF_GetFormType(pdf) != c.FORMTYPE_NONE:
                started = c.FPDFDOC_InitFormFillEnvironment(pdf, settings)
                form = stack.enter_context(closing(started, c.FPDFDOC_ExitFormFillEnvironment))
            return _read_pages(pdf, form, options)
    from file_search.extract.formats.pdf import fallback

    return fallback.read(data, options)


def _read_pages(pdf: Handle, form: Handle, options: ExtractOptions) -> Document:
    pages = Pages(options, c.FPDF_GetPageCount(pdf))
    placed: list[list[Line]] = []
    while number := pages.next_page():
        with closing(c.FPDF_LoadPage(pdf, number - 1), c.FPDF_ClosePage) as page:
            if page:
                placed.append(with_annotations(_read_page(page, number, pages), page, form))
            else:
                placed.append([])
                pages.damaged.append(number)
        pages.extend([line.text for line in placed[-1]])
    if c.FPDF_GetFormType(pdf) == c.FORMTYPE_XFA_FULL:
        pages.extend(list(xfa_values(pdf)))
    pages.headings += headings(pdf, placed, pages.page_starts)
    if count := c.FPDFDoc_GetAttachmentCount(pdf):
        message = f"Files embedded in it ({count}) were not searched. Save them out and attach them too."
        pages.remarks.append(Remark("skipped", message))
    if not pages.lines and not (pages.scanned or pages.illegible or pages.damaged):
        if pages.recognised:
            pages.remarks.append(Remark("skipped", "It holds only pictures, in which OCR found no text."))
        else:
            pages.remarks.append(Remark("unreadable", "Its pages are blank or damaged: no text was found."))
    title = utf16(c.FPDF_GetMetaText, pdf, b"Title").strip("\0 ")
    return pages.finish("pdf", None if _NO_TITLE.search(title) else title)


def _read_page(page: Handle, number: int, pages: Pages) -> list[Line]:
    with closing(c.FPDFText_LoadPage(page), c.FPDFText_ClosePage) as handle:
        text = PageText(handle)
        lines = with_paragraphs(in_reading_order(text.lines(), text))
        garbled = is_garbled(handle, lines)
    if not garbled and not is_scan(page, lines):
        return lines
    if not pages.options.tesseract:
        pages.scanned.append(number)
        return lines
    from PIL import Image

    from file_search.extract.formats.ocr import recognise

    pixels, width, height = render(page)
    seen = recognise(Image.frombytes("L", (width, height), pixels), pages.options)
    if seen is None:
        pages.illegible.append(number)
        return lines
    # OCR sees the typed text too, and reads it less well.
    typed = {"".join(line.text.split()) for line in lines if line.text}
    new = [Line(line, 0, []) for line in seen.text if "".join(line.split()) not in typed]
    if lines and not any(line.text for line in new):
        return lines
    pages.recognised.append(number)
    return new if garbled else lines + new
