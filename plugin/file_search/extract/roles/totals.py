"""Tells a table's totals from its records: the rows that a sum over a column would count twice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress
from math import lgamma, log, log10
from typing import NamedTuple

import numpy as np

from file_search.extract.model.grid import Grid
from file_search.extract.roles.body import Body
from file_search.extract.roles.frames import Frame
from file_search.extract.roles.groups import carried_columns, find_groups
from file_search.extract.roles.shapes import columns_in
from file_search.extract.roles.skim import MAX_ODD_ROWS, around, skim_totals
from file_search.extract.roles.sums import digits_of_whole, is_sum_of
from file_search.extract.roles.weights import TOTAL

_DOUBT = -0.8
"""A row that scores between this and 0 stays a record, and is named."""
_LONG_ROWS = 1_000
_MAX_ROWS = 50_000
"""The most that are judged one by one."""
_MAX_CATEGORIES = 300
_MIN_CATEGORY_DIGITS = 1.5
_NAMES = ("total", "bare_total", "result", "all", "world")
_WEIGHED_ALONE = ("total", "subtotal", "balance", "part", "names_its_group", "outdented")
_LOOKS = ("sparse", "emphasised", "outdented")


class Totals(NamedTuple):
    """Rows go by their numbers."""

    rows: Mapping[int, Sequence[int]] = {}
    """Each total, with the columns in which it has words where records have numbers or dates."""
    groups: Sequence[tuple[int, str | None]] = ()
    """The label that the records stand under, from each of these rows on."""
    agrees: bool | None = None
    """Whether the table's own total is the sum of its records. None if it has none."""
    doubtful: Sequence[int] = ()
    """Records that may be totals."""
    carried: Sequence[int] = ()
    """The columns in which an empty cell means the same as above."""


def find_totals(grid: Grid, frame: Frame) -> Totals:
    """Of a long table, the ends are read, then the rows that stand out, and all only if those call for it."""
    first, last, stated = frame.first_row, frame.last_row, _stated(grid, frame)
    if last - first < _LONG_ROWS:
        return _judged(Body(grid, frame, [(first, last)]), stated)
    ends, is_huge = Body(grid, frame, around((), first, last)), last - first > _MAX_ROWS
    signs = {*_judged(ends, stated).rows, *_large_and_named(ends)}
    sizes = abs(ends.figures.values)
    has_large_end = len(sizes) > 0 and (2 * sizes[[0, -1]] > sizes.sum(axis=0)).any()
    is_quiet = not (signs or stated or has_large_end or ends.headings)
    if is_quiet and is_huge:
        return Totals()
    odd = {first, last, *stated, *skim_totals(grid, first, last, ends.expected)}
    are_many = len(odd) * len(ends.rows) > 3 * (last - first)  # So many would have shown at its ends.
    if is_quiet and (len(odd) == 2 or are_many):
        return Totals()
    if len(odd) < MAX_ODD_ROWS and odd >= signs and (is_huge or not are_many):
        runs = around([*odd, *frame.skipped], first, last)
        return _judged(Body(grid, frame, runs, sums_the_rest=True), stated)
    if is_huge:
        return Totals(doubtful=sorted(signs))  # To take out only some would hide that there are more.
    return _judged(Body(grid, frame, [(first, last)]), stated)


def _large_and_named(body: Body) -> list[int]:
    """The rows of a category such as Total or World, if they are mostly larger than the others."""
    are_named = np.array([not cues.isdisjoint(("bare_total", "world")) for cues in body.cues], bool)
    sizes = abs(body.figures.values).sum(axis=1)
    named, others = sizes[are_named], sizes[~are_named]
    are_large = len(named) > 1 and len(others) and np.median(named) > np.quantile(others, 0.8)
    return [row.number for row in compress(body.rows, are_named)] if are_large else []


def _stated(grid: Grid, frame: Frame) -> set[int]:
    """The rows that the file calls totals, or works out from other rows of their column."""
    body, derived = range(frame.first_row, frame.last_row + 1), defaultdict[int, set[int]](set)
    for row, column, area in grid.sums:
        if column in frame.columns and row in body and area.bottom >= body.start and area.top < body.stop:
            derived[column].add(row)
    # Where most rows of a column are worked out so, they are a series, such as a running sum.
    rows = {row for own in derived.values() if len(own) <= max(0.6 * len(body), 1) for row in own}
    for area, _, total_rows in grid.ranges:
        if area.left in frame.columns:
            rows.update(range(area.bottom + 1 - total_rows, area.bottom + 1))
    return {row for row in rows if row in body}


