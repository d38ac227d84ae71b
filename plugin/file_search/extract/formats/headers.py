"""Finds a table's header among its first rows, under any title, notes or empty rows."""

import re
from collections import Counter
from collections.abc import Sequence

_VALUE = re.compile(r"[-+($€£\s]*\d[\d\s.,:/T-]*[%)$€£Z]?|\S+@\S+\.\w+|https?://\S+")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d(-01)?)?")


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The position of the header, or None if the table starts with data: a wrong header would mislead."""
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    widths = Counter(len(cells) for cells in filled if cells)
    if not widths:
        return None
    usual = max(widths, key=lambda width: (widths[width] * min(width, 3), width))
    for position, cells in enumerate(filled):
        if len(cells) < max(min(usual, 2), 0.6 * usual):
            continue
        below = next((later for later in filled[position + 1 :] if later), [])
        names = _are_names(cells)
        # A line such as `Exported on;2026-01-05` is narrower than the header that follows it.
        preamble = not names or (len(below) > len(cells) and _are_names(below, strict=True))
        candidates = (later for later in filled[position + 1 : position + 7] if len(later) >= usual)
        if len(cells) < usual and preamble and any(map(_are_names, candidates)):
            continue
        return position if names else None
    return None


def is_value(cell: str) -> bool:
    """Whether it is a figure, a date or an address, which seldom name a column."""
    return _VALUE.fullmatch(cell.strip()[:100]) is not None


def _are_names(cells: Sequence[str], *, strict: bool = False) -> bool:
    values = [cell.strip() for cell in cells if is_value(cell)]
    if not values or strict:
        return not values
    # Years, months or a count in order may name columns.
    if len(values) > 1 and all(map(_PERIOD.fullmatch, values)):
        return len(set(values)) == len(values) and values in (sorted(values), sorted(values, reverse=True))
    return len(values) > 2 and values == [str(number + 1) for number in range(len(values))]
