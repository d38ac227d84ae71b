"""Writes the sheets of any kind of workbook, and owns up to what is damaged or was never calculated."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from xlrd import XLRDError

from file_search.errors import Remark
from file_search.extract.model.document import Document, Table
from file_search.extract.model.hidden import hide
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office import opendocument, parts
from file_search.extract.office.blocks import Block, Paragraph, TableBlock
from file_search.extract.office.package import Package
from file_search.extract.office.writer import Writer
from file_search.extract.sheets import ods, xls, xlsb, xlsx
from file_search.extract.sheets.lines import add_rows
from file_search.extract.sheets.sheets import LikeRows, Sheet
from file_search.text.wording import listed, say

_DEFAULT_NAME = re.compile(r"(?:Sheet|Feuil|Feuille) ?\d*")
_NAMES_SHOWN = 3
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, SyntaxError, struct.error, ValueError, LookupError),
    *(XLRDError, AssertionError, OverflowError),  # xlrd asserts what a file must hold.
)
_Item = TypeVar("_Item")


def read(data: bytes, options: ExtractOptions) -> Document:
    out = Writer(options)
    package = Package(data, options) if data.startswith(b"PK") else None
    if package is None:
        format, sheets = "xls", xls.sheets(data, out)
    elif "content.xml" in package:
        opendocument.embed_objects(package, out)
        format, sheets = "ods", ods.sheets(package)
    else:
        parts.embed_objects(package, out)
        format, sheets = "xlsx", (xlsb if package.main_part.endswith(".bin") else xlsx).sheets(package, out)
    damaged, uncalculated = [], []
    for sheet in sheets:
        if out.is_full:
            break
        if not _add_sheet(sheet, out):
            damaged.append(sheet.name)
        if sheet.uncalculated:
            uncalculated.append(sheet.name)
    if damaged:
        message = say(
            "It is damaged, and not all of {sheets} was searched. Save it again.", sheets=_named(damaged)
        )
        out.remarks.append(Remark("unreadable", message))
    if uncalculated:
        message = say(
            "Formulas in {sheets} have no stored value, and their cells were left empty. "
            "Open it in a spreadsheet and save it again.",
            sheets=_named(uncalculated),
        )
        out.remarks.append(Remark("skipped", message))
    return out.finish(format, title=package.title if package else None)


def _add_sheet(sheet: Sheet, out: Writer) -> bool:
    """Whether it was read to its end. Every line of it belongs to a Table, which names the sheet."""
    is_whole = True

    def until_damage(items: Iterable[_Item]) -> Iterator[_Item]:
        nonlocal is_whole
        try:
            yield from items
        except _DAMAGE:
            is_whole = False

    rows = (row for row in until_damage(sheet.rows) if isinstance(row, LikeRows) or any(map(any, row.cells)))
    first_rows = list(islice(rows, 1))
    if first_rows or not _DEFAULT_NAME.fullmatch(sheet.name):
        _add_lines([Paragraph(sheet.name, heading_level=1)], sheet, out)
    add_rows(sheet, chain(first_rows, rows), out)
    # A chart's figures are those of the cells.
    beside = (block for block in until_damage(chain(*sheet.beside)) if not isinstance(block, TableBlock))
    _add_lines(beside, sheet, out)
    return is_whole


def _add_lines(blocks: Iterable[Block], sheet: Sheet, out: Writer) -> None:
    first = out.next_line
    out.write(blocks)
    if sheet.is_hidden:
        out.lines[first - 1 :] = map(hide, out.lines[first - 1 :])
    if out.next_line > first:
        out.tables.append(Table(first, out.next_line - 1, sheet=sheet.name))


def _named(sheets: list[str]) -> str:
    names = listed([repr(name[:60]) for name in sheets[:_NAMES_SHOWN]], len(sheets))
    return say("its {count:sheet|sheets} {names}", count=len(sheets), names=names)
