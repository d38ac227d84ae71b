"""The tables that a reader has marked: sheets, and those of Word, PDF and other documents."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

from file_search.extract import Document, Table
from file_search.extract.cells import split_cells, table_cells
from file_search.tables.names import distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import EXACT, Layout, padded, write_rows

_ROW_NUMBER_BYTES = 40
_STORED_NUMBER = re.compile(r"-?\d++\.\d++(?:e[-+]?\d++)?")
_LEADING_ZERO = re.compile(r"0\d[\d -]*+")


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
        Source(part, group[0].first_line, group[-1].last_line, partial(_write, group), _size(group))
        for part, group in zip(parts, groups, strict=True)
    ]


def _size(group: Sequence[Table]) -> int:
    return sum(_ROW_NUMBER_BYTES * len(table.rows) for table in group)


def _continues(document: Document, above: Table, below: Table) -> bool:
    """Whether `below` is the rest of a table that the end of a page broke."""
    page = document.page_of(above.last_line)
    is_next = page is not None and document.page_of(below.first_line) == page + 1
    return document.format == "pdf" and is_next and above.header == below.header


def _write(group: Sequence[Table], document: Document, stream: IO[bytes]) -> Layout:
    width = write_rows(_rows(document, group), stream)
    return Layout(padded(split_cells(group[0].header or ""), width))


def _rows(document: Document, group: Sequence[Table]) -> Iterator[tuple[int, list[str]]]:
    for table in group:
        for row in table_cells(document, table):
            yield row.line_number, list(map(_stored, row.cells, row.values)) if table.rows else row.cells


def _stored(shown: str, value: str) -> str:
    """A workbook's cell: its stored value, unless it is marked as text or is a code shown with its zeros."""
    if value == f"'{shown}" or (_LEADING_ZERO.fullmatch(shown) and value.isdigit()):
        return shown
    return EXACT + value if _STORED_NUMBER.fullmatch(value) else value
