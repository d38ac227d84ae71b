"""Divides documents into batches, and indexes each batch apart, on several threads.

A batch's size bounds the memory that its temporary arrays take. numpy releases the GIL, so threads help, if
each of its calls is long enough: on 13 MB, batches of half this size take an eighth more time.
"""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from file_search.extract import Document
from file_search.process import deadlines
from file_search.process.cores import usable_cores
from file_search.search.index.arrays import PADDING, Ints, gaps, ranges
from file_search.search.index.cutting import PLACE_BITS, RECORD_BREAK, Cuts, cut
from file_search.search.index.interning import group
from file_search.search.language.words import find_words
from file_search.text.folding import search_bytes

BATCH_BYTES = 384 * 1024
MAX_THREADS = 4
_MIN_BATCHES_A_THREAD = 4
# Where a very long line may be cut: after a character that ends a word and that no mark composes with.
_SAFE_CUT = re.compile(rb"[\n !-/:;?@\[-`{-~]|\xe3\x80[\x81\x82]")


class _Source(NamedTuple):
    texts: list[memoryview]
    column: int
    """Where in its line it starts, in characters. Only a very long line is cut."""


@dataclass
class Batch:
    text: bytes
    column: int
    cuts: Cuts
    word_starts: Ints
    word_lengths: Ints
    counts: Ints
    """These three have an item for each distinct word."""
    postings: Ints


def index_batches(documents: Sequence[Document]) -> list[Batch]:
    sources = list(_divide(documents))
    # glibc hands freed memory back at once, and each batch then faults it in again, unless it has seen a
    # block this large freed. Its pages are never touched. Measured: half the page faults, a sixth less time.
    np.empty(24 * BATCH_BYTES, np.uint8)
    threads = thread_count(len(sources))
    if threads < 2:
        return list(map(_index, sources))
    with ThreadPoolExecutor(threads - 1, "file-search-index") as pool:
        # Each thread keeps a heap of its own, so this one works too: from the end, on what none has begun.
        futures = [pool.submit(copy_context().run, _index, source) for source in sources]
        ours = {at: _index(sources[at]) for at in reversed(range(len(sources))) if futures[at].cancel()}
        return [ours.get(at) or future.result() for at, future in enumerate(futures)]


def thread_count(batch_count: int) -> int:
    return max(min(batch_count // _MIN_BATCHES_A_THREAD, usable_cores(), MAX_THREADS), 1)


def index_text(text: bytes) -> Batch:
    """Some whole lines, as one batch."""
    return _index(_Source([memoryview(text)], 0))


def _divide(documents: Sequence[Document]) -> Iterator[_Source]:
    """Short documents share a batch. A long one is cut at places that depend on it alone."""
    texts: list[memoryview] = []
    size = column = 0
    for document in documents:
        text = _text_to_index(document)
        if texts and size + len(text) > BATCH_BYTES:
            yield _Source(texts, column)
            texts, size, column = [], 0, 0
        start = 0
        while len(text) - start > BATCH_BYTES:
            end = _end_of_batch(text, start)
            yield _Source([memoryview(text)[start:end]], column)
            if line_start := text.rfind(b"\n", start, end) + 1:
                start, column = line_start, 0
            start, column = end, column + len(text[start:end].decode())
        texts.append(memoryview(text)[start:])
        size += len(text) - start
    yield _Source(texts, column)


def _end_of_batch(text: bytes, start: int) -> int:
    """After a blank line if possible, since a sentence that is cut is taken to go on."""
    middle, limit = start + BATCH_BYTES // 2, start + BATCH_BYTES
    for separator in (b"\n\n", b"\n"):
        if (found := text.rfind(separator, middle, limit)) >= 0:
            return found + len(separator)
    safe = _SAFE_CUT.search(text, limit)
    return safe.end() if safe else len(text)


def _text_to_index(document: Document) -> bytes:
    text = (document.text if document.readable is None else document.readable).replace(RECORD_BREAK, b" ")
    if not document.records:
        return text
    codes = np.frombuffer(text, np.uint8).copy()
    firsts, lasts = np.array(document.records).T
    codes[(codes == 10).nonzero()[0][ranges(firsts - 1, lasts - firsts)]] = ord(RECORD_BREAK)
    return codes.tobytes()


def _index(source: _Source) -> Batch:
    deadlines.check()
    folded, cased = search_bytes(b"".join([*source.texts, PADDING]))
    size = len(folded) - len(PADDING)
    words = find_words(cased, folded)
    cuts = cut(cased, size, words, continues_line=source.column > 0)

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
    return Batch(
        text=folded[:size].replace(RECORD_BREAK, b" "),
        column=source.column,
        cuts=cuts,
        word_starts=starts[samples].astype(np.int32),
        word_lengths=lengths[samples].astype(np.int32),
        counts=gaps(firsts, len(order)).astype(np.int32),
        postings=postings.take(order),
    )
