"""Takes the wordings through the stages that order lines: candidates, score, fuse and page."""

from collections.abc import Sequence

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats, Ints
from file_search.search.index.selection import Selection
from file_search.search.query.terms import Wording
from file_search.search.rank import weights as w
from file_search.search.rank.candidates import (
    choose_pool,
    choose_pool_by_file,
    find_candidates,
)
from file_search.search.rank.fusion import fuse, spread
from file_search.search.rank.names import FileNames
from file_search.search.rank.occurrences import Occurrences
from file_search.search.rank.paging import POINTS, RankedLine, best_lines, points_of, relevance_of
from file_search.search.rank.scoring import score
from file_search.search.rank.shares import term_shares
from file_search.search.rank.signals import Asked
from file_search.search.rank.surroundings import Surroundings

_NAMED_FILE_SCORE = 9.0
"""Above what any text earns."""


class Ranking:
    """The candidates, and the scores of their pool. The others follow on their own words alone."""

    def __init__(
        self,
        selection: Selection,
        wordings: Sequence[Wording],
        names: FileNames,
        *,
        fuzzy: bool,
        per_file: int | None = None,
        named: Sequence[int] = (),
        within: Ints | None = None,
    ) -> None:
        """`named` has the first passage of each file whose name the query is.

        With `within`, only those lines can be hits.
        """
        self._selection, self._per_file = selection, per_file
        self.occurrences = occurrences = Occurrences(selection, wordings)
        shares = term_shares(wordings, occurrences, selection.passage_count)
        self.asked = list(map(Asked, wordings, occurrences.rows, shares))
        deadlines.check()
        candidates = find_candidates(selection, wordings, occurrences, shares, fuzzy=fuzzy, also=named)
        if within is not None:
            is_kept = np.isin(selection.lines_of(candidates.passages), [*within.tolist(), *named])
            candidates = candidates.take(is_kept.nonzero()[0])
        self.candidates = candidates
        deadlines.check()
        # Keyword matches come first, unless there are several wordings: one's match may be the others' miss.
        self._tiers = candidates.keyword[0] * (len(wordings) == 1)
        self._alone = fuse(candidates.held * w.OUTSIDE_POOL, candidates.keyword)
        if named and fuzzy:
            self._alone[candidates.passages.searchsorted(named)] = _NAMED_FILE_SCORE
        promise = self._alone + self._tiers * (2 * _NAMED_FILE_SCORE)
        if per_file is None or not len(promise):
            self.pool = choose_pool(promise, len(occurrences.terms))
        else:
            self.pool = choose_pool_by_file(promise, selection.files_of(candidates.passages))
        self._promise = promise
        deadlines.check()
        self.around = Surroundings(selection, occurrences, names, candidates.passages.take(self.pool))
        deadlines.check()
        scores = score(self.around, self.asked)
        fused = fuse(scores, candidates.keyword.take(self.pool, 1))
        self.scores: Floats = np.where(
            self._alone.take(self.pool) == _NAMED_FILE_SCORE, _NAMED_FILE_SCORE, fused
        )
        """Of the pool."""
        tiers = self._tiers.take(self.pool)
        titled = (shares[:, :, None] * self.around.has.title).sum(1).max(0)
        self._pool_points = points_of(
            spread(self.around, self.scores, tiers, selection.is_prose.take(self.around.files), titled),
            tiers,
        )

    def lines(self, count: int | None) -> list[RankedLine]:
        selection, passages, pool = self._selection, self.candidates.passages, self.pool
        if self._per_file is None:
            best = best_lines(selection, self.around.passages, self._pool_points, count, None)
            if len(pool) == len(passages) or (len(best) == count and best[-1].score > self._best_other()):
                return [line._replace(candidate=pool.item(line.candidate)) for line in best]
        deadlines.check()
        return best_lines(selection, passages, self._points(), count, self._per_file)

    def last_match_beside(self, best: RankedLine) -> RankedLine | None:
        """The last keyword match in the file of `best`, unless that is prose. Whole words come first."""
        selection, matches = self._selection, self.asked[0].wording.matches
        if not len(matches.lines) or selection.is_prose[file := selection.files_of(np.array(best.line))]:
            return None
        own = slice(*matches.lines.searchsorted(selection.file_starts[file : file + 2]))
        lines = (
            matches.lines[own][matches.is_whole[own]] if matches.is_whole[own].any() else matches.lines[own]
        )
        if not len(lines):
            return None
        own = slice(*self.candidates.passages.searchsorted([lines[-1], *selection.line_ends(lines[-1:])]))
        points = self._points()[own]
        return RankedLine(int(lines[-1]), points.max().item() / POINTS, int(own.start + points.argmax()))

    def scores_between(self, start: int, end: int, shift: int) -> dict[int, float]:
        """The pool's scores from one passage to another, by passage less `shift`."""
        own = slice(*self.around.passages.searchsorted([start, end]))
        return dict(
            zip(
                (self.around.passages[own] - shift).tolist(),
                relevance_of(self.scores[own]).tolist(),
                strict=True,
            )
        )

    def _points(self) -> Ints:
        points = points_of(self._alone, self._tiers)
        points[self.pool] = self._pool_points
        return points

    def _best_other(self) -> float:
        """The best score outside the pool."""
        others = self._promise.copy()
        others[self.pool] = -1
        best = others.argmax(keepdims=True)
        return float(points_of(self._alone[best], self._tiers[best])[0] / POINTS)
