"""The fifth stage, page: lines in their final order, as far as the page that is asked for."""

from typing import NamedTuple

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats, Ints, rank_within, run_starts
from file_search.search.index.selection import Selection

POINTS = 1000  # Scores are shown, and so compared, to three decimals.
_KEYWORD_POINTS = 2 * POINTS
_HALF = POINTS // 2
# By `Keyword`: the points that a line starts from, and those that its relevance can add.
_BASES = np.array([0, _KEYWORD_POINTS, _KEYWORD_POINTS + _HALF])
_RANGES = np.array([POINTS, _HALF - 1, _HALF])


class RankedLine(NamedTuple):
    line: int
    score: float
    candidate: int
    """The position among the candidates of its best passage."""


def relevance_of(scores: Floats) -> Floats:
    """From 0 to 1, in the same order. A line that holds the whole query comes to about 0.8."""
    relevances: Floats = np.tanh(scores / 2)
    return relevances


def points_of(scores: Floats, keyword: Ints) -> Ints:
    """Scores as a reply shows them, in thousandths. Each kind of `Keyword` comes before the one below it."""
    points: Ints = np.ceil(relevance_of(scores) * _RANGES.take(keyword)).astype(np.int64) + _BASES.take(
        keyword
    )
    return np.maximum(points, 1)


def best_lines(
    selection: Selection, passages: Ints, points: Ints, count: int | None, per_file: int | None
) -> list[RankedLine]:
    """The first `count` lines, each once, by points and then in text order.

    With `per_file` they come in rounds: the best line of each file, then the second of each.
    """
    order = (-points).argsort(kind="stable")
    deadlines.check()
    lines = selection.lines_of(passages)  # In order, as `passages` are.
    deadlines.check()
    if not run_starts(lines).all():
        order = order[rank_within(lines.take(order)) == 0]
    if per_file is not None:
        rounds = rank_within(selection.files_of(passages.take(order)))
        order = order[rounds < per_file][rounds[rounds < per_file].argsort(kind="stable")]
    order = order[:count]
    columns = (lines.take(order), points.take(order) / POINTS, order)
    return list(map(RankedLine, *(column.tolist() for column in columns)))
