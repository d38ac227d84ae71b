"""HTML as a browser lays it out: paragraphs, tables and pictures, for a page, a mail or a book alike."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from file_search.extract.html.css import StyleSheet
from file_search.extract.html.tree import BLOCKS, HEADINGS, Node, Tree
from file_search.extract.model.grid import PLAIN, Style
from file_search.extract.model.hidden import hide, shown
from file_search.extract.ocr.pictures import is_ornament
from file_search.extract.office.blocks import Block, Note, Paragraph, Picture, TableBlock, Unread
from file_search.extract.office.numerals import LETTER_STYLES, numeral
from file_search.extract.office.spans import PLAIN as PLAIN_LOOK
from file_search.extract.office.spans import Spans
from file_search.extract.office.tables import BlockCell, table_blocks
from file_search.text.wording import say

Load: TypeAlias = Callable[[str], bytes | None]
"""Gives the picture or style sheet at an address: None if the file lacks it, b"" if it is read elsewhere."""

_MEDIA = frozenset(("audio", "video", "embed", "iframe", "object"))
_SPACE = re.compile(r"[ \t\r\n]+")
_ORNAMENT = re.compile(r"logo|icon|badge|spacer|pixel|avatar|button|bullet|arrow|emoji|\.gif|\.svg", re.I)
_POINTS_A_PIXEL = 0.75


class SourceTable(NamedTuple):
    block: TableBlock
    extents: list[tuple[int, int] | None]
    """For each row that has text, where in the source it starts and ends."""


def html_blocks(source: str, load: Load) -> list[Block]:
    tree = Tree(source, StyleSheet(source, lambda address: load(address) or b""))
    return Flow(tree, load).blocks_of(tree.root)


class Flow:
    """Without `load`, only the text is wanted: no pictures, and no addresses of links."""

    def __init__(self, tree: Tree, load: Load | None = None) -> None:
        self.tables: list[SourceTable] = []
        self.texts: list[Node] = []
        """The text nodes met so far that are not blank."""
        self._tree = tree
        self._load = load
        self._blocks: list[Block] = []
        self._spans = Spans()
        self._label = ""
        self._within: list[str] = []
        """The open elements that change how lines are made: a heading, a cell or `pre`."""

    def blocks_of(self, node: Node) -> list[Block]:
        self._end_paragraph()
        outer, self._blocks = self._blocks, []
        self._add(node)
        blocks, self._blocks = self._end_paragraph(), outer
        return blocks

    def _end_paragraph(self) -> list[Block]:
        if self._spans.is_empty:
            return self._blocks
        if text := _SPACE.sub(" ", self._spans.text):
            label = self._label if shown(text) else hide(self._label)
            self._blocks.append(Paragraph(label + text, HEADINGS.get("".join(self._within[-1:]))))
            self._label = ""
        self._blocks += self._spans.beside
        self._spans = Spans()
        return self._blocks

    def _add(self, node: Node) -> None:
        name = node.tag.name
        if node.kind in ("text", "cdata"):
            self._add_text(node)
        elif node.kind != "element" or name in ("title", "rt", "rp"):
            return
        elif name.rpartition(":")[2] == "math" and node.content_end:
            self._spans.add(_formula(self._tree.source[node.start : node.content_end]), node.appearance.look)
        elif name == "table":
            self._add_table(node)
        elif name in BLOCKS and not (node.appearance.is_removed and self._spans.has_shown_text):
            is_context = name in HEADINGS or name == "pre"
            self._end_paragraph()
            self._within += [name] * is_context
            self._add_children(node)
            self._end_paragraph()
            if is_context:
                self._within.pop()
        else:
            self._add_own(node)
            self._add_children(node)

    def _add_text(self, node: Node) -> None:
        if (text := self._tree.text_of(node)).strip():
            self.texts.append(node)
        first, *others = text.split("\n") if "pre" in self._within else [text]
        self._spans.add(first, node.appearance.look)
        for line in others:
            self._end_paragraph()
            self._spans.add(line, node.appearance.look)

    def _add_children(self, node: Node) -> None:
        attributes = node.tag.attributes
        number = _integer(attributes.get("start"), 1) - 1
        for child in node.children:
            if child.kind == "element" and child.tag.name == "li":
                self._end_paragraph()
                number = _integer(child.tag.attributes.get("value"), number + 1)
                style = LETTER_STYLES.get(attributes.get("type", "1"), "decimal")
                self._label = f"{numeral(number, style)}. " if node.tag.name == "ol" else "• "
            self._add(child)
        if node.tag.name == "li":
            self._end_paragraph()
            self._label = ""

    def _add_own(self, node: Node) -> None:
        """What an inline element shows besides its content."""
        name, attributes, look = node.tag.name, node.tag.attributes, node.appearance.look
        if name == "br" and not node.appearance.is_removed and self._within[-1:] in ([], ["pre"]):
            self._end_paragraph()
        elif name in ("br", "option") or name in BLOCKS:
            self._spans.add(f" {tick_of(node)}", look)
        elif name == "input" and attributes.get("type") != "password":
            self._spans.add(tick_of(node) or attributes.get("value"), look)
        elif not self._load or node.appearance.is_removed:
            return
        elif name == "a" and ":" in attributes.get("href", "") and not look.is_hidden:
            self._spans.addresses.append(attributes["href"])
        elif name in ("img", "image"):
            self._spans.beside += picture_of(node, self._load)
            if " " in attributes.get("alt", "").strip():  # One word is only its name.
                self._spans.beside.append(Note(hide(attributes["alt"])))
        elif name in _MEDIA:
            self._spans.beside.append(Unread(say("audio, video and frames")))

    def _add_table(self, table: Node) -> None:
        rows: list[list[BlockCell]] = []
        extents, header_rows, count = [], 0, len(self.tables)
        for nodes in list(self._rows(table)):
            first = len(self.texts)
            rows.append([self._cell(node) for node in nodes])
            extents.append((self.texts[first].start, self.texts[-1].end) if first < len(self.texts) else None)
            header_rows += header_rows + 1 == len(rows) and _is_header(nodes, rows)
        blocks = table_blocks(rows, header_rows if header_rows < len(rows) else min(len(rows), 1))
        if blocks and isinstance(blocks[0], TableBlock) and len(self.tables) == count:  # It holds no other.
            self.tables.append(SourceTable(blocks[0], extents))
        self._end_paragraph().extend(blocks)

    def _rows(self, part: Node) -> Iterator[list[Node]]:
        """The cells of each row. A caption, or anything astray, is shown above the table."""
        cells = []
        for child in part.children:
            name = child.tag.name if child.kind == "element" else ""
            if name in ("thead", "tbody", "tfoot", "tr", "form"):
                yield from self._rows(child)
            elif name in ("td", "th") and (part.appearance.is_removed or not child.appearance.is_removed):
                cells.append(child)
            else:
                self._add(child)
        if cells:
            yield cells

    def _cell(self, node: Node) -> BlockCell:
        first, blocks = len(self.texts), list[Block]()
        only = node.children[0] if len(node.children) == 1 else None
        if only and only.kind == "text" and only.appearance.look == PLAIN_LOOK:  # As most are.
            if text := _SPACE.sub(" ", self._tree.text_of(only)).strip():
                self.texts.append(only)
                blocks.append(Paragraph(text))
        else:
            self._within.append("td")
            blocks = self.blocks_of(node)
            self._within.pop()
        is_bold = first < len(self.texts) and self.texts[first].appearance.is_bold
        style = Style(bold=is_bold, is_header=node.tag.name == "th") if blocks else PLAIN
        spans = node.tag.attributes
        return BlockCell(blocks, _integer(spans.get("colspan"), 1), _integer(spans.get("rowspan"), 1), style)


def tick_of(node: Node) -> str:
    """The box that a form shows for this element, if any."""
    name, attributes = node.tag.name, node.tag.attributes
    if name == "input" and attributes.get("type", "").lower().rstrip("/") in ("checkbox", "radio"):
        return "☒" if "checked" in attributes else "☐"
    return "☒" if name == "option" and "selected" in attributes else ""


def picture_of(node: Node, load: Load) -> list[Block]:
    attributes = node.tag.attributes
    address = attributes.get("src") or attributes.get("xlink:href") or attributes.get("href", "")
    if address.startswith("data:"):
        with suppress(ValueError):
            return (
                [] if "svg" in address[:20] else [Picture(base64.b64decode(address.partition(",")[2] + "=="))]
            )
        return [Picture(b"")]
    if (data := load(address)) is not None:
        return [Picture(data)] if data else []
    sides = [_integer(attributes.get(side, "").removesuffix("px"), 0) for side in ("width", "height")]
    known = [side * _POINTS_A_PIXEL for side in sides if side]
    is_small = known and is_ornament(known[0], known[-1])
    if not address or is_small or _ORNAMENT.search(address + attributes.get("class", "")):
        return []
    return [Unread(say("pictures that are only linked"))]


def _is_header(nodes: list[Node], rows: list[list[BlockCell]]) -> bool:
    """Whether the last row is in `thead`, or is of `th` alone but for an empty corner, and is no label."""
    row = nodes[0].tag.parent
    if row and row.parent and row.parent.name == "thead":
        return True
    kinds = {node.tag.name for node, cell in zip(nodes, rows[-1], strict=True) if cell.content}
    return kinds == {"th"} and (len(nodes) > 1 or len(rows) == 1)


def _formula(mathml: str) -> str:
    from lxml import etree

    from file_search.extract.office.equations import mathml_text

    page = etree.fromstring(
        mathml.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", remove_comments=True)
    )
    return mathml_text(page)


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and len(text := text.strip()) < 7 and text.isdecimal() else default
