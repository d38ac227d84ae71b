"""Passages, the unit that is scored: the part of one sentence that stands on one line.

Scoring these, with credit from the passages around, ranks a text alike whether it is written a sentence a
line, wrapped, or a paragraph a line, and it tells which part of a long line to show. A passage holds at most
64 words, so that a word's place in it takes six bits of a posting, and a set of places one 64-bit number.
"""

import re
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from file_search.search.index.arrays import Flags, Ints, gaps, merged, ranges, run_starts, slices
from file_search.search.index.contents import contents_entries
from file_search.search.language.words import Words

PLACE_BITS = 6
MAX_WORDS = 1 << PLACE_BITS
RECORD_BREAK = b"\r"
"""Stands for the line ends inside a record while it is indexed: they count as lines, and end nothing."""

_MAX_HEADING_WORDS = 14


def _table(characters: bytes) -> Flags:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table


# By its first byte, the size of a sign that may follow a full stop: a bracket, or any closing quotation mark.
_CLOSER_SIZES = np.zeros(256, np.uint8)
_CLOSER_SIZES[list(b")]\"'")], _CLOSER_SIZES["»".encode()[0]], _CLOSER_SIZES["”".encode()[0]] = 1, 2, 3
_ENDS_CLAUSE = _table(b".,;")
_SPACES = _table(b" \n")
_CONTINUES = _table(bytes(range(ord("a"), ord("z") + 1)) + b"0123456789")
_SPACE_RUN = re.compile(b" +")
_IDEOGRAPHIC_STOP = "。".encode()


@dataclass(frozen=True)
class Cuts:
    """The passages of one batch of text. Every line that is not blank has at least one."""

    offsets: Ints
    lengths: Ints
    """In bytes, with the line end but without blank lines, or spaces at either end of a line."""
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
    line_ends = np.append((codes[:size] == 10).nonzero()[0], size)
    line_starts = np.append(0, line_ends[:-1] + 1)
    line_count = len(line_ends) - 1
    text_starts, text_ends = _trimmed(cased, line_starts, line_ends)
    is_kept = text_ends > text_starts
    # The start of a line that goes on in the next batch may be all spaces.
    is_kept[-1] = line_starts[-1] < size
    lines = is_kept.nonzero()[0]
    line_starts, text_starts, text_ends = line_starts[lines], text_starts[lines], text_ends[lines]
    last_characters = codes[text_ends - 1]
    if RECORD_BREAK in cased:
        inner_breaks = (codes == ord(RECORD_BREAK)).nonzero()[0]
        lines = lines + inner_breaks.searchsorted(line_starts)
        line_count += len(inner_breaks)

    first_words = words.starts.searchsorted(line_starts)
    follows_stop = np.zeros(len(words.starts) + 1, bool)
    follows_stop[_sentence_openers(cased, words)] = True
    inside_line = follows_stop.copy()
    inside_line[first_words] = False
    openers = inside_line[:-1].nonzero()[0]
    offsets, firsts = merged(line_starts, words.starts[openers]), merged(first_words, openers)

    sizes = gaps(firsts, len(words.starts))
    if sizes.max(initial=0) > MAX_WORDS:
        long = (sizes > MAX_WORDS).nonzero()[0]
        extra = (sizes[long] - 1) >> PLACE_BITS
        steps = ranges(np.ones_like(extra), extra) * sizes[long].repeat(extra) // (extra + 1).repeat(extra)
        openers = firsts[long].repeat(extra) + steps
        offsets, firsts = merged(offsets, words.starts[openers]), merged(firsts, openers)
        sizes = gaps(firsts, len(words.starts))

    line_of = line_starts.searchsorted(offsets, "right") - 1
    opens_line = run_starts(line_of)
    is_label = opens_line & run_starts(line_of, closed=True)[1:] & ~_ENDS_CLAUSE[last_characters[line_of]]
    is_label &= (sizes > 0) & (sizes <= _MAX_HEADING_WORDS)
    starts = np.maximum(offsets, text_starts[line_of])
    ends = np.minimum(np.append(offsets[1:], size), text_ends[line_of] + 1)
    if continues_line and len(offsets) and offsets[0] == 0:
        opens_line[0] = False
    return Cuts(
        offsets=offsets.astype(np.uint32),
        lengths=(ends - starts).astype(np.uint32),
        lines=lines[line_of].astype(np.uint32),
        sizes=sizes.astype(np.uint8),
        opens_line=opens_line,
        after_stop=follows_stop[firsts] & (sizes > 0),
        is_label=is_label,
        is_marked=opens_line & (codes[starts] == ord("#")),
        in_contents=contents_entries(cased, text_starts, text_ends)[line_of],
        line_count=line_count,
    )


def _trimmed(text: bytes, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The lines without the spaces at either end. A blank one becomes empty."""
    codes = np.frombuffer(text, np.uint8)
    starts, ends = starts.copy(), ends.copy()
    indented = (codes[starts] == ord(" ")).nonzero()[0]
    indents = map(_SPACE_RUN.match, repeat(text), starts[indented].tolist())
    starts[indented] = [indent.end() for indent in indents if indent]
    trailed = (codes[ends - 1] == ord(" ")).nonzero()[0]
    lines = slices(text, starts[trailed], ends[trailed])
    ends[trailed] = starts[trailed] + np.fromiter(map(len, map(bytes.rstrip, lines)), np.intp)
    return starts, ends


def _sentence_openers(cased: bytes, words: Words) -> Ints:
    """The words that follow the end of a sentence. `J. Doe`, `Mr. Doe` and `3.5` hold none."""
    codes = np.frombuffer(cased, np.uint8)
    stops = ((codes == ord(".")) | (codes == ord("?")) | (codes == ord("!"))).nonzero()[0]
    stops = stops[_SPACES[codes[stops + 1 + _CLOSER_SIZES[codes[stops + 1]]]]]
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
