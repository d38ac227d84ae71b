"""Where the terms occur, arranged so that "how much of this term is in that stretch" is one look-up."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Ints, blocks, distinct, run_starts
from file_search.search.index.cutting import MAX_WORDS, PLACE_BITS
from file_search.search.index.selection import Selection
from file_search.search.index.templates import scrambled
from file_search.search.index.vocabulary import is_code
from file_search.search.query.expansion import Term
from file_search.search.query.terms import Wording

# An occurrence is one number, so that one sort orders them: row, passage, place, variant.
_VARIANT_BITS = 16
_VARIANT_MASK = (1 << _VARIANT_BITS) - 1
_PASSAGE_SHIFT = _VARIANT_BITS + PLACE_BITS
_PASSAGE_BITS = 28
_PASSAGE_MASK = (1 << _PASSAGE_BITS) - 1
_PLACE_BITS = np.uint64(1) << np.arange(MAX_WORDS, dtype=np.uint64)
FULL_CREDIT = 1024
"""Credits are summed as whole numbers, so that equal passages get exactly equal scores."""


class Occurrences:
    """A row is a term, which wordings may share. Occurrences are in order of row, then of passage."""

    def __init__(self, selection: Selection, wordings: Sequence[Wording]) -> None:
        self._passage_count = selection.passage_count
        self.terms: list[Term] = []
        """By row."""
        known: dict[object, int] = {}
        self.rows = [[self._row_of(term, known) for term in wording.terms] for wording in wordings]
        """For each wording, the row of each of its terms."""
        self._variants: list[tuple[float, str]] = []
        """The similarity and the name of each."""
        self._keys, credits = self._sorted_keys(selection)
        self._row_keys = np.arange(len(self.terms) + 1)[:, None] << _PASSAGE_BITS
        self.credit_before: Ints = np.zeros(len(self._keys) + 1, np.uint32)
        """The credit of all the occurrences before each. It wraps: differences hold up to four million."""
        for block in blocks(len(self._keys)):
            self.credit_before[1:][block] = credits.take(self._keys[block] & _VARIANT_MASK)
        self.credit_before.cumsum(dtype=np.uint32, out=self.credit_before)

        row_starts = self._keys.searchsorted(self._row_keys[:, 0] << _PASSAGE_SHIFT)
        spans = list(pairwise(row_starts.tolist()))
        self.total_credits = [int(np.diff(self.credit_before[start : end + 1]).sum()) for start, end in spans]
        by_row = [self._by_passage(start, end) for start, end in spans]
        self.passages = [passages for passages, _ in by_row]
        """By row, the passages that have the term."""
        self.credits = [credits for _, credits in by_row]
        """By row, what it earns in each of them, up to FULL_CREDIT."""

    def _sorted_keys(self, selection: Selection) -> tuple[Ints, Ints]:
        """The occurrences, and the credit of each variant."""
        credits: list[int] = []
        words: list[tuple[int, str]] = []
        lists: list[Ints] = [np.empty(0, np.int64)]
        room = _VARIANT_MASK // max(len(self.terms), 1)
        for row, term in enumerate(self.terms):
            for name, (credit, similarity) in list(term.variants.items())[:room]:
                tag = row << _PASSAGE_BITS + _PASSAGE_SHIFT | len(credits)
                if name in term.sequences:
                    lists.append(term.sequences[name] << _VARIANT_BITS | tag)
                else:
                    words.append((tag, name))
                credits.append(int(credit * FULL_CREDIT) or 1)
                self._variants.append((similarity, name))
        for part in selection.parts if words else ():
            deadlines.check()
            postings = [part.segment.postings_of(name) for _, name in words]
            own = np.concatenate(postings, dtype=np.int64)
            own <<= _VARIANT_BITS
            own |= np.array([tag for tag, _ in words]).repeat(list(map(len, postings)))
            lists.append(part.renumber(own, _PASSAGE_SHIFT, _PASSAGE_MASK))
        keys: Ints = lists[1] if len(lists) == 2 else np.concatenate(lists)
        deadlines.check()
        keys.sort()
        return keys, np.array(credits, np.int64)

    def _by_passage(self, start: int, end: int) -> tuple[Ints, Ints]:
        """The passages of one row's occurrences, once each, and its credit in each."""
        deadlines.check()
        passages = (self._keys[start:end] >> _PASSAGE_SHIFT).astype(np.int32) & _PASSAGE_MASK
        firsts = run_starts(passages, closed=True).nonzero()[0]
        before = self.credit_before[start : end + 1].take(firsts)
        return passages.take(firsts[:-1]), np.minimum(before[1:] - before[:-1], FULL_CREDIT).astype(np.int16)

    def _row_of(self, term: Term, known: dict[object, int]) -> int:
        row = known.setdefault((term.word.text, *term.variants.items()), len(self.terms))
        if row == len(self.terms):
            self.terms.append(term)
        return row

    def first_from(self, passages: Ints) -> Ints:
        """For each row and each of `passages`, the row's first occurrence there or further on."""
        return self._keys.searchsorted(self._row_keys[:-1] + passages << _PASSAGE_SHIFT)

    def places(self, firsts: Ints, ends: Ints) -> Ints:
        """Where in their passage the occurrences from each of `firsts` to its end stand, as bits."""
        if not len(self._keys):
            return np.zeros(firsts.shape, np.uint64)
        # A term is seldom in a passage more than twice: its first and last places stand for all.
        places = self._keys.take([firsts, ends - 1], mode="clip") >> _VARIANT_BITS & MAX_WORDS - 1
        first, last = _PLACE_BITS.take(places)
        bits: Ints = (first | last) * (ends > firsts)
        return bits

    def fingerprints(self, passages: Ints) -> Ints:
        """For each of `passages`, a hash of the variants that it holds, and of where it holds numbers."""
        masks = [
            _VARIANT_MASK | is_code(name) * (MAX_WORDS - 1 << _VARIANT_BITS) for _, name in self._variants
        ]
        hashes = np.zeros(self._passage_count, np.uint64)
        for block in blocks(len(self._keys)):
            keys = self._keys[block]
            own = scrambled(keys & np.take(masks, keys & _VARIANT_MASK))
            np.add.at(hashes, keys >> _PASSAGE_SHIFT & _PASSAGE_MASK, own)
        return hashes.take(passages)

    def best_variants(self, starts: Sequence[int], ends: Sequence[int]) -> list[dict[int, tuple[float, str]]]:
        """For each stretch of passages, by row, the similarity and name of the best variant in it."""
        bounds = self.first_from(np.array([*starts, *ends])).T.tolist()
        keys, variants = self._keys.data, self._variants
        return [
            {
                row: variants[keys[low] & _VARIANT_MASK] if high - low == 1 else self._best_variant(low, high)
                for row, (low, high) in enumerate(zip(lows, highs, strict=True))
                if high > low
            }
            for lows, highs in zip(bounds, bounds[len(starts) :], strict=False)
        ]

    def _best_variant(self, low: int, high: int) -> tuple[float, str]:
        present = distinct(self._keys[low:high] & _VARIANT_MASK)
        deadlines.check()  # One line may hold millions.
        return max(map(self._variants.__getitem__, present.tolist()))
