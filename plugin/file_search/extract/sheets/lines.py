"""A sheet's rows as lines, and as a Grid."""

from collections.abc import Iterable
from itertools import chain, islice

from file_search.extract.model.builder import Builder
from file_search.extract.model.cells import join_plain_columns, join_tidy_cells
from file_search.extract.model.grid import MAX_COLUMNS, Grid
from file_search.extract.model.grid_builder import GridBuilder
from file_search.extract.model.hidden import hide, unmarked
from file_search.extract.office.spans import with_addresses
from file_search.extract.sheets.sheets import EMPTY, LikeRows, Sheet, SheetRow, Texts

_MARGIN_ROWS = 40
"""Lines leave out the empty columns at the left of these first rows, until a later row has a cell there."""


def add_rows(sheet: Sheet, rows: Iterable[SheetRow | LikeRows], out: Builder) -> None:
    rows = iter(rows)
    first_rows = list(islice(rows, _MARGIN_ROWS))
    starts = (
        _first_filled(texts[0] for texts in row.cells) for row in first_rows if isinstance(row, SheetRow)
    )
    writer = _RowWriter(sheet, out, margin=min(starts, default=0))
    for row in chain(first_rows, rows):
        if isinstance(row, SheetRow):
            writer.add(row)
        elif not writer.add_at_once(row):
            for one in row.one_by_one():
                writer.add(one)
        if out.is_full:
            break
    facts = Grid(
        sheet=sheet.name,
        header_rows=tuple(sheet.header_rows),
        frozen_rows=sheet.frozen_rows,
        ranges=tuple(sheet.ranges),
        sums=tuple(sheet.sums),
        outline_levels=tuple(sheet.outline_levels.items()),
        hidden_rows=tuple(sorted(sheet.hidden_rows)),
        is_hidden=sheet.is_hidden,
    )
    out.grids.append(writer.grid.build(facts))


class _RowWriter:
    def __init__(self, sheet: Sheet, out: Builder, margin: int) -> None:
        self._sheet, self._out, self._margin = sheet, out, margin
        self.grid = GridBuilder()
        self.grid.start_part(margin)

    def add(self, row: SheetRow) -> None:
        sheet, (number, cells, styles) = self._sheet, row
        if number in sheet.links:
            cells = _with_links(cells, sheet.links[number])
        shown, stored, spellings = zip(*cells, strict=True)
        if sheet.hidden_columns:
            shown = tuple(hide(text) if at in sheet.hidden_columns else text for at, text in enumerate(shown))
        if any(shown[: self._margin]):
            self._margin = _first_filled(shown)
            self.grid.start_part(self._margin)
        if texts := self.grid.put(
            number, self._out.next_line, shown, stored, styles, sheet.merged.get(number, ())
        ):
            line = join_tidy_cells(texts[self._margin :])
            is_hidden = sheet.is_hidden or number in sheet.hidden_rows
            self._out.add_line(hide(line) if is_hidden else line, "".join(spellings))

    def add_at_once(self, rows: LikeRows) -> bool:
        """False, with nothing added, if any of them needs what `add` does for it."""
        sheet, (shown, stored, spellings) = self._sheet, zip(*rows.columns, strict=True)
        if sheet.is_hidden or sheet.hidden_columns or any(map(any, shown[: self._margin])):
            return False
        if not all(marked.keys().isdisjoint(rows.numbers) for marked in (sheet.links, sheet.merged)):
            return False
        lines = join_plain_columns(shown[self._margin :])
        if not lines or not self.grid.put_columns(
            rows.numbers, self._out.next_line, shown, stored, rows.styles
        ):
            return False
        self._out.extend(lines, list(map("".join, zip(*filter(None, spellings), strict=True))))
        return True


def _first_filled(cells: Iterable[str]) -> int:
    return next((column for column, text in enumerate(cells) if text), MAX_COLUMNS)


def _with_links(cells: Iterable[Texts], links: Iterable[tuple[int, str]]) -> list[Texts]:
    linked = list(cells)
    for column, address in links:
        if 0 <= column < MAX_COLUMNS:
            linked += [EMPTY] * (column + 1 - len(linked))
            shown, stored, spellings = linked[column]
            linked[column] = with_addresses(shown, [address]), stored or unmarked(shown), spellings
    return linked
