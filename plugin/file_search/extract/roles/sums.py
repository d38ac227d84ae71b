"""Finds the rows whose figures add up other rows, to within rounding, and how unlikely that is by chance.

Rows are walked in one direction with a stack. A row that equals the top of the stack replaces those parts, so
that subtotals nest. Evidence is counted in digits: 3 is an agreement that chance gives once in 1,000 tries.
"""

from collections.abc import Container, Sequence
from itertools import product
from math import log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from file_search.process import deadlines

Array = NDArray[np.float64]

_MAX_PARTS = 300
"""A sum of more parts is found only if it takes all the rows that are open."""
_MAX_SIGNED_PARTS = 5
_MIN_DIGITS = 1.0
_CUE_DIGITS = 2.0
_LOOSE = 5e-4
"""Statistics are often rounded further than they show, such as to the nearest five."""
_SCALE = 10_000
_SIGNS = {
    count: np.array([(*signs, 1) for signs in product((-1, 1), repeat=count - 1)][:-1], float)
    for count in range(2, _MAX_SIGNED_PARTS + 1)
}


class Figures(NamedTuple):
    values: Array
    """By row and column, with 0 for an empty cell."""
    rounding: Array
    """For each column, the unit of the last digit that it shows."""
    stands_out: Sequence[bool]
    """Whether a row's words or looks suggest a total, so that less evidence will do."""
    may_subtract: Sequence[bool]
    indents: Sequence[int]


class Match(NamedTuple):
    digits: float
    share: float
    """Of the row's figures, those that agree. The others may be rates."""
    parts: int
    end: int
    """The furthest row that it covers."""


def find_sums(figures: Figures, rows: Sequence[int], grand_total: int | None) -> dict[int, Match]:
    """The sums among `rows`, whose parts may be above or below them.

    A grand total settles which they are, however round their figures: it is the sum of all the other rows.
    """
    found = _sums(figures, rows)
    if grand_total is None or is_sum_of(figures, grand_total, [row for row in rows if row not in found]):
        return found
    others = [row for row in rows if row != grand_total]
    eager = figures._replace(stands_out=[True] * len(figures.values))
    for subtotals in ({}, _walk(eager, others), _walk(eager, others[::-1])):
        if is_sum_of(figures, grand_total, parts := [row for row in others if row not in subtotals]):
            end = others[0] if grand_total > others[0] else others[-1]
            earlier = _closing_total(figures, others, found)
            return subtotals | earlier | {grand_total: Match(_MIN_DIGITS, 1, len(parts), end)}
    return found


def _closing_total(figures: Figures, rows: Sequence[int], found: dict[int, Match]) -> dict[int, Match]:
    """The last row, if it plainly totals the others. A later sum over the column takes it in by mistake."""
    last = rows[-1]
    match = found.get(last)
    if match is None or match.end != rows[0] or not figures.stands_out[last]:
        return {}
    return {last: match} if match.parts > 1 and match.digits >= _CUE_DIGITS else {}


def is_sum_of(figures: Figures, row: int, parts: Sequence[int]) -> bool:
    """In most of its columns. The others may be rates."""
    values = figures.values[row]
    agree = agreeing(values, figures.values[list(parts)].sum(axis=0), figures.rounding, len(parts))
    return 2 * int(np.count_nonzero(agree)) >= int(np.count_nonzero(values)) > 0


def _sums(figures: Figures, rows: Sequence[int]) -> dict[int, Match]:
    down, up = _walk(figures, rows), _walk(figures, rows[::-1])
    is_down = _worth(figures, down) >= _worth(figures, up)
    found = down if is_down else up
    if not any(match.parts > 1 for match in found.values()):
        return found
    # A pivot table has its subtotals above their parts, and its grand total below.
    inner = {row for at, match in found.items() for row in range(match.end, at, 1 if is_down else -1)}
    outer = [row for row in rows if row not in inner]
    return _walk(figures, outer[::-1] if is_down else outer, found)


def agreeing(values: Array, sums: Array, rounding: Array, parts: NDArray[np.intp] | int) -> NDArray[np.bool_]:
    """Each part is off by up to half a unit, but such errors mostly cancel."""
    loose = np.minimum(_LOOSE * abs(values), 20 * rounding) * (rounding > 0.01)  # Cents are exact.
    slack = np.maximum(rounding * (0.5 + 0.6 * np.sqrt(parts)), loose)
    agrees: NDArray[np.bool_] = abs(sums - values) < np.minimum(slack, abs(values) / 10)
    return agrees


def digits_of_whole(figures: Figures, chosen: NDArray[np.bool_]) -> float:
    """The evidence that the chosen rows together equal all the others."""
    own, others = figures.values[chosen].sum(axis=0), figures.values[~chosen]
    agrees = agreeing(own, others.sum(axis=0), figures.rounding, len(others))
    return (
        _evidence(own, others.sum(axis=0), agrees, others[[0, -1]], figures.rounding)[0]
        if agrees.any()
        else 0
    )


