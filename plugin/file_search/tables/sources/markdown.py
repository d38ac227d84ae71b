"""Markdown's tables: a header, a rule of dashes, then rows, outside code blocks."""

import html
import re
from functools import partial
from typing import IO

from file_search.extract import Document
from file_search.tables.sources.source import Source
from file_search.tables.staging import Layout, padded, write_rows

_RULE_CELL = re.compile(r":?-++:?")
_BAR = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\[]*+\)")
_MARKS = re.compile(r"\\(?P<escaped>[|_*#<>\[\]$])|\*\*|`|(?P<space><br ?/?>)")


def find(document: Document) -> list[Source]:
    lines = document.text.decode().split("\n")
    spans: list[list[int]] = []
    in_code = in_table = False
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        if in_code or "|" not in line:
            in_table = False
        elif in_table:
            spans[-1][1] = number
        elif number > 1 and "|" in lines[number - 2] and all(map(_RULE_CELL.fullmatch, _cells(line))):
            in_table = True
            spans.append([number + 1, number])
    return [
        Source(str(number), first, last, partial(_write, first, last))
        for number, (first, last) in enumerate(spans, 1)
    ]


def _write(first_line: int, last_line: int, document: Document, stream: IO[bytes]) -> Layout:
    header, _, *rows = document.lines(first_line - 2, last_line).split("\n")
    width = write_rows(enumerate(map(_cells, rows), first_line), stream)
    return Layout(padded(_cells(header), width))


def _cells(line: str) -> list[str]:
    row = line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|")
    return [_as_shown(cell) for cell in _BAR.split(row)]


def _as_shown(cell: str) -> str:
    text = _MARKS.sub(
        lambda mark: mark["escaped"] or " " * bool(mark["space"]), _LINK.sub(r"\1", cell)
    ).strip()
    if len(text) > 2 and text[0] == text[-1] and text[0] in "*_":
        text = text.strip(text[0])
    return html.unescape(text)
