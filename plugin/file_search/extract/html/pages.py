"""An HTML file as a person reads it, at its source lines, which are what its hits quote."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from file_search.extract.html.blocks import Flow, picture_of, tick_of
from file_search.extract.html.css import StyleSheet
from file_search.extract.html.tree import ATTRIBUTE, HEADINGS, INLINE, Node, Tree
from file_search.extract.model.document import Document, Heading
from file_search.extract.model.grid import Grid
from file_search.extract.model.grid_builder import GridBuilder
from file_search.extract.model.hidden import shown
from file_search.extract.model.options import ExtractOptions
from file_search.extract.model.tables import tables_of
from file_search.extract.office.blocks import flatten
from file_search.extract.office.spans import raised
from file_search.extract.office.symbols import as_drawn
from file_search.extract.office.writer import Writer
from file_search.extract.text.escapes import (
    blank,
    padded,
    unescape_entities,
    unescape_json,
    without_data_uris,
)
from file_search.extract.text.hiding import with_hidden
from file_search.text.markers import ASIDE, FILLER

_PRESENTATION = re.compile(
    "class|style|width|height|v?align|(?:bg)?color|border|cell(?:padd|spac)ing|(?:col|row)span|face|sizes?|"
    "srcset|rel|target|type|role|lang|dir|charset|integrity|crossorigin|loading|decoding|tabindex|xmlns.*|"
    "d|points|viewbox|transform|fill.*|stroke.*|aria-hidden",
    re.I,
)
_SHOWN_ATTRIBUTES = ("title", "value", "placeholder")
_MAX_HEADING_CHARACTERS = 300
_MAX_INHERITED_CHARACTERS = 1_000
_MAX_ROW_LINES = 200


def read(data: bytes, options: ExtractOptions) -> Document:
    page = _Page(data)
    grids = page.grids()
    headings = list(page.headings())
    records, tabled, end = [], [], 0
    for grid in grids:
        lines = [(row.line, row.last_line) for row in grid.rows()]
        if end < lines[0][0] and lines[0][1] < lines[1][0]:  # Minified, it shares its lines.
            tabled.append(grid)
            for first, last in lines:
                records += [(max(first, end + 1), last)] * (max(first, end + 1) < last)
                end = last
    document = replace(
        page.document(data),
        format="html",
        headings=tuple(heading for heading in headings if heading.level),
        title=next((heading.text for heading in headings if heading.level <= 1), None),
        tables=tables_of(tabled),
        records=tuple(records),
    )
    return _with_pictures(document, page.tree, options)


def html_grids(data: bytes) -> list[Grid]:
    return _Page(data).grids()


class _Page:
    def __init__(self, data: bytes) -> None:
        source = data.decode()
        self.tree = Tree(source, StyleSheet(source, lambda _: None))
        self._line_starts = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=0))
        self._asides: dict[int, list[str]] = {}
        self._hidden: list[tuple[int, int]] = []
        self._follows_hidden = False
        self._tags: dict[str, tuple[str, list[tuple[int, str, bool]]]] = {}

    def headings(self) -> Iterator[Heading]:
        """The title comes as level 0."""
        for node in self.tree.outermost("title", *HEADINGS):
            flow = Flow(self.tree)
            text = flatten(flow.blocks_of(replace(node, tag=self.tree.root.tag)), [])
            if text := " ".join(shown(text).replace("\u200b", "").split()).rstrip("¶#").rstrip():
                start, end = (
                    (flow.texts[0].start, flow.texts[0].end) if flow.texts else (node.start, node.end)
                )
                yield Heading(
                    self._lines(start, end)[0], HEADINGS.get(node.tag.name, 0), text[:_MAX_HEADING_CHARACTERS]
                )

    def grids(self) -> list[Grid]:
        """Its tables of data. A cell that spans rows is set aside on each, to be found with them."""
        flow, grids = Flow(self.tree), []
        for node in self.tree.outermost("table"):
            flow.blocks_of(node)
        for (rows, header_rows), extents in flow.tables:
            places = [self._lines(*extent) if extent else (0, 0) for extent in extents]
            if any(last - first > _MAX_ROW_LINES for first, last in places):
                continue
            grid, count, line = GridBuilder(), 0, 1
            for position, (cells, (first, last)) in enumerate(zip(rows, places, strict=True)):
                texts = grid.add(cells, first or line, line := last or line, is_header=position < header_rows)
                count += bool(texts)
                own = {cell.text for cell in cells}
                if inherited := " ".join(shown(text) for text in texts if text and text not in own):
                    self._asides.setdefault(line, []).append(inherited[:_MAX_INHERITED_CHARACTERS])
            if count > 1:
                grids.append(grid.build())
        return grids

    def document(self, data: bytes) -> Document:
        pieces = [""]
        is_struck = False
        for node in self.tree.nodes:
            source = self.tree.source[node.start : node.end]
            if node.kind in ("element", "markup"):
                pieces.append(self._tag(node, source))
                continue
            text = _as_read(node, source)
            # Characters keep their columns, so a sign that is added takes that of the tag before it.
            if is_struck != node.appearance.look.is_struck:
                text, is_struck = f" {text}", not is_struck
            if (added := len(text) - len(source)) and pieces[-1].endswith(FILLER * added):
                pieces[-1] = pieces[-1][:-added]
            elif added:
                text = unescape_entities(source)
            pieces.append(text)
            if text.strip(f" \t\n\xa0{FILLER}"):
                self._note(
                    node.start,
                    node.end,
                    is_hidden=node.appearance.look.is_hidden or node.kind in ("comment", "raw"),
                )
        lines = "".join(pieces).split("\n")
        for number, values in self._asides.items():
            lines[number - 1] += f" {ASIDE} " + " ".join(dict.fromkeys(values))
        return with_hidden(data, lines, self._hidden)

    def _note(self, start: int, end: int, *, is_hidden: bool) -> None:
        """Hidden texts with only markup between them are one."""
        if is_hidden:
            self._hidden.append((self._hidden.pop()[0] if self._follows_hidden else start, end))
        self._follows_hidden = is_hidden

    def _tag(self, node: Node, source: str) -> str:
        if not (known := self._tags.get(source)):
            known = self._tags[source] = _read_tag(source, tick_of(node) if node.kind == "element" else "")
        blanked, values = known
        for start, value, is_prose in values:
            for number, part in enumerate(value.split("\n"), self._lines(node.start + start, 0)[0]):
                if part := unescape_entities(without_data_uris(part)).replace(FILLER, "").strip():
                    self._asides.setdefault(number, []).append(part)
            if is_prose or node.appearance.is_removed:
                self._note(node.start + start, node.start + start + len(value), is_hidden=True)
        return blanked

    def _lines(self, start: int, end: int) -> tuple[int, int]:
        """Those of the first and last character between these offsets that is not blank."""
        text = self.tree.source[start:end]
        first = bisect_right(self._line_starts, start + len(text) - len(text.lstrip()))
        return first, first + text.strip().count("\n")


def _read_tag(tag: str, tick: str) -> tuple[str, list[tuple[int, str, bool]]]:
    """What stands in its place, and its attributes that may mean something: where, what, whether unseen."""
    name, *others = ATTRIBUTE.finditer(tag, 1, len(tag) - 1)
    values = [
        (one.start(group), one[group], " " in one[group].strip() and one[1].lower() not in _SHOWN_ATTRIBUTES)
        for one in others
        if (group := one.lastindex or 1) > 1 and name[1][0].isalpha() and not _PRESENTATION.fullmatch(one[1])
    ]
    return blank(tag) if INLINE.fullmatch(name[1].lower()) else (tick or " ") + blank(tag[1:]), values


def _as_read(node: Node, source: str) -> str:
    if node.kind == "raw":
        return unescape_json(without_data_uris(source)) if node.tag.name == "script" else blank(source)
    if node.kind == "cdata":
        return " " * len("<![CDATA[") + source[len("<![CDATA[") :].replace("]]>", "   ")
    text, look = unescape_entities(without_data_uris(source)), node.appearance.look
    if node.kind == "comment":
        return "    " + text[4:].replace("-->", "   ")
    if not look.font and look.position != "superscript":  # Lowered digits stay, for those who look for CO2.
        return text
    lines = [as_drawn(line.replace(FILLER, ""), look.font) for line in text.split("\n")]
    lines = list(map(raised, lines)) if look.position == "superscript" else lines
    if len(lines) == 1:
        return lines[0].ljust(len(source), FILLER)
    return "\n".join(map(padded, lines, source.split("\n")))


def _with_pictures(document: Document, tree: Tree, options: ExtractOptions) -> Document:
    """The text of the pictures that the page holds follows its last line."""
    out = Writer(options)
    for node in tree.outermost("img"):
        out.write([] if node.appearance.is_removed else picture_of(node, lambda _: None))
    found = out.finish("html")
    count = document.text.count(b"\n")  # `line_count` would have the worker import NumPy.
    return replace(
        document,
        text=document.text + found.text,
        readable=document.readable and document.readable + found.text,
        ocr_lines=tuple((first + count, last + count) for first, last in found.ocr_lines),
        remarks=found.remarks,
        transient=found.transient,
    )
