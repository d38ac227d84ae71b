"""Word files: a paragraph or a table row a line, as a reader sees them with every change accepted.

Headers come first and footers last. A text box, footnote or comment follows the paragraph that anchors it,
so that a hit on it falls in the right section.
"""

import sys
from collections import Counter
from collections.abc import Iterator

from file_search.extract.model import hidden
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import is_ornament
from file_search.extract.office.blocks import MISSING, Block, Paragraph, Unread, as_hidden, note
from file_search.extract.office.drawings import add_linked, is_hidden_shape, shape_blocks
from file_search.extract.office.equations import omml_text
from file_search.extract.office.imported import imported_blocks
from file_search.extract.office.package import Element, Package, attribute, integer, local_name
from file_search.extract.office.parts import Part, embed_objects, shown, shown_size
from file_search.extract.office.spans import PLAIN, Look, Spans
from file_search.extract.office.tables import MAX_SPAN, BlockCell, Merged, table_blocks
from file_search.extract.office.word_styles import Styles, cell_style, is_set, shaded, value_of
from file_search.extract.office.writer import Writer
from file_search.text.wording import say

_PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "tblPr", "tcPr", "trPr", "sectPr")
_UNSEEN = frozenset(("del", "moveFrom", "rt", "background", *_PROPERTIES))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# A text box may float over anything that is not white: a picture, a filled shape, a shaded cell.
_ANY_PAINT = """boolean(
    //*[local-name()='blip' or local-name()='imagedata' or local-name()='gradFill']
  | //*[local-name()='spPr']/*[local-name()='solidFill']/*[* or not(contains('FFFFFF bg1 lt1', @val))]
  | //*[local-name()='fillRef'][@idx!='0']
  | //@*[local-name()='fill' or local-name()='fillcolor'][not(contains('auto FFFFFF white [3201]', .))]
)"""
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Writer(options)
    embed_objects(package, out)
    reader = _Reader(package, options)
    out.write(reader.blocks())
    out.whole_size = say("{count:,} paragraphs", count=reader.paragraph_count)
    return out.finish("docx", title=reader.title or package.title)


class _Reader:
    def __init__(self, package: Package, options: ExtractOptions) -> None:
        self.options = options
        self.title: str | None = None
        self.paragraph_count = 0
        self._main = Part(package, package.main_part)
        self.styles = Styles(self._main.related_root("styles"), self._main.related_root("numbering"))
        self._notes = {
            (kind, attribute(element, "id")): (part, element)
            for kind in _NOTES.values()
            for part in self._main.related(kind)
            for element in part.root
        }
        self._note_counts: Counter[str] = Counter()
        self._paper = self.under_boxes = PLAIN

    def blocks(self) -> Iterator[Block]:
        root = self._main.root
        assert root is not None
        self.paragraph_count = sum(1 for _ in root.iter("{*}p"))
        self._find_grounds([root, *(part.root for part in self._main.related("header", "footer"))])
        yield from self._margins(root, "header")
        yield from (body := _Story(self, self._main, self._paper)).blocks(root)
        if next(root.iter("{*}delText"), None) is not None:
            yield Unread(say("passages deleted under tracked changes"))
        if body.is_in_field_code:
            yield Unread(say("the text after a damaged field"))
        for kind, key in list(self._notes):
            if kind == "comments":  # Replies may have no anchor of their own.
                yield from self.take_note(kind, key)
        yield from self._margins(root, "footer")

    def _find_grounds(self, roots: list[Element]) -> None:
        """Text stands on white, unless a colour or a drawing larger than a logo may lie behind it."""
        behind = (one for root in roots for one in root.iter("{*}anchor", "{*}rect", "{*}background"))
        tinted = (
            one for one in behind if one.get("behindDoc") != "0" and attribute(one, "color") != "FFFFFF"
        )
        if all((size := shown_size(one)) and is_ornament(*size) for one in tinted):
            self._paper = Look(background=hidden.WHITE)
        if not any(root.xpath(_ANY_PAINT) for root in roots):
            self.under_boxes = self._paper

    def take_note(self, kind: str, key: str | None) -> list[Block]:
        if (kind, key) not in self._notes:
            return []
        part, element = self._notes.pop((kind, key))
        self._note_counts[kind] += 1
        label = attribute(element, "author") if kind == "comments" else self._note_counts[kind]
        return note(label, _Story(self, part, self._paper).blocks(element))

    def _margins(self, root: Element, kind: str) -> Iterator[Block]:
        """Each distinct block of the headers, or of the footers."""
        references = root.iter(f"{{*}}{kind}Reference")
        seen: list[Block] = []
        for _, name in dict.fromkeys(link for element in references for link in self._main.targets(element)):
            part = Part(self._main.package, name)
            for block in (
                () if (margin := part.root) is None else _Story(self, part, self._paper).blocks(margin)
            ):
                if block not in seen:
                    seen.append(block)
                    yield block


