"""What an .xlsx says of a sheet besides its values: merged cells, tables, panes, formulas, comments."""

import re
from collections.abc import Iterator, Mapping

from file_search.extract.model.grid import Area, Range
from file_search.extract.office.blocks import Block, Paragraph, note
from file_search.extract.office.drawings import add_linked
from file_search.extract.office.package import Element, attribute, integer, local_name
from file_search.extract.office.parts import Part
from file_search.extract.office.spans import PLAIN, Spans
from file_search.extract.office.word_styles import restyled
from file_search.extract.sheets.formulas import summed_by
from file_search.extract.sheets.sheets import Sheet, areas_in

TRUE = ("1", "true")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)++")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"#][^"]*+)"[,)]')
_MARGIN_CODE = re.compile(r'&(?:"[^"]*+"?|K[0-9A-F+-]{6}|\d++|.)')
_MARGINS = [f"{pages}{kind}" for kind in ("Header", "Footer") for pages in ("odd", "even", "first")]
# Excel puts a paragraph of its own, for older versions, before a threaded comment.
_THREAD_PREAMBLE_END = "linkid=870924"


class SheetFormulas:
    def __init__(self, sheet: Sheet, doubts_zeros: bool) -> None:
        self._sheet = sheet
        self._doubts_zeros = doubts_zeros
        self._shared: dict[str, tuple[int, int, list[Area]]] = {}
        """A formula that was dragged over other cells is written once: its row, its column and its terms."""

    def add(self, row: int, column: int, formula: str, shared: str | None) -> None:
        terms = summed_by(formula) if formula else []
        if shared and terms:
            self._shared[shared] = row, column, terms
        elif shared in self._shared and not formula:
            first_row, first_column, terms = self._shared[shared]
            down, across = row - first_row, column - first_column
            terms = [
                Area(top + down, left + across, bottom + down, right + across)
                for top, left, bottom, right in terms
            ]
        elif link := _LINK_FORMULA.match(formula):
            self._sheet.links[row].append((column, link[1]))
        self._sheet.add_sum(row, column, terms)

    def lacks_value(self, kind: str | None, value: str | None) -> bool:
        return (not value and kind != "str") or (value == "0" and self._doubts_zeros)

    def may_lack_value(self, row_xml: str) -> bool:
        return "<v></v>" in row_xml or (self._doubts_zeros and "<v>0</v>" in row_xml)


def row_facts(settings: Mapping[str, str]) -> tuple[bool, int]:
    """Whether a row is hidden, and its outline level."""
    return settings.get("hidden") in TRUE, integer(settings.get("outlineLevel"), 0)


def string_text(item: Element) -> str:
    """A string, which may be made of runs. A guide to its pronunciation is no part of it."""
    if len(item) == 1 and not len(only := item[0]):
        return only.text or ""
    spans = Spans()
    for child in item:
        if local_name(child) == "t":
            spans.add(child.text)
        elif local_name(child) == "r":
            spans.add(child.findtext("{*}t"), restyled(PLAIN, child.find("{*}rPr")))
    return spans.text


def unescaped(text: str) -> str:
    """`caf_x00E9_` as `café`. Each escape is a unit of UTF-16, so an emoji takes two."""

    def characters(escapes: re.Match[str]) -> str:
        units = bytes.fromhex(escapes[0].replace("_x", "").replace("_", ""))
        return units.decode("utf-16-be", "replace").replace("\0", " ")

    return _ESCAPES.sub(characters, text) if "_x" in text else text


def describe(sheet: Sheet, root: Element, part: Part) -> None:
    """`root` is the sheet's XML without its rows."""
    for merge in root.iter("{*}mergeCell"):
        for area in areas_in(merge.get("ref", "")):
            sheet.merged[area.top].append(area)
    for link in root.iter("{*}hyperlink"):
        for area in areas_in(link.get("ref", "")):
            sheet.links[area.top] += [(area.left, address) for _, address in part.targets(link) if address]
    for columns in root.iter("{*}col"):
        if columns.get("hidden") in TRUE:
            sheet.hide_columns(integer(columns.get("min"), 1) - 1, integer(columns.get("max"), 0) - 1)
    pane = root.find("{*}sheetViews/{*}sheetView/{*}pane")
    if (attribute(pane, "state") or "").startswith("frozen"):
        sheet.frozen_rows = integer(attribute(pane, "ySplit"), 0)
    for table in (*(one.root for one in part.related("table")), *root.iterfind("{*}autoFilter")):
        counts = integer(table.get("headerRowCount"), 1), integer(table.get("totalsRowCount"), 0)
        sheet.ranges += [Range(area, *counts) for area in areas_in(table.get("ref", ""))]
    sheet.beside.append(_floating(root, part))


def _floating(root: Element, part: Part) -> Iterator[Block]:
    for comments in part.related("comments"):
        for comment in comments.root.iter("{*}comment"):
            text = unescaped(" ".join(map(string_text, comment.iterfind("{*}text"))))
            yield from note(comment.get("ref"), [Paragraph(text.rpartition(_THREAD_PREAMBLE_END)[2].strip())])
    spans = Spans()
    for element in root.iter("{*}*"):
        if local_name(element) not in ("hyperlink", "picture"):  # That picture is the sheet's background.
            add_linked(element, part, spans)
    yield from spans.beside
    margins = (root.findtext(f"{{*}}headerFooter/{{*}}{name}") or "" for name in _MARGINS)
    yield from map(printed_margin, dict.fromkeys(margins))


def printed_margin(code: str) -> Paragraph:
    """A printed page's header or footer, without its codes for fonts, places and page numbers."""
    return Paragraph(" ".join(_MARGIN_CODE.sub(lambda mark: "&" if mark[0] == "&&" else " ", code).split()))
