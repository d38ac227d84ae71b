"""A query taken apart: the pieces that `keyword` seeks, and the words that are ranked."""

import re
from typing import Literal, NamedTuple

from file_search.search.language.words import humps, runs
from file_search.search.query.phrases import Piece
from file_search.text.folding import fold_case, normalise

_PIECE = re.compile(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»|(\S+)')
_LITERAL = re.compile(
    r"""(?<!\w)(
        [$€£]?v?[0-9]{1,20}(?:[-.,:/'][0-9]{1,20}){1,7}%?   # $1,500.00  v2.4.1  2026-03-15
      | [$€£][0-9]{1,20} | [0-9]{1,20}% | [0-9]{4,20}       # $29  15%  1500
      | [A-Za-z]{1,20}(?:\+\+|\#)                           # C++  F#
    )(?!\w)""",
    re.VERBOSE,
)
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[0-9]{1,3}(?: [0-9]{3}){1,6}\b")
_PHONE = re.compile(
    r"""(?<![\w.+-])(?:
        (?: \+[0-9]{1,3} (?:\ ?\(0\))? | 0[0-9]{1,4} | \([0-9]{2,4}\) )   # +33, 01 or (555), then groups
        (?: [ .-]? \([0-9]{1,4}\) )? (?: [ .-]?[0-9] ){6,12}
      | [0-9]{3} [.-] [0-9]{3} [.-] [0-9]{4}                             # 555-010-4567
    )(?![\w-]|[.:][0-9])""",
    re.VERBOSE,
)
MIN_PHONE_DIGITS = 9
_ASKS_WHEN = re.compile(r"\b(when|quand|year|années?|date|decade|century|siècle)\b", re.IGNORECASE)
_ASKS_AMOUNT = re.compile(
    r"\b(how (many|much|long|old|far)|combien|percentage|pourcentage|nombre)\b", re.IGNORECASE
)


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
        return self.typed if fold_case(self.typed) == self.text else self.text


class Query(NamedTuple):
    pieces: tuple[Piece, ...]
    words: tuple[Word, ...]
    asks_for: Literal["date", "amount"] | None

    @property
    def phrases(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece.is_phrase)


def parse(query: str) -> Query:
    text = normalise(query)
    words: list[Word] = []
    place = 0
    phones = {digits: typed for typed in _PHONE.findall(text) if (digits := _phone_digits(typed)) != typed}
    joined = _PHONE.sub(lambda number: _phone_digits(number[0]), text)
    joined = _SPACED_THOUSANDS.sub(lambda number: number[0].replace(" ", "'"), joined)
    for piece, typed in enumerate(_pieces(joined)):
        for at, between in enumerate(_LITERAL.split(typed)):
            if at % 2:
                shown = phones.get(between) or between.replace("'", " ")
                words.append(Word(shown, fold_case(between), place, piece, literal=True))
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
                    words.append(Word(run, fold_case(part), place, piece, elided=elided))
                    place += 1
    distinct_parts = dict.fromkeys(tuple(fold_case(typed).split()) for typed in _pieces(text))
    return Query(
        tuple(Piece(parts) for parts in distinct_parts if parts),
        tuple(words),
        "date" if _ASKS_WHEN.search(text) else "amount" if _ASKS_AMOUNT.search(text) else None,
    )


def _phone_digits(typed: str) -> str:
    """`01 99 00 45 67` as one number. What is too short for a phone's, such as a date, stays as it is."""
    digits = re.sub("[^0-9]", "", typed.replace("(0)", ""))
    return digits if len(digits) >= MIN_PHONE_DIGITS else typed


def _pieces(text: str) -> list[str]:
    return ["".join(groups) for groups in _PIECE.findall(text)]