def _worth(figures: Figures, found: dict[int, Match]) -> float:
    """Sales are costs plus profit as surely as profit is sales less costs, so the rows' names count too."""
    return sum(
        min(match.digits, 6) + _CUE_DIGITS * (figures.stands_out[row] + figures.may_subtract[row])
        for row, match in found.items()
    )


def _walk(figures: Figures, rows: Sequence[int], known: dict[int, Match] | None = None) -> dict[int, Match]:
    found = dict(known or {})
    stack: list[int] = []
    running = np.zeros((len(rows) + 1, figures.values.shape[1]))
    """The sum of the stack up to each height."""
    is_up = len(rows) > 1 and rows[0] > rows[-1]
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        deadlines.check()
        match = _best_sum(figures, row, stack, running, found) if stack and row not in found else None
        # A result follows a total. So does the last part of a balance sheet's second side.
        is_last_part = following is not None and figures.stands_out[following]
        may_be_result = figures.may_subtract[row] or (found.keys() & stack[-3:] and not is_last_part)
        if match is None and not is_up and may_be_result and row not in found:
            match = _best_difference(figures, row, stack)
        if match:
            ends = match.end, found.get(match.end, match).end
            found[row] = match._replace(end=max(ends) if is_up else min(ends))
            del stack[-match.parts :]
        while is_up and stack and figures.indents[stack[-1]] > figures.indents[row] and not match:
            stack.pop()  # They are some of its parts, and must not count beside it.
        running[len(stack) + 1] = running[len(stack)] + figures.values[row]
        stack.append(row)
    return found


def _best_sum(
    figures: Figures, row: int, stack: Sequence[int], running: Array, found: Container[int]
) -> Match | None:
    height, values = len(stack), figures.values[row]
    counts = np.arange(1, min(height, _MAX_PARTS) + 1)
    counts[-1] = height
    sums = running[height] - running[height - counts]
    agrees = agreeing(values, sums, figures.rounding, counts[:, None])
    matches = []
    for at in np.flatnonzero(agrees.any(axis=1))[:8].tolist():
        parts = int(counts[at])
        ends = figures.values[[stack[-1], stack[-parts]]]
        digits, share = _evidence(values, sums[at], agrees[at], ends, figures.rounding)
        # Parts that start after another total were not picked from among many runs.
        follows_total = any(one in found or figures.stands_out[one] for one in stack[-parts - 1 : -parts])
        digits = max(digits - log10(1 if follows_total or parts == height else parts), 0)
        if parts == 1:  # A group of one row has its subtotal too.
            is_equal = np.allclose(values[values != 0], sums[at][values != 0], rtol=1e-9)
            holds = is_equal and (figures.stands_out[row] or (follows_total and stack[-1] not in found))
        else:
            holds = digits >= _MIN_DIGITS or (figures.stands_out[row] and share >= 0.5)
        if holds:
            matches.append(Match(digits, share, parts, stack[-parts]))
    return max(matches, key=lambda match: (match.digits + match.share, match.parts), default=None)


def _best_difference(figures: Figures, row: int, stack: Sequence[int]) -> Match | None:
    """A result, such as a profit: the furthest of its parts, with each of the others added or taken away."""
    values = figures.values[row]
    for parts in range(2, min(len(stack), _MAX_PARTS // 10) + 1):
        signs = _SIGNS.get(parts, np.array([[*[-1.0] * (parts - 1), 1]]))
        terms = figures.values[stack[: -parts - 1 : -1]]
        sums = signs @ terms
        if not (agrees := agreeing(values, sums, figures.rounding, parts)).any():
            continue
        best = int(agrees.sum(axis=1).argmax())
        digits, share = _evidence(values, sums[best], agrees[best], terms[[0, -1]], figures.rounding)
        digits -= log10(parts * len(signs))
        if share >= 0.5 and (figures.may_subtract[row] or digits >= _MIN_DIGITS):
            return Match(max(digits, 0), share, parts, stack[-parts])
    return None


def _evidence(
    values: Array, sums: Array, agrees: NDArray[np.bool_], ends: Array, rounding: Array
) -> tuple[float, float]:
    """In digits, and the share of the figures that agree. `ends` has the first and the last part."""
    compared = int(np.count_nonzero(values))
    # Round figures, and multiples of one price, add up to one another easily.
    units = np.rint(np.vstack((values, ends)).clip(-1e14, 1e14) * _SCALE).astype(np.int64)
    grain = np.maximum(np.gcd.reduce(units) / _SCALE, rounding)
    # So does a figure that is close to its neighbour's.
    size = np.minimum(abs(values), abs(values - ends).min(axis=0))
    digits = np.log10(np.maximum(size / (grain + 4 * abs(sums - values)), 1))
    # Columns that are copies of each other prove no more than one.
    distinct = dict(zip(abs(values[agrees]).tolist(), digits[agrees].tolist(), strict=True))
    missed = compared - int(agrees.sum())
    penalty = min(missed, len(distinct)) * log10(1 + compared)
    return sum(distinct.values()) - penalty, (compared - missed) / max(compared, 1)
