"""The one way for lines to come after others, whatever their scores.

Each candidate is in a band, and the hits are those of band 0, then of band 1, and so on. A band is the sum
of the reasons that apply, so a stronger reason outweighs all the weaker ones together.
"""

from collections.abc import Collection
from enum import IntEnum

import numpy as np

from file_search.search.index.arrays import Ints, among
from file_search.search.index.selection import Selection
from file_search.search.rank.candidates import Candidates, Keyword


class Reason(IntEnum):
    NO_KEYWORD_MATCH = 2
    SUPERSEDED = 8
    HIDDEN = 16


def bands_of(selection: Selection, candidates: Candidates, superseded: Collection[int]) -> Ints:
    """`superseded` has the positions of the files that a newer one replaces."""
    bands: Ints = (candidates.tiers == Keyword.NO) * np.int8(Reason.NO_KEYWORD_MATCH)
    if superseded:
        is_superseded = np.isin(selection.positions, list(superseded))
        bands[is_superseded.take(selection.files_of(candidates.passages))] += Reason.SUPERSEDED
    if len(selection.hidden):
        bands[among(candidates.passages, selection.hidden)] += Reason.HIDDEN
    return bands
