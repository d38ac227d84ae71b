"""The obvious fuzzy search: difflib's ratio of the whole query to each whole line, substrings first."""

import heapq
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.systems import TOP_K, Hit
from benchmarks.systems.lines import Lines


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._lines = Lines(files)
        self._lowered = [text.lower() for text in self._lines.texts]

    def search(self, query: str) -> list[Hit]:
        query = query.lower()
        # The matcher analyses its second sequence once, so that is the query.
        matcher = SequenceMatcher(None, b=query, autojunk=False)
        best = [(0.0, 1)] * TOP_K
        for row, text in enumerate(self._lowered):
            matcher.set_seq1(text)
            if query in text or self._may_beat(matcher, best[0][0]):
                heapq.heappushpop(best, ((query in text) + matcher.ratio(), -row))
        return self._lines.hits(-row for score, row in sorted(best, reverse=True) if score)

    def _may_beat(self, matcher: SequenceMatcher[str], fifth_best: float) -> bool:
        return True
