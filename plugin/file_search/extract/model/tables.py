"""Hands each grid to the judgement of rows, and notes which header stands over which lines, for hits."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from file_search.extract.model.document import Table
from file_search.extract.model.grid import Grid
from file_search.extract.model.headers import find_header


class Frame(NamedTuple):
    first_row: int
    last_row: int
    columns: range
    names: list[str]


def find_tables(grid: Grid) -> list[Frame]:
    rows = list(islice(grid.rows(), 40))
    columns = range(max((len(row.cells) for row in rows), default=0))
    if (position := find_header([row.values for row in rows])) is None:
        return [Frame(1, grid.height, columns, [])]
    return [Frame(rows[position].number + 1, grid.height, columns, rows[position].cells)]


def tables_of(grids: Iterable[Grid]) -> tuple[Table, ...]:
    """For `Document.tables`. On a sheet, titles and headers get one too, which gives them their row."""
    return tuple(table for grid in grids if grid.data for table in _tables(grid))


def _tables(grid: Grid) -> Iterator[Table]:
    frames, margins = find_tables(grid), dict(grid.parts)
    edges = {edge for frame in frames for edge in (frame.first_row, frame.last_row + 1)}
    margin = 0
    for first, end in pairwise(sorted({*edges, *margins, grid.height + 1})):
        margin = margins.get(first, margin)
        side_by_side = [frame for frame in frames if frame.first_row <= first <= frame.last_row]
        if (side_by_side or grid.sheet is not None) and (lines := grid.lines_of(first, end - 1)):
            names: list[str] = []
            for frame in sorted(side_by_side, key=lambda frame: frame.columns.start):
                names += [*[""] * (frame.columns.start - len(names)), *frame.names]
            numbers = () if grid.sheet is None else grid.numbers(first, end - 1)
            yield Table(*lines, grid.header_line(names[margin:]) or None, grid.sheet, numbers)
