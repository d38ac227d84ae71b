"""Where the terms occur, arranged so that "how much of this term is in that stretch" is one look-up."""

from collections.abc import Sequence

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Ints, distinct, run_starts
from file_search.search.index.cutting import MAX_WORDS, PLACE_BITS
from file_search.search.index.selection import Selection
from file_search.search.query.expansion import Term
from file_search.search.query.terms import Wording

# An occurrence is one number, so that one sort orders them: row, passage, place, variant.
_VARIANT_BITS = 16
_VARIANT_MASK = (1 << _VARIANT_BITS) - 1
_CELL_SHIFT = _VARIANT_BITS + PLACE_BITS
_PASSAGE_BITS = 28
_PASSAGE_MASK = (1 << _PASSAGE_BITS) - 1
_PLACE_BITS = np.uint64(1) << np.arange(MAX_WORDS, dtype=np.uint64)
FULL_CREDIT = 1024
"""Credits are summed as whole numbers, so that equal passages get exactly equal scores."""


class Occurrences:
    """A row is a term, which wordings may share. A cell is one row in one passage.

    Cells are in order of row, then of passage.
    """

    def __init__(self, selection: Selection, wordings: Sequence[Wording]) -> None:
        self.terms: list[Term] = []
        """By row."""
        known: dict[object, int] = {}
        self.rows = [[self._row_of(term, known) for term in wording.terms] for wording in wordings]
        """For each wording, the row of each of its terms."""
        self._variants: list[tuple[float, str]] = []
        credits: list[int] = []
        words: list[tuple[int, str]] = []
        lists: list[Ints] = [np.empty(0, np.int64)]
        room = _VARIANT_MASK // max(len(self.terms), 1)
        for row, term in enumerate(self.terms):
            for name, (credit, similarity) in list(term.variants.items())[:room]:
                tag = row << _PASSAGE_BITS + _CELL_SHIFT | len(credits)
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
            lists.append(part.renumber(own, _CELL_SHIFT, _PASSAGE_MASK))
        keys: Ints = lists[1] if len(lists) == 2 else np.concatenate(lists)
        deadlines.check()
        keys.sort()
        deadlines.check()
        self._keys = keys

        cells = keys >> _CELL_SHIFT
        self._firsts = run_starts(cells, closed=True).nonzero()[0]
        deadlines.check()
        self._cells = cells.take(self._firsts[:-1])
        self.passages = self._cells & _PASSAGE_MASK
        deadlines.check()
        running = np.zeros(len(keys) + 1, np.int64)
        np.array(credits, np.int64).take(keys & _VARIANT_MASK).cumsum(out=running[1:])
        self.credit_before: Ints = running.take(self._firsts)
        """The credit of all the cells before each, and of all of them."""
        self._row_keys = np.arange(len(self.terms) + 1)[:, None] << _PASSAGE_BITS
        self.row_starts: list[int] = self._cells.searchsorted(self._row_keys[:, 0]).tolist()

    def _row_of(self, term: Term, known: dict[object, int]) -> int:
        row = known.setdefault((term.word.text, *term.variants.items()), len(self.terms))
        if row == len(self.terms):
            self.terms.append(term)
        return row

    def cells_from(self, passages: Ints) -> Ints:
        """For each row and each of `passages`, the row's first cell there or further on."""
        return self._cells.searchsorted(self._row_keys[:-1] + passages)

    def places(self, cells: Ints, ends: Ints) -> Ints:
        """Where in its passage each cell's term stands, as bits: none where `ends` equals `cells`."""
        if not len(self._keys):
            return np.zeros(cells.shape, np.uint64)
        firsts, lasts = self._firsts.take(cells), self._firsts.take(ends) - 1
        # A term is seldom in a passage more than twice: its first and last places stand for all.
        places = self._keys.take([firsts, lasts], mode="clip") >> _VARIANT_BITS & MAX_WORDS - 1
        first, last = _PLACE_BITS.take(places)
        bits: Ints = (first | last) * (ends > cells)
        return bits

    def is_found(self, row: int) -> bool:
        return self.row_starts[row + 1] > self.row_starts[row]

    def best_variants(self, starts: Sequence[int], ends: Sequence[int]) -> list[dict[int, tuple[float, str]]]:
        """For each stretch of passages, by row, the similarity and name of the best variant in it."""
        bounds = self._firsts.take(self.cells_from(np.array([*starts, *ends]))).T.tolist()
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
