"""What a row looks like: which of its columns hold words, figures or dates, and how its label is set."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple, get_args

from file_search.extract.model.grid import Grid, Row
from file_search.process import deadlines
from file_search.text.dates import is_date, is_time
from file_search.text.numbers import YEAR, is_missing, is_number, parse_number

Kind = Literal["word", "figure", "year", "date", "key", "time", "measure", "mark"]
_KINDS = get_args(Kind)

_MAX_CELLS = 100
"""Those further right add nothing to what a row looks like."""
_THOUSANDS = ("(1,000)", "(000)", "'000")
"""With no other figure in their row, these are a unit."""
_YEAR = re.compile(rf"{YEAR}(?:\.0)?|{YEAR}[-/–]\d\d(?:\d\d)?")
_KEY = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+|[-+(]?\d[\d\s.,:/-]*")
_MARK = re.compile(r"\([A-Z]{1,2}\)|[^\w%$€£#`]+|#[A-Z/0]+[!?]|[<>~≈] ?[\d.,]+|[\d., ]+[*EFepr]")


class Shape(NamedTuple):
    """Each set of columns is a bit mask."""

    number: int
    cells: list[str]
    """As they are stored, and empty outside the columns that are judged."""
    filled: int
    words: int
    figures: int
    """Numbers that cannot be years."""
    years: int
    dates: int
    keys: int
    """Addresses, times and digits that are no number: like dates, they seldom name a column."""
    measures: int
    """`12 kg` or `7:30`, which add up as figures do, but may also name a column."""
    label: str
    """Its first cell."""
    indent: int
    is_emphasised: bool
    """Whether it is bold or has a background."""
    is_marked: bool
    """Whether the file calls each of its cells a header."""
    follows_gap: bool

    @property
    def values(self) -> int:
        return self.figures | self.years | self.dates | self.keys

    @property
    def marks(self) -> int:
        """Cells that stand for a missing figure: `n/a`, `..`, `(D)`."""
        return self.filled & ~self.words & ~self.values

    @property
    def kinds(self) -> tuple[int, ...]:
        """Equal for rows that have the same kind of cell in each column."""
        return self.filled, self.words, self.figures, self.years, self.dates, self.keys

    @property
    def first(self) -> int:
        """The column of its first cell."""
        return self.filled & -self.filled

    @property
    def width(self) -> int:
        return self.filled.bit_count()

    def texts(self, columns: int) -> list[str]:
        return [self.cells[column] for column in columns_in(columns & self.filled)]


def columns_in(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def shapes_of(grid: Grid, runs: Iterable[tuple[int, int]], columns: range) -> list[Shape]:
    """Those of the rows from the first to the last of each run, that have something in these columns."""
    kind_of, levels, shapes = cache(_kind), dict(grid.outline_levels), []
    had_figures = 0
    for first, last in runs:
        above = first - 1
        for row in grid.rows(first, last):
            deadlines.check()
            cells = _cells(row, columns)
            filled = [column for column, cell in enumerate(cells) if cell][:_MAX_CELLS]
            if not filled:
                continue
            masks = dict.fromkeys(_KINDS, 0)
            for column in filled:
                kind = kind_of(cells[column])
                # Among figures, a letter stands for one that is withheld or unreliable.
                is_flag = kind == "word" and len(cells[column]) == 1 and had_figures >> column & 1
                masks["mark" if is_flag else kind] |= 1 << column
            are_units = all(cells[column] in _THOUSANDS for column in columns_in(masks["figure"]))
            if are_units and masks["figure"].bit_count() > 1:
                masks["word"], masks["figure"] = masks["word"] | masks["figure"], 0
            had_figures |= masks["figure"]
            styles = [row.style(column) for column in filled[:3]]
            shape = Shape(
                row.number,
                cells,
                sum(masks.values()),
                *(masks["word"], masks["figure"], masks["year"], masks["date"]),
                keys=masks["key"] | masks["time"],
                measures=masks["measure"] | masks["time"],
                label=cells[filled[0]],
                indent=styles[0].indent + levels.get(row.number, 0),
                is_emphasised=styles[-1].bold or bool(styles[0].fill and styles[-1].fill),
                is_marked=all(style.is_header for style in styles),
                follows_gap=row.number > above + 1,
            )
            shapes.append(shape)
            above = row.number
    return shapes


def _cells(row: Row, columns: range) -> list[str]:
    cells = row.values[: columns.stop]
    if row.values is not row.cells:
        cells = [cell.removeprefix("'") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [""] * columns.start + cells[columns.start :] if columns.start else cells


def _kind(cell: str) -> Kind:
    if len(cell) > 200:
        return "word"
    if cell.isalpha():
        return "mark" if len(cell) <= 4 and is_missing(cell) else "word"
    if _YEAR.fullmatch(cell):
        return "year"
    if is_number(cell):
        return "figure"
    if is_date(cell):
        return "date"
    if is_time(cell):
        return "time"
    if _KEY.fullmatch(cell):
        return "key"
    if parse_number(cell):
        return "measure"
    return "mark" if is_missing(cell) or _MARK.fullmatch(cell) else "word"
