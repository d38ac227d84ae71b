"""Which label each record stands under. A group is headed by its label alone, or by its subtotal."""

from collections.abc import Collection
from functools import reduce
from operator import and_
from typing import NamedTuple

from file_search.extract.roles.body import Body
from file_search.extract.roles.shapes import Shape, columns_in


class _Group(NamedTuple):
    heading: Shape
    last_row: int | None = None
    """Known from its subtotal."""


def find_groups(body: Body, totals: Collection[int]) -> list[tuple[int, str | None]]:
    """Each row from which the label changes, with the label. The innermost group names a record."""
    positions = {row.number: at for at, row in enumerate(body.rows)}
    runs: list[tuple[int, str | None]] = []
    opened: list[_Group] = []
    above = None
    for row in sorted([*body.rows, *body.headings]):
        at = positions.get(row.number)
        while opened and above and _has_ended(opened[-1], row, above, is_heading=at is None):
            opened.pop()
        if at is None:
            opened.append(_Group(row))
        elif at in totals and (match := body.sums.get(at)) and match.end > at:
            if "bare_total" not in body.cues[at] and (at, match.end) != (body.summed[0], body.summed[-1]):
                opened.append(_Group(row, body.rows[match.end].number))
        elif at in totals and match:
            start = body.rows[match.end - 1].number if match.end else 0
            closed = [one for one in opened if one.heading.number > start]
            del opened[len(opened) - len(closed) :]
            if closed and body.rows[match.end].number > closed[-1].heading.number:  # It is that group's own.
                opened += [*closed[:-1], _Group(closed[-1].heading, row.number)]
        elif at in totals and "outdented" in body.cues[at]:
            opened.append(_Group(row))
        label = _label(opened[-1].heading) if opened else None
        if label != (runs[-1][1] if runs else None):
            runs.append((row.number, label))
        above = row
    return runs


def carried_columns(body: Body, totals: Collection[int]) -> list[int]:
    """Those that name a group on its first row only, as a pivot table does. Its subtotals prove it."""
    subtotals = [at for at in totals if at in body.sums and body.sums[at].end < at and at - 1 not in totals]
    records = [row for at, row in enumerate(body.rows) if at not in totals]
    if len(subtotals) < 2:
        return []
    in_all = reduce(and_, (row.filled & ~row.figures for row in records))
    in_first_rows = reduce(and_, (body.rows[body.sums[at].end].filled for at in subtotals), records[0].filled)
    return list(columns_in(in_first_rows & ((in_all & -in_all) - 1))) if in_all else []


def _label(heading: Shape) -> str:
    """A label alone on its row may have a code beside it. A subtotal has its figures."""
    cells = [heading.label] if heading.figures & ~heading.first else heading.texts(heading.filled)
    return " ".join(cell.rstrip(" :") for cell in cells)


def _has_ended(group: _Group, row: Shape, above: Shape, *, is_heading: bool) -> bool:
    if group.last_row is not None:
        return row.number > group.last_row
    if is_heading:
        return above is not group.heading and row.indent <= group.heading.indent
    return row.indent <= group.heading.indent < above.indent
