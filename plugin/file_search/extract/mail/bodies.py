"""A message's body, plain or HTML, as the lines that a viewer shows."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from file_search.extract.html.markup import html_grids, read_html
from file_search.extract.html.tables import Grid
from file_search.extract.model.cells import CELL_SEPARATOR, join_cells
from file_search.extract.model.document import Table
from file_search.extract.model.headers import is_value
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.numerals import LETTER_STYLES, numeral
from file_search.extract.office.spans import STRUCK
from file_search.text.markers import ASIDE, FILLER

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(?:meta|link)\s[^<>]*+>|<!\[[^<>]*+>", re.I | re.S)
_SOURCE = re.compile(r"""\s(?:src|background)=(?:"([^"]*+)"|'([^']*+)')""", re.I)
_PREFORMATTED = re.compile(r"<pre[\s>].*?(?:</pre|\Z)", re.I | re.S)
_BLOCK = re.compile(
    r"(?=<(?:/?(?:p|div|h\d|blockquote|table|pre|[ou]l|section|article|header|footer)"
    r"|br|tr|li|d[dt]|hr)[\s>/])",
    re.I,
)
_LIST_TAG = re.compile(r"<(/?[ou]l|li)(\s[^<>]*+)?>", re.I)
_ITEM_PARAGRAPH = re.compile(r"(<li(?:\s[^<>]*+)?>)\s*+<(?:p|div)(?:\s[^<>]*+)?>", re.I)
_LIST_START = re.compile(r"""\s(?:start|value)=["']?(\d{1,6})""", re.I)
_LIST_TYPE = re.compile(r"""\stype=["']?([aAiI])\b""")
_ROW_EDGE = re.compile(r"(?=</?(?:tr|table)[\s>])", re.I)
_CELL = re.compile(r"(?=<t[dh][\s>])", re.I)
_COLUMNS = re.compile(r"""<[^<>]{0,300}?colspan=["']?(\d{1,2})""", re.I)
_ADDRESS = re.compile(r"(?:https?|ftp|file|mailto|tel):\S+", re.I)
# A table with more than this in a row lays out the page, and holds no data.
_MAX_ROW_BLOCKS = 60


class Line(NamedTuple):
    text: str
    aside: str = ""
    """Found with the line, but not shown in it: a picture's description, say."""
    table: Table | None = None
    """The one that it is a row of. Its line numbers are those of the HTML."""


def word_count(lines: Iterable[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)


def plain_lines(text: str, *, flowed: bool = False, delete_space: bool = False) -> list[Line]:
    lines = text.removesuffix("\n").split("\n") if text else []
    return list(map(Line, _unflow(lines, delete_space) if flowed else lines))


def _unflow(lines: Iterable[str], delete_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends with a space runs on, if the next is quoted to the same depth."""
    pieces: list[str] = []
    open_depth = 0
    for line in lines:
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if pieces and depth != open_depth:
            yield "".join(pieces)
            pieces = []
        if not pieces:
            pieces, open_depth = [">" * depth + " " * bool(depth)], depth
        runs_on = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if runs_on and delete_space else content)
        if not runs_on:
            yield "".join(pieces)
            pieces = []
    if pieces:
        yield "".join(pieces)


def html_lines(html: str, add_picture: Callable[[bytes], None], options: ExtractOptions) -> list[Line]:
    """A line for each paragraph or table row. The addresses of its links follow it, in angle brackets."""

    def take_picture(source: re.Match[str]) -> str:
        kind, _, encoded = (source[1] or source[2] or "").partition(";base64,")
        if kind.startswith("data:image/"):
            with suppress(ValueError):
                add_picture(base64.b64decode(encoded + "=="))
        return ""

    html = _SOURCE.sub(take_picture, _UNSEEN.sub("", html))
    html = _PREFORMATTED.sub(lambda block: block[0].replace("\n", "<br>"), html).replace("\n", " ")
    pieces = _ROW_EDGE.split(_numbered(html))
    page = read_html(_in_lines(pieces, CELL_SEPARATOR), options, struck=STRUCK)
    readable = (page.readable or page.text).decode().replace(FILLER, "").split("\n")
    lines = list(map(_line, readable))
    for grid in html_grids(_in_lines(pieces, "")) if page.tables else ():
        table = _table(grid)
        for row in (row for row in grid.rows if row.first_line == row.last_line):
            lines[row.first_line - 1] = _line(readable[row.first_line - 1], row.cells)._replace(table=table)
    return [line for line in lines if line.text]


def _numbered(html: str) -> str:
    """With the number of each item of an ordered list, by which a reply refers to it."""
    lists: list[tuple[str, int] | None] = []

    def number(tag: re.Match[str]) -> str:
        name, start = tag[1].lower(), _LIST_START.search(tag[0])
        if name == "ol":
            style = LETTER_STYLES.get(kind[1] if (kind := _LIST_TYPE.search(tag[0])) else "1", "decimal")
            lists.append((style, int(start[1]) if start else 1))
        elif name == "ul":
            lists.append(None)
        elif name != "li":
            del lists[-1:]
        elif lists and lists[-1]:
            style, count = lists[-1][0], int(start[1]) if start else lists[-1][1]
            lists[-1] = (style, count + 1)
            return f"{tag[0]}{numeral(count, style)}. "
        return tag[0]

    return _LIST_TAG.sub(number, _ITEM_PARAGRAPH.sub(r"\1", html))


def _table(grid: Grid) -> Table | None:
    """None for what may only lay the message out, as a signature does."""
    has_figures = any(is_value(cell) for row in grid.rows for cell in row.cells)
    if not grid.header or not has_figures:
        return None
    first, last = grid.rows[0].first_line, grid.rows[-1].last_line
    return Table(first, last, join_cells(grid.header), merged_columns=grid.merged_columns)


def _in_lines(pieces: Iterable[str], separator: str) -> bytes:
    return ("".join(_broken_into_lines(piece, separator) for piece in pieces) + "\n").encode(errors="replace")


def _broken_into_lines(piece: str, separator: str) -> str:
    """`piece` runs from one edge of a row or a table to the next. A row of several cells stays one line."""
    start, *cells = _CELL.split(piece)
    if len(cells) < 2 or len(_BLOCK.findall(piece)) > _MAX_ROW_BLOCKS:
        return _BLOCK.sub("\n", piece)
    spans = (int(span[1]) if (span := _COLUMNS.match(cell)) else 1 for cell in cells)
    row = "".join(cell + separator * span for cell, span in zip(cells, spans, strict=True))
    return f"\n{start}{row}\n"


def _line(readable: str, cells: Sequence[str] = ()) -> Line:
    """`cells` are those of the table's row that it is, each under its column."""
    shown, _, aside = readable.partition(ASIDE)
    text = " ".join(shown.split()).rstrip(CELL_SEPARATOR)
    addresses = dict.fromkeys(address.removeprefix("mailto:") for address in _ADDRESS.findall(aside))
    words = set(text.split())
    links = " ".join(f"<{address}>" for address in addresses if address not in words)
    aside = " ".join(_ADDRESS.sub("", aside).split())
    return Line(join_cells([*cells, links]) if cells else f"{text} {links}".strip(), aside)
