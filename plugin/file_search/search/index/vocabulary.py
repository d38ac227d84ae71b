"""The distinct words of an index, and the look-ups over them: exact, by prefix, by substring, by typo.

Words are numbered in the order of their first eight unaccented bytes and held as one string of bytes, since
a log can have a million of them. Words with a digit come last and match only as they are written: 2024 is
no misspelling of 2025.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from file_search.process import deadlines
from file_search.search.index.arrays import PADDING, Ints, as_lines, compact, distinct, eight_bytes
from file_search.text.folding import unaccent, unaccented_bytes

_CODE_MARK = b"\xff"  # Sorts after every byte of UTF-8.
_DIGITS = frozenset("0123456789")
MAX_WORD_CHARACTERS = 48
"""Anything longer is data rather than a word, and has no other forms."""
_MAX_WORD_BYTES = 4 * MAX_WORD_CHARACTERS
# After this many occurrences of a substring, numpy finds the rest faster than a loop.
_FEW_OCCURRENCES = 64


class WordList:
    """Words end to end, each between two line ends."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.bounds: Ints = compact((np.frombuffer(self.text, np.uint8) == 10).nonzero()[0])
        self.at = self.bounds.data  # Indexing a memoryview gives plain integers, and quickly.

    @property
    def nbytes(self) -> int:
        return len(self.text) + self.bounds.nbytes

    def __getitem__(self, number: int) -> str:
        return self.text[self.at[number] + 1 : self.at[number + 1]].decode()

    def reordered(self, order: Ints) -> "WordList":
        return WordList(as_lines(self.text, self.bounds[order] + 1, np.diff(self.bounds)[order] - 1))

    def between(self, first: int, end: int) -> list[str]:
        return self.text[self.at[first] + 1 : self.at[end]].decode().split("\n") if end > first else []


