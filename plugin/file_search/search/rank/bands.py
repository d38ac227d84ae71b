"""The one way for lines to come after others, whatever their scores.

Each candidate is in a band, and the hits are those of band 0, then of band 1, and so on. A band is the sum
of the reasons that apply, so a stronger reason outweighs all the weaker ones together.
"""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Flags, Ints, among, blocks, gaps, run_starts
from file_search.search.index.selection import Selection
from file_search.search.index.templates import scrambled
from file_search.search.rank.candidates import Candidates, Keyword
from file_search.search.rank.occurrences import Occurrences


class Reason(IntEnum):
    SIMILAR_LOG_LINE = 1
    NO_KEYWORD_MATCH = 2
    SIMILAR_FURNITURE = 4
    SUPERSEDED = 8
    HIDDEN = 16


class Bands(NamedTuple):
    of_candidates: Ints
    first_lines: Ints
    """The first of each group of similar lines, and how many more the group has."""
    similar: Ints

    def similar_to(self, line: int) -> int:
        return int(self.similar[self.first_lines == line].sum())


def assign_bands(
    selection: Selection,
    candidates: Candidates,
    occurrences: Occurrences,
    *,
    superseded: Collection[int] = (),
    logs: Collection[int] = (),
) -> Bands:
    """`superseded` and `logs` are positions of files."""
    passages = candidates.passages
    bands: Ints = (candidates.tiers == Keyword.NO) * np.int8(Reason.NO_KEYWORD_MATCH)
    if superseded:
        bands[_in_files(selection, passages, superseded)] += Reason.SUPERSEDED
    if len(selection.hidden):
        bands[among(passages, selection.hidden)] += Reason.HIDDEN
    if not logs and not len(selection.furniture):
        return Bands(bands, passages[:0], passages[:0])

    if_similar = _in_files(selection, passages, logs) * np.int8(Reason.SIMILAR_LOG_LINE)
    if len(selection.furniture):
        if_similar[among(passages, selection.furniture)] = Reason.SIMILAR_FURNITURE
    may_repeat = if_similar > 0
    if np.count_nonzero(may_repeat) < 2:
        return Bands(bands, passages[:0], passages[:0])
    chosen = passages if may_repeat.all() else passages[may_repeat]
    lines, keys = selection.lines_of(chosen), occurrences.fingerprints(chosen)
    if not (opens_line := run_starts(lines)).all():
        lines, keys = lines[opens_line], np.add.reduceat(keys, opens_line.nonzero()[0])
    _add_templates(keys, selection, lines, bands[may_repeat][opens_line])

    deadlines.check()
    order = keys.argsort()
    deadlines.check()
    keys.sort()
    group_starts = run_starts(keys).nonzero()[0]
    del keys
    firsts = np.minimum.reduceat(order, group_starts)
    del order
    deadlines.check()
    follows = np.ones(len(lines), bool)
    follows[firsts] = False
    bands[may_repeat] += if_similar[may_repeat] * follows[opens_line.cumsum(dtype=np.int32) - 1]
    return Bands(bands, lines[firsts], gaps(group_starts, len(lines)) - 1)


def _in_files(selection: Selection, passages: Ints, positions: Collection[int]) -> Flags:
    is_chosen = np.isin(selection.positions, list(positions))
    return is_chosen.repeat(np.diff(passages.searchsorted(selection.file_starts.astype(np.int32))))


def _add_templates(keys: Ints, selection: Selection, lines: Ints, bands: Ints) -> None:
    """Make `keys`, which tell where each line holds the query's words, equal only for similar lines.

    Those have one file, band and template too. So to `status 500`, a line with another status is not similar.
    """
    for block in blocks(len(lines)):
        files = selection.files_of(lines[block])
        keys[block] += scrambled(~(files << 8 | bands[block]))
        local = lines[block] - selection.shifts.take(files)
        for segment, own in selection.by_segment(files):
            keys[block][own] += segment.templates.take(local[own])
