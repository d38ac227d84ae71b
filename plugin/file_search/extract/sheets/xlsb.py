"""Excel's binary workbooks: the parts of an .xlsx, written as records. The layouts are those of [MS-XLSB]."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from file_search.extract.office.blocks import Block, Paragraph, note
from file_search.extract.office.drawings import shape_blocks
from file_search.extract.office.package import Package
from file_search.extract.office.parts import Part
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.sheets import ERRORS, Area, Numbers, Row, Sheet, cell_name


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
    FORMAT = 44
    STYLE = 47
    RICH_TEXT = 62
    BOOK_PROPERTIES = 153
    SHEET = 156
    MERGE = 176
    LINK = 494
    CELL_STYLES = 617
    COMMENT = 635
    COMMENT_TEXT = 637


_NO_TEXT = 0xFFFFFFFF


def sheets(package: Package, out: Writer) -> Iterator[Sheet]:
    book = Part(package, package.main_part)
    records = list(_records(book))
    from_1904 = any(kind == _Record.BOOK_PROPERTIES and body[0] & 1 for kind, body in records)
    numbers = Numbers((code for part in book.related("styles") for code in _codes(part)), from_1904)
    strings = [
        _text(body, 1)[0]
        for part in book.related("sharedStrings")
        for kind, body in _records(part)
        if kind == _Record.STRING
    ]
    entries = [body for kind, body in records if kind == _Record.SHEET]
    out.whole_size = f"{len(entries):,} sheets" if len(entries) > 1 else None
    for entry in entries:
        link, end = _text(entry, 8)
        sheet = Sheet(_text(entry, end)[0])
        if link in book.links:
            sheet.rows = _rows(sheet, Part(package, book.links[link][1]), strings, numbers)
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


def _codes(styles: Part) -> Iterator[str]:
    """The format code of each style that a cell may have."""
    declared, is_of_cells = {}, False
    for kind, body in _records(styles):
        if kind == _Record.FORMAT:
            declared[int.from_bytes(body[:2], "little")] = _text(body, 2)[0]
        elif kind == _Record.CELL_STYLES:
            is_of_cells = True
        elif kind == _Record.STYLE and is_of_cells:
            yield format_code(int.from_bytes(body[2:4], "little"), declared)


def _rows(sheet: Sheet, part: Part, strings: list[str], numbers: Numbers) -> Iterator[Row]:
    for kind, body in _records(part):
        if kind in (_Record.MERGE, _Record.LINK):
            top, bottom, left, right = struct.unpack_from("<4I", body)
            if kind == _Record.MERGE:
                sheet.merged[top + 1].append(Area(top + 1, left, bottom + 1, right))
            elif link := part.links.get(_text(body, 16)[0]):
                sheet.links[top + 1].append((left, link[1]))
    sheet.beside.append(_floating(part))
    row, column = Row(0), -1
    for kind, body in _records(part):
        if _Record.SHORT_BLANK <= kind <= _Record.SHORT_SHARED_TEXT:  # The same cells, less their column.
            kind, body = kind - _Record.SHORT_BLANK + _Record.BLANK, struct.pack("<I", column + 1) + body
        if kind == _Record.ROW:
            yield row
            row, column = Row(struct.unpack_from("<I", body)[0] + 1), -1
        elif _Record.BLANK <= kind <= _Record.FORMULA_ERROR or kind == _Record.RICH_TEXT:
            column, style = struct.unpack_from("<IH", body)
            if isinstance(value := _value(kind, body[8:], strings), str):
                row.put(column, value)
            else:
                numbers.put(row, column, value, style)
    yield row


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
            _, top, _, left = struct.unpack_from("<4I", body)
            cell = cell_name(top + 1, left)
        elif kind == _Record.COMMENT_TEXT:
            yield from note(cell, [Paragraph(_text(body, 1)[0])])
    for drawing in sheet.related("drawing"):
        yield from shape_blocks(drawing.root, drawing)
