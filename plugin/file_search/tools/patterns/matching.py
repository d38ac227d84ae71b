r"""Runs one pattern over text, in steps short enough for a deadline to be checked between them.

RE2's `\b` is ASCII, and cannot be rewritten without look-around. So text with letters beyond ASCII is
*padded*: a word character goes between `w` and `v`, any other between `-` and `+`, and each atom of the
pattern skips these stand-ins. RE2's own `\b` then sees only them, and holds at the edges of Unicode words.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import re2
from numpy.typing import NDArray

from file_search.process import deadlines
from file_search.tools.patterns.dense import LineSet, lines_holding
from file_search.tools.patterns.narrowing import Alphabet, is_class, is_wide
from file_search.tools.patterns.syntax import IN_BRACKETS, Token, explained, extent, relaxed

# At worst RE2 follows every atom at every byte. This many such moves took half a second for `.{0,1000}`.
MAX_MOVES_AT_ONCE = 200_000_000
_MIN_STEP_BYTES = 4_096
_MAX_PADDED_CHARACTER_BYTES = 6
_PADDED_AT_ONCE = 1 << 18
_MANY_ATOMS = 100
_MAX_WIDE_ATOMS = 16  # Up to so many Unicode classes, counts written out, compile in a few milliseconds.
_MAX_SPANS = 50
_DENSE_BYTES_A_MATCH = 1_000  # A call to RE2 costs about as much as its reading of so many bytes.
_DENSE_FROM_MATCHES = 2_000  # So many calls cost as much as making a LineSet.


class Pattern:
    """A compiled pattern. Raises `invalid_arguments`, saying what RE2 lacks."""

    def __init__(self, tokens: Iterable[Token], source: str, *, ignore_case: bool) -> None:
        self._tokens, self._source, self._ignore_case = list(tokens), source, ignore_case
        self._has_boundary = any(token.is_boundary for token in self._tokens)
        self._programs: dict[tuple[str, bool], Any] = {}
        # Narrowed, any pattern compiles quickly, which tells whether it is valid.
        self._alphabet = Alphabet()
        self._spell(self._alphabet.narrowed(self._tokens, self._compiled))
        self._atoms, self._is_bounded = extent(self._tokens)
        wide_atoms, _ = extent([Token(token.text, is_wide(token)) for token in self._tokens])
        self._stays_narrowed = wide_atoms > _MAX_WIDE_ATOMS
        if not self._stays_narrowed:
            self._spell(self._tokens)
        self._line_set: LineSet | None = None
        self._can_go_in_bulk = 0 < self._atoms <= _MANY_ATOMS
        self._dense_matches = 0
        """Those of the latest texts, for as long as they came thick."""
        # Steps overlap by half, which holds the longest match of a bounded pattern.
        longest_bytes = _MAX_PADDED_CHARACTER_BYTES * (self._atoms + 2)
        self.step_bytes = max(MAX_MOVES_AT_ONCE // (self._atoms + 1), 2 * longest_bytes, _MIN_STEP_BYTES)
        self.may_have_missed = False
        """A line was taken in several steps, so a match longer than half a step would not have been seen."""

    def matching_lines(self, text: bytes) -> NDArray[np.intp]:
        """The lines that match, counted from 0 and in no order. Each line of `text` ends with LF."""
        is_padded, lines = self._needs_padding(text), None
        if self._dense_matches > _DENSE_FROM_MATCHES and not is_padded and len(text) <= self.step_bytes:
            lines = self._lines_at_once(text)
        if lines is None:
            lines = np.array(self._lines_in_turn(text, is_padded), np.intp)
        is_dense = len(lines) * _DENSE_BYTES_A_MATCH > len(text)
        self._dense_matches = self._dense_matches + len(lines) if is_dense else 0
        return lines

    def _lines_at_once(self, text: bytes) -> NDArray[np.intp] | None:
        if not self._can_go_in_bulk:
            return None
        if not self._ignore_case and all(token.is_atom and not is_class(token) for token in self._tokens):
            return lines_holding("".join(token.text for token in self._tokens).encode(), text)
        self._learn(text)
        try:
            if self._line_set is None:
                tokens = self._alphabet.narrowed(self._tokens, self._compiled)
                self._line_set = LineSet("".join(token.text for token in tokens), self._options())
            return self._line_set.matching_lines(text)
        except re2.error:
            self._can_go_in_bulk = False
            return None

    def _lines_in_turn(self, text: bytes, is_padded: bool) -> list[int]:
        self._prepare_for(text)
        if is_padded and len(text) <= self.step_bytes and not self._relaxed.search(text):
            return []
        if is_padded:
            text = _pad(text.decode())
        lines, line, position = [], 0, 0
        while position < len(text) and (match := self._search(text, position, len(text) - 1, is_padded)):
            start = match.end()
            line += text.count(b"\n", position, start)
            lines.append(line)
            line, position = line + 1, text.index(b"\n", start) + 1
        return lines

    def spans(self, line: str, within: int) -> list[tuple[int, int]]:
        """The columns of the first match in `line`, and of those in the `within` characters after it."""
        self._prepare_for(text := line.encode())
        if is_padded := self._needs_padding(text):
            text = _pad(line)
        if not (first := self._search(text, 0, len(text), is_padded)):
            return []
        regex = self._compiled(self._padded_source, capture=True) if is_padded else self._exact
        group, width = (1, 3) if is_padded else (0, 1)
        end = min(first.end() + _MAX_PADDED_CHARACTER_BYTES * within, len(text))
        spans, offset, characters = [], 0, 0
        for match in islice(regex.finditer(text, first.start(), end), _MAX_SPANS):
            edges = []
            for edge in match.span(group):
                characters += len(text[offset:edge].decode(errors="ignore"))
                edges.append(characters // width)
                offset = edge
            spans.append((edges[0], edges[1]))
        return spans

    def _prepare_for(self, text: bytes) -> None:
        if self._stays_narrowed:
            self._learn(text)

    def _learn(self, text: bytes) -> None:
        """What was narrowed holds only for the characters that the alphabet had then."""
        if self._alphabet.learn(text):
            self._line_set = None
            if self._stays_narrowed:
                self._programs.clear()
                self._spell(self._alphabet.narrowed(self._tokens, self._compiled))

    def _spell(self, tokens: Sequence[Token]) -> None:
        self._relaxed_source = "".join(relaxed(tokens))
        body = "".join(f"(?:[w-]{text}[v+])" if is_atom else text for text, is_atom in tokens)
        # What comes first keeps the match on the edges of whole characters.
        self._padded_source = f"(?:(?m:^)|[w-].[v+])({body})"
        self._exact = self._compiled("".join(token.text for token in tokens))

    def _search(self, text: bytes, start: int, end: int, is_padded: bool) -> Any:
        """RE2 cannot be interrupted, so a long text is taken in steps. Anchors still see all of it."""
        regex = self._compiled(self._padded_source) if is_padded else self._exact
        for low, high in self._steps(text, start, end):
            is_ruled_out = (
                self._atoms > _MANY_ATOMS and not is_padded and not self._relaxed.search(text, low, high)
            )
            if not is_ruled_out and (match := regex.search(text, low, high)):
                return match
        return None

    def _steps(self, text: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
        while end - start > self.step_bytes:
            deadlines.check()
            if (line_end := text.rfind(b"\n", start, start + self.step_bytes)) >= 0:
                yield start, line_end
                start = line_end + 1
            else:
                yield start, start + self.step_bytes
                self.may_have_missed |= not self._is_bounded
                start += self.step_bytes // 2
        yield start, end

    def _needs_padding(self, text: bytes) -> bool:
        if not self._has_boundary or text.isascii():
            return False
        # \B also holds between the bytes of one character.
        return Token(r"\B") in self._tokens or bool(_WORD_BEYOND_ASCII.search(text))

    @property
    def _relaxed(self) -> Any:
        """Rules out most text before it is padded, or given to a large pattern."""
        return self._compiled(self._relaxed_source)

    def _compiled(self, source: str, *, capture: bool = False) -> Any:
        if (source, capture) not in self._programs:
            self._programs[source, capture] = self._compile(source, capture)
        return self._programs[source, capture]

    def _compile(self, source: str, capture: bool) -> Any:
        try:
            return re2.compile(source.encode(), self._options(capture=capture))
        except re2.error as error:
            raise explained(self._source, error) from error

    def _options(self, *, capture: bool = False) -> re2.Options:
        options = re2.Options()
        options.log_errors = False
        options.never_nl = True
        options.never_capture = not capture
        options.case_sensitive = not self._ignore_case
        return options


_WORD_BEYOND_ASCII = re2.compile(rf"[^\x00-\x7f{IN_BRACKETS[chr(92) + 'W']}]".encode())


def _pad(text: str) -> bytes:
    pieces = []
    for start in range(0, len(text), _PADDED_AT_ONCE):
        deadlines.check()
        codes = np.frombuffer(text[start : start + _PADDED_AT_ONCE].encode("utf-32-le"), "<u4")
        present = np.flatnonzero(np.bincount(codes))
        stand_ins = np.zeros((present[-1] + 1, 2), "<u4")
        stand_ins[present] = [list(_stand_ins(chr(code))) for code in present.tolist()]
        padded = np.stack((stand_ins[codes, 0], codes, stand_ins[codes, 1]), axis=1)
        pieces.append(padded.tobytes().decode("utf-32-le").encode())
    return b"".join(pieces).replace(b"\n\n\n", b"\n")


def _stand_ins(character: str) -> bytes:
    category = unicodedata.category(character)
    return b"\n\n" if character == "\n" else b"wv" if category[0] in "LMN" or category == "Pc" else b"-+"
