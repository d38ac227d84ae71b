"""A sheet's rows for as long as they are written the usual way, which is several times faster than a parser.

Without its values and its number, a row's XML is most often that of an earlier row, and is parsed only once.
A layout that keeps coming back gets a pattern of its own, which reads many rows at a time.
The first row with anything else, such as rich text, a link or a prefix, ends it, and the parser goes on.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import unescape
from operator import getitem, itemgetter
from typing import Any

from file_search.extract.model.grid import MAX_COLUMNS, Style
from file_search.extract.sheets.cell_formats import GENERAL, CellFormat
from file_search.extract.sheets.number_formats import all_general
from file_search.extract.sheets.sheets import (
    EMPTY,
    Column,
    LikeRows,
    Sheet,
    SheetRow,
    Texts,
    column_of,
    sheet_row,
)
from file_search.extract.sheets.xlsx_sheet import SheetFormulas, row_facts

_REMEMBERED_VALUES = 20_000
_REMEMBERED_LAYOUTS = 1_000
_USES_BEFORE_PATTERN = 100
"""Compiling a layout's pattern takes as long as reading this many rows without it."""
_MAX_LIKE_ROWS = 1_000
_INLINE_TAGS = re.compile(r'<is><t(?: xml:space="preserve")?>|</t></is>')
_OTHER_ENCODING = re.compile(rb"""(?:\xef\xbb\xbf)?<\?xml[^>]*encoding=["'](?!utf-8)""", re.I)
_ROW_START = re.compile(rb'\s*+<row r="(\d{1,7})"[^<>/]*+(/?)>')
_VALUE = "<v>"
_OWN_NUMBER = "\0"
_CELL = re.compile(
    r"""<c\ r="([A-Z]{1,3})[\d\0]++"(?:\ s="(\d{1,9})")?+(?:\ t="(s|n|b|d|str|inlineStr)")?+
    (?:/>|>(?:(<f)(\ [^<>/]*+)?+(?:/>|>(?!HYPERLINK)([^<]*+)</f>))?+(<v>)</c>)
    |<""",  # <c r="B2" s="3"><v></c>, with its value taken out, or else any tag, which gives no column.
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r'(\w++)="([^"]*+)"')


class _Values(dict[str, Texts]):
    """The texts of the cells of one format and type, by their value in XML. Most repeat another."""

    def __init__(self, format: CellFormat, kind: str, read: Callable[[CellFormat, str, str], Texts]) -> None:
        super().__init__({"": EMPTY})
        self._format, self._kind, self._read = format, kind, read

    def __missing__(self, value: str) -> Texts:
        texts = self._read(self._format, self._kind, unescape(value) if "&" in value else value)
        if len(self) < _REMEMBERED_VALUES:
            self[value] = texts
        return texts

    def of(self, values: list[str]) -> Column:
        if self._format.is_general and self._kind in ("", "n") and (numbers := all_general(values)):
            return numbers, (), ()
        shown, stored, spellings = zip(*map(self.__getitem__, values), strict=True)
        return shown, stored if any(stored) else (), spellings if any(spellings) else ()


@dataclass
class _Layout:
    """What rows that differ only in their values have in common."""

    pick: Callable[[list[Any]], Sequence[Any]]
    """Gives a value for each column, from the parts of a row."""
    values: list[_Values]
    styles: tuple[Style, ...]
    formulas: list[tuple[int, str, str | None]]
    """The column, the text and the shared index of each."""
    is_hidden: bool
    outline_level: int
    pattern: bytes
    """Matches any such row, even with empty cells. Its groups are the row's number, then its values."""
    uses: int = 0


