"""The documents that one search sees, as if they had been indexed alone and in their order.

Their passages are numbered from 0 in that order, and a word exists only if one of them has it. The rest of
the search goes through this, so that a reply can neither depend on how files were grouped in segments, nor
hold anything of a segment's other documents.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import TypeAlias

import numpy as np

from file_search.search.index.arrays import (
    Flags,
    Ints,
    blocks,
    group_of,
    merged,
    rank_within,
    run_starts,
    slices,
)
from file_search.search.index.boundaries import Boundaries
from file_search.search.index.cutting import PLACE_BITS
from file_search.search.index.segment import Segment
from file_search.search.index.vocabulary import Vocabulary
from file_search.search.language.languages import LANGUAGES, languages_among

Place: TypeAlias = tuple[Segment, int]
"""A segment, and a document's position in it."""

_UNSELECTED = np.iinfo(np.int64).min
_NONE = np.empty(0, np.int64)


class Part:
    """The selected documents of one segment."""

    def __init__(self, segment: Segment, slots: Ints, shifts: Ints) -> None:
        self.segment = segment
        starts = segment.boundaries.file_starts[:-1]
        by_slot = np.full(len(starts), _UNSELECTED)
        by_slot[slots] = shifts
        self.selected: Flags | None = None if len(slots) == len(starts) else by_slot != _UNSELECTED
        """Which of the segment's documents are selected, unless all are."""
        changes = run_starts(by_slot)
        self._starts, self._shifts = starts[changes], by_slot[changes]

    def renumber(self, values: Ints, bits: int = 0, mask: int = -1) -> Ints:
        """Values that hold a passage's number above `bits`, in the selection's numbers, if selected."""
        values = values.astype(np.int64, copy=False)
        if len(self._shifts) == 1:
            return values + (self._shifts[0] << bits) if self._shifts[0] else values
        shifts = self._shifts.take(group_of(self._starts, values >> bits & mask))
        renumbered: Ints = values + (shifts << bits)
        return renumbered if self.selected is None else renumbered[shifts != _UNSELECTED]

    def count(self, spelling: str) -> int:
        postings = self.segment.postings_of(spelling)
        if self.selected is None or not len(postings):
            return len(postings)
        return int(
            np.count_nonzero(self._shifts.take(group_of(self._starts, postings >> PLACE_BITS)) != _UNSELECTED)
        )


