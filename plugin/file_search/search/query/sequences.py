"""One word of a query that the files write as several: `1,500`, `2026-03-15`, `C++`, `wifi` for `Wi-Fi`.

The postings tell where the words stand in a row, and only those passages are read for what lies between.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from file_search.search.index.arrays import Flags, Ints, among, distinct
from file_search.search.index.cutting import PLACE_BITS
from file_search.search.index.selection import Selection
from file_search.search.query.parsing import MIN_PHONE_DIGITS
from file_search.search.query.variants import spelt

_AMOUNT = re.compile(r"(\d{4,}|\d{1,3}([.,'])\d{3}(?:\2\d{3})*)(?:[.,](\d{1,2}))?")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_GROUPING = "[,.' ]"
_MAX_PARTS = 5
_LONG_PART = 3
_NONE = np.empty(0, np.int64)


def is_amount(literal: str) -> bool:
    """Surely one number. `404'500` is how a query's `404 500` arrives, and may be two."""
    return "'" not in literal and _AMOUNT.fullmatch(bare(literal)) is not None


def bare(literal: str) -> str:
    """Without its currency, percent or plus signs, or the `v` of a version."""
    core = literal.strip("$€£%+#")
    return core[1:] if core[0] == "v" and core[1:2].isdigit() else core


def find_literal(selection: Selection, literal: str) -> tuple[Ints, Ints]:
    """Postings of `literal` just as it is typed, and of other ways to write it, its signs aside."""
    if literal.isdigit():  # A word of the vocabulary, often a frequent one: no passage need be read.
        (words, _), (groups, pattern) = _spellings(literal)
        grouped = _verified(selection, in_a_row(selection, groups), pattern)
        if len(literal) >= MIN_PHONE_DIGITS:
            grouped = distinct(np.concatenate([grouped, _find_phone(selection, literal)]))
        return in_a_row(selection, words), grouped
    found = [
        _verified(selection, in_a_row(selection, words), pattern)
        for words, pattern in _spellings(bare(literal))
    ]
    postings = np.concatenate(found)
    is_exact = _holds(selection, postings, rf"(?<![a-z0-9]){re.escape(literal)}(?![0-9+#])")
    return postings[is_exact], postings[~is_exact]


def find_parted(selection: Selection, joined: str, *, at_length: bool) -> Ints:
    """Postings of `joined` written in parts. Short parts count only with no space between: not `a go`.

    Without `at_length`, only two parts are tried.
    """
    splits = _splits(selection, joined, _MAX_PARTS if at_length else 2)
    for parts in (*islice(splits, 8), *([list(joined)] if 1 < len(joined) <= _MAX_PARTS else [])):
        postings = in_a_row(selection, parts)
        if len(postings) and (min(map(len, parts)) < _LONG_PART or not at_length):
            postings = _verified(selection, postings, "[-_.]?".join(parts))
        if len(postings):
            return postings
    return _NONE


def _splits(selection: Selection, joined: str, most: int, shortest: int = 1) -> Iterator[list[str]]:
    """The ways to cut `joined` into at most `most` known words. Only the first may be a single letter."""
    sizes = range(len(joined) - 2, shortest - 1, -1)
    heads = (joined[:size] for size in sizes if selection.holds(joined[:size]))
    # Trying every beginning would take exponential time on a file of `aa aaa aaaa`.
    for head in islice(heads, 3):
        rest = joined[len(head) :]
        if selection.holds(rest):
            yield [head, rest]
        if most > 2:
            yield from ([head, *others] for others in _splits(selection, rest, most - 1, 2))


