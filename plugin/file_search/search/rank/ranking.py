"""Orders lines: keyword matches first, then by their best passage's relevance, then by file and line.

Every passage with a term is scored on its own words. The best of them, the pool, are scored again in their
context, which can only add. The pool depends on the query alone, so a line scores the same on every page.
"""

from typing import NamedTuple

import numpy as np

from file_search.search.index.arrays import Floats, Ints, among, run_starts
from file_search.search.index.building import Tables
from file_search.search.query.parsing import Query
from file_search.search.rank.evidence import Evidence
from file_search.search.rank.names import FileNames
from file_search.search.rank.relevance import (
    SHORT_QUERY_TERMS,
    held,
    in_context,
    term_shares,
    without_context,
)

KEYWORD_SCORE = 2
_POINTS = 1000  # Scores are shown, and so compared, to three decimals.
_POOL_OF_SHORT_QUERY = 64
_POOL = 128
_POOL_OF_EQUALS = 512
"""Where many passages hold the whole query, only their context can tell them apart."""


class RankedLine(NamedTuple):
    line: int
    score: float
    best_passage: int


class Ranked(NamedTuple):
    lines: list[RankedLine]
    relevances: dict[int, float]
    """Of the passages in the pool."""


def rank(
    tables: Tables,
    evidence: Evidence,
    query: Query,
    names: FileNames,
    keyword_lines: Ints,
    *,
    fuzzy: bool,
    count: int,
    passage_count: int,
) -> Ranked:
    """The best `count` lines. Without `fuzzy`, only `keyword_lines` are eligible."""
    passages = tables.passages
    shares = term_shares(tables, evidence, query, passage_count)
    candidates, shares_held = held(evidence, shares, also=keyword_lines)
    bonuses = np.zeros(len(candidates), np.int8)
    if len(keyword_lines):
        bonuses[among(passages.lines.take(candidates), keyword_lines)] = KEYWORD_SCORE
    if not fuzzy:
        kept = bonuses.nonzero()[0]
        candidates, shares_held, bonuses = candidates[kept], shares_held[kept], bonuses[kept]
    if not len(candidates):
        return Ranked([], {})

    size = _POOL_OF_SHORT_QUERY if len(shares) <= SHORT_QUERY_TERMS else _POOL
    pool, runner_up = _choose_pool(shares_held + bonuses, size)
    pooled = candidates.take(pool)
    if len(evidence.passages):
        refined = in_context(tables, evidence, query, names, pooled, shares)
    else:
        refined = np.zeros(len(pool))
    best = _best_lines(passages.lines, pooled, refined, bonuses.take(pool), count)
    if runner_up is not None and (
        len(best) < count
        or best[-1].score <= bonuses[runner_up] + without_context(shares_held[runner_up]) + 1 / _POINTS
    ):
        relevances = without_context(shares_held)
        relevances[pool] = refined
        best = _best_lines(passages.lines, candidates, relevances, bonuses, count)
    return Ranked(best, dict(zip(pooled.tolist(), refined.tolist(), strict=True)))


def _choose_pool(values: Floats, size: int) -> tuple[Ints, int | None]:
    """The positions of the best `size` values, the earlier of equals first, and the best of the others."""
    if len(values) <= size:
        return np.arange(len(values)), None
    cut = np.partition(values, -size - 1)[-size - 1]
    above, level = (values > cut).nonzero()[0], (values == cut).nonzero()[0]
    room = min(size - len(above) if len(above) else _POOL_OF_EQUALS, len(level))
    pool = np.concatenate([above, level[:room]])
    pool.sort()
    return pool, int(level[min(room, len(level) - 1)])


def _best_lines(
    lines: Ints, candidates: Ints, relevances: Floats, bonuses: Ints, count: int
) -> list[RankedLine]:
    points = np.ceil(relevances * _POINTS) + bonuses * float(_POINTS)
    order = (-points).argsort(kind="stable")
    line_of = lines.take(candidates.take(order))
    if len(order) > _POOL_OF_EQUALS:
        by_line = line_of.argsort(kind="stable")
        firsts = np.sort(by_line[run_starts(line_of[by_line])])[:count]
        order, line_of = order[firsts], line_of[firsts]
    best: dict[int, RankedLine] = {}
    for line, at in zip(line_of.tolist(), order.tolist(), strict=True):
        if line not in best:
            best[line] = RankedLine(line, points.item(at) / _POINTS, candidates.item(at))
            if len(best) == count:
                break
    return list(best.values())
