"""The cells of a sheet or of a document's table, with what the file says of them, and nothing guessed.

Rows count from 1 and columns from 0. Rows are packed as bytes, a line for each, and unpacked as they are
read: lists of strings would take ten times the memory.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import chain, repeat
from typing import NamedTuple

from file_search.extract.model.cells import join_cells

MAX_COLUMNS = 16_384
POINTS_A_STEP = 9
"""One step of a cell's indent, as in Excel."""
FIELD = "\x1f"
"""Parts a packed row: its number, its first and last line, its styles' position in `palette`, its cells."""
VALUES = "\x1e"
"""Follows a packed row's cells, if some are not stored as they are shown."""
_ROW_NUMBER = re.compile(rb"(\d++).*+\n")


class Style(NamedTuple):
    bold: bool = False
    indent: int = 0
    """In steps. Spaces before a cell's text count too."""
    fill: str = ""
    """Equal for cells of one background colour, and empty for none."""
    is_header: bool = False
    """As `<th>` is."""
    unit: str = ""
    """The currency or unit that its number format shows, such as `€` or `kg`."""


PLAIN = Style()


class Area(NamedTuple):
    """Its first and last row and column."""

    top: int
    left: int
    bottom: int
    right: int


class Sum(NamedTuple):
    """A cell whose formula combines other rows of its column, as a sum or an average does."""

    row: int
    column: int
    covers: Area
    """The smallest area that holds them all."""


class Range(NamedTuple):
    """An Excel table, or the range of a filter."""

    area: Area
    header_rows: int = 1
    total_rows: int = 0


class Row(NamedTuple):
    """A row that shows something. Its lists start at column 0, and end with the last cell that is filled."""

    number: int
    line: int
    last_line: int
    cells: list[str]
    """As shown. A merged cell stands under its first column, and on each of its rows, unless an amount."""
    values: list[str]
    """As a workbook stores them: `0.075` for `7.5%`, `2026-03-17` for `17/03/26`, and `'1.234` for text that
    could pass for a fraction. Elsewhere, `cells`."""
    styles: Sequence[Style] = ()

    def style(self, column: int) -> Style:
        return self.styles[column] if column < len(self.styles) else PLAIN


@dataclass(frozen=True, kw_only=True)
class Grid:
    data: bytes = b""
    palette: tuple[tuple[Style, ...], ...] = ((),)
    """Each different row of styles."""
    sheet: str | None = None
    parts: tuple[tuple[int, int], ...] = ((1, 0),)
    """For each run of lines, such as a page's: its first row, and how many empty columns it leaves out."""
    spans: tuple[Area, ...] = ()
    """Merged cells."""
    merged_amounts: tuple[int, ...] = ()
    """The columns in which an amount that is merged down stands on its first row only."""
    header_rows: tuple[int, ...] = ()
    """Those that the file calls a header: `<thead>`, Markdown's, Word's repeated rows, print titles."""
    frozen_rows: int = 0
    ranges: tuple[Range, ...] = ()
    sums: tuple[Sum, ...] = ()
    outline_levels: tuple[tuple[int, int], ...] = ()
    """The rows that are grouped, each with its depth from 1."""
    hidden_rows: tuple[int, ...] = ()
    is_hidden: bool = False

    @property
    def height(self) -> int:
        """The number of its last row."""
        return self.row_at(len(self.data) - 1) if self.data else 0

    @property
    def has_decimal_commas(self) -> bool:
        """Whether the kind of file suggests that 1,234 is a fraction."""
        return False

    @property
    def nbytes(self) -> int:
        facts = (self.spans, self.sums, self.outline_levels, self.hidden_rows, *self.palette)
        return 500 + len(self.data) + 100 * sum(map(len, facts))

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """The rows with these numbers. Empty ones are left out. Starting anywhere costs the same."""
        stream = BytesIO(self.data)
        stream.seek(self.start_of(first))
        for packed in stream:
            shown, _, stored = packed[:-1].decode().partition(VALUES)
            number, line, last_line, styles, *cells = shown.split(FIELD)
            if last is not None and int(number) > last:
                return
            values = cells
            if stored:
                values = [
                    value or cell
                    for cell, value in zip(cells, chain(stored.split(FIELD), repeat("")), strict=False)
                ]
            yield Row(int(number), int(line), int(last_line), cells, values, self.palette[int(styles)])

    def numbers(self, first: int, last: int) -> tuple[int, ...]:
        """Those of `rows`, found more quickly."""
        start, end = self.start_of(first), self.start_of(last + 1)
        return tuple(map(int, _ROW_NUMBER.findall(self.data, start, end)))

    def header_line(self, names: Sequence[str]) -> str:
        """A header, written as the lines of its rows are."""
        return join_cells(names)

    def lines_of(self, first: int, last: int) -> tuple[int, int] | None:
        """The first and last line of these rows, or None if all are empty."""
        start, end = self.start_of(first), self.start_of(last + 1)
        return (self._field(start, 1), self._field(end - 1, 2)) if start < end else None

    def start_of(self, number: int) -> int:
        """Where the rows from this one on start in `data`."""
        return self._offset(number, 0)

    def row_at(self, offset: int) -> int:
        """The number of the row that has this byte of `data`."""
        return self._field(offset, 0)

    def up_to_line(self, line_number: int) -> "Grid":
        """Without the rows that end past this line."""
        return replace(self, data=self.data[: self._offset(line_number + 1, 2)])

    def _offset(self, least: int, field: int) -> int:
        """Where the first row starts that has at least this in that field."""
        return bisect_left(range(len(self.data)), least, key=lambda offset: self._field(offset, field))

    def _field(self, offset: int, field: int) -> int:
        start = self.data.rfind(b"\n", 0, offset) + 1
        return int(self.data[start : start + 40].split(FIELD.encode())[field])
