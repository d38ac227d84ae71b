"""Chooses the rows of a long grid that are worth judging: its ends, and those unlike the rows before them.

One pattern checks all the rows between, in the grid's own bytes, so that Python sees none of them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from file_search.extract.model.grid import FIELD, VALUES, Grid, Row
from file_search.extract.roles import words
from file_search.extract.sheets.delimited_grid import DelimitedGrid
from file_search.process import deadlines

Run = tuple[int, int]
"""The first and the last of some rows."""

MAX_ODD_ROWS = 10_000
_HEAD_ROWS = 50
_SAMPLE_ROWS = 20
_AROUND = 2
_MAX_COLUMNS = 24
_FIGURE = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*")


class _Syntax:
    """Patterns for the cells of a grid's bytes."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        is_text = isinstance(grid, DelimitedGrid)
        self.edge = edge = f"\\x{ord(grid.delimiter if isinstance(grid, DelimitedGrid) else FIELD):02x}"
        ends = rf"\n{edge}\x{ord(VALUES):02x}"
        self.start = "" if is_text else rf"(?:\d+{edge}){{4}}"
        self.filled = rf'(?:[^"{ends}][^{ends}]*|"(?:[^"]|"")+" *)' if is_text else f"[^{ends}]+"
        self.any = f'(?:{self.filled}|"")?'
        self.figure = rf'(?:[^A-Za-z"{ends}]*\d[^A-Za-z"{ends}]*|"[^A-Za-z"\n]*\d[^A-Za-z"\n]*")'
        self.rest = rf"(?:{edge}{self.any})*" if is_text else rf"(?:[{edge}\x{ord(VALUES):02x}][^\n]*)?"

    def rows_unlike(self, cells: str, first: int, last: int) -> Iterator[int]:
        """The numbers of the rows that are not empty and do not start with `cells`."""
        like = _compiled(rf'(?:(?:{self.start}{cells}{self.rest}|[{self.edge}" ]*)\n)*')
        return self._found(lambda start, end: like.match(self.grid.data, start, end).end(), first, last)

    def rows_with(self, word: str, first: int, last: int) -> Iterator[int]:
        pattern = _compiled(f"(?i){word}")

        def find(start: int, end: int) -> int:
            return int(found.start()) if (found := pattern.search(self.grid.data, start, end)) else end

        return self._found(find, first, last)

    def _found(self, find: Callable[[int, int], int], first: int, last: int) -> Iterator[int]:
        start, end = self.grid.start_of(first), self.grid.start_of(last + 1)
        while start < end and (offset := find(start, end)) < end:
            deadlines.check()
            yield (number := self.grid.row_at(offset))
            start = self.grid.start_of(number + 1)


def skim_layout(grid: Grid, first: int, last: int, columns: range) -> list[Run]:
    """A title, a header or a note has no figure where the rows above have theirs."""
    if isinstance(grid, DelimitedGrid) and any(table.is_regular for table in grid.document.tables):
        return around([grid.number_at(grid.document.tables[0].first_line)], first, last)
    syntax, odd, start = _Syntax(grid), list[int](), first + _HEAD_ROWS
    while start < last - _HEAD_ROWS and len(odd) < MAX_ODD_ROWS:
        sample = list(grid.rows(start - _SAMPLE_ROWS, start))
        found = syntax.rows_unlike(_with_a_figure(syntax, sample, columns), start, last)
        start, known = last, len(odd)
        for number in islice(found, MAX_ODD_ROWS):
            odd.append(number)
            if len(odd) - known > _HEAD_ROWS and odd[-_HEAD_ROWS] > number - 2 * _HEAD_ROWS:
                start = number + 1  # This is another table, with its figures in other columns.
                break
    stated = [*grid.header_rows, *(one.area.top for one in grid.ranges)]
    return around([*odd, *stated], first, last)


def skim_totals(grid: Grid, first: int, last: int, keys: int) -> list[int]:
    """The rows that say "total", or lack one of the `keys`: the columns that say what a record is about."""
    syntax, count = _Syntax(grid), min(keys.bit_length(), _MAX_COLUMNS)
    cells = syntax.edge.join(syntax.filled if keys >> at & 1 else syntax.any for at in range(count))
    finders = (
        syntax.rows_unlike(cells or syntax.any, first, last),
        syntax.rows_with(words.TOTAL_WORD, first, last),
    )
    return [*(one.row for one in grid.sums), *(row for rows in finders for row in islice(rows, MAX_ODD_ROWS))]


def around(numbers: Sequence[int], first: int, last: int) -> list[Run]:
    """The rows at both ends, and these with their neighbours."""
    runs = [(first, min(first + _HEAD_ROWS, last))]
    near = [(number - _AROUND, number + _AROUND) for number in numbers if first <= number <= last]
    for start, end in sorted([*near, (last - _HEAD_ROWS, last)]):
        if start > runs[-1][1] + 1:
            runs.append((start, min(end, last)))
        else:
            runs[-1] = runs[-1][0], max(min(end, last), runs[-1][1])
    return runs


def _with_a_figure(syntax: _Syntax, sample: Sequence[Row], columns: range) -> str:
    """A row with a figure in one of the columns where the sample has them, or else with two cells."""
    stop = min(columns.stop, columns.start + _MAX_COLUMNS)
    cells = zip_longest(*(row.cells[columns.start : stop] for row in sample), fillvalue="")
    are_figures = [
        2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in column) > len(sample) for column in cells
    ]
    skipped = f"(?:{syntax.any}{syntax.edge})"
    if not any(are_figures):
        return f"{skipped}*{syntax.filled}{syntax.edge}{skipped}*{syntax.filled}"
    places = [at for at, is_figure in enumerate(are_figures, columns.start) if is_figure]
    # A first column of numbers may be a label, which a note has too.
    places = [at for at in places if at > columns.start] or places
    return f"(?:{'|'.join(skipped * at + syntax.figure for at in places[:4])})"


def _compiled(pattern: str) -> Any:
    import re2  # Only a long grid needs it.

    options = re2.Options()
    options.encoding, options.log_errors, options.never_capture = re2.Options.Encoding.LATIN1, False, True
    return re2.compile(pattern.encode(), options)
