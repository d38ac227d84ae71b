"""How much of a query each of its terms stands for. In a wordy question, a few words carry the meaning."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from file_search.search.index.arrays import Floats, Ints
from file_search.search.index.selection import Selection
from file_search.search.query.expansion import Term
from file_search.search.query.terms import Wording
from file_search.search.rank import weights as w
from file_search.search.rank.occurrences import FULL_CREDIT, Occurrences

_NEAR_PASSAGES = 16
_LONG_WORD = 10


class WeightedWording(NamedTuple):
    wording: Wording
    rows: list[int]
    """The row of each of its terms in the `Occurrences`."""
    shares: Floats
    """By row. They sum to 1, and a term that occurs nowhere takes a little."""

    def share_of(self, values: Floats) -> Floats:
        """For each passage, the sum of `values`, which are by row, each counting for its share."""
        # Not a matrix product, whose rounding varies with position and so breaks ties.
        sums: Floats = (self.shares[:, None] * values).sum(0)
        return sums


class WeightedQuery(NamedTuple):
    """The query and its alternatives, with where their terms occur and what each counts for."""

    occurrences: Occurrences
    wordings: list[WeightedWording]


def weigh_terms(selection: Selection, wordings: Sequence[Wording]) -> WeightedQuery:
    occurrences = Occurrences(selection, wordings)
    rarities = [
        _rarity(*row, selection.passage_count)
        for row in zip(occurrences.terms, occurrences.passages, occurrences.total_credits, strict=True)
    ]
    weighted = []
    for wording, rows in zip(wordings, occurrences.rows, strict=True):
        weights = [rarities[row] * term.weight for term, row in zip(wording.terms, rows, strict=True)]
        shares = np.zeros(len(rarities))
        shares[rows] = np.array(weights) / (sum(weights) or 1)
        weighted.append(WeightedWording(wording, rows, shares))
    return WeightedQuery(occurrences, weighted)


def _rarity(term: Term, passages: Ints, total_credit: int, passage_count: int) -> float:
    """BM25's IDF, and more for a term that is long or comes in bursts, as a subject does."""
    if not len(passages):
        return 1.0
    best_credit = next(iter(term.variants.values()))[0]
    count = min(len(passages), total_credit / FULL_CREDIT / best_credit)
    idf = log1p((passage_count - count + 0.5) / (count + 0.5))
    in_bursts = np.count_nonzero(passages[1:] - passages[:-1] <= _NEAR_PASSAGES) / len(passages)
    length = min(len(term.word.text) / _LONG_WORD, 1)
    return float(idf**w.RARITY_POWER * (1 + w.BURST * in_bursts) * (1 + w.LONG_WORD * length))
