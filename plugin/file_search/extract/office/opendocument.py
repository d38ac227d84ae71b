"""OpenDocument text and slides, laid out as Word and PowerPoint files are."""

import base64
import posixpath
import re
from collections.abc import Iterator
from itertools import chain

from file_search.extract.model.document import Document
from file_search.extract.model.hidden import WHITE
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.blocks import (
    MISSING,
    Block,
    Paragraph,
    Picture,
    Unread,
    as_hidden,
    flatten,
    note,
)
from file_search.extract.office.equations import mathml_text
from file_search.extract.office.opendocument_styles import OpenList, Styles, has_backdrop, points
from file_search.extract.office.package import Element, Package, attribute, integer, local_name
from file_search.extract.office.spans import PLAIN, Look, Spans
from file_search.extract.office.tables import MAX_SPAN, BlockCell, table_blocks
from file_search.extract.office.writer import Writer
from file_search.text.wording import say

_UNSEEN = frozenset(
    ["tracked-changes", "desc", "binary-data", "forms", "page-number", "date-string", "ruby-text", "script"]
)
_HIDING = (("display", "none"), ("display", "false"), ("is-hidden", "true"))
_SPACES = {"s": " ", "tab": "\t", "line-break": " "}
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_MARGINS = ("", "-first", "-left")
_OLE_OBJECT = re.compile(r"object ?\d+")


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Writer(options)
    content, styles = package.xml("content.xml"), package.xml("styles.xml")
    assert content is not None
    embed_objects(package, out)
    reader = Reader(package)
    reader.styles.learn([styles, content])
    reader.learn_controls(content)
    slides = content.findall("{*}body/{*}presentation/{*}page")
    masters = {} if styles is None else {attribute(one, "name"): one for one in styles.iter("{*}master-page")}
    bare_masters = {name for name, master in masters.items() if reader.styles.is_bare(master)}
    for slide in slides:
        out.start_page()
        is_bare = attribute(slide, "master-page-name") in bare_masters and reader.styles.is_bare(slide)
        reader.ground = reader.under_frames = Look(background=WHITE) if is_bare else PLAIN
        is_hidden = reader.styles.settings(attribute(slide, "style-name")).get("visibility") == "hidden"
        out.write(as_hidden(reader.blocks(slide)) if is_hidden else reader.blocks(slide))
        # A master's own text, such as "Confidential", is read with the first slide that shows it.
        master = () if is_hidden else masters.pop(attribute(slide, "master-page-name"), ())
        own = (one for one in master if not attribute(one, "class") and local_name(one) != "notes")
        out.write(block for block in reader.blocks(own) if not isinstance(block, Picture))
    if slides:
        return out.finish("odp", title=package.title, total_pages=len(slides))
    if not any(root is not None and has_backdrop(root) for root in (styles, content)):
        reader.ground = Look(background=WHITE)
    body = (block for element in content.iterfind("{*}body") for block in reader.blocks(element))
    out.write(chain(reader.margins(styles, "header"), body, reader.margins(styles, "footer")))
    return out.finish("odt", title=package.title)


def embed_objects(package: Package, out: Writer) -> None:
    """Hand over the objects of other programs. OpenDocument's own are folders, and are read in place."""
    for name in filter(_OLE_OBJECT.fullmatch, package.names):
        out.attach(name, package.read(name))


