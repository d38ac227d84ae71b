"""The tables of an HTML page, gathered from its tags as they are scanned.

End tags may be missing, as HTML allows. A table that lays a page out, holding headings or other tables, is
not a table of data.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from file_search.extract.model.cells import join_cells
from file_search.extract.model.document import Table
from file_search.extract.model.headers import find_header
from file_search.text.markers import FILLER

# Spans multiply what a few bytes say, so they reach only this far and repeat only this much.
_MAX_SPANNED_COLUMNS = 100
_MAX_REPEATED_CHARACTERS = 300
_MAX_ROW_LINES = 200
_HEADER_ROWS = 20
_HEADINGS = ("h1", "h2", "h3")


class Row(NamedTuple):
    first_line: int
    last_line: int
    """Those of its first and last text."""
    cells: list[str]
    inherited: dict[int, str]
    """By column, the cells that reach down into it from rows above."""


class Grid(NamedTuple):
    header: list[str]
    header_line: int
    rows: list[Row]

    @property
    def merged_columns(self) -> tuple[int, ...]:
        return tuple(sorted({column for row in self.rows for column in row.inherited}))


@dataclass
class _Cell:
    is_header: bool
    columns: int
    rows: int
    pieces: list[str] = field(default_factory=list)


@dataclass
class _OpenRow:
    in_head: bool
    cells: list[_Cell] = field(default_factory=list)
    first_line: int = 0
    last_line: int = 0


@dataclass
class _OpenTable:
    is_layout: bool
    rows: list[_OpenRow] = field(default_factory=list)
    in_head: bool = False
    in_row: bool = False
    cell: _Cell | None = None


class Tables:
    """Give it every tag and text in order, then call `finish`."""

    def __init__(self) -> None:
        self._open: list[_OpenTable] = []
        self._grids: list[Grid] = []

    def tag(self, name: str, attributes: Mapping[str, str], *, closing: bool) -> None:
        if name == "table" and not closing:
            if self._open:
                self._open[-1].is_layout = True
            self._open.append(_OpenTable(is_layout=attributes.get("role") in ("presentation", "none")))
        if not self._open:
            return
        table = self._open[-1]
        if name == "table" and closing:
            self._close()
        elif name in _HEADINGS and table.cell:
            table.is_layout = True
        elif name in ("tr", "thead", "tbody", "tfoot", "caption"):
            table.cell, table.in_row = None, False
            if name != "tr":
                table.in_head = name == "thead" and not closing
        elif name in ("td", "th") and closing:
            table.cell = None
        elif name in ("td", "th"):
            if not table.in_row:
                table.rows.append(_OpenRow(table.in_head))
            table.in_row = True
            table.cell = _Cell(name == "th", _span(attributes, "colspan"), _span(attributes, "rowspan"))
            table.rows[-1].cells.append(table.cell)

    def text(self, text: str, line: int) -> None:
        """`text` starts on that line."""
        if not self._open or not (cell := self._open[-1].cell):
            return
        cell.pieces.append(text)
        if words := text.strip(f" \t\n\u00a0{FILLER}"):
            row = self._open[-1].rows[-1]
            first = line + text.count("\n", 0, text.index(words[0]))
            row.first_line, row.last_line = row.first_line or first, first + words.count("\n")

    def finish(self) -> list[Grid]:
        while self._open:
            self._close()
        return self._grids

    def _close(self) -> None:
        table = self._open.pop()
        if table.is_layout or any(row.last_line - row.first_line > _MAX_ROW_LINES for row in table.rows):
            return
        heads = _count_heads(table.rows)
        laid_out = list(_laid_out(table.rows, heads))
        header = _joined([row.cells for row in laid_out[:heads]])
        header_line = max((row.last_line for row in laid_out[:heads]), default=0)
        rows = [row for row in laid_out[heads:] if row.first_line]
        if not heads and not any(cell.is_header for row in table.rows for cell in row.cells):
            position = find_header([row.cells for row in rows[:_HEADER_ROWS]])
            if position is not None and position + 1 < len(rows):
                header, header_line, rows = (
                    rows[position].cells,
                    rows[position].last_line,
                    rows[position + 1 :],
                )
        if len(rows) + bool(header) > 1 and any(len(row.cells) > 1 for row in rows):
            self._grids.append(Grid(header, header_line, rows))


def marked(grids: Sequence[Grid]) -> tuple[tuple[Table, ...], tuple[tuple[int, int], ...]]:
    """A Document's `tables` and `records`. A table that shares its lines, as when minified, is neither."""
    tables, records, end = [], [], 0
    for grid in grids:
        first_line, last_line = grid.rows[0].first_line, grid.rows[-1].last_line
        if first_line <= max(end, grid.header_line) or (first_line == last_line and not grid.header):
            continue
        tables.append(Table(first_line, last_line, join_cells(grid.header) or None))
        for row in grid.rows:
            if (first := max(row.first_line, end + 1)) < row.last_line:
                records.append((first, row.last_line))
            end = row.last_line
    return tuple(tables), tuple(records)


def _span(attributes: Mapping[str, str], name: str) -> int:
    value = attributes.get(name, "").strip()
    return max(int(value[:6]), 1) if value.isdecimal() else 1


def _count_heads(rows: Sequence[_OpenRow]) -> int:
    """How many rows the header takes: those of `thead`, or those of `th` alone but for an empty corner."""
    for count, row in enumerate(rows):
        has_data = any(not cell.is_header and "".join(cell.pieces).strip() for cell in row.cells)
        is_label = count > 0 and len(row.cells) == 1 < len(rows[count - 1].cells)  # It opens a group of rows.
        if not row.in_head and (has_data or is_label or not any(cell.is_header for cell in row.cells)):
            return count
    return min(len(rows), 1)


def _laid_out(rows: Sequence[_OpenRow], heads: int) -> Iterator[Row]:
    """Each cell under its column. One that spans columns fills them only in the header."""
    hanging: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        placed = {column: text for column, (text, until) in hanging.items() if number < until}
        inherited = {column: text for column, text in placed.items() if text}
        column = 0
        for cell in row.cells:
            while column in placed:
                column += 1
            text = " ".join("".join(cell.pieces).replace(FILLER, "").split())
            is_title = len(row.cells) == 1 and cell.columns > 1 and number + 1 < heads
            repeated = "" if is_title else text[:_MAX_REPEATED_CHARACTERS]
            for spanned in range(column, max(min(column + cell.columns, _MAX_SPANNED_COLUMNS), column + 1)):
                placed[spanned] = text if spanned == column and not is_title else repeated * (number < heads)
                if cell.rows > 1 and spanned < _MAX_SPANNED_COLUMNS:
                    hanging[spanned] = (placed[spanned][:_MAX_REPEATED_CHARACTERS], number + cell.rows)
        cells = [placed.get(column, "") for column in range(max(placed) + 1)]
        yield Row(row.first_line, row.last_line, cells, inherited)


def _joined(rows: Sequence[Sequence[str]]) -> list[str]:
    """A header of several rows as one: `2025` over `Q1` is `2025 Q1`."""
    return [
        " ".join(filter(None, dict.fromkeys(names)))
        for names in zip_longest(*rows[-_HEADER_ROWS:], fillvalue="")
    ]
