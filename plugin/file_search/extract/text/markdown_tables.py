"""Markdown's tables: a header, a rule of dashes, then rows, outside code blocks."""

import html
import re
from collections.abc import Iterator

from file_search.extract.model.grid import PLAIN, Grid, Style
from file_search.extract.model.grid_builder import Cell, GridBuilder
from file_search.process import deadlines

_MAY_HAVE_RULE = re.compile(rb"\|(?: *+:?-|(?<=-\|)|(?<=-[ :]\|)|(?<=-: \|))")
_RULE_CELL = re.compile(r":?-++:?")
_BAR = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\[]*+\)")
_MARKS = re.compile(r"\\(?P<escaped>[-|_*#<>\[\]$])|\*\*|`|(?P<space><br ?/?>)")
_ANY_MARKUP = re.compile(r"[\[\\*_`<&]")
_BOLD = Style(bold=True)


def markdown_grids(text: bytes) -> Iterator[Grid]:
    if not _MAY_HAVE_RULE.search(text):
        return
    grid, above, in_code = None, "", False
    for number, line in enumerate(text.decode().split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        if in_code or "|" not in line:
            if grid:
                yield grid.build()
            grid = None
        elif grid:
            deadlines.check()
            grid.add(_cells(line), number)
        elif "|" in above and all(_RULE_CELL.fullmatch(cell.text) for cell in _cells(line)):
            grid = GridBuilder()
            grid.add(_cells(above), number - 1, is_header=True)
        above = line


def _cells(line: str) -> list[Cell]:
    row = line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|")
    return [_cell(source.strip()) for source in _BAR.split(row)]


def _cell(source: str) -> Cell:
    if not _ANY_MARKUP.search(source):
        return Cell(source)
    text = _MARKS.sub(lambda mark: mark["escaped"] or " " * bool(mark["space"]), _LINK.sub(r"\1", source))
    if len(text) > 2 and text[0] == text[-1] and text[0] in "*_":
        text = text.strip(text[0])
    return Cell(html.unescape(text), style=_BOLD if source.startswith(("**", "__")) else PLAIN)
