"""Word files: a paragraph or a table row a line, as a reader sees them with every change accepted.

Headers come first and footers last. A text box, footnote or comment follows the paragraph that anchors it,
so that a hit on it falls in the right section.
"""

from collections.abc import Iterator

from file_search.extract.builder import Builder, one_line
from file_search.extract.document import Document, Remark
from file_search.extract.formats.drawings import graphic_lines, shown
from file_search.extract.formats.package import (
    Element,
    Package,
    attribute,
    integer,
    local_name,
    relationship_id,
)
from file_search.extract.formats.word_styles import Styles, value_of
from file_search.extract.options import ExtractOptions

_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "tblPr", "tcPr", "trPr", "sectPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
_MAX_COLUMNS = 64


def read(data: bytes, options: ExtractOptions) -> Document:
    return _Reader(Package(data, options), options).read()


class _Reader:
    def __init__(self, package: Package, options: ExtractOptions) -> None:
        self._package = package
        self._options = options
        self._out = Builder(options)
        self._main = package.main_part
        self._links = package.relationships(self._main)
        self._styles = Styles(self._part("styles"), self._part("numbering"))
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in _NOTES.values()
            if (root := self._part(kind)) is not None
            for note in root
        }
        self._note_counts = dict.fromkeys(_NOTES.values(), 0)
        self._anchored: list[str] = []
        self._fields: list[bool] = []
        """For each open field, whether we are still in its code, which is not shown."""
        self._title: str | None = None
        self._unread = self._pictures = 0

    def read(self) -> Document:
        root = self._package.xml(self._main)
        assert root is not None
        self._margins(root, "header")
        self._blocks(root, self._out)
        for (kind, _), note in list(self._notes.items()):
            if kind == "comments":  # Replies may have no anchor of their own.
                self._out.add(self._note("comments", note))
        self._margins(root, "footer")
        if self._unread:
            message = f"Files embedded in it ({self._unread}) were not searched. Attach them on their own."
            self._out.remarks.append(Remark("skipped", message))
        if self._pictures and sum(map(len, self._out.lines)) < 100:
            message = "It holds pictures and next to no text. To have them read by OCR, export it as PDF."
            self._out.remarks.append(Remark("needs_ocr", message))
        return self._out.build("docx", title=self._title or self._package.title)

    def _part(self, kind: str) -> Element | None:
        return self._package.xml(next((part for found, part in self._links.values() if found == kind), None))

    def _margins(self, root: Element, kind: str) -> None:
        """Each distinct line of the headers, or of the footers."""
        links, lines = self._links, []
        for reference in root.iter(f"{{*}}{kind}Reference"):
            _, name = links.get(relationship_id(reference), ("", ""))
            if (part := self._package.xml(name)) is not None:
                self._links = self._package.relationships(name)
                lines += self._lines_of(part)
        self._links = links
        self._out.extend(list(dict.fromkeys(lines)))

    def _lines_of(self, container: Element) -> list[str]:
        anchored, fields, self._anchored, self._fields = self._anchored, self._fields, [], []
        self._blocks(container, out := Builder(self._options))
        self._anchored, self._fields = anchored, fields
        return out.lines

    def _blocks(self, container: Element, out: Builder) -> None:
        for block in _descend(container, "p", "tbl", "altChunk"):
            if out.is_full:
                return
            if local_name(block) == "p":
                self._add_paragraph(block, out)
            elif local_name(block) == "tbl":
                self._add_table(block, out)
            else:
                self._unread += 1
            out.extend([line for line in self._anchored if line])
            self._anchored = []

    def _add_paragraph(self, paragraph: Element, out: Builder) -> None:
        properties = paragraph.find("{*}pPr")
        text = self._paragraph(paragraph)
        if text and self._title is None and self._styles.is_title(properties):
            self._title = text
        out.add(text, self._styles.heading_level(properties))

    def _add_table(self, table: Element, out: Builder) -> None:
        rows = [
            list(_descend(row, "tc")) for row in _descend(table, "tr") if row.find("{*}trPr/{*}del") is None
        ]
        cells = [cell for row in rows for cell in row]
        # A table that only lays out the page holds whole sections, which must keep their own lines.
        if any(cell.find("{*}tbl") is not None or len(cell.findall("{*}p")) > 8 for cell in cells) or all(
            len(row) < 2 for row in rows
        ):
            for cell in cells:
                self._blocks(cell, out)
        else:
            out.add_table([text for cell in row for text in self._cell(cell)] for row in rows)

    def _cell(self, cell: Element) -> list[str]:
        """Its text, then an empty cell for each further column that it spans."""
        text = " ".join(filter(None, map(self._paragraph, _descend(cell, "p"))))
        return [text, *[""] * (min(integer(value_of(cell, "tcPr/gridSpan"), 1), _MAX_COLUMNS) - 1)]

    def _paragraph(self, paragraph: Element) -> str:
        properties = paragraph.find("{*}pPr")
        text = one_line("".join(self._inline(paragraph, value_of(properties, "pStyle"))))
        if properties is None:
            return text
        # A deleted or hidden paragraph, or an empty one that only ends a section, takes no number.
        marks = ("{*}rPr/{*}del", "{*}rPr/{*}moveFrom", "{*}rPr/{*}vanish", "{*}sectPr")
        if not text and any(properties.find(mark) is not None for mark in marks):
            return ""
        label = self._styles.next_label(properties)
        return f"{label} {text}" if label and text else text

    def _inline(self, element: Element, style: str | None) -> Iterator[str]:
        for child in shown(element):
            name = local_name(child)
            if name in _UNSEEN or (name == "r" and self._styles.is_hidden(child, style)):
                continue
            if name == "t" or name in _CHARACTERS:
                if not any(self._fields):
                    yield _CHARACTERS.get(name) or child.text or ""
            elif name == "fldChar":
                yield self._field(child)
            elif not self._anchor(child, name):
                yield from self._inline(child, style)

    def _field(self, mark: Element) -> str:
        """Follow a field's marks, and give what a drop-down or a tick box shows."""
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if kind == "separate" else []
        if (box := mark.find("{*}ffData/{*}checkBox")) is not None:
            state = box.find("{*}checked")
            ticked = (value_of(box, "default") or "0") if state is None else attribute(state, "val")
            return "☐" if ticked in ("0", "false") else "☒"
        entries = mark.findall("{*}ffData/{*}ddList/{*}listEntry")
        chosen = integer(value_of(mark, "ffData/ddList/result"), 0)
        return (attribute(entries[chosen], "val") or "") if 0 <= chosen < len(entries) else ""

    def _anchor(self, element: Element, name: str) -> bool:
        """Keep for after the paragraph what is shown beside it, and say whether `element` was such."""
        if name in _NOTES:
            lines = []
            if (note := self._notes.pop((_NOTES[name], attribute(element, "id")), None)) is not None:
                lines = [self._note(_NOTES[name], note)]
        elif name == "txbxContent":
            lines = self._lines_of(element)
        elif name in ("chart", "relIds"):
            lines = graphic_lines(element, self._package, self._links)
        elif name == "textpath":  # WordArt, and watermarks such as DRAFT.
            lines = [one_line(element.get("string", ""))]
        else:
            self._pictures += name in ("blip", "imagedata")
            self._unread += name == "OLEObject" and not element.get("ProgID", "").startswith("Equation")
            return False
        self._anchored += lines
        return True

    def _note(self, kind: str, note: Element) -> str:
        self._note_counts[kind] += 1
        label = attribute(note, "author") if kind == "comments" else self._note_counts[kind]
        text = " ".join(self._lines_of(note))
        return one_line(f"[{label}] {text}") if label and text else text


def _descend(element: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through content controls and tracked insertions."""
    for child in shown(element):
        if (name := local_name(child)) in names:
            yield child
        elif name not in _UNSEEN:
            yield from _descend(child, *names)
