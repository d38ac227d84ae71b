"""A query taken apart: the pieces that `keyword` seeks, and the words that are ranked."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from file_search.extract import ASIDE
from file_search.search.text.folding import normalise
from file_search.search.text.words import humps, runs

_GAP = rb"(?: *(?:" + ASIDE.encode() + rb"[^\n]*)?\n *| +)"
_GAP_IN_MARKDOWN = rb"[*_`]{0,4}(?: *\n[ >]*| +)[*_`]{0,4}"
_PIECE = re.compile(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»|(\S+)')
_LITERAL = re.compile(
    r"""(?<!\w)(
        [$€£]?v?[0-9]{1,20}(?:[-.,:/'][0-9]{1,20}){1,7}%? | [$€£][0-9]{1,20} | [0-9]{1,20}% | [0-9]{4,20}
      | [A-Za-z]{1,20}(?:\+\+|\#)
    )(?!\w)""",
    re.VERBOSE,
)
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[0-9]{1,3}(?: [0-9]{3})+\b")
_ASKS_WHEN = re.compile(r"\b(when|quand|year|années?|date|decade|century|siècle)\b", re.IGNORECASE)
_ASKS_AMOUNT = re.compile(
    r"\b(how (many|much|long|old|far)|combien|percentage|pourcentage|nombre)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Piece:
    """Search text that a line must hold: one run of characters, or several that are quoted together."""

    parts: tuple[str, ...]
    in_markdown: bool = False
    """Whether marks of emphasis, code and quotation may stand between the parts."""

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """Group 1 ends where the piece does. Only the first part is consumed, so phrases may overlap."""
        first, *others = (re.escape(part.encode()) for part in self.parts)
        gap = _GAP_IN_MARKDOWN if self.in_markdown else _GAP
        return re.compile(first + b"(?=(" + b"".join(gap + part for part in others) + b"))")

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


class Word(NamedTuple):
    typed: str
    """The run of characters that it comes from, as the query has it."""
    text: str
    place: int
    piece: int
    unspaced: bool = False
    literal: bool = False
    """A number or a name whose signs and separators matter: `$1,500`, `2026-03-15`, `C++`."""
    elided: bool = False
    """A letter that stands for a word: `l'`, `'s`, `-t-`."""

    @property
    def shown(self) -> str:
        """As typed, unless it is only a part of what was typed."""
        return self.typed if self.typed.casefold() == self.text else self.text


class Query(NamedTuple):
    pieces: tuple[Piece, ...]
    words: tuple[Word, ...]
    asks_for: Literal["date", "amount"] | None


def parse(query: str) -> Query:
    text = normalise(query)
    words: list[Word] = []
    place = 0
    for piece, typed in enumerate(
        _pieces(_SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", "'"), text))
    ):
        for at, between in enumerate(_LITERAL.split(typed)):
            if at % 2:
                words.append(Word(between.replace("'", " "), between.casefold(), place, piece, literal=True))
                place += len(runs(between))
                continue
            for run, unspaced in runs(between):
                if unspaced:
                    for size in (1, 2):
                        starts = range(len(run) - size + 1)
                        words += [Word(run, run[at : at + size], place + at, piece, True) for at in starts]
                    place += len(run)
                    continue
                elided = len(run) == 1 and (f"{run}'" in typed or f"'{run}" in typed or f"-{run}-" in typed)
                for part in (run,) if run.islower() else humps(run):
                    words.append(Word(run, part.casefold(), place, piece, elided=elided))
                    place += 1
    distinct_parts = dict.fromkeys(tuple(typed.casefold().split()) for typed in _pieces(text))
    return Query(
        tuple(Piece(parts) for parts in distinct_parts if parts),
        tuple(words),
        "date" if _ASKS_WHEN.search(text) else "amount" if _ASKS_AMOUNT.search(text) else None,
    )


def _pieces(text: str) -> list[str]:
    return ["".join(groups) for groups in _PIECE.findall(text)]
