"""What is known of each row of a grid, for telling records from the titles, headers and notes around them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from file_search.extract.model.grid import Grid
from file_search.extract.roles import words
from file_search.extract.roles.rules import Role, possible_roles
from file_search.extract.roles.shapes import Shape, columns_in
from file_search.text.dates import is_period

_REACH = 12
"""How many rows away the nearest figures are looked for."""
_RUN_ENDS = 4
"""Of a run of like rows, this many are judged at each end."""


class Evidence(NamedTuple):
    position: int
    features: set[str]
    possible: Sequence[Role]


def evidence_of(grid: Grid, shapes: Sequence[Shape]) -> Iterator[Evidence]:
    """For the rows that differ from their neighbours. Each of the others has the role of the row above it."""
    context = _Context(grid, shapes)
    stated = list(map(context.stated, shapes))
    looks = [
        (row.kinds, row.is_emphasised, row.follows_gap, its) for row, its in zip(shapes, stated, strict=True)
    ]
    for position in range(len(shapes)):
        around = looks[max(position - _RUN_ENDS, 0) : position + _RUN_ENDS + 1]
        if around.count(looks[position]) <= 2 * _RUN_ENDS:
            features = {name for name, holds in context.features(position).items() if holds}
            yield Evidence(position, features, stated[position] or possible_roles(features))


class _Neighbours(NamedTuple):
    before: Shape
    after: Shape
    """At an end of the grid, these are the row itself."""
    above: list[Shape]
    below: list[Shape]
    """The nearest rows of figures."""
    usual: int
    """The width of the widest row nearby."""
    left: int
    """The column of the labels."""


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
        self._top = next((at for at, row in enumerate(shapes) if 2 * row.width > self._widest), 0)
        """The first wide row, which is most often the first header."""
        self._first_lone = next((at for at in range(self._top, len(shapes)) if shapes[at].width == 1), 0)
        gaps = (at for at in range(self._top + 1, len(shapes)) if shapes[at].follows_gap)
        self._plain_list = range(self._top + 1, next(gaps, len(shapes)))
        """The rows that run on, with none empty, under a first header that names every column."""
        rows = shapes[self._top : self._plain_list.stop]
        if len(rows) < 2 or rows[1].width == 1 or rows[0].words.bit_count() < _usual_width(rows):
            self._plain_list = range(0)

    def stated(self, row: Shape) -> Sequence[Role]:
        """The roles that the file leaves open, or none if it says nothing."""
        if self._widest == 1:  # Nothing sets a title or a note apart from a list of one column.
            return ("header",) if row is self._shapes[0] and row.words else ("record",)
        if row.width == 1:
            return ()
        if row.number in self._headers:
            return ("header",) if 2 * row.width > self._widest else ("title", "header")
        areas = (one.area for one in self._grid.ranges)
        is_in_range = any(one.top < row.number <= one.bottom and row.first >> one.left for one in areas)
        return ("record",) if is_in_range else ()

    def features(self, position: int) -> dict[str, bool]:
        shapes, row = self._shapes, self._shapes[position]
        before, after = shapes[max(position - 1, 0)], shapes[min(position + 1, len(shapes) - 1)]
        above = self._data(range(position - 1, max(position - _REACH, -1), -1))
        below = self._data(range(position + 1, min(position + _REACH, len(shapes))))
        near = [*shapes[max(position - 6, 0) : position + 6], *below]
        usual, left = max(one.width for one in near), min(one.first for one in near)
        neighbours = _Neighbours(before, after, above, below, usual, left)
        by_width = self._of_one_cell if row.width == 1 else self._of_several_cells
        return self._of_any_row(position, neighbours) | by_width(position, neighbours)

    def _of_any_row(self, position: int, neighbours: _Neighbours) -> dict[str, bool]:
        row, (before, after, above, below, usual, left) = self._shapes[position], neighbours
        is_first, is_last, is_text_table = row is before, row is after, not above and not below
        is_narrow = 2 * row.width <= max(usual, 2)
        return {
            "any_row": True,
            "first": is_first,
            "last": is_last,
            "gap_above": row.follows_gap,
            "gap_below": after.follows_gap and not is_last,
            "no_figures_above": not above and not is_text_table,
            "no_figures_below": not below and not is_text_table,
            "figures_follow": not is_last and self._is_data[position + 1],
            "above_a_wider_table": position < self._top,
            "unlabelled_words": not row.filled & left and row.filled == row.words,
            "rule": not "".join(row.cells).strip("-=_"),
            "emphasised": row.is_emphasised and not after.is_emphasised,
            "marked": row.is_marked,
            "merged": row.number in self._merged,
            "frozen": row.number <= self._grid.frozen_rows,
            "sentence": 2 * row.width <= max(usual, 4)
            and not row.figures & ~left
            and _has_words(max(row.cells, key=len), 8),
            "opens_as_note": row.width < usual and words.NOTE.match(row.label) is not None,
            "colon_at_end": row.label.endswith(":"),
            "word_among_values": row.filled == row.words
            and is_narrow
            and _all_have_values([*above, *below], row.first),
            "under_a_total": not is_first and words.TOTAL.search(before.label[:100]) is not None,
        }

    def _of_one_cell(self, position: int, neighbours: _Neighbours) -> dict[str, bool]:
        row, (before, after, above, below, _, left) = self._shapes[position], neighbours
        over, under = _values(below), _values(above)
        # A year above words, or a span of years above single ones, heads a group.
        is_span = bool(row.years & after.years) and len(row.label) > len(after.label) + 2
        heads_years = is_span or bool(row.years & after.words and after.figures)
        is_like_the_last = row is not before and bool(row.values & before.values) and not heads_years
        is_bare = len(row.label) < 40 and ":" not in row.label and not words.NOTE.match(row.label)
        return {
            "lone": row.first == left,
            "lone_to_the_right": row.first != left,
            "lone_over_figures": bool(row.words & over & ~left),
            "lone_value": bool(row.values & (over | under | before.values & after.values)),
            "continues_a_column": bool(above or below) and not row.follows_gap and is_like_the_last,
            "lone_after_gap": row.follows_gap,
            "capitals": row.label.isupper(),
            "lone_in_plain_list": position in self._plain_list and is_bare,
            "lone_among_words": (before.words & after.words & ~left) > 0,
            "lone_among_figures": (over | under).bit_count() > 3,
            "no_words": row.first == left and not row.words and not heads_years,
            "lone_year": heads_years,
            "label_runs_on": _runs_on(before, row, after),
            "under_a_first_group": self._top < self._first_lone <= min(position, self._top + 1),
            "before_indent": after.indent > row.indent,
            "colon_within": ": " in row.label or "://" in row.label,
            "full_stop": row.label.endswith("."),
        }

    def _of_several_cells(self, position: int, neighbours: _Neighbours) -> dict[str, bool]:
        shapes, (before, after, above, below, usual, left) = self._shapes, neighbours
        row, top = shapes[position], shapes[self._top]
        is_first, is_last, rest = row is before, row is after, row.texts(~left)
        over, under = _values(below), _values(above)
        # Over figures, 15-64 and 30 days are names too.
        naming = row.words | (row.keys | row.measures) & _union(one.figures for one in below)
        names = row.texts(naming & over & ~left)
        is_words = not row.values and bool(row.words & ~left)
        is_periods = self._periods[position] and bool(below) and not _shares_periods(row, (before, after))
        is_under_names = not is_first and not before.values and not row.follows_gap and before.width > 1
        is_above_series = _is_above_series(row, shapes[position + 1 : position + _REACH], left)
        is_full_under_names = is_under_names and row.filled == before.filled
        may_count = bool(below) and (not above or row.follows_gap) and not is_full_under_names
        has_years = any(one.years & ~one.first for one in (*above, *below))
        return {
            # Its width
            "opens_plain_list": position + 1 == self._plain_list.start,
            "in_plain_list": position in self._plain_list,
            "narrow": 2 * row.width <= usual,
            "pair": row.width == 2 < usual and row.first == left,
            "full": row.width >= usual,
            "no_label": row.first != left,
            "changes_width": row.follows_gap and before.width != row.width == after.width,
            "widens": row.width > before.width + 1,
            # Its cells
            "figures": bool(row.figures & ~left),
            "many_figures": position != self._top
            and (row.values & ~naming).bit_count() > max(row.width // 2, 2),
            "opens_a_run": row.width >= usual and bool(row.figures) and self._run_follows(position),
            "dated": not is_periods and bool(row.dates | row.keys & ~naming),
            "words": is_words,
            "no_words": not naming & ~left,
            "label_and_marks": not is_first
            and bool(row.words & left)
            and 2 * row.marks.bit_count() >= row.width,
            "periods": is_periods,
            "one_year": row.values == row.years & ~left > 0 and not has_years,
            "counts": may_count and len(rest) > 2 and _counts(rest, by_any_step=position == self._top),
            "units": is_words and 2 * sum(bool(words.UNIT.fullmatch(cell)) for cell in rest) > len(rest),
            "says_total": not is_words and words.TOTAL.search(row.label[:100]) is not None,
            "numbered_note": row.width < usual
            and _is_footnote(row, shapes[max(position - _REACH, 0) : position], below),
            # Beside its neighbours
            "names_a_figure": bool(names),
            "names_several_figures": len(names) > 1,
            "unlike_names": position > self._top and _are_unlike_names(names, top, is_amid=bool(above)),
            "repeats_a_name": position > self._top and not top.figures and _shares_a_word(row, top),
            "between_records": not is_first
            and not is_last
            and all(self._is_data[position - 1 : position + 2 : 2]),
            "changes_columns": bool(above and below) and not row.figures and over != under,
            "values_under_names": is_under_names and bool(row.values & before.words) and not is_periods,
            "under_stated_header": is_under_names and self._ends_header(before) and not row.is_marked,
            "labelled_under_names": is_full_under_names,
            "values_as_above": not is_periods and bool(row.values & under),
            "values_as_below": not is_periods and bool(row.values & over),
            "like_a_neighbour": any(one is not row and one.kinds == row.kinds for one in (before, after)),
            "shares_a_word_below": not is_last and _shares_a_word(row, after),
            "above_series": is_above_series and not any((one.dates | one.years) & left for one in above),
        }

    def _run_follows(self, position: int) -> bool:
        """Whether the next two rows, or the only one, have the same kinds of cells."""
        row, *next_two = self._shapes[position : position + 3]
        return bool(next_two) and all(one.kinds == row.kinds and not one.follows_gap for one in next_two)

    def _ends_header(self, row: Shape) -> bool:
        return row.is_marked or row.number in self._headers or row.number == self._grid.frozen_rows

    def _data(self, positions: range) -> list[Shape]:
        """The nearest rows of figures, as long as they follow one another."""
        start = next((at for at, position in enumerate(positions) if self._is_data[position]), len(positions))
        return [self._shapes[at] for at in positions[start : start + 2] if self._is_data[at]]


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _values(rows: Sequence[Shape]) -> int:
    """The columns in which any of them has a value."""
    return _union(row.values for row in rows)


def _all_have_values(rows: Sequence[Shape], column: int) -> bool:
    return bool(rows) and all(row.values & column for row in rows)


def _usual_width(rows: Sequence[Shape]) -> int:
    return sorted(row.width for row in rows)[(len(rows) - 1) * 3 // 4]


def _has_words(cell: str, count: int) -> bool:
    return len(cell.split(None, count)) >= count


def _is_footnote(row: Shape, earlier: Sequence[Shape], below: Sequence[Shape]) -> bool:
    """A mark, then a sentence in a column of figures that has ended."""
    has_form = row.width == 2 and len(row.label) < 3 and row.cells[-1].endswith(".")
    ended = _union(one.figures for one in earlier) & ~_union(one.figures for one in below)
    return has_form and _has_words(row.cells[-1], 3) and bool(row.words & ended)


def _runs_on(before: Shape, row: Shape, after: Shape) -> bool:
    """Whether it is part of a record's label, which is too long for one row and goes on in lower case."""
    if not after.figures or not _has_words(row.label, 2) or row.label.endswith(":"):
        return False
    is_lower = [one.label[0].islower() for one in (before, row, after)]
    if is_lower[1:] == [False, True]:
        return _has_words(row.label, 5) or (bool(before.figures) and not is_lower[0])
    return is_lower == [False, True, False] and bool(before.figures)


