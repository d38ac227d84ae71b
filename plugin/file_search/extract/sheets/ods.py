"""OpenDocument spreadsheets, which store each cell's text as it is shown, beside its value."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import groupby

from file_search.extract.model.grid import MAX_COLUMNS, Area, Range, Style
from file_search.extract.office.blocks import Block, Note, Paragraph, flatten
from file_search.extract.office.opendocument import Reader
from file_search.extract.office.package import Element, Package, attribute, integer, local_name, stream_xml
from file_search.extract.office.spans import PLAIN, is_meaningful, styled
from file_search.extract.sheets.cell_formats import of_text, unit_of
from file_search.extract.sheets.formulas import summed_by
from file_search.extract.sheets.number_formats import general, marks_sign
from file_search.extract.sheets.sheets import Sheet, SheetRow, Texts, areas_in, cell_name, sheet_row

_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d?)M(\d\d?)")
# Tables and filters follow the sheets, as `table:target-range-address="Sales.A1:Sales.D9"`.
_DATABASE_RANGE = re.compile(rb"<table:database-range [^<>]*+>")
_RANGE_ADDRESS = re.compile(r"""target-range-address="'?([^"]*?)'?\.([A-Z]++\d++):[^"]*\.([A-Z]++\d++)\"""")
_FORMULA_MARKS = re.compile(r"^\w++:=|\[\.|(?<=:)\.|\]")
_PARTS = ("automatic-styles", "shapes", "table-column", "table-row", "table")
_MAX_ROWS = 1_048_576


def sheets(package: Package) -> Iterator[Sheet]:
    reader, content = Reader(package), package.read("content.xml")
    reader.styles.learn([styles := package.xml("styles.xml")])
    ranges, frozen_rows = list(_ranges(content)), dict(_frozen_rows(package.xml("settings.xml")))
    for table, parts in groupby(stream_xml(content, *_PARTS), key=_table_of):
        if table is None:
            reader.styles.learn(parts)
            continue
        sheet = Sheet(attribute(table, "name") or "")
        settings = reader.styles.settings(attribute(table, "style-name"))
        sheet.is_hidden = settings.get("display") == "false"
        sheet.ranges = [found for name, found in ranges if name == sheet.name]
        sheet.frozen_rows = frozen_rows.get(sheet.name, 0)
        sheet.rows = _SheetReader(sheet, reader).rows(parts)
        sheet.beside.append(_printed_margins(styles, settings.get("master-page-name")))
        yield sheet


def _table_of(element: Element) -> Element | None:
    return element if local_name(element) == "table" else next(element.iterancestors("{*}table"), None)


def _ranges(content: bytes) -> Iterator[tuple[str, Range]]:
    for tag in _DATABASE_RANGE.findall(content):
        if address := _RANGE_ADDRESS.search(unescape(tag.decode(errors="replace"))):
            for area in areas_in(f"{address[2]}:{address[3]}"):
                yield address[1], Range(area, header_rows=int(b'contains-header="false"' not in tag))


def _frozen_rows(settings: Element | None) -> Iterator[tuple[str | None, int]]:
    for view in () if settings is None else settings.iter("{*}config-item-map-entry"):
        items = {attribute(item, "name"): item.text for item in view}
        if items.get("VerticalSplitMode") == "2":
            yield attribute(view, "name"), integer(items.get("VerticalSplitPosition"), 0)


def _printed_margins(styles: Element | None, page: str | None) -> Iterator[Block]:
    """Without their fields, nor the "Page" that every sheet has before its number."""
    for master in () if styles is None else styles.iter("{*}master-page"):
        for margin in master if attribute(master, "name") == page else ():
            for paragraph in () if attribute(margin, "display") == "false" else margin.iter("{*}p"):
                text = "".join(paragraph.xpath("text() | *[local-name() = 'span']/text()"))
                if text.strip(" /,()-") not in ("", "Page"):
                    yield Paragraph(text)


