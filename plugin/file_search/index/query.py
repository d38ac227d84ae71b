"""A query taken apart: the pieces that `keyword` seeks, and the words that are ranked."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property

from file_search.extract import ASIDE
from file_search.index.folding import normalise
from file_search.index.words import humps, runs

_GAP = rb"(?=[ \n]) *+(?:" + ASIDE.encode() + rb"[^\n]*+(?=\n))?\n? *+"
_PIECE = re.compile(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»|(\S+)')
_ASKS_WHEN = re.compile(r"\b(when|quand|year|années?|date|decade|century|siècle)\b", re.IGNORECASE)
_ASKS_AMOUNT = re.compile(
    r"\b(how (many|much|long|old|far)|combien|percentage|pourcentage|nombre)\b", re.IGNORECASE
)
_YEAR = re.compile(rb"[12](?<![0-9].)[0-9]{3}\b")
_NUMBER = re.compile(rb"\b(?![12][0-9]{3}\b)[0-9]")


@dataclass(frozen=True)
class Piece:
    """Search text that a line must hold: one run of characters, or several that are quoted together."""

    parts: tuple[str, ...]

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """Group 1 ends where the piece does. Only the first part is consumed, so phrases may overlap."""
        first, *others = (re.escape(part.encode()) for part in self.parts)
        return re.compile(first + b"(?=(" + b"".join(_GAP + part for part in others) + b"))")

    def spans(self, text: bytes, start: int, end: int, limit: int) -> list[tuple[int, int]]:
        """Its first `limit` occurrences in `text[start:end]`."""
        if len(self.parts) > 1:
            matches = zip(range(limit), self.pattern.finditer(text, start, end), strict=False)
            return [(match.start(), match.end(1)) for _, match in matches]
        needle = self.parts[0].encode()
        found: list[tuple[int, int]] = []
        while len(found) < limit and (at := text.find(needle, start, end)) >= 0:
            start = at + len(needle)
            found.append((at, start))
        return found

    def count(self, text: bytes, start: int = 0, end: int = sys.maxsize) -> int:
        if len(self.parts) == 1:
            return text.count(self.parts[0].encode(), start, end)
        count = 0
        for match in self.pattern.finditer(text, start, end):
            if match.start() >= start:
                count, start = count + 1, match.end(1)
        return count


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    """The run of characters that it comes from, as the query has it."""
    text: str
    place: int
    unspaced: bool = False

    @property
    def shown(self) -> str:
        """As typed, unless it is only a part of what was typed."""
        return self.typed if self.typed.casefold() == self.text else self.text


@dataclass(frozen=True)
class Query:
    pieces: tuple[Piece, ...]
    words: tuple[Word, ...]
    expects: re.Pattern[bytes] | None
    """What the answer probably holds, where the query asks for a date or an amount."""


def parse(query: str) -> Query:
    text = normalise(query)
    quoted = (tuple("".join(groups).casefold().split()) for groups in _PIECE.findall(text))
    words: list[Word] = []
    place = 0
    for run, unspaced in runs(text):
        if unspaced:
            words += [Word(run, character, place + at, True) for at, character in enumerate(run)]
            words += [Word(run, run[at : at + 2], place + at, True) for at in range(len(run) - 1)]
            place += len(run)
        else:
            for part in (run,) if run.islower() else humps(run):
                words.append(Word(run, part.casefold(), place))
                place += 1
    expects = _YEAR if _ASKS_WHEN.search(text) else _NUMBER if _ASKS_AMOUNT.search(text) else None
    return Query(tuple(Piece(parts) for parts in dict.fromkeys(quoted) if parts), tuple(words), expects)
