"""OpenDocument spreadsheets, which store each cell's text as it is shown, beside its value."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from file_search.extract.office.blocks import Block, Note, flatten
from file_search.extract.office.opendocument import Reader
from file_search.extract.office.package import Element, Package, attribute, integer, local_name, stream_xml
from file_search.extract.sheets.number_formats import general, marks_sign
from file_search.extract.sheets.sheets import MAX_COLUMNS, Area, Row, Sheet, cell_name

_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d?)M(\d\d?)")
_MAX_ROWS = 1_048_576


def sheets(package: Package) -> Iterator[Sheet]:
    reader = Reader(package)
    reader.styles.learn([package.xml("styles.xml")])
    elements = stream_xml(package.read("content.xml"), "automatic-styles", "shapes", "table-row", "table")
    for table, parts in groupby(elements, key=_table_of):
        if table is None:
            reader.styles.learn(parts)
        else:
            sheet = Sheet(attribute(table, "name") or "")
            sheet.rows = _rows(sheet, parts, reader)
            yield sheet


def _table_of(element: Element) -> Element | None:
    return element if local_name(element) == "table" else next(element.iterancestors("{*}table"), None)


def _rows(sheet: Sheet, parts: Iterable[Element], reader: Reader) -> Iterator[Row]:
    number = 1
    for part in parts:
        if local_name(part) == "shapes":
            sheet.beside.append(list(reader.blocks(part)))
        elif local_name(part) == "table-row":
            count = integer(attribute(part, "number-rows-repeated"), 1)
            row = _row(number, part, sheet, reader)
            for repeat in range(number, min(number + count, _MAX_ROWS + 1)) if row.shown else ():
                copy = Row(repeat)
                copy.shown, copy.stored = list(row.shown), list(row.stored)
                yield copy
            number += count


def _row(number: int, element: Element, sheet: Sheet, reader: Reader) -> Row:
    row, column = Row(number), 0
    for cell in element:
        settings = {key.rpartition("}")[2]: value for key, value in cell.items()}
        count = integer(settings.get("number-columns-repeated"), 1)
        stored = _stored(settings)
        shown = _shown(cell, reader, sheet, cell_name(number, column)) if len(cell) else ""
        if "value" in settings and stored.startswith("-") and not marks_sign(shown):
            shown = f"-{shown}" if any(digit in shown for digit in "123456789") else shown
        if local_name(cell) == "table-cell" and (shown or stored):
            for repeat in range(column, min(column + count, MAX_COLUMNS)):
                row.put(repeat, shown or stored, stored)
            rows, columns = (
                integer(settings.get(f"number-{axis}-spanned"), 1) for axis in ("rows", "columns")
            )
            if rows > 1 or columns > 1:
                sheet.merged[number].append(Area(number, column, number + rows - 1, column + columns - 1))
        elif "formula" in settings and not len(cell) and "value-type" not in settings:
            sheet.uncalculated += 1
        column += count
    return row


def _shown(cell: Element, reader: Reader, sheet: Sheet, name: str) -> str:
    """Its own paragraphs. Comments and shapes that it anchors go beside the rows."""
    if len(cell) == 1 and not len(cell[0]) and local_name(cell[0]) == "p":
        return cell[0].text or ""
    beside: list[Block] = []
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
