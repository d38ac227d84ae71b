"""`keyword` mode: exactly the lines of one segment that hold every piece of the query.

The vocabulary narrows the lines down, and settles any piece that is made of letters and digits alone. Other
pieces are then sought in the text of the lines that remain. A phrase may wrap where the file's lines do.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import (
    BLOCK_ITEMS,
    Flags,
    Ints,
    among,
    blocks,
    distinct,
    group_of,
    ranges,
    run_starts,
    slices,
)
from file_search.search.index.boundaries import Boundaries
from file_search.search.index.cutting import PLACE_BITS
from file_search.search.index.segment import Segment
from file_search.search.language.words import inside_words
from file_search.search.query.phrases import CHUNK_BYTES, Piece, Text

# Reading this many lines costs about as much as one more search of the vocabulary.
_FEW_LINES = 300
_TELLING_LETTERS = 4
_CHUNK_LINES = 8_000
_MAX_FURNITURE_LINES = 100
"""In a row: a footer, a header, and the numbers down a margin."""
_NO_LINES = np.empty(0, np.int64)


class KeywordMatches(NamedTuple):
    lines: Ints
    """In order. A match that wraps counts at its first line."""
    last_lines: Ints
    is_whole: Flags
    """Whether it holds each piece as whole words: `500`, and not only `15003`."""


NO_MATCHES = KeywordMatches(_NO_LINES, _NO_LINES, np.empty(0, bool))


def keyword_matches(segment: Segment, pieces: tuple[Piece, ...], files: Flags | None) -> KeywordMatches:
    """The matching lines, of those `files` or of all."""
    if not pieces:
        return NO_MATCHES
    boundaries = segment.boundaries
    reach = max(piece.breaks for piece in pieces)
    # A rare word ends the search soonest. A short one is inside too many others for its own count to tell.
    clues = sorted(
        {clue for piece in pieces for clue in piece.clues},
        key=lambda clue: (len(clue[0]) < _TELLING_LETTERS, len(segment.postings_of(clue[0])), clue),
    )
    body_starts = boundaries.body_starts if reach else boundaries.line_starts
    lines: Ints | None = None
    settled: set[tuple[str, ...]] = set()
    for clue, unspaced in clues:
        deadlines.check()
        found = _lines_of(
            segment, [segment.postings_of(clue)] if unspaced else _postings_holding(segment, clue)
        )
        if not len(found):
            return NO_MATCHES
        lines = (
            _in_files(boundaries, found, files)
            if lines is None
            else lines[_is_near(body_starts, lines, found, reach)]
        )
        if not reach:
            settled.add((clue,))
        if len(lines) <= _FEW_LINES:
            break
    if lines is None:
        lines = _in_files(boundaries, boundaries.line_starts[:-1], files)
    if not len(lines):
        return NO_MATCHES
    # Whether a word is whole is told the same way however few the lines: by the index.
    words = [piece.parts[0] for piece in pieces if not reach and piece.is_one_word]
    unsettled = [piece for piece in pieces if piece.parts not in settled]
    matches = KeywordMatches(lines, lines, np.ones(len(lines), bool))
    if unsettled:
        matches = _read_in_turns(
            segment, _widen(boundaries, body_starts, lines, reach) if reach else lines, unsettled, words
        )
    for word in words if len(matches.lines) else ():
        deadlines.check()
        whole = _lines_of(segment, [segment.postings_of(word)])
        for block in blocks(len(matches.lines)):
            matches.is_whole[block] &= among(matches.lines[block], whole) if len(whole) else False
    return matches


def _postings_holding(segment: Segment, clue: str) -> Iterator[Ints]:
    """A block or a word at a time: a single letter is in most of the words."""
    words = segment.vocabulary.containing(clue)
    starts = segment.posting_starts[words]
    counts = segment.posting_starts[words + 1] - starts
    firsts = (
        run_starts(counts.cumsum() // BLOCK_ITEMS, closed=True).nonzero()[0].tolist() if len(words) else []
    )
    for first, end in pairwise(firsts):
        yield segment.postings[starts[first] : starts[first] + counts[first]]
        if end > first + 1:
            yield segment.postings[ranges(starts[first + 1 : end], counts[first + 1 : end])]


def _lines_of(segment: Segment, lists: Iterable[Ints]) -> Ints:
    """In order, the lines that have one of the postings."""
    has_posting = np.zeros(len(segment.boundaries.lines), bool)
    for postings in lists:
        for block in blocks(len(postings)):
            has_posting[segment.boundaries.lines.take(postings[block] >> PLACE_BITS)] = True
    return has_posting.nonzero()[0].astype(np.int32)


def _sizes(boundaries: Boundaries, lines: Ints) -> Ints:
    return boundaries.offsets[boundaries.line_ends(lines)] - boundaries.offsets[lines]


def _in_files(boundaries: Boundaries, lines: Ints, files: Flags | None) -> Ints:
    return lines if files is None else lines[files[group_of(boundaries.file_starts, lines)]]


def _is_near(body_starts: Ints, lines: Ints, others: Ints, reach: int) -> Flags:
    """Whether each of `lines` has one of `others` within `reach` lines, furniture aside."""
    deadlines.check()
    if not reach:
        return among(lines, others)
    ours, theirs = body_starts.searchsorted(lines), body_starts.searchsorted(others)
    near: Flags = theirs.searchsorted(ours + reach, "right") > theirs.searchsorted(ours - reach)
    return near


def _widen(boundaries: Boundaries, body_starts: Ints, lines: Ints, reach: int) -> Ints:
    """`lines` and those within `reach` of them in the same file, with the furniture in between."""
    starts = boundaries.line_starts
    at, files = body_starts.searchsorted(lines), group_of(boundaries.file_starts, lines)
    firsts = np.minimum(body_starts.take(at - reach, mode="clip"), lines)
    ends = body_starts.take(at + reach + 1, mode="clip")
    lows = starts.searchsorted(np.maximum(firsts, boundaries.file_starts[files]))
    highs = starts.searchsorted(np.minimum(ends, boundaries.file_starts[files + 1]))
    lows[1:] = np.maximum(lows[1:], highs[:-1])
    return starts[ranges(lows, highs - lows)]


def _read_in_turns(segment: Segment, lines: Ints, pieces: list[Piece], judged: list[str]) -> KeywordMatches:
    """`_read`, a chunk of text at a time, so that other calls get the interpreter in between."""
    boundaries, reach = segment.boundaries, max(piece.breaks for piece in pieces)
    if reach and len(boundaries.furniture):
        reach += _MAX_FURNITURE_LINES
    found, first = [], 0
    while first < len(lines):
        deadlines.check()
        ahead = lines[first : first + _CHUNK_LINES]
        sizes = _sizes(boundaries, ahead).cumsum()
        # No fewer than a phrase may span, or the lines read twice would outnumber the others.
        end = min(first + max(int(sizes.searchsorted(CHUNK_BYTES)), reach, 1), len(lines))
        matches = _read(segment, lines[first : end + reach], pieces, judged)
        found.append([column[matches.lines <= lines[end - 1]] for column in matches])
        first = end
    return KeywordMatches(*map(np.concatenate, zip(*found, strict=True)))


def _read(segment: Segment, lines: Ints, pieces: list[Piece], judged: list[str]) -> KeywordMatches:
    """Seek `pieces` in the text of `lines`. Those that are `judged` elsewhere pass for whole."""
    boundaries = segment.boundaries
    following = boundaries.line_ends(lines)
    starts, ends = boundaries.offsets[lines], boundaries.offsets[following]
    files = group_of(boundaries.file_starts, lines)
    joins_next = (following[:-1] == lines[1:]) & (files[:-1] == files[1:]) & boundaries.wraps[files[1:]]
    # Runs of lines that a phrase may cross are kept apart by a blank line, which it may not.
    opens, closes = np.append(True, ~joins_next), np.append(~joins_next, True)
    text = _joined(segment.text, starts[opens], ends[closes])
    bounds = (ends - starts + closes).astype(np.int64).cumsum()

    every, whole = [], []
    for piece in pieces:
        deadlines.check()
        firsts, lasts = piece.occurrences(text)
        if not len(firsts):
            return NO_MATCHES
        spans = bounds.searchsorted(firsts, "right") << 32 | bounds.searchsorted(lasts - 1, "right")
        every.append(spans[run_starts(spans)])
        if piece.parts[0] not in judged:
            whole.append(spans[~(inside_words(text, firsts) | inside_words(text, lasts))])

    # A match is one line, or the lines of one wrapped phrase, holding an occurrence of every piece.
    spans = distinct(np.concatenate(every))
    spans = spans[_hold_one_of_each(spans, every)]
    spans = spans[run_starts(spans >> 32)]
    return KeywordMatches(lines[spans >> 32], lines[spans & 0xFFFFFFFF], _hold_one_of_each(spans, whole))


def _joined(text: bytes, starts: Ints, ends: Ints) -> Text:
    """The spans, parted by a line end."""
    if (ends - starts).max() < CHUNK_BYTES:
        return b"\n".join(slices(text, starts, ends))
    # NumPy lets go of the interpreter while it copies a line of megabytes.
    codes, line_end = np.frombuffer(text, np.uint8), np.array([10], np.uint8)
    spans = [part for start, end in zip(starts, ends, strict=True) for part in (line_end, codes[start:end])]
    return np.concatenate(spans[1:]).data


def _hold_one_of_each(spans: Ints, lists: list[Ints]) -> Flags:
    """A span of lines is one number: the first, then 32 bits of the last."""
    holds = np.ones(len(spans), bool)
    for others in lists:
        following = others.searchsorted(spans >> 32 << 32)
        holds &= np.append(others, 0xFFFFFFFF)[following] & 0xFFFFFFFF <= spans & 0xFFFFFFFF
    return holds