def _judged(body: Body, stated: Collection[int]) -> Totals:
    scores = {
        at: sum(value * TOTAL.get(name, 0) for name, value in features.items())
        for at, features in evidence_of(body)
    }
    totals = {at for at, row in enumerate(body.rows) if row.number in stated or scores.get(at, 0) > 0}
    if len(totals) == len(body.rows):  # A table of totals has nothing that they could count twice.
        totals, scores = set(), {}
    return Totals(
        {body.rows[at].number: list(columns_in(body.rows[at].words & body.values)) for at in totals},
        find_groups(body, totals),
        _agrees(body, totals),
        [body.rows[at].number for at, score in scores.items() if score > _DOUBT and at not in totals],
        carried_columns(body, totals),
    )


def evidence_of(body: Body) -> Iterator[tuple[int, dict[str, float]]]:
    """The features of each row that shows any sign of being a total. A negative one speaks against it."""
    sums, summed = body.sums, body.summed
    if len(summed) < 2:
        return
    covered = np.zeros(len(body.rows), bool)
    for at, one in sums.items():
        covered[min(at, one.end) : max(at, one.end) + 1] |= one.parts > 1 or len(sums) > 2
    proof = _proof(body) if covered[summed].mean() >= 0.8 else 0
    including, plain = _including_others(body), [at for at in summed if at not in sums]
    ends = (at for at in (summed[0], summed[-1]) if at in sums and "bare_total" in body.cues[at])
    grand_totals = {at for at in ends if is_sum_of(body.figures, at, plain)}
    wholes = {at for at, one in sums.items() if _is_whole(body, at, one.end)}
    closings = wholes | {at for at, cues in enumerate(body.cues) if {"bare_total", "sparse"} <= cues}
    closed = min((at for at in closings if at >= body.closing), default=len(body.rows))
    proved = any(match.digits > 1 and body.cues[at] for at, match in sums.items())
    is_covered = bool(covered[summed].all())
    recurring = _labels_of_sums(body) if is_covered else set()
    sizes = abs(body.figures.values)
    are_largest = 2 * (sizes > np.sort(sizes, axis=0)[-2]).sum(axis=1) > sizes.shape[1]
    everything = sizes.sum()
    for at, (row, cues) in enumerate(zip(body.rows, body.cues, strict=True)):
        match = sums.get(at)
        is_dated = bool(row.values & body.dates)
        if not (cues or at in including or (match and not is_dated)):
            continue  # A payment may well be the sum of two others.
        is_first, is_last = at <= summed[0], at >= summed[-1]
        is_whole = at in wholes
        digits = match.digits - (0 if is_whole else log10(len(summed))) if match else 0
        beyond_chance = min(match.digits, 1) if match else 0
        is_named, is_sparse = not cues.isdisjoint(_NAMES), "sparse" in cues
        ends_list = is_last and (is_sparse or body.keys.bit_count() < 2)
        share = sizes[at].sum() / everything
        features: dict[str, float] = {
            "any_row": -1,
            # Its arithmetic
            "adds_up": match is not None,
            "digits": min(max(digits, 0), 5) / 5,
            "adds_up_everywhere": beyond_chance if match and match.share > 0.7 and sizes.shape[1] > 1 else 0,
            "adds_up_everything": min(digits, 3) / 3 if is_whole else 0,
            "ends_and_adds_up_everything": min(digits, 3) / 3 if is_whole and is_last else 0,
            "every_row_adds_up": match is not None and proof > 2 and is_covered,
            "grand_total_confirms": match is not None and bool(grand_totals - {at}),
            "grand_total_counts_it": -(match is None and bool(grand_totals)),
            "its_label_always_adds_up": match is not None and not recurring.isdisjoint(body.labels[at]),
            "repeats_one_row": -(match is not None and match.parts == 1 and proof < 1),
            "includes_others": min(including.get(at, 0), 3) / 3,
            "largest": bool(are_largest[at] and cues) and (is_first or is_last),
            "too_small": -(ends_list and match is None and sizes.shape[1] == 1 and not are_largest[at]),
            "world_outweighs": "world" in cues and share > 0.45 and len(summed) > 3,
            "is_that_statistic": at >= body.closing and "statistic" in cues and _is_statistic(body, at),
            # Its place, and the rows like it
            "last": ends_list and "bare_total" in cues,
            "amid_a_list": -(match is None and not (is_first or is_last or is_sparse or proved)),
            "under_the_total": at > closed and (is_sparse or "total" in cues),
            "dated": -is_dated,
            # Its cues
            "named_and_adds_up_everything": is_whole and (is_named or "no_label" in cues),
            "set_apart_and_adds_up": match is not None and not cues.isdisjoint(_LOOKS),
            "result_and_adds_up": beyond_chance if "result" in cues else 0,
            "named_and_sparse": is_sparse and is_named,
        }
        yield at, features | dict.fromkeys(cues.intersection(_WEIGHED_ALONE), 1)


