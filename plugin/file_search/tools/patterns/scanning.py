"""Finds the lines of a Document that a pattern matches: as they are written, as they read, or as they look.

So `café` is found where JSON or HTML spells it with an escape, and `l'été` where the apostrophe is curly.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from file_search import deadlines
from file_search.extract import ASIDE, FILLER, Document
from file_search.tools.patterns.matching import Pattern
from file_search.tools.patterns.screen import composed, on_screen
from file_search.tools.patterns.syntax import tokens_of

_BLOCK_BYTES = 64 * 1024


@dataclass(frozen=True)
class Scan:
    line_numbers: NDArray[np.int32]
    longest_sure_bytes: int | None
    """Set if a line was too long to take at once: a longer match in it would not have been seen."""


class Scanner:
    """For one call. Raises `invalid_arguments` on a pattern that RE2 cannot run."""

    def __init__(self, source: str, *, ignore_case: bool) -> None:
        exact, seen = list(tokens_of(source)), list(tokens_of(composed(source), on_screen))
        self._exact = Pattern(exact, source, ignore_case=ignore_case)
        self._seen = self._exact if seen == exact else Pattern(seen, source, ignore_case=ignore_case)

    def scan(self, document: Document) -> Scan:
        self._exact.may_have_missed = self._seen.may_have_missed = False
        found = [np.empty(0, np.int32)]
        for first_line, pattern, block in self._spellings(document):
            if matching := pattern.matching_lines(block):
                found.append(np.array(matching, np.int32) + first_line)
        is_sure = not (self._exact.may_have_missed or self._seen.may_have_missed)
        numbers = np.unique(np.concatenate(found)) if len(found) > 2 else found[-1]
        return Scan(numbers, None if is_sure else self._exact.step_bytes // 2)

    def _spellings(self, document: Document) -> Iterator[tuple[int, Pattern, bytes]]:
        if document.readable is not None:
            for first_line, block in _blocks(document.text):
                yield first_line, self._exact, block
        for first_line, block in _blocks(document.readable or document.text):
            if document.readable is not None:
                block = block.replace(FILLER.encode(), b"").replace(ASIDE.encode(), b" ")
            yield first_line, self._exact, block
            seen = block if block.isascii() else on_screen(block.decode()).encode()
            if self._seen is not self._exact or seen != block:
                yield first_line, self._seen, seen

    def spans(self, document: Document, line_number: int, within: int) -> list[tuple[int, int]]:
        """The columns of a line's first match, and of those in the `within` characters after it."""
        if spans := self._exact.spans(document.lines(line_number), within):
            return spans
        readable = document.readable_lines(line_number)
        for pattern, respell in ((self._exact, _as_read), (self._seen, on_screen)):
            if spans := pattern.spans(respell(readable), within):
                first = _source_column(readable, spans[0][0], respell)
                near = readable[first : first + 16 * (spans[-1][1] - spans[0][0] + 1)]
                columns = [
                    first + _source_column(near, at - spans[0][0], respell) for span in spans for at in span
                ]
                return list(zip(columns[::2], columns[1::2], strict=True))
        return []


def _blocks(text: bytes) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, each with the number of its first line."""
    start, line_number = 0, 1
    while start < len(text):
        deadlines.check()
        end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
        block = text[start:end]
        yield line_number, block
        if end < len(text):
            line_number += block.count(b"\n")
        start = end


def _as_read(readable: str) -> str:
    return readable.replace(FILLER, "").replace(ASIDE, " ")


def _source_column(source: str, column: int, respell: Callable[[str], str]) -> int:
    """The place in `source` of what is at `column` once it is respelt. Each step halves the text."""
    low, high = 0, len(source) + 1
    while high - low > 1:
        middle = (low + high) // 2
        # Measured from a little before, since an accent joins the letter that it follows.
        lead = max(low - 8, 0)
        size = len(respell(source[lead:middle])) - len(respell(source[lead:low]))
        if size <= column:
            low, column = middle, column - size
        else:
            high = middle
    return low
