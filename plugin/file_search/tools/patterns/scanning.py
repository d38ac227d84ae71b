"""Finds the lines of a Document that a pattern matches: as they are written, as they read, or as they look.

So `café` is found where JSON or HTML spells it with an escape, and `l'été` where the apostrophe is curly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from file_search.extract import ASIDE, FILLER, Document
from file_search.extract.model.document import count_lines
from file_search.process import deadlines
from file_search.search.index.arrays import Ints, distinct
from file_search.text.folding import source_column
from file_search.text.lookalikes import as_typed, composed
from file_search.tools.patterns.matching import Pattern
from file_search.tools.patterns.syntax import Token, extent, tokens_of

_BLOCK_BYTES = 128 * 1024
_NO_LINES = np.empty(0, np.int32)
_SPACE = Token(" ", is_atom=True)
_SPACES = (Token("(?:"), Token(r"[ \t]", is_atom=True), Token("+"), Token(")"))


@dataclass(frozen=True)
class Scan:
    line_numbers: Ints
    near_misses: Ints
    """Other lines of prose, where a phrase would match but for a line break or several spaces."""
    longest_sure_bytes: int | None
    """Set if a line was too long to take at once: a longer match in it would not have been seen."""

    def __bool__(self) -> bool:
        return bool(len(self.line_numbers) or len(self.near_misses) or self.longest_sure_bytes)


class Scanner:
    """For one call. Raises `invalid_arguments` on a pattern that RE2 cannot run."""

    def __init__(self, source: str, *, ignore_case: bool) -> None:
        exact, seen = list(tokens_of(source)), list(tokens_of(composed(source), as_typed))
        self._exact = Pattern(exact, source, ignore_case=ignore_case)
        self._seen = self._exact if seen == exact else Pattern(seen, source, ignore_case=ignore_case)
        # A repeated atom would run on through the lines that are joined to look for a phrase.
        self._phrase = None
        if _SPACE in seen[1:-1] and extent(seen)[1]:
            spaced = (part for token in seen for part in (_SPACES if token == _SPACE else (token,)))
            self._phrase = Pattern(spaced, source, ignore_case=ignore_case)

    def scan(self, document: Document) -> Scan:
        self._exact.may_have_missed = self._seen.may_have_missed = False
        found = [
            lines + first_line
            for first_line, pattern, block in self._spellings(document)
            if len(lines := pattern.matching_lines(block))
        ]
        is_sure = not (self._exact.may_have_missed or self._seen.may_have_missed)
        numbers = distinct(np.concatenate(found, dtype=np.int32)) if found else _NO_LINES
        near = np.fromiter(self._near_misses(document, numbers), np.int32)
        return Scan(numbers, near, None if is_sure else self._exact.step_bytes // 2)

    def _near_misses(self, document: Document, found: Ints) -> Iterator[int]:
        if self._phrase is None or not document.wraps:
            return
        for first_line, block in _blocks(document.text):
            text = block if block.isascii() else as_typed(block.decode()).encode()
            if not len(self._phrase.matching_lines(text.replace(b"\n", b" ") + b"\n")):
                continue
            pairs = b"".join(b"%b %b\n" % pair for pair in pairwise(text.split(b"\n")))
            starts = set((first_line + self._phrase.matching_lines(pairs)).tolist())
            low, high = found.searchsorted(np.array([first_line, max(starts, default=0) + 1], found.dtype))
            matching = set(found[low:high].tolist())
            # A line that holds the phrase by itself is in the pair above it too.
            yield from sorted(line for line in starts - matching if line + 1 not in starts)

    def _spellings(self, document: Document) -> Iterator[tuple[int, Pattern, bytes]]:
        if document.readable is not None:
            for first_line, block in _blocks(document.text):
                yield first_line, self._exact, block
        for first_line, block in _blocks(document.readable or document.text):
            if document.readable is not None:
                block = block.replace(FILLER.encode(), b"").replace(ASIDE.encode(), b" ")
            yield first_line, self._exact, block
            seen = block if block.isascii() else as_typed(block.decode()).encode()
            if self._seen is not self._exact or seen != block:
                yield first_line, self._seen, seen

    def spans(self, document: Document, line_number: int, within: int) -> list[tuple[int, int]]:
        """The columns of a line's first match, and of those in the `within` characters after it."""
        if spans := self._exact.spans(document.lines(line_number), within):
            return spans
        readable = document.readable_lines(line_number)
        for pattern, respell in ((self._exact, _as_read), (self._seen, as_typed)):
            if spans := pattern.spans(respell(readable), within):
                first = source_column(readable, spans[0][0], respell)
                near = readable[first : first + 16 * (spans[-1][1] - spans[0][0] + 1)]
                columns = [
                    first + source_column(near, at - spans[0][0], respell) for span in spans for at in span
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
            line_number += count_lines(block)
        start = end


def _as_read(readable: str) -> str:
    return readable.replace(FILLER, "").replace(ASIDE, " ")
