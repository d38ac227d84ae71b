"""The tables that a reader has marked: sheets, and those of Word, PDF and other documents."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import IO, NamedTuple

from file_search.extract import Document, Table
from file_search.extract.model.cells import split_cells
from file_search.tables.names import distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import EXACT, Layout, padded, write_rows
from file_search.text.markers import ASIDE

_ROW_NUMBER_BYTES = 40
_STORED_NUMBER = re.compile(r"-?\d++\.\d++(?:e[-+]?\d++)?")
_LEADING_ZERO = re.compile(r"0\d[\d -]*+")


class Row(NamedTuple):
    """Both lists start at the table's first column, and end with the last cell that is not empty."""

    line_number: int
    cells: list[str]
    """As they are shown."""
    values: list[str]
    """As a workbook stores them: `0.075` for `7.5%`, `2026-03-17` for `17/03/26`. Elsewhere, `cells`."""


def find(document: Document) -> list[Source]:
    with_header = {table.sheet for table in document.tables if table.header}
    groups: list[list[Table]] = []
    for table in document.tables:
        if table.sheet is not None and not table.header and (table.sheet in with_header or not table.rows):
            continue  # The title above a sheet's header, or its comments and charts.
        if document.format == "pdf" and not table.header:
            continue  # A table of contents, or a block of signatures.
        if groups and _continues(document, groups[-1][-1], table):
            groups[-1].append(table)
        else:
            groups.append([table])
    parts = distinct(slug(group[0].sheet or "") or str(number) for number, group in enumerate(groups, 1))
    return [
        Source(
            part,
            group[0].first_line,
            group[-1].last_line,
            partial(_write, group),
            _size(group),
            goes_on=group[0].sheet is not None and group[0].sheet == next_sheet,
        )
        for part, group, next_sheet in zip_longest(parts, groups, (group[0].sheet for group in groups[1:]))
    ]


def _size(group: Sequence[Table]) -> int:
    return sum(_ROW_NUMBER_BYTES * len(table.rows) for table in group)


def _continues(document: Document, above: Table, below: Table) -> bool:
    """Whether `below` is the rest of a table: past the end of a page, or from a cell in a sheet's margin."""
    if above.rows and below.rows and above.sheet == below.sheet:
        return below.first_line == above.last_line + 1 and bool(above.header and below.header)
    page = document.page_of(above.last_line)
    is_next = page is not None and document.page_of(below.first_line) == page + 1
    return document.format == "pdf" and is_next and above.header == below.header


def _write(group: Sequence[Table], document: Document, stream: IO[bytes]) -> Layout:
    width = write_rows(_rows(document, group), stream)
    merged = {_indent(table, group) + column for table in group for column in table.merged_columns}
    return Layout(padded(split_cells(group[-1].header or ""), width), merged_columns=sorted(merged))


def _indent(table: Table, group: Sequence[Table]) -> int:
    """How many columns the last part of a table has to the left of this one."""
    return len(split_cells(group[-1].header or "")) - len(split_cells(table.header or ""))


def _rows(document: Document, group: Sequence[Table]) -> Iterator[tuple[int, list[str]]]:
    for table in group:
        margin = [""] * _indent(table, group)
        for row in table_cells(document, table):
            cells = map(_stored, row.cells, row.values) if table.rows else row.cells
            yield row.line_number, [*margin, *cells]


def _stored(shown: str, value: str) -> str:
    """A workbook's cell: its stored value, unless it is marked as text or is a code shown with its zeros."""
    if value == f"'{shown}" or (_LEADING_ZERO.fullmatch(shown) and value.isdigit()):
        return shown
    return EXACT + value if _STORED_NUMBER.fullmatch(value) else value


def table_cells(document: Document, table: Table) -> Iterator[Row]:
    """The rows of a table whose lines `join_cells` wrote, which a CSV or an HTML file's are not."""
    lines = document.lines(table.first_line, table.last_line).split("\n")
    readable = document.readable_lines(table.first_line, table.last_line).split("\n") if table.rows else lines
    for line_number, (line, searched) in enumerate(zip(lines, readable, strict=True), table.first_line):
        cells = values = split_cells(line)
        if aside := searched[len(line) :].removeprefix(f"{ASIDE} "):
            stored = split_cells(aside)
            values = [value or cell for value, cell in zip(stored, cells, strict=False)] + cells[
                len(stored) :
            ]
        yield Row(line_number, cells, values)
