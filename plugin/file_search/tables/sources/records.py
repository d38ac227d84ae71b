"""JSON Lines, a JSON array, and inside a JSON object each array of objects and each set of records by key.

Items are decoded one at a time, which gives each its line and keeps those before a cut or a fault.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from file_search.extract import Document
from file_search.process import deadlines
from file_search.tables.answers import Finding
from file_search.tables.names import distinct, slug
from file_search.tables.sources.source import Source
from file_search.tables.staging import EXACT, MAX_COLUMNS, Layout, write_rows
from file_search.text.wording import say

_MAX_DEPTH = 4
_NAME_BYTES = 70
_MIN_KEYED_RECORDS = 3
_MAX_GROUPS = 20
"""Up to this many objects that hold tables are groups, such as years. More are records, such as users."""
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"(?:[\s,:]++|//[^\n]*+)*+")
_RECORDS = re.compile(r"\[\s*+\{")
_FAULTS = (ValueError, RecursionError)

_Container: TypeAlias = Literal["lines", "array", "object"]


class _Found(NamedTuple):
    path: tuple[str, ...]
    start: int
    end: int
    container: _Container


def find(document: Document) -> list[Source]:
    text = document.text.decode()
    start = _skip(text, 0)
    if _is_json_lines(text):
        return [_source("", 1, document.line_count, text, start, "lines")]
    if text.startswith("[", start):
        return [_source("", 1, document.line_count, text, start + 1, "array")]
    found: list[_Found] = []
    if text.startswith("{", start):
        with suppress(*_FAULTS):
            _find_in_object(text, start, (), found)
    parts = distinct(slug(" ".join(one.path)) or "items" for one in found)
    sources, line, position = [], 1, 0
    for part, (path, start, end, container) in zip(parts, found, strict=True):
        first = line + text.count("\n", position, start)
        line, position = first + text.count("\n", start, end), end
        sources.append(_source(part if path else "", first, line, text, start + 1, container))
    return sources


def _source(
    part: str, first_line: int, last_line: int, text: str, start: int, container: _Container
) -> Source:
    names: list[str] = []
    with suppress(*_FAULTS):
        if container != "object" and isinstance(
            item := _DECODER.raw_decode(text, _skip(text, start))[0], dict
        ):
            names = list(item)[:MAX_COLUMNS]
    write = partial(_write, start, container)
    return Source(
        part, first_line, last_line, write, _NAME_BYTES * len(names), names, has_optional_columns=True
    )


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    assert gap
    return gap.end()


def _is_json_lines(text: str) -> bool:
    """Whether two of the first lines in a row are each a whole value, at the left margin."""
    lines = [line.rstrip() for line in text[:1_000_000].split("\n", 20)[:20] if line.strip()]
    whole = [line[0] + line[-1] in ("{}", "[]") for line in lines]
    return any(above and below for above, below in pairwise(whole))


def _find_in_object(
    text: str, start: int, path: tuple[str, ...], found: list[_Found]
) -> tuple[int, list[str]]:
    """Add the tables of the object at `start` to `found`. Returns where it ends, and its keys."""
    position, earlier = _skip(text, start + 1), len(found)
    keys: list[str] = []
    objects, fields = 0, Counter[str]()
    while not text.startswith("}", position):
        deadlines.check()
        key, position = _DECODER.raw_decode(text, position)
        keys.append(str(key))
        position = _skip(text, position)
        if text.startswith("{", position) and len(path) + 1 < _MAX_DEPTH:
            position, own = _find_in_object(text, position, (*path, keys[-1]), found)
            objects += 1
            fields.update(own)
        elif _RECORDS.match(text, position):
            # It stands if the file is cut inside the array.
            found.append(_Found((*path, keys[-1]), position, len(text) - 1, "array"))
            position = _end_of_array(text, position)
            found[-1] = found[-1]._replace(end=position)
        else:
            position = _DECODER.raw_decode(text, position)[1]
        position = _skip(text, position)
    are_alike = objects == len(keys) >= _MIN_KEYED_RECORDS and 2 * max(fields.values(), default=0) > objects
    if are_alike and (len(found) == earlier or objects > _MAX_GROUPS):
        found[earlier:] = [_Found(path, start, position + 1, "object")]
    return position + 1, keys


def _end_of_array(text: str, start: int) -> int:
    position = _skip(text, start + 1)
    while not text.startswith("]", position):
        deadlines.check()
        position = _skip(text, _DECODER.raw_decode(text, position)[1])
    return position + 1


def _write(start: int, container: _Container, document: Document, stream: IO[bytes]) -> Layout:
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

    text, in_array = document.text.decode(), container == "array"
    items = _keyed_items(text, start) if container == "object" else _items(text, start, in_array, faults)
    write_rows(((line, 0, cells(item)) for line, item in items), stream)
    warnings = []
    if faults and in_array:
        warnings.append(
            say("It is partial: the JSON is cut or not valid from line {line} on.", line=faults[0])
        )
    elif faults:
        warnings.append(
            say(
                "It is partial: lines that are not JSON ({count:,}), as line {line}.",
                count=len(faults),
                line=faults[0],
            )
        )
    if left_out:
        warnings.append(
            say(
                "Only its first {kept} keys are columns: {count:,} are left out.",
                kept=MAX_COLUMNS,
                count=len(left_out),
            )
        )
    return Layout(
        list(columns) or [""], findings=[Finding("table_layout", one) for one in warnings], only_records=True
    )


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


def _keyed_items(text: str, position: int) -> Iterator[tuple[int, Any]]:
    """Each record of an object that was found to be valid, with its line, and its key as a first field."""
    line, counted = 1, 0
    while text[position := _skip(text, position)] != "}":
        line, counted = line + text.count("\n", counted, position), position
        key, position = _DECODER.raw_decode(text, position)
        record, position = _DECODER.raw_decode(text, _skip(text, position))
        yield line, {"_key": key} | record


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
