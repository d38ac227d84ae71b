"""A sheet's rows for as long as they are written the usual way, which a pattern reads faster than a parser.

The first row with anything else, such as rich text, a link or a prefix, ends it, and the parser goes on.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

PlainCell: TypeAlias = tuple[str, str, str, str, str]
"""Its column's letters, its style, its type, then its value: either a short number as a spreadsheet shows it
by default, or anything else, with XML's five entities still escaped."""

_OTHER_ENCODING = re.compile(rb"""(?:\xef\xbb\xbf)?<\?xml[^>]*encoding=["'](?!utf-8)""", re.I)
_ROW_START = re.compile(rb'\s*+<row r="(\d{1,7})"[^<>/]*+(/?)>')
_CELL = r"""<c\ r="([A-Z]{1,3})\d++"(?:\ s="(0|[1-9]\d*+)")?+(?:\ t="(s|n|b|d|str|inlineStr)")?+
    (?:/>|>(?:%s<v>|<is><t(?:\ xml:space="preserve")?+>)
        (?:(-?[1-9][0-9]{0,9}+(?:\.[0-9]{1,4}+(?<!0))?+)(?=<)|([^<&]*+(?:&(?:amp|lt|gt|quot|apos);[^<&]*+)*+))
    (?:</v>|</t></is>)</c>)
    |<"""  # <c r="B2" s="3"><v>12.5</v></c>, or else any tag, which gives no column.
_FORMULA = r"(?:<f(?:\ [^<>/]*+)?+(?:/>|>(?!HYPERLINK)[^<]*+</f>)(?!<v></v>))?+"
_WITH_FORMULAS = re.compile(_CELL % _FORMULA, re.VERBOSE)
_WITHOUT_FORMULAS = re.compile(_CELL % "", re.VERBOSE)
_UNKNOWN = ("", "", "", "", "")


def plain_rows(data: bytes, position: int, *, formulas: bool) -> Iterator[tuple[int, list[PlainCell], int]]:
    """From `position` on, each row's number, its cells and where it ends.

    `formulas` says whether the stored value of a formula can be taken as it is.
    """
    if _OTHER_ENCODING.match(data):
        return
    find_cells = (_WITH_FORMULAS if formulas else _WITHOUT_FORMULAS).findall
    while start := _ROW_START.match(data, position):
        if start[2]:
            cells, position = [], start.end()
        elif (end := data.find(b"</row>", start.end())) >= 0:
            cells, position = find_cells(data[start.end() : end].decode()), end + len(b"</row>")
        else:
            return
        if _UNKNOWN in cells:
            return
        yield int(start[1]), cells, position
