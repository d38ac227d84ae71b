"""The second stage, candidates: every passage that may be a hit, and the pool that is worth scoring in full.

The pool does not depend on the page that is asked for, so a line scores the same on every page.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats, Ints, blocks, rank_within
from file_search.search.index.selection import Selection
from file_search.search.query.keyword import KeywordMatches
from file_search.search.rank.fusion import fuse
from file_search.search.rank.occurrences import FULL_CREDIT
from file_search.search.rank.shares import WeightedQuery

NAMED_FILE_SCORE = 9.0
"""For the start of a file whose name is the query. It is above what any text earns."""
_POOL = 128
_POOL_OF_EQUALS = 512
"""Where many passages hold the whole query, only their context can tell them apart."""
_POOL_OF_A_FILE = 32
_POOL_OF_ALL_FILES = 4096


class Keyword(IntEnum):
    """Whether a candidate's line is a keyword match."""

    NO = 0
    INSIDE_WORDS = 1
    WHOLE_WORDS = 2


class Candidates(NamedTuple):
    passages: Ints
    """In order."""
    scores: Floats
    """Of the first pass, which counts only the words of the passage itself."""
    keyword: Ints
    """By wording and passage: a `Keyword`."""

    @property
    def tiers(self) -> Ints:
        """Keyword matches come first, unless there are several wordings: one's match may be no other's."""
        return self.keyword[0] if len(self.keyword) == 1 else np.zeros(len(self.passages), np.int8)

    def take(self, chosen: Ints) -> "Candidates":
        return Candidates(self.passages.take(chosen), self.scores.take(chosen), self.keyword.take(chosen, 1))


def find_candidates(
    selection: Selection, query: WeightedQuery, *, fuzzy: bool, named: Sequence[int] = ()
) -> Candidates:
    """The passages of keyword matches and, if `fuzzy`, all those that have a term.

    `named` has the first passage of each file whose name the query is.
    """
    is_candidate = np.zeros(selection.passage_count, bool)
    is_candidate[list(named)] = True
    for holding in (*query.occurrences.passages, *(one.wording.matches.lines for one in query.wordings)):
        is_candidate[holding] = True
    passages = is_candidate.nonzero()[0].astype(np.int32)
    keyword = np.zeros((len(query.wordings), len(passages)), np.int8)
    for kinds, one in zip(keyword, query.wordings, strict=True):
        deadlines.check()
        if len(one.wording.matches.lines):
            _mark_matches(kinds, selection, passages, one.wording.matches)
    scores = fuse(_first_pass_scores(selection, query, passages), keyword == Keyword.WHOLE_WORDS)
    candidates = Candidates(passages, scores, keyword)
    if not fuzzy:
        return candidates.take(np.flatnonzero(keyword.any(0)))
    scores[passages.searchsorted(named)] = NAMED_FILE_SCORE
    return candidates


def _first_pass_scores(selection: Selection, query: WeightedQuery, passages: Ints) -> Iterator[Floats]:
    """For each wording in turn, the share of it that each passage holds. One array serves for all."""
    positions = np.empty(selection.passage_count, np.int32)
    positions[passages] = np.arange(len(passages), dtype=np.int32)
    scores = np.empty(len(passages))
    for wording in query.wordings:
        scores.fill(0)
        for row in wording.rows:
            holding, credits = query.occurrences.passages[row], query.occurrences.credits[row]
            for block in blocks(len(holding)):
                earned = credits[block] * (wording.shares[row] / FULL_CREDIT)
                np.add.at(scores, positions.take(holding[block]), earned)
        yield scores


def _mark_matches(kinds: Ints, selection: Selection, passages: Ints, matches: KeywordMatches) -> None:
    """Set `kinds`, which is all NO, for the passages of each matching line."""
    own = np.where(matches.is_whole, np.int8(Keyword.WHOLE_WORDS), np.int8(Keyword.INSIDE_WORDS))
    # A step up where a line starts and down where it ends, which a running sum then fills in.
    steps = np.zeros(len(passages) + 1, np.int8)
    for block in blocks(len(own)):
        steps[passages.searchsorted(matches.lines[block])] += own[block]
        steps[passages.searchsorted(selection.line_ends(matches.lines[block]))] -= own[block]
    steps[:-1].cumsum(out=kinds)


def choose_pool(priorities: Floats) -> Ints:
    """The positions of the highest priorities, in order. Of equals, the earlier come first."""
    if len(priorities) <= _POOL:
        return np.arange(len(priorities))
    cut = np.partition(priorities, -_POOL - 1)[-_POOL - 1]
    above, level = (priorities > cut).nonzero()[0], (priorities == cut).nonzero()[0]
    return np.sort(np.concatenate([above, level[: _POOL - len(above) if len(above) else _POOL_OF_EQUALS]]))


def choose_pool_by_file(priorities: Floats, files: Ints) -> Ints:
    """The same, with as many from each file as there is room for."""
    order = (-priorities).argsort(kind="stable")
    ranks = rank_within(files.take(order))
    each = max(_POOL_OF_ALL_FILES // max(int(np.count_nonzero(ranks == 0)), 1), 1)
    return np.sort(order[ranks < min(each, _POOL_OF_A_FILE)][:_POOL_OF_ALL_FILES])