class _SheetReader:
    def __init__(self, sheet: Sheet, reader: Reader) -> None:
        self._sheet = sheet
        self._reader = reader
        self._column_styles: list[str | None] = []

    def rows(self, parts: Iterable[Element]) -> Iterator[SheetRow]:
        sheet, number = self._sheet, 1
        for part in parts:
            settings = _settings(part)
            is_hidden = settings.get("visibility", "visible") != "visible"
            if local_name(part) == "shapes":
                sheet.beside.append(list(self._reader.blocks(part)))
            elif local_name(part) == "table-column":
                first = len(self._column_styles)
                count = min(integer(settings.get("number-columns-repeated"), 1), MAX_COLUMNS - first)
                self._column_styles += [settings.get("default-cell-style-name")] * count
                if is_hidden:
                    sheet.hide_columns(first, first + count - 1)
            elif local_name(part) == "table-row":
                count = integer(settings.get("number-rows-repeated"), 1)
                row, groups = (
                    sheet_row(number, self._cells(number, part)),
                    list(map(local_name, part.iterancestors())),
                )
                for repeat in range(number, min(number + count, _MAX_ROWS + 1)) if row.cells else ():
                    sheet.describe_row(repeat, is_hidden, groups.count("table-row-group"))
                    if "table-header-rows" in groups:
                        sheet.header_rows.append(repeat)
                    yield row._replace(number=repeat)
                number += count

    def _cells(self, number: int, row: Element) -> Iterator[tuple[int, Texts, Style]]:
        sheet, column = self._sheet, 0
        for cell in row:
            settings = _settings(cell)
            count = integer(settings.get("number-columns-repeated"), 1)
            stored = _stored(settings)
            shown = _shown(cell, self._reader, sheet, number, column) if len(cell) else ""
            if formula := settings.get("formula"):
                sheet.add_sum(number, column, summed_by(_FORMULA_MARKS.sub("", formula).replace(";", ",")))
            if local_name(cell) == "table-cell" and (shown or stored):
                for repeat in range(column, min(column + count, MAX_COLUMNS)):
                    yield repeat, *self._styled(shown or stored, stored, settings, repeat)
                if "number-rows-spanned" in settings or "number-columns-spanned" in settings:
                    rows, columns = (
                        integer(settings.get(f"number-{axis}-spanned"), 1) for axis in ("rows", "columns")
                    )
                    sheet.merged[number].append(Area(number, column, number + rows - 1, column + columns - 1))
            elif formula and not len(cell) and "value-type" not in settings:
                sheet.uncalculated += 1
            column += count

    def _styled(self, shown: str, stored: str, settings: dict[str, str], column: int) -> tuple[Texts, Style]:
        name = settings.get("style-name") or next(iter(self._column_styles[column : column + 1]), None)
        style, look = self._reader.styles.cell_style(name), self._reader.styles.named_look(name, PLAIN)
        if "value" in settings and shown != stored:
            if (
                stored.startswith("-")
                and not marks_sign(shown)
                and any(digit in shown for digit in "123456789")
            ):
                shown = f"-{shown}"
            style = style._replace(unit=unit_of(shown))
        if look is not PLAIN and is_meaningful(look):
            shown = styled(shown, look)
        if not stored:
            return of_text(shown), style
        return (shown, "", "") if shown == stored else (shown, stored, f" {stored}"), style


def _settings(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def _shown(cell: Element, reader: Reader, sheet: Sheet, row: int, column: int) -> str:
    """Its own paragraphs. Comments and shapes that it anchors go beside the rows."""
    if len(cell) == 1 and not len(cell[0]) and local_name(cell[0]) == "p":
        return cell[0].text or ""
    beside: list[Block] = []
    name = cell_name(row, column)
    text = flatten(reader.blocks(cell.findall("{*}p")), beside)
    beside += reader.blocks([child for child in cell if local_name(child) != "p"])
    sheet.beside.append(
        [Note(f"[{name}] {block.text}") if isinstance(block, Note) else block for block in beside]
    )
    return text


def _stored(settings: dict[str, str]) -> str:
    if "date-value" in settings:
        return settings["date-value"].replace("T", " ")[:19].removesuffix(" 00:00:00")
    if time := _DURATION.match(settings.get("time-value", "")):
        return f"{time[1]}{int(time[2]):02}:{int(time[3]):02}:{int(time[4]):02}"
    if "boolean-value" in settings:
        return settings["boolean-value"].upper()
    try:
        return general(float(settings["value"])) if "value" in settings else ""
    except ValueError:
        return ""
