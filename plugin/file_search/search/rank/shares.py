"""How much of a query each of its terms stands for. In a wordy question, a few words carry the meaning."""

from collections.abc import Sequence
from itertools import pairwise
from math import exp, log1p

import numpy as np

from file_search.search.index.arrays import Floats
from file_search.search.query.expansion import Term
from file_search.search.query.parsing import Query
from file_search.search.query.terms import Wording
from file_search.search.rank import weights as w
from file_search.search.rank.occurrences import FULL_CREDIT, Occurrences

_NEAR_PASSAGES = 16
_LONG_WORD = 10
_LONG_QUERY = 8


def term_shares(wordings: Sequence[Wording], occurrences: Occurrences, passage_count: int) -> Floats:
    """By wording and row. Those of a wording sum to 1, and a term that occurs nowhere takes a little."""
    rarities = _rarities(occurrences, passage_count)
    shares = np.zeros((len(wordings), len(rarities)))
    for own, wording, rows in zip(shares, wordings, occurrences.rows, strict=True):
        weights = [
            rarities[row] * _emphasis(term, wording.query)
            for term, row in zip(wording.terms, rows, strict=True)
        ]
        own[rows] = np.array(weights) / (sum(weights) or 1)
    return shares


def _rarities(occurrences: Occurrences, passage_count: int) -> list[float]:
    """What the files say of each row: BM25's IDF, and more if it comes in bursts, as a subject does."""
    credit = occurrences.credit_before.data
    is_near = occurrences.passages[1:] - occurrences.passages[:-1] <= _NEAR_PASSAGES
    rarities = []
    for term, (start, end) in zip(occurrences.terms, pairwise(occurrences.row_starts), strict=True):
        rarity = 1.0
        if end > start:
            best_credit = next(iter(term.variants.values()))[0]
            count = min(end - start, (credit[end] - credit[start]) / FULL_CREDIT / best_credit)
            rarity = log1p((passage_count - count + 0.5) / (count + 0.5)) ** w.RARITY_POWER
            rarity *= 1 + w.BURST * np.count_nonzero(is_near[start : end - 1]) / (end - start)
        rarities.append(rarity)
    return rarities


def _emphasis(term: Term, query: Query) -> float:
    """What the query alone says of a term."""
    word = term.word
    emphasis = term.weight * (1 + w.LONG_WORD * min(len(word.text) / _LONG_WORD, 1))
    if term.correction:
        emphasis *= w.CORRECTED
    if word.piece > query.end_of_question:
        emphasis *= w.AFTER_QUESTION
    wordiness = min(max(len(query.words) / _LONG_QUERY - 1, 0), 1)
    return emphasis * (1 - w.OPENING * wordiness * exp(-word.place / 4))
