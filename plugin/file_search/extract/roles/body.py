"""A table's rows of figures, read for telling its totals: their numbers, their cues and their sums."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from file_search.extract.model.grid import Grid
from file_search.extract.roles import words
from file_search.extract.roles.frames import Frame
from file_search.extract.roles.shapes import Shape, columns_in, shapes_of
from file_search.extract.roles.skim import Run
from file_search.extract.roles.sums import Figures, find_sums
from file_search.process import deadlines
from file_search.text.numbers import Number, parse_number, suggest_decimal_comma

WORD_CUES = {
    "total": words.TOTAL.search,
    "bare_total": words.BARE_TOTAL.fullmatch,
    "subtotal": words.SUBTOTAL.search,
    "result": words.RESULT.match,
    "balance": words.BALANCE.fullmatch,
    "statistic": words.STATISTIC.search,
    "part": words.PART.match,
    "all": words.ALL.match,
    "world": words.WORLD.fullmatch,
}

_OF_A_RESULT = {"result", "total", "bare_total", "emphasised"}
_MAX_COLUMNS = 16
_CLOSING_ROWS = 8
_MAX_LABEL_CHARACTERS = 120
_NOTHING = Number(0, 0, "")


class Body:
    """Rows go by their positions in `rows`, and sets of columns are bit masks."""

    def __init__(self, grid: Grid, frame: Frame, runs: Sequence[Run], *, sums_the_rest: bool = False) -> None:
        """Reads the `runs`. With `sums_the_rest`, the last row of each stands for those up to the next."""
        shapes = shapes_of(grid, runs, frame.columns)
        self.headings = [row for row in shapes if frame.skipped.get(row.number) == "group"]
        self.rows = rows = [row for row in shapes if row.number not in frame.skipped]
        self.labels = [tuple(row.texts(row.words)[:4]) for row in rows]
        named = list(map(lru_cache(None)(_named), self.labels))

        # Totals gather at the end, where they may outnumber an invoice's items.
        self.closing = len(rows)
        """Where the last rows start that are all unlike a record."""
        while self.closing > max(len(rows) - _CLOSING_ROWS, 1):
            if not _may_close(rows[self.closing - 1], rows[0], is_named=bool(named[self.closing - 1])):
                break
            self.closing -= 1
        typical = [row for row, cues in zip(rows[: self.closing], named, strict=False) if not cues] or rows
        self.values = _usual([row.values for row in typical], 0) & ~_usual([row.words for row in typical], 0)
        self.keys = _usual([row.words | row.dates | row.keys & ~row.measures for row in typical], 0.5)
        """The columns that say what a record is about."""
        amounts = _usual([row.figures | row.years | row.measures for row in rows], 0) & ~self.keys
        is_numbered = [row.label for row in rows[:2]] == ["1", "2"] and bool(self.keys)
        if is_numbered or amounts.bit_count() > 1:  # A first column of numbers has years, ranks or ids.
            self.keys |= amounts & _usual([row.filled & 1 << frame.columns.start for row in typical], 0.5)
            amounts &= ~(1 << frame.columns.start)
        self.dates = _usual([row.dates | row.keys for row in typical], 0.5) & ~amounts
        self.expected = self.keys | _usual([row.filled for row in typical], 0.9)
        self._amounts = list(columns_in(amounts))[-_MAX_COLUMNS:]
        self._column_names = {name.lower() for name in frame.names}
        self._are_emphasised = 2 * sum(row.is_emphasised for row in typical) > len(typical)
        self.cues = [cues | self._looks(at) for at, cues in enumerate(named)]
        """For each row, what suggests a total in its words and its looks."""

        cells = [[row.cells[at] if at < len(row.cells) else "" for at in self._amounts] for row in rows]
        comma = suggest_decimal_comma(
            {cell for row in cells for cell in row}, by_default=grid.has_decimal_commas
        )
        self._number = lru_cache(4_096)(partial(_amount, decimal_comma=comma))
        self.figures = self._figures([list(map(self._number, row)) for row in cells])
        if sums_the_rest:
            self._add_unread(grid, runs)
        counts = np.count_nonzero(self.figures.values, axis=1)
        self.summed = [at for at, cues in enumerate(self.cues) if counts[at] and "part" not in cues]
        """The rows that may be sums, or parts of one."""
        grand = [at for at in self.summed[:1] + self.summed[-1:] if "bare_total" in self.cues[at]]
        self.sums = find_sums(self.figures, self.summed, grand[-1] if grand else None)

    def _looks(self, at: int) -> set[str]:
        row = self.rows[at]
        before, after = self.rows[max(at - 1, 0)], self.rows[min(at + 1, len(self.rows) - 1)]
        lacks = self.expected & ~row.filled | self.dates & row.words
        looks = {
            "sparse": 3 * lacks.bit_count() >= max(self.keys.bit_count(), 1),
            "no_label": bool(self.keys) and not self.keys & row.filled and not row.words,
            "emphasised": row.is_emphasised and not self._are_emphasised,
            "outdented": (row.indent < after.indent and not words.TOTAL.match(after.label))
            or _is_numbered_above(row, after),
            "names_its_group": any(self._names_its_group(label, row, before) for label in self.labels[at]),
        }
        return {name for name, holds in looks.items() if holds}

    def _names_its_group(self, label: str, row: Shape, before: Shape) -> bool:
        """As "Total East" does under the rows of East, or "Total cost" under the column Cost."""
        name, count = words.TOTAL.subn("", label[:_MAX_LABEL_CHARACTERS].lower())
        if not count or row is before or label in before.cells or not (name := name.strip(" :-")):
            return False
        headings = self.headings[: bisect_right(self.headings, row.number, key=lambda one: one.number)][-3:]
        above = (cell.lower().strip(" :") for one in (before, *headings) for cell in one.cells)
        return name in self._column_names or name in above

    def _figures(self, numbers: Sequence[Sequence[Number]]) -> Figures:
        shape = len(numbers), len(self._amounts)
        values = np.array([[number.value for number in row] for row in numbers], float).reshape(shape)
        are_rates = np.array([[number.unit == "%" for number in row] for row in numbers], bool).reshape(shape)
        # Among amounts, a margin or a change adds up nothing. Shares do, to 100%.
        if np.count_nonzero(values[~are_rates]) > len(numbers) / 2:
            values[are_rates & ~(are_rates & (values == 100)).any(axis=0)] = 0
        return Figures(
            values.clip(-1e30, 1e30),
            10.0 ** -np.array([_places(column) for column in zip(*numbers, strict=True)]),
            [bool(cues) for cues in self.cues],
            [
                bool(cues & _OF_A_RESULT) and not row.dates
                for row, cues in zip(self.rows, self.cues, strict=True)
            ],
            [row.indent for row in self.rows],
        )

    def _add_unread(self, grid: Grid, runs: Sequence[Run]) -> None:
        for (_, end), (start, _) in pairwise(runs):
            sums = [0.0] * len(self._amounts)
            for row in grid.rows(end + 1, start - 1):
                deadlines.check()
                for at, column in enumerate(self._amounts):
                    sums[at] += self._number(row.values[column]).value if column < len(row.values) else 0
            self.figures.values[bisect_right(self.rows, end, key=lambda row: row.number) - 1] += sums


def _amount(cell: str, *, decimal_comma: bool) -> Number:
    """A duration counts in minutes."""
    if time := re.fullmatch(r"(\d{1,5})[:h](\d\d)(?::(\d\d))?", cell):
        return Number(60 * int(time[1]) + int(time[2]) + int(time[3] or 0) / 60, 0, "")
    return parse_number(cell, decimal_comma=decimal_comma) or _NOTHING


def _named(labels: Sequence[str]) -> frozenset[str]:
    labels = [label for label in labels if len(label) <= _MAX_LABEL_CHARACTERS]
    return frozenset(name for name, finds in WORD_CUES.items() if any(map(finds, labels)))


def _may_close(row: Shape, first: Shape, *, is_named: bool) -> bool:
    """A row with a date or a reference beside its label, as the first has, is a record whatever its name."""
    has_every_key = row.kinds == first.kinds and (row.words | row.dates | row.keys).bit_count() > 1
    return row.width < first.width or (is_named and not has_every_key)


def _is_numbered_above(row: Shape, after: Shape) -> bool:
    """As 2 is above 2.1."""
    return after.label in (f"{row.label}.1", f"{row.label}.01")


def _usual(masks: Sequence[int], share: float) -> int:
    """The columns that are in more than this share of the masks."""
    counts = Counter[int]()
    for mask, count in Counter(masks).items():
        counts.update(dict.fromkeys(columns_in(mask), count))
    return sum(1 << column for column, count in counts.items() if count > share * len(masks))


def _places(numbers: Sequence[Number]) -> float:
    """A stored 12.50 has lost its zero, and a 12.0 that a program wrote never had one."""
    places = sorted(number.places if number.value % 1 else 0 for number in numbers if number.value)
    return min(places[len(places) * 3 // 4], 4) if places else 0
