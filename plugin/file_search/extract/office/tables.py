"""A document's table: from cells that hold paragraphs to the cells of a grid."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from file_search.extract.model.grid import PLAIN, Style
from file_search.extract.model.grid_builder import Cell
from file_search.extract.model.hidden import has_hidden, hidden_part, shown
from file_search.extract.office.blocks import Block, Note, Paragraph, TableBlock, flatten

MAX_SPAN = 1024
_MAX_CELL_PARAGRAPHS = 8


class Merged(Enum):
    """Word, RTF and PowerPoint list each place that the cell above, or the cell to the left, also covers."""

    ABOVE = 1
    LEFT = 2


class BlockCell(NamedTuple):
    content: Sequence[Block] | Merged
    columns: int = 1
    rows: int = 1
    style: Style = PLAIN


def table_blocks(rows: Sequence[Sequence[BlockCell]], header_rows: int = 0) -> list[Block]:
    """A table, then what its cells anchor. As in HTML, a row leaves out what a cell of more `rows` covers.

    A table that only lays out the page holds whole sections, which keep their own lines.
    """
    contents = [cell.content for row in rows for cell in row if not isinstance(cell.content, Merged)]
    if all(len(row) < 2 for row in rows) or any(map(_is_section, contents)):
        return [block for content in contents for block in content]
    beside: list[Block] = []
    return [TableBlock(spanning_cells(rows, beside), header_rows), *beside]


def _is_section(content: Sequence[Block]) -> bool:
    paragraphs = sum(isinstance(block, Paragraph) and bool(block.text) for block in content)
    return paragraphs > _MAX_CELL_PARAGRAPHS or any(isinstance(block, TableBlock) for block in content)


def spanning_cells(rows: Iterable[Iterable[BlockCell]], beside: list[Block]) -> list[list[Cell]]:
    """Each cell as text, made wider or taller by the Merged places that follow it."""
    table: list[list[Cell]] = []
    above: dict[int, tuple[list[Cell], int]] = {}
    for row in rows:
        cells: list[Cell] = []
        owners, column, follows_own = {}, 0, False
        for content, columns, height, style in row:
            if content is Merged.ABOVE and column in above:
                first_row, at = owners[column] = above[column]
                first_row[at] = first_row[at]._replace(rows=first_row[at].rows + 1)
                follows_own = False
            elif content is not Merged.LEFT or not column:
                owners[column], follows_own = (cells, len(cells)), True
                text = "" if isinstance(content, Merged) else flatten(content, beside)
                cells.append(Cell(text, columns, height, style))
            elif follows_own:
                cells[-1] = cells[-1]._replace(columns=cells[-1].columns + columns)
            column += columns
        _set_hidden_apart(cells, beside)
        table.append(cells)
        above = owners
    return table


def _set_hidden_apart(row: list[Cell], beside: list[Block]) -> None:
    """A row that shows something holds only that, so that sums are of what a reader sees."""
    if any(has_hidden(cell.text) for cell in row) and any(shown(cell.text) for cell in row):
        beside.append(Note(hidden_part(" ".join(cell.text for cell in row))))
        row[:] = (cell._replace(text=shown(cell.text)) for cell in row)
