"""A sheet's rows as lines, and as a Grid."""

from collections.abc import Iterable
from itertools import chain, islice

from file_search.extract.model.builder import Builder
from file_search.extract.model.cells import join_tidy_cells
from file_search.extract.model.grid import MAX_COLUMNS, Grid
from file_search.extract.model.grid_builder import GridBuilder
from file_search.extract.model.hidden import hide, unmarked
from file_search.extract.office.spans import with_addresses
from file_search.extract.sheets.sheets import EMPTY, Sheet, SheetRow, Texts

_MARGIN_ROWS = 40
"""Lines leave out the empty columns at the left of these first rows, until a later row has a cell there."""


def add_rows(sheet: Sheet, rows: Iterable[SheetRow], out: Builder) -> None:
    grid, rows = GridBuilder(), iter(rows)
    first_rows = list(islice(rows, _MARGIN_ROWS))
    margin = min((_first_filled(texts[0] for texts in row.cells) for row in first_rows), default=0)
    grid.start_part(margin)
    for number, cells, styles in chain(first_rows, rows):
        if number in sheet.links:
            cells = _with_links(cells, sheet.links[number])
        shown, stored, spellings = zip(*cells, strict=True)
        if sheet.hidden_columns:
            shown = tuple(hide(text) if at in sheet.hidden_columns else text for at, text in enumerate(shown))
        if margin and any(shown[:margin]):
            grid.start_part(margin := _first_filled(shown))
        if texts := grid.put(number, out.next_line, shown, stored, styles, sheet.merged.get(number, ())):
            line = join_tidy_cells(texts[margin:] if margin else texts)
            out.add_line(
                hide(line) if sheet.is_hidden or number in sheet.hidden_rows else line, "".join(spellings)
            )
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
        hidden_columns=tuple(sorted(sheet.hidden_columns)),
        is_hidden=sheet.is_hidden,
    )
    out.grids.append(grid.build(facts))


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
