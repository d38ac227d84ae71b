"""Tells the rows of a table's body from the titles, headers, group labels and notes around them.

Each role of a row scores the weights of the row's features, and of the role before it. The best sequence of
roles wins (Viterbi's algorithm), so that a row that says little by itself is settled by its neighbours.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Literal, NamedTuple, get_args

from file_search.extract.model.grid import Grid
from file_search.extract.roles import words
from file_search.extract.roles.shapes import Shape
from file_search.extract.roles.weights import LAYOUT
from file_search.process import deadlines
from file_search.text.dates import is_period

Role = Literal["title", "header", "group", "note", "record"]
"""Totals count as records until `find_totals` has seen them."""
ROLES: tuple[Role, ...] = get_args(Role)
Weights = Mapping[str, Sequence[float]]
"""For each feature, what it adds to each role but the last."""

_REACH = 12
"""How many rows away the nearest figures are looked for."""
_RUN_ENDS = 4
"""Of a run of like rows, this many are judged at each end."""
_NAMES_WITHOUT_WORDS = frozenset(("periods", "one_year", "counts", "above_series", "years_alone", "first"))
"""A row with no word but its label can be a header only by one of these."""
_IMPOSSIBLE = -1e6


class Evidence(NamedTuple):
    position: int
    features: list[str]
    possible: Sequence[Role]


def roles_of(grid: Grid, shapes: Sequence[Shape]) -> list[Role]:
    evidence = list(evidence_of(grid, shapes))
    judged = dict(zip((row.position for row in evidence), best_roles(evidence, LAYOUT), strict=True))
    roles: list[Role] = []
    for position in range(len(shapes)):
        roles.append(judged.get(position) or roles[-1])
    return roles


def best_roles(rows: Sequence[Evidence], weights: Weights) -> list[Role]:
    nothing = [0.0] * (len(ROLES) - 1)
    steps = [[*weights.get(f"after_{role}", nothing), 0] for role in ROLES]
    scores, choices = [0.0] * len(ROLES), list[list[int]]()
    for row in rows:
        deadlines.check()
        own = [
            *map(sum, zip(nothing, *(weights.get(name, nothing) for name in row.features), strict=True)),
            0,
        ]
        arrivals = [[score + step[at] for score, step in zip(scores, steps, strict=True)] for at in range(5)]
        best = list(map(max, arrivals)) if choices else scores
        choices.append([arrival.index(max(arrival)) for arrival in arrivals])
        scores = [
            best[at] + (own[at] if role in row.possible else _IMPOSSIBLE) for at, role in enumerate(ROLES)
        ]
    path = [scores.index(max(scores))]
    for choice in choices[:0:-1]:
        path.append(choice[path[-1]])
    return [ROLES[at] for at in reversed(path)][: len(rows)]


def evidence_of(grid: Grid, shapes: Sequence[Shape]) -> Iterator[Evidence]:
    """For the rows that differ from their neighbours. Each of the others has the role of the row above it."""
    context = _Context(grid, shapes)
    looks = [(row[2:8], row.is_emphasised, row.follows_gap, context.stated(row)) for row in shapes]
    for position, row in enumerate(shapes):
        around = looks[max(position - _RUN_ENDS, 0) : position + _RUN_ENDS + 1]
        if around.count(looks[position]) <= 2 * _RUN_ENDS:
            features = [name for name, holds in context.features(position).items() if holds]
            possible = context.stated(row)
            if (
                possible is ROLES
                and not row.is_marked
                and "no_words" in features
                and _NAMES_WITHOUT_WORDS.isdisjoint(features)
            ):
                possible = ("title", "note", "record")
            yield Evidence(position, features, possible)


class _Context:
    def __init__(self, grid: Grid, shapes: Sequence[Shape]) -> None:
        self._grid = grid
        self._shapes = shapes
        self._headers = set(grid.header_rows)
        for area, header_rows, _ in grid.ranges:
            self._headers.update(range(area.top, area.top + header_rows))
        self._merged = {area.top for area in grid.spans if area.right > area.left}
        self._periods = [_names_periods(row) for row in shapes]
        self._is_data = [
            row.width > 1 and bool(row.values) and not periods
            for row, periods in zip(shapes, self._periods, strict=True)
        ]
        self._widest = max((row.width for row in shapes), default=0)
        self._plain_rows = next((at for at, row in enumerate(shapes) if at and row.follows_gap), len(shapes))
        """How many rows run on, with none empty, under a first row that names every column."""
        if not shapes or shapes[0].words.bit_count() < _usual_width(shapes[: self._plain_rows]):
            self._plain_rows = 0
        self._first_rows: dict[tuple[str, ...], int] = {}
        """Where each row's cells were first seen, its label apart."""

    def stated(self, row: Shape) -> Sequence[Role]:
        """The roles that the file leaves open."""
        if self._widest == 1:  # Nothing sets a title or a note apart from a list of one column.
            return ("header",) if row is self._shapes[0] and row.words else ("record",)
        if row.width > 1 and row.number in self._headers:
            return ("header",) if 2 * row.width > self._widest else ("title", "header")
        areas = (one.area for one in self._grid.ranges)
        if row.width > 1 and any(
            one.top < row.number <= one.bottom and row.first >> one.left for one in areas
        ):
            return ("record",)
        return ROLES

    def features(self, position: int) -> dict[str, bool]:
        shapes, row = self._shapes, self._shapes[position]
        before, after = shapes[max(position - 1, 0)], shapes[min(position + 1, len(shapes) - 1)]
        above = self._data(range(position - 1, max(position - _REACH, -1), -1))
        below = self._data(range(position + 1, min(position + _REACH, len(shapes))))
        near = shapes[max(position - 6, 0) : position + 6]
        usual = max(one.width for one in (*near, *below))
        left = min(one.first for one in (*near, *below))
        is_first, is_last, is_lone = row is before, row is after, row.width == 1
        has_figures = not is_lone and bool(row.figures & ~left)
        is_words = not is_lone and not row.values and bool(row.words & ~left)
        is_text_table = not above and not below

        over, under = _values(below), _values(above)
        names = (row.words & over & ~left).bit_count()
        interrupts = bool(above) and not row.follows_gap and before.width > 1
        is_periods = self._periods[position] and bool(below) and not _shares_periods(row, (before, after))
        above_series = bool(below) and _is_above_series(row, shapes[position + 1 : position + _REACH], left)
        above_series = above_series and not any((one.dates | one.years) & left for one in above)
        rest = row.texts(~left)
        seen_at = self._first_rows.setdefault(tuple(rest), position)
        is_plain_list = 0 < position < self._plain_rows and shapes[1].width > 1
        is_bare = is_lone and len(row.label) < 25 and ":" not in row.label and not words.NOTE.match(row.label)
        under_names = not is_first and not before.values and not row.follows_gap and before.width > 1
        over_dates = not is_lone and any(row.words & one.dates for one in below)
        is_like_before, is_like_after = (one is not row and one[2:8] == row[2:8] for one in (before, after))
        return {
            "any_row": True,
            # Its place
            "first": is_first,
            "first_and_words": is_first and bool(row.words) and not row.values and row.width >= usual,
            "in_plain_list": is_plain_list,
            "opens_plain_list": is_first and self._plain_rows > 1 and not is_lone,
            "last": is_last,
            "gap_above": row.follows_gap,
            "gap_below": after.follows_gap and not is_last,
            "no_figures_above": not above and not is_text_table,
            "no_figures_below": not below and not is_text_table,
            "figures_follow": not is_last and self._is_data[position + 1],
            # Its width
            "lone": is_lone and row.first == left,
            "lone_to_the_right": is_lone and row.first != left,
            "lone_value": is_lone and bool(row.values & (over | under)),
            "lone_after_gap": is_lone and row.follows_gap,
            "lone_in_plain_list": is_plain_list and is_bare and not is_last,
            "last_in_plain_list": is_plain_list and is_bare and is_last,
            "lone_in_two_columns": is_lone and usual == 2,
            "lone_among_words": is_lone and (before.words & after.words & ~left) > 0,
            "lone_among_figures": is_lone and not is_plain_list and over.bit_count() > 2,
            "lone_year": is_lone and bool(row.years) and not any(one.years & left for one in below),
            "narrow": not is_lone and 2 * row.width <= usual,
            "pair": row.width == 2 < usual and row.first == left,
            "holes": not is_lone and row.width < usual and row.width < len(row.cells) - left.bit_length() + 1,
            "full": not is_lone and row.width >= usual,
            "no_label": not is_lone and row.first != left,
            "widens": not is_lone and row.width > before.width + 1,
            "fills_holes_above": not is_lone and before.width > 1 and bool(row.filled & ~before.filled),
            "leaves_holes": not is_lone and bool(after.filled & ~row.filled & ~left),
            # Its cells, beside those of its neighbours
            "figures": has_figures,
            "mostly_figures": has_figures and 2 * row.figures.bit_count() >= row.width,
            "dated": not is_lone and not is_periods and bool(row.dates | row.keys),
            "no_words": not is_lone and not row.words & ~left,
            "years_alone": row.first != left and row.filled == row.years,
            "label_and_marks": not is_lone and not is_first and not (row.words | row.values) & ~left,
            "marks": not is_lone and bool(row.filled & ~row.words & ~row.values & ~left),
            "words": is_words,
            "words_among_words": is_words and is_text_table and not is_first and before.width >= row.width,
            "words_over_figures": names > 0,
            "words_over_all_figures": bool(over) and not over & row.filled & ~row.words and names > 0,
            "words_over_several_figures": names > 1,
            "words_over_dates": over_dates,
            "names_after_gap": row.follows_gap
            and names > 0
            and not row.values
            and row.filled == after.filled,
            "values_under_names": under_names and bool(row.values & before.words) and not is_periods,
            "labelled_under_names": under_names and row.filled == before.filled and not over_dates,
            "interrupts_with_one_word": interrupts and (row.words & under).bit_count() == 1 and not is_lone,
            "changes_columns": not is_lone and bool(above and below) and not row.figures and over != under,
            "names_new_columns": bool(above and over & ~under) and not row.values and not over & ~row.words,
            "values_as_above": not is_lone and not is_periods and bool(row.values & under),
            "values_as_below": not is_lone and not is_periods and bool(row.values & over),
            "like_the_row_above": not is_lone and is_like_before,
            "like_the_row_below": not is_lone and is_like_after,
            "shares_a_word_below": not is_last and _shares_a_word(row, after, left),
            "same_cell_throughout": len(rest) > 1 and len(set(rest)) == 1,
            "single_letters": len(rest) > 1 and not is_first and all(len(cell) == 1 for cell in rest),
            "mostly_same_cells": is_words and len(rest) > 2 and 2 * len(set(rest)) <= len(rest),
            "periods": is_periods,
            "one_year": not is_lone and row.values == row.years & ~left > 0 and not _years(above + below),
            "counts": bool(below) and len(rest) > 2 and _counts(rest),
            "counts_without_label": len(rest) > 2 and row.first != left and _counts(rest),
            "repeats_a_row_of_names": len(rest) > 1 and seen_at < position and bool(names or is_periods),
            "above_series": above_series and not is_lone,
            "describes_series": above_series and not is_lone and after.words & left > 0 and not is_first,
            "units": is_words and 2 * sum(bool(words.UNIT.fullmatch(cell)) for cell in rest) > len(rest),
            # How it is set
            "emphasised": row.is_emphasised and not after.is_emphasised,
            "marked": row.is_marked,
            "merged": row.number in self._merged,
            "ends_frozen_rows": row.number == self._grid.frozen_rows,
            "under_stated_header": before.number in self._headers or before.number == self._grid.frozen_rows,
            "before_indent": after.indent > row.indent,
            # Its words
            "says_unit": not is_lone and words.UNITS_LABEL.match(row.label) is not None,
            "numbered_note": row.width == 2 and len(row.label) < 3 and len(row.cells[-1].split(None, 2)) > 2,
            "address": is_lone and "://" in row.label,
            "sentence": not has_figures and row.width < 3 and len(max(row.cells, key=len).split(None, 7)) > 7,
            "phrase": is_lone and len(row.label.split(None, 3)) > 3,
            "capitals": is_lone and row.label.isupper(),
            "colon_at_end": row.label.endswith(":"),
            "colon_within": is_lone and ": " in row.label,
            "full_stop": is_lone and row.label.endswith("."),
            "opens_as_note": row.width < usual and words.NOTE.match(row.label) is not None,
            "says_total": not is_words and words.TOTAL.search(row.label[:100]) is not None,
            "under_a_total": not is_first and words.TOTAL.search(before.label[:100]) is not None,
        }

    def _data(self, positions: range) -> list[Shape]:
        """The nearest rows of figures, as long as they follow one another."""
        start = next((at for at, position in enumerate(positions) if self._is_data[position]), len(positions))
        return [
            self._shapes[position] for position in positions[start : start + 2] if self._is_data[position]
        ]


