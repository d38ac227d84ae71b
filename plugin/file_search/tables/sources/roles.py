"""Hands the judgement of a table's rows to SQL, with what a reply must say of the rows around it."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from file_search.extract import Document
from file_search.extract.model.grid import Grid
from file_search.extract.roles.frames import Frame
from file_search.extract.roles.totals import find_totals
from file_search.extract.roles.words import SCALE
from file_search.extract.sheets.delimited_grid import DelimitedGrid
from file_search.tables.staging import CELL, Layout, Roles
from file_search.text.wording import say

_LINES_ABOVE = 8
_MAX_LINE_CHARACTERS = 300


def with_roles(layout: Layout, document: Document, grid: Grid, frame: Frame, first_column: int) -> Layout:
    totals, position = find_totals(grid, frame), _positions(layout, grid, frame)
    roles = Roles(
        skipped=[position(row) for row in frame.skipped if row <= frame.last_row],
        totals=list(map(position, totals.rows)),
        labels=[(position(row), column - first_column) for row, column in totals.labels],
        doubtful=list(map(position, totals.doubtful)),
        groups=[(position(row), label) for row, label in totals.groups],
    )
    warnings = list(layout.warnings)
    if unit := _unit(document, grid, frame):
        message = "Line {line} says {unit!r}. The figures were left as they are written."
        warnings.append(say(message, line=unit[0], unit=unit[1]))
    return layout._replace(roles=roles, warnings=warnings, total_agrees=totals.agrees)


def _positions(layout: Layout, grid: Grid, frame: Frame) -> Callable[[int], int]:
    """From a row's number to its place among the staged rows. A CSV file has one for each of its lines."""
    if layout.delimiter != CELL and isinstance(grid, DelimitedGrid):
        return lambda row: grid.line_of(row) - layout.first_line
    numbers = cache(lambda: [row.number for row in grid.rows(frame.first_row, frame.last_row)])
    return lambda row: bisect_left(numbers(), row)


def _unit(document: Document, grid: Grid, frame: Frame) -> tuple[int, str] | None:
    """In a document, a table's caption is one of the lines above it."""
    if frame.unit:
        return next(grid.rows(frame.unit[0])).line, frame.unit[1]
    top = next(grid.rows()).line if grid.sheet is None else 0
    for line in reversed(range(max(top - _LINES_ABOVE, 1), top)):
        if document.table_of(line):
            break
        if scale := SCALE.search(document.readable_lines(line)[:_MAX_LINE_CHARACTERS]):
            return line, scale[0]
    return None
