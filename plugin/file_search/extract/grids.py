"""The grids of any Document: those that it keeps, or else those that its lines spell out."""

from collections.abc import Iterator

from file_search.extract.model.cells import split_cells
from file_search.extract.model.document import Document, Table
from file_search.extract.model.grid import Area, Grid
from file_search.extract.model.grid_builder import GridBuilder
from file_search.extract.sheets.delimited import delimited_grid
from file_search.extract.text.markdown_tables import markdown_grids
from file_search.text.markers import ASIDE


def grids_of(document: Document) -> list[Grid]:
    if document.grids or not document.text:
        return list(document.grids)
    if document.format == "csv":
        return [delimited_grid(document)]
    if document.format == "markdown":
        return list(markdown_grids(document.text))
    if document.format == "html":
        from file_search.extract.html.pages import html_grids  # Most runs never need it.

        return html_grids(document.text)
    return [_from_lines(document, tables) for tables in _whole_tables(document)]


def _whole_tables(document: Document) -> Iterator[list[Table]]:
    """A third party's extractor marks tables and keeps no cells, and so did earlier releases."""
    with_header = {table.sheet for table in document.tables if table.header}
    parts: list[Table] = []
    for table in document.tables:
        if table.sheet is not None and not table.header and (table.sheet in with_header or not table.rows):
            continue  # The title above a sheet's header, or its comments and charts.
        if parts and not _continues(document, parts[-1], table):
            yield parts
            parts = []
        parts.append(table)
    if parts:
        yield parts


def _continues(document: Document, above: Table, below: Table) -> bool:
    """Whether `below` is the rest of a table: past the end of a page, or from a cell in a sheet's margin."""
    if not above.header or not below.header:
        return False
    if above.rows and below.rows and above.sheet == below.sheet:
        return below.first_line == above.last_line + 1
    page = document.page_of(above.last_line)
    is_next = page is not None and document.page_of(below.first_line) == page + 1
    return document.format == "pdf" and is_next and above.header == below.header


def _from_lines(document: Document, parts: list[Table]) -> Grid:
    grid, header = GridBuilder(), split_cells(parts[-1].header or "")
    number = header_row = max(parts[0].rows[0] - 1, 1) if parts[0].rows else 1
    has_header = bool(grid.put(header_row, max(parts[0].first_line - 1, 1), header))
    for table in parts:
        margin = [""] * (len(header) - len(split_cells(table.header or "")))
        for position, line in enumerate(range(table.first_line, table.last_line + 1)):
            text = document.lines(line)
            # What a workbook stores behind the values that it shows follows them, where it is searched.
            aside = document.readable_lines(line)[len(text) :].removeprefix(f"{ASIDE} ") if table.rows else ""
            number = table.rows[position] if table.rows else number + 1
            grid.put(number, line, margin + split_cells(text), margin + split_cells(aside))
    merged = sorted({column for table in parts for column in table.merged_columns})
    spans = tuple(Area(header_row + 1, column, number, column) for column in merged)
    return grid.build(
        Grid(sheet=parts[0].sheet, spans=spans, header_rows=(header_row,) if has_header else ())
    )