class Selection:
    def __init__(self, places: Sequence[Place], positions: Sequence[int]) -> None:
        self.positions = np.array(positions, np.intp)
        """For each file of the selection, its position in the corpus."""
        segments: dict[Segment, int] = {}
        numbers = [segments.setdefault(places[position][0], len(segments)) for position in positions]
        self.slots = np.array([places[position][1] for position in positions], np.intp)
        # A document that stands for two files is in two parts.
        owners = np.array(numbers, np.int64)
        copies = rank_within(owners << 32 | self.slots)
        keys, self._part_of = np.unique(copies * len(segments) + owners, return_inverse=True)
        members = [
            (list(segments)[key % len(segments)], (self._part_of == at).nonzero()[0])
            for at, key in enumerate(keys.tolist())
        ]

        starts, sizes, languages = np.zeros((3, len(positions)), np.int64)
        self.is_prose = np.zeros(len(positions), bool)
        for segment, files in members:
            slots, boundaries = self.slots[files], segment.boundaries
            starts[files] = boundaries.file_starts[slots]
            sizes[files] = boundaries.file_starts[slots + 1] - starts[files]
            languages[files], self.is_prose[files] = segment.languages[slots], boundaries.wraps[slots]
        self.file_starts: Ints = np.append(0, sizes.cumsum())
        self.passage_count = int(self.file_starts[-1])
        self.shifts: Ints = self.file_starts[:-1] - starts
        """By file: what its passages' numbers here exceed those in its segment by."""
        self.parts = [Part(segment, self.slots[files], self.shifts[files]) for segment, files in members]
        self._is_partial = any(part.selected is not None for part in self.parts)
        self.hidden = merged(_NONE, *(part.renumber(part.segment.boundaries.hidden) for part in self.parts))
        self.furniture = merged(
            _NONE, *(part.renumber(part.segment.boundaries.furniture) for part in self.parts)
        )
        """These two are passages, as in `Boundaries`."""

        found = {LANGUAGES[at] if at >= 0 else None for at in set(languages[sizes > 0].tolist())}
        self.known_languages = tuple(language for language in LANGUAGES if language in found)
        self.languages = languages_among(found)

    def files_of(self, passages: Ints) -> Ints:
        return self.file_starts.searchsorted(passages, "right") - 1

    def first_passages(self, positions: Sequence[int]) -> list[int]:
        """Of the files at these positions of the corpus, but for the empty ones."""
        edges = (
            self.file_starts[file : file + 2].tolist() for file in self.positions.searchsorted(positions)
        )
        return [start for start, end in edges if end > start]

    def segment_of(self, file: int) -> Segment:
        return self.parts[int(self._part_of[file])].segment

    def place_of(self, passage: int) -> tuple[int, int]:
        """Its file's position in the corpus, and its line's number."""
        file = int(self.files_of(np.array(passage)))
        numbers = self.segment_of(file).boundaries.line_numbers
        return self.positions.item(file), numbers.item(passage - self.shifts.item(file))

    def by_segment(self, files: Ints) -> Iterator[tuple[Segment, Ints | slice]]:
        """Each segment that has some of `files`, and where those are among them."""
        if len(self.parts) == 1:
            yield self.parts[0].segment, slice(None)
            return
        owners = self._part_of.take(files)
        present = set(owners.tolist())
        for at in present:
            yield self.parts[at].segment, (owners == at).nonzero()[0] if len(present) > 1 else slice(None)

    def lines_of(self, passages: Ints) -> Ints:
        """The first passage of each passage's line."""
        return self._follow(passages, lambda boundaries, local: boundaries.lines.take(local))

    def line_ends(self, passages: Ints) -> Ints:
        """The first passage after each passage's line."""
        return self._follow(passages, Boundaries.line_ends)

    def _follow(self, passages: Ints, step: Callable[[Boundaries, Ints], Ints]) -> Ints:
        followed = np.empty(len(passages), np.int32)
        for block in blocks(len(passages)):
            files = self.files_of(passages[block])
            shifts = self.shifts.take(files)
            local: Ints = passages[block] - shifts
            for segment, own in self.by_segment(files):
                local[own] = step(segment.boundaries, local[own])
            followed[block] = local + shifts
        return followed

    def have(self, passages: Ints, pattern: re.Pattern[bytes], margin: int = 0) -> Flags:
        """Whether `pattern` is in each passage, or starts within `margin` bytes before it in its line."""
        found = np.empty(len(passages), bool)
        for block in blocks(len(passages)):
            for text, own, starts, ends in self._extents(passages[block], margin):
                matches = map(pattern.search, repeat(text), starts.tolist(), ends.tolist())
                found[block][own] = list(map(bool, matches))
        return found

    def texts(self, passages: Ints, limit: int) -> list[bytes]:
        """The first `limit` bytes of each passage's search text."""
        found = np.empty(len(passages), object)
        for text, own, starts, ends in self._extents(passages):
            found[own] = np.array(slices(text, starts, np.minimum(ends, starts + limit)), object)
        return list(map(bytes.strip, found))

    def _extents(self, passages: Ints, margin: int = 0) -> Iterator[tuple[bytes, Ints | slice, Ints, Ints]]:
        """For each segment: its text, which of `passages` it has, and where they start and end in it."""
        files = self.files_of(passages)
        local = passages - self.shifts.take(files)
        for segment, own in self.by_segment(files):
            offsets, at = segment.boundaries.offsets, local[own]
            starts = np.maximum(offsets[at] - margin, offsets[segment.boundaries.lines[at]])
            yield segment.text, own, starts, offsets[at + 1]

    def postings(self, spelling: str) -> Ints:
        lists = [part.renumber(part.segment.postings_of(spelling), PLACE_BITS) for part in self.parts]
        return np.concatenate([_NONE, *lists])

    def count(self, spelling: str) -> int:
        return sum([part.count(spelling) for part in self.parts])

    def holds(self, spelling: str) -> bool:
        return any(part.count(spelling) for part in self.parts)

    def words(self, look_up: Callable[[Vocabulary], dict[str, str]]) -> dict[str, str]:
        """What `look_up` finds in the vocabularies, unselected documents' words included: see `only_held`."""
        found: dict[str, str] = {}
        for part in self.parts:
            found |= look_up(part.segment.vocabulary)
        return found

    def only_held(self, spellings: Sequence[str]) -> Sequence[str]:
        """Of words that some vocabulary has, those that a selected document has."""
        return list(filter(self.holds, spellings)) if self._is_partial else spellings
