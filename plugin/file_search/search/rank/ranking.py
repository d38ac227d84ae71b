"""Takes the candidates through the stages that order them: pool, score, fuse and spread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats, Ints, distinct
from file_search.search.index.selection import Selection
from file_search.search.rank import signals, weights
from file_search.search.rank.candidates import (
    NAMED_FILE_SCORE,
    Candidates,
    Keyword,
    choose_pool,
    choose_pool_by_file,
)
from file_search.search.rank.fusion import ABOVE_ANY_SCORE, fuse, spread
from file_search.search.rank.names import FileNames
from file_search.search.rank.shares import WeightedQuery, WeightedWording
from file_search.search.rank.surroundings import Surroundings

POINTS = 1000  # Scores are shown, and so compared, to three decimals.
# By `Keyword`: the points that a line starts from, and those that its relevance can add.
_BASE_POINTS = np.array([0, 2000, 2500])
_RELEVANCE_POINTS = np.array([1000, 499, 500])
_MATCHES_IN_POOL = 128


@dataclass(frozen=True)
class Ranking:
    """The candidates, of which those in the pool are scored in full. The others keep their first score."""

    candidates: Candidates
    bands: Ints
    pool: Ints
    """Positions among the candidates."""
    relevances: dict[int, float]
    """By passage of the pool, before it gives way to better ones from the same place."""
    runner_up: int | None
    """The best candidate outside the pool."""

    def points(self, chosen: Ints) -> Ints:
        """The scores of some candidates as a reply shows them, in thousandths."""
        tiers = self.candidates.tiers.take(chosen)
        relevances = _relevance(self.candidates.scores.take(chosen))
        points: Ints = np.ceil(relevances * _RELEVANCE_POINTS.take(tiers)).astype(np.int64)
        points += _BASE_POINTS.take(tiers)
        return np.maximum(points, 1)


def rank(
    selection: Selection,
    query: WeightedQuery,
    candidates: Candidates,
    bands: Ints,
    names: FileNames,
    *,
    by_file: bool = False,
) -> Ranking:
    """The full scores take the place of the first pass's, in `candidates`."""
    deadlines.check()
    precedence = candidates.tiers - bands * np.int16(len(Keyword))
    priorities = precedence * ABOVE_ANY_SCORE
    priorities += candidates.scores
    if by_file:
        pool = choose_pool_by_file(priorities, selection.files_of(candidates.passages))
    else:
        pool = choose_pool(priorities)
        if len(query.wordings) > 1:  # However much the alternatives find, the query's own matches are scored.
            own = (candidates.keyword[0] == Keyword.WHOLE_WORDS).nonzero()[0]
            pool = distinct(np.append(pool, own[:_MATCHES_IN_POOL]))
    priorities[pool] = -np.inf
    runner_up = int(priorities.argmax()) if len(pool) < len(priorities) else None
    del priorities

    deadlines.check()
    pooled = candidates.take(pool)
    around = Surroundings(selection, query.occurrences, names, pooled.passages)
    scores = fuse(_scores(around, query.wordings), pooled.keyword == Keyword.WHOLE_WORDS)
    if len(query.wordings) > 1:
        scores += weights.ROW_THAT_QUERY_NAMES * signals.names_row(around, query.wordings[0])
    scores[pooled.scores == NAMED_FILE_SCORE] = NAMED_FILE_SCORE
    relevances = dict(zip(pooled.passages.tolist(), _relevance(scores).tolist(), strict=True))
    candidates.scores[pool] = spread(around, scores, precedence.take(pool))
    return Ranking(candidates, bands, pool, relevances, runner_up)


def _scores(around: Surroundings, wordings: Sequence[WeightedWording]) -> Iterator[Floats]:
    """For each wording, the weighted sum of the signals: about 2 where a passage holds all of it."""
    by_term = np.zeros(around.lacks.shape)
    for name, weight in weights.TERM_SIGNALS.items():
        by_term += weight * getattr(signals, name)(around)
    for asked in wordings:
        deadlines.check()
        scores = asked.share_of(by_term)
        for name, weight in weights.QUERY_SIGNALS.items():
            scores += weight * getattr(signals, name)(around, asked)
        yield scores


def _relevance(scores: Floats) -> Floats:
    """From 0 to 1, in the same order. A line that holds the whole query comes to about 0.8."""
    relevances: Floats = np.tanh(scores / 2)
    return relevances
