"""The fourth stage, fuse: one score from those of the wordings, then less for what repeats a better hit."""

import numpy as np

from file_search.search.index.arrays import Flags, Floats, Ints, rank_within, run_starts
from file_search.search.rank import weights as w
from file_search.search.rank.candidates import Keyword
from file_search.search.rank.surroundings import Surroundings


def fuse(scores: Floats, keyword: Ints) -> Floats:
    """The power mean of the wordings' scores: between their mean, which rewards agreement, and their best.

    Each wording is first scaled toward the others, so that one that the files only half hold is still heard.
    """
    if len(scores) == 1 or not scores.size:
        only: Floats = scores[0]
        return only
    scores = scores + w.KEYWORD_MATCH * (keyword == Keyword.WHOLE_WORDS)
    bests = np.maximum(scores.max(1, keepdims=True), 1e-9)
    scores *= (bests.max() / bests) ** w.LEVELLING
    fused: Floats = (scores**w.FUSION_POWER).mean(0) ** (1 / w.FUSION_POWER)
    return fused


def spread(around: Surroundings, scores: Floats, tiers: Ints, is_prose: Flags, titled: Floats) -> Floats:
    """The scores, lowered for each better line from the same place, so that no page fills the hits.

    The rows of a table and the lines of a log or a program are each an answer of their own, and keep theirs.
    """
    if not is_prose.any():
        return scores
    starts, ends = around.starts, around.ends
    opens_line = run_starts(starts.line)
    firsts = opens_line.nonzero()[0]
    merits = np.maximum.reduceat(scores + tiers * _ABOVE_ANY_SCORE, firsts)
    order = (-merits).argsort(kind="stable")
    best_first = firsts.take(order)

    is_whole_file = (ends.section - starts.section == ends.file - starts.file).take(best_first)
    by_file = 1 - titled.take(best_first)
    kept = np.empty(len(firsts))
    kept[order] = (
        np.where(is_whole_file, w.SAME_SHORT_FILE**by_file, w.SAME_SECTION)
        ** rank_within(starts.section.take(best_first))
        * w.SAME_SENTENCE ** (rank_within(starts.sentence.take(best_first)) > 0)
        * (w.SAME_FILE**by_file if around.files[0] != around.files[-1] else 1)
        ** rank_within(around.files.take(best_first))
    )
    # A hit's context already shows the lines next to it.
    touches = (ends.line.take(firsts[:-1]) == starts.line.take(firsts[1:])) & ~run_starts(
        around.files.take(firsts)
    )[1:]
    touching = touches.nonzero()[0]
    kept[touching + (merits[touching] >= merits[touching + 1])] *= w.NEXT_LINE
    lowered: Floats = scores * np.maximum(kept, w.LEAST_KEPT).take(opens_line.cumsum() - 1)
    return np.where(is_prose, lowered, scores)


_ABOVE_ANY_SCORE = 100.0
