"""What was typed onto a page after it was made: form fields, text boxes and notes."""

import ctypes
import re
from collections.abc import Iterator

from file_search.extract.builder import one_line
from file_search.extract.formats.pdf.lines import Line
from file_search.extract.formats.pdf.pdfium import Handle, c, closing, utf16

_WITHOUT_TEXT = (c.FPDF_ANNOT_LINK, c.FPDF_ANNOT_POPUP)
_TICKED = (c.FPDF_FORMFIELD_CHECKBOX, c.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (c.FPDF_FORMFIELD_COMBOBOX, c.FPDF_FORMFIELD_LISTBOX)


def with_annotations(lines: list[Line], page: Handle, form: Handle) -> list[Line]:
    """`lines`, each filled field or note following the paragraph line that it stands beside or under."""
    added: dict[int, list[Line]] = {}
    for text, box in sorted(_annotations(page, form), key=lambda found: (-found[1].top, found[1].left)):
        middle = (box.top + box.bottom) / 2
        nearest = min(range(len(lines)), key=lambda at: _distance(lines[at], box), default=-1)
        # Coming between two lines of a sentence would hide a phrase that wraps there.
        while 0 <= nearest < len(lines) - 1 and lines[nearest + 1].text[:1].islower():
            nearest += 1
        added.setdefault(nearest, []).append(Line(text, middle, []))
    if not added:
        return lines
    return added.get(-1) or [new for at, line in enumerate(lines) for new in (line, *added.get(at, ()))]


def _distance(line: Line, box: Handle) -> float:
    if not line.spans:
        return float("inf")
    below = max(box.bottom - 3 - line.baseline, 0)
    return float(max(line.baseline - box.top, 0) + 3 * below + abs(box.left - line.spans[0][0]) / 100)


def _annotations(page: Handle, form: Handle) -> Iterator[tuple[str, Handle]]:
    for index in range(c.FPDFPage_GetAnnotCount(page)):
        with closing(c.FPDFPage_GetAnnot(page, index), c.FPDFPage_CloseAnnot) as annotation:
            kind = c.FPDFAnnot_GetSubtype(annotation)
            if kind in _WITHOUT_TEXT:
                continue
            if kind == c.FPDF_ANNOT_WIDGET:
                text = _field(annotation, form)
            else:
                text = utf16(c.FPDFAnnot_GetStringValue, annotation, b"Contents")
            if text := one_line(text):
                c.FPDFAnnot_GetRect(annotation, box := c.FS_RECTF())
                yield text, box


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
            r"\[\d+\]", "", utf16(c.FPDFAnnot_GetFormFieldName, form, widget).split(".")[-1]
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
    from file_search.extract.formats.package import local_name, parse_xml

    for index in range(c.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        c.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        packet = ctypes.create_string_buffer(size.value)
        c.FPDF_GetXFAPacketContent(pdf, index, packet, size.value, size)
        if b"<xfa:datasets" in packet.raw:
            for element in parse_xml(packet.raw).iterfind(".//{*}data//*"):
                if value := one_line(element.text or ""):
                    yield f"{local_name(element)}: {value}"
