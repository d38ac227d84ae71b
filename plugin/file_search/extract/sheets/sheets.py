"""What the readers of every kind of workbook give: sheets, whose rows are read only as they are needed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, TypeAlias

from file_search.extract.model.grid import MAX_COLUMNS, PLAIN, Area, Range, Style, Sum
from file_search.extract.office.blocks import Block

ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
_AREA = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?([A-Z]{1,3})\$?(\d{1,7}))?")

Texts: TypeAlias = tuple[str, str, str]
"""A cell as it is shown, as it is stored if that differs, and what else finds it, each after a space."""
EMPTY: Texts = ("", "", "")


class SheetRow(NamedTuple):
    number: int
    cells: Sequence[Texts]
    styles: tuple[Style, ...] = ()


Column: TypeAlias = tuple[Sequence[str], Sequence[str], Sequence[str]]
"""The Texts of a column's cells, kind by kind. A kind that none of them has is empty."""


class LikeRows(NamedTuple):
    """Rows of the same styles, by column: a long sheet is mostly these, and takes half the time so."""

    numbers: list[int]
    columns: list[Column]
    styles: tuple[Style, ...]

    def one_by_one(self) -> Iterator[SheetRow]:
        columns = (zip(*(texts or repeat("") for texts in column), strict=False) for column in self.columns)
        for number, *cells in zip(self.numbers, *columns, strict=True):
            yield SheetRow(number, cells, self.styles)


def sheet_row(number: int, cells: Iterable[tuple[int, Texts, Style]]) -> SheetRow:
    """From each cell's column, texts and style, in any order."""
    texts: list[Texts] = []
    styles: list[Style] = []
    for column, cell, style in cells:
        if cell[0] and 0 <= column < MAX_COLUMNS:
            texts += [EMPTY] * (column + 1 - len(texts))
            texts[column] = cell
            if style != PLAIN:
                styles += [PLAIN] * (column + 1 - len(styles))
                styles[column] = style
    return SheetRow(number, texts, tuple(styles))


@dataclass
class Sheet:
    """A reader may fill the other fields while `rows` is being read. Most are those of its Grid."""

    name: str
    is_hidden: bool = False
    rows: Iterable[SheetRow | LikeRows] = ()
    merged: dict[int, list[Area]] = field(default_factory=lambda: defaultdict(list))
    """By their first row."""
    links: dict[int, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))
    """By row, the column and the address."""
    beside: list[Iterable[Block]] = field(default_factory=list)
    """Comments, text boxes and pictures, which follow the rows."""
    uncalculated: int = 0
    header_rows: list[int] = field(default_factory=list)
    frozen_rows: int = 0
    ranges: list[Range] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    outline_levels: dict[int, int] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def describe_row(self, number: int, is_hidden: bool, outline_level: int) -> None:
        if is_hidden:
            self.hidden_rows.add(number)
        if outline_level:
            self.outline_levels[number] = outline_level

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(max(first, 0), min(last + 1, MAX_COLUMNS)))

    def add_sum(self, row: int, column: int, terms: Sequence[Area]) -> None:
        """Only several rows of its own column make a total of a row: a running balance draws on another."""
        if terms and all(term.left == term.right == column for term in terms):
            top, bottom = min(term.top for term in terms), max(term.bottom for term in terms)
            if top < bottom and not any(term.top <= row <= term.bottom for term in terms):
                self.sums.append(Sum(row, column, Area(top, column, bottom, column)))


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row}"


@lru_cache(maxsize=MAX_COLUMNS)
def column_of(letters: str) -> int:
    number = 0
    for letter in letters.strip("$").upper()[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def areas_in(references: str) -> list[Area]:
    """Those of `B2:D9`, or of `B5,B9`."""
    return [
        Area(int(top), column_of(left), int(bottom or top), column_of(right or left))
        for left, top, right, bottom in _AREA.findall(references)
    ]
