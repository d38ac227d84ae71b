"""What the readers of every kind of workbook give: sheets, whose rows are read only as they are needed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from file_search.extract.formats.office.blocks import Block
from file_search.extract.formats.office.workbook.number_formats import NumberFormat, general

MAX_COLUMNS = 16_384
ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


class Row:
    """Columns count from 0, and `number` from 1."""

    __slots__ = ("number", "other_spellings", "shown", "stored")

    def __init__(self, number: int) -> None:
        self.number = number
        self.shown: list[str] = []
        self.stored: list[str] = []
        """Empty where a cell is stored as it is shown."""
        self.other_spellings = ""

    def put(self, column: int, shown: str, stored: str = "") -> None:
        if not shown or shown.isspace() or not 0 <= column < MAX_COLUMNS:
            return
        if (missing := column + 1 - len(self.shown)) > 0:
            self.shown += [""] * missing
            self.stored += [""] * missing
        self.shown[column] = shown
        self.stored[column] = stored if stored != shown else ""

    def put_number(self, column: int, value: float, format: NumberFormat) -> None:
        if format.is_general:
            self.put(column, general(value))
        elif format.date:
            self.put(column, format.show(value), format.date.stored(value))
            if spellings := format.date.other_spellings(value):
                self.other_spellings += f" {spellings}"
        else:
            self.put(column, format.show(value), general(value))


class Area(NamedTuple):
    """Its first and last row count from 1, and its columns from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    """A reader may fill the other fields while `rows` is being read."""

    name: str
    rows: Iterable[Row] = ()
    merged: dict[int, list[Area]] = field(default_factory=lambda: defaultdict(list))
    """By their first row."""
    links: dict[int, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))
    """By row, the column and the address."""
    beside: list[Iterable[Block]] = field(default_factory=list)
    """Comments, text boxes and pictures, which follow the rows."""
    uncalculated: int = 0


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row}"
