"""Excel's binary workbooks: the parts of an .xlsx, written as records. The layouts are those of [MS-XLSB]."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from file_search.extract.model.grid import Area, Range, Style
from file_search.extract.office.blocks import Block, Paragraph, note
from file_search.extract.office.drawings import shape_blocks
from file_search.extract.office.package import Package
from file_search.extract.office.parts import Part
from file_search.extract.office.spans import PLAIN, POSITIONS, Look
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.cell_formats import GENERAL, REGULAR_WEIGHT, CellFormat, rich_text
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.formulas import summed_by_tokens
from file_search.extract.sheets.sheets import ERRORS, Sheet, SheetRow, Texts, cell_name, sheet_row
from file_search.extract.sheets.xlsx_sheet import printed_margin


class _Record(IntEnum):
    ROW = 0
    BLANK = 1
    PACKED_NUMBER = 2
    ERROR = 3
    BOOLEAN = 4
    NUMBER = 5
    TEXT = 6
    SHARED_TEXT = 7
    FORMULA_TEXT = 8
    FORMULA_NUMBER = 9
    FORMULA_BOOLEAN = 10
    FORMULA_ERROR = 11
    SHORT_BLANK = 12
    SHORT_SHARED_TEXT = 18
    STRING = 19
    FONT = 43
    FORMAT = 44
    FILL = 45
    STYLE = 47
    COLUMNS = 60
    RICH_TEXT = 62
    PANE = 151
    BOOK_PROPERTIES = 153
    SHEET = 156
    FILTER = 161
    MERGE = 176
    TABLE = 343
    PRINTED_MARGINS = 479
    LINK = 494
    CELL_STYLES = 617
    COMMENT = 635
    COMMENT_TEXT = 637


_NO_TEXT = 0xFFFFFFFF


def sheets(package: Package, out: Writer) -> Iterator[Sheet]:
    book = Part(package, package.main_part)
    records = list(_records(book))
    from_1904 = any(kind == _Record.BOOK_PROPERTIES and body[0] & 1 for kind, body in records)
    formats = dict(enumerate(one for part in book.related("styles") for one in _formats(part, from_1904)))
    looks = dict(enumerate(look for part in book.related("styles") for look, _ in _fonts(part)))
    strings = [
        _shared_text(body, looks)
        for part in book.related("sharedStrings")
        for kind, body in _records(part)
        if kind == _Record.STRING
    ]
    entries = [body for kind, body in records if kind == _Record.SHEET]
    out.whole_size = f"{len(entries):,} sheets" if len(entries) > 1 else None
    for entry in entries:
        link, end = _text(entry, 8)
        sheet = Sheet(_text(entry, end)[0], is_hidden=bool(entry[0]))
        if link in book.links:
            sheet.rows = _rows(sheet, Part(package, book.links[link][1]), strings, formats)
        yield sheet


def _records(part: Part) -> Iterator[tuple[int, bytes]]:
    """Each record's kind and content. Its kind and its size are written seven bits a byte."""
    data, position = part.package.read(part.name), 0
    while position < len(data):
        kind, position = _varint(data, position)
        size, position = _varint(data, position)
        yield kind, data[position : position + size]
        position += size


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for shift in (0, 7, 14, 21):
        byte, position = data[position], position + 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value, position


def _text(body: bytes, start: int) -> tuple[str, int]:
    """The string at `start`, and where it ends."""
    (length,) = struct.unpack_from("<I", body, start)
    end = start + 4 + (0 if length == _NO_TEXT else 2 * length)
    return body[start + 4 : end].decode("utf-16-le", "replace"), end


def _shared_text(body: bytes, looks: dict[int, Look]) -> str:
    text, end = _text(body, 1)
    if not body[0] & 1:
        return text
    (count,) = struct.unpack_from("<I", body, end)
    return rich_text(text, struct.iter_unpack("<2H", body[end + 4 : end + 4 + 4 * count]), looks)


def _fonts(styles: Part) -> Iterator[tuple[Look, bool]]:
    """Each font's look, and whether it is bold."""
    for kind, body in _records(styles):
        if kind == _Record.FONT:
            flags, weight, position = struct.unpack_from("<2x3H", body)
            look = Look(_text(body, 21)[0], POSITIONS.get(position, "baseline"), is_struck=bool(flags & 8))
            yield look, weight > REGULAR_WEIGHT


