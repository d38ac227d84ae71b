"""What every extractor returns: numbered lines, and what is known about them.

A Document is immutable and knows nothing of its file's name, so that one copy serves every run that
attaches the same bytes. Text is held as UTF-8: a Python string takes up to four bytes a character as soon
as one character needs them, and the index works on bytes.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, get_args

from file_search.errors import Remark, RemarkCode
from file_search.extract.model import serial
from file_search.extract.model.grid import Grid
from file_search.process.lazy import cached_property

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

LEFTOVER = "leftover"
"""The `format` of a build product or a lock file: it has no text, and nobody expects any of it."""

_NUMPY_FROM_BYTES = 4_000
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Heading:
    """A heading that the format itself declares: a Word style, an HTML tag, a PDF bookmark."""

    line_number: int
    level: int
    text: str


@dataclass(frozen=True)
class Table:
    """Lines that are the records of one table. `header` is written as its records are."""

    first_line: int
    last_line: int
    header: str | None = None
    sheet: str | None = None
    rows: tuple[int, ...] = ()
    """In a workbook, the row number of each line from `first_line` on."""
    merged_columns: tuple[int, ...] = ()
    """Those, from 0, where a cell spans rows and is repeated on each."""
    is_regular: bool = False
    """Whether it is a CSV file's only table, and has no heading or note, so that SQL need not look again."""


class Hidden(NamedTuple):
    """Text that a viewer does not show: whole lines, or the characters from `start` to `end` of one line."""

    first_line: int
    last_line: int
    start: int = 0
    end: int | None = None


@dataclass(frozen=True)
class Embedded:
    """A file that an extractor found inside its own. It is read in turn, and becomes a Member."""

    name: str
    """As the container has it. It is only ever a label, never a path."""
    data: bytes = b""
    remark: Remark | None = None
    """Why there is no `data`, for instance that this entry needs a password."""


@dataclass(frozen=True)
class Member:
    """A file inside another, with its own cuts and remarks."""

    name: str
    """Unique in its Document. The names of nested files are joined by a slash: `inner.zip/a.pdf`."""
    size: int
    document: Document


