"""Tells a table's totals from its records: the rows that a sum over its column would count twice."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import lgamma, log, log10
from typing import NamedTuple

import numpy as np

from file_search.extract.model.grid import Grid
from file_search.extract.roles import words
from file_search.extract.roles.frames import Frame
from file_search.extract.roles.shapes import Shape, columns_in, shapes_of
from file_search.extract.roles.skim import MAX_ODD_ROWS, Run, around, skim_totals
from file_search.extract.roles.sums import Figures, agreeing, digits_of_whole, find_sums
from file_search.extract.roles.weights import TOTAL
from file_search.process import deadlines
from file_search.text.numbers import Number, may_have_decimal_comma, parse_number

_DOUBT = -1.0
"""A row that scores between this and 0 stays a record, and is named."""
_LONG_ROWS = 1_000
_MAX_ROWS = 50_000
"""The most that are judged one by one."""
_MAX_COLUMNS = 16
_MAX_LABEL_CHARACTERS = 120
_MAX_CATEGORIES = 300


class Totals(NamedTuple):
    """Rows go by their numbers."""

    rows: Sequence[int] = ()
    groups: Sequence[tuple[int, str | None]] = ()
    """The label that the records stand under, from each of these rows on."""
    agrees: bool | None = None
    """Whether the table's own total is the sum of its records. None if it has none."""
    doubtful: Sequence[int] = ()
    """Records that may be totals."""


def find_totals(grid: Grid, frame: Frame) -> Totals:
    """A long table is read whole only if its ends show that it has totals."""
    first, last = frame.first_row, frame.last_row
    if last - first < _LONG_ROWS:
        return _judged(Body(grid, frame, [(first, last)]))
    ends = Body(grid, frame, around((), first, last))
    found = _judged(ends)
    if not (found.rows or frame.skipped or grid.sums or ends.may_have_total()):
        return Totals()
    odd = skim_totals(grid, first, last, ends.keys)
    is_skimmed = len(odd) < MAX_ODD_ROWS and all(row in odd or row in (first, last) for row in found.rows)
    if is_skimmed:
        return _judged(Body(grid, frame, around([*odd, *frame.skipped], first, last), sums_the_rest=True))
    if last - first < _MAX_ROWS:
        return _judged(Body(grid, frame, [(first, last)]))
    return Totals(doubtful=found.rows)  # To take out only some would hide that there are more.


def _judged(body: "Body") -> Totals:
    scores = {at: score(features, TOTAL) for at, features in body.evidence()}
    stated = body.stated()
    totals = {at for at, value in scores.items() if value > 0} | stated
    if len(totals) == len(body.rows):
        totals = stated
    return Totals(
        [body.rows[at].number for at in sorted(totals)],
        body.groups(totals),
        body.agrees(totals),
        [body.rows[at].number for at, value in scores.items() if value > _DOUBT and at not in totals],
    )


