"""The files embedded in a PDF: those of the whole document, and those pinned to a page."""

import ctypes

from file_search.errors import Remark
from file_search.extract.model.document import Embedded
from file_search.extract.model.options import ExtractOptions
from file_search.extract.pdf.annotations import annotations
from file_search.extract.pdf.pdfium import Handle, c, utf16
from file_search.text.wording import say


class Attachments:
    def __init__(self, pdf: Handle, options: ExtractOptions) -> None:
        self.files: list[Embedded] = []
        self._limits = options.limits
        self._room = options.limits.max_expanded_bytes
        # One more than the limit, so that whoever unpacks them sees that it was passed.
        for index in range(min(c.FPDFDoc_GetAttachmentCount(pdf), options.limits.max_members + 1)):
            self._add(c.FPDFDoc_GetAttachment(pdf, index))

    def add_from(self, page: Handle) -> None:
        for annotation, kind in annotations(page):
            if kind == c.FPDF_ANNOT_FILEATTACHMENT and len(self.files) <= self._limits.max_members:
                self._add(c.FPDFAnnot_GetFileAttachment(annotation))

    def _add(self, attachment: Handle) -> None:
        name = utf16(c.FPDFAttachment_GetName, attachment) or "attachment"
        size = ctypes.c_ulong()
        if self._room > 0 and not c.FPDFAttachment_GetFile(attachment, None, 0, size):
            self.files.append(
                Embedded(name, remark=Remark("unreadable", say("The PDF names it, but does not hold it.")))
            )
            return
        self._room -= size.value
        if self._room <= 0:
            message = say(
                "The PDF's embedded files hold over {limit:,} bytes (max_expanded_bytes). "
                "Attach it by itself.",
                limit=self._limits.max_expanded_bytes,
            )
            self.files.append(Embedded(name, remark=Remark("skipped", message)))
            return
        c.FPDFAttachment_GetFile(
            attachment, data := ctypes.create_string_buffer(size.value), size.value, size
        )
        self.files.append(Embedded(name, data.raw))
