"""Builds an index's arrays: batches of text are indexed apart, on several threads, then merged.

A batch is small enough for its temporary arrays to stay in the processor's cache, which also bounds the
memory that building takes. numpy releases the GIL, so threads help.
"""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from file_search.extract import Document
from file_search.search.index.arrays import PADDING, Ints, compact, gaps, ranges
from file_search.search.index.interning import group
from file_search.search.index.passages import PLACE_BITS, RECORD_BREAK, Cuts, Passages, cut
from file_search.search.index.vocabulary import Vocabulary, arrange
from file_search.search.text.folding import search_bytes
from file_search.search.text.words import find_words

_MAX_BATCH_BYTES = 256 * 1024
_MIN_BATCH_BYTES = 96 * 1024
_MAX_THREADS = 4
_MIN_BATCHES_A_THREAD = 8
# Where a very long line may be cut: after a character that ends a word and that no mark composes with.
_SAFE_CUT = re.compile(rb"[\n !-/:;?@\[-`{-~]|\xe3\x80[\x81\x82]")

_Part: TypeAlias = tuple[list[memoryview], bool]
"""The pieces of a batch, and whether it starts in the middle of a line."""


@dataclass(frozen=True)
class Tables:
    """What an index is made of."""

    text: bytes
    """The search text of every file, end to end."""
    passages: Passages
    vocabulary: Vocabulary
    postings: Ints
    """For each word in turn, its occurrences: the passage's number, then the place in it."""
    posting_starts: Ints

    @property
    def nbytes(self) -> int:
        parts = (self.passages, self.vocabulary, self.postings, self.posting_starts)
        return len(self.text) + sum(part.nbytes for part in parts)

    def occurrences(self, word: int) -> Ints:
        return self.postings[self.posting_starts[word] : self.posting_starts[word + 1]]


@dataclass(frozen=True)
class _Batch:
    cuts: Cuts
    word_starts: Ints
    word_lengths: Ints
    counts: Ints
    postings: Ints


def build(documents: Sequence[Document]) -> Tables:
    results = _index_batches(list(_divide(documents)))
    batches = [batch for _, batch in results]
    bases = np.cumsum([0, *(len(text) for text, _ in results)])
    text = b"".join([*(text for text, _ in results), PADDING])
    del results

    starts = np.concatenate([batch.word_starts + base for batch, base in zip(batches, bases, strict=False)])
    lengths = np.concatenate([batch.word_lengths for batch in batches])
    order, firsts = group(text, starts, lengths)
    samples = order[firsts]
    vocabulary, ranking = arrange(text, starts[samples], lengths[samples])

    # The batches' lists of one word go end to end, and the words in the vocabulary's order.
    list_counts = gaps(firsts, len(order))[ranking]
    order = order[ranges(firsts[ranking], list_counts)]
    ends = np.concatenate([[0], np.concatenate([batch.counts for batch in batches])[order].cumsum()])
    destinations = np.empty(len(order), np.int64)
    destinations[order] = ends[:-1]
    posting_starts = compact(ends[np.concatenate([[0], list_counts.cumsum()])])

    passages = Passages(_join_cuts([batch.cuts for batch in batches], bases), int(bases[-1]), documents)
    postings = np.empty(ends[-1], np.uint32 if passages.count < 1 << (32 - PLACE_BITS) else np.int64)
    first_list = first_passage = 0
    while batches:
        batch = batches.pop(0)
        places = ranges(destinations[first_list : first_list + len(batch.counts)], batch.counts)
        postings[places] = batch.postings + postings.dtype.type(first_passage << PLACE_BITS)
        first_list += len(batch.counts)
        first_passage += len(batch.cuts.offsets)
    return Tables(text, passages, vocabulary, postings, posting_starts)


