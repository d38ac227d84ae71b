"""A line's template: a hash that is equal for lines that differ only in numbers, ids and times.

It sums a hash of each of the line's other words, and of its rank among them.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from file_search.search.index.arrays import PADDING, Ints, among, eight_bytes, group_of
from file_search.search.index.boundaries import Boundaries
from file_search.text.dates import ENGLISH, FRENCH, MONTHS

_TIME_WORDS = [
    *MONTHS,
    *FRENCH.months,
    *FRENCH.short_months,
    *ENGLISH.days,
    *ENGLISH.short_days,
    *FRENCH.days,
    "am",
    "pm",
]
_TIME_HEADS = np.sort(np.array([word.lower().encode() for word in _TIME_WORDS], "S8").view("<u8"))
"""The first eight bytes of each, as `eight_bytes` gives them."""
_MAX_WORD_BYTES = 64
_DIGIT, _HEX_LETTER, _OTHER_LETTER = 1, 2, 4
_KINDS = np.zeros(256, np.uint8)
_KINDS[ord("0") : ord("9") + 1], _KINDS[ord("a") : ord("g")] = _DIGIT, _HEX_LETTER
_KINDS[ord("g") : ord("z") + 1] = _KINDS[0x80:] = _OTHER_LETTER


def line_templates(text: bytes, batch_starts: Ints, boundaries: Boundaries) -> NDArray[np.uint64]:
    """By line. `text` is a segment's search text."""
    templates = np.zeros(len(boundaries.lines), np.uint64)
    for start, end in pairwise(batch_starts.tolist()):
        starts, hashes = _constant_words(text[start:end] + PADDING)
        lines = boundaries.lines.take(group_of(boundaries.offsets, starts + start))
        ranks = np.arange(len(lines)) - lines.searchsorted(lines)
        np.add.at(templates, lines, scrambled(hashes) * (2 * ranks + 1).view(np.uint64))
    return templates


def _constant_words(text: bytes) -> tuple[Ints, NDArray[np.uint64]]:
    """Where each starts, and its hash. Search text has no capitals, so an id in mixed case is one word."""
    kinds = np.frombuffer(text.translate(_KINDS.tobytes()), np.uint8)
    starts, ends = np.diff(kinds > 0, prepend=False).nonzero()[0].reshape(-1, 2).T
    kinds = np.bitwise_or.reduceat(kinds, starts)
    sizes = ends - starts
    # A group of a UUID or a hash may happen to have no digit. `bad` and `added` are words.
    is_id = (kinds & _DIGIT > 0) | ((kinds == _HEX_LETTER) & ((sizes == 4) | (sizes > 5)))
    kept = (~is_id).nonzero()[0]
    starts, sizes = starts.take(kept), sizes.take(kept)
    hashes = eight_bytes(text, starts, sizes)
    is_kept = ~among(hashes, _TIME_HEADS)
    for step in range(8, min(sizes.max(initial=0), _MAX_WORD_BYTES), 8):
        long = (sizes > step).nonzero()[0]
        hashes[long] = scrambled(hashes[long]) + eight_bytes(text, starts[long] + step, sizes[long] - step)
    return starts[is_kept], hashes[is_kept]


def scrambled(numbers: Ints) -> NDArray[np.uint64]:
    """Hashes that can be summed: SplitMix64's mixing step."""
    hashes: NDArray[np.uint64] = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= np.uint64(multiplier)
    hashes ^= hashes >> np.uint64(31)
    return hashes
