"""The third stage, score: the weighted sum of the signals, for each wording and each passage of the pool."""

from collections.abc import Sequence

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats
from file_search.search.rank.shares import WeightedWording
from file_search.search.rank.signals import QUERY_SIGNALS, TERM_SIGNALS
from file_search.search.rank.surroundings import Surroundings
from file_search.search.rank.weights import SIGNALS


def score(around: Surroundings, wordings: Sequence[WeightedWording]) -> Floats:
    """By wording and passage. About 2 where a passage holds the whole wording."""
    earned = np.zeros(around.lacks.shape)
    for signal in TERM_SIGNALS:
        earned += SIGNALS[signal.__name__] * signal(around)
    scores = np.empty((len(wordings), len(around.passages)))
    for own, asked in zip(scores, wordings, strict=True):
        deadlines.check()
        own[:] = asked.share_of(earned)
        for other in QUERY_SIGNALS:
            own += SIGNALS[other.__name__] * other(around, asked)
    return scores


def explain(around: Surroundings, asked: WeightedWording) -> dict[str, Floats]:
    """Each signal's value for each passage, before its weight."""
    zeros = np.zeros(len(around.passages))
    values = {signal.__name__: asked.share_of(signal(around)) for signal in TERM_SIGNALS}
    return values | {signal.__name__: zeros + signal(around, asked) for signal in QUERY_SIGNALS}
