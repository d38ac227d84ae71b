"""The fourth stage, fuse: one score from those of the wordings, then less for what repeats a better hit."""

from collections.abc import Iterable

import numpy as np

from file_search.search.index.arrays import Flags, Floats, Ints, rank_within, run_starts
from file_search.search.index.templates import scrambled
from file_search.search.rank import weights as w
from file_search.search.rank.surroundings import Surroundings

ABOVE_ANY_SCORE = 100.0
_MIN_COPY_BYTES = 60
_MAX_COMPARED_BYTES = 10_000


def fuse(by_wording: Iterable[Floats], is_keyword_match: Flags) -> Floats:
    """The power mean of the wordings' scores: between their mean, which rewards agreement, and their best.

    Each wording is first scaled to the same best, so that one that the files only half hold is still heard.
    The scores are used up, a wording at a time.
    """
    if len(is_keyword_match) == 1:
        return next(iter(by_wording))
    fused, best_of_all = np.zeros(is_keyword_match.shape[1]), 0.0
    weights = [w.QUERY_WEIGHT] + [1.0] * (len(is_keyword_match) - 1)
    for scores, is_match, weight in zip(by_wording, is_keyword_match, weights, strict=True):
        np.add(scores, w.KEYWORD_MATCH, out=scores, where=is_match)
        best = scores.max(initial=1e-9)
        best_of_all = max(best_of_all, best)
        scores /= best
        scores.clip(0, out=scores)
        scores **= w.FUSION_POWER
        scores *= weight / sum(weights)
        fused += scores
    fused **= 1 / w.FUSION_POWER
    fused *= best_of_all
    return fused


def spread(around: Surroundings, scores: Floats, precedence: Ints) -> Floats:
    """The scores, lowered for each better line from the same place, so that no page fills the hits.

    A line of higher `precedence` is better whatever its score. The rows of a data file and the lines of a log
    or a program are each an answer of their own, and keep their scores.
    """
    if not around.is_prose.any():
        return scores
    starts, ends = around.starts, around.ends
    opens_line = run_starts(starts.line)
    firsts = opens_line.nonzero()[0]
    priorities = np.maximum.reduceat(scores + precedence * ABOVE_ANY_SCORE, firsts)
    order = (-priorities).argsort(kind="stable")
    best_first = firsts.take(order)

    has_sections = (ends.section - starts.section < ends.file - starts.file).take(best_first)
    texts = np.add.reduceat(_text_hashes(around), firsts).take(order)
    kept = np.empty(len(firsts))
    kept[order] = (
        w.SAME_FILE ** rank_within(around.files.take(best_first))
        * w.SAME_SECTION ** (rank_within(starts.section.take(best_first)) * has_sections)
        * w.SAME_SENTENCE ** (rank_within(starts.sentence.take(best_first)) > 0)
        * w.SAME_TEXT ** (rank_within(texts) > 0)
    )
    # A hit's context already shows the lines next to it.
    ends_at_next = ends.line[firsts[:-1]] == starts.line[firsts[1:]]
    above = (ends_at_next & (np.diff(around.files[firsts]) == 0)).nonzero()[0]
    kept[above + (priorities[above] >= priorities[above + 1])] *= w.NEXT_LINE
    lowered: Floats = scores * np.maximum(kept, w.LEAST_KEPT).take(opens_line.cumsum() - 1)
    return np.where(around.is_prose, lowered, scores)


def _text_hashes(around: Surroundings) -> Ints:
    """By passage: a number that is equal for equal text. A few words mean something else in another file."""
    hashes = scrambled(around.passages).view(np.int64)
    # Only lines of one length need reading.
    sizes = around.size.line.astype(np.intp).clip(max=_MAX_COMPARED_BYTES)
    may_repeat = (np.bincount(sizes[run_starts(around.starts.line)])[sizes] > 1).nonzero()[0]
    owners = np.where(sizes < _MIN_COPY_BYTES, around.files, -1).take(may_repeat).tolist()
    hashes[may_repeat] = list(map(hash, zip(around.texts(may_repeat), owners, strict=True)))
    return hashes
