"""How much memory indexing will take, told beforehand from a sample of the text.

Prose takes three times its size, a log four or five, and a column of numbers fifteen or more. The costs
below were measured with tracemalloc on such texts.
"""

from collections.abc import Sequence

import numpy as np

from file_search.extract import Document
from file_search.search.index.arrays import slices
from file_search.search.index.batches import BATCH_BYTES, index_text, thread_count

_WORTH_A_SAMPLE_BYTES = 192 * 1024
_SAMPLE_PARTS = 32
_PART_BYTES = 1024
_WORDS_THAT_RETURN = 0.75
_BYTES_A_BYTE = 1.3
_BYTES_A_WORD = 6
_BYTES_A_DISTINCT_WORD = 45
_BYTES_A_PASSAGE = 52
_BYTES_A_BYTE_AT_WORK = 24
"""For the batch that a thread has in hand."""


def peak_bytes(documents: Sequence[Document]) -> int:
    """The most that building a segment takes, the finished segment included."""
    texts = [document.readable or document.text for document in documents]
    size = sum(map(len, texts))
    if size <= _WORTH_A_SAMPLE_BYTES:
        return 2 * _BYTES_A_BYTE_AT_WORK * size
    sample = index_text(_sample(texts))
    words = slices(sample.text, sample.word_starts, sample.word_starts + sample.word_lengths)
    # Codes keep coming, while most of a sample's plain words come back in the rest of a batch.
    distinct = len(words) - _WORDS_THAT_RETURN * sum(map(bytes.isalpha, words))
    cost = (
        _BYTES_A_WORD * len(sample.postings)
        + _BYTES_A_DISTINCT_WORD * distinct
        + _BYTES_A_PASSAGE * len(sample.cuts.offsets)
    )
    at_work = _BYTES_A_BYTE_AT_WORK * min(size, BATCH_BYTES) * thread_count(size // BATCH_BYTES)
    return int(size * (_BYTES_A_BYTE + cost / (_SAMPLE_PARTS * _PART_BYTES))) + at_work


def _sample(texts: Sequence[bytes]) -> bytes:
    """Parts of the texts, at even steps through them all. One may run on from a short text to the next."""
    starts = np.cumsum([0, *map(len, texts)])
    parts = []
    for place in np.linspace(0, starts[-1] - _PART_BYTES, _SAMPLE_PARTS).astype(np.int64).tolist():
        at = int(starts.searchsorted(place, "right")) - 1
        start = place - int(starts[at])
        part = texts[at][start : start + _PART_BYTES]
        while len(part) < _PART_BYTES:
            at += 1
            part += texts[at][: _PART_BYTES - len(part)]
        parts.append(part.decode(errors="ignore"))
    return "\n".join([*parts, ""]).encode()
