"""Excel's XML workbooks. A sheet is parsed a row at a time, so that reading ends at the cut."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape

from file_search.extract.office.blocks import Block, Paragraph, Unread, note
from file_search.extract.office.drawings import add_linked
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
from file_search.extract.office.spans import PLAIN, Look, Spans, is_meaningful, styled
from file_search.extract.office.word_styles import restyled
from file_search.extract.office.writer import Writer
from file_search.extract.sheets.format_codes import format_code
from file_search.extract.sheets.plain_rows import PlainCell, plain_rows
from file_search.extract.sheets.sheets import MAX_COLUMNS, Area, Numbers, Row, Sheet, Texts, of_text

_TRUE = ("1", "true")
_REMEMBERED_CELLS = 100_000
_CELLS_START = re.compile(rb"<(?:\w{1,20}:)?sheetData>")
_AREA = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?([A-Z]{1,3})\$?(\d{1,7}))?")
_ESCAPE = re.compile(r"_x(00[0-7][0-9A-Fa-f])_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"#][^"]*+)"[,)]')
_MARGIN_CODE = re.compile(r'&(?:"[^"]*+"?|K[0-9A-F+-]{6}|\d++|.)')
_MARGINS = [f"{pages}{kind}" for kind in ("Header", "Footer") for pages in ("odd", "even", "first")]
# Excel puts a paragraph of its own, for older versions, before a threaded comment.
_THREAD_PREAMBLE_END = "linkid=870924"


def sheets(package: Package, out: Writer) -> Iterator[Sheet]:
    book = _Book(Part(package, package.main_part))
    entries = book.root.findall("{*}sheets/{*}sheet")
    out.whole_size = f"{len(entries):,} sheets" if len(entries) > 1 else None
    for entry in entries:
        sheet = Sheet(entry.get("name", ""))
        _, target = book.part.links.get(relationship_id(entry), ("", ""))
        # A sheet of macros has no part.
        sheet.rows = book.rows(sheet, Part(package, target)) if relationship_id(entry) else ()
        yield sheet


class _Book:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.root = part.root
        self._strings = [
            _text(item)
            for strings in part.related("sharedStrings")
            for item in stream_xml(part.package.read(strings.name), "si")
        ]
        from_1904 = attribute(self.root.find("{*}workbookPr"), "date1904") in _TRUE
        # Programs that cannot work out their formulas store 0, and ask Excel to calculate on opening.
        self._doubts_zeros = attribute(self.root.find("{*}calcPr"), "fullCalcOnLoad") in _TRUE
        styles = part.related_root("styles")
        self._numbers = Numbers(_codes(styles), from_1904)
        self._formatted = set(map(str, self._numbers.formats))
        self._looks = dict(_looks(styles))
        self._known: dict[tuple[str, str, str], Texts] = {}
        """By style, type and value: most cells repeat another."""

    def rows(self, sheet: Sheet, part: Part) -> Iterator[Row]:
        data = part.package.read(part.name)
        # Merged cells and links follow the rows, but are needed first.
        if (start := _CELLS_START.search(data)) and (end := data.rfind(b"</" + start[0][1:])) > 0:
            _add_surroundings(parse_xml(data[: start.end()] + data[end:]), sheet, part)
        elif not start:
            _add_surroundings(parse_xml(data), sheet, part)
        number = 0
        if start:
            rest = start.end()
            for number, cells, end in plain_rows(data, rest, formulas=not self._doubts_zeros):
                yield self._plain_row(number, cells)
                rest = end
            data = data[: start.end()] + data[rest:]
        for element in stream_xml(data, "row"):
            number = integer(element.get("r"), number + 1)
            row, column = Row(number), -1
            for cell in element[:]:  # A slice costs lxml half as much as an iterator.
                name = cell.get("r")
                column = _column(name.rstrip("0123456789")) if name else column + 1
                self._put(cell, row, column, sheet)
            yield row

    def _plain_row(self, number: int, cells: Iterable[PlainCell]) -> Row:
        row = Row(number)
        texts: Texts | None
        shown, stored, known = row.shown, row.stored, self._known
        for letters, style, kind, short_number, value in cells:
            if short_number and kind in ("", "n") and style not in self._formatted:
                texts = short_number, "", ""
            elif (texts := known.get(key := (style, kind, short_number or value))) is None:
                if len(known) > _REMEMBERED_CELLS:
                    known.clear()
                texts = known[key] = self._texts(style, kind, unescape(key[2]))
            if texts[0] and _column(letters) == len(shown) < MAX_COLUMNS:
                shown.append(texts[0])
                stored.append(texts[1])
            else:
                row.put(_column(letters), texts[0], texts[1] or texts[0])
            if texts[2]:
                row.other_spellings += texts[2]
        return row

    def _texts(self, style: str, kind: str, value: str) -> Texts:
        if not value:
            return "", "", ""
        if kind in ("", "n"):
            try:
                return self._numbers.texts(float(value), int(style or 0))
            except ValueError:
                pass
        elif kind in ("s", "str", "inlineStr"):
            value = styled(
                _unescaped(self._strings[int(value)] if kind == "s" else value), self._looks.get(style)
            )
        elif kind == "b":
            value = "TRUE" if value in _TRUE else "FALSE"
        elif kind == "d":
            value = value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
        return of_text(value)

    def _put(self, cell: Element, row: Row, column: int, sheet: Sheet) -> None:
        kind, value, formula = cell.get("t"), None, None
        for child in cell[:]:
            name = child.tag[-1]
            if name == "v":
                value = child.text
            elif name == "f":
                formula = child.text or ""
            elif local_name(child) == "is":
                kind, value = "str", _text(child)
        if formula is not None:
            if link := _LINK_FORMULA.match(formula):
                sheet.links[row.number].append((column, link[1]))
            if (not value and kind != "str") or (value == "0" and self._doubts_zeros):
                sheet.uncalculated += 1
                return
        if value and kind == "e" and cell.get("vm"):
            sheet.beside.append([Unread("pictures and linked data inside cells")])
            return
        shown, stored, other_spellings = self._texts(cell.get("s", ""), kind or "", value or "")
        row.put(column, shown, stored or shown)
        row.other_spellings += other_spellings


def _codes(styles: Element | None) -> Iterator[str]:
    """The format code of each style that a cell may have."""
    if styles is not None:
        formats = styles.iterfind("{*}numFmts/{*}numFmt")
        declared = {integer(format.get("numFmtId"), 0): format.get("formatCode", "") for format in formats}
        for style in styles.iterfind("{*}cellXfs/{*}xf"):
            yield format_code(integer(style.get("numFmtId"), 0), declared)


def _looks(styles: Element | None) -> Iterator[tuple[str, Look]]:
    """The styles whose font changes what a text means: in Wingdings, `ü` is a tick."""
    if styles is not None:
        fonts = [restyled(PLAIN, font) for font in styles.iterfind("{*}fonts/{*}font")]
        for position, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if 0 <= (font := integer(style.get("fontId"), 0)) < len(fonts) and is_meaningful(fonts[font]):
                yield str(position), fonts[font]


@lru_cache(maxsize=MAX_COLUMNS)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.strip("$").upper()[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _text(item: Element) -> str:
    """A string, which may be made of runs. A guide to its pronunciation is no part of it."""
    if len(item) == 1 and not len(only := item[0]):
        return only.text or ""
    spans = Spans()
    for child in item:
        if local_name(child) == "t":
            spans.add(child.text)
        elif local_name(child) == "r":
            spans.add(child.findtext("{*}t"), restyled(PLAIN, child.find("{*}rPr")))
    return spans.text


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16) or 32), text) if "_x" in text else text


def _area(reference: str) -> Area | None:
    if match := _AREA.match(reference):
        return Area(
            int(match[2]), _column(match[1]), int(match[4] or match[2]), _column(match[3] or match[1])
        )
    return None


def _add_surroundings(root: Element, sheet: Sheet, part: Part) -> None:
    for merge in root.iter("{*}mergeCell"):
        if area := _area(merge.get("ref", "")):
            sheet.merged[area.top].append(area)
    for link in root.iter("{*}hyperlink"):
        if area := _area(link.get("ref", "")):
            sheet.links[area.top] += [(area.left, address) for _, address in part.targets(link) if address]
    sheet.beside.append(_floating(root, part))


def _floating(root: Element, part: Part) -> Iterator[Block]:
    for comments in part.related("comments"):
        for comment in comments.root.iter("{*}comment"):
            text = _unescaped(" ".join(map(_text, comment.iterfind("{*}text"))))
            yield from note(comment.get("ref"), [Paragraph(text.rpartition(_THREAD_PREAMBLE_END)[2].strip())])
    spans = Spans()
    for element in root.iter("{*}*"):
        if local_name(element) not in ("hyperlink", "picture"):  # That picture is the sheet's background.
            add_linked(element, part, spans)
    yield from spans.beside
    margins = (root.findtext(f"{{*}}headerFooter/{{*}}{name}") or "" for name in _MARGINS)
    yield from map(_margin, dict.fromkeys(margins))


def _margin(code: str) -> Paragraph:
    """A printed page's header or footer, without its codes for fonts, places and page numbers."""
    return Paragraph(" ".join(_MARGIN_CODE.sub(lambda mark: "&" if mark[0] == "&&" else " ", code).split()))
