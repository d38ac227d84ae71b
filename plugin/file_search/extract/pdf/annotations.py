"""What lies on top of a page: form fields, text boxes, notes, links and attached files."""

import ctypes
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from file_search.errors import Remark
from file_search.extract.layout.shapes import Box, Line
from file_search.extract.model.cells import one_line
from file_search.extract.model.document import Embedded
from file_search.extract.model.hidden import TINY_POINTS, hide
from file_search.extract.ocr.pictures import is_ornament
from file_search.extract.pdf.pdfium import Handle, c, closing, utf16
from file_search.extract.pdf.scans import sheet_of
from file_search.limits import Limits
from file_search.text.wording import say

_WITHOUT_TEXT = (c.FPDF_ANNOT_LINK, c.FPDF_ANNOT_POPUP)
_OPAQUE = (
    c.FPDF_ANNOT_SQUARE,
    c.FPDF_ANNOT_CIRCLE,
    c.FPDF_ANNOT_FREETEXT,
    c.FPDF_ANNOT_STAMP,
    c.FPDF_ANNOT_INK,
)
_NOT_SHOWN = c.FPDF_ANNOT_FLAG_HIDDEN | c.FPDF_ANNOT_FLAG_NOVIEW
_NOT_HELD = Remark("unreadable", say("The PDF names it, but does not hold it."))
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f]")
_TINY_TYPE = re.compile(r"\s(?:1(?:\.\d*)?|0?\.0*[1-9]\d*)\s+Tf")  # 0 is for the size that fits.
_WHITE_TYPE = re.compile(r"(?<!\S)(?:1(?:\.0*)?\s+g|(?:1(?:\.0*)?\s+){3}rg)")
_TICKED = (c.FPDF_FORMFIELD_CHECKBOX, c.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (c.FPDF_FORMFIELD_COMBOBOX, c.FPDF_FORMFIELD_LISTBOX)


def annotations(page: Handle) -> Iterator[tuple[Handle, int]]:
    """Each with its kind."""
    for index in range(c.FPDFPage_GetAnnotCount(page)):
        with closing(c.FPDFPage_GetAnnot(page, index), c.FPDFPage_CloseAnnot) as annotation:
            yield annotation, c.FPDFAnnot_GetSubtype(annotation)


def notes(page: Handle, form: Handle) -> list[Line]:
    """The filled fields and the notes, from the top down."""
    found = []
    for annotation, kind in annotations(page):
        if kind == c.FPDF_ANNOT_WIDGET:
            text = _field(annotation, form)
        else:
            text = "" if kind in _WITHOUT_TEXT else utf16(c.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if text := one_line(text):
            box = _box(annotation)
            text = text if _is_shown(annotation, kind, box.within(sheet_of(page))) else hide(text)
            found.append(Line(text, (box.top + box.bottom) / 2, [], box))
    return sorted(found, key=lambda line: (-line.box.top, line.box.left))


def _is_shown(annotation: Handle, kind: int, on_page: Box) -> bool:
    """A field or a text box writes its own text, in the size and colour that it names."""
    if c.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return False
    if kind not in (c.FPDF_ANNOT_WIDGET, c.FPDF_ANNOT_FREETEXT):
        return min(on_page.width, on_page.height) >= 0
    style = utf16(c.FPDFAnnot_GetStringValue, annotation, b"DA")
    has_ground = c.FPDFAnnot_HasKey(annotation, b"MK" if kind == c.FPDF_ANNOT_WIDGET else b"C")
    is_faint = _TINY_TYPE.search(style) or (_WHITE_TYPE.search(style) and not has_ground)
    return min(on_page.width, on_page.height) >= TINY_POINTS and not is_faint


def circles(page: Handle) -> list[Box]:
    return [_box(annotation) for annotation, kind in annotations(page) if kind == c.FPDF_ANNOT_CIRCLE]


def covers(page: Handle) -> list[Box]:
    """Where annotations are drawn that could blot out the text under them."""
    return [_box(annotation) for annotation, kind in annotations(page) if kind in _OPAQUE]


def stamps(page: Handle) -> Iterator[Box]:
    """Where stamps are drawn that do not say what they show. A small one with no text is a signature."""
    for annotation, kind in annotations(page):
        if kind == c.FPDF_ANNOT_STAMP and not utf16(c.FPDFAnnot_GetStringValue, annotation, b"Contents"):
            drawn = (
                c.FPDFAnnot_GetObject(annotation, at) for at in range(c.FPDFAnnot_GetObjectCount(annotation))
            )
            box = _box(annotation)
            if not is_ornament(box.width, box.height) or c.FPDF_PAGEOBJ_TEXT in map(
                c.FPDFPageObj_GetType, drawn
            ):
                yield box


def strikes(page: Handle) -> Iterator[Box]:
    """The stretches of text that a reviewer struck out."""
    for annotation, kind in annotations(page):
        for index in range(
            c.FPDFAnnot_CountAttachmentPoints(annotation) if kind == c.FPDF_ANNOT_STRIKEOUT else 0
        ):
            c.FPDFAnnot_GetAttachmentPoints(annotation, index, found := c.FS_QUADPOINTSF())
            xs, ys = (found.x1, found.x2, found.x3, found.x4), (found.y1, found.y2, found.y3, found.y4)
            yield Box(min(xs), min(ys), max(xs), max(ys))


def link(lines: list[Line], pdf: Handle, page: Handle) -> None:
    """Have each line found by the addresses that it links to."""
    for annotation, kind in annotations(page):
        if kind != c.FPDF_ANNOT_LINK or not (action := c.FPDFLink_GetAction(c.FPDFAnnot_GetLink(annotation))):
            continue
        size = c.FPDFAction_GetURIPath(pdf, action, None, 0)
        c.FPDFAction_GetURIPath(pdf, action, buffer := ctypes.create_string_buffer(size + 1), size)
        address = _UNPRINTABLE.sub("", buffer.value.decode(errors="replace"))
        box = _box(annotation)
        written = [one for one in lines if one.text]
        level = [one for one in written if one.box.bottom < box.top and box.bottom < one.box.top]
        line = max(level or written, key=lambda one: _overlap(one.box, box), default=None)
        if line and address.removeprefix("mailto:").rstrip("/") not in f"{line.text} {line.aside}":
            line.aside = f"{line.aside} {address}".lstrip()


def _overlap(one: Box, other: Box) -> float:
    shared = one.within(other)
    return min(shared.width, shared.height)


def _box(annotation: Handle) -> Box:
    c.FPDFAnnot_GetRect(annotation, found := c.FS_RECTF())
    (left, right), (bottom, top) = sorted((found.left, found.right)), sorted((found.bottom, found.top))
    return Box(left, bottom, right, top)


def _field(widget: Handle, form: Handle) -> str:
    """`label: value`, or nothing for a field that was left empty."""
    kind = c.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:  # Merging PDFs often keeps the widgets and loses the form.
        name, value = (utf16(c.FPDFAnnot_GetStringValue, widget, key) for key in (b"T", b"V"))
        value = "" if value == "Off" else value
    elif kind in (c.FPDF_FORMFIELD_PUSHBUTTON, c.FPDF_FORMFIELD_SIGNATURE):
        return ""
    else:
        name = utf16(c.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or re.sub(
            r"\[\d{1,9}\]", "", utf16(c.FPDFAnnot_GetFormFieldName, form, widget).split(".")[-1]
        )
        value = utf16(c.FPDFAnnot_GetFormFieldValue, form, widget)
        # The buttons of a group share one value, and each shows in its own state whether it is the one.
        if kind in _TICKED and (utf16(c.FPDFAnnot_GetStringValue, widget, b"AS") or value) == "Off":
            return ""
        if kind in _CHOSEN:
            value = ", ".join(_chosen_labels(widget, form)) or value
    return f"{name.rstrip(': ')}: {value}" if name and value.strip() else value


def _chosen_labels(widget: Handle, form: Handle) -> Iterator[str]:
    for option in range(c.FPDFAnnot_GetOptionCount(form, widget)):
        if c.FPDFAnnot_IsOptionSelected(form, widget, option):
            yield utf16(c.FPDFAnnot_GetOptionLabel, form, widget, option)


def xfa_values(pdf: Handle) -> Iterator[str]:
    """The values of a dynamic XFA form, whose pages only ask for another viewer."""
    from file_search.extract.office.package import local_name, parse_xml

    for index in range(c.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        c.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        packet = ctypes.create_string_buffer(size.value)
        c.FPDF_GetXFAPacketContent(pdf, index, packet, size.value, size)
        if b"<xfa:datasets" in packet.raw:
            for element in parse_xml(packet.raw).iterfind(".//{*}data//*"):
                if value := one_line(element.text or ""):
                    yield f"{local_name(element)}: {value}"


def has_files(page: Handle) -> bool:
    return any(kind == c.FPDF_ANNOT_FILEATTACHMENT for _, kind in annotations(page))


def attachments(pdf: Handle, pages_with_files: Iterable[int], limits: Limits) -> list[Embedded]:
    """One more than `max_members` at most, so that whoever unpacks them sees that the limit was passed."""
    files, room = [], limits.max_expanded_bytes
    for attachment in islice(_attached(pdf, pages_with_files), limits.max_members + 1):
        name, size = utf16(c.FPDFAttachment_GetName, attachment) or "attachment", ctypes.c_ulong()
        if room > 0 and not c.FPDFAttachment_GetFile(attachment, None, 0, size):
            files.append(Embedded(name, remark=_NOT_HELD))
        elif (room := room - size.value) > 0:
            data = ctypes.create_string_buffer(size.value)
            c.FPDFAttachment_GetFile(attachment, data, size.value, size)
            files.append(Embedded(name, data.raw))
        else:
            message = say(
                "The PDF's embedded files hold over {limit:,} bytes (max_expanded_bytes). "
                "Attach it by itself.",
                limit=limits.max_expanded_bytes,
            )
            files.append(Embedded(name, remark=Remark("skipped", message)))
    return files


def _attached(pdf: Handle, pages_with_files: Iterable[int]) -> Iterator[Handle]:
    yield from (c.FPDFDoc_GetAttachment(pdf, index) for index in range(c.FPDFDoc_GetAttachmentCount(pdf)))
    for number in pages_with_files:
        with closing(c.FPDF_LoadPage(pdf, number - 1), c.FPDF_ClosePage) as page:
            pinned = (one for one, kind in annotations(page) if kind == c.FPDF_ANNOT_FILEATTACHMENT)
            yield from map(c.FPDFAnnot_GetFileAttachment, pinned)