def _divide(documents: Sequence[Document]) -> Iterator[_Part]:
    pieces: list[memoryview] = []
    # A batch takes some twenty times its size to index, so a small index is built in small batches.
    size = min(
        max(sum(len(document.text) for document in documents) // 16, _MIN_BATCH_BYTES), _MAX_BATCH_BYTES
    )
    room, continues_line = size, False
    for document in documents:
        text = _text_to_index(document)
        start = 0
        while len(text) - start > room:
            end = text.find(b"\n", start + room, start + room + size) + 1
            if not end:
                found = _SAFE_CUT.search(text, start + room)
                end = found.end() if found else len(text)
            yield [*pieces, memoryview(text)[start:end]], continues_line
            pieces, room, continues_line, start = [], size, text[end - 1] != 10, end
        pieces.append(memoryview(text)[start:])
        room -= len(text) - start
    yield pieces, continues_line


def _text_to_index(document: Document) -> bytes:
    text = (document.text if document.readable is None else document.readable).replace(RECORD_BREAK, b" ")
    if not document.records:
        return text
    codes = np.frombuffer(text, np.uint8).copy()
    firsts, lasts = np.array(document.records).T
    codes[(codes == 10).nonzero()[0][ranges(firsts - 1, lasts - firsts)]] = ord(RECORD_BREAK)
    return codes.tobytes()


def _index_batches(parts: list[_Part]) -> list[tuple[bytes, _Batch]]:
    # glibc hands freed memory back at once, and each batch then faults it in again, unless it has seen a
    # block this large freed. Its pages are never touched. Measured: half the page faults, a sixth less time.
    np.empty(16 * _MAX_BATCH_BYTES, np.uint8)
    threads = min(len(parts) // _MIN_BATCHES_A_THREAD, os.cpu_count() or 1, _MAX_THREADS)
    if threads < 2:
        return list(map(_index_batch, parts))
    with ThreadPoolExecutor(threads - 1, "file-search-index") as pool:
        # Each thread keeps a heap of its own, so this one works too: from the end, on what none has begun.
        futures = [pool.submit(_index_batch, part) for part in parts]
        ours = {at: _index_batch(parts[at]) for at in reversed(range(len(parts))) if futures[at].cancel()}
        return [ours.get(at) or future.result() for at, future in enumerate(futures)]


def _index_batch(part: _Part) -> tuple[bytes, _Batch]:
    pieces, continues_line = part
    folded, cased = search_bytes(b"".join([*pieces, PADDING]))
    size = len(folded) - len(PADDING)
    words = find_words(cased, folded)
    cuts = cut(cased, size, words, continues_line=continues_line)

    sizes = cuts.sizes.astype(np.intp)
    postings = ranges(np.arange(len(sizes)) << PLACE_BITS, sizes).astype(np.uint32)
    starts, ends = words.starts, words.ends
    if len(words.compound_firsts):
        postings = np.concatenate([postings, postings[words.compound_firsts]])
        starts = np.concatenate([starts, starts[words.compound_firsts]])
        ends = np.concatenate([ends, words.compound_ends])
    lengths = ends - starts
    order, firsts = group(folded, starts, lengths)
    samples = order[firsts]
    batch = _Batch(cuts, starts[samples], lengths[samples], gaps(firsts, len(order)), postings.take(order))
    return folded[:size].replace(RECORD_BREAK, b" "), batch


def _join_cuts(cuts: list[Cuts], bases: Ints) -> Cuts:
    line_bases = np.cumsum([0, *(part.line_count for part in cuts)])
    return Cuts(
        offsets=np.concatenate([part.offsets + base for part, base in zip(cuts, bases, strict=False)]),
        lines=np.concatenate([part.lines + base for part, base in zip(cuts, line_bases, strict=False)]),
        sizes=np.concatenate([part.sizes for part in cuts]),
        opens_line=np.concatenate([part.opens_line for part in cuts]),
        after_stop=np.concatenate([part.after_stop for part in cuts]),
        is_label=np.concatenate([part.is_label for part in cuts]),
        line_count=int(line_bases[-1]),
    )