@dataclass(frozen=True, kw_only=True)
class Document:
    """One file's text. Line numbers start at 1, and every tuple is in line order."""

    text: bytes = b""
    """The lines that are quoted: valid UTF-8, each ended by LF, with no CR."""
    readable: bytes | None = None
    """The lines as a person reads them, where escapes or markup make that differ from `text`.

    It has as many lines as `text`, and keeps each character at its column by padding with FILLER.
    A line may be longer than its source: see `hyphenated_lines` and ASIDE.
    """
    format: str = "text"
    wraps: bool = False
    """Whether a sentence may run on to the next line, as in prose and unlike in a log or a table."""
    records: tuple[tuple[int, int], ...] = ()
    """First and last line of each record that spans several lines. It is matched as one."""
    hyphenated_lines: tuple[int, ...] = ()
    """Lines whose last word ends on the next line. `readable` has it whole here, and FILLER there."""
    page_starts: tuple[int, ...] = ()
    """The first line of each page read. A page with no text starts where the next one does."""
    page_labels: tuple[str, ...] = ()
    """The number that the file gives each page read, such as `iv`. Empty where that is the page's own."""
    furniture: tuple[int, ...] = ()
    """Lines that belong to the page and not to its text: running headers and footers, numbers."""
    total_pages: int | None = None
    ocr_pages: tuple[int, ...] = ()
    tables: tuple[Table, ...] = ()
    """What hits show of a table. Where there are no `grids`, SQL reads these lines, parted at ` | `."""
    grids: tuple[Grid, ...] = ()
    """The cells behind `tables`. A format whose lines are its source, such as CSV, needs none."""
    headings: tuple[Heading, ...] = ()
    message_starts: tuple[int, ...] = ()
    """In mail, the line where each message's headers start. A blank line ends them."""
    hidden: tuple[Hidden, ...] = ()
    title: str | None = None
    remarks: tuple[Remark, ...] = ()
    transient: bool = False
    """Another try might read more (the parser timed out or died), so no cache may keep this."""
    ocr_lines: tuple[tuple[int, int], ...] = ()
    """First and last line of each picture's text, where OCR read less than a whole page."""
    whole_size: str | None = None
    """How much the uncut file holds, such as "40,000 rows", for the remark on a cut."""
    embedded: tuple[Embedded, ...] = ()
    """What an extractor hands over, even from past the cut. `extract` turns it into `members`."""
    members: tuple[Member, ...] = ()
    """The files inside this one, at any depth. They have no members of their own."""

    @cached_property
    def line_count(self) -> int:
        return count_lines(self.text)

    @cached_property
    def line_offsets(self) -> NDArray[np.intp]:
        """Line `n` is `text[offsets[n - 1] : offsets[n] - 1]`."""
        return _line_offsets(self.text)

    @cached_property
    def _readable_offsets(self) -> NDArray[np.intp]:
        return _line_offsets(self.readable or b"")

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, for caches that are bounded in bytes."""
        rows = sum(len(table.rows) for table in self.tables)
        details = len(self.records) + len(self.headings) + len(self.tables) + len(self.page_starts)
        details += len(self.hidden) + len(self.furniture) // 4 + len(self.page_labels) // 2
        own = 1_000 + len(self.text) * 9 // 8 + len(self.readable or b"") + 40 * rows + 150 * details
        own += sum(grid.nbytes for grid in self.grids)
        return own + sum(member.document.nbytes for member in self.members)

    def to_bytes(self) -> bytes:
        """This Document in a versioned form, to store or to send. The embedded files are left out."""
        return serial.pack(replace(self, embedded=()) if self.embedded else self)

    @staticmethod
    def from_bytes(data: bytes) -> Document:
        """The reverse of `to_bytes`. Raises ValueError on damage, or on another version's form."""
        document = serial.unpack(Document, data)
        for one in (document, *(member.document for member in document.members)):
            _check(one)
        return document

    def lines(self, first: int, last: int | None = None) -> str:
        """Line `first`, or the lines through `last` joined by LF."""
        offsets = self.line_offsets
        return str(memoryview(self.text)[offsets[first - 1] : offsets[last or first] - 1], "utf-8")

    def readable_lines(self, first: int, last: int | None = None) -> str:
        """The same lines from `readable`, FILLER included."""
        if self.readable is None:
            return self.lines(first, last)
        offsets = self._readable_offsets
        return self.readable[offsets[first - 1] : offsets[last or first] - 1].decode()

    def page_of(self, line_number: int) -> int | None:
        return bisect_right(self.page_starts, line_number) or None

    def page_label_of(self, line_number: int) -> str | None:
        page = self.page_of(line_number) or 0
        return (self.page_labels[page - 1] or None) if 0 < page <= len(self.page_labels) else None

    def is_furniture(self, line_number: int) -> bool:
        return bisect_left(self.furniture, line_number) < bisect_right(self.furniture, line_number)

    def is_ocr(self, line_number: int) -> bool:
        """Whether OCR read this line, so that its spelling may be off."""
        in_picture = any(first <= line_number <= last for first, last in self.ocr_lines)
        return in_picture or self.page_of(line_number) in self.ocr_pages

    def hidden_in(self, line_number: int) -> tuple[Hidden, ...]:
        """The hidden parts of this line, from left to right."""
        first = bisect_left(self.hidden, line_number, key=lambda part: part.last_line)
        return self.hidden[first : bisect_right(self.hidden, line_number, key=lambda part: part.first_line)]

    def is_hidden(self, line_number: int) -> bool:
        """Whether a viewer shows nothing of this line."""
        return any(part.end is None for part in self.hidden_in(line_number))

    def hidden_columns(self, line_number: int, text: str, start: int = 0) -> list[tuple[int, int]]:
        """Which characters of `text` are hidden. It is this line from column `start` on, and may run on."""
        columns, offset = [], 0
        for number, line in enumerate(text.split("\n") if self.hidden else (), line_number):
            for part in self.hidden_in(number):
                first, end = max(part.start - start, 0), len(line) if part.end is None else part.end - start
                if first < len(line) and line[first : max(end, 0)].strip():
                    columns.append((offset + first, offset + min(end, len(line))))
            offset, start = offset + len(line) + 1, 0
        return columns

    def table_of(self, line_number: int) -> Table | None:
        position = bisect_right(self.tables, line_number, key=lambda table: table.first_line)
        if position and line_number <= self.tables[position - 1].last_line:
            return self.tables[position - 1]
        return None

    def record_of(self, line_number: int) -> tuple[int, int]:
        """First and last line of the record that holds this line: usually the line alone."""
        records: Sequence[tuple[int, int]] = self.records
        position = bisect_right(records, line_number, key=lambda record: record[0])
        if position and line_number <= records[position - 1][1]:
            return records[position - 1]
        return line_number, line_number