def score(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The log of the odds that the row is a total."""
    return sum(value * weights.get(name, 0) for name, value in features.items())


class Body:
    """A table's rows of figures, which go by their positions here."""

    def __init__(self, grid: Grid, frame: Frame, runs: Sequence[Run], *, sums_the_rest: bool = False) -> None:
        self._grid, self._frame = grid, frame
        shapes = shapes_of(grid, runs, frame.columns)
        self._headings = [row for row in shapes if frame.skipped.get(row.number) == "group"]
        self.rows = rows = [row for row in shapes if row.number not in frame.skipped]
        self._labels = [[cell[:_MAX_LABEL_CHARACTERS] for cell in row.texts(row.words)[:4]] for row in rows]
        self.keys = _usual([row.filled & ~row.figures & ~(row.years & ~row.first) for row in rows], 0.5)
        """The columns that say what a record is about."""
        self._dates = _usual([row.dates | row.keys for row in rows], 0.5)
        amounts = _usual([row.figures | row.years for row in rows], 0) & ~_usual(
            [row.words for row in rows], 0.5
        )
        if amounts & (amounts - 1):  # A first column of numbers has years, ranks or ids.
            self.keys |= amounts & _usual([row.filled & 1 << frame.columns.start for row in rows], 0.5)
            amounts &= ~(1 << frame.columns.start)
        self._amounts = list(columns_in(amounts))[-_MAX_COLUMNS:]
        self._plain = Counter(row.is_emphasised for row in rows).most_common(1)[0][0] if rows else False
        self._cues = [self._cues_of(at) for at in range(len(rows))]
        self._figures = self._read_figures()
        if sums_the_rest:
            self._add_unread(runs)
        has_figures = np.count_nonzero(self._figures.values, axis=1)
        self._summed = [at for at, cues in enumerate(self._cues) if has_figures[at] and "part" not in cues]
        self._sums = find_sums(self._figures, self._summed)

    def may_have_total(self) -> bool:
        """Whether its first or last row is as large as all the others that were read."""
        sizes = abs(self._figures.values)
        return bool(len(sizes)) and bool((2 * sizes[[0, -1]] > sizes.sum(axis=0)).any())

    def stated(self) -> set[int]:
        """The rows that the file calls totals. A running sum, which takes in its own row, is none."""
        numbers = {
            row
            for row, column, area in self._grid.sums
            if column in self._frame.columns
            and area.left <= column <= area.right
            and not area.top <= row <= area.bottom
            and area.bottom >= self._frame.first_row
        }
        for area, _, total_rows in self._grid.ranges:
            if area.left in self._frame.columns:
                numbers.update(range(area.bottom + 1 - total_rows, area.bottom + 1))
        found = {at for at, row in enumerate(self.rows) if row.number in numbers}
        return found if len(found) < len(self.rows) - 1 else set()

    def evidence(self) -> Iterator[tuple[int, dict[str, float]]]:
        """The features of each row that shows any sign of being a total."""
        sums, summed = self._sums, self._summed
        if len(summed) < 2:
            return
        proof, including = self._proof(), self._including_others()
        proved = Counter(self._cues[at] for at, match in sums.items() if match.digits > 1 and self._cues[at])
        alike, labels = Counter(self._cues), Counter(tuple(label) for label in self._labels)
        largest = abs(self._figures.values).max(axis=0)
        closed = min(
            (at for at, match in sums.items() if match.end == summed[0] and self._cues[at]), default=None
        )
        for at, (row, cues) in enumerate(zip(self.rows, self._cues, strict=True)):
            match, values = sums.get(at), abs(self._figures.values[at])
            if not (cues or match or at in including):
                continue
            is_first, is_last = at <= summed[0], at >= summed[-1]
            is_whole = match is not None and {at, match.end} == {summed[0], summed[-1]}
            digits = match.digits - (0 if is_whole else log10(len(summed))) if match else 0
            says_total, is_sparse = "total" in cues or "bare_total" in cues, "sparse" in cues
            features: dict[str, float] = dict.fromkeys(cues, 1) | {
                "any_row": 1,
                "first": is_first and "bare_total" in cues,
                "last": is_last and "bare_total" in cues,
                "dated": bool(row.values & self._dates),
                "has_every_key": not is_sparse and self.keys.bit_count() > 1,
                "same_label_as_others": labels[tuple(self._labels[at])] > 1 and bool(row.words) and not match,
                "largest": 2 * int(((values == largest) & (values > 0)).sum()) > len(largest) and bool(cues),
                "adds_up": match is not None,
                "digits": min(max(digits, 0), 5) / 5,
                "adds_up_everywhere": match is not None and match.share > 0.7 and len(largest) > 1,
                "adds_up_everything": is_whole,
                "repeats_one_row": match is not None and match.parts == 1,
                "table_adds_up": min(max(proof, 0), 4) / 4 if match else 0,
                "includes_others": min(including.get(at, 0), 5) / 5,
                "named_and_adds_up": match is not None and (says_total or "result" in cues),
                "set_apart_and_adds_up": match is not None and not cues.isdisjoint(_LOOKS),
                "named_and_sparse": is_sparse and not cues.isdisjoint(_WORDS),
                "named_at_an_end": (is_first or is_last) and not cues.isdisjoint(("balance", "average")),
                "like_proved_totals": match is None and 2 * proved[cues] >= alike[cues] > 1,
                "sparse_under_total": is_sparse and closed is not None and closed < at > len(self.rows) - 8,
            }
            yield at, features

    def groups(self, totals: set[int]) -> list[tuple[int, str | None]]:
        """A group is headed by its label alone, or by its subtotal. The innermost one names a record."""
        labels = {row.number: row for row in self._headings}
        runs: list[tuple[int, str | None]] = []
        opened: list[tuple[Shape, int | None]] = []
        """Each heading, with the last row that it covers if it is a subtotal."""
        positions = {row.number: at for at, row in enumerate(self.rows)}
        above = None
        for row in sorted([*self.rows, *self._headings]):
            at = positions.get(row.number, -1)
            match = self._sums.get(at) if at in totals else None
            is_heading = row.number in labels
            while opened and _is_past(*opened[-1], row, above, is_heading):
                opened.pop()
            if is_heading:
                opened.append((row, None))
            elif match and match.end > at and (at, match.end) != (self._summed[0], self._summed[-1]):
                opened += [(row, self.rows[match.end].number)] * ("bare_total" not in self._cues[at])
            elif at in totals and "outdented" in self._cues[at] and not match:
                opened.append((row, None))
            elif match and opened and self.rows[match.end].number < opened[-1][0].number + 3 < row.number + 3:
                opened.pop()  # Its subtotal closes it.
            label = opened[-1][0].label.rstrip(" :") if opened else None
            if label != (runs[-1][1] if runs else None):
                runs.append((row.number, label))
            above = row
        return runs

    def agrees(self, totals: set[int]) -> bool | None:
        values = self._figures.values
        records = [at for at in range(len(values)) if at not in totals]
        whole = values[records].sum(axis=0)
        for at in totals:
            agree = agreeing(values[at], whole, self._figures.rounding, len(records))
            if 2 * np.count_nonzero(agree) >= np.count_nonzero(values[at]) > 0:
                return True
        outside = [at for at in totals if records and not records[0] < at < records[-1] and values[at].any()]
        is_alone = sum("bare_total" in self._cues[at] for at in totals.difference(outside)) == 0
        return False if is_alone and any("bare_total" in self._cues[at] for at in outside) else None

    def _cues_of(self, at: int) -> frozenset[str]:
        row, labels = self.rows[at], self._labels[at]
        before, after = self.rows[max(at - 1, 0)], self.rows[min(at + 1, len(self.rows) - 1)]
        cues = {
            "sparse": bool(self.keys & ~row.filled or self._dates & row.words),
            "no_label": bool(self.keys) and not self.keys & row.filled and not labels,
            "emphasised": row.is_emphasised and not self._plain,
            "outdented": row.indent < after.indent,
            "outdented_after": row.indent < before.indent and row.indent <= after.indent,
        }
        named = (name for name, finds in _WORDS.items() if any(map(finds, labels)))
        return frozenset((*named, *(name for name, holds in cues.items() if holds)))

    def _read_figures(self) -> Figures:
        cells = [[row.cells[at] if at < len(row.cells) else "" for at in self._amounts] for row in self.rows]
        distinct = {cell for row in cells for cell in row}
        self._comma = comma = any(
            may_have_decimal_comma(cell) and len(cell.rpartition(",")[2]) != 3 for cell in distinct
        )
        numbers = {cell: parse_number(cell, decimal_comma=comma) or Number(0, 0, "") for cell in distinct}
        values = np.array([[numbers[cell].value for cell in row] for row in cells], float)
        places = [_places([numbers[cell] for cell in column]) for column in zip(*cells, strict=True)]
        return Figures(
            np.nan_to_num(values.reshape(len(cells), len(self._amounts)), posinf=0, neginf=0),
            10.0 ** -np.array(places),
            [bool(cues) for cues in self._cues],
            [not cues.isdisjoint(("result", "total", "bare_total", "emphasised")) for cues in self._cues],
            [row.indent for row in self.rows],
        )

    def _add_unread(self, runs: Sequence[Run]) -> None:
        """Let the row before each stretch that was not read stand for it too."""

        @lru_cache(4_096)
        def value(cell: str) -> float:
            number = parse_number(cell.removeprefix("'"), decimal_comma=self._comma)
            return number.value if number else 0

        for (_, end), (start, _) in pairwise(runs):
            sums = [0.0] * len(self._amounts)
            for row in self._grid.rows(end + 1, start - 1):
                deadlines.check()
                for at, column in enumerate(self._amounts):
                    sums[at] += value(row.values[column]) if column < len(row.values) else 0
            self._figures.values[bisect_right(self.rows, end, key=lambda row: row.number) - 1] += sums

    def _proof(self) -> float:
        """In digits, for all the sums together, if they cover the table."""
        covered = np.zeros(len(self.rows), bool)
        for at, match in self._sums.items():
            covered[min(at, match.end) : max(at, match.end) + 1] |= match.parts > 1 or len(self._sums) > 2
        count, found = len(self._summed), sum(match.parts > 1 for match in self._sums.values())
        if found < 2 or covered[self._summed].mean() < 0.8:
            return 0
        choices = (lgamma(count + 1) - lgamma(found + 1) - lgamma(count - found + 1)) / log(10)
        return sum(match.digits for match in self._sums.values()) - choices

    def _including_others(self) -> dict[int, float]:
        """The rows of one category that equal all the others, as "Both sexes" do, with the digits."""
        found: dict[int, float] = {}
        for column in list(columns_in(self.keys & ~self._dates))[:_MAX_COLUMNS]:
            labels = np.array(["".join(row.cells[column : column + 1])[:60] for row in self.rows])
            counts = Counter(labels.tolist())
            if not 2 < len(counts) <= min(len(labels) // 2, _MAX_CATEGORIES):
                continue
            for label in (label for label, count in counts.items() if count > 1):
                chosen = labels == label
                digits = digits_of_whole(self._figures, chosen) - log10(len(counts))
                found |= dict.fromkeys(np.flatnonzero(chosen).tolist() if digits > 1 else (), digits)
        return found


_WORDS = {
    "total": words.TOTAL.search,
    "bare_total": words.BARE_TOTAL.fullmatch,
    "result": words.RESULT.match,
    "balance": words.BALANCE.match,
    "average": words.AVERAGE.fullmatch,
    "part": words.PART.match,
    "everything": words.EVERYTHING.match,
}
_LOOKS = ("sparse", "emphasised", "outdented")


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


def _is_past(heading: Shape, end: int | None, row: Shape, above: Shape | None, is_heading: bool) -> bool:
    if end is not None:
        return row.number > end
    if is_heading:
        return above is not heading and row.indent <= heading.indent
    return above is not None and row.indent <= heading.indent < above.indent
