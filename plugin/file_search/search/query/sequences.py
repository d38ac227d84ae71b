"""One word of a query that the files write as several: `1,500`, `2026-03-15`, `C++`, `wifi` for `Wi-Fi`.

The postings tell where the words stand in a row, and only those passages are read for what lies between.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat

import numpy as np

from file_search.search.index.arrays import Flags, Ints, among
from file_search.search.index.building import Tables
from file_search.search.index.passages import PLACE_BITS
from file_search.search.index.vocabulary import Vocabulary

_AMOUNT = re.compile(r"(\d{4,}|\d{1,3}([.,'])\d{3}(?:\2\d{3})*)(?:[.,](\d{1,2}))?")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_GROUPING = "[,.' ]"
_MAX_PARTS = 5
_LONG_PART = 3


def is_amount(literal: str) -> bool:
    """Surely one number. `404'500` is how a query's `404 500` arrives, and may be two."""
    return "'" not in literal and _AMOUNT.fullmatch(bare(literal)) is not None


def bare(literal: str) -> str:
    """Without its currency, percent or plus signs, or the `v` of a version."""
    core = literal.strip("$€£%+#")
    return core[1:] if core[0] == "v" and core[1:2].isdigit() else core


def find_literal(tables: Tables, literal: str) -> tuple[Ints, Ints]:
    """Postings of `literal` just as it is typed, and of other ways to write it, its signs aside."""
    if literal.isdigit():  # A word of the vocabulary, often a frequent one: no passage need be read.
        (words, _), (groups, pattern) = _spellings(literal)
        return _in_a_row(tables, words), _verified(tables, _in_a_row(tables, groups), pattern)
    found = [
        _verified(tables, _in_a_row(tables, words), pattern) for words, pattern in _spellings(bare(literal))
    ]
    postings = np.concatenate(found)
    is_exact = _holds(tables, postings, rf"(?<![a-z0-9]){re.escape(literal)}(?![0-9+#])")
    return postings[is_exact], postings[~is_exact]


def find_parted(tables: Tables, joined: str, *, at_length: bool) -> Ints:
    """Postings of `joined` written in parts. Short parts count only with no space between: not `a go`.

    Without `at_length`, only two parts are tried.
    """
    splits = _splits(tables.vocabulary, joined, _MAX_PARTS if at_length else 2)
    for parts in (*islice(splits, 8), *([list(joined)] if 1 < len(joined) <= _MAX_PARTS else [])):
        postings = _in_a_row(tables, parts)
        if len(postings) and (min(map(len, parts)) < _LONG_PART or not at_length):
            postings = _verified(tables, postings, "[-_.]?".join(parts))
        if len(postings):
            return postings
    return tables.postings[:0]


def _splits(vocabulary: Vocabulary, joined: str, most: int, shortest: int = 1) -> Iterator[list[str]]:
    """The ways to cut `joined` into at most `most` known words. Only the first may be a single letter."""
    sizes = range(len(joined) - 2, shortest - 1, -1)
    heads = (joined[:size] for size in sizes if vocabulary.find(joined[:size]) is not None)
    # Trying every beginning would take exponential time on a file of `aa aaa aaaa`.
    for head in islice(heads, 3):
        rest = joined[len(head) :]
        if vocabulary.find(rest) is not None:
            yield [head, rest]
        if most > 2:
            yield from ([head, *others] for others in _splits(vocabulary, rest, most - 1, 2))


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


def _in_a_row(tables: Tables, words: Sequence[str]) -> Ints:
    """The postings of the first of `words` where the others follow it."""
    lists = []
    for at, word in enumerate(words):
        numbers = [tables.vocabulary.find(word)]
        if word.isdigit() and len(words) > 1:  # Also as in `03`, `v2` and the `15T09` of a timestamp.
            numbers += [tables.vocabulary.find(f"0{word}"), tables.vocabulary.find(f"v{word}")]
            numbers += tables.vocabulary.containing(f"{word}t").tolist() if at == 2 else []
        if not (known := [tables.occurrences(number) for number in numbers if number is not None]):
            return tables.postings[:0]
        lists.append(np.concatenate(known, dtype=np.int64) - at)
    postings, *others = sorted(lists, key=len)
    for other in others:
        postings = postings[among(postings, np.sort(other))]
    return postings


def _verified(tables: Tables, postings: Ints, pattern: str) -> Ints:
    return postings[_holds(tables, postings, pattern)]


def _holds(tables: Tables, postings: Ints, pattern: str) -> Flags:
    """Whether each posting's passage has `pattern`."""
    if not len(postings):
        return np.zeros(0, bool)
    passages, offsets = postings >> PLACE_BITS, tables.passages.offsets
    # A sign such as `$` may stand at the end of the passage before.
    starts, ends = np.maximum(offsets[passages] - 3, 0).tolist(), offsets[passages + 1].tolist()
    found = map(re.compile(pattern.encode()).search, repeat(tables.text), starts, ends)
    return np.fromiter(map(bool, found), bool, len(postings))
