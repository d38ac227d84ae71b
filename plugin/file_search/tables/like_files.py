"""Files with the same columns, such as monthly exports, also form one table.

Their rows are staged together, so that a column has one type, and one file's 25/03 settles another's 03/04.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain
from posixpath import basename, splitext
from typing import IO, NamedTuple

from file_search.extract.sheets.delimited_grid import split_record
from file_search.process import deadlines
from file_search.runs.corpus import File
from file_search.tables.names import ALL, column_names, distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import CELL, LINES_PER_FILE, Layout, Roles
from file_search.text.wording import say

_MIN_COLUMNS = 2


class Entry(NamedTuple):
    """One table of one file."""

    name: str
    position: int
    """Its file's, in the corpus."""
    source: Source


def find_like(tables: Iterable[Sequence[Entry]], names: Sequence[str]) -> dict[str, list[Entry]]:
    """`tables` has those of each file, and `names` the files' names."""
    groups: dict[object, list[Entry]] = defaultdict(list)
    for entries in tables:
        for entry in entries:
            # Two reports' third tables may have the same years above other subjects.
            part = entry.source.part if len(entries) > 1 else ""
            columns = tuple(name.casefold() for name in entry.source.names)
            if part.isdigit() or sum(map(bool, columns)) < _MIN_COLUMNS:
                continue
            # A CSV file beside a workbook is more often its export. JSON records leave out the keys that they
            # have no use for, so a numbered series goes by its name.
            stem, extension = splitext(basename(names[entry.position]).lower())
            is_series = entry.source.has_optional_columns and (series := re.sub(r"\d+", "0", stem)) != stem
            groups[extension, part, series if is_series else tuple(sorted(columns))].append(entry)
    found = [parts for parts in groups.values() if len(parts) > 1 and _share_columns(parts)]
    return dict(zip(distinct(_name(parts, names) for parts in found), found, strict=True))


def _share_columns(parts: Sequence[Entry]) -> bool:
    columns = [{name.casefold() for name in entry.source.names} for entry in parts]
    return len(set.intersection(*columns)) >= _MIN_COLUMNS


def _name(parts: Sequence[Entry], names: Sequence[str]) -> str:
    """`all__sales` for `sales-01.csv` and `sales-02.csv`: the words that all their paths have."""
    paths = [slug(f"{splitext(names[one.position])[0]} {one.source.part}") for one in parts]
    first, *others = (re.findall(r"[^\W\d_]+", path) for path in paths)
    return ALL + ("_".join(word for word in first if all(word in words for words in others)) or "files")


def write_like(parts: Sequence[Entry], files: Sequence[File], stream: IO[bytes]) -> Layout:
    """Stage the rows of all `parts`. The nth has its line numbers raised by n * LINES_PER_FILE."""
    places: dict[str, int] = {}
    header: list[str] = []
    layouts, roles, plain, start = [], [], [], 0
    for number, entry in enumerate(parts):
        deadlines.check()
        layout = entry.source.write(files[entry.position].document, staged := BytesIO())
        own = [name.casefold() for name in column_names(layout.header)]
        for name, written in zip(own, layout.header, strict=True):
            if places.setdefault(name, len(places)) == len(header):
                header.append(written)
        own_places = [places[name] for name in own]
        rows = _rows(staged.getvalue().decode(), layout, own_places)
        offset = number * LINES_PER_FILE
        stream.write("".join(f"{offset + line}{CELL}{cells}\n" for line, cells in rows).encode())
        layouts.append(layout)
        roles.append(_moved(layout.roles, start, own_places))
        plain.append({(own_places[at], type_) for at, type_ in layout.plain_types})
        start += staged.getvalue().count(b"\n")
    names = [files[entry.position].name for entry in parts]
    together = Roles._make(list(chain(*lists)) for lists in zip(*roles, strict=True))
    return Layout(
        header,
        decimal_comma=all(layout.decimal_comma for layout in layouts),
        warnings=[
            say("In {file}: {warning}", file=name, warning=warning)
            for name, layout in zip(names, layouts, strict=True)
            for warning in layout.warnings
        ],
        only_records=all(layout.only_records for layout in layouts),
        plain_types=sorted(set.intersection(*plain)),
        hidden_lines=[
            number * LINES_PER_FILE + line for number, one in enumerate(layouts) for line in one.hidden_lines
        ],
        roles=together if any(label for _, label in together.groups) else together._replace(groups=()),
        files=names,
    )


def _moved(roles: Roles, start: int, places: list[int]) -> Roles:
    """For rows that are staged from `start` on, with their cells at these `places`."""
    return Roles(
        skipped=[start + row for row in roles.skipped],
        totals=[start + row for row in roles.totals],
        labels=[(start + row, places[column]) for row, column in roles.labels],
        doubtful=[start + row for row in roles.doubtful],
        groups=list(({start: None} | {start + row: label for row, label in roles.groups}).items()),
    )


def _rows(staged: str, layout: Layout, places: list[int]) -> Iterator[tuple[int, str]]:
    """Each staged row's line, and its cells at their `places`."""
    is_in_order = places == list(range(len(places)))
    has_quotes = layout.delimiter != CELL and '"' in staged
    rows = (staged if has_quotes else staged.replace(layout.delimiter, CELL)).split("\n")[:-1]
    for own_line, row in enumerate(rows, layout.first_line):
        if has_quotes:
            row = CELL.join(split_record(f"{row}\n", layout.delimiter))
        line, _, cells = row.partition(CELL)
        if not is_in_order:
            placed = dict(zip(places, cells.split(CELL), strict=False))
            cells = CELL.join(placed.get(place, "") for place in range(max(places) + 1))
        yield int(line or own_line), cells