def _spellings(core: str) -> Iterator[tuple[list[str], str]]:
    """Each way to write it: the words that must stand in a row, and the pattern of the whole."""
    if amount := _AMOUNT.fullmatch(core):
        digits = re.sub("[.,']", "", amount[1])
        groups = [group[::-1] for group in re.findall(".{1,3}", digits[::-1])][::-1]
        cents = f"[.,]{amount[3].rstrip('0')}0?" if (amount[3] or "").strip("0") else ""
        yield [digits], rf"{digits}{cents}(?![0-9])"
        yield (
            groups,
            rf"(?<![0-9])(?<![0-9][,.']){_GROUPING.join(groups)}{cents}(?![0-9]|{_GROUPING}[0-9]{{3}}\b)",
        )
    elif _DATE.fullmatch(core):
        parts = [part.lstrip("0") or "0" for part in re.split("[-/.]", core)]
        for ordered in (parts, parts[::-1]):
            yield ordered, "[-/.]".join(f"0?{part}" for part in ordered)
    else:
        pattern = re.sub(r"\\\.|,", "[.,]", re.escape(core))
        yield re.split("[-.,:/']", core), rf"(?<![0-9]\.){pattern}"


def _find_phone(selection: Selection, digits: str) -> Ints:
    """Postings of the number in any groups, and with a country's code in place of its 0, or the reverse."""
    national = [f"0{digits[size:]}" for size in (1, 2, 3) if len(digits) - size >= MIN_PHONE_DIGITS]
    found = [find_grouped(selection, number) for number in (digits, *(() if digits[0] == "0" else national))]
    if digits[0] == "0":
        rest = digits[1:]
        glued = spelt(selection, lambda vocabulary: vocabulary.containing(rest))
        postings = np.concatenate([_in_any_groups(selection, rest), *map(selection.postings, glued)])
        found.append(
            _verified(selection, postings, r"\+[0-9]{1,3}[ .-]?(?:\(0\) ?)?" + _grouped_pattern(rest))
        )
    return np.concatenate(found)


def find_grouped(selection: Selection, code: str) -> Ints:
    """Postings of a code of letters and digits that is printed in groups, as an IBAN is."""
    return _verified(selection, _in_any_groups(selection, code), _grouped_pattern(code))


def _grouped_pattern(code: str) -> str:
    return "[ .()-]{0,2}".join(code) + "(?![0-9])"


def _in_any_groups(selection: Selection, digits: str) -> Ints:
    """The postings of the first of some words in a row that spell `digits` together."""
    # For each end of `digits`, the postings from which the words in a row spell it.
    spelling_from: dict[int, Ints] = {}
    for start in reversed(range(len(digits))):
        lists = [selection.postings(digits[start:])]
        for end, following in spelling_from.items():
            postings = selection.postings(digits[start:end])
            lists.append(postings[among(postings + 1, following)])
        if len(found := distinct(np.concatenate(lists))):
            spelling_from[start] = found
    return spelling_from.get(0, _NONE)


def in_a_row(selection: Selection, words: Sequence[str]) -> Ints:
    """The postings of the first of `words` where the others follow it."""
    places = []
    for at, word in enumerate(words):
        spellings = [word]
        if word.isdigit() and len(words) > 1:  # Also as in `03`, `v2` and the `15T09` of a timestamp.
            spellings += [f"0{word}", f"v{word}", *(_timestamps(selection, word) if at == 2 else ())]
        if not (count := sum(map(selection.count, spellings))):
            return _NONE
        places.append((count, at, spellings))
    # The rarest first: most guesses end before the postings of a frequent word are read.
    postings = None
    for _, at, spellings in sorted(places):
        own = np.concatenate(list(map(selection.postings, spellings))) - at
        # A stable sort is quick on what is nearly in order.
        postings = own if postings is None else postings[among(postings, np.sort(own, kind="stable"))]
        if not len(postings):
            break
    return _NONE if postings is None else postings


def _timestamps(selection: Selection, day: str) -> list[str]:
    return spelt(selection, lambda vocabulary: vocabulary.containing(f"{day}t")) if len(day) <= 2 else []


def _verified(selection: Selection, postings: Ints, pattern: str) -> Ints:
    return postings[_holds(selection, postings, pattern)]


def _holds(selection: Selection, postings: Ints, pattern: str) -> Flags:
    """Whether each posting's passage has `pattern`."""
    if not len(postings):
        return np.zeros(0, bool)
    # A sign such as `$` may stand at the end of the passage before.
    return selection.have(postings >> PLACE_BITS, re.compile(pattern.encode()), margin=3)
