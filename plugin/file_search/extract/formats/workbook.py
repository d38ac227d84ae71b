"""Excel and OpenDocument workbooks, through calamine: a row a line, with the values that were stored."""

import datetime
import io
import re
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from file_search.extract.builder import Builder, join_cells, needs_password, one_line
from file_search.extract.document import Document, Remark, Table
from file_search.extract.formats.drawings import paragraphs
from file_search.extract.formats.headers import find_header
from file_search.extract.formats.package import Package, relationship_id
from file_search.extract.options import ExtractOptions

_HEADER_ROWS = 40
# As programs write a formula. A spreadsheet that has worked one out to an empty text adds t="str".
_UNCALCULATED = re.compile(rb'(?<!t="str")><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
_LONG_GAP = re.compile(r"(?:\|  ){20,}\| ")


def read(data: bytes, options: ExtractOptions) -> Document:
    package = Package(data, options) if data.startswith(b"PK") else None
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise needs_password() from error
    out = Builder(options)
    parts = _sheet_parts(package) if package else {}
    uncalculated = []
    for sheet in workbook.sheets_metadata:
        if out.is_full:
            break
        try:
            rows = _rows(workbook, sheet.name) if sheet.typ == SheetTypeEnum.WorkSheet else iter(())
            _add_rows(rows, sheet.name, out)
        except CalamineError:
            message = f"Its sheet {sheet.name[:60]!r} is damaged and was not searched. Save it again."
            out.remarks.append(Remark("unreadable", message))
        if package and sheet.name in parts and not out.is_full:
            if parts[sheet.name].endswith(".xml") and _UNCALCULATED.search(package.read(parts[sheet.name])):
                uncalculated.append(sheet.name)
            first = out.next_line
            out.add("\n".join(_floating_text(package, parts[sheet.name])))
            if out.next_line > first:
                out.tables.append(Table(first, out.next_line - 1, sheet=sheet.name))
    if uncalculated:
        message = (
            f"Formulas in its sheet {uncalculated[0][:60]!r} have no stored value, and were not searched."
        )
        out.remarks.append(Remark("skipped", f"{message} Open it in a spreadsheet and save it again."))
    format = "xls" if package is None else "ods" if "content.xml" in package else "xlsx"
    return out.build(format, title=package.title if package else None)


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its number."""
    sheet = workbook.get_sheet_by_name(name)
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(), 1):
            if row.count("") < len(row):
                yield number, list(map(_show, row))


def _add_rows(rows: Iterator[tuple[int, list[str]]], sheet: str, out: Builder) -> None:
    first = out.next_line
    numbers: list[int] = []
    top: list[list[str]] = []
    for number, cells in rows:
        if line := join_cells(cells):
            out.extend([_LONG_GAP.sub("| … | ", line)])
            numbers.append(number)
            if len(top) < _HEADER_ROWS:
                top.append(cells)
        if out.is_full:
            break
    header = find_header(top)
    body = len(numbers) if header is None else header + 1
    if body:
        out.tables.append(Table(first, first + body - 1, None, sheet, tuple(numbers[:body])))
    if body < len(numbers):
        names = out.lines[first + body - 2]
        out.tables.append(Table(first + body, out.next_line - 1, names, sheet, tuple(numbers[body:])))


def _show(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):  # Spreadsheets show 15 digits, which hides the error in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        value = (value + datetime.timedelta(seconds=0.5) * (value.year < 9999)).replace(microsecond=0)
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _sheet_parts(package: Package) -> dict[str, str]:
    if not package.main_part.endswith(".xml") or (root := package.xml(package.main_part)) is None:
        return {}
    links = package.relationships(package.main_part)
    sheets = ((sheet.get("name"), relationship_id(sheet)) for sheet in root.iter("{*}sheet"))
    return {name: links[link][1] for name, link in sheets if link in links}


def _floating_text(package: Package, sheet: str) -> Iterator[str]:
    """A sheet's cell comments, text boxes and chart titles, which calamine does not read."""
    for kind, target in package.relationships(sheet).values():
        if kind not in ("comments", "drawing") or (root := package.xml(target)) is None:
            continue
        for comment in root.iter("{*}comment"):
            text = "".join(part.text or "" for part in comment.iter("{*}t"))
            # Excel puts a paragraph of its own, for older versions, before a threaded comment.
            text = text.partition("linkid=870924")[2] or text
            yield one_line(f"[{comment.get('ref')}] {text}")
        yield from paragraphs(root)
        for chart in map(package.xml, package.related(target, "chart")):
            yield from paragraphs(chart)
