"""Finds the tables of a grid. A new one starts wherever a new header does, below or beside another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from operator import or_

from file_search.extract.model.grid import MAX_COLUMNS, Grid
from file_search.extract.roles import words
from file_search.extract.roles.layout import roles_of
from file_search.extract.roles.names import column_names
from file_search.extract.roles.rules import Role
from file_search.extract.roles.shapes import Shape, columns_in, shapes_of
from file_search.extract.roles.skim import skim_layout

_ROWS_COMPARED = 50
_MAX_TITLE_CHARACTERS = 1_000


@dataclass(frozen=True)
class Frame:
    """One table of a grid. Rows go by their numbers."""

    first_row: int
    """Of its body, under the header."""
    last_row: int
    """Notes below are no part of it. With no record, it is `first_row - 1`."""
    columns: range
    names: Sequence[str] = ()
    """One for each of `columns`, or none if it has no header."""
    header_rows: Sequence[int] = ()
    skipped: dict[int, Role] = field(default_factory=dict)
    """The rows from `first_row` on that are neither records nor totals, its notes included."""
    unit: tuple[int, str] | None = None
    """A row of its titles or notes, and the scale that it gives to the figures: "in thousands"."""


@dataclass
class _Section:
    titles: list[Shape] = field(default_factory=list)
    header: list[Shape] = field(default_factory=list)
    rest: list[tuple[Shape, Role]] = field(default_factory=list)

    @property
    def records(self) -> list[Shape]:
        return [row for row, role in self.rest if role == "record"]


def find_tables(grid: Grid) -> list[Frame]:
    """In order, from the top and then from the left."""
    return list(_frames(grid, 1, grid.height, range(MAX_COLUMNS)))


def _frames(grid: Grid, first: int, last: int, columns: range) -> Iterator[Frame]:
    shapes = shapes_of(grid, skim_layout(grid, first, last, columns), columns)
    for section in _sections(shapes, roles_of(grid, shapes)):
        yield from _side_by_side(grid, section, columns) or [_frame(grid, section)]


def _sections(shapes: Sequence[Shape], roles: Sequence[Role]) -> list[_Section]:
    sections, waiting = [_Section()], list[tuple[Shape, Role]]()
    """`waiting` has the rows since the last record."""
    for row, role in zip(shapes, roles, strict=True):
        if role == "record" and any(row.cells == one.cells for one in sections[-1].header[:1]):
            role = "header"
        if role != "record":
            waiting.append((row, role))
            continue
        header = [one for one, its in waiting if its == "header"]
        if not sections[-1].rest or _is_new(header, sections[-1]):
            _open(sections, waiting)
        else:  # Between the records of one table, a title or a header of one cell heads a group.
            sections[-1].rest += [
                (one, "group" if one.width == 1 and its != "note" else its) for one, its in waiting
            ]
        sections[-1].rest.append((row, role))
        waiting = []
    if sections[-1].rest:
        sections[-1].rest += [(row, "note") for row, _ in waiting]
    else:
        _open(sections, waiting)
    return [section for section in sections if section.rest or section.header]


def _is_new(header: Sequence[Shape], last: _Section) -> bool:
    """A printed report repeats its header on each page, under its title and another page number."""
    known = [row.cells for row in last.header]
    titles = [row.cells[0] for row in last.titles if row.width > 1 and row.cells[0]]
    return any(row.width > 1 and row.cells not in known and row.cells[0] not in titles for row in header)


def _open(sections: list[_Section], rows: Sequence[tuple[Shape, Role]]) -> None:
    """Start a section with the rows above its first record. The notes among them are the last one's."""
    section, runs = _Section(), [list(run) for _, run in groupby(rows, lambda row: row[1])]
    header = next((run for run in reversed(runs) if run[0][1] == "header"), None)
    for run in runs:
        if run is header:
            section.header = [row for row, _ in run]
        elif section.header or (header is None and run[0][1] == "group"):
            section.rest += run
        elif run[0][1] == "note" and sections[-1].rest:
            sections[-1].rest += run
        else:
            section.titles += [row for row, _ in run]
    sections.append(section)


def _frame(grid: Grid, section: _Section) -> Frame:
    header, records = section.header, section.records
    rows = [*header, *(row for row, role in section.rest if role in ("record", "group"))]
    columns = range(min(row.first for row in rows).bit_length() - 1, max(len(row.cells) for row in rows))
    first_row = header[-1].number + 1 if header else rows[0].number
    around = [*reversed(section.titles), *header, *(row for row, role in section.rest if role != "record")]
    scales = ((row, words.SCALE.search(" ".join(row.cells)[:_MAX_TITLE_CHARACTERS])) for row in around)
    return Frame(
        first_row,
        records[-1].number if records else first_row - 1,
        columns,
        column_names(grid, header, records[:_ROWS_COMPARED], columns) if header else (),
        [row.number for row in header],
        {row.number: role for row, role in section.rest if role != "record"},
        next(((row.number, scale[0]) for row, scale in scales if scale), None),
    )


def _side_by_side(grid: Grid, section: _Section, columns: range) -> list[Frame]:
    """The tables on both sides of an empty column, if each has its own header and its own labels."""
    records = section.records
    used = reduce(or_, (row.filled for row in (*section.header, *records)), 0)
    rows = [*section.titles, *section.header, *(row for row, _ in section.rest)]
    for column in columns_in(used & ~(used << 1) & (used - 1)):
        sides = (1 << column) - 1, -1 << column
        right = [row for row in records if row.filled >> column & 1]
        has_labels = 2 * sum((row.words | row.dates) >> column & 1 for row in right) > len(right)
        has_figures = all(any(row.figures & side for row in records) for side in sides)
        are_uneven = bool(right) and not all(records[-1].filled & side for side in sides)
        if (
            has_labels
            and (has_figures or are_uneven)
            and all((used & side).bit_count() > 1 for side in sides)
        ):
            halves = range(columns.start, column), range(column, columns.stop)
            found = [list(_frames(grid, rows[0].number, rows[-1].number, half)) for half in halves]
            if all(
                frames and frames[0].names and frames[0].last_row > frames[0].first_row for frames in found
            ):
                return found[0] + found[1]
            break
    return []
