"""CSV and its kin. Lines stay as they are; this finds the delimiter, and the records that span lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.model.tables import tables_of
from file_search.extract.sheets.delimited_blocks import reads_as_written
from file_search.extract.sheets.delimited_grid import DelimitedGrid, quoted_cell, split_record
from file_search.text.markers import FILLER
from file_search.text.numbers import may_have_decimal_comma

MAX_RECORD_LINES = 200
"""A quote that is still open after this many lines was a stray one, and must not swallow the rows below."""

_DELIMITERS = ("\t", ";", ",", "|")
_SAMPLE_BYTES = 131_072
_SAMPLE_RECORDS = 60


def read(data: bytes, options: ExtractOptions) -> Document:
    readable, records = _unquote(data.decode(), _delimiter(data)[0])
    return _with_tables(Document(text=data, readable=None if readable == data else readable, records=records))


def is_quick(data: bytes) -> bool:
    """Whether `read_quick` serves, which takes less than handing the file to a worker, however large."""
    return reads_as_written(data, _delimiter(data)[0])


def read_quick(data: bytes, options: ExtractOptions) -> Document:
    """As `read`, for a file with nothing to unquote."""
    return _with_tables(Document(text=data))


def _with_tables(document: Document) -> Document:
    tables = tables_of([delimited_grid(document)])
    return replace(document, tables=tuple(table for table in tables if table.header))


def delimited_grid(document: Document) -> DelimitedGrid:
    delimiter, is_declared = _delimiter(document.text)
    return DelimitedGrid(
        data=document.text, document=document, delimiter=delimiter, first_row=1 + is_declared
    )


def _delimiter(data: bytes) -> tuple[str, bool]:
    """The delimiter, and whether the first line names it, as Excel lets it."""
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    if declared := re.match(r'"?sep=([\t !#-/:-@^`|~])"?\n', sample):
        return declared[1], True
    return max(_DELIMITERS, key=lambda one: _regularity(sample, one)), False


def _unquote(text: str, delimiter: str) -> tuple[bytes, tuple[tuple[int, int], ...]]:
    """`text` with each doubled quote made one, and the records that span lines."""
    records: list[tuple[int, int]] = []
    line, position = 1, 0

    def unquote(match: re.Match[str]) -> str:
        nonlocal line, position
        cell = match["cell"]
        if not cell or (breaks := cell.count("\n")) > MAX_RECORD_LINES:
            return match[0]
        if breaks:
            line += text.count("\n", position, match.start("cell"))
            position = match.start("cell")
            first = records.pop()[0] if records and records[-1][1] == line else line
            records.append((first, line + breaks))
        return match["plain"] + '"' + cell[1:-1].replace('""', '"' + FILLER) + '"'

    # Cells that are only wrapped in quotes are passed over by the pattern: some files have millions.
    cell = quoted_cell(delimiter).pattern
    wrapped = cell.replace('(?:[^"]++|"")*+', r'[^"\n]*+')
    pattern = re.compile(rf'(?P<plain>(?:[^"]*+{wrapped})*+[^"]*+)(?:(?P<cell>{cell})|"|\Z)')
    return pattern.sub(unquote, text).encode(), tuple(records)


def _first_rows(sample: str, delimiter: str) -> Iterator[list[str]]:
    masked = quoted_cell(delimiter).sub(lambda cell: "x" * len(cell[0]), sample)
    position = 0
    for record in masked.split("\n", _SAMPLE_RECORDS)[:-1]:
        yield split_record(sample[position : (position := position + len(record) + 1)], delimiter)


def _regularity(sample: str, delimiter: str) -> int:
    """How many records this delimiter cuts into the same number of cells."""
    rows = list(_first_rows(sample, delimiter))
    are_amounts = all(may_have_decimal_comma(delimiter.join(cells)) for cells in rows if len(cells) > 1)
    if are_amounts and rows and len(rows[0]) == 1:  # One column, with 12,50 under its name.
        return 0
    if delimiter == ",":
        rows = [cells for cells in rows if not _has_only_decimal_commas(",".join(cells))]
    return max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)


def _has_only_decimal_commas(row: str) -> bool:
    """As `Rent;-450,00` has, whose cells something else parts."""
    cells = re.split("[;\t]", row)
    return len(cells) > 1 and all(may_have_decimal_comma(cell) for cell in cells if "," in cell)
