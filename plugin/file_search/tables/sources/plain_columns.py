"""Finds the columns of a CSV file that hold only bare numbers or ISO dates, so that they are loaded typed.

One pattern checks a whole block of rows. Storing such a column as text, checking each cell and converting it
gives the same table, in twice the time.
"""

import csv
import re
from collections.abc import Sequence
from itertools import zip_longest

import re2

from file_search.tables.staging import PLAIN_TYPES

_MAX_COLUMNS = 100
"""With more, the pattern outgrows the memory in which it is fast."""
_FIRST_BYTES = 16_384
_OPTIONS = re2.Options()
_OPTIONS.encoding = re2.Options.Encoding.LATIN1
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True


class PlainColumns:
    def __init__(self, delimiter: str, width: int) -> None:
        self._delimiter = delimiter
        self._width = width
        self._must_guess = width <= _MAX_COLUMNS and delimiter not in ".-"  # Values have those two.
        self.types: dict[int, str] = {}
        """The columns, from 0, in which every cell seen so far is empty or of that type."""

    def see(self, block: bytes) -> bool:
        """Take account of whole lines. True if each is a record whose quotes all wrap cells."""
        if self._must_guess:
            self._must_guess = False
            self._guess(block[: block.rfind(b"\n", 0, _FIRST_BYTES) + 1])
        if self.types and not self._fits(block):
            columns = dict(enumerate(self._columns(block)))
            self.types = {at: type_ for at, type_ in self.types.items() if _are(type_, columns.get(at, ()))}
            if not self._fits(block):
                self.types = {}
        return bool(self.types)

    def _guess(self, rows: bytes) -> None:
        for at, cells in enumerate(self._columns(rows)[: self._width]):
            if any(cells) and (found := [type_ for type_ in PLAIN_TYPES if _are(type_, cells)]):
                self.types[at] = found[0]

    def _columns(self, block: bytes) -> list[Sequence[str]]:
        try:
            rows = csv.reader(block.decode().split("\n"), delimiter=self._delimiter)
            return list(zip_longest(*(row[: self._width] for row in rows), fillvalue=""))
        except csv.Error:  # A cell is longer than it takes.
            return []

    def _fits(self, block: bytes) -> bool:
        edge = f"\\x{ord(self._delimiter):02x}"
        cells = [rf'(?:[^"\n{edge}]*|"(?:[^"\n]|"")*")'] * self._width
        for at, type_ in self.types.items():
            cells[at] = f'(?:{PLAIN_TYPES[type_]}|"(?:{PLAIN_TYPES[type_]})?")?'
        lines = rf"(?:(?:{edge.join(cells)})?\n)*"
        return re2.compile(lines.encode(), _OPTIONS).fullmatch(block) is not None


def _are(type_: str, cells: Sequence[str]) -> bool:
    return all(re.fullmatch(PLAIN_TYPES[type_], cell, re.ASCII) for cell in set(cells) if cell)
