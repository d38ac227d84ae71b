"""What a word is, in a megabyte of text at once and in a query.

A word is a run of letters, digits and marks. `maxRetryCount` is three words and also one. In scripts that
are written without spaces, each character is a word, and so is each pair.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np

from file_search.process.lazy import lazy_regex
from file_search.search.index.arrays import Flags, Ints, distinct, merged, run_starts

SEPARATOR, LETTER, UNSPACED = 1, 2, 3

# Thai and Lao, Myanmar, Khmer, kana, Han, and Hangul, whose words carry their particles.
_UNSPACED = lazy_regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af]"
)
_ASCII_RUNS = lazy_regex("[A-Za-z0-9]+")
_RUNS = lazy_regex(f"{chr(LETTER)}+|{chr(UNSPACED)}+")
_HUMPS = lazy_regex("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

# Filled in as characters are met: classing all of Unicode would take longer than most builds.
_CLASSES = np.zeros(0x110000, np.uint8)


@dataclass(frozen=True)
class Words:
    """Byte spans. The simple words come in text order; a compound stands at its first simple word."""

    starts: Ints
    ends: Ints
    compound_firsts: Ints
    compound_ends: Ints


def character_class(character: str) -> int:
    if unicodedata.category(character)[0] not in "LNM" or "\ufe00" <= character <= "\ufe0f":
        return SEPARATOR
    return UNSPACED if _UNSPACED.match(character) else LETTER


def runs(text: str) -> list[tuple[str, bool]]:
    """The runs of word characters in a short text, each with whether its script is unspaced."""
    if text.isascii():
        return [(run, False) for run in _ASCII_RUNS.findall(text)]
    classes = bytes(map(character_class, text)).decode()
    return [(text[run.start() : run.end()], ord(run[0][0]) == UNSPACED) for run in _RUNS.finditer(classes)]


def humps(word: str) -> list[str]:
    """`parseHTTPHeader` as `parse`, `HTTP`, `Header`."""
    return _HUMPS.split(word)


def find_words(cased: bytes, folded: bytes) -> Words:
    """The words of the two texts that `search_bytes` gives, which end in a separator."""
    codes, with_case = np.frombuffer(folded, np.uint8), np.frombuffer(cased, np.uint8)
    lower = with_case - np.uint8(ord("a")) < 26
    upper = with_case - np.uint8(ord("A")) < 26
    padded = np.zeros(len(codes) + 1, bool)
    in_word = padded[1:]
    np.less(codes - np.uint8(ord("0")), 10, out=in_word)
    in_word |= codes - np.uint8(ord("a")) < 26  # Not the same as `lower | upper`: `ß` folds to `ss`.
    none: Ints = np.empty(0, np.intp)
    single_starts, single_ends = none, none
    if not folded.isascii():
        single_starts, single_ends = _class_the_rest(codes, in_word)
    is_hump = lower[:-3] | (upper[:-3] & lower[2:-1] & lower[3:])
    is_hump &= upper[1:-2]
    cuts = is_hump.nonzero()[0] + 1
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    starts, ends = merged(edges[::2], cuts, single_starts), merged(edges[1::2], cuts, single_ends)

    # A run of words that each follow a hump makes a compound with the word before it.
    after_hump = starts.searchsorted(cuts)
    runs_at = run_starts(after_hump - np.arange(len(cuts)), closed=True).nonzero()[0]
    is_pair = single_ends[:-1] == single_starts[1:]
    firsts = np.concatenate([after_hump[runs_at[:-1]] - 1, starts.searchsorted(single_starts[:-1][is_pair])])
    compound_ends = np.concatenate([ends[after_hump[runs_at[1:] - 1]], single_ends[1:][is_pair]])
    return Words(starts, ends, firsts, compound_ends)


def inside_words(folded: bytes | memoryview, offsets: Ints) -> Flags:
    """Whether each offset of a search text, which ends in a separator, is between two letters or digits."""
    codes = np.frombuffer(folded, np.uint8)
    sides = codes[[offsets - 1, offsets]]
    before_is, after_is = (
        (sides - np.uint8(ord("0")) < 10) | (sides - np.uint8(ord("a")) < 26) | (sides >= 0x80)
    )
    inside: Flags = before_is & after_is
    for at in (inside & (sides >= 0x80).any(0)).nonzero()[0].tolist():
        offset = offsets[at]
        before, after = (
            str(folded[max(start, 0) : start + 4], "utf-8", "ignore") for start in (offset - 4, offset)
        )
        inside[at] = character_class(before[-1]) == character_class(after[0]) == LETTER
    return inside


def _class_the_rest(codes: Ints, in_word: Flags) -> tuple[Ints, Ints]:
    """Mark the letters outside ASCII in `in_word`, and return the spans of unspaced characters."""
    positions = (codes >= 0x80).nonzero()[0]
    high = codes[positions]
    points = np.frombuffer(high.tobytes().decode().encode("utf-32-le"), "<u4")
    for point in distinct(points[_CLASSES.take(points) == 0]).tolist():
        _CLASSES[point] = character_class(chr(point))
    classes = _CLASSES.take(points)
    sizes = 2 + (points >= 0x800).astype(np.intp) + (points >= 0x10000)
    in_word[positions] = (classes == LETTER).repeat(sizes)
    unspaced = classes == UNSPACED
    starts = positions[high >= 0xC0][unspaced]
    return starts, starts + sizes[unspaced]
