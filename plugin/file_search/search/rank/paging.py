"""The fifth stage, page: lines in their final order, as far as the page that is asked for."""

from typing import NamedTuple

import numpy as np

from file_search.search.index.arrays import Ints, blocks, merged, rank_within, run_starts
from file_search.search.index.selection import Selection
from file_search.search.query.keyword import KeywordMatches
from file_search.search.rank.ranking import POINTS, Ranking

_POINTS_IN_A_BAND = np.int32(4 * POINTS)


class RankedLine(NamedTuple):
    line: int
    score: float
    passage: int
    """Its best."""


def best_lines(
    selection: Selection, ranking: Ranking, count: int | None, per_file: int | None = None
) -> list[RankedLine]:
    """The first `count` lines, each once: by band, then by points, then in text order.

    With `per_file` they come in rounds: the best line of each file, then the second of each.
    """
    if per_file is None:
        # Most pages are filled from the pool, and the other candidates need no sorting.
        best = _in_order(selection, ranking, ranking.pool)[:count]
        if ranking.runner_up is None:
            return _ranked(selection, ranking, best)
        last, runner_up = _sort_keys(ranking, np.array([best[-1], ranking.runner_up]))
        if len(best) == count and last < runner_up:
            return _ranked(selection, ranking, best)
    best = np.empty(0, np.intp)
    for block in blocks(len(ranking.bands)):
        best = _in_order(selection, ranking, merged(best, np.arange(block.start, block.stop)))[:count]
        if per_file is not None:
            rounds = rank_within(selection.files_of(ranking.candidates.passages.take(best)))
            best = best[rounds < per_file][rounds[rounds < per_file].argsort(kind="stable")]
    return _ranked(selection, ranking, best)


def last_match(
    selection: Selection, ranking: Ranking, matches: KeywordMatches, best: RankedLine
) -> RankedLine | None:
    """The last keyword match in the file of `best`, unless that is prose. Whole words come first."""
    if selection.is_prose[file := selection.files_of(np.array(best.line))]:
        return None
    own = slice(*matches.lines.searchsorted(selection.file_starts[file : file + 2]))
    lines = matches.lines[own][matches.is_whole[own]] if matches.is_whole[own].any() else matches.lines[own]
    if not len(lines):
        return None
    start, end = ranking.candidates.passages.searchsorted([lines[-1], *selection.line_ends(lines[-1:])])
    return _ranked(selection, ranking, _in_order(selection, ranking, np.arange(start, end)))[0]


def _in_order(selection: Selection, ranking: Ranking, chosen: Ints) -> Ints:
    """Of some candidates in text order, the best of each line, the best first."""
    order = _sort_keys(ranking, chosen).argsort(kind="stable")
    lines = selection.lines_of(ranking.candidates.passages.take(chosen))
    if not run_starts(lines).all():
        order = order[rank_within(lines.take(order)) == 0]
    return chosen.take(order)


def _ranked(selection: Selection, ranking: Ranking, chosen: Ints) -> list[RankedLine]:
    passages = ranking.candidates.passages.take(chosen)
    columns = (selection.lines_of(passages), ranking.points(chosen) / POINTS, passages)
    return list(map(RankedLine, *(column.tolist() for column in columns)))


def _sort_keys(ranking: Ranking, chosen: Ints) -> Ints:
    keys: Ints = ranking.bands.take(chosen) * _POINTS_IN_A_BAND - ranking.points(chosen)
    return keys
