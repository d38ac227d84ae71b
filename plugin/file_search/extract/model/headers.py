"""Finds a table's header among its first rows, under any title, notes or empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal

from file_search.text.dates import is_date, is_time
from file_search.text.numbers import is_missing, is_number

_CODE_OR_ADDRESS = re.compile(r"[+(]?\d[\d\s.,:/T-]*Z?|\S+@\S+\.\w+|https?://\S+")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d(-01)?)?")
_UNIT = re.compile(
    r"""[(\[][^\d()\[\]][^()\[\]]{0,24}[)\]]  # (mm), [m/s2]
    |(?:in|en)\ \S{1,12}(?:\ \S{1,12})?  # in millions, en k€
    |[kKmM]?(?:[%€$£]|EUR|USD|GBP|CHF)(?:m|k|bn|\ HT|\ TTC|\ ?'?000s?)?
    |(?:[µnmcdhkMG]?(?:[mgslLtWVAJN]|Wh|Pa|Hz|mol|bar)[23²³]?|°[CF]?|h|min|ha|ppm|lbs?|ft|pcs|units?|days|jours)
        (?:/\w{1,5})?""",
    re.VERBOSE,
)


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
        names = _are_names(cells) or _are_days_over_figures(cells, below)
        # A line such as `Exported on;2026-01-05` is narrower than the header that follows it.
        preamble = not names or (len(below) > len(cells) and _are_names(below, strict=True))
        candidates = (later for later in filled[position + 1 : position + 7] if len(later) >= usual)
        if len(cells) < usual and preamble and any(map(_are_names, candidates)):
            continue
        return position if names else None
    return None


def is_value(cell: str) -> bool:
    """Whether it is a figure, a date or an address, which seldom name a column."""
    return (
        is_number(cell)
        or is_date(cell)
        or is_time(cell)
        or bool(_CODE_OR_ADDRESS.fullmatch(cell.strip()[:100]))
    )


def opens_table(names: Sequence[str], record: Sequence[str]) -> bool | None:
    """Whether two rows that follow an empty one are a header and its figures. None if both are just text."""
    if find_header([names]) is None or any(map(is_missing, names)):
        return False
    if named := [bool(name) for name, cell in zip_longest(names, record, fillvalue="") if is_value(cell)]:
        return all(named) and find_header([record]) is None
    return None


def second_tier(
    header: Sequence[str], row: Sequence[str], records: Sequence[Sequence[str]]
) -> Literal["units", "names"] | None:
    """What `row`, which is under the header, adds to it. None if it may be a record."""
    row = ["" if cell == "-" else cell for cell in row]  # It has no unit.
    over_figures = [cell for cell, *below in zip(row, *records, strict=True) if cell and _are_figures(below)]
    if not over_figures or any(map(is_missing, over_figures)):
        return None
    units = sum(_UNIT.fullmatch(cell) is not None for cell in over_figures)
    has_label = bool(header[0]) and row[0] not in ("", header[0]) and not _UNIT.fullmatch(row[0])
    if not any(map(is_value, row)) and 2 * units > len(over_figures) and (units > 1 or not has_label):
        return "units"
    # Only a header that leaves some columns without a name of their own is in need of more.
    names = [name for name, cell in zip(header[1:], row[1:], strict=True) if cell]
    is_wanting = "" in names or len(set(names)) < len(names)
    are_years = all(map(_PERIOD.fullmatch, over_figures))
    are_names = are_years or not any(map(is_value, row))
    return "names" if is_wanting and are_names and not has_label and len(over_figures) > 1 else None


def heads_groups(upper: Sequence[str], header: Sequence[str]) -> bool:
    """Whether `upper` tells apart the names that the header repeats, as `2024,,2025,` does `Q1,Q2,Q1,Q2`."""
    if len(upper) > len(header) or not any(upper[1:]):
        return False
    names, joined = (list(filter(None, row)) for row in (header, joined_tiers(upper, header)))
    return len(set(names)) < len(names) and len(set(joined)) == len(joined)


def joined_tiers(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A name of `upper` reaches over the empty cells to its right."""
    names, group = [], ""
    for over, name in zip_longest(upper, lower, fillvalue=""):
        group = over or (group if name else "")
        names.append(name if name == group else f"{group} {name}".strip())
    return names


def _are_figures(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_value, cells)) > sum(map(bool, cells))


def _are_days_over_figures(cells: Sequence[str], below: Sequence[str]) -> bool:
    """As in a budget with a column for each month."""
    values = [cell.strip() for cell in cells if is_value(cell)]
    are_days = len(values) > 1 and all(map(is_date, values))
    return are_days and any(map(is_value, below)) and not any(map(is_date, below))


def _are_names(cells: Sequence[str], *, strict: bool = False) -> bool:
    values = [cell.strip() for cell in cells if is_value(cell)]
    if not values or strict:
        return not values
    # Years, months or a count in order may name columns.
    if len(values) > 1 and all(map(_PERIOD.fullmatch, values)):
        return len(set(values)) == len(values) and values in (sorted(values), sorted(values, reverse=True))
    return len(values) > 2 and values == [str(number + 1) for number in range(len(values))]
