"""Brings equal words together without making a Python object of each.

A word is known exactly by two numbers: its first eight bytes, and its next eight or, if it is longer still,
the identity of all that follows, found the same way. One sort of their hashes groups them. Different words
that share a hash are then told apart by the numbers themselves, so a collision costs time and never a wrong
match.
"""

import numpy as np
from numpy.typing import NDArray

from file_search.process import deadlines
from file_search.search.index.arrays import Flags, Ints, among, eight_bytes, gaps, run_starts, slices

_HEAD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TAIL_MULTIPLIER = np.uint64(0xC2B2AE3D27D4EB4F)
_NOT_TEXT = np.uint64(0xFF << 56)  # No byte of UTF-8 is FF.
# For a handful of tails, or very long ones, a dict is faster than another round of sorting.
_FEW = 150
_MAX_DEPTH = 8


def group(text: bytes, starts: Ints, lengths: Ints, depth: int = 0) -> tuple[Ints, Ints]:
    """An order of the spans in which equal ones are adjacent, and where in it each group starts."""
    heads = eight_bytes(text, starts, lengths)
    keys = heads * _HEAD_MULTIPLIER
    tails = np.zeros(len(starts), np.uint64)
    long = (lengths > 8).nonzero()[0]
    if len(long):
        tails[long] = own = _tails(text, starts.take(long) + 8, lengths.take(long) - 8, depth)
        keys[long] += own * _TAIL_MULTIPLIER

    # Sorting hash and position as one number is several times faster than an argsort. With 001 as their
    # top bits they are also ordinary positive floats, in the same order, which AVX2 sorts faster still.
    keys >>= np.uint64(3)
    keys |= np.uint64(1 << 61)
    position_mask = np.uint64((1 << len(starts).bit_length()) - 1)
    keys &= ~position_mask
    keys |= np.arange(len(starts), dtype=np.uint64)
    deadlines.check()
    keys.view(np.float64).sort()
    deadlines.check()
    order = (keys & position_mask).view(np.int64)
    keys &= ~position_mask

    is_first = _differs(heads, tails, order)
    if np.count_nonzero(is_first) != np.count_nonzero(run_starts(keys)):
        shared = among(keys, keys[is_first & ~run_starts(keys)]).nonzero()[0]
        members = order[shared]
        order[shared] = members[np.lexsort((tails[members], heads[members], keys[shared]))]
        is_first = _differs(heads, tails, order)
    return order, is_first.nonzero()[0]


def _tails(text: bytes, starts: Ints, lengths: Ints, depth: int) -> NDArray[np.uint64]:
    tails = eight_bytes(text, starts, lengths)
    long = (lengths > 8).nonzero()[0]
    tails[long] = _identify(text, starts[long], lengths[long], depth + 1).astype(np.uint64) | _NOT_TEXT
    return tails


def _differs(heads: Ints, tails: Ints, order: Ints) -> Flags:
    return run_starts(heads.take(order)) | run_starts(tails.take(order))


def _identify(text: bytes, starts: Ints, lengths: Ints, depth: int) -> Ints:
    """A number for each span, equal where the spans are."""
    if len(starts) < _FEW or depth > _MAX_DEPTH:
        seen: dict[bytes, int] = {}
        spans = slices(text, starts, starts + lengths)
        return np.fromiter(map(seen.setdefault, spans, range(len(spans))), np.int64, len(spans))
    order, firsts = group(text, starts, lengths, depth)
    numbers = np.empty(len(starts), np.int64)
    numbers[order] = np.arange(len(firsts)).repeat(gaps(firsts, len(order)))
    return numbers
