"""Passages, the unit that is scored: the part of one sentence that stands on one line.

Scoring these, with credit from the passages around, ranks a text alike whether it is written a sentence a
line, wrapped, or a paragraph a line, and it tells which part of a long line to show. A passage holds at most
64 words, so that a word's place in it takes six bits of a posting, and a set of places one 64-bit number.
"""

import re
from dataclasses import dataclass

import numpy as np

from file_search.search.index.arrays import Flags, Ints, gaps, ranges, run_starts
from file_search.search.index.contents import contents_entries
from file_search.search.text.words import Words

PLACE_BITS = 6
MAX_WORDS = 1 << PLACE_BITS
RECORD_BREAK = b"\r"
"""Stands for the line ends inside a record while it is indexed: they count as lines, and end nothing."""

_MAX_HEADING_WORDS = 14


def _table(characters: bytes) -> Flags:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table


_CLOSERS = _table(b")]\"'")
_ENDS_CLAUSE = _table(b".,;")
_SPACES = _table(b" \n")
_CONTINUES = _table(bytes(range(ord("a"), ord("z") + 1)) + b"0123456789")
_IDEOGRAPHIC_STOP = "。".encode()


@dataclass(frozen=True)
class Cuts:
    """The passages of one batch of text. Every line that is not empty has at least one."""

    offsets: Ints
    lines: Ints
    """Line ends in the batch before the passage's line or record."""
    sizes: Ints
    """In words."""
    opens_line: Flags
    after_stop: Flags
    is_label: Flags
    """Whether it is a whole short line with no closing punctuation, as a heading is."""
    is_marked: Flags
    """Whether it opens a line with `#`, as a heading does in Markdown."""
    in_contents: Flags
    """Whether its line is an entry of a table of contents."""
    line_count: int


def cut(cased: bytes, size: int, words: Words, *, continues_line: bool) -> Cuts:
    """Cut the first `size` bytes of `cased` into passages."""
    codes = np.frombuffer(cased, np.uint8)
    line_ends = (codes[:size] == 10).nonzero()[0]
    line_starts = np.concatenate([[0], line_ends + 1])
    lines = (codes[line_starts] != 10).nonzero()[0]
    line_starts = line_starts[lines]
    own_ends = np.append(line_ends, size)[lines]
    last_characters = codes[own_ends - 1]
    line_count = len(line_ends)
    if RECORD_BREAK in cased:
        inner_breaks = (codes == ord(RECORD_BREAK)).nonzero()[0]
        lines = lines + inner_breaks.searchsorted(line_starts)
        line_count += len(inner_breaks)

    first_words = words.starts.searchsorted(line_starts)
    follows_stop = np.zeros(len(words.starts) + 1, bool)
    follows_stop[_sentence_openers(cased, words)] = True
    inside_line = follows_stop.copy()
    inside_line[first_words] = False
    offsets = np.sort(np.concatenate([line_starts, words.starts[inside_line[:-1]]]))

    firsts = words.starts.searchsorted(offsets)
    sizes = gaps(firsts, len(words.starts))
    if sizes.max(initial=0) > MAX_WORDS:
        long = (sizes > MAX_WORDS).nonzero()[0]
        extra = (sizes[long] - 1) >> PLACE_BITS
        steps = ranges(np.ones_like(extra), extra) * sizes[long].repeat(extra) // (extra + 1).repeat(extra)
        offsets = np.sort(np.concatenate([offsets, words.starts[firsts[long].repeat(extra) + steps]]))
        firsts = words.starts.searchsorted(offsets)
        sizes = gaps(firsts, len(words.starts))

    line_of = line_starts.searchsorted(offsets, "right") - 1
    opens_line = run_starts(line_of)
    is_label = opens_line & run_starts(line_of, closed=True)[1:] & ~_ENDS_CLAUSE[last_characters[line_of]]
    is_label &= (sizes > 0) & (sizes <= _MAX_HEADING_WORDS)
    if continues_line and len(offsets) and offsets[0] == 0:
        opens_line[0] = False
    return Cuts(
        offsets=offsets.astype(np.uint32),
        lines=lines[line_of].astype(np.uint32),
        sizes=sizes.astype(np.uint8),
        opens_line=opens_line,
        after_stop=follows_stop[firsts] & (sizes > 0),
        is_label=is_label,
        is_marked=opens_line & (codes[offsets] == ord("#")),
        in_contents=contents_entries(cased, line_starts, own_ends)[line_of],
        line_count=line_count,
    )


def _sentence_openers(cased: bytes, words: Words) -> Ints:
    """The words that follow the end of a sentence. `J. Doe`, `Mr. Doe` and `3.5` hold none."""
    codes = np.frombuffer(cased, np.uint8)
    stops = ((codes == ord(".")) | (codes == ord("?")) | (codes == ord("!"))).nonzero()[0]
    stops = stops[_SPACES[codes[stops + 1 + _CLOSERS[codes[stops + 1]]]]]
    openers: Ints = words.starts.searchsorted(stops)
    inside = (openers > 0) & (openers < len(words.starts))
    openers, stops = openers[inside], stops[inside]
    starts = words.starts[openers - 1]
    sizes, initials = stops - starts, codes[starts]
    is_abbreviation = (initials > ord("9")) & ((sizes < 2) | ((sizes < 3) & (initials < ord("a"))))
    openers = openers[~is_abbreviation & ~_CONTINUES[codes[words.starts[openers]]]]
    if _IDEOGRAPHIC_STOP[:1] in cased:
        stops = np.array([stop.start() for stop in re.finditer(_IDEOGRAPHIC_STOP, cased)], np.intp)
        openers = np.concatenate([openers, words.starts.searchsorted(stops)])
    return openers
