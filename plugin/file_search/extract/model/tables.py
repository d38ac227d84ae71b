"""Hands each grid to the judgement of rows, and notes which header stands over which lines, for hits."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from file_search.extract.model.document import Table
from file_search.extract.model.grid import Grid
from file_search.extract.roles.frames import find_tables
from file_search.extract.sheets.delimited_grid import DelimitedGrid


def tables_of(grids: Iterable[Grid]) -> tuple[Table, ...]:
    """For `Document.tables`. On a sheet, titles and headers get one too, which gives them their row."""
    return tuple(table for grid in grids if grid.data for table in _tables(grid))


def _tables(grid: Grid) -> Iterator[Table]:
    frames, margins = find_tables(grid), dict(grid.parts)
    edges = {edge for frame in frames for edge in (frame.first_row, frame.last_row + 1)}
    is_regular = len(frames) == 1 and not frames[0].skipped and isinstance(grid, DelimitedGrid)
    margin = 0
    for first, end in pairwise(sorted({*edges, *margins, grid.height + 1})):
        margin = margins.get(first, margin)
        side_by_side = [frame for frame in frames if frame.first_row <= first <= frame.last_row]
        if (side_by_side or grid.sheet is not None) and (lines := grid.lines_of(first, end - 1)):
            names: list[str] = []
            for frame in sorted(side_by_side, key=lambda frame: frame.columns.start):
                names += [*[""] * (frame.columns.start - len(names)), *frame.names]
            numbers = () if grid.sheet is None else grid.numbers(first, end - 1)
            header = grid.header_line(names[margin:]) or None
            yield Table(*lines, header, grid.sheet, numbers, is_regular=is_regular)
