"""A sheet's rows as lines, and as tables: each with its own header, under whatever titles."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from file_search.extract.model.builder import Builder
from file_search.extract.model.cells import join_cells, stored_aside
from file_search.extract.model.document import Table
from file_search.extract.model.headers import find_header, opens_table
from file_search.extract.office.blocks import Merged, Slot
from file_search.extract.office.grids import HEADER_ROWS, header_of, repeated
from file_search.extract.office.spans import with_addresses
from file_search.extract.sheets.sheets import MAX_COLUMNS, Area, Row, Sheet

_MAX_TITLE_ROWS = 4


def add_rows(sheet: Sheet, out: Builder) -> None:
    _Layout(sheet, out).add_all()


class _Layout:
    def __init__(self, sheet: Sheet, out: Builder) -> None:
        self._sheet = sheet
        self._out = out
        self._repeats: list[Area] = []
        """Cells that are merged down, which no table has claimed yet."""
        self._rows = _completed(sheet, self._repeats)
        self._ahead = deque(islice(self._rows, HEADER_ROWS))
        self._left = 0
        """The table's first column."""
        self._names: list[str] | None = None
        self._numbers: list[int] = []
        """Of the rows that were written since the last table ended."""

    def add_all(self) -> None:
        last = None
        while self._ahead and not self._out.is_full:
            if last is None or (self._ahead[0].number > last + 1 and self._starts_table()):
                self._start_table()
            if self._ahead:
                last = self._add_next().number
        self._end_table()

    def _add_next(self) -> Row:
        row = self._ahead.popleft()
        self._ahead.extend(islice(self._rows, 1))
        if self._left and any(row.shown[: self._left]):
            self._end_table()
            self._left = _filled(row)[0]
        self._out.extend([join_cells(row.shown[self._left :])])
        if aside := stored_aside(row.stored[self._left :], row.other_spellings):
            self._out.add_aside(aside)
        self._numbers.append(row.number)
        return row

    def _end_table(self) -> None:
        if self._numbers:
            header = join_cells(self._names[self._left :]) if self._names else None
            first, last = self._out.next_line - len(self._numbers), self._out.next_line - 1
            rows = tuple(self._numbers)
            merged = {area.left - self._left for area in self._repeats if rows[0] <= area.top < rows[-1]}
            self._repeats[:] = [area for area in self._repeats if area.top > rows[-1]]
            self._out.tables.append(Table(first, last, header, self._sheet.name, rows, tuple(sorted(merged))))
        self._numbers = []

    def _start_table(self) -> None:
        """Write the titles and the header that come next, which are no records of the table."""
        self._end_table()
        rows = list(self._ahead)
        # Only as far as the next table, which may be wider and would then lend its header.
        ends = (at for at in range(2, len(rows)) if _is_apart(rows, at) and _opens_table(rows[at:], None))
        rows = rows[: next((at for at in ends if _has_records(rows[:at])), len(rows))]
        self._left, self._names = min(_filled(row)[0] for row in rows), None
        slots = [self._slots(row, rows)[self._left :] for row in rows]
        if header := header_of(slots, [_values(row) for row in rows]):
            for _ in range(header.position + 1):
                self._add_next()
            self._end_table()
            self._names = [""] * self._left + header.names

    def _starts_table(self) -> bool:
        width = self._names and sum(map(bool, self._names))
        return _opens_table(list(islice(self._ahead, _MAX_TITLE_ROWS + 2)), width or None)

    def _slots(self, row: Row, top: list[Row]) -> list[Slot]:
        slots: list[Slot] = list(row.shown)
        for area in (area for other in top for area in self._sheet.merged.get(other.number, ())):
            if area.top <= row.number <= area.bottom and area.right < MAX_COLUMNS:
                slots += [""] * (area.right + 1 - len(slots))
                slots[area.left + 1 : area.right + 1] = [Merged.LEFT] * (area.right - area.left)
                if row.number > area.top > 0 and slots[area.left]:
                    slots[area.left] = Merged.ABOVE
        return slots


def _completed(sheet: Sheet, repeats: list[Area]) -> Iterator[Row]:
    """The rows that show something, with their links, and with the cells that are merged down into them."""
    reaching: list[tuple[Area, str, str]] = []
    for row in sheet.rows:
        if not row.shown:
            continue
        for column, address in sheet.links.get(row.number, ()):
            shown, value = (row.shown[column], _values(row)[column]) if column < len(row.shown) else ("", "")
            row.put(column, with_addresses(shown, [address]), value)
        if reaching:
            reaching = [merge for merge in reaching if merge[0].bottom >= row.number]
            for area, shown, stored in reaching:
                row.put(area.left, shown, stored)
        for area in sheet.merged.get(row.number, ()):
            if area.bottom > area.top and 0 <= area.left < len(row.shown):
                repeats.append(area)
                reaching.append(
                    (
                        area,
                        repeated(row.shown[area.left]),
                        repeated(row.stored[area.left] or row.shown[area.left]),
                    )
                )
        yield row


def _values(row: Row) -> list[str]:
    return [stored.removeprefix("'") or shown for shown, stored in zip(row.shown, row.stored, strict=True)]


def _filled(row: Row) -> list[int]:
    return [column for column, text in enumerate(row.shown) if text]


def _is_apart(rows: Sequence[Row], position: int) -> bool:
    return rows[position].number > rows[position - 1].number + 1


def _has_records(rows: Sequence[Row]) -> bool:
    """Whether these rows hold a table, and not just the titles and notes above one."""
    header = find_header([_values(row) for row in rows])
    return header is not None and header < len(rows) - 1 and len(_filled(rows[header])) > 1


def _opens_table(rows: Sequence[Row], last_width: int | None) -> bool:
    """Whether `rows`, which follow an empty row, are titles and a header rather than more records."""
    position = next((at for at, row in enumerate(rows[: _MAX_TITLE_ROWS + 1]) if len(_filled(row)) > 1), None)
    if position is None or position + 1 == len(rows) or _is_apart(rows, position + 1):
        return False
    if (opens := opens_table(_values(rows[position]), _values(rows[position + 1]))) is not None:
        return opens
    named, filled = _filled(rows[position]), _filled(rows[position + 1])
    return named == filled and last_width is not None and len(named) > last_width