def _formats(styles: Part, from_1904: bool) -> Iterator[CellFormat]:
    """Each format that a cell may have."""
    declared, is_of_cells = {}, False
    fonts = dict(enumerate(_fonts(styles)))
    are_filled: dict[int, bool] = {}
    for kind, body in _records(styles):
        if kind == _Record.FORMAT:
            declared[int.from_bytes(body[:2], "little")] = _text(body, 2)[0]
        elif kind == _Record.FILL:
            are_filled[len(are_filled)] = bool(body[0])
        elif kind == _Record.CELL_STYLES:
            is_of_cells = True
        elif kind == _Record.STYLE and is_of_cells:
            code, font, fill, indent = struct.unpack_from("<2x3H3xB", body)
            look, is_bold = fonts.get(font, (PLAIN, False))
            style = Style(is_bold, indent, str(fill) if are_filled.get(fill) else "")
            yield CellFormat(format_code(code, declared), from_1904, look, style)


def _rows(sheet: Sheet, part: Part, strings: list[str], formats: dict[int, CellFormat]) -> Iterator[SheetRow]:
    for described in (part, *part.related("table")):
        _describe(sheet, described)
    sheet.beside.append(_floating(part))
    number, column = 0, -1
    cells: list[tuple[int, Texts, Style]] = []
    for kind, body in _records(part):
        if _Record.SHORT_BLANK <= kind <= _Record.SHORT_SHARED_TEXT:  # The same cells, less their column.
            kind, body = kind - _Record.SHORT_BLANK + _Record.BLANK, struct.pack("<I", column + 1) + body
        if kind == _Record.ROW:
            yield sheet_row(number, cells)
            index, flags = struct.unpack_from("<I7xB", body)
            number, column, cells = index + 1, -1, []
            sheet.describe_row(number, is_hidden=bool(flags & 16), outline_level=flags & 7)
        elif _Record.BLANK <= kind <= _Record.FORMULA_ERROR or kind == _Record.RICH_TEXT:
            column, position = struct.unpack_from("<IH", body)
            format, value = formats.get(position, GENERAL), _value(kind, body[8:], strings)
            cells.append(
                (column, format.text(value) if isinstance(value, str) else format.number(value), format.style)
            )
            if kind == _Record.FORMULA_NUMBER:
                tokens = body[22 : 22 + int.from_bytes(body[18:22], "little")]
                sheet.add_sum(number, column, summed_by_tokens(tokens, "I"))
    yield sheet_row(number, cells)


def _describe(sheet: Sheet, part: Part) -> None:
    for kind, body in _records(part):
        if kind < _Record.COLUMNS:
            continue
        if kind == _Record.MERGE:
            sheet.merged[(area := _area(body)).top].append(area)
        elif kind == _Record.LINK and (link := part.links.get(_text(body, 16)[0])):
            sheet.links[(area := _area(body)).top].append((area.left, link[1]))
        elif kind == _Record.COLUMNS and body[16] & 1:
            sheet.hide_columns(*struct.unpack_from("<2I", body))
        elif kind == _Record.PANE and body[28] & 3:
            sheet.frozen_rows = int(struct.unpack_from("<8xd", body)[0])
        elif kind == _Record.TABLE:
            sheet.ranges.append(Range(_area(body), *struct.unpack_from("<24x2I", body)))
            return  # Its own filter follows.
        elif kind == _Record.FILTER:
            sheet.ranges.append(Range(_area(body)))
        elif kind == _Record.PRINTED_MARGINS:
            header, end = _text(body, 2)
            sheet.beside.append([printed_margin(header), printed_margin(_text(body, end)[0])])


def _area(body: bytes) -> Area:
    top, bottom, left, right = struct.unpack_from("<4I", body)
    return Area(top + 1, left, bottom + 1, right)


def _value(kind: int, body: bytes, strings: list[str]) -> str | float:
    match kind:
        case _Record.BLANK:
            return ""
        case _Record.PACKED_NUMBER:
            # Two flags, then 30 bits: an integer, or the high end of a float. It may count hundredths.
            (bits,) = struct.unpack_from("<i", body)
            value = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
            return float(value) / (100 if bits & 1 else 1)
        case _Record.NUMBER | _Record.FORMULA_NUMBER:
            return float(struct.unpack_from("<d", body)[0])
        case _Record.SHARED_TEXT:
            return strings[int.from_bytes(body[:4], "little")]
        case _Record.BOOLEAN | _Record.FORMULA_BOOLEAN:
            return "TRUE" if body[0] else "FALSE"
        case _Record.ERROR | _Record.FORMULA_ERROR:
            return ERRORS.get(body[0], "#N/A")
    return _text(body, 1 if kind == _Record.RICH_TEXT else 0)[0]


def _floating(sheet: Part) -> Iterator[Block]:
    cell = ""
    for kind, body in (record for part in sheet.related("comments") for record in _records(part)):
        if kind == _Record.COMMENT:
            cell = cell_name(*_area(body[4:])[:2])
        elif kind == _Record.COMMENT_TEXT:
            yield from note(cell, [Paragraph(_text(body, 1)[0])])
    for drawing in sheet.related("drawing"):
        yield from shape_blocks(drawing.root, drawing)
