"""Excel's XML workbooks. A sheet is parsed a row at a time, so that reading ends at the cut."""

import re
from collections.abc import Iterator

from file_search.extract.model.grid import Style
from file_search.extract.office.blocks import Unread
from file_search.extract.office.package import (
    Element,
    Package,
    attribute,
    integer,
    local_name,
    parse_xml,
    relationship_id,
    stream_xml,
)
from file_search.extract.office.parts import Part
from file_search.extract.office.spans import PLAIN
from file_search.extract.office.word_styles import is_set, restyled
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.cell_formats import GENERAL, CellFormat, of_text
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.plain_rows import PlainRows
from file_search.extract.sheets.sheets import LikeRows, Sheet, SheetRow, Texts, column_of, sheet_row
from file_search.extract.sheets.xlsx_sheet import (
    TRUE,
    SheetFormulas,
    describe,
    row_facts,
    string_text,
    unescaped,
)

_CELLS_START = re.compile(rb"<(?:\w{1,20}:)?sheetData>")
_TITLE_ROWS = re.compile(r"!\$(\d{1,7}):\$(\d{1,7})")
_MAX_TITLE_ROWS = 100
_WHITE = ({"theme": "0"}, {"rgb": "FFFFFFFF"}, {"rgb": "00FFFFFF"}, {"indexed": "9"})


def sheets(package: Package, out: Writer) -> Iterator[Sheet]:
    book = _Book(Part(package, package.main_part))
    entries = book.root.findall("{*}sheets/{*}sheet")
    out.whole_size = f"{len(entries):,} sheets" if len(entries) > 1 else None
    print_titles = {
        integer(name.get("localSheetId"), -1): range(int(rows[1]), int(rows[2]) + 1)[:_MAX_TITLE_ROWS]
        for name in book.root.iterfind("{*}definedNames/{*}definedName[@name='_xlnm.Print_Titles']")
        if (rows := _TITLE_ROWS.search(name.text or ""))
    }
    for position, entry in enumerate(entries):
        sheet = Sheet(unescaped(entry.get("name", "")), is_hidden=entry.get("state", "visible") != "visible")
        sheet.header_rows += print_titles.get(position, ())
        _, target = book.part.links.get(relationship_id(entry), ("", ""))
        # A sheet of macros has no part.
        sheet.rows = book.rows(sheet, Part(package, target)) if relationship_id(entry) else ()
        yield sheet


class _Book:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.root = part.root
        self._strings = [
            string_text(item)
            for strings in part.related("sharedStrings")
            for item in stream_xml(part.package.read(strings.name), "si")
        ]
        from_1904 = attribute(self.root.find("{*}workbookPr"), "date1904") in TRUE
        # Programs that cannot work out their formulas store 0, and ask Excel to calculate on opening.
        self._doubts_zeros = attribute(self.root.find("{*}calcPr"), "fullCalcOnLoad") in TRUE
        formats = (format for styles in part.related("styles") for format in _formats(styles, from_1904))
        self._formats = {str(position): format for position, format in enumerate(formats)}
        self._plain = PlainRows(self._formats, self._texts)

    def rows(self, sheet: Sheet, part: Part) -> Iterator[SheetRow | LikeRows]:
        data = part.package.read(part.name)
        # Merged cells and links follow the rows, but are needed first.
        if (start := _CELLS_START.search(data)) and (end := data.rfind(b"</" + start[0][1:])) > 0:
            describe(sheet, parse_xml(data[: start.end()] + data[end:]), part)
        elif not start:
            describe(sheet, parse_xml(data), part)
        number, formulas = 0, SheetFormulas(sheet, self._doubts_zeros)
        if start:
            rest = start.end()
            for row, end in self._plain.rows(data, rest, sheet, formulas):
                yield row
                number, rest = row.numbers[-1] if isinstance(row, LikeRows) else row.number, end
            data = data[: start.end()] + data[rest:]
        for element in stream_xml(data, "row"):
            number = integer(element.get("r"), number + 1)
            sheet.describe_row(number, *row_facts(element.attrib))
            yield sheet_row(number, self._cells(element, number, sheet, formulas))

    def _cells(
        self, row: Element, number: int, sheet: Sheet, formulas: SheetFormulas
    ) -> Iterator[tuple[int, Texts, Style]]:
        column = -1
        for cell in row[:]:  # A slice costs lxml half as much as an iterator.
            name, kind, value, has_formula = cell.get("r"), cell.get("t"), None, False
            column = column_of(name.rstrip("0123456789")) if name else column + 1
            for child in cell[:]:
                if child.tag[-1] == "v":
                    value = child.text
                elif child.tag[-1] == "f":
                    has_formula = True
                    formulas.add(number, column, child.text or "", child.get("si"))
                elif local_name(child) == "is":
                    kind, value = "str", string_text(child)
            if has_formula and formulas.lacks_value(kind, value):
                sheet.uncalculated += 1
            elif value and kind == "e" and cell.get("vm"):
                sheet.beside.append([Unread("pictures and linked data inside cells")])
            elif value:
                format = self._formats.get(cell.get("s", "0"), GENERAL)
                yield column, self._texts(format, kind or "", value), format.style

    def _texts(self, format: CellFormat, kind: str, value: str) -> Texts:
        if kind in ("", "n"):
            try:
                return format.number(float(value))
            except ValueError:
                pass
        elif kind in ("s", "str", "inlineStr"):
            return format.text(unescaped(self._strings[int(value)] if kind == "s" else value))
        elif kind == "b":
            value = "TRUE" if value in TRUE else "FALSE"
        elif kind == "d":
            value = value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
        return of_text(value)


def _formats(part: Part, from_1904: bool) -> Iterator[CellFormat]:
    """Each format that a cell may have."""
    styles = part.root
    codes = styles.iterfind("{*}numFmts/{*}numFmt")
    declared = {integer(code.get("numFmtId"), 0): code.get("formatCode", "") for code in codes}
    fonts = {str(at): font for at, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
    fills = {str(at): fill for at, fill in enumerate(styles.iterfind("{*}fills/{*}fill"))}
    # A table's style, a conditional format or a shape may put a colour behind white text.
    has_backdrops = styles.find("{*}dxfs/{*}dxf") is not None or any(
        name.startswith(("xl/tables/", "xl/pivottables/", "xl/media/")) for name in part.package.names
    )
    for format in styles.iterfind("{*}cellXfs/{*}xf"):
        font, fill = fonts.get(format.get("fontId", "0")), format.get("fillId", "0")
        is_filled = fill in fills and any(
            pattern.get("patternType") not in (None, "none") or local_name(pattern) == "gradientFill"
            for pattern in fills[fill]
        )
        is_white = font is not None and any(dict(color.attrib) in _WHITE for color in font.iter("{*}color"))
        yield CellFormat(
            format_code(integer(format.get("numFmtId"), 0), declared),
            from_1904,
            restyled(PLAIN, font)._replace(is_hidden=is_white and not is_filled and not has_backdrops),
            Style(
                bold=is_set(font, "b"),
                indent=integer(attribute(format.find("{*}alignment"), "indent"), 0),
                fill=fill if is_filled else "",
            ),
        )
