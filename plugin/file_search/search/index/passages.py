"""Passages, the unit that is scored: the part of one sentence that stands on one line.

Scoring these, with credit from the passages around, ranks a text alike whether it is written a sentence a
line, wrapped, or a paragraph a line, and it tells which part of a long line to show. A passage holds at most
64 words, so that a word's place in it takes six bits of a posting, and a set of places one 64-bit number.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from file_search.extract import Document
from file_search.search.index.arrays import Flags, Ints, compact, gaps, ranges, run_starts
from file_search.search.text.words import Words

PLACE_BITS = 6
MAX_WORDS = 1 << PLACE_BITS
RECORD_BREAK = b"\r"
"""Stands for the line ends inside a record while it is indexed: they count as lines, and end nothing."""

# A shorter line is a heading or a list item more often than a part of a wrapped sentence.
_MIN_WRAPPED_BYTES = 45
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
    line_count: int


def cut(cased: bytes, size: int, words: Words, *, continues_line: bool) -> Cuts:
    """Cut the first `size` bytes of `cased` into passages."""
    codes = np.frombuffer(cased, np.uint8)
    line_ends = (codes[:size] == 10).nonzero()[0]
    line_starts = np.concatenate([[0], line_ends + 1])
    lines = (codes[line_starts] != 10).nonzero()[0]
    line_starts = line_starts[lines]
    last_characters = codes[np.append(line_ends, size)[lines] - 1]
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
        after_stop=follows_stop[firsts],
        is_label=is_label,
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


class Passages:
    """Every passage of an index, in text order, as parallel arrays.

    A line, or a record of several lines, goes by the number of its first passage.
    """

    def __init__(self, cuts: Cuts, text_size: int, documents: Sequence[Document]) -> None:
        self.count = len(cuts.offsets)
        self.offsets = compact(np.append(cuts.offsets, text_size))

        first_lines = np.cumsum([0, *map(_line_count, documents)])
        self.file_starts: Ints = cuts.lines.searchsorted(first_lines)
        self.wraps: Flags = np.array([document.wraps for document in documents], bool)
        counts = np.diff(self.file_starts)
        self.files = np.arange(len(documents), dtype=np.int32).repeat(counts)

        self.line_starts = line_starts = cuts.opens_line.nonzero()[0].astype(np.int32)
        line_sizes = gaps(line_starts, self.count)
        self.lines = line_starts.repeat(line_sizes)
        self.line_ends = (line_starts + line_sizes).astype(np.int32).repeat(line_sizes)
        self.line_numbers = (cuts.lines - first_lines[:-1].repeat(counts) + 1).astype(np.int32)[self.lines]

        opens_paragraph = run_starts(self.files)
        opens_paragraph[1:] |= cuts.opens_line[1:] & ((np.diff(cuts.lines) > 1) | (cuts.sizes[:-1] == 0))
        is_heading = cuts.is_label & opens_paragraph
        is_heading[:-1] &= opens_paragraph[1:]
        self.in_table: Flags = np.zeros(self.count, bool)
        for position, document in enumerate(documents):
            for table in document.tables:
                rows = self._between(position, table.first_line, table.last_line)
                opens_paragraph[rows] |= cuts.opens_line[rows]
                self.in_table[rows], is_heading[rows] = True, False
                if table.header is not None:  # It is the line above.
                    is_heading[self._between(position, table.first_line - 1, table.first_line - 1)][:1] = True
            for heading in document.headings:
                is_heading[self._between(position, heading.line_number, heading.line_number)][:1] = True
        self.paragraphs, self.paragraph_starts = _numbered(opens_paragraph)
        self.headings = np.maximum.accumulate(np.where(is_heading, np.arange(self.count, dtype=np.int32), -1))
        """The nearest heading or table header, at or above each passage."""
        is_titled = np.append(is_heading, False)[self.file_starts[:-1]]
        self.title_ends = self.file_starts[:-1] + (is_titled & (counts > 1))

        is_wrapped = self.wraps.repeat(counts)
        is_wrapped[1:] &= self.offsets[1:-1] - self.offsets[self.lines[:-1]] >= _MIN_WRAPPED_BYTES
        opens_sentence = opens_paragraph | cuts.after_stop | (cuts.opens_line & ~is_wrapped)
        self.sentences, self.sentence_starts = _numbered(opens_sentence)

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))

    def _between(self, position: int, first_line: int, last_line: int) -> slice:
        start, end = self.file_starts[position : position + 2]
        return slice(*(start + self.line_numbers[start:end].searchsorted([first_line, last_line + 1])))


def _line_count(document: Document) -> int:
    """numpy counts several times faster than `bytes`, once its own cost is small beside the text."""
    if len(document.text) < 4_000:
        return document.text.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(document.text, np.uint8) == 10))


def _numbered(opens: Flags) -> tuple[Ints, Ints]:
    """The group that each passage is in, and where each group starts, with the end of the last."""
    return opens.cumsum(dtype=np.int32) - 1, np.append(opens, True).nonzero()[0].astype(np.int32)