class _Story:
    """One flow of text: the body, a header, a note or a text box."""

    def __init__(self, reader: _Reader, part: Part, ground: Look) -> None:
        self._reader = reader
        self._ground = ground
        self._styles = reader.styles
        self._part = part
        self._fields: list[str | None] = []
        """For each open field, its code so far, which is not shown. None once its result has begun."""

    @property
    def is_in_field_code(self) -> bool:
        return any(code is not None for code in self._fields)

    def blocks(self, container: Element) -> Iterator[Block]:
        for child in shown(container):
            name = local_name(child)
            if name == "p":
                yield from self._paragraph(child)
            elif name == "tbl":
                yield from self._table(child)
            elif name == "altChunk":
                yield from self._imported(child)
            elif name in ("r", "t", "oMath", "oMathPara"):  # Outside any paragraph, where Word shows it too.
                self._add(child, spans := Spans(), None, PLAIN)
                yield from (Paragraph(spans.text), *spans.beside)
            elif name not in _UNSEEN:
                yield from self.blocks(child)

    def _imported(self, element: Element) -> Iterator[Block]:
        package, options = self._part.package, self._reader.options
        for _, target in self._part.targets(element):
            if target not in package:
                yield MISSING
            elif (data := package.read(target)).startswith(b"PK"):
                (inner := Package(data, options)).check_size()
                yield from _Reader(inner, options).blocks()
            else:
                yield from imported_blocks(data)

    def _table(self, table: Element) -> list[Block]:
        rows: list[list[BlockCell]] = []
        header_rows, outer = 0, self._ground
        shaded_parts = self._styles.shaded_parts(table)
        for row in _descend(table, "tr"):
            if row.find("{*}trPr/{*}del") is None:
                is_clear = not shaded_parts or (shaded_parts == {"firstRow"} and len(rows) > header_rows)
                self._ground = outer if is_clear else PLAIN
                if header_rows == len(rows) and is_set(row, "trPr/tblHeader"):
                    header_rows += 1
                skipped = min(integer(value_of(row, "trPr/gridBefore"), 0), MAX_SPAN)
                rows.append([*[BlockCell([])] * skipped, *map(self._cell, _descend(row, "tc"))])
        self._ground = outer
        return table_blocks(rows, header_rows)

    def _cell(self, cell: Element) -> BlockCell:
        outer, self._ground = self._ground, shaded(self._ground, cell.find("{*}tcPr/{*}shd"))
        blocks = [block for block in self.blocks(cell) if block != Paragraph("")]
        self._ground = outer
        if (properties := cell.find("{*}tcPr")) is None:
            return BlockCell(blocks, style=cell_style(cell))
        columns = integer(value_of(properties, "gridSpan"), 1)
        for name, merged in (("{*}vMerge", Merged.ABOVE), ("{*}hMerge", Merged.LEFT)):
            mark = properties.find(name)
            if not blocks and mark is not None and attribute(mark, "val") != "restart":
                return BlockCell(merged, columns)
        return BlockCell(blocks, columns, style=cell_style(cell))

    def _paragraph(self, paragraph: Element) -> list[Block]:
        properties = paragraph.find("{*}pPr")
        ground = self._ground if properties is None else shaded(self._ground, properties.find("{*}shd"))
        self._add(paragraph, spans := Spans(), value_of(properties, "pStyle"), ground)
        text = spans.text
        if properties is None:
            return [Paragraph(text), *spans.beside]
        # A deleted or hidden paragraph, or an empty one that only ends a section, takes no number.
        marks = ("{*}rPr/{*}del", "{*}rPr/{*}moveFrom", "{*}rPr/{*}vanish", "{*}sectPr")
        if not hidden.shown(text) and any(properties.find(mark) is not None for mark in marks):
            return [Paragraph(text), *spans.beside] if text else spans.beside
        if (label := self._styles.next_label(properties)) and text:
            text = f"{label} {text}"
        if text and self._reader.title is None and self._styles.is_title(properties):
            self._reader.title = text
        return [Paragraph(text, self._styles.heading_level(properties)), *spans.beside]

    def _add(self, element: Element, spans: Spans, style: str | None, look: Look) -> None:
        """Add what `element` shows in its paragraph, or beside it."""
        name = local_name(element)
        if name == "r":
            look = self._styles.look(element, style, look)
        if name in _UNSEEN:
            return
        if name == "t" or name in _CHARACTERS:
            self._add_text(_CHARACTERS.get(name) or element.text, spans, look)
        elif name == "sym":
            self._add_text(_symbol(element), spans, look._replace(font=attribute(element, "font") or ""))
        elif name in ("oMath", "oMathPara"):
            self._add_text(omml_text(element), spans, look)
        elif name == "instrText":
            if self._fields and self._fields[-1] is not None:
                self._fields[-1] += element.text or ""
        elif name == "fldChar":
            self._follow_field(element, spans)
        elif name in _NOTES:
            spans.beside += self._reader.take_note(_NOTES[name], attribute(element, "id"))
        elif name == "txbxContent":
            spans.beside += _Story(self._reader, self._part, self._reader.under_boxes).blocks(element)
        elif name == "txBody":
            spans.beside += shape_blocks(element, self._part)
        elif name == "altChunk":
            spans.beside += self._imported(element)
        elif name == "textpath":  # WordArt, and watermarks such as DRAFT.
            spans.beside.append(Paragraph(element.get("string", "")))
        else:
            if name == "fldSimple":
                spans.add_field(attribute(element, "instr") or "")
            anchored = len(spans.beside)
            add_linked(element, self._part, spans)
            for child in shown(element):
                self._add(child, spans, style, look)
            if anchored < len(spans.beside) and (look.is_hidden or is_hidden_shape(element)):
                spans.beside[anchored:] = as_hidden(spans.beside[anchored:])

    def _add_text(self, text: str | None, spans: Spans, look: Look) -> None:
        if not self.is_in_field_code:
            spans.add(text, look)

    def _follow_field(self, mark: Element, spans: Spans) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append("")
            spans.add(_form_value(mark))
        elif self._fields:
            spans.add_field(self._fields.pop() or "")
            self._fields += [None] if kind == "separate" else []


def _symbol(element: Element) -> str:
    try:
        return chr(min(int(attribute(element, "char") or "", 16), sys.maxunicode))
    except ValueError:
        return "\ufffd"


def _form_value(mark: Element) -> str:
    """What a tick box or a drop-down shows."""
    if (box := mark.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        ticked = (value_of(box, "default") or "0") if state is None else attribute(state, "val")
        return "☐" if ticked in ("0", "false") else "☒"
    entries = mark.findall("{*}ffData/{*}ddList/{*}listEntry")
    chosen = integer(value_of(mark, "ffData/ddList/result"), 0)
    return (attribute(entries[chosen], "val") or "") if 0 <= chosen < len(entries) else ""


def _descend(element: Element, name: str) -> Iterator[Element]:
    """The outermost elements of this name, through content controls and tracked insertions."""
    for child in shown(element):
        if local_name(child) == name:
            yield child
        elif local_name(child) not in _UNSEEN:
            yield from _descend(child, name)
