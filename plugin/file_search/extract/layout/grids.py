"""Makes the Document's grids from the tables of its pages. A table that goes on over pages is one grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from math import inf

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
_ALIGNED_POINTS = 6
_BRACKETED = re.compile(r"\([^()]{1,160}\)")


@dataclass
class _WholeTable:
    """A table with all its parts."""

    columns: list[Span]
    first_text: str
    header: str | None = None
    """As hits show it, with its unit."""
    header_row: int = 0
    """0 unless the page sets a header apart."""
    height: int = 0
    builder: GridBuilder = field(default_factory=GridBuilder)

    def grid(self) -> Grid:
        """The page has shown which row is the header, if any is, and all under it is the table's body."""
        header_rows = (self.header_row,) if self.header_row else ()
        body = Range(Area(self.header_row, 0, self.height, MAX_COLUMNS - 1), header_rows=len(header_rows))
        return replace(self.builder.build(), header_rows=header_rows, ranges=(body,))

    def homes(self, table: PrintedTable, *, opens_page: bool) -> list[int] | None:
        """For each column of `table`, the one of ours that it continues. None if it is another table."""
        if not self.header_row or (table.has_header and (table.header_is_sure or not opens_page)):
            return None
        homes = list(map(self._home, table.columns))
        if len(homes) > 2 and table.columns[0][0] < self.columns[0][1]:
            homes[0] = 0  # A long label may lie over several columns.
        if -1 not in homes and len(set(homes)) == len(homes):
            return homes
        # Without rules, each page may set the same columns at other widths.
        is_alike = opens_page and not table.has_header and len(homes) == len(self.columns) > 2
        return list(range(len(homes))) if is_alike else None

    def _home(self, column: Span) -> int:
        """-1 for none. A figure far from its currency sign lies over several, and ends with its own."""
        left, right = column
        under = [at for at, (start, end) in enumerate(self.columns) if min(end, right) - max(start, left) > 2]
        if len(under) > 1 and under[0] and abs(self.columns[under[-1]][1] - right) < _ALIGNED_POINTS:
            return under[-1]
        return under[0] if len(under) == 1 else -1


class Grids:
    """Only earlier pages count, so a cut changes no line."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        """What hits show: the rows on each page, with the header and its unit."""
        self._wholes: list[_WholeTable] = []
        self._lines_since = 0
        """How many stood under the last table, on the pages before this one."""

    def build(self) -> list[Grid]:
        return [whole.grid() for whole in self._wholes]

    def add_page(self, lines: list[Line], first_line: int) -> None:
        """Rows that go on from an earlier table are lined up with its header."""
        heights = [line.baseline for line in lines if line.text]
        ceiling = inf
        for start, line in enumerate(lines):
            if not line.row or line.row[1]:
                continue
            table, homes, repeated = line.row[0], None, 0
            above = sum(line.baseline < height < ceiling for height in heights)
            if self._wholes and line.baseline < ceiling and self._lines_since + above <= _MAX_LINES_BETWEEN:
                last = self._wholes[-1]
                repeated = int(ceiling == inf and last.header_row > 0 and line.text == last.first_text)
                homes = None if repeated else last.homes(table, opens_page=ceiling == inf and above <= 1)
            if not (repeated or homes):
                self._start(table, line.text, _unit_above(lines, start), first_line)
            self._add(
                table.records[repeated:], lines[start + repeated :], first_line + start + repeated, homes
            )
            ceiling, self._lines_since = lines[start + len(table.records) - 1].baseline, 0
        self._lines_since += sum(height < ceiling for height in heights)

    def _start(self, table: PrintedTable, text: str, unit: tuple[int, str] | None, first_line: int) -> None:
        self._wholes.append(whole := _WholeTable(table.columns, text, text if table.has_header else None))
        if unit and not SCALE.search(whole.header or ""):
            whole.height = 1
            whole.builder.put(1, first_line + unit[0], [unit[1]])
            first, *others = table.records[0].cells if table.has_header else [""]
            whole.header = join_cells([f"{first} {unit[1]}".lstrip(), *others])
        whole.header_row = whole.height + 1 if table.has_header else 0

    def _add(
        self, rows: Sequence[TableRow], lines: Sequence[Line], first_line: int, homes: list[int] | None
    ) -> None:
        whole = self._wholes[-1]
        whole.builder.start_part()
        first_record = first_line + (whole.header_row == whole.height + 1)
        if first_record < first_line + len(rows):
            self.tables.append(Table(first_record, first_line + len(rows) - 1, whole.header))
        for position, (row, line) in enumerate(zip(rows, lines, strict=False)):
            cells, columns = row.cells, homes or range(len(row.cells))
            if homes:
                placed = dict(zip(homes, cells, strict=True))
                line.text = join_cells(cells := [placed.get(at, "") for at in range(len(whole.columns))])
            number = whole.height = whole.height + 1
            merged = _merged_down(rows, position)
            spans = [Area(number, columns[at], number + below, columns[at]) for at, below in merged]
            styles = (Style(indent=row.indent),) if row.indent else ()
            whole.builder.put(number, first_line + position, cells, styles=styles, spans=spans)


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