def _are_unlike_names(cells: Sequence[str], header: Shape, *, is_amid: bool) -> bool:
    """Whether words that stand among figures are rather `absent, absent` or `to be quoted`."""
    if any(map(words.PLACEHOLDER.match, cells)):
        return True
    has_capitals = not header.figures and not any(name[:1].islower() for name in header.cells)
    lack_capitals = has_capitals and any(cell[0].islower() for cell in cells)
    return is_amid and (lack_capitals or len(set(cells)) == 1 < len(cells))


def _names_periods(row: Shape) -> bool:
    """Whether its values are all years or days, and follow one another as the names of columns do."""
    if row.figures or row.values.bit_count() < 2:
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
    return bool(row.words & left) and len(below) > 2 and sum(bool(one.dates & left) for one in below) > 1


def _shares_a_word(row: Shape, other: Shape) -> bool:
    return any(row.cells[at] == other.cells[at] for at in columns_in(row.words & other.words))


def _counts(cells: Sequence[str], *, by_any_step: bool) -> bool:
    """Whether they count up, perhaps to start again, as the numbers of months or columns do, or sizes."""
    digits = [cell.strip("()-") for cell in cells]
    if not all(cell.isdecimal() and len(cell) < 3 for cell in digits):
        return False
    step = max(int(digits[1]) - int(digits[0]), 1) if by_any_step and len(cells) > 3 else 1
    return all(
        two == one + step or (one, two) in ((4, 1), (12, 1)) for one, two in pairwise(map(int, digits))
    )
