"""JSON Lines, a JSON array, and each array of objects inside a JSON object.

Items are decoded one at a time, which gives each its line and keeps those before a cut or a fault.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import IO, Any

from file_search import deadlines
from file_search.extract import Document
from file_search.tables.names import distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import EXACT, MAX_COLUMNS, Layout, write_rows

_MAX_DEPTH = 4
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"(?:[\s,:]++|//[^\n]*+)*+")
_RECORDS = re.compile(r"\[\s*+\{")
_FAULTS = (ValueError, RecursionError)


def find(document: Document) -> list[Source]:
    text = document.text.decode()
    start = _skip(text, 0)
    if _is_json_lines(text):
        return [Source("", 1, document.line_count, partial(_write, start, False))]
    if text.startswith("[", start):
        return [Source("", 1, document.line_count, partial(_write, start + 1, True))]
    arrays: list[tuple[str, int, int]] = []
    if text.startswith("{", start):
        with suppress(*_FAULTS):
            _find_arrays(text, start, (), arrays)
    sources, line, position = [], 1, 0
    for part, (_, start, end) in zip(distinct(path for path, _, _ in arrays), arrays, strict=True):
        first = line + text.count("\n", position, start)
        line, position = first + text.count("\n", start, end), end
        sources.append(Source(part, first, line, partial(_write, start + 1, True)))
    return sources


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    assert gap
    return gap.end()


def _is_json_lines(text: str) -> bool:
    """Whether two of the first lines in a row are each a whole value, at the left margin."""
    lines = [line.rstrip() for line in text[:1_000_000].split("\n", 20)[:20] if line.strip()]
    whole = [line[0] + line[-1] in ("{}", "[]") for line in lines]
    return any(above and below for above, below in pairwise(whole))


def _find_arrays(text: str, start: int, path: tuple[str, ...], found: list[tuple[str, int, int]]) -> int:
    """Add the arrays of objects under the object at `start` to `found`, and return where it ends."""
    position = _skip(text, start + 1)
    while not text.startswith("}", position):
        deadlines.check()
        key, position = _DECODER.raw_decode(text, position)
        position, keys = _skip(text, position), (*path, str(key))
        if text.startswith("{", position) and len(keys) < _MAX_DEPTH:
            position = _find_arrays(text, position, keys, found)
        elif _RECORDS.match(text, position):
            name, first = slug(" ".join(keys)) or "items", position
            found.append((name, first, len(text) - 1))  # It stands if the file is cut inside the array.
            position = _skip(text, position + 1)
            while not text.startswith("]", position):
                deadlines.check()
                position = _skip(text, _DECODER.raw_decode(text, position)[1])
            position += 1
            found[-1] = (name, first, position)
        else:
            position = _DECODER.raw_decode(text, position)[1]
        position = _skip(text, position)
    return position + 1


def _write(start: int, in_array: bool, document: Document, stream: IO[bytes]) -> Layout:
    columns: dict[str, int] = {}
    faults: list[int] = []
    left_out: set[str] = set()

    def cells(item: Any) -> list[str]:
        row = [""] * len(columns)
        for name, value in _fields(item):
            if name in columns:
                row[columns[name]] = _cell(value)
            elif len(columns) < MAX_COLUMNS:
                columns[name] = len(columns)
                row.append(_cell(value))
            else:
                left_out.add(name)
        return row

    items = _items(document.text.decode(), start, in_array, faults)
    write_rows(((line, cells(item)) for line, item in items), stream)
    warnings = []
    if faults and in_array:
        warnings.append(f"It is partial: the JSON is cut or not valid from line {faults[0]:,} on.")
    elif faults:
        warnings.append(f"It is partial: lines that are not JSON ({len(faults):,}), as line {faults[0]:,}.")
    if left_out:
        warnings.append(f"Only its first {MAX_COLUMNS} keys are columns: {len(left_out):,} are left out.")
    return Layout(list(columns) or [""], warnings=warnings, only_records=True)


def _items(text: str, position: int, in_array: bool, faults: list[int]) -> Iterator[tuple[int, Any]]:
    """Each item with its line. The lines of those that cannot be decoded go to `faults`."""
    line, counted = 1, 0
    while (position := _skip(text, position)) < len(text):
        if in_array and text[position] == "]":
            return
        line, counted = line + text.count("\n", counted, position), position
        # An error counts the lines before it, so a line of JSON Lines is decoded apart from them.
        source, offset = (text, 0) if in_array else (text[position : text.index("\n", position)], position)
        try:
            item, end = _DECODER.raw_decode(source, position - offset)
        except _FAULTS:
            faults.append(line)
            if in_array:
                return
            position += len(source)
        else:
            position = offset + end
            yield line, item
    if in_array:
        faults.append(line)


def _fields(item: Any, prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """An item's values by column. `{"user": {"id": 7}}` has the column `user.id`."""
    if isinstance(item, list):
        yield from ((f"column_{number}", value) for number, value in enumerate(item, 1))
    elif not isinstance(item, dict):
        yield "value", item
    else:
        for key, value in item.items():
            if isinstance(value, dict) and depth < _MAX_DEPTH:
                yield from _fields(value, f"{prefix}{key}.", depth + 1)
            else:
                yield prefix + key, value


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return EXACT + repr(value)
    if type(value) is int:
        return str(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)
