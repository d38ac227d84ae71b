"""Puts a page's tables among its lines, a record a line, and carries a header on to the next page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from file_search.extract.layout import ruled, unruled
from file_search.extract.layout.shapes import Box, Grid, Line, Rules, Span, Word
from file_search.extract.model.cells import join_cells
from file_search.extract.model.document import Table

_HYPHENATED = re.compile(r"(?<![^\W\d])([^\W\d]{2,40})-([^\W\d]{2,40})")
# A footer, a page number and a running head may stand between two parts of a table.
_MAX_LINES_BETWEEN = 5


def with_tables(lines: list[Line], words: Sequence[Word], rules: Rules) -> list[Line]:
    """`lines`, with each table's records where its first word was drawn. No word is lost or repeated."""
    grids = list(ruled.find(words, rules))
    taken = {word for grid in grids for record in grid.records for word in record.words}
    grids += unruled.find([word for word in words if word not in taken], rules.horizontal)
    if not grids:
        return lines
    added: dict[int, list[Line]] = defaultdict(list)
    for grid in sorted(grids, key=lambda grid: -grid.records[0].words[0].middle):
        inside = [word for record in grid.records for word in record.words]
        taken.update(inside)
        added[min(word.line for word in inside)] += _records(
            grid, Box.around(word.box for word in inside), lines
        )
    broken = {word.line for word in taken}
    left_over: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        if word.line in broken and word not in taken:
            left_over[word.line].append(word)
    result = []
    for position, line in enumerate(lines):
        if position not in broken:
            result.append(line)
        elif rest := left_over.get(position):
            box = Box.around(word.box for word in rest)
            text = " ".join(word.text for word in rest)
            result.append(replace(line, text=text, spans=[(box.left, box.right)], box=box))
        result += added.get(position, ())
    return result


def _records(grid: Grid, extent: Box, drawn: list[Line]) -> list[Line]:
    lines = []
    for position, record in enumerate(grid.records):
        box = Box.around(word.box for word in record.words)._replace(left=extent.left, right=extent.right)
        text = join_cells(record.cells)
        # A hyphen that ended a line of a cell may be the typesetter's.
        heads = tuple(word.text[-3:-1] for word in record.words if word.text.endswith("-"))
        aside = " ".join(one[1] + one[2] for one in _HYPHENATED.finditer(text) if one[1].endswith(heads))
        is_ocr = drawn[record.words[0].line].is_ocr
        spans = [(extent.left, extent.right)]
        lines.append(
            Line(
                text,
                box.top - 0.8 * record.words[0].size,
                spans,
                box,
                row=(grid, position),
                aside=aside,
                is_ocr=is_ocr,
            )
        )
    return lines


@dataclass
class _Headed:
    columns: list[Span]
    header: str


class Tables:
    """The tables of a document, page after page. Only earlier pages count, so a cut changes no line."""

    def __init__(self) -> None:
        self._open: _Headed | None = None
        self._lines_since = 0
        """How many stood under the open table, on the pages before this one."""

    def on_page(self, lines: list[Line], first_line: int) -> list[Table]:
        """The tables among `lines`. Records that go on from an earlier table are lined up with its header."""
        tables: list[Table] = []
        heights = [line.baseline for line in lines if line.text]
        ceiling = float("inf")
        for start, line in enumerate(lines):
            if not line.row or line.row[1]:
                continue
            grid, number = line.row[0], first_line + start
            records = lines[start : start + len(grid.records)]
            last = number + len(records) - 1
            above = sum(line.baseline < height < ceiling for height in heights)
            is_next = line.baseline < ceiling and self._lines_since + above <= _MAX_LINES_BETWEEN
            homes = self._homes(grid, line.text, is_first=above <= 1 and not tables) if is_next else None
            merged = tuple(sorted({column for record in grid.records for column in record.merged_columns}))
            if self._open and homes:
                for one, record in zip(records, grid.records, strict=True):
                    cells = dict(zip(homes, record.cells, strict=True))
                    one.text = join_cells(cells.get(at, "") for at in range(len(self._open.columns)))
                merged = tuple(homes[column] for column in merged)
                tables.append(Table(number, last, self._open.header, merged_columns=merged))
            elif grid.has_header:
                self._open = _Headed(grid.columns, line.text)
                tables.append(Table(number + 1, last, line.text, merged_columns=merged))
            else:
                self._open = None
                tables.append(Table(number, last))
            ceiling, self._lines_since = records[-1].baseline, 0
        self._lines_since += sum(height < ceiling for height in heights)
        return tables

    def _homes(self, grid: Grid, first_text: str, *, is_first: bool) -> list[int] | None:
        """For each column of `grid`, the one that it continues in the open table. None for a new table."""
        earlier = self._open
        if not earlier:
            return None
        if grid.has_header and (grid.header_is_sure or not is_first or first_text == earlier.header):
            return None
        homes = []
        for left, right in grid.columns:
            under = [
                at
                for at, (start, end) in enumerate(earlier.columns)
                if min(end, right) - max(start, left) > 2
            ]
            homes += under if len(under) == 1 else [-1]
        if -1 not in homes and len(set(homes)) == len(homes):
            return homes
        # Without rules, each page may set the same columns at other widths.
        is_alike = is_first and not grid.has_header and len(homes) == len(earlier.columns) > 2
        return list(range(len(homes))) if is_alike else None
