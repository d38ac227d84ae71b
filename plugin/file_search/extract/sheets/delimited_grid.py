"""A CSV file as a Grid that holds no cells: it splits the Document's lines as they are asked for."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import accumulate

from file_search.extract.model.document import Document, count_lines
from file_search.extract.model.grid import PLAIN, Grid, Row
from file_search.process.lazy import cached_property

_BLOCK_BYTES = 1 << 15
_MAX_HEADER_CHARACTERS = 10_000


@cache
def quoted_cell(delimiter: str) -> re.Pattern[str]:
    edge = re.escape(delimiter)
    # A quote opens a cell only at its start, so the inch mark in `5" pipe` is none.
    return re.compile(rf'"(?:(?<![^{edge}\n]")|(?<={edge} "))(?:[^"]++|"")*+"(?= *+[{edge}\n])')


def split_record(record: str, delimiter: str) -> list[str]:
    """The cells of a record, which ends with its LF."""
    if '"' not in record:
        return list(map(str.strip, record[:-1].split(delimiter)))
    masked = quoted_cell(delimiter).sub(lambda cell: "x" * len(cell[0]), record)
    cells, position = [], 0
    for part in masked[:-1].split(delimiter):
        cell = record[position : position + len(part)].strip()
        cells.append(cell[1:-1].replace('""', '"').strip() if cell[:1] == '"' == cell[-1:] else cell)
        position += len(part) + 1
    return cells


@dataclass(frozen=True, kw_only=True)
class DelimitedGrid(Grid):
    """`data` is the file's text. A row is a record, which may span lines."""

    document: Document
    delimiter: str
    first_row: int = 1
    """2 if the first line only names the delimiter."""

    @property
    def height(self) -> int:
        return self.number_at(self.document.line_count)

    @property
    def has_decimal_commas(self) -> bool:
        return self.delimiter == ";"

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        number = max(first, self.first_row)
        line = self.line_of(number)
        stream = BytesIO(self.data)
        stream.seek(self.start_of(number))
        for source in stream:
            if last is not None and number > last:
                return
            last_line = self.document.record_of(line)[1]
            record = b"".join([source, *(stream.readline() for _ in range(last_line - line))]).decode()
            cells = split_record(record, self.delimiter)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                label = record.removeprefix('"')
                indent = len(label) - len(label.lstrip(" \xa0"))
                styles = (PLAIN._replace(indent=indent),) if indent else ()
                yield Row(number, line, last_line, cells, cells, styles)
            number, line = number + 1, last_line + 1

    def lines_of(self, first: int, last: int) -> tuple[int, int] | None:
        lines = self.line_of(first), min(self.line_of(last + 1) - 1, self.document.line_count)
        return lines if lines[0] <= lines[1] else None

    def header_line(self, names: Sequence[str]) -> str:
        written = (f'"{name}"' if self.delimiter in name else name for name in names)
        line = self.delimiter.join(written).replace("\n", " ")
        return line[:_MAX_HEADER_CHARACTERS] if any(names) else ""

    def line_of(self, number: int) -> int:
        """The line on which that row starts."""
        records, extra = self.document.records, self._extra_lines
        return (
            number
            + extra[bisect_left(range(len(records)), number, key=lambda at: records[at][0] - extra[at])]
        )

    def number_at(self, line: int) -> int:
        """That of the row on this line."""
        first = self.document.record_of(line)[0]
        return first - self._extra_lines[bisect_left(self.document.records, (first, 0))]

    def start_of(self, number: int) -> int:
        return self.offset_of(min(self.line_of(number), self.document.line_count + 1))

    def offset_of(self, line: int) -> int:
        if line <= 1:
            return 0
        block = bisect_left(self._lines_before, line - 1) - 1
        text = self.data[block * _BLOCK_BYTES : (block + 1) * _BLOCK_BYTES]
        return (
            block * _BLOCK_BYTES
            + len(text)
            - len(text.split(b"\n", line - 1 - self._lines_before[block])[-1])
        )

    def row_at(self, offset: int) -> int:
        block = offset // _BLOCK_BYTES
        return self.number_at(
            1 + self._lines_before[block] + self.data.count(b"\n", block * _BLOCK_BYTES, offset)
        )

    @cached_property
    def _lines_before(self) -> list[int]:
        """How many lines end before each block of `data`. An offset for each line would take megabytes."""
        starts = range(0, len(self.data), _BLOCK_BYTES)
        return [0, *accumulate(count_lines(self.data[start : start + _BLOCK_BYTES]) for start in starts)]

    @cached_property
    def _extra_lines(self) -> list[int]:
        """Before each record that spans lines, and after the last: how many lines began no row."""
        return [0, *accumulate(last - first for first, last in self.document.records)]
