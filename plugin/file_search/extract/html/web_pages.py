"""HTML inside another file, such as a book's chapter. It has no source lines to cite, so it is laid out."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from lxml import etree

from file_search.extract.html.looks import restyled
from file_search.extract.office.blocks import Block, Paragraph, Picture, Unread
from file_search.extract.office.equations import mathml_text
from file_search.extract.office.grids import Cell, table_blocks
from file_search.extract.office.numerals import LETTER_STYLES, numeral
from file_search.extract.office.package import Element, integer
from file_search.extract.office.spans import PLAIN, Look, Spans

_UNSEEN = frozenset(["title", "script", "style", "template", "rt", "rp"])
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "legend",
        "li",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "td",
        "text",
        "th",
        "tr",
        "ul",
    ]
)
_MEDIA = frozenset(("audio", "video", "embed", "iframe", "object"))
_SPACE = re.compile(r"[ \t\r\n]+")
_HIDDEN = re.compile(r"display: ?none")
# XHTML may close these at once, where an HTML parser would take the rest of the page for their content.
_EMPTY_RAW_TEXT = re.compile(rb"<(?:title|script|style|textarea|iframe)\b[^<>]*+(?<=/)>")


def page_blocks(text: bytes, load_picture: Callable[[str], bytes]) -> Iterator[Block]:
    """`text` is UTF-8. `load_picture` gives the bytes that a `src` names, or none."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    if text.strip() and (root := etree.fromstring(_EMPTY_RAW_TEXT.sub(b"", text), parser)) is not None:
        yield from _Flow(load_picture).blocks_of(root)


class _Flow:
    def __init__(self, load_picture: Callable[[str], bytes]) -> None:
        self._load_picture = load_picture
        self._blocks: list[Block] = []
        self._spans = Spans()
        self._label = ""
        self._heading_level: int | None = None

    def blocks_of(self, element: Element) -> list[Block]:
        self._add(element, PLAIN)
        self._end_paragraph()
        return self._blocks

    def _end_paragraph(self) -> None:
        if text := _SPACE.sub(" ", self._spans.text):
            self._blocks.append(Paragraph(self._label + text, self._heading_level))
            self._label = ""
        self._blocks += self._spans.beside
        self._spans = Spans()

    def _add(self, element: Element, look: Look) -> None:
        name = str(element.tag).rpartition(":")[2]
        if name in _UNSEEN or "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
            return
        if name == "table":
            self._add_table(element)
        elif name == "math":
            self._spans.add(mathml_text(element))
        elif name == "pre":
            self._end_paragraph()
            self._blocks += map(Paragraph, "".join(element.itertext()).split("\n"))
        elif name in _BLOCKS:
            self._end_paragraph()
            outer_level = self._heading_level
            self._heading_level = integer(name.removeprefix("h"), 0) or outer_level
            self._add_content(element, look)
            self._end_paragraph()
            self._heading_level = outer_level
        else:
            self._add_content(element, self._open_inline(element, name, look))

    def _add_content(self, element: Element, look: Look) -> None:
        self._spans.add(element.text, look)
        number = integer(element.get("start"), 1) - 1
        for child in element:
            if child.tag == "li":
                self._end_paragraph()
                number = integer(child.get("value"), number + 1)
                style = LETTER_STYLES.get(element.get("type", "1"), "decimal")
                self._label = f"{numeral(number, style)}. " if element.tag == "ol" else "• "
            self._add(child, look)
            self._spans.add(child.tail, look)

    def _open_inline(self, element: Element, name: str, look: Look) -> Look:
        """Add what the tag itself shows, and return how its content looks."""
        if name == "br":
            self._spans.add(" ")
        elif name == "a" and ":" in element.get("href", ""):
            self._spans.addresses.append(element.get("href"))
        elif name in ("img", "image"):
            source = element.get("src") or element.get("xlink:href") or element.get("href", "")
            self._spans.beside.append(Picture(self._picture(source)))
        elif name == "input" and element.get("type") in ("checkbox", "radio"):
            self._spans.add("☒" if "checked" in element.attrib else "☐")
        elif name == "input" and element.get("type") != "hidden":
            self._spans.add(element.get("value"))
        elif name in _MEDIA:
            self._spans.beside.append(Unread("audio, video and frames"))
        return restyled(look, name, element.attrib)

    def _picture(self, source: str) -> bytes:
        if source.startswith("data:"):
            with suppress(ValueError):
                return base64.b64decode(source.partition(",")[2])
        return self._load_picture(source)

    def _add_table(self, table: Element) -> None:
        self._end_paragraph()
        rows = []
        for part in table:
            for row in part if part.tag in ("thead", "tbody", "tfoot") else [part]:
                if row.tag == "tr":
                    rows.append([self._cell(cell) for cell in row])
                else:  # Its caption, or something astray that a browser shows above it.
                    self._add(row, PLAIN)
        self._end_paragraph()
        self._blocks += table_blocks(rows)

    def _cell(self, cell: Element) -> Cell:
        blocks = _Flow(self._load_picture).blocks_of(cell)
        return Cell(blocks, integer(cell.get("colspan"), 1), integer(cell.get("rowspan"), 1))