class Reader:
    def __init__(self, package: Package, folder: str = "") -> None:
        self.styles = Styles()
        self.ground = PLAIN
        self.under_frames = PLAIN
        """These have the colour that paragraphs stand on, outside a frame and in one, if it is known."""
        self._package = package
        self._folder = folder
        self._controls: dict[str | None, str] = {}
        self._label = ""

    def learn_controls(self, root: Element) -> None:
        for control in root.iterfind(".//{*}forms/{*}form//{*}*"):
            shown = attribute(control, "current-value") or attribute(control, "label") or ""
            if local_name(control) in ("checkbox", "radio"):
                state = attribute(control, "current-state") or attribute(control, "current-selected")
                shown = f"{'☒' if state in ('checked', 'true') else '☐'} {shown}".strip()
            self._controls[attribute(control, "id")] = shown

    def margins(self, styles: Element | None, kind: str) -> list[Block]:
        """Each distinct block of the headers, or of the footers."""
        found: list[Block] = []
        for margin in () if styles is None else styles.iter(*(f"{{*}}{kind}{end}" for end in _MARGINS)):
            if not _is_hidden(margin):
                found += [block for block in self.blocks(margin) if block not in found]
        return found

    def blocks(self, container: Element, within: OpenList | None = None) -> Iterator[Block]:
        for child in container:
            blocks = self._blocks_of(child, within)
            yield from as_hidden(blocks) if _is_hidden(child) else blocks

    def _blocks_of(self, element: Element, within: OpenList | None) -> Iterator[Block]:
        name = local_name(element)
        if name in ("p", "h"):
            blocks = self._paragraph(element, in_list=within is not None)
            is_hidden = any(map(_is_hidden, element.iterfind("{*}hidden-paragraph")))
            yield from as_hidden(blocks) if is_hidden else blocks
        elif name == "list":
            yield from self.blocks(element, self.styles.open_list(element, within))
        elif name == "table":
            header_rows = len(element.findall("{*}table-header-rows/{*}table-row"))
            yield from table_blocks(list(self._rows(element)), header_rows)
        elif name in ("annotation", "frame", "control"):
            self._add(element, spans := Spans(), PLAIN)
            yield from (Paragraph(spans.text), *spans.beside)
        elif name not in _UNSEEN:
            if within and name == "list-item" and len(element) and local_name(element[0]) != "list":
                self._label = self.styles.next_label(within, attribute(element, "start-value"))
            yield from self.blocks(element, within)

    def _on(self, ground: Look, container: Element) -> list[Block]:
        outer, self.ground = self.ground, ground
        blocks = list(self.blocks(container))
        self.ground = outer
        return blocks

    def _rows(self, table: Element) -> Iterator[list[BlockCell]]:
        for row in table:
            if local_name(row) in _ROW_GROUPS:
                yield from self._rows(row)
            elif local_name(row) == "table-row":
                cells = [copy for cell in row.iterfind("{*}table-cell") for copy in self._cells(cell)]
                yield from [cells] * (_count(row, "rows-repeated") if any(c.content for c in cells) else 1)

    def _cells(self, cell: Element) -> list[BlockCell]:
        # A chart keeps a missing figure as NaN.
        ground = Look(background=self.styles.look(cell, self.ground).background)
        blocks = [] if attribute(cell, "value") == "NaN" else self._on(ground, cell)
        style = self.styles.cell_style(
            attribute(cell, "style-name"), attribute(cell.find("{*}p"), "style-name")
        )
        spanning = BlockCell(blocks, _count(cell, "columns-spanned"), _count(cell, "rows-spanned"), style)
        return [spanning] * _count(cell, "columns-repeated")

    def _paragraph(self, paragraph: Element, *, in_list: bool) -> list[Block]:
        level = None
        label, self._label = self._label, ""
        if local_name(paragraph) == "h":
            level = max(integer(attribute(paragraph, "outline-level"), 1), 1)
            if not in_list and attribute(paragraph, "is-list-header") != "true":
                label = self.styles.next_heading_label(level)
        self._add(paragraph, spans := Spans(), self.ground)
        return (
            [Paragraph(f"{label} {text}".strip(), level), *spans.beside]
            if (text := spans.text)
            else spans.beside
        )

    def _add(self, element: Element, spans: Spans, look: Look) -> None:
        """Add what `element` shows in its paragraph, or beside it."""
        name, look = local_name(element), self.styles.look(element, look)
        if name in _UNSEEN:
            return
        look, anchored = look._replace(is_hidden=True) if _is_hidden(element) else look, len(spans.beside)
        if name in _SPACES:
            spans.add(_SPACES[name], look)
        elif name in ("note", "annotation"):
            label = element.findtext("{*}note-citation") or element.findtext("{*}creator")
            spans.beside += note(label, self.blocks(element))
        elif name == "frame":
            self._add_frame(element, spans)
        elif name == "control":
            spans.add(self._controls.get(attribute(element, "control")))
        elif ":draw" in str(element.tag) and name != "a":
            spans.beside += self._on(PLAIN, element)
        else:
            if name == "a" and not (address := attribute(element, "href") or "#").startswith("#"):
                spans.addresses.append(address)
            spans.add(element.text, look)
            for child in element:
                self._add(child, spans, look)
                spans.add(child.tail, look)
        if look.is_hidden:
            spans.beside[anchored:] = as_hidden(spans.beside[anchored:])

    def _add_frame(self, frame: Element, spans: Spans) -> None:
        """Its first child is its content. Any other is a preview or a description of it."""
        content = next(iter(frame), frame)
        name = local_name(content)
        path = posixpath.normpath(posixpath.join(self._folder, attribute(content, "href") or "."))
        if name == "image":
            data = self._package.read(path) if path in self._package else b""
            data = data or base64.b64decode(content.findtext("{*}binary-data") or "")
            spans.beside += [Picture(data, _size(frame)), *self._on(PLAIN, content)]
        elif name == "object":
            self._add_object(content, path, spans)
        elif name in ("plugin", "applet", "floating-frame"):
            spans.beside.append(Unread(say("audio, video and frames")))
        elif attribute(frame, "class") == "title":
            spans.beside.insert(0, Paragraph(flatten(self.blocks(frame), spans.beside), heading_level=1))
        else:
            spans.beside += self._on(self.under_frames, frame)

    def _add_object(self, element: Element, folder: str, spans: Spans) -> None:
        """A formula, a chart or a spreadsheet."""
        is_apart = len(folder) > len(self._folder or ".")
        root = self._package.xml(f"{folder}/content.xml") if is_apart else element.find("{*}math")
        if root is None:
            spans.beside.append(MISSING)
        elif local_name(root) == "math":
            spans.add(mathml_text(root))
        else:
            reader = Reader(self._package, folder)
            reader.styles.learn([root])
            spans.beside += (block for body in root.iterfind("{*}body") for block in reader.blocks(body))


def _is_hidden(element: Element) -> bool:
    return any((key.rpartition("}")[2], value) in _HIDING for key, value in element.items())


def _count(element: Element, what: str) -> int:
    return min(integer(attribute(element, f"number-{what}"), 1), MAX_SPAN)


def _size(frame: Element) -> tuple[float, float] | None:
    width, height = (points(attribute(frame, side)) for side in ("width", "height"))
    return (width, height) if width and height else None
