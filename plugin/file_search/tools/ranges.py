"""Which lines a page, a section or a range means. What lies past a cut is refused with the way to get it."""

from dataclasses import dataclass

from file_search.errors import FileSearchError
from file_search.extract import Document
from file_search.structure import Outline, Section
from file_search.tools.sizes import clipped

_MAX_NAMESAKES = 10
_MAX_NEAREST_CHARACTERS = 800


@dataclass
class LineRange:
    """All the lines of a file at first. Each method narrows them, or raises and says what is valid."""

    document: Document
    cut_note: str
    """Why what was asked for may be missing though the file has it. Empty, or it starts with a space."""
    first: int
    last: int
    part: str | None = None
    """Page or section, once narrowed to one."""
    start_column: int = 0
    end_column: int | None = None
    """Clauses may run together on a line. These say where a section starts on `first` and ends on `last`."""

    def holds(self, line_number: int, column: int) -> bool:
        end = (self.last, self.end_column) if self.end_column else (self.last + 1, 0)
        return (self.first, self.start_column) <= (line_number, column) < end

    def to_page(self, page: int) -> None:
        starts, total = self.document.page_starts, self.document.total_pages or 0
        if not starts:
            raise invalid(f"This file has no pages. Give lines (1-{self.last}) or a section.")
        if page > max(len(starts), total):
            raise invalid(f"This file has pages 1-{max(len(starts), total)}.")
        if page > len(starts):
            raise invalid(f"Page {page} was not read.{self.cut_note}")
        self.first, self.part = starts[page - 1], "page"
        if page < len(starts):
            self.last = starts[page] - 1

    def to_section(self, outline: Outline, name: str, start_line: int | None) -> tuple[Section, list[int]]:
        """The first section of that name that reaches the lines asked for, and where its namesakes start."""
        found = outline.find(name)
        if not found:
            nearest = clipped("; ".join(one.text for one in outline.nearest(name)), _MAX_NEAREST_CHARACTERS)
            advice = f"Nearest: {nearest}." if nearest else "It has no headings: read it by lines."
            message = f"This file has no section {clipped(name, 200)!r}. {advice}{self.cut_note}"
            raise FileSearchError("unknown_section", message)
        first = max(self.first, start_line or 1)
        chosen = next((section for section in found if section.last_line >= first), found[-1])
        if self.part and (chosen.line_number > self.last or chosen.last_line < first):
            page = self.document.page_of(chosen.line_number)
            raise invalid(f"That section starts on page {page}. Leave page out.")
        self.first, self.last = max(self.first, chosen.line_number), min(self.last, chosen.last_line)
        self.part = "section"
        return chosen, [section.line_number for section in found if section != chosen][:_MAX_NAMESAKES]

    def to_columns(self, section: Section) -> None:
        self.start_column = section.column if self.first == section.line_number else 0
        self.end_column = section.end_column if self.last == section.last_line else None

    def to_lines(self, start: int | None, end: int | None) -> None:
        if start and end and end < start:
            raise invalid("end_line must not be below start_line.")
        if (start and start > self.last) or (end and end < self.first):
            lines = f"lines {self.first}-{self.last}"
            if self.part:
                raise invalid(f"That {self.part} is {lines}. Keep start_line and end_line within them.")
            if self.cut_note:
                raise invalid(f"start_line is past what was read: {lines}.{self.cut_note}")
            raise invalid(f"start_line is past the end: this file has {lines}.")
        self.first, self.last = max(self.first, start or self.first), min(self.last, end or self.last)


def invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)