def _labels_of_sums(body: Body) -> set[str]:
    """Those that several rows have, each of which adds up others."""
    on_sums = Counter(label for at, one in body.sums.items() if one.parts > 1 for label in body.labels[at])
    elsewhere = {label for at, labels in enumerate(body.labels) if at not in body.sums for label in labels}
    return {label for label, count in on_sums.items() if count > 1} - elsewhere


def _is_whole(body: Body, at: int, end: int) -> bool:
    """Whether a sum that reaches from `at` to `end` covers every record."""
    first, last = body.summed[0], body.summed[-1]
    return (at, end) == (first, last) or (end == first and at >= min(body.closing, last))


def _is_statistic(body: Body, at: int) -> bool:
    """Whether it is the mean, the median or an extreme of the records, in most columns."""
    values = body.figures.values
    records = values[[row for row in body.summed if row < body.closing and row not in body.sums]]
    statistics = (np.ma.mean, np.ma.median, np.ma.min, np.ma.max) if len(records) > 1 else ()
    slack = np.minimum(body.figures.rounding, abs(values[at]) / 50)
    # A zero may stand for an empty cell, which no spreadsheet counts.
    cells = (records, np.ma.masked_equal(records, 0))
    agreeing = ((abs(one(own, axis=0) - values[at]) <= slack).sum() for one in statistics for own in cells)
    return any(2 * count > np.count_nonzero(values[at]) for count in agreeing)


def _proof(body: Body) -> float:
    """In digits, for all the sums together. Any of its rows might have been one."""
    count, found = len(body.summed), sum(match.parts > 1 for match in body.sums.values())
    if found < 2:
        return 0
    choices = (lgamma(count + 1) - lgamma(found + 1) - lgamma(count - found + 1)) / log(10)
    return sum(match.digits for match in body.sums.values()) - choices


def _including_others(body: Body) -> dict[int, float]:
    """The rows of one category that equal all the others, as "Both sexes" do, with the digits."""
    found: dict[int, float] = {}
    for column in list(columns_in(body.keys & ~body.dates))[:8]:
        labels = np.array(["".join(row.cells[column : column + 1])[:60] for row in body.rows])
        counts = Counter(labels.tolist())
        if 2 < len(counts) <= min(len(labels) // 2, _MAX_CATEGORIES):
            for label in (label for label, count in counts.items() if 1 < count <= 0.4 * len(labels)):
                digits = digits_of_whole(body.figures, labels == label) - log10(len(counts))
                if digits > _MIN_CATEGORY_DIGITS:
                    found |= dict.fromkeys(np.flatnonzero(labels == label).tolist(), digits)
    return found


def _agrees(body: Body, totals: set[int]) -> bool | None:
    values = body.figures.values
    records = [at for at in range(len(values)) if at not in totals]
    outermost = [*sorted(totals)[:1], *(at for at in totals if at >= body.closing), *sorted(totals)[-1:]]
    if any(is_sum_of(body.figures, at, records) for at in outermost):
        return True
    # Of several rows named Total among the records, each is that of a part.
    named = [at for at in totals if "bare_total" in body.cues[at] and "subtotal" not in body.cues[at]]
    is_whole = all(
        at not in body.sums and values[at].any() and not records[0] < at < records[-1] for at in named
    )
    return False if named and is_whole else None
