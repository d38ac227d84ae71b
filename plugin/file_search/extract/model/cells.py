"""A table's row as a line. A bar that could pass for a separator is escaped, as in Markdown."""

import re
from collections.abc import Iterable, Sequence

CELL_SEPARATOR = " | "

_LONE_BAR = re.compile(r"(?<!\S)(\\*+\|)(?!\S)")
_ESCAPED_BAR = re.compile(r"(?<!\S)\\(\\*+\|)(?!\S)")
# One stray cell far to the right would make a line of thousands of bars: `a | …×5000 | stray`.
_GAP = "…×"
_WRITTEN_GAP = re.compile(rf"{_GAP}(\d{{2,5}})")
_MIN_GAP_CELLS = 20
_LONG_GAP = re.compile(rf"(?: \| ){{{_MIN_GAP_CELLS + 1},}}+")


def one_line(text: str) -> str:
    """`text` without line breaks or outer space."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def tidied(cells: Sequence[str]) -> list[str]:
    """Each cell on one line, up to the last that is filled."""
    values = list(map(str.strip if "".join(cells).isprintable() else _printable, cells))
    while values and not values[-1]:
        values.pop()
    return values


def _printable(cell: str) -> str:
    return one_line(cell).replace("\x1f", " ")  # That one parts cells, where they are packed.


def join_cells(cells: Iterable[str]) -> str:
    """A table row as a line. Empty cells keep their place, so that values line up with the header."""
    return join_tidy_cells(tidied(list(cells)))


def join_tidy_cells(values: Sequence[str]) -> str:
    line = CELL_SEPARATOR.join(values)
    if line.count("|") >= len(values):
        line = CELL_SEPARATOR.join(_LONE_BAR.sub(r"\\\1", value) for value in values)
    if len(values) > _MIN_GAP_CELLS:
        line = _LONG_GAP.sub(_shorten, line)
    return line.strip()


def join_plain_columns(columns: Sequence[Sequence[str]]) -> list[str] | None:
    """The lines of many rows at once. None if a row is empty, or a cell would not be written as it is."""
    every_cell = "|".join(map("|".join, columns))
    has_bars = every_cell.count("|") >= sum(map(len, columns))
    if has_bars or not every_cell.isprintable() or " |" in f"{every_cell}|" or "| " in f"|{every_cell}":
        return None
    lines = [row.rstrip("| ").lstrip() for row in map(CELL_SEPARATOR.join, zip(*columns, strict=True))]
    has_long_gap = len(columns) > _MIN_GAP_CELLS and _LONG_GAP.search(" " + "\n ".join(lines))
    return lines if all(lines) and not has_long_gap else None


def _shorten(gap: re.Match[str]) -> str:
    return f"{CELL_SEPARATOR}{_GAP}{gap[0].count('|') - 1}{CELL_SEPARATOR}"


def split_cells(line: str) -> list[str]:
    """The reverse of `join_cells`, for a row or for `Table.header`."""
    cells = (f" {line}" if line.startswith("| ") else line).split(CELL_SEPARATOR)
    if _GAP in line:
        gaps = map(_WRITTEN_GAP.fullmatch, cells)
        runs = [[""] * int(gap[1]) if gap else [cell] for cell, gap in zip(cells, gaps, strict=True)]
        cells = [cell for run in runs for cell in run]
    if "\\|" in line:
        cells = [_ESCAPED_BAR.sub(r"\1", cell) for cell in cells]
    return cells
