"""The words that number a part of a document, in English and French, and one spelling for their numbers.

A heading and a reference meet when their keys are equal: `ARTICLE IV`, `l'article 4` and `4.` have one key.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from file_search.process.lazy import lazy_regex

_SPELLINGS = {
    "section": "section sections sec. § §§",
    "article": "article articles art.",
    "clause": "clause clauses",
    "paragraph": "paragraph paragraphs paragraphe paragraphes subsection subsections",
    "chapter": "chapter chapters chapitre chapitres",
    "part": "part parts partie",
    "item": "item items",
    "title": "title titre titres",
    "exhibit": "exhibit exhibits",
    "schedule": "schedule schedules",
    "annex": "annex annexes annexe annexure",
    "appendix": "appendix appendices appendice",
    "attachment": "attachment attachments",
    "addendum": "addendum",
    "amendment": "amendment avenant avenants",
}
KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
CLAUSES = frozenset({"", "section", "article", "clause", "paragraph"})
"""Kinds that writers use for one another. The empty one is a number that stands alone."""
ATTACHMENTS = frozenset({"exhibit", "schedule", "annex", "appendix", "attachment", "addendum", "amendment"})
"""Kinds that number their own clauses, and may be files of their own."""

_NUMERALS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_IN_WORDS = {word: value for value, word in enumerate(_NUMERALS.split(), 1)} | {"premier": 1}
_ROMAN = {
    "X" * tens + units: 10 * tens + value
    for tens in range(4)
    for value, units in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
    if tens or value
}


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of `words`, the longest first. They share their prefixes, so it fails fast."""
    endings: dict[str, list[str]] = {}
    for word in sorted(set(words)):
        endings.setdefault(word[:1], []).append(word[1:])
    is_optional = endings.pop("", None)
    branches = [re.escape(first) + any_of(rest) for first, rest in endings.items()]
    if is_optional and branches:
        branches.append("")
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else "".join(branches)


_SPELT = any_of([spell(word) for word in _IN_WORDS for spell in (str.title, str.upper)] + ["premier"])
NUMBER_SIGN = r"(?:[Nn][°ºoO]s?\.?|\#)"
NUMBER = (
    r"(?>(?>\d{1,4}|[IVX]{1,7}|[A-Z])(?>(?:[.-]\d{1,4}){0,5})(?:er|ER|(?<=\d)[A-Za-z](?!\w))?"
    rf"(?:[ \xa0](?:bis|ter)\b)?(?!\w)|{_SPELT}(?![\w-]))"
)
_PIECE = lazy_regex(r"(\d+|I(?=er|ER)|[^\W\d]+)(?:er|ER)?")


class Label(NamedTuple):
    kind: str
    parts: tuple[int, ...]
    """4.2 is (4, 2), as is 4.02, and IV is (4,)."""
    key: str


@lru_cache(maxsize=4096)
def label_of(word: str | None, number: str) -> Label:
    """The label that `word`, one of KINDS in any case or None, makes with `number`, which fits NUMBER."""
    kind = KINDS[word.lower()] if word else ""
    if kind not in ATTACHMENTS:  # Section 4.2(b) is in 4.2, but Schedule 4.2(b) is not Schedule 4.2(a).
        number = number.partition("(")[0]
    pieces: Sequence[int | str]
    if number.replace(".", "").isdecimal():
        pieces = parts = tuple(map(int, number.split(".")))
    else:
        pieces = [
            int(piece)
            if piece.isdecimal()
            else _ROMAN.get(piece) or _IN_WORDS.get(piece.lower(), piece.lower())
            for piece in _PIECE.findall(number)
        ]
        parts = tuple([piece for piece in pieces if isinstance(piece, int)])
    if len(pieces) == 2 and pieces[1] == 0:
        pieces, parts = pieces[:1], parts[:-1]
    return Label(kind, parts, f"{'' if kind in CLAUSES else kind} {'.'.join(map(str, pieces))}")


_LEADING = lazy_regex(
    rf"""[\s*_]*+(?:(?P<word>(?ai:{any_of(KINDS)}))[\s_-]*+(?:{NUMBER_SIGN}[\s_]*+)?
    ["“']?(?<![a-zA-Z])(?P<number>{NUMBER}(?:\([a-z]\))?)["”']?
    |(?P<bare>\d{{1,3}}(?:\.\d{{1,3}}){{0,5}}|[IVX]{{1,7}}(?=[.)]))[.)]?(?=\s|$))""",
    re.VERBOSE,
)


def leading_label(text: str) -> tuple[Label, int] | None:
    """The label that a heading or a title starts with, and where it ends."""
    if match := _LEADING.match(text):
        return label_of(match["word"], match["number"] or match["bare"]), match.end()
    return None
