"""The tables of a Document's grids: CSV files, sheets, and the tables of documents and pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

from file_search.extract import Document
from file_search.extract.grids import grids_of
from file_search.extract.model.grid import MAX_COLUMNS, Grid, Row
from file_search.extract.roles.frames import Frame, find_tables
from file_search.extract.sheets.delimited_grid import DelimitedGrid
from file_search.tables.names import distinct, slug
from file_search.tables.sources import delimited
from file_search.tables.sources.roles import with_roles
from file_search.tables.sources.source import Source
from file_search.tables.staging import EXACT, Layout, padded, write_rows
from file_search.text.numbers import is_currency
from file_search.text.wording import say

_ITEM_BYTES = 100
_STORED_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:e[-+]?\d++)?")
_LEADING_ZERO = re.compile(r"0\d[\d -]*+")


def find(document: Document) -> list[Source]:
    sources: list[Source] = []
    parts: list[str] = []
    for position, grid in enumerate(grids_of(document)):
        is_csv, frames = isinstance(grid, DelimitedGrid), find_tables(grid)
        # A Source is cached, and must keep no Document alive. Other grids take long to find again.
        is_kept = not is_csv and not document.grids
        grid_in = partial(_kept, grid) if is_kept else partial(_grid_at, position)
        for frame in frames:
            if document.format == "pdf" and not frame.names:
                continue  # A table of contents, or a block of signatures.
            lines = grid.lines_of(frame.first_row, frame.last_row)
            if not lines and (is_csv or grid.header_rows) and (above := grid.lines_of(1, frame.last_row)):
                lines = above[1] + 1, above[1]
            if lines:
                write = partial(_write, grid_in, frame, _columns(grid, frame, frames))
                nbytes = _ITEM_BYTES * (len(frame.names) + len(frame.skipped)) + is_kept * grid.nbytes
                goes_on = frames[-1].first_row > frame.last_row + 1
                sources.append(Source("", *lines, write, nbytes, frame.names, goes_on=goes_on))
                # A CSV file's first table has its name, whether or not a cut hides the others.
                parts.append(slug(grid.sheet or "") or ("" if is_csv and not parts else str(len(sources))))
    return [source._replace(part=part) for source, part in zip(sources, distinct(parts), strict=True)]


def _kept(grid: Grid, document: Document) -> Grid:
    return grid


def _grid_at(position: int, document: Document) -> Grid:
    return grids_of(document)[position]


def _columns(grid: Grid, frame: Frame, frames: Sequence[Frame]) -> range:
    """Unless another table stands beside it, a table takes in any stray cell that its lines show."""
    if any(
        other is not frame and other.first_row <= frame.last_row and frame.first_row <= other.last_row
        for other in frames
    ):
        return frame.columns
    margin = next(margin for first, margin in reversed(grid.parts) if first <= max(frame.last_row, 1))
    has_strays = any(frame.first_row < first <= frame.last_row for first, _ in grid.parts)
    is_from_margin = has_strays or isinstance(grid, DelimitedGrid)
    return range(min(margin, frame.columns.start) if is_from_margin else frame.columns.start, MAX_COLUMNS)


def _write(
    grid_in: Callable[[Document], Grid], frame: Frame, columns: range, document: Document, stream: IO[bytes]
) -> Layout:
    grid = grid_in(document)
    return with_roles(_stage(grid, frame, columns, stream), document, grid, frame, columns.start)


def _stage(grid: Grid, frame: Frame, columns: range, stream: IO[bytes]) -> Layout:
    names = [*[""] * (frame.columns.start - columns.start), *padded(frame.names, len(frame.columns))]
    if isinstance(grid, DelimitedGrid) and len(columns) == MAX_COLUMNS:
        return delimited.write(grid, frame, names, stream)
    width = write_rows(_staged_rows(grid, frame, columns), stream)
    merged = {
        span.left - columns.start
        for span in grid.spans
        if frame.first_row <= span.top < min(span.bottom, frame.last_row) and span.left in columns
    }
    decimal_comma = isinstance(grid, DelimitedGrid) and grid.delimiter == ";"
    hidden = (grid.lines_of(row, row) for row in grid.hidden_rows if frame.first_row <= row <= frame.last_row)
    return Layout(
        padded(names, width),
        decimal_comma=decimal_comma,
        warnings=[say("Its sheet is hidden.")] if grid.is_hidden else [],
        merged_columns=sorted(merged),
        hidden_lines=[lines[0] for lines in hidden if lines],
    )


def _staged_rows(grid: Grid, frame: Frame, columns: range) -> Iterator[tuple[int, list[str]]]:
    with_units = _columns_with_units(grid)
    for row in grid.rows(frame.first_row, frame.last_row):
        cells = row.cells if grid.sheet is None else _stored_cells(row, with_units)
        yield row.line, cells[columns.start : columns.stop]


def _columns_with_units(grid: Grid) -> list[int]:
    """Those whose formats show a currency, or several units. A lone `k€` may only scale what is shown."""
    units: dict[int, set[str]] = {}
    for styles in grid.palette:
        for column, style in enumerate(styles):
            if style.unit:
                units.setdefault(column, set()).add(style.unit)
    return [column for column, found in units.items() if len(found) > 1 or is_currency(min(found))]


def _stored_cells(row: Row, with_units: Sequence[int]) -> list[str]:
    cells = list(map(_stored, row.cells, row.values))
    for column in with_units:
        unit = row.style(column).unit
        if unit and column < len(cells) and _STORED_NUMBER.fullmatch(row.values[column]):
            cells[column] = f"{EXACT}{row.values[column]} {unit}"
    return cells


def _stored(shown: str, value: str) -> str:
    """A workbook's cell: its stored value, unless it is marked as text or is a code shown with its zeros."""
    if value is not shown and (value == f"'{shown}" or (_LEADING_ZERO.fullmatch(shown) and value.isdigit())):
        return shown
    return EXACT + value if "." in value and _STORED_NUMBER.fullmatch(value) else value