def encode_lines(lines: Iterable[str]) -> bytes:
    """Lines in the form of `Document.text`. A line break inside one becomes a space."""
    ended = [*lines, ""]
    if (text := "\n".join(ended)).count("\n") >= len(ended):
        text = "\n".join(line.replace("\n", " ") for line in ended)
    return text.replace("\r", " ").encode(errors="replace")


def count_lines(text: bytes) -> int:
    """NumPy counts several times faster than `bytes`, once its own cost is small beside the text."""
    if len(text) < _NUMPY_FROM_BYTES:
        return text.count(b"\n")
    import numpy as np

    data = np.frombuffer(text, np.uint8)
    blocks = (data[start : start + _BLOCK_BYTES] for start in range(0, len(data), _BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == 10)) for block in blocks)


def _line_offsets(text: bytes) -> NDArray[np.intp]:
    import numpy as np  # The parser worker builds Documents too, and starts faster without it.

    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 10)
    offsets = np.zeros(len(ends) + 1, np.intp)
    np.add(ends, 1, out=offsets[1:])
    return offsets


def _check(document: Document) -> None:
    """Neither a damaged store nor a faulty extractor may hand the index something that it would trip on."""
    count = document.line_count
    for text in (document.text, document.readable or b""):
        if not text.isascii():
            text.decode()
        if b"\r" in text or (text and not text.endswith(b"\n")):
            raise ValueError("each line must end with LF and hold no CR")
    if document.readable is not None and document.readable.count(b"\n") != count:
        raise ValueError("readable must have as many lines as text")
    tables = document.tables
    _check_lines("records", chain.from_iterable(document.records), count)
    _check_lines("ocr_lines", chain.from_iterable(document.ocr_lines), count)
    _check_lines("hidden", chain.from_iterable(part[:2] for part in document.hidden), count)
    _check_lines("tables", chain.from_iterable((t.first_line, t.last_line) for t in tables), count)
    _check_lines("headings", (heading.line_number for heading in document.headings), count)
    _check_lines("hyphenated_lines", document.hyphenated_lines, count - 1)
    _check_lines("message_starts", document.message_starts, count)
    _check_lines("furniture", document.furniture, count)
    _check_lines("page_starts", document.page_starts, count + 1)
    if any(t.rows and len(t.rows) != t.last_line - t.first_line + 1 for t in tables):
        raise ValueError("a table's rows must number each of its lines")
    for grid in document.grids:
        _check_lines("grids", grid.lines_of(1, grid.height) or (), count)
    if any(remark.code not in get_args(RemarkCode) for remark in document.remarks):
        raise ValueError("a remark has an unknown code")


def _check_lines(field: str, numbers: Iterable[int], highest: int) -> None:
    bounded = [1, *numbers, max(highest, 1)]
    if any(not isinstance(low, int) or low > high for low, high in pairwise(bounded)) or (
        highest < 1 and len(bounded) > 2
    ):
        raise ValueError(f"{field} must name lines of the text, in order")
