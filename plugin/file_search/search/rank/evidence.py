"""Where a query's terms occur, arranged so that "how much of this term is in that stretch" is one look-up."""

import numpy as np

from file_search.search.index.arrays import Flags, Ints, run_starts
from file_search.search.index.building import Tables
from file_search.search.index.passages import MAX_WORDS, PLACE_BITS
from file_search.search.query.terms import Term

# An occurrence is one number, so that one sort orders them: term, passage, place, form.
_FORM_BITS = 16
_FORM_MASK = (1 << _FORM_BITS) - 1
_CELL_SHIFT = _FORM_BITS + PLACE_BITS
_PASSAGE_BITS = 28
_PASSAGE_MASK = (1 << _PASSAGE_BITS) - 1
# Credits are summed as whole numbers, so that equal passages get exactly equal scores.
FULL_CREDIT = 1024


class Evidence:
    """A cell is one term in one passage. Cells are in order of term, then of passage."""

    def __init__(self, tables: Tables, terms: list[Term], scope: Flags | None) -> None:
        self.terms = terms
        self._forms: list[tuple[float, int]] = []
        lists = [tables.postings[:0]]
        tags: list[int] = []
        credits: list[int] = []
        room = _FORM_MASK // max(len(terms), 1)
        for row, term in enumerate(terms):
            for number, (credit, similarity) in list(term.forms.items())[:room]:
                lists.append(tables.occurrences(number) if number >= 0 else term.sequences[number])
                tags.append(row << _PASSAGE_BITS + _CELL_SHIFT | len(credits))
                credits.append(int(credit * FULL_CREDIT) or 1)
                self._forms.append((similarity, number))
        keys = np.concatenate(lists, dtype=np.int64)
        keys <<= _FORM_BITS
        keys |= np.array(tags, np.int64).repeat(list(map(len, lists[1:])))
        if scope is not None:
            keys = keys[scope[tables.passages.files[keys >> _CELL_SHIFT & _PASSAGE_MASK]]]
        keys.sort(kind="stable")  # Merges the lists, which are each nearly in order.
        self._keys = keys

        cells = keys >> _CELL_SHIFT
        self._firsts = run_starts(cells, closed=True).nonzero()[0]
        self._cells = cells.take(self._firsts[:-1])
        self.passages = self._cells & _PASSAGE_MASK
        running = np.zeros(len(keys) + 1, np.int64)
        np.array(credits, np.int64).take(keys & _FORM_MASK).cumsum(out=running[1:])
        self.credit_before: Ints = running.take(self._firsts)
        """The credit of all the cells before each, and of all of them."""
        rows = np.arange(len(terms) + 1) << _PASSAGE_BITS
        self._rows = rows[:-1, None]
        self.row_starts: list[int] = self._cells.searchsorted(rows).tolist()

    def cells_from(self, passages: Ints) -> Ints:
        """For each term and each of `passages`, the term's first cell there or further on."""
        return self._cells.searchsorted(self._rows + passages)

    def places(self, cells: Ints, ends: Ints) -> Ints:
        """Where in its passage each cell's term stands, as bits: none where `ends` equals `cells`."""
        running = np.zeros(len(self._keys) + 1, np.uint64)
        _PLACE_BITS.take(self._keys >> _FORM_BITS & MAX_WORDS - 1).cumsum(out=running[1:])
        return running.take(self._firsts.take(ends)) - running.take(self._firsts.take(cells))

    def unmatched(self) -> list[str]:
        """What was typed, and of which no term occurs."""
        sizes = zip(self.terms, self.row_starts, self.row_starts[1:], strict=False)
        found = {term.word.typed for term, start, end in sizes if end > start}
        return list(dict.fromkeys(term.word.typed for term in self.terms if term.word.typed not in found))

    def best_forms(self, edges: Ints) -> list[list[tuple[float, int]]]:
        """For each stretch of passages, the similarity and word number of each term's best form in it.

        `edges` has every stretch's start, then every stretch's end.
        """
        bounds = self._firsts.take(self.cells_from(edges)).T.tolist()
        keys, forms = self._keys.data, self._forms
        return [
            [
                forms[keys[low] & _FORM_MASK] if high - low == 1 else self._best_form(low, high)
                for low, high in zip(lows, highs, strict=True)
                if high > low
            ]
            for lows, highs in zip(bounds, bounds[len(edges) // 2 :], strict=False)
        ]

    def _best_form(self, low: int, high: int) -> tuple[float, int]:
        return max(map(self._forms.__getitem__, set((self._keys[low:high] & _FORM_MASK).tolist())))


_PLACE_BITS = np.uint64(1) << np.arange(MAX_WORDS, dtype=np.uint64)
