"""The tables of a Document's grids: CSV files, sheets, and the tables of documents and pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import IO

from file_search.extract import Document
from file_search.extract.grids import grids_of
from file_search.extract.model.grid import MAX_COLUMNS, Grid, Row
from file_search.extract.roles.frames import Frame, find_tables
from file_search.extract.roles.totals import find_totals
from file_search.extract.roles.words import SCALE
from file_search.extract.sheets.delimited_grid import DelimitedGrid
from file_search.tables.answers import Finding
from file_search.tables.names import distinct, slug
from file_search.tables.sources import delimited
from file_search.tables.sources.source import Source
from file_search.tables.sources.tags import Tagger
from file_search.tables.staging import EXACT, MAX_LINES_NAMED, Layout, padded, write_rows
from file_search.text.numbers import is_currency
from file_search.text.wording import listed, say

_ITEM_BYTES = 100
_CAPTION_LINES = 8
_MAX_CAPTION_CHARACTERS = 300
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
    totals = find_totals(grid, frame)
    tagger = Tagger(grid, frame, totals, columns)
    names = [*[""] * (frame.columns.start - columns.start), *padded(frame.names, len(frame.columns))]
    if isinstance(grid, DelimitedGrid) and len(columns) == MAX_COLUMNS:
        layout = delimited.write(grid, frame, names, tagger, stream)
    else:
        cells_of = (
            attrgetter("cells") if grid.sheet is None else partial(_stored_cells, _columns_with_units(grid))
        )
        width = write_rows(tagger.tagged(grid.rows(frame.first_row, frame.last_row), cells_of), stream)
        layout = Layout(padded(names, width))
    merged = {
        span.left
        for span in grid.spans
        if frame.first_row <= span.top < min(span.bottom, frame.last_row) and span.left in columns
    }
    return layout._replace(
        decimal_comma=grid.has_decimal_commas,
        merged_columns=[(at - columns.start, at in grid.merged_amounts) for at in sorted(merged)],
        tags=list(tagger.tags),
        findings=list(_findings(document, grid, frame, totals.doubtful)),
        skipped=sum(row <= frame.last_row for row in frame.skipped),
        total_agrees=totals.agrees,
    )


def _findings(document: Document, grid: Grid, frame: Frame, doubtful: Sequence[int]) -> Iterator[Finding]:
    if grid.is_hidden:
        yield Finding("table_layout", say("Its sheet is hidden."))
    if hidden := sum(frame.first_row <= row <= frame.last_row for row in grid.hidden_rows):
        message = say(
            "It includes {count:,} {count:row|rows} that the sheet hides. WHERE NOT _hidden leaves them out.",
            count=hidden,
        )
        yield Finding("table_layout", message, answered_by="_hidden")
    if scale := _scale(document, grid, frame):
        message = say(
            "Line {line} says {unit!r}. The figures were left as they are written.",
            line=scale[0],
            unit=scale[1],
        )
        yield Finding("table_layout", message)
    if doubtful:
        lines = [str(next(grid.rows(row)).line) for row in doubtful[:MAX_LINES_NAMED]]
        message = say(
            "It may hold totals, which a sum would count twice. If so, leave them out by _line: {lines}.",
            lines=listed(lines, len(doubtful)),
        )
        yield Finding("total_row", message)


def _scale(document: Document, grid: Grid, frame: Frame) -> tuple[int, str] | None:
    """The line that says "in thousands", and its words. In a document, a caption stands above the table."""
    if frame.unit:
        return next(grid.rows(frame.unit[0])).line, frame.unit[1]
    top = next(grid.rows()).line if grid.sheet is None else 0
    for line in reversed(range(max(top - _CAPTION_LINES, 1), top)):
        if document.table_of(line):
            break
        if scale := SCALE.search(document.readable_lines(line)[:_MAX_CAPTION_CHARACTERS]):
            return line, scale[0]
    return None


def _columns_with_units(grid: Grid) -> list[int]:
    """Those whose formats show a currency, or several units. A lone `k€` may only scale what is shown."""
    units: dict[int, set[str]] = {}
    for styles in grid.palette:
        for column, style in enumerate(styles):
            if style.unit:
                units.setdefault(column, set()).add(style.unit)
    return [column for column, found in units.items() if len(found) > 1 or is_currency(min(found))]


def _stored_cells(with_units: Sequence[int], row: Row) -> list[str]:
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
