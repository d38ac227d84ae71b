"""The obvious fuzzy search: difflib's ratio of the whole query to each whole line, substrings first.

The query is the sequence that difflib analyses once. Lines that its two cheap upper bounds show cannot enter
the top five are skipped, as `difflib.get_close_matches` does.
"""

import heapq
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.systems import TOP_K, Hit
from benchmarks.systems.lines import Lines

MATCH_RATIO = 0.55
"""Only `count` applies it: ranking with no threshold finds more answers."""


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._lines = Lines(files)
        self._lowered = [text.lower() for text in self._lines.texts]

    def search(self, query: str) -> list[Hit]:
        query = query.lower()
        matcher = SequenceMatcher(None, b=query, autojunk=False)
        best = [(0.0, 1)] * TOP_K
        for row, text in enumerate(self._lowered):
            matcher.set_seq1(text)
            if query in text:
                heapq.heappushpop(best, (1 + matcher.ratio(), -row))
            elif matcher.real_quick_ratio() > best[0][0] and matcher.quick_ratio() > best[0][0]:
                heapq.heappushpop(best, (matcher.ratio(), -row))
        return self._lines.hits(-row for score, row in sorted(best, reverse=True) if score)

    def count(self, query: str) -> int:
        query = query.lower()
        matcher = SequenceMatcher(None, b=query, autojunk=False)
        matches = 0
        for text in self._lowered:
            matcher.set_seq1(text)
            bounds = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
            matches += query in text or all(ratio() >= MATCH_RATIO for ratio in bounds)
        return matches
