"""The third stage, score: the weighted sum of the signals, for each wording and each passage of the pool."""

from collections.abc import Sequence

import numpy as np

from file_search import deadlines
from file_search.search.index.arrays import Floats
from file_search.search.rank import weights as w
from file_search.search.rank.signals import PASSAGE_SIGNALS, TERM_SIGNALS, Asked
from file_search.search.rank.surroundings import Surroundings


def score(around: Surroundings, wordings: Sequence[Asked]) -> Floats:
    """By wording and passage. About 2 where a passage holds the whole wording."""
    earned = sum([w.SIGNALS[name] * signal(around) for name, signal in TERM_SIGNALS.items() if w.SIGNALS.get(name)])
    scores = np.empty((len(wordings), len(around.passages)))
    for own, asked in zip(scores, wordings, strict=True):
        deadlines.check()
        # A sum of elements rather than a matrix product, whose rounding varies with position and breaks ties.
        (asked.shares[:, None] * earned).sum(0, out=own)
        for name, signal in PASSAGE_SIGNALS.items():
            if w.SIGNALS.get(name): own += w.SIGNALS[name] * signal(around, asked)
    return np.maximum(scores, 0)


def explain(around: Surroundings, asked: Asked) -> dict[str, Floats]:
    """Each signal's value for each passage, before its weight. `score` is their weighted sum."""
    values = {name: asked.shares @ signal(around) for name, signal in TERM_SIGNALS.items()}
    return values | {name: signal(around, asked) + np.zeros(len(around.passages)) for name, signal in PASSAGE_SIGNALS.items()}
