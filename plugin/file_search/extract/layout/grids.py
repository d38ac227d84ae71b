"""Makes the Document's grids from the tables of its pages. A table that goes on over pages is one grid."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from file_search.extract.layout.headers import is_unit
from file_search.extract.layout.shapes import Line, PrintedTable, Span, TableRow
from file_search.extract.model.cells import join_cells
from file_search.extract.model.document import Table
from file_search.extract.model.grid import MAX_COLUMNS, Area, Grid, Range, Style
from file_search.extract.model.grid_builder import GridBuilder
from file_search.extract.model.hidden import has_hidden
from file_search.extract.roles.words import SCALE

# A footer, a page number and a running head may stand between two parts of a table.
_MAX_LINES_BETWEEN = 5
_UNIT_WITHIN_LINES = 4
_BRACKETED = re.compile(r"\([^()]{1,100}\)")


class _Open(NamedTuple):
    """The last table, which the next may continue."""

    columns: list[Span]
    first_text: str
    header: str | None
    builder: GridBuilder


class Grids:
    """Only earlier pages count, so a cut changes no line."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        """What hits show: the rows on each page, with the header and its unit."""
        self._builders: list[tuple[GridBuilder, int | None]] = []
        """Each with the number of its header row, if the page sets that apart."""
        self._open: _Open | None = None
        self._row_number = 0
        self._lines_since = 0
        """How many stood under the open table, on the pages before this one."""

    def build(self) -> list[Grid]:
        return [_as_stated(builder.build(), header_row) for builder, header_row in self._builders]

    def add_page(self, lines: list[Line], first_line: int) -> None:
        """Rows that go on from an earlier table are lined up with its header."""
        heights = [line.baseline for line in lines if line.text]
        ceiling = float("inf")
        for start, line in enumerate(lines):
            if not line.row or line.row[1]:
                continue
            table = line.row[0]
            above = sum(line.baseline < height < ceiling for height in heights)
            is_next = line.baseline < ceiling and self._lines_since + above <= _MAX_LINES_BETWEEN
            opens_page = ceiling == float("inf")
            if (
                is_next
                and opens_page
                and self._open
                and self._open.header
                and line.text == self._open.first_text
            ):
                self._add(table.records[1:], lines[start + 1 :], first_line + start + 1, None)
            else:
                homes = self._homes(table, is_first=opens_page and above <= 1) if is_next else None
                if not homes:
                    self._start(table, line.text, _unit_above(lines, start), first_line)
                self._add(table.records, lines[start:], first_line + start, homes)
            ceiling, self._lines_since = lines[start + len(table.records) - 1].baseline, 0
        self._lines_since += sum(height < ceiling for height in heights)

    def _start(self, table: PrintedTable, text: str, unit: tuple[int, str] | None, first_line: int) -> None:
        builder, self._row_number, header = GridBuilder(), 0, text
        if unit and table.has_header and not SCALE.search(text):
            self._row_number = 1
            builder.put(1, first_line + unit[0], [unit[1]])
            first, *others = table.records[0].cells
            header = join_cells([f"{first} {unit[1]}".lstrip(), *others])
        self._open = _Open(table.columns, text, header if table.has_header else None, builder)
        self._builders.append((builder, self._row_number + 1 if table.has_header else None))

    def _add(
        self, rows: Sequence[TableRow], lines: Sequence[Line], first_line: int, homes: list[int] | None
    ) -> None:
        assert self._open
        columns, _, header, builder = self._open
        builder.start_part()
        first_record = first_line + (self._builders[-1][1] == self._row_number + 1)
        if first_record < first_line + len(rows):
            self.tables.append(Table(first_record, first_line + len(rows) - 1, header))
        for position, (row, line) in enumerate(zip(rows, lines, strict=False)):
            cells = row.cells
            if homes:
                placed = dict(zip(homes, cells, strict=True))
                line.text = join_cells(cells := [placed.get(at, "") for at in range(len(columns))])
            number = self._row_number = self._row_number + 1
            spans = [
                Area(
                    number,
                    homes[column] if homes else column,
                    number + below,
                    homes[column] if homes else column,
                )
                for column, below in _merged_down(rows, position)
            ]
            styles = (Style(indent=row.indent),) if row.indent else ()
            builder.put(number, first_line + position, cells, styles=styles, spans=spans)

    def _homes(self, table: PrintedTable, *, is_first: bool) -> list[int] | None:
        """For each column of `table`, the one that it continues in the open table. None for a new table."""
        earlier = self._open
        if not (earlier and earlier.header) or (table.has_header and (table.header_is_sure or not is_first)):
            return None
        homes = []
        for left, right in table.columns:
            under = [
                at
                for at, (start, end) in enumerate(earlier.columns)
                if min(end, right) - max(start, left) > 2
            ]
            homes += under if len(under) == 1 else [-1]
        if -1 not in homes and len(set(homes)) == len(homes):
            return homes
        # Without rules, each page may set the same columns at other widths.
        is_alike = is_first and not table.has_header and len(homes) == len(earlier.columns) > 2
        return list(range(len(homes))) if is_alike else None


def _as_stated(grid: Grid, header_row: int | None) -> Grid:
    """The page has shown which row is the header, if any is, and all under it is the table's body."""
    body = Range(Area(header_row or 0, 0, grid.height, MAX_COLUMNS - 1), header_rows=int(bool(header_row)))
    return replace(grid, header_rows=(header_row,) if header_row else (), ranges=(body,))


def _merged_down(rows: Sequence[TableRow], position: int) -> list[tuple[int, int]]:
    """The columns where a merged cell starts in this row, each with how many more rows it takes."""
    row, below = rows[position], rows[position + 1 : position + 2]
    starting = [column for one in below for column in one.merged_columns if column not in row.merged_columns]
    return [
        (column, len(list(takewhile(lambda one: column in one.merged_columns, rows[position + 1 :]))))  # noqa: B023
        for column in starting
    ]


def _unit_above(lines: Sequence[Line], start: int) -> tuple[int, str] | None:
    """The scale that a table's title or opening sentence gives, such as `(in millions)`, and where."""
    top, text = lines[start], ""
    above = [
        at
        for at, line in enumerate(lines)
        if line.baseline > top.baseline and line.text and line.box.left < top.box.right
    ]
    above.sort(key=lambda at: lines[at].baseline)
    for at in takewhile(lambda at: not lines[at].row, above[:_UNIT_WITHIN_LINES]):
        line = lines[at].text
        if has_hidden(line):
            continue
        if text and line.endswith("."):  # The sentence before is about something else.
            break
        text = f"{line} {text}"
        if units := list(filter(SCALE.search, _BRACKETED.findall(text))):
            return min(at, start), units[-1]
        if is_unit(line) and not line.endswith("."):
            return min(at, start), f"({line})"
    return None
