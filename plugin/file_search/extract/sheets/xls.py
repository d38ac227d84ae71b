"""Excel 97-2003 workbooks, through xlrd."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from file_search.extract.model.builder import needs_password
from file_search.extract.office.blocks import Paragraph, Unread, note
from file_search.extract.office.spans import PLAIN, POSITIONS, Look, Spans, is_meaningful, styled
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.sheets import ERRORS, Area, Numbers, Row, Sheet, cell_name

# The start of an Obj record whose type is a rectangle, an oval, a chart, a text box, a picture or a shape.
_DRAWN_OBJECT = re.compile(rb"\x5d\0..\x15\0\x12\0[\x02\x03\x05\x06\x08\x1e]\0", re.DOTALL)
# xlrd gives these numbers codes of its own, in American order.
_VIEWERS_FORMATS = (14, 22)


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
    numbers = Numbers((format_code(style.format_key, declared) for style in book.xf_list), book.datemode == 1)
    out.whole_size = f"{book.nsheets:,} sheets" if book.nsheets > 1 else None
    for position, name in enumerate(book.sheet_names()):
        sheet = Sheet(name)
        sheet.rows = _rows(sheet, book, position, numbers)
        yield sheet


def _rows(sheet: Sheet, book: Any, position: int, numbers: Numbers) -> Iterator[Row]:
    source = book.sheet_by_index(position)
    book.unload_sheet(position)
    for top, below, left, beyond in source.merged_cells:
        sheet.merged[top + 1].append(Area(top + 1, left, below, beyond - 1))
    for link in source.hyperlink_list:
        if isinstance(link.url_or_path, str):
            sheet.links[link.frowx + 1].append((link.fcolx, link.url_or_path))
    for (top, left), comment in sorted(source.cell_note_map.items()):
        sheet.beside.append(note(cell_name(top + 1, left), [Paragraph(comment.text)]))
    fonts = dict(enumerate(map(_look, book.font_list)))
    styles = enumerate(fonts.get(style.font_index, PLAIN) for style in book.xf_list)
    looks = {style: look for style, look in styles if is_meaningful(look)}
    for index in range(source.nrows):
        row = Row(index + 1)
        for column, (kind, value) in enumerate(
            zip(source.row_types(index), source.row_values(index), strict=True)
        ):
            if kind == xlrd.XL_CELL_TEXT:
                runs = source.rich_text_runlist_map.get((index, column))
                look = looks.get(source.cell_xf_index(index, column))
                row.put(column, _rich_text(value, runs, fonts) if runs else styled(value, look))
            elif kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                numbers.put(row, column, float(value), source.cell_xf_index(index, column))
            elif kind == xlrd.XL_CELL_BOOLEAN:
                row.put(column, "TRUE" if value else "FALSE")
            elif kind == xlrd.XL_CELL_ERROR:
                row.put(column, ERRORS.get(value, "#N/A"))
        yield row


def _look(font: Any) -> Look:
    return Look(font.name, POSITIONS.get(font.escapement, "baseline"), bool(font.struck_out))


def _rich_text(text: str, runs: list[tuple[int, int]], fonts: dict[int, Look]) -> str:
    spans = Spans()
    for (start, font), (end, _) in pairwise([(0, -1), *runs, (len(text), -1)]):
        spans.add(text[start:end], fonts.get(font, PLAIN))
    return spans.text
