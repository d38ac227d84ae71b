"""Nests a file's marks into sections, and keeps them as columns of numbers.

A contract has a section for every kilobyte, so an object for each would weigh as much as the
text. A `Section` is only a view of one row, and works out its caption when it is shown.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from file_search.extract import Document
from file_search.structure.labels import ATTACHMENTS, Label
from file_search.structure.marks import Mark, heading_text

_NO_PARENT = -1
# The flags of a row.
_MINOR, _DECLARED, _RUN_IN = 1, 2, 4


class SectionTable:
    """One row for each mark, minor ones included, in order. It holds no part of its Document."""

    def __init__(self, document: Document, text: str, marks: list[Mark]) -> None:
        """`marks` are ranked and in order, and `text` is what they were found in."""
        self.labels = [mark.label for mark in marks]
        self.flags = bytes(
            [_MINOR * mark.minor | _DECLARED * (mark.level > 0) | _RUN_IN * mark.run_in for mark in marks]
        )
        self.opening_lengths = array("i", [mark.end - mark.start for mark in marks])
        openings = [
            (text[mark.start : mark.end] + mark.rest).encode() if mark.label else b"" for mark in marks
        ]
        self._openings = b"".join(openings)
        self._opening_ends = array("i", accumulate(map(len, openings), initial=0))
        # Only a caption that follows its number on the line can be worked out later.
        self._texts = {
            row: heading_text(text[mark.start : mark.end], mark)
            for row, mark in enumerate(marks)
            if mark.level or mark.below or not mark.label
        }
        self.offsets = array("q", [mark.start for mark in marks])
        self.line_numbers, self.columns = array("i"), array("i")
        self.parents, self.levels = array("i"), array("i")
        self.last_lines = array("i", [document.line_count]) * len(marks)
        self._nest(text, marks)
        for row, mark in enumerate(marks):
            if mark.last_line:
                self.last_lines[row] = min(self.last_lines[row], mark.last_line)

    def _nest(self, text: str, marks: list[Mark]) -> None:
        open_rows: list[int] = []
        minor: int | None = None
        line_number, line_start, offset = 0, 0, 0
        for row, mark in enumerate(marks):
            start = mark.start
            if lines := text.count("\n", offset, start):
                line_number += lines
                line_start = text.rfind("\n", offset, start) + 1
            offset, column = start, start - line_start
            line_before = line_number - 1 if lines and not column else line_number
            if minor is not None and (
                not _is_attachment(self.labels[minor]) or mark.rank <= marks[minor].rank
            ):
                self.last_lines[minor], minor = line_before, None
            while open_rows and marks[open_rows[-1]].rank >= mark.rank and not mark.minor:
                self.last_lines[open_rows.pop()] = line_before
            self.line_numbers.append(line_number)
            self.columns.append(column)
            self.parents.append(open_rows[-1] if open_rows else _NO_PARENT)
            self.levels.append(len(open_rows) + 1)
            if mark.minor:
                minor = row
            else:
                open_rows.append(row)

    def text(self, row: int) -> str:
        if (text := self._texts.get(row)) is None:
            written = self._openings[self._opening_ends[row] : self._opening_ends[row + 1]].decode()
            end = self.opening_lengths[row]
            mark = Mark(0, end, self.labels[row], written[end:], run_in=bool(self.flags[row] & _RUN_IN))
            text = self._texts[row] = heading_text(written[:end], mark)
        return text


def _is_attachment(label: Label | None) -> bool:
    return label is not None and label.kind in ATTACHMENTS


@dataclass(slots=True)
class Section:
    """A heading or a numbered clause."""

    _rows: SectionTable
    _row: int

    @property
    def text(self) -> str:
        """Its number and caption, or its first words."""
        return self._rows.text(self._row)

    @property
    def line_number(self) -> int:
        return self._rows.line_numbers[self._row]

    @property
    def column(self) -> int:
        """From 0. Above it for a clause that starts inside a line."""
        return self._rows.columns[self._row]

    @property
    def last_line(self) -> int:
        return self._rows.last_lines[self._row]

    @property
    def level(self) -> int:
        return self._rows.levels[self._row]

    @property
    def parent(self) -> "Section | None":
        row = self._rows.parents[self._row]
        return None if row == _NO_PARENT else Section(self._rows, row)

    @property
    def end_column(self) -> int | None:
        """Where it ends on its last line, if the next section starts there."""
        rows = self._rows
        first = max(bisect_left(rows.line_numbers, self.last_line), self._row + 1)
        for row in range(first, bisect_right(rows.line_numbers, self.last_line)):
            other = Section(rows, row)
            if (self.is_minor or not other.is_minor) and not other.is_within(self):
                return other.column or None
        return None

    @property
    def kind(self) -> str | None:
        label = self._rows.labels[self._row]
        return label.kind if label else None

    @property
    def is_minor(self) -> bool:
        """A reference may lead here, but no line is said to stand in it."""
        return bool(self._rows.flags[self._row] & _MINOR)

    @property
    def attachment(self) -> str:
        """The key of the exhibit or annex that this is, or is in. Empty in the main text."""
        for row in self._lineage():
            if (label := self._rows.labels[row]) and label.kind in ATTACHMENTS:
                return label.key
        return ""

    def is_within(self, container: "Section") -> bool:
        """Whether this starts where `container` does, or is nested in it. Both are of one file."""
        offsets = self._rows.offsets
        return any(offsets[row] == container._rows.offsets[container._row] for row in self._lineage())

    def is_numbered_at(self, column: int) -> bool:
        """Whether its own number is written at this column of its first line."""
        if self._rows.flags[self._row] & _DECLARED and column < 12:
            return True
        return 0 <= column - self.column <= self._rows.opening_lengths[self._row]

    def _lineage(self) -> Iterator[int]:
        row = self._row
        while row != _NO_PARENT:
            yield row
            row = self._rows.parents[row]
