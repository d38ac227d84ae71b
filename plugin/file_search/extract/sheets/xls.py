"""Excel 97-2003 workbooks, through xlrd."""

import io
import re
import struct
from collections.abc import Iterator
from typing import Any

import xlrd
from xlrd.biffh import unpack_unicode

from file_search.extract.model.builder import needs_password
from file_search.extract.model.grid import Area, Style
from file_search.extract.office.blocks import Paragraph, Unread, note
from file_search.extract.office.spans import PLAIN, POSITIONS, Look
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.cell_formats import GENERAL, REGULAR_WEIGHT, CellFormat, of_text, rich_text
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.formulas import summed_by_tokens
from file_search.extract.sheets.sheets import ERRORS, Sheet, SheetRow, cell_name, sheet_row
from file_search.extract.sheets.xlsx_sheet import printed_margin

# The start of an Obj record whose type is a rectangle, an oval, a chart, a text box, a picture or a shape.
_DRAWN_OBJECT = re.compile(rb"\x5d\0..\x15\0\x12\0[\x02\x03\x05\x06\x08\x1e]\0", re.DOTALL)
# xlrd gives these numbers codes of its own, in American order.
_VIEWERS_FORMATS = (14, 22)
_EXCEL_97 = 80
_FORMULA, _END_OF_SHEET, _PRINTED_MARGINS = 0x06, 0x0A, (0x14, 0x15)


def sheets(data: bytes, out: Writer) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise needs_password() from error
        raise
    if _DRAWN_OBJECT.search(data):
        out.write([Unread("the charts, text boxes, pictures and objects on its sheets")])
    declared = {
        key: format.format_str for key, format in book.format_map.items() if key not in _VIEWERS_FORMATS
    }
    fonts = dict(enumerate(map(_look, book.font_list)))
    formats = {
        position: CellFormat(
            format_code(format.format_key, declared),
            book.datemode == 1,
            fonts.get(format.font_index, PLAIN),
            Style(
                bold=format.font_index in fonts and book.font_list[format.font_index].weight > REGULAR_WEIGHT,
                indent=format.alignment.indent_level,
                fill=str(format.background.pattern_colour_index) if format.background.fill_pattern else "",
            ),
        )
        for position, format in enumerate(book.xf_list)
    }
    out.whole_size = f"{book.nsheets:,} sheets" if book.nsheets > 1 else None
    for position, name in enumerate(book.sheet_names()):
        sheet = Sheet(name)
        sheet.rows = _rows(sheet, book, position, formats, fonts)
        yield sheet


def _rows(
    sheet: Sheet, book: Any, position: int, formats: dict[int, CellFormat], fonts: dict[int, Look]
) -> Iterator[SheetRow]:
    source = book.sheet_by_index(position)
    book.unload_sheet(position)
    _describe(sheet, source)
    _read_records(sheet, book, position)
    for index in range(source.nrows):
        cells = []
        for column, (kind, value) in enumerate(
            zip(source.row_types(index), source.row_values(index), strict=True)
        ):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            format = formats.get(source.cell_xf_index(index, column), GENERAL)
            if kind == xlrd.XL_CELL_TEXT:
                runs = source.rich_text_runlist_map.get((index, column))
                texts = of_text(rich_text(value, runs, fonts)) if runs else format.text(value)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                texts = of_text("TRUE" if value else "FALSE")
            elif kind == xlrd.XL_CELL_ERROR:
                texts = of_text(ERRORS.get(value, "#N/A"))
            else:
                texts = format.number(float(value))
            cells.append((column, texts, format.style))
        yield sheet_row(index + 1, cells)


def _describe(sheet: Sheet, source: Any) -> None:
    sheet.is_hidden = bool(source.visibility)
    sheet.frozen_rows = source.horz_split_pos if source.panes_are_frozen else 0
    sheet.hidden_columns.update(column for column, about in source.colinfo_map.items() if about.hidden)
    for index, about in source.rowinfo_map.items():
        sheet.describe_row(index + 1, about.hidden, about.outline_level)
    for top, below, left, beyond in source.merged_cells:
        sheet.merged[top + 1].append(Area(top + 1, left, below, beyond - 1))
    for link in source.hyperlink_list:
        if isinstance(link.url_or_path, str):
            sheet.links[link.frowx + 1].append((link.fcolx, link.url_or_path))
    for (top, left), comment in sorted(source.cell_note_map.items()):
        sheet.beside.append(note(cell_name(top + 1, left), [Paragraph(comment.text)]))


def _read_records(sheet: Sheet, book: Any, position: int) -> None:
    """Formulas and printed headers, which xlrd passes over."""
    offset, kind = book._sh_abs_posn[position], None
    while book.biff_version >= _EXCEL_97 and kind != _END_OF_SHEET:
        kind, size = struct.unpack_from("<2H", book.mem, offset)
        start, offset = offset + 4, offset + 4 + size
        if kind == _FORMULA:
            row, column, length = struct.unpack_from("<2H16xH", book.mem, start)
            sheet.add_sum(row + 1, column, summed_by_tokens(book.mem[start + 22 : start + 22 + length], "H"))
        elif kind in _PRINTED_MARGINS and size:
            sheet.beside.append([printed_margin(unpack_unicode(book.mem[start:offset], 0))])


def _look(font: Any) -> Look:
    return Look(font.name, POSITIONS.get(font.escapement, "baseline"), bool(font.struck_out))
