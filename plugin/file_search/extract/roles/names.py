"""Names each column by all that stands above it in a header of one row or several."""

from collections.abc import Sequence

from file_search.extract.model.grid import Grid
from file_search.extract.roles import words
from file_search.extract.roles.shapes import Shape, columns_in
from file_search.extract.sheets.delimited_grid import DelimitedGrid


def column_names(grid: Grid, header: Sequence[Shape], body: Sequence[Shape], columns: range) -> list[str]:
    """`2024,,2025,` over `Q1,Q2,Q1,Q2` gives `2024 Q1` and so on. A unit comes last: `rain (mm)`."""
    if len(header) == 1:
        shown = _shown(grid, header[0], columns)
        return ["", *shown[:-1]] if _is_one_cell_short(grid, header[0], body) else shown
    names = [""] * len(columns)
    used = {column - columns.start for row in (*header, *body) for column in columns_in(row.filled)}
    starts: set[int] = set()
    """Where a name of a row above begins, which no name below reaches past."""
    for position, row in enumerate(header):
        cells, below = _shown(grid, row, columns), header[position + 1 :]
        if _describe_columns(header[position:], [names[at] for at in used if at]):
            break
        units = [cell for cell in cells[1:] if cell not in ("", "-")]
        if position and units and all(map(words.UNIT.fullmatch, units)):
            cells = [f"({cell.strip('()[]')})" if cell in units else "" for cell in cells]
        named = {column - columns.start for one in below for column in columns_in(one.filled)}
        reaches = {one.left: one.right for one in grid.spans if one.top <= row.number <= one.bottom}
        name, end = "", 0
        for at, cell in enumerate(cells):
            if cell or at in starts:
                # Where the file merges cells, it says how far a name reaches. The labels' name stays theirs.
                alone = reaches or (at == min(used) and not _repeats_groups(cells, below))
                name, end = (
                    cell,
                    reaches.get(at + columns.start, -1 if alone else columns.stop) - columns.start,
                )
            part = cell or (name if at <= end and at in named else "")
            if part and not f" {names[at]}".endswith(f" {part}"):
                names[at] = f"{names[at]} {part}".lstrip()
        starts.update(at for at, cell in enumerate(cells) if cell)
    return names


def _shown(grid: Grid, row: Shape, columns: range) -> list[str]:
    cells = next(grid.rows(row.number, row.number)).cells[columns.start : columns.stop]
    return cells + [""] * (len(columns) - len(cells))


def _repeats_groups(cells: Sequence[str], below: Sequence[Shape]) -> bool:
    """Whether the first column opens a group like the others, as in `Before,,After,` over `x,y,x,y`."""
    return any(cells[1:]) and any(row.cells[0] and row.cells[0] in row.cells[1:] for row in below[:1])


def _describe_columns(rows: Sequence[Shape], names: Sequence[str]) -> bool:
    """Whether these rows only say more of columns that have their names: a question, a series' id."""
    are_named = all(names) and len(set(names)) == len(names) > 0
    return are_named and len(rows) > 1 and all(row.width >= len(names) for row in rows)


def _is_one_cell_short(grid: Grid, header: Shape, body: Sequence[Shape]) -> bool:
    """R writes no name above the row names, which all differ, and no empty cell for them either."""
    width = len(header.cells)
    if (
        not isinstance(grid, DelimitedGrid)
        or len(body) < 2
        or max(len(row.cells) for row in body) != width + 1
    ):
        return False
    if header.width < width or grid.document.lines(grid.line_of(header.number)).endswith(grid.delimiter):
        return False
    labels = [row.cells[0] for row in body]
    counts = labels == [str(number) for number in range(1, len(body) + 1)]
    # With commas, a cell too many may as well come from a decimal comma.
    are_names = grid.delimiter != "," and len(set(labels)) == len(body) and all(row.words & 1 for row in body)
    return 2 * sum(len(row.cells) > width for row in body) > len(body) and (counts or are_names)
