"""A line's template: a hash that is equal for lines that differ only in numbers, ids and times.

It sums a hash of each of the line's other words and its place, so the postings give it without reading the
text. Templates compare only within a segment.
"""

import re

import numpy as np
from numpy.typing import NDArray

from file_search.search.index.arrays import Ints, blocks, group_of
from file_search.search.index.cutting import MAX_WORDS, PLACE_BITS
from file_search.search.index.vocabulary import Vocabulary
from file_search.text.dates import ENGLISH, FRENCH, MONTHS

_TIME_WORDS = [*MONTHS, *ENGLISH.days, *ENGLISH.short_days, *FRENCH.days, "am", "pm"]
# A part of a time, or a group of a UUID or a hash that happens to have no digit.
_VARIABLE = re.compile(rf"(?<=\n)(?:{'|'.join(_TIME_WORDS).lower()}|[a-f]{{4}}|[a-f]{{7,}})(?=\n)".encode())


def line_templates(vocabulary: Vocabulary, postings: Ints, starts: Ints, lines: Ints) -> NDArray[np.uint64]:
    """By line. `starts` has where each word's postings start, and `lines` the line of each passage."""
    is_kept = np.ones(vocabulary.word_count, bool)  # Words with a digit come after these.
    is_kept[vocabulary.matching(_VARIABLE)] = False
    templates = np.zeros(len(lines), np.uint64)
    for block in blocks(int(starts[vocabulary.word_count])):
        own, words = postings[block], group_of(starts, np.arange(block.start, block.stop))
        hashes = scrambled(words << PLACE_BITS | own & MAX_WORDS - 1) * is_kept.take(words)
        np.add.at(templates, lines.take(own >> PLACE_BITS), hashes)
    return templates


def scrambled(numbers: Ints) -> NDArray[np.uint64]:
    """Hashes that can be summed: SplitMix64's mixing step."""
    hashes: NDArray[np.uint64] = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= np.uint64(multiplier)
    hashes ^= hashes >> np.uint64(31)
    return hashes