class Vocabulary:
    def __init__(self, spelled: WordList, unaccented: WordList, keys: Ints) -> None:
        self._spelled = spelled
        self._unaccented = unaccented
        self._keys = keys.data
        self.word_count = bisect_left(self._keys, _key(_CODE_MARK))
        """Of the words without a digit."""

        # For typos: the words by length, each with the set of its letters.
        text = unaccented.text[: unaccented.at[self.word_count]]
        points = np.frombuffer(text.decode().encode("utf-32-le"), "<u4")
        starts = (points == 10).nonzero()[0]
        bits = np.uint32(1) << (points & 31)
        bits[starts] = 0
        lengths = np.minimum(np.diff(starts, append=len(points)) - 1, 255).astype(np.uint8)
        self._by_length = lengths.argsort(kind="stable").astype(np.int32)
        self._length_starts: list[int] = lengths[self._by_length].searchsorted(np.arange(257)).tolist()
        self._letters = np.bitwise_or.reduceat(bits, starts)[self._by_length]

    @property
    def nbytes(self) -> int:
        lists = sum(words.nbytes for words in {self._spelled, self._unaccented})
        arrays = (self._keys, self._by_length, self._letters)
        return int(10_000 + lists + sum(array.nbytes for array in arrays))

    def to_arrays(self) -> dict[str, Ints]:
        """What `from_arrays` needs. The rest is quicker to work out again than to store."""
        other = b"" if self._unaccented is self._spelled else self._unaccented.text
        return {
            "spelled": np.frombuffer(self._spelled.text, np.uint8),
            "unaccented": np.frombuffer(other, np.uint8),
            "keys": np.asarray(self._keys),
        }

    @staticmethod
    def from_arrays(arrays: Mapping[str, Ints]) -> "Vocabulary":
        spelled, other = WordList(arrays["spelled"].tobytes()), arrays["unaccented"].tobytes()
        return Vocabulary(spelled, WordList(other) if other else spelled, arrays["keys"])

    def __getitem__(self, word: int) -> str:
        return self._spelled[word]

    def find(self, spelling: str) -> int | None:
        """The number of the word that is spelt just so."""
        keys, key = self._keys, _key_of(spelling)
        first = bisect_left(keys, key)
        if first == len(keys) or keys[first] != key:
            return None
        end = first + 1
        if end < len(keys) and keys[end] == key:
            end = bisect_right(keys, key, end)
        bounds = self._spelled.at
        found = self._spelled.text.find(f"\n{spelling}\n".encode(), bounds[first], bounds[end] + 1)
        return None if found < 0 else bisect_left(bounds, found, first, end)

    def starting_with(self, prefix: str) -> dict[str, str]:
        """The words that share the first 8 bytes of `prefix`, each with its unaccented spelling."""
        start = prefix.encode()
        first = bisect_left(self._keys, _key(start))
        end = bisect_right(self._keys, _key(start + _CODE_MARK * 8), first, self.word_count)
        return dict(zip(self._spelled.between(first, end), self._unaccented.between(first, end), strict=True))

    def containing(self, part: str, *, unaccented: bool = False) -> Ints:
        """The words that have `part` in their spelling, or in their unaccented spelling."""
        words = self._unaccented if unaccented else self._spelled
        text, needle = words.text, part.encode()
        found: list[int] = []
        position = text.find(needle)
        while position >= 0 and len(found) < _FEW_OCCURRENCES:
            found.append(position)
            position = text.find(needle, text.find(b"\n", position))
        if position < 0:
            return words.bounds.searchsorted(np.array(found, words.bounds.dtype)) - 1
        codes = np.frombuffer(text, np.uint8)
        positions = (codes[: len(codes) - len(needle)] == needle[0]).nonzero()[0]
        for step, code in enumerate(needle[1:], 1):
            deadlines.check()
            positions = positions[codes[positions + step] == code]
        deadlines.check()
        return distinct(words.bounds.searchsorted(positions) - 1)

    def matching(self, pattern: re.Pattern[bytes]) -> list[int]:
        """The words without a digit in whose unaccented spelling `pattern` is found."""
        words = self._unaccented
        starts = [match.start() for match in pattern.finditer(words.text, 0, words.at[self.word_count] + 1)]
        numbers: list[int] = distinct(words.bounds.searchsorted(starts) - 1).tolist()
        return numbers

    def within(self, unaccented: str, edits: int) -> dict[str, str]:
        """The words at most `edits` typing slips away, each with its unaccented spelling."""
        first = self._length_starts[max(len(unaccented) - edits, 1)]
        end = self._length_starts[len(unaccented) + edits + 1]
        ours = np.uint32(sum({1 << (ord(character) & 31) for character in unaccented}))
        # A slip adds one letter to the set and removes one, at most. Few words pass these tests.
        differences = self._letters[first:end] ^ ours
        near = (np.bitwise_count(differences) <= 2 * edits).nonzero()[0]
        lost, gained = np.bitwise_count(differences[near] & np.array([[ours], [~ours]]))
        numbers = self._by_length[first:end].take(near[np.maximum(lost, gained) <= edits]).tolist()
        text, at = self._unaccented.text, self._unaccented.at
        spellings = b"".join([text[at[number] : at[number + 1]] for number in numbers]).decode().split("\n")
        found = process.extract(
            unaccented, spellings[1:], scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        return {self._spelled[numbers[position]]: spelling for spelling, _, position in found}


def is_code(spelling: str) -> bool:
    return not _DIGITS.isdisjoint(spelling)


def arrange(text: bytes, starts: Ints, lengths: Ints) -> tuple[Vocabulary, Ints]:
    """The vocabulary of these distinct spans of `text`, and for each of its numbers the span's position."""
    spelled = unaccented = WordList(as_lines(text, starts, lengths))
    if (bare := unaccented_bytes(spelled.text)) != spelled.text:
        unaccented = WordList(bare)
    deadlines.check()
    sizes = np.diff(unaccented.bounds) - 1
    keys = eight_bytes(unaccented.text + PADDING, unaccented.bounds[:-1] + 1, sizes).byteswap()
    is_digit = np.frombuffer(unaccented.text, np.uint8) - np.uint8(ord("0")) < 10
    codes = np.logical_or.reduceat(is_digit, unaccented.bounds[:-1]) | (sizes > _MAX_WORD_BYTES)
    keys[codes] = keys[codes] >> np.uint64(8) | np.uint64(_key(_CODE_MARK))
    deadlines.check()
    ranking = keys.argsort()
    deadlines.check()
    ordered = spelled.reordered(ranking)
    unaccented_ordered = ordered if unaccented is spelled else unaccented.reordered(ranking)
    deadlines.check()
    return Vocabulary(ordered, unaccented_ordered, keys[ranking]), ranking


def _key_of(spelling: str) -> int:
    unaccented = unaccent(spelling).encode()
    is_word = (unaccented.isalpha() or not is_code(spelling)) and len(unaccented) <= _MAX_WORD_BYTES
    return _key(unaccented if is_word else _CODE_MARK + unaccented)


def _key(start: bytes) -> int:
    return int.from_bytes(start[:8].ljust(8, b"\0"))
