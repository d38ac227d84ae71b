"""Collects the lines of a format that has none of its own, such as a Word file or a workbook."""

from collections.abc import Iterable, Sequence

from file_search.errors import ExtractionError, Remark
from file_search.extract.model.cells import join_tidy_cells, one_line
from file_search.extract.model.document import Document, Embedded, Heading, Table, encode_lines
from file_search.extract.model.grid import Grid
from file_search.extract.model.grid_builder import Cell, GridBuilder
from file_search.extract.model.hidden import find_hidden, has_hidden, set_apart, shown, unmarked
from file_search.extract.model.options import ExtractOptions
from file_search.extract.model.tables import tables_of
from file_search.text.markers import ASIDE
from file_search.text.wording import say


def needs_password() -> ExtractionError:
    return ExtractionError("needs_password", say("It needs a password. Attach an unlocked copy."))


class Builder:
    def __init__(self, options: ExtractOptions) -> None:
        self.lines: list[str] = []
        self.headings: list[Heading] = []
        self.tables: list[Table] = []
        self.grids: list[Grid] = []
        self.page_starts: list[int] = []
        self.remarks: list[Remark] = []
        self.embedded: list[Embedded] = []
        self._limit = options.max_text_bytes
        self._characters = 0
        self._asides: dict[int, str] = {}

    @property
    def next_line(self) -> int:
        return len(self.lines) + 1

    @property
    def is_full(self) -> bool:
        """Whether the text is past the cut, so that reading on would be wasted."""
        return self._limit is not None and self._characters > self._limit + 1

    def add(self, text: str, heading_level: int | None = None) -> None:
        """Add each line of `text` that is not blank. What is hidden in a line follows it, on its own."""
        lines = [part for line in map(str.strip, text.splitlines()) if line for part in set_apart(line)]
        if heading_level and (heading := " ".join(shown(text).split())):
            self.headings.append(Heading(self.next_line, heading_level, heading))
        self.extend(lines)

    def extend(self, lines: Sequence[str], asides: Sequence[str] = ()) -> None:
        """Add lines as they are. What is hidden in one keeps its place, as a row's cell must."""
        self._asides.update((at, ASIDE + aside) for at, aside in enumerate(asides, len(self.lines)) if aside)
        self.lines += lines
        self._characters += sum(map(len, lines)) + len(lines)

    def add_line(self, line: str, aside: str = "") -> None:
        """Add a line as it is. It is found by `aside` too, which it does not show."""
        if aside:
            self._asides[len(self.lines)] = ASIDE + aside
        self.lines.append(line)
        self._characters += len(line) + 1

    def add_grid(self, rows: Iterable[Iterable[Cell]], header_rows: int = 0) -> None:
        """Add a line for each row of a table. `header_rows` is how many the file says its header has."""
        grid = GridBuilder()
        for position, cells in enumerate(rows):
            if self.is_full:
                break
            if texts := grid.add(cells, self.next_line, is_header=position < header_rows):
                self.add_line(join_tidy_cells(texts))
        self.grids.append(grid.build())

    def add_aside(self, text: str) -> None:
        """Have the last line found by `text` too, which it does not show."""
        self._asides[len(self.lines) - 1] = f"{ASIDE}{text}"

    def attach(self, name: str, data: bytes) -> None:
        """Have an embedded file searched as a member. Call it for those past the cut too."""
        self.embedded.append(Embedded(name, data))

    def start_page(self) -> None:
        self.page_starts.append(self.next_line)

    def build(self, format: str, *, title: str | None = None, total_pages: int | None = None) -> Document:
        hidden = find_hidden(self.lines) if any(map(has_hidden, self.lines)) else ()
        lines = list(map(unmarked, self.lines)) if hidden else self.lines
        readable = (line + self._asides.get(position, "") for position, line in enumerate(lines))
        return Document(
            text=encode_lines(lines),
            readable=encode_lines(readable) if self._asides else None,
            format=format,
            page_starts=tuple(self.page_starts),
            total_pages=total_pages,
            tables=tuple(sorted((*self.tables, *tables_of(self.grids)), key=lambda table: table.first_line)),
            grids=tuple(grid for grid in self.grids if grid.data),
            headings=tuple(sorted(self.headings, key=lambda heading: heading.line_number)),
            hidden=hidden,
            title=one_line(shown(title or "")) or None,
            remarks=tuple(self.remarks),
            embedded=tuple(self.embedded),
        )
