"""A sheet's rows for as long as they are written the usual way, which is several times faster than a parser.

Without its values and its number, a row's XML is most often that of an earlier row, and is parsed only once.
The first row with anything else, such as rich text, a link or a prefix, ends it, and the parser goes on.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import unescape
from operator import getitem, itemgetter
from typing import NamedTuple

from file_search.extract.model.grid import MAX_COLUMNS, Style
from file_search.extract.sheets.cell_formats import GENERAL, CellFormat
from file_search.extract.sheets.sheets import EMPTY, Sheet, SheetRow, Texts, column_of, sheet_row
from file_search.extract.sheets.xlsx_sheet import SheetFormulas, row_facts

_REMEMBERED_VALUES = 20_000
_REMEMBERED_LAYOUTS = 1_000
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
_is_shown_as_written = re.compile(r"-?[1-9][0-9]{0,9}+(?:\.[0-9]{1,4}+(?<!0))?+").fullmatch


class _Values(dict[str, Texts]):
    """The texts of the cells of one format and type, by their value in XML. Most repeat another."""

    def __init__(self, format: CellFormat, kind: str, read: Callable[[CellFormat, str, str], Texts]) -> None:
        super().__init__({"": EMPTY})
        self._format, self._kind, self._read = format, kind, read
        self._is_general = format.is_general and kind in ("", "n")

    def __missing__(self, value: str) -> Texts:
        if self._is_general and _is_shown_as_written(value):
            texts = value, "", ""
        else:
            texts = self._read(self._format, self._kind, unescape(value) if "&" in value else value)
        if len(self) < _REMEMBERED_VALUES:
            self[value] = texts
        return texts


class _Layout(NamedTuple):
    """What rows that differ only in their values have in common."""

    pick: Callable[[list[str]], Sequence[str]]
    """Gives a value for each column."""
    values: list[_Values]
    styles: tuple[Style, ...]
    formulas: list[tuple[int, str, str | None]]
    """The column, the text and the shared index of each that may be a sum."""
    has_formulas: bool
    is_hidden: bool
    outline_level: int


class PlainRows:
    def __init__(self, formats: dict[str, CellFormat], read: Callable[[CellFormat, str, str], Texts]) -> None:
        """`read` gives the texts of a cell from its format, its type and its value."""
        self._formats = formats
        self._values = lru_cache(maxsize=None)(lambda format, kind: _Values(format, kind, read))
        self._layout = lru_cache(maxsize=_REMEMBERED_LAYOUTS)(self._parse)

    def rows(
        self, data: bytes, position: int, sheet: Sheet, formulas: SheetFormulas
    ) -> Iterator[tuple[SheetRow, int]]:
        """From `position` on, each row and where it ends."""
        if _OTHER_ENCODING.match(data):
            return
        while start := _ROW_START.match(data, position):
            end = start.end() if start[2] else data.find(b"</row>", position)
            if end < 0:
                return
            xml, digits = data[start.end(1) + 1 : end].decode(), start[1].decode()
            if "<is>" in xml:
                xml = (
                    xml.replace(' xml:space="preserve"', "")
                    .replace("<is><t>", _VALUE)
                    .replace("</t></is>", "</v>")
                )
            parts = xml.replace("</v>", _VALUE).split(_VALUE)
            markup = _VALUE.join(parts[::2])
            # The number of one of the first rows may also be that of a style.
            layout = self._layout(markup.replace(digits, _OWN_NUMBER)) or self._layout(markup)
            if not layout or "<" in "".join(parts[1::2]):
                return
            if layout.has_formulas and formulas.may_lack_value(xml):
                return
            number, position = int(digits), end if start[2] else end + len(b"</row>")
            for column, formula, shared in layout.formulas:
                formulas.add(number, column, formula.replace(_OWN_NUMBER, digits), shared)
            if layout.is_hidden or layout.outline_level:
                sheet.describe_row(number, layout.is_hidden, layout.outline_level)
            parts.append("")
            yield (
                SheetRow(number, list(map(getitem, layout.values, layout.pick(parts))), layout.styles),
                position,
            )

    def _parse(self, markup: str) -> _Layout | None:
        attributes, _, cells = markup.partition(">")
        positions, values = [-1, -1], [self._values(GENERAL, "")] * 2
        styled: list[tuple[int, Texts, Style]] = []
        formulas, has_formulas = [], False
        settings = dict(_ATTRIBUTE.findall(attributes))
        if _OWN_NUMBER in settings.get("hidden", "") + settings.get("outlineLevel", ""):
            return None
        for letters, style, kind, has_formula, sharing, formula, has_value in _CELL.findall(cells):
            if not letters or (column := column_of(letters)) >= MAX_COLUMNS:
                return None
            if not has_value:
                continue
            format = self._formats.get(style or "0", GENERAL)
            positions += [-1] * (column + 1 - len(positions))
            values += [self._values(GENERAL, "")] * (column + 1 - len(values))
            positions[column], values[column] = 2 * len(styled) + 1, self._values(format, kind)
            styled.append((column, (letters, "", ""), format.style))
            if has_formula:
                has_formulas, shared = True, dict(_ATTRIBUTE.findall(sharing)).get("si")
                if shared and _OWN_NUMBER in shared:
                    return None
                if shared or letters in formula:
                    formulas.append((column, formula, shared))
        styles = sheet_row(0, styled).styles
        return _Layout(itemgetter(*positions), values, styles, formulas, has_formulas, *row_facts(settings))