def _usual_width(rows: Sequence[Shape]) -> int:
    return sorted(row.width for row in rows)[(len(rows) - 1) * 3 // 4]


def _values(rows: Sequence[Shape]) -> int:
    return reduce(or_, (row.values for row in rows), 0)


def _years(rows: Sequence[Shape]) -> int:
    return reduce(or_, (row.years & ~row.first for row in rows), 0)


def _names_periods(row: Shape) -> bool:
    """Whether its values are all years or days, and follow one another as the names of columns do."""
    if row.figures or (row.values & (row.values - 1)) == 0:
        return False
    if row.values == row.years:
        years = [int(cell[:4]) for cell in row.texts(row.years)]
        return len(set(years)) > 1 and min(abs(one - other) or 99 for one, other in pairwise(years)) <= 10
    return row.values == row.dates or all(map(is_period, row.texts(row.values)))


def _shares_periods(row: Shape, neighbours: Sequence[Shape]) -> bool:
    """Whether its years or days are those of a record, such as a start and an end."""
    periods = row.years | row.dates
    return any(one is not row and periods and (one.years | one.dates) == periods for one in neighbours)


def _is_above_series(row: Shape, below: Sequence[Shape], left: int) -> bool:
    """Whether it has a word in the column where dates start, and go on, further down."""
    return bool(row.words & left) and len(below) > 2 and all(one.dates & left for one in below[-2:])


def _shares_a_word(row: Shape, other: Shape, left: int) -> bool:
    both = row.words & other.words & ~left
    return any(one == two for one, two in zip(row.texts(both), other.texts(both), strict=True))


def _counts(cells: Sequence[str]) -> bool:
    """Whether they count up, perhaps to start again, as the numbers of months or of columns do."""
    digits = [cell.strip("()-") for cell in cells]
    if not all(cell.isdecimal() and len(cell) < 3 for cell in digits):
        return False
    return all(two in (one + 1, 1) and one != two for one, two in pairwise(map(int, digits)))
