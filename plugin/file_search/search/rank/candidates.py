"""The second stage, candidates: every passage that may be a hit, and the pool that is worth scoring in full.

The pool does not depend on the page that is asked for, so a line scores the same on every page.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Floats, Ints, ranges, rank_within
from file_search.search.index.selection import Selection
from file_search.search.query.keyword import KeywordMatches
from file_search.search.query.terms import Wording
from file_search.search.rank.occurrences import FULL_CREDIT, Occurrences

POOL = 128
_POOL_OF_SHORT_QUERY = 64
SHORT_QUERY_TERMS = 4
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
    held: Floats
    """By wording and passage: the share of the wording that the passage itself holds."""
    keyword: Ints
    """By wording and passage: a `Keyword`."""

    def take(self, chosen: Ints) -> "Candidates":
        return Candidates(self.passages.take(chosen), self.held.take(chosen, 1), self.keyword.take(chosen, 1))


def find_candidates(
    selection: Selection,
    wordings: Sequence[Wording],
    occurrences: Occurrences,
    shares: Floats,
    *,
    fuzzy: bool,
    also: Sequence[int] = (),
) -> Candidates:
    """The passages of keyword matches and, if `fuzzy`, all those that have a term or are among `also`."""
    is_candidate = np.zeros(selection.passage_count, bool)
    is_candidate[occurrences.passages] = is_candidate[list(also)] = True
    for wording in wordings:
        is_candidate[wording.matches.lines] = True
    passages = is_candidate.nonzero()[0]
    deadlines.check()
    positions = np.empty(selection.passage_count, np.int32)
    positions[passages] = np.arange(len(passages), dtype=np.int32)
    owners = positions.take(occurrences.passages)

    deadlines.check()
    credits = np.minimum(occurrences.credit_before[1:] - occurrences.credit_before[:-1], FULL_CREDIT)
    sizes = [end - start for start, end in pairwise(occurrences.row_starts)]
    held = np.array(
        [np.bincount(owners, own.repeat(sizes) * credits, len(passages)) for own in shares / FULL_CREDIT],
        float,
    )
    keyword = np.zeros(held.shape, np.int8)
    for row, wording in zip(keyword, wordings, strict=True):
        if len(wording.matches.lines):
            _mark(row, selection, passages, wording.matches)
    candidates = Candidates(passages, held, keyword)
    return candidates if fuzzy else candidates.take(np.flatnonzero(keyword.any(0)))


def _mark(keyword: Ints, selection: Selection, passages: Ints, matches: KeywordMatches) -> None:
    """Set `keyword` for the passages of each matching line."""
    starts, ends = passages.searchsorted([matches.lines, selection.line_ends(matches.lines)])
    kinds = np.where(matches.is_whole, Keyword.WHOLE_WORDS, Keyword.INSIDE_WORDS)
    keyword[ranges(starts, ends - starts)] = kinds.repeat(ends - starts)


def choose_pool(promise: Floats, term_count: int) -> Ints:
    """The positions of the most promising candidates, in order. Of equals, the earlier come first."""
    size = _POOL_OF_SHORT_QUERY if term_count <= SHORT_QUERY_TERMS else POOL
    if len(promise) <= size:
        return np.arange(len(promise))
    cut = np.partition(promise, -size - 1)[-size - 1]
    above, level = (promise > cut).nonzero()[0], (promise == cut).nonzero()[0]
    return np.sort(np.concatenate([above, level[: size - len(above) if len(above) else _POOL_OF_EQUALS]]))


def choose_pool_by_file(promise: Floats, files: Ints) -> Ints:
    """The same, with as many from each file as there is room for."""
    order = (-promise).argsort(kind="stable")
    ranks = rank_within(files.take(order))
    each = max(_POOL_OF_ALL_FILES // int(np.count_nonzero(ranks == 0)), 1)
    return np.sort(order[ranks < min(each, _POOL_OF_A_FILE)][:_POOL_OF_ALL_FILES])
