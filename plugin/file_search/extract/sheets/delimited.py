"""CSV and its kin. Lines stay as they are; this finds the header, and the records that span lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from file_search.extract.model.document import Document, Table, count_lines
from file_search.extract.model.headers import find_header, heads_groups, is_value, joined_tiers, opens_table
from file_search.extract.model.options import ExtractOptions
from file_search.extract.sheets.delimited_blocks import reads_as_written
from file_search.extract.sheets.delimited_grid import DelimitedGrid, quoted_cell
from file_search.text.markers import FILLER
from file_search.text.numbers import may_have_decimal_comma

MAX_RECORD_LINES = 200
"""A quote that is still open after this many lines was a stray one, and must not swallow the rows below."""

_DELIMITERS = ("\t", ";", ",", "|")
_SAMPLE_BYTES = 131_072
_SAMPLE_RECORDS = 60
_MAX_HEADER_CHARACTERS = 10_000
_MAX_TITLE_ROWS = 4
_MAX_PREAMBLE_ROWS = 12
"""Labelled figures, such as an account and its balance, may stand above the first header."""
_MAX_TABLES = 100


class Shape(NamedTuple):
    delimiter: str
    first_line: int
    """That of the first row of data."""
    width: int
    header: Sequence[str] = ()
    header_source: str = ""
    last_line: int | None = None
    """None for the file's last table."""


class _Record(NamedTuple):
    last_line: int
    source: str
    cells: list[str]


def read(data: bytes, options: ExtractOptions) -> Document:
    shapes = read_shapes(data)
    tables = _tables(data, shapes)
    readable, records = _unquote(data.decode(), shapes[0].delimiter)
    return Document(
        text=data, readable=None if readable == data else readable, records=records, tables=tables
    )


def is_quick(data: bytes) -> bool:
    """Whether `read_quick` serves, which takes less than handing the file to a worker, however large."""
    return reads_as_written(data, read_shapes(data)[0].delimiter)


def read_quick(data: bytes, options: ExtractOptions) -> Document:
    """As `read`, for a file with nothing to unquote."""
    return Document(text=data, tables=_tables(data, read_shapes(data)))


def _tables(data: bytes, shapes: Sequence[Shape]) -> tuple[Table, ...]:
    line_count = count_lines(data)
    return tuple(
        Table(first, last or line_count, header=source.replace("\n", " ")[:_MAX_HEADER_CHARACTERS])
        for _, first, _, header, source, last in shapes
        if header and first <= line_count
    )


def read_shapes(data: bytes) -> list[Shape]:
    """What the start of a file says about all of it. An empty row and a new header open another table."""
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    declared = re.match(r'"?sep=([\t !#-/:-@^`|~])"?\n', sample)  # Excel's way of naming it.
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda one: _regularity(sample, one))
    has_empty_row = re.search(rf'\n[{re.escape(delimiter)}" ]*+\n', sample)
    count = len(sample) if has_empty_row else _SAMPLE_RECORDS
    records = list(_records(sample, delimiter, count))[bool(declared) :]
    shapes, start, first_line = [], 0, 1 + bool(declared)
    for end, header in islice(_headers_after_gaps(records), _MAX_TABLES):
        shape = _shape(records[start : min(end, start + _SAMPLE_RECORDS)], delimiter, first_line)
        below = (record for record in records[start:end] if record.last_line >= shape.first_line)
        has_records = len(_named(shape.header)) > 1 and any(len(_named(one.cells)) > 1 for one in below)
        if has_records and _named(shape.header) != _named(header):
            shapes.append(shape._replace(last_line=records[end - 1].last_line))
        elif shape.header or shapes or end > _MAX_PREAMBLE_ROWS:
            continue
        start, first_line = end, records[end - 1].last_line + 1
    return [*shapes, _shape(records[start : start + _SAMPLE_RECORDS], delimiter, first_line)]


def _headers_after_gaps(records: Sequence[_Record]) -> Iterator[tuple[int, list[str]]]:
    """Each header that follows an empty row and any titles, after the position of that row."""
    widths = [len(_named(record.cells)) for record in records]
    for gap in (at for at in range(1, len(records)) if widths[at - 1] and not widths[at]):
        below = range(gap, min(gap + 2 * _MAX_TITLE_ROWS, len(records) - 1))
        position = next((at for at in below if widths[at] > 1), None)
        if position and opens_table(records[position].cells, records[position + 1].cells):
            yield gap, records[position].cells


def _named(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _shape(records: Sequence[_Record], delimiter: str, first_line: int) -> Shape:
    rows = [record.cells for record in records]
    position = find_header(rows)
    if position is None and _names_numbers(rows):
        position = 0
    if position is None:
        return Shape(delimiter, first_line, max(map(len, rows), default=1))
    last_line, source, header = records[position]
    if position and heads_groups(rows[position - 1], header):
        header = joined_tiers(rows[position - 1], header)
        source = delimiter.join(f'"{name}"' if delimiter in name else name for name in header)
    widths = Counter(len(cells) for cells in rows[position:] if any(cells))
    return Shape(delimiter, last_line + 1, max(len(header), widths.most_common(1)[0][0]), header, source)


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


def _records(sample: str, delimiter: str, count: int = _SAMPLE_RECORDS) -> Iterator[_Record]:
    """The first records."""
    masked = quoted_cell(delimiter).sub(lambda cell: "x" * len(cell[0]), sample)
    position = line = 0
    for record in masked.split("\n", count)[:-1]:
        source = sample[position : position + len(record)]
        cells = []
        for part in record.split(delimiter):
            cell = sample[position : position + len(part)].strip()
            cells.append(cell[1:-1].replace('""', '"').strip() if cell[:1] == '"' == cell[-1:] else cell)
            position += len(part) + 1
        line += source.count("\n") + 1
        yield _Record(line, source, cells)


def _regularity(sample: str, delimiter: str) -> int:
    """How many records this delimiter cuts into the same number of cells."""
    rows = [record.cells for record in _records(sample, delimiter)]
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


def _names_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row has a word above a column of numbers, as in `Region,2024,Change`."""
    if len(rows) < 3 or len(rows[0]) != len(rows[1]):
        return False
    for name, *cells in zip(*(row for row in rows if len(row) == len(rows[0])), strict=True):
        if len(name) > 3 and not any(map(str.isdigit, name)) and all(map(is_value, cells)):
            return True
    return False
