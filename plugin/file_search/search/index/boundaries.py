"""Where the lines, sentences, paragraphs, sections and files of a segment start, counted in passages.

Whatever is said of a passage here depends on its own document alone, so that it ranks alike in any segment.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from file_search.extract import Document
from file_search.process import deadlines
from file_search.search.index.arrays import Flags, Ints, among, compact, group_of
from file_search.search.index.cutting import Cuts

# A shorter line is a heading or a list item more often than a part of a wrapped sentence.
_MIN_WRAPPED_BYTES = 45
_WINDOW_BYTES = 250
_VICINITY_BYTES = 1_000
_OPENING_BYTES = 120

T = TypeVar("T")


class Stretches(NamedTuple, Generic[T]):
    """Something for each stretch of text around a passage, in which a query's terms are counted."""

    passage: T
    line: T
    sentence: T
    previous_sentence: T
    """In the same paragraph."""
    window: T
    """The passages within 250 bytes of it. In a table, its row."""
    vicinity: T
    """Those within 1,000 bytes."""
    paragraph: T
    """In a table, its row."""
    heading: T
    """The nearest heading or table header, at or above it."""
    section: T
    """Its page, or where there are none, what stands under one heading."""
    opening: T
    """The first 120 bytes of that page or section."""
    title: T
    file: T


@dataclass(frozen=True)
class Boundaries:
    """A line, or a record of several lines, goes by the number of its first passage.

    Each array of starts ends with the number of passages.
    """

    offsets: Ints
    """Where each passage starts in the search text, and where the last one ends."""
    distances: Ints
    """The same, counting neither blank lines nor spaces at the ends of a line, which must not sway a rank."""
    lines: Ints
    line_numbers: Ints
    in_table: Flags
    in_contents: Flags
    """Whether its line is an entry of a table of contents."""
    hidden: Ints
    """The passages of the lines that a viewer does not show."""
    furniture: Ints
    """The passages of running headers, footers and page numbers."""
    line_starts: Ints
    sentence_starts: Ints
    paragraph_starts: Ints
    section_starts: Ints
    file_starts: Ints
    heading_starts: Ints
    heading_ends: Ints
    """Both begin with an empty heading, which stands before every passage."""
    title_ends: Ints
    wraps: Flags
    """These two are by file."""

    @property
    def body_starts(self) -> Ints:
        """`line_starts`, without the furniture."""
        if not len(self.furniture):
            return self.line_starts
        return np.delete(self.line_starts, group_of(self.line_starts, self.furniture))

    def line_ends(self, passages: Ints) -> Ints:
        return self.line_starts.take(group_of(self.line_starts, passages) + 1)

    def around(self, passages: Ints, files: Ints) -> NDArray[np.int64]:
        """The start and the end of each of the `Stretches`, for each of `passages`."""
        passages = passages.astype(np.int32)
        file_start, file_end = self.file_starts.take(files + _BOTH_ENDS)
        line = _holding(self.line_starts, passages)
        paragraph = _holding(self.paragraph_starts, passages)
        section = _holding(self.section_starts, passages)
        sentences = group_of(self.sentence_starts, passages) + _SENTENCE_STEPS
        before, start, end = self.sentence_starts.take(sentences, mode="clip")
        heading = group_of(self.heading_starts, passages)
        reach = (
            self.distances.take(np.array([passages, passages + 1, passages, passages + 1, section[0]]))
            + _REACH
        )
        window_start, window_end, vicinity_start, vicinity_end, opening_end = self.distances.searchsorted(
            reach
        )
        edges = np.array(
            [
                (passages, passages + 1),
                line,
                (start, end),
                (np.maximum(before, paragraph[0]), start),
                (window_start, window_end),
                (vicinity_start, vicinity_end),
                paragraph,
                (self.heading_starts.take(heading), self.heading_ends.take(heading)),
                section,
                (section[0], np.minimum(opening_end, section[1])),
                (file_start, self.title_ends.take(files)),
                (file_start, file_end),
            ],
            np.int64,
        )
        if (rows := self.in_table.take(passages)).any():  # A row owes nothing to the rows around it.
            edges[Stretches._fields.index("window")][:, rows] = line[:, rows]
        np.maximum(edges, file_start, out=edges)
        np.minimum(edges, file_end, out=edges)
        return edges


_BOTH_ENDS = np.array([[0], [1]])
_SENTENCE_STEPS = np.array([[-1], [0], [1]])
_REACH = np.array(
    [[-_WINDOW_BYTES], [_WINDOW_BYTES], [-_VICINITY_BYTES], [_VICINITY_BYTES], [_OPENING_BYTES]], np.int32
)


def _holding(starts: Ints, passages: Ints) -> Ints:
    """The start and the end of the group that each passage is in."""
    edges: Ints = starts.take(starts.searchsorted(passages, "right") + _BEFORE_AND_AT)
    return edges


_BEFORE_AND_AT = np.array([[-1], [0]])


