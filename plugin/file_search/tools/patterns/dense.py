"""Finds matching lines in bulk, for text where they are so many that a call to RE2 for each costs most.

An RE2 Set reads a text once and says which of its patterns matched. Here pattern `n` skips `n` lines and
then seeks the caller's pattern in the next, so the Set's answer is the numbers of the matching lines.
"""

from itertools import pairwise

import numpy as np
import re2
from numpy.typing import NDArray

from file_search.search.index.arrays import run_starts

_LINES_AT_ONCE = 48


def lines_holding(literal: bytes, text: bytes) -> NDArray[np.intp]:
    """The lines, from 0, that hold plain characters. For those, numpy is three times quicker than a Set."""
    codes = np.frombuffer(text, np.uint8)
    starts = np.flatnonzero(codes == literal[0])
    for offset, code in enumerate(literal[1:], 1):
        starts = starts[codes.take(starts + offset, mode="clip") == code]
    lines = np.flatnonzero(codes == ord("\n")).searchsorted(starts)
    return lines[run_starts(lines)]


class LineSet:
    """No atom of `source` may match a line end. Raises `re2.error` if it is too large."""

    def __init__(self, source: str, options: re2.Options) -> None:
        options.never_nl = False
        self._set = re2.Set.MatchSet(options)
        for skipped in range(_LINES_AT_ONCE):
            self._set.Add(rf"(?:.*\n){{{skipped}}}.*(?:{source})".encode())
        # A Set that runs out of memory says that nothing matched. This tells the two apart.
        self._set.Add(b"")
        self._set.Compile()

    def matching_lines(self, text: bytes) -> NDArray[np.intp]:
        """Counted from 0, in no order. Each line of `text` ends with LF."""
        line_ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        cuts = [-1, *line_ends[_LINES_AT_ONCE - 1 : -1 : _LINES_AT_ONCE].tolist(), len(text) - 1]
        answers = [self._set.Match(text[start + 1 : end]) for start, end in pairwise(cuts)]
        if not all(answers):
            raise re2.error("out of memory")
        lines = np.frombuffer(b"".join(map(bytes, answers)), np.uint8)
        firsts = np.arange(len(answers)).repeat(list(map(len, answers))) * _LINES_AT_ONCE
        return np.compress(lines < _LINES_AT_ONCE, firsts + lines)
