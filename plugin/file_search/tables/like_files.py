"""Files with the same columns, such as monthly exports, also form one table.

Their rows are staged together, so that a column has one type, and one file's 25/03 settles another's 03/04.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from posixpath import basename, splitext
from typing import IO, NamedTuple

from file_search.extract.sheets.delimited_grid import split_record
from file_search.process import deadlines
from file_search.runs.corpus import File
from file_search.tables.names import ALL, column_names, distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import CELL, Layout, Tag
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
    """Stage the rows of all `parts`, each cell under the column of its name."""
    places: dict[str, int] = {}
    header: list[str] = []
    tags: list[Tag] = []
    layouts, plain, findings = [], [], []
    for entry in parts:
        deadlines.check()
        file = files[entry.position]
        layout = entry.source.write(file.document, staged := BytesIO())
        own = [name.casefold() for name in column_names(layout.header)]
        for name, written in zip(own, layout.header, strict=True):
            if places.setdefault(name, len(places)) == len(header):
                header.append(written)
        own_places = [places[name] for name in own]
        rows = _rows(staged.getvalue().decode(), layout, own_places)
        stream.write(
            "".join(f"{line}{CELL}{len(tags) + tag}{CELL}{cells}\n" for line, tag, cells in rows).encode()
        )
        tags += [tag._replace(file=file.name) for tag in layout.tags]
        layouts.append(layout)
        plain.append({(own_places[at], type_) for at, type_ in layout.plain_types})
        for finding in layout.findings:
            message = say("In {file}: {warning}", file=file.name, warning=finding.message)
            findings.append(finding._replace(message=message))
    return Layout(
        header,
        decimal_comma=all(layout.decimal_comma for layout in layouts),
        only_records=all(layout.only_records for layout in layouts),
        plain_types=sorted(set.intersection(*plain)),
        tags=tags,
        findings=findings,
        skipped=sum(layout.skipped for layout in layouts),
    )


def _rows(staged: str, layout: Layout, places: list[int]) -> Iterator[tuple[int, int, str]]:
    """Each staged row's line, its tag, and its cells at their `places`."""
    is_in_order = places == list(range(len(places)))
    has_quotes = layout.delimiter != CELL and '"' in staged
    rows = (staged if has_quotes else staged.replace(layout.delimiter, CELL)).split("\n")[:-1]
    for own_line, row in enumerate(rows, layout.first_line):
        if has_quotes:
            row = CELL.join(split_record(f"{row}\n", layout.delimiter))
        line, tag, cells = f"{row}{CELL}".split(CELL, 2)
        if not is_in_order:
            placed = dict(zip(places, cells.split(CELL), strict=False))
            cells = CELL.join(placed.get(place, "") for place in range(max(places) + 1))
        yield int(line or own_line), int(tag or 0), cells
