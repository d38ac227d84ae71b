"""Finds the columns of a CSV file that hold only bare numbers, ISO dates or tidy text, to load them as such.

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

    def see(self, block: bytes) -> None:
        """Take account of whole lines."""
        if self._must_guess:
            self._must_guess = False
            self._guess(block[: block.rfind(b"\n", 0, _FIRST_BYTES) + 1])
        if self.types and not self.fits(block):
            columns = dict(enumerate(self._columns(block)))
            self.types = {at: type_ for at, type_ in self.types.items() if _are(type_, columns.get(at, ()))}
            if not self.fits(block):
                self.types = {}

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

    def fits(self, block: bytes) -> bool:
        """Whether each line is a record of the types seen so far, whose quotes all wrap cells."""
        if not self.types:
            return False
        edge = f"\\x{ord(self._delimiter):02x}"
        cells = [rf'(?:[^"\n{edge}]*|"(?:[^"\n]|"")*")'] * self._width
        for at, type_ in self.types.items():
            unquoted = PLAIN_TYPES[type_].replace("[^", f"[^{edge}")
            cells[at] = f'(?:{unquoted}|"(?:{PLAIN_TYPES[type_]})?")?'
        lines = rf"(?:(?:{edge.join(cells)})?\n)*"
        return re2.compile(lines.encode(), _OPTIONS).fullmatch(block) is not None


def _are(type_: str, cells: Sequence[str]) -> bool:
    return all(cell.isascii() and re.fullmatch(PLAIN_TYPES[type_], cell) for cell in set(cells) if cell)
