"""CSV and its kin. Lines stay as they are; this finds the header, and the records that span lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from file_search.extract.document import FILLER, Document, Table
from file_search.extract.formats.delimited_blocks import reads_as_written
from file_search.extract.formats.headers import find_header
from file_search.extract.options import ExtractOptions

MAX_RECORD_LINES = 200
"""A quote that is still open after this many lines was a stray one, and must not swallow the rows below."""

_DELIMITERS = ("\t", ";", ",", "|")
_SAMPLE_BYTES = 131_072
_SAMPLE_RECORDS = 60
_MAX_HEADER_CHARACTERS = 10_000
_NUMBER = re.compile(r"[-+($€£ ]{0,4}\d[\d\s.,:/-]{0,30}[ %)$€£]{0,3}")
_DECIMAL_COMMA = re.compile(r"[-+($€£ ]{0,4}\d[\d\s.]{0,30},\d{1,20}[\s%)$€£]{0,3}")


class Shape(NamedTuple):
    delimiter: str
    first_line: int
    """That of the first row of data."""
    width: int
    header: Sequence[str] = ()
    header_source: str = ""


class _Record(NamedTuple):
    last_line: int
    source: str
    cells: list[str]


def read(data: bytes, options: ExtractOptions) -> Document:
    shape, line_count = read_shape(data), data.count(b"\n")
    tables: tuple[Table, ...] = ()
    if shape.header and shape.first_line <= line_count:
        header = shape.header_source.replace("\n", " ")[:_MAX_HEADER_CHARACTERS]
        tables = (Table(shape.first_line, line_count, header=header),)
    if reads_as_written(data, shape.delimiter):
        return Document(text=data, tables=tables)
    readable, records = _unquote(data.decode(), shape.delimiter)
    return Document(
        text=data, readable=None if readable == data else readable, records=records, tables=tables
    )


def is_quick(data: bytes) -> bool:
    """Whether reading it takes less than handing it to a worker, however large it is."""
    return reads_as_written(data, read_shape(data).delimiter)


def read_shape(data: bytes) -> Shape:
    """What the start of a file says about all of it."""
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    declared = re.match(r'"?sep=([\t !#-/:-@^`|~])"?\n', sample)  # Excel's way of naming it.
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda one: _regularity(sample, one))
    records = list(_records(sample, delimiter))[bool(declared) :]
    rows = [record.cells for record in records]
    position = find_header(rows)
    if position is None and _names_numbers(rows):
        position = 0
    if position is None:
        return Shape(delimiter, 1 + bool(declared), max(map(len, rows), default=1))
    last_line, source, header = records[position]
    widths = Counter(len(cells) for cells in rows[position:] if any(cells))
    return Shape(delimiter, last_line + 1, max(len(header), widths.most_common(1)[0][0]), header, source)


def quoted_cell(delimiter: str) -> re.Pattern[str]:
    edge = re.escape(delimiter)
    # A quote opens a cell only at its start, so the inch mark in `5" pipe` is none.
    return re.compile(rf'"(?:(?<![^{edge}\n]")|(?<={edge} "))(?:[^"]++|"")*+"(?= *+[{edge}\n])')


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


def _records(sample: str, delimiter: str) -> Iterator[_Record]:
    """The first records."""
    masked = quoted_cell(delimiter).sub(lambda cell: "x" * len(cell[0]), sample)
    position = line = 0
    for record in masked.split("\n", _SAMPLE_RECORDS)[:-1]:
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
    are_amounts = all(_DECIMAL_COMMA.fullmatch(delimiter.join(cells)) for cells in rows if len(cells) > 1)
    if are_amounts and rows and len(rows[0]) == 1:  # One column, with 12,50 under its name.
        return 0
    return max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)


def _names_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row has a word above a column of numbers, as in `Region,2024,Change`."""
    if len(rows) < 3 or len(rows[0]) != len(rows[1]):
        return False
    for name, *cells in zip(*(row for row in rows if len(row) == len(rows[0])), strict=True):
        if len(name) > 3 and not any(map(str.isdigit, name)) and all(map(_NUMBER.fullmatch, cells)):
            return True
    return False