class PlainRows:
    def __init__(self, formats: dict[str, CellFormat], read: Callable[[CellFormat, str, str], Texts]) -> None:
        """`read` gives the texts of a cell from its format, its type and its value."""
        self._formats = formats
        self._values = cache(lambda format, kind: _Values(format, kind, read))
        self._layout = lru_cache(maxsize=_REMEMBERED_LAYOUTS)(self._parse)

    def rows(
        self, data: bytes, position: int, sheet: Sheet, formulas: SheetFormulas
    ) -> Iterator[tuple[SheetRow | LikeRows, int]]:
        """From `position` on, the rows and where they end."""
        self._layout.cache_clear()
        while not _OTHER_ENCODING.match(data) and (start := _ROW_START.match(data, position)):
            end = start.end() if start[2] else data.find(b"</row>", position)
            xml, digits = data[start.end(1) + 1 : max(end, 0)].decode(), start[1].decode()
            if "<is>" in xml:
                xml = _INLINE_TAGS.sub(_VALUE, xml)
            parts = xml.replace("</v>", _VALUE).split(_VALUE)
            markup = _VALUE.join(parts[::2])
            # The number of one of the first rows may also be that of a style.
            layout = self._layout(markup.replace(digits, _OWN_NUMBER)) or self._layout(markup)
            if end < 0 or not layout or "<" in "".join(parts[1::2]):
                return
            if layout.formulas and formulas.may_lack_value(xml):
                return
            number, position = int(digits), end if start[2] else end + len(b"</row>")
            facts = len(sheet.sums)
            for column, formula, shared in layout.formulas:
                formulas.add(number, column, formula.replace(_OWN_NUMBER, digits), shared)
            if layout.is_hidden or layout.outline_level:
                sheet.describe_row(number, layout.is_hidden, layout.outline_level)
            elif facts == len(sheet.sums):
                layout.uses += 1
            cells = list(map(getitem, layout.values, layout.pick([*parts, ""])))
            yield SheetRow(number, cells, layout.styles), position
            if layout.uses > _USES_BEFORE_PATTERN and (found := _like_rows(layout, data, position)):
                yield found
                position = found[1]

    def _parse(self, markup: str) -> _Layout | None:
        attributes, _, cells = markup.partition(">")
        settings = dict(_ATTRIBUTE.findall(attributes))
        if _OWN_NUMBER in settings.get("hidden", "") + settings.get("outlineLevel", ""):
            return None
        positions, values, patterns = [-1, -1], [self._values(GENERAL, "")] * 2, []
        styled: list[tuple[int, Texts, Style]] = []
        formulas = []
        for cell in _CELL.finditer(cells):
            letters, style, kind, has_formula, sharing, formula, has_value = cell.groups("")
            shared = dict(_ATTRIBUTE.findall(sharing)).get("si")
            if not letters or (column := column_of(letters)) >= MAX_COLUMNS or _OWN_NUMBER in (shared or ""):
                return None
            patterns.append(_cell_pattern(cell[0], letters, is_inline=kind == "inlineStr"))
            if has_value:
                format = self._formats.get(style or "0", GENERAL)
                positions += [-1] * (column + 1 - len(positions))
                values += [self._values(GENERAL, "")] * (column + 1 - len(values))
                positions[column], values[column] = 2 * len(styled) + 1, self._values(format, kind)
                styled.append((column, (letters, "", ""), format.style))
            if has_formula:
                formulas.append((column, formula, shared))
        pattern = rf'\s*+<row r="(\d{{1,7}})"{_literal(attributes)}>{"".join(patterns)}</row>'.encode()
        styles = sheet_row(0, styled).styles
        return _Layout(itemgetter(*positions), values, styles, formulas, *row_facts(settings), pattern)


def _literal(markup: str) -> str:
    return re.escape(markup).replace(_OWN_NUMBER, r"\d++")


def _cell_pattern(markup: str, letters: str, *, is_inline: bool) -> str:
    # A formula's 0 may stand for a value that was never calculated.
    value = "(?!0<)([^<]++)" if "<f" in markup else "([^<]*+)"
    value = f'<is><t(?: xml:space="preserve")?>{value}</t></is>' if is_inline else f"<v>{value}</v>"
    return rf'(?:{_literal(markup).replace(_VALUE, value)}|<c r="{letters}\d++"(?: s="\d++")?/>|)'


def _like_rows(layout: _Layout, data: bytes, position: int) -> tuple[LikeRows, int] | None:
    """The next rows of this layout, read a column at a time, and where they end."""
    match, found = re.compile(layout.pattern).match, list[tuple[bytes, ...]]()
    while len(found) < _MAX_LIKE_ROWS and (row := match(data, position)):
        found.append(row.groups(b""))
        position = row.end()
    if not found:
        return None
    numbers, *columns = (b"<".join(column).decode().split("<") for column in zip(*found, strict=True))
    parts = [part for column in columns for part in ([], column)]
    picked = zip(layout.values, layout.pick([*parts, [""] * len(numbers)]), strict=True)
    return LikeRows(
        list(map(int, numbers)), [texts.of(column) for texts, column in picked], layout.styles
    ), position
