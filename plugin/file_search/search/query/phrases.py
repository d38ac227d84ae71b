"""The pieces of a keyword query, and where a text holds them.

A phrase is found in time linear in the text and the phrase: the text's gaps are first made single spaces,
and the phrase is then a plain string. A pattern with a gap between each two words would backtrack.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from file_search.extract import ASIDE
from file_search.process import deadlines
from file_search.process.lazy import cached_property, lazy_regex
from file_search.search.index.arrays import Ints, distinct
from file_search.search.language.words import runs
from file_search.text.markers import FURNITURE

CHUNK_BYTES = 256 * 1024
"""The most text that one call of `bytes` or `re` is given: those hold the interpreter until they return."""

Text: TypeAlias = bytes | memoryview
"""A view spares the copy of a line of megabytes."""

_GROUP_GAP = rb"[ .()-]{0,2}"
_ASIDE = lazy_regex(ASIDE.encode() + rb"[^\n]*")
# Chinese and Japanese, whose lines may end anywhere in a word. In UTF-8 they start with bytes E3 to E9.
_MAY_BREAK = lazy_regex("(?<=[\u3000-\u9fff])(?=[\u3000-\u9fff])")
_OUTSIDE_NUMBER = lazy_regex(rb"[^0-9a-z .()-]")
_OUTSIDE_MARKS = lazy_regex(rb"[^ \n*_`>]")
_LINE_END = lazy_regex(rb"\n")
_MARKDOWN_MARKS = lazy_regex(
    rb"""
      (?<=\n) \ {0,3} > [\ >]*                      # of a quotation
    | (?<=[\ \n]) [*_`]{1,4} (?=[^\ \n*_`])         # before a word: is **not
    | (?<=[^\ \n*_`]) [*_`]{1,4} (?=[\ \n])         # after a word: not** due
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    """Search text that a line must hold: one run of characters, or several that are quoted together."""

    parts: tuple[str, ...]
    in_markdown: bool = False
    """Whether marks of emphasis, code and quotation may stand between the parts."""
    in_groups: bool = False
    """Whether it is a number that may be printed in groups: `01 99 00 45 67` for `0199004567`."""

    @cached_property
    def clues(self) -> list[tuple[str, bool]]:
        """What some word of a line that holds it must contain, or in an unspaced script, be."""
        clues: list[tuple[str, bool]] = []
        if self.in_groups:
            return clues
        for run, unspaced in runs(" ".join(self.parts)):
            if unspaced and _MAY_BREAK.search(run):
                clues += [(character, True) for character in run]
            elif unspaced:
                clues += [(run[at : at + 2], True) for at in range(max(len(run) - 1, 1))]
            else:
                clues.append((run, False))
        return clues

    @cached_property
    def breaks(self) -> int:
        """In how many places a line may end inside it."""
        text = " ".join(self.parts)
        return len(self.parts) - 1 + (0 if text.isascii() else len(_MAY_BREAK.findall(text)))

    @property
    def is_phrase(self) -> bool:
        return len(self.parts) > 1

    @property
    def is_one_word(self) -> bool:
        return len(self.parts) == len(self.clues) == 1 and self.clues[0][0] == self.parts[0]

    @cached_property
    def _needle(self) -> bytes:
        needle = " ".join(self.parts).encode()
        return (
            b" ".join(_blanked(_MARKDOWN_MARKS, needle, _OUTSIDE_MARKS).split())
            if self.in_markdown
            else needle
        )

    @cached_property
    def _grouped(self) -> re.Pattern[bytes]:
        first, *others = (bytes([code]) for code in self._needle)
        # The first character comes before the look behind, so that `re` can skip to it.
        return re.compile(_GROUP_GAP.join([first + rb"(?<![0-9].)", *others]) + rb"(?![0-9])")

    def occurrences(self, text: Text) -> tuple[Ints, Ints]:
        """Where each occurrence starts and ends, in order. Those of a phrase may overlap."""
        if self.in_groups:
            matches = _matches(self._grouped, text, _OUTSIDE_NUMBER)
            firsts, lasts = np.array([match.span() for match in matches], np.int64).reshape(-1, 2).T
            return firsts, lasts
        if not self.breaks:
            ends = _ends_of(self._needle, text)
            return ends - len(self._needle), ends
        if self.in_markdown:
            text = _blanked(_MARKDOWN_MARKS, text, _OUTSIDE_MARKS)
        found = [_phrase_spans(self._needle, text)]
        if len(_ends_of(ASIDE.encode(), text)):  # A phrase that wraps steps over it.
            found.append(_phrase_spans(self._needle, _blanked(_ASIDE, _past_furniture(text), _LINE_END)))
        if self.breaks >= len(self.parts):
            found.append(_phrase_spans(self._needle, text, inside_words=True))
        spans = distinct(np.concatenate(found))
        return spans >> 32, spans & 0xFFFFFFFF

    def spans(self, text: bytes, start: int, end: int, limit: int) -> list[tuple[int, int]]:
        """Its first `limit` occurrences in `text[start:end]` that do not overlap."""
        return list(islice(self._apart(text, start, end), limit))

    def count(self, text: bytes, start: int, end: int) -> int:
        if self.breaks or self.in_groups:
            return sum(1 for _ in self._apart(text, start, end))
        if end - start > CHUNK_BYTES:
            return len(_ends_of(self._needle, memoryview(text)[start:end]))
        return text.count(self._needle, start, end)

    def _apart(self, text: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
        if not self.breaks and not self.in_groups:
            while (at := text.find(self._needle, start, end)) >= 0:
                start = at + len(self._needle)
                yield at, start
            return
        firsts, lasts = self.occurrences(memoryview(text)[start:end])
        for first, last in zip((firsts + start).tolist(), (lasts + start).tolist(), strict=True):
            if first >= start:
                yield first, (start := last)


def _ends_of(needle: bytes, text: Text) -> Ints:
    """Where each occurrence ends, of those that do not overlap."""
    found, start = [np.empty(0, np.int64)], 0
    while start < len(text):
        deadlines.check()
        between = bytes(text[start : start + CHUNK_BYTES + len(needle) - 1]).split(needle)
        ends = (np.fromiter(map(len, between), np.int64, len(between))[:-1] + len(needle)).cumsum() + start
        found.append(ends)
        start = max([start + CHUNK_BYTES, *ends[-1:].tolist()])
    return np.concatenate(found)


def _matches(pattern: re.Pattern[bytes], text: Text, apart: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
    """`finditer`, by chunks. Each ends after an `apart`, a character that `pattern` never takes."""
    start = 0
    while start < len(text):
        deadlines.check()
        cut = apart.search(text, start + CHUNK_BYTES)
        end = cut.end() if cut else len(text)
        yield from pattern.finditer(text, start, end)
        start = end


def _blanked(pattern: re.Pattern[bytes], text: Text, apart: re.Pattern[bytes]) -> bytes:
    blanked = bytearray(text)
    for match in _matches(pattern, text, apart):
        blanked[match.start() : match.end()] = b" " * len(match[0])
    return bytes(blanked)


def _past_furniture(text: Text) -> bytes:
    """`text`, with each line of furniture and the blank lines around it made part of one line break."""
    blanked = bytearray(text)
    for end in _ends_of(f"{FURNITURE}\n".encode(), text).tolist():
        start = blanked.rfind(b"\n", 0, end - 1) + 1
        while start and blanked[start - 1] == ord("\n"):
            start -= 1
        while blanked.startswith(b"\n", end):
            end += 1
        blanked[start : end - 1] = b" " * (end - 1 - start)
    return bytes(blanked)


def _phrase_spans(needle: bytes, text: Text, *, inside_words: bool = False) -> Ints:
    """Each occurrence as one number: its start, then 32 bits of its end. It may cross one line end a gap."""
    codes, start = np.frombuffer(text, np.uint8), 0
    found: list[Ints] = [np.empty(0, np.int64)]
    while start < len(codes):
        deadlines.check()
        # A margin holds the rest of a phrase that starts in the chunk, however wide its gaps.
        end, margin = start + CHUNK_BYTES, 2 * len(needle)
        while end + margin < len(codes) and np.count_nonzero(codes[end : end + margin] > 32) < len(needle):
            end, margin = end + margin, 2 * margin
        spans = _spans_in(needle, codes[start : end + margin], inside_words)
        found.append(spans[spans >> 32 < end - start] + (start << 32 | start))
        start = end
    return np.concatenate(found)


def _spans_in(needle: bytes, codes: Ints, inside_words: bool) -> Ints:
    is_space = (codes == 32) | (codes == 10)
    dropped = (is_space[1:] & is_space[:-1]).nonzero()[0] + 1
    line_ends = (codes == 10).nonzero()[0]
    if inside_words:
        joins = (codes.take([line_ends - 3, line_ends + 1], mode="clip") - np.uint8(0xE3) <= 6).all(0)
        dropped, line_ends = np.sort(np.concatenate([dropped, line_ends[joins]])), line_ends[~joins]
    flat = np.delete(codes, dropped)
    line_ends -= dropped.searchsorted(line_ends, "right")
    flat[line_ends] = 32
    flat[line_ends[1:][line_ends[1:] == line_ends[:-1]]] = 10
    starts = np.fromiter(_overlapping(needle, flat.tobytes()), np.int64)
    lasts = starts + len(needle) - 1
    dropped -= np.arange(len(dropped))
    spans: Ints = starts + dropped.searchsorted(starts, "right") << 32
    spans |= lasts + dropped.searchsorted(lasts, "right") + 1
    return spans


def _overlapping(needle: bytes, text: bytes) -> Iterator[int]:
    previous, start = -len(needle), 0
    while start < len(text):
        deadlines.check()
        if (at := text.find(needle, start, start + CHUNK_BYTES + len(needle))) < 0:
            start += CHUNK_BYTES
            continue
        yield at
        # Two occurrences overlap only where the text repeats itself. Then one period is all there is to read.
        if (period := at - previous) < len(needle):
            tail = needle[-period:]
            while text.startswith(tail, at + len(needle)):
                at += period
                yield at
        previous, start = at, at + 1