def find_boundaries(cuts: Cuts, text_size: int, documents: Sequence[Document]) -> Boundaries:
    count = len(cuts.offsets)
    offsets = compact(np.append(cuts.offsets, text_size))
    distances = compact(np.append(0, cuts.lengths.cumsum(dtype=np.int64)))
    first_lines = np.cumsum([0, *(document.line_count for document in documents)])
    file_starts = cuts.lines.searchsorted(first_lines).astype(np.int32)
    file_sizes = np.diff(file_starts)
    line_starts = _starts(cuts.opens_line)
    lines = line_starts[:-1].repeat(np.diff(line_starts))
    wraps = np.array([document.wraps for document in documents], bool)

    opens_file = np.zeros(count, bool)
    opens_file[file_starts[:-1][file_sizes > 0]] = True
    opens_paragraph = opens_file.copy()
    opens_paragraph[1:] |= cuts.opens_line[1:] & ((np.diff(cuts.lines) > 1) | (cuts.sizes[:-1] == 0))
    is_heading = cuts.is_label & opens_paragraph
    is_heading[:-1] &= opens_paragraph[1:]
    (in_table, is_hidden, is_furniture), opens_section = np.zeros((3, count), bool), opens_file
    for document, first_line, start, end in zip(
        documents, first_lines, file_starts, file_starts[1:], strict=False
    ):
        own = slice(start, end)
        numbers = cuts.lines[own] - first_line + 1
        marks = _Marks(numbers, is_heading[own], in_table[own], is_hidden[own], opens_section[own])
        marks.declare(document, cuts.is_marked[own])
        if document.furniture:
            is_furniture[own] = among(numbers, np.array(document.furniture))
    opens_paragraph |= in_table & cuts.opens_line

    deadlines.check()
    is_wrapped = wraps.repeat(file_sizes)
    is_wrapped[1:] &= distances[1:-1] - distances[lines[:-1]] >= _MIN_WRAPPED_BYTES
    headings = is_heading.nonzero()[0]
    line_ends = np.append(line_starts, count)[line_starts.searchsorted(file_starts[:-1], "right")]
    is_titled = np.append(is_heading, False)[file_starts[:-1]] & (line_ends < file_starts[1:])
    return Boundaries(
        offsets=offsets,
        distances=distances,
        lines=lines,
        line_numbers=(cuts.lines - (first_lines[:-1] - 1).repeat(file_sizes)).astype(np.int32)[lines],
        in_table=in_table.copy(),
        in_contents=cuts.in_contents & wraps.repeat(file_sizes),
        hidden=is_hidden.nonzero()[0],
        furniture=is_furniture.nonzero()[0].astype(np.int32),
        line_starts=line_starts,
        sentence_starts=_starts(opens_paragraph | cuts.after_stop | (cuts.opens_line & ~is_wrapped)),
        paragraph_starts=_starts(opens_paragraph),
        section_starts=_starts(opens_section),
        file_starts=file_starts,
        heading_starts=np.append(-1, headings).astype(np.int32),
        heading_ends=np.append(-1, line_starts[line_starts.searchsorted(headings, "right")]).astype(np.int32),
        title_ends=np.where(is_titled, line_ends, file_starts[:-1]),
        wraps=wraps,
    )


class _Marks(NamedTuple):
    """One document's share of the arrays that are being filled in."""

    line_numbers: Ints
    is_heading: Flags
    in_table: Flags
    is_hidden: Flags
    opens_section: Flags

    def declare(self, document: Document, is_marked: Flags) -> None:
        """Add what the format says to the headings that were guessed from the look of their lines."""
        for part in document.hidden:
            if part.end is None:
                self.is_hidden[self._passages(part.first_line, part.last_line)] = True
        for table in document.tables:
            rows = self._passages(table.first_line, table.last_line)
            self.in_table[rows], self.is_heading[rows] = True, False
        if headers := [table.first_line - 1 for table in document.tables if table.header is not None]:
            self.is_heading[self._first_passages(headers)] = True
        declared: Ints = is_marked.nonzero()[0] if document.format == "markdown" else np.empty(0, np.intp)
        if document.headings:
            declared = self._first_passages([heading.line_number for heading in document.headings])
        if document.page_starts:
            self.opens_section[self._first_passages(document.page_starts)] = True
        else:
            self.opens_section[declared if len(declared) else self.is_heading] = True
        self.is_heading[declared] = True

    def _passages(self, first_line: int, last_line: int) -> slice:
        return slice(
            *self.line_numbers.searchsorted(np.array([first_line, last_line + 1], self.line_numbers.dtype))
        )

    def _first_passages(self, line_numbers: Sequence[int]) -> Ints:
        found = self.line_numbers.searchsorted(line_numbers)
        inside: Ints = found[found < len(self.line_numbers)]
        return inside


def _starts(opens: Flags) -> Ints:
    return np.append(opens, True).nonzero()[0].astype(np.int32)
