"""Orders lines: keyword matches first, then by their best passage's relevance, then by file and line.

Every passage with a term is scored on its own words. The best of them, the pool, are scored again in their
context, which can only add. The pool's size is fixed, so a line's score does not depend on the page asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from file_search.index.arrays import Flags, Floats, Ints, distinct
from file_search.index.building import Tables
from file_search.index.evidence import FULL_CREDIT, PASSAGE_BITS, PASSAGE_MASK, Evidence
from file_search.index.names import FileNames
from file_search.index.query import Query
from file_search.index.relevance import alone, in_context, term_weights
from file_search.index.weights import WEIGHTS as W

KEYWORD_SCORE = 2
_SCALE = 1000  # Scores are shown, and so compared, to three decimals.


@dataclass(frozen=True)
class Ranked:
    lines: list[tuple[int, float, int]]
    """Each line, its score and its best passage."""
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
    weights = term_weights(tables, evidence, query, passage_count)
    totals = np.bincount(evidence.passages, alone(evidence, weights), passages.count)
    found = totals > 0
    found[keyword_lines] = True
    candidates = found.nonzero()[0]
    relevances = totals.take(candidates) / FULL_CREDIT
    bonuses = np.zeros(len(candidates), np.int64)
    if len(keyword_lines):
        found[:] = False
        found[keyword_lines] = True
        bonuses = found.take(passages.lines.take(candidates)) * KEYWORD_SCORE
    if not fuzzy:
        kept = bonuses.nonzero()[0]
        candidates, relevances, bonuses = candidates[kept], relevances[kept], bonuses[kept]

    pool, runner_up = np.arange(len(candidates)), None
    if len(candidates) > W.pool:
        keys = ((relevances + bonuses) * -(1 << 30)).astype(np.int64) << PASSAGE_BITS | pool
        keys.partition(W.pool)
        pool, runner_up = np.sort(keys[: W.pool] & PASSAGE_MASK), keys[W.pool] & PASSAGE_MASK
    pooled = candidates.take(pool)
    refined = relevances.take(pool)
    if len(evidence.passages) and len(pool):
        refined = in_context(tables, evidence, query, names, pooled, weights)
    best = _best_lines(passages.lines, pooled, refined, bonuses.take(pool), count)
    if runner_up is not None:
        floor = (W.own + W.sentence) / W.total * W.echo
        if (
            len(best) < count
            or best[-1][1] <= bonuses[runner_up] + relevances[runner_up] * floor + 1 / _SCALE
        ):
            relevances *= floor
            relevances[pool] = refined
            best = _best_lines(passages.lines, candidates, relevances, bonuses, count)
    return Ranked(
        best,
        dict(zip(pooled.tolist(), refined.tolist(), strict=True)),
    )


def _best_lines(
    lines: Ints, candidates: Ints, relevances: Floats, bonuses: Ints, count: int
) -> list[tuple[int, float, int]]:
    """Line, score and best passage of the first `count` lines."""
    points = np.minimum(np.ceil(relevances * _SCALE), _SCALE) + bonuses * _SCALE
    order = (-points).argsort(kind="stable")
    line_of = lines.take(candidates.take(order))
    if len(order) > W.pool:
        firsts = np.sort(np.unique(line_of, return_index=True)[1])[:count]
        order, line_of = order[firsts], line_of[firsts]
    best: dict[int, tuple[int, float, int]] = {}
    for line, at in zip(line_of.tolist(), order.tolist(), strict=True):
        if line not in best:
            best[line] = (line, points.item(at) / _SCALE, candidates.item(at))
            if len(best) == count:
                break
    return list(best.values())
