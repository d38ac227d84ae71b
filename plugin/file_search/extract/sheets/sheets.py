"""What the readers of every kind of workbook give: sheets, whose rows are read only as they are needed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from file_search.extract.office.blocks import Block
from file_search.extract.sheets.number_formats import general, number_format

MAX_COLUMNS = 16_384
_REMEMBERED_NUMBERS = 20_000
# Typed as text, 1.234 may be a thousand and more. It is stored with Excel's own mark for text.
_AMBIGUOUS = re.compile(r"-?\d{1,3}\.\d{3}")
_THREE_DECIMALS = re.compile(r"\.\d{3}(?!\d)")
ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

Texts: TypeAlias = tuple[str, str, str]
"""A cell as it is shown, as it is stored if that differs, and in its other spellings."""


def of_text(text: str) -> Texts:
    if text.isspace():
        return "", "", ""
    return text, f"'{text}" if text[-4:-3] == "." and _AMBIGUOUS.fullmatch(text) else "", ""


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
        """`stored` is left out for text."""
        missing = column - len(self.shown)
        if not shown or shown.isspace() or not 0 <= column < MAX_COLUMNS:
            return
        if stored == shown:
            stored = ""
        elif not stored:
            stored = of_text(shown)[1]
        if missing < 0:
            self.shown[column], self.stored[column] = shown, stored
            return
        if missing:
            self.shown += [""] * missing
            self.stored += [""] * missing
        self.shown.append(shown)
        self.stored.append(stored)


class Numbers:
    """Puts a workbook's numbers in rows, each in the format of its style."""

    def __init__(self, codes: Iterable[str], from_1904: bool) -> None:
        formats = (number_format(code, from_1904) for code in codes)
        self.formats = {style: format for style, format in enumerate(formats) if not format.is_general}
        # Dates and rates repeat down a column, and take longer to write than to look up.
        self._remembered = lru_cache(maxsize=_REMEMBERED_NUMBERS)(self.texts)

    def put(self, row: Row, column: int, value: float, style: int) -> None:
        shown, stored, other_spellings = self._remembered(value, style)
        row.put(column, shown, stored or shown)
        row.other_spellings += other_spellings

    def texts(self, value: float, style: int) -> Texts:
        if not (format := self.formats.get(style)):
            return general(value), "", ""
        shown = format.show(value)
        if date := format.date:
            stored, other_spellings = date.stored(value), date.other_spellings(value)
        else:
            stored, other_spellings = general(value), _in_french(shown)
        return shown, "" if stored == shown else stored, other_spellings


def _in_french(shown: str) -> str:
    """` 1 234,50 €` for `1,234.50 €`, as a French viewer shows it. Nothing if that is no different."""
    french = shown.replace(",", " ").replace(".", ",").replace("%", " %")
    # 7,500 for 7.500 would be found by those who look for thousands.
    return "" if french == shown or _THREE_DECIMALS.search(shown) else f" {french}"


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
