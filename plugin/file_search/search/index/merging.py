"""Merges batches into one text, one vocabulary and one array of postings.

A log or a table has nearly as many distinct words as words, so each array here is as large as the text:
they are kept narrow, and let go of as soon as they are used.
"""

from dataclasses import fields

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import PADDING, Ints, compact, gaps, ranges
from file_search.search.index.batches import Batch
from file_search.search.index.cutting import PLACE_BITS, Cuts
from file_search.search.index.interning import group
from file_search.search.index.vocabulary import Vocabulary, arrange


def merge_texts(batches: list[Batch]) -> tuple[bytes, Ints]:
    """The search text, and where each batch starts in it, with the end of the last."""
    bases = compact(np.cumsum([0, *(len(batch.text) for batch in batches)]))
    text = b"".join([*(batch.text for batch in batches), PADDING])
    for batch in batches:
        batch.text = b""
    return text, bases


def merge_cuts(cuts: list[Cuts], bases: Ints) -> Cuts:
    line_bases = np.cumsum([0, *(part.line_count for part in cuts)])
    shifts = {"offsets": bases.tolist(), "lines": line_bases.tolist()}
    arrays = {}
    for name in (field.name for field in fields(Cuts) if field.name != "line_count"):
        parts = [getattr(part, name) for part in cuts]
        if name in shifts:
            parts = [part + shift for part, shift in zip(parts, shifts[name], strict=False)]
        arrays[name] = np.concatenate(parts)
    return Cuts(**arrays, line_count=int(line_bases[-1]))


def merge_words(batches: list[Batch], text: bytes, bases: Ints) -> tuple[Vocabulary, Ints]:
    """The vocabulary, and the number in it of each batch's words in turn."""
    starts = np.concatenate([batch.word_starts + base for batch, base in zip(batches, bases, strict=False)])
    lengths = np.concatenate([batch.word_lengths for batch in batches])
    for batch in batches:
        batch.word_starts = batch.word_lengths = np.empty(0, np.int32)
    deadlines.check()
    order, firsts = group(text, starts, lengths)
    deadlines.check()
    starts, lengths, repeats = starts[order[firsts]], lengths[order[firsts]], gaps(firsts, len(order))
    groups = np.empty(len(order), np.int32)
    groups[order] = np.arange(len(firsts), dtype=np.int32).repeat(repeats)
    del order, firsts, repeats
    deadlines.check()
    vocabulary, ranking = arrange(text, starts, lengths)
    deadlines.check()
    numbers = np.empty(len(ranking), np.int32)
    numbers[ranking] = np.arange(len(ranking), dtype=np.int32)
    return vocabulary, numbers[groups]


def merge_postings(batches: list[Batch], words: Ints) -> tuple[Ints, Ints]:
    """The postings of each word in turn, and where those of each start. Empties `batches`."""
    words_by_batch = np.split(words, np.cumsum([len(batch.counts) for batch in batches])[:-1])
    totals = np.zeros(words.max(initial=-1) + 2, np.int64)
    for batch, own in zip(batches, words_by_batch, strict=True):
        totals[own + 1] += batch.counts
    starts = compact(totals.cumsum(out=totals))
    passage_count = sum(len(batch.cuts.offsets) for batch in batches)
    postings = np.empty(starts[-1], np.uint32 if passage_count < 1 << (32 - PLACE_BITS) else np.int64)
    free, first_passage = starts.copy(), 0
    for own in words_by_batch:
        deadlines.check()
        batch = batches.pop(0)
        postings[ranges(free[own], batch.counts)] = batch.postings + postings.dtype.type(
            first_passage << PLACE_BITS
        )
        free[own] += batch.counts
        first_passage += len(batch.cuts.offsets)
    return postings, starts
