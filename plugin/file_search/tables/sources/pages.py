"""An HTML page's tables. Its lines are its source, so the cells come from scanning it again."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import IO

from file_search.extract import Document
from file_search.extract.html.markup import html_grids
from file_search.extract.html.tables import Grid
from file_search.tables.sources.source import Source
from file_search.tables.staging import Layout, padded, write_rows

_ROW_BYTES = 300
_BEFORE_FIGURE = ("$", "€", "£")
_AFTER_FIGURE = (")", "%", ")%", "%)")


def find(document: Document) -> list[Source]:
    return [
        Source(
            str(number), grid.rows[0].first_line, grid.rows[-1].last_line, partial(_write, grid), _size(grid)
        )
        for number, grid in enumerate(html_grids(document.text), 1)
    ]


def _size(grid: Grid) -> int:
    return sum(_ROW_BYTES + sum(map(sys.getsizeof, row.cells)) for row in grid.rows)


def _write(grid: Grid, document: Document, stream: IO[bytes]) -> Layout:
    width = write_rows(
        ((row.first_line, _amounts_whole(row.cells, grid.header)) for row in grid.rows), stream
    )
    return Layout(padded(grid.header, width), merged_columns=grid.merged_columns)


def _amounts_whole(row: Sequence[str], header: Sequence[str]) -> list[str]:
    """Annual reports align `$`, `(1,200` and `)` in three cells under one name. They go in the first."""
    cells, names = list(row), padded(header, len(row))
    for at in reversed(range(1, len(cells))):
        is_parted = cells[at] in _AFTER_FIGURE or cells[at - 1] in _BEFORE_FIGURE
        if is_parted and names[at] in ("", names[at - 1]):
            cells[at - 1 : at + 1] = cells[at - 1] + cells[at], ""
    return cells
