"""What each format says of its cells reaches the Grid, and what a viewer hides is marked."""

import io
import struct

import docx
import pytest
import xlsxwriter
import xlwt
from docx.oxml import OxmlElement
from docx.shared import Pt
from openpyxl.styles import Font, PatternFill

from file_search.extract import Document, ExtractOptions, extract
from file_search.extract.model.grid import Area, Range, Sum
from tests.extract import makers
from tests.extract.helpers import hit, lines
from tests.extract.makers import saved
from tests.extract.office import binaries

EUROS = '#,##0.00 "€"'
HOURS = "[h]:mm"


def grid_of(name, data):
    """As it is after being stored."""
    return Document.from_bytes(extract(name, data, ExtractOptions()).to_bytes()).grids[0]


# Each has this sheet, with row 3 and column D hidden, and then a hidden sheet.
#   Item      Fee      Time   Code
#     Rent    10.00 €  1:30   alpha
#     Water    5.00 €         bravo
#   Total     =SUM(B2:B3)


def xlsx():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet, style = book.add_worksheet("Fees"), book.add_format
        sheet.write_row(0, 0, ["Item", "Fee", "Time", "Code"], style({"bold": True, "bg_color": "yellow"}))
        sheet.write_column(1, 0, ["Rent", "Water"], style({"indent": 2}))
        sheet.write_column(1, 1, [10, 5], style({"num_format": EUROS}))
        sheet.write(1, 2, 1 / 16, style({"num_format": HOURS}))
        sheet.write_column(1, 3, ["alpha", "bravo"])
        sheet.write(3, 0, "Total")
        sheet.write_formula(3, 1, "=SUM(B2:B3)", None, 15)
        sheet.set_row(1, options={"level": 1})
        sheet.set_row(2, options={"level": 1, "hidden": True})
        sheet.set_column(3, 3, options={"hidden": True})
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.autofilter("A1:D3")
        book.add_worksheet("Old").write(0, 0, "charlie")
        book.worksheets()[1].hide()
    return data.getvalue()


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Fees")
    for column, name in enumerate(["Item", "Fee", "Time", "Code"]):
        sheet.write(0, column, name, xlwt.easyxf("font: bold on; pattern: pattern solid, fore_color yellow"))
    for row, (item, fee, code) in enumerate([("Rent", 10, "alpha"), ("Water", 5, "bravo")], 1):
        sheet.write(row, 0, item, xlwt.easyxf("align: indent 2"))
        sheet.write(row, 1, fee, xlwt.easyxf(num_format_str=EUROS))
        sheet.write(row, 3, code)
        sheet.row(row).level = 1
    sheet.write(1, 2, 1 / 16, xlwt.easyxf(num_format_str=HOURS))
    sheet.write(3, 0, "Total")
    sheet.write(3, 1, xlwt.Formula("SUM(B2:B3)"))
    sheet.row(2).hidden = sheet.col(3).hidden = sheet.panes_frozen = True
    sheet.horz_split_pos = 1
    (old := book.add_sheet("Old")).write(0, 0, "charlie")
    old.visibility = 1
    return saved(book)


def xlsb():
    record, text = binaries.xlsb_record, binaries.xlsb_text

    def row(number, flags, *cells):
        written = record(0, struct.pack("<I7xB5x", number - 1, flags))
        for column, (value, style) in enumerate(cells):
            kind, content = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            written += record(kind, struct.pack("<II", column, style) + content)
        return written

    tokens = struct.pack("<B2I2H", 0x25, 1, 2, 0xC001, 0xC001) + b"\x19\x10\0\0"
    fees = record(151, struct.pack("<2d12xB", 0, 1, 2)) + record(60, struct.pack("<2I8xH", 3, 3, 1))
    fees += row(1, 0, *((name, 1) for name in ["Item", "Fee", "Time", "Code"]))
    fees += row(2, 1, ("Rent", 2), (10, 3), (1 / 16, 4), ("alpha", 0))
    fees += row(3, 17, ("Water", 2), (5, 3), ("", 0), ("bravo", 0))
    fees += row(4, 0, ("Total", 0)) + record(9, struct.pack("<IIdHI", 1, 0, 15, 0, len(tokens)) + tokens)
    fees += record(161, struct.pack("<4I", 0, 2, 0, 3))
    styles = record(44, b"\xa4\0" + text(EUROS)) + record(44, b"\xa5\0" + text(HOURS))
    styles += b"".join(record(43, struct.pack("<4xH15x", weight) + text("Arial")) for weight in (400, 700))
    styles += record(45, bytes(4)) + record(45, b"\1\0\0\0") + record(617, bytes(4))
    for format in [(0, 0, 0, 0), (0, 1, 1, 0), (0, 0, 0, 2), (164, 0, 0, 0), (165, 0, 0, 0)]:
        styles += record(47, struct.pack("<2x3H3xB4x", *format))
    book = record(156, bytes(8) + text("worksheet") + text("Fees"))
    book += record(156, b"\1" + bytes(7) + text("dialogsheet") + text("Old"))
    links = {"worksheet": "fees.bin", "dialogsheet": "old.bin", "styles": "styles.bin"}
    return makers.zipped(
        {
            "_rels/.rels": makers.relationships({"officeDocument": "xl/workbook.bin"}),
            "xl/_rels/workbook.bin.rels": makers.relationships(links),
            "xl/workbook.bin": book,
            "xl/styles.bin": styles,
            "xl/fees.bin": fees,
            "xl/old.bin": row(1, 0, ("charlie", 0)),
        }
    )


def ods():
    def cell(text, settings=""):
        return f"<table:table-cell {settings}><text:p>{text}</text:p></table:table-cell>"

    def row(*cells, settings=""):
        return f"<table:table-row {settings}>{''.join(cells)}</table:table-row>"

    def style(name, settings):
        return f'<style:style style:name="{name}"><style:properties {settings}/></style:style>'

    header = row(*(cell(name, 'table:style-name="head"') for name in ["Item", "Fee", "Time", "Code"]))
    rent, water = (cell(name, 'table:style-name="item"') for name in ("Rent", "Water"))
    ten, five = (cell(f"{fee}.00 €", f'office:value="{fee}"') for fee in (10, 5))
    time = cell("1:30", 'table:style-name="time" office:time-value="PT01H30M00S"')
    body = f"""<table:table table:name="Fees"><table:table-column table:number-columns-repeated="3"/>
        <table:table-column table:visibility="collapse"/>
        <table:table-header-rows>{header}</table:table-header-rows>
        <table:table-row-group>{row(rent, ten, time, cell("alpha"))}
        {row(water, five, cell(""), cell("bravo"), settings='table:visibility="filter"')}
        </table:table-row-group>
        {row(cell("Total"), cell(15, 'table:formula="of:=SUM([.B2:.B3])" office:value="15"'))}</table:table>
        <table:table table:name="Old" table:style-name="gone">{row(cell("charlie"))}</table:table>
        <table:database-range table:target-range-address="Fees.A1:Fees.D3"/>"""
    styles = style("head", 'style:font-weight="bold" style:background-color="#ffff00"')
    styles += style("item", 'style:margin-left="0.25in"') + style("gone", 'table:display="false"')
    styles += """<style:time-style style:name="hours" style:truncate-on-overflow="false"/>
        <style:style style:name="time" style:data-style-name="hours"/>"""
    items = "".join(
        f'<config-item name="VerticalSplit{name}">{value}</config-item>'
        for name, value in (("Mode", 2), ("Position", 1))
    )
    view = f'<config-item-map-entry name="Fees">{items}</config-item-map-entry>'
    parts = makers.unzipped(makers.open_document("spreadsheet", body, styles))
    return makers.zipped({**parts, "settings.xml": view})


BOOKS = {"a.xlsx": xlsx, "a.xls": xls, "a.xlsb": xlsb, "a.ods": ods}


@pytest.mark.parametrize("name", BOOKS)
def test_a_workbook_gives_what_it_says_of_its_cells(name):
    grid = grid_of(name, BOOKS[name]())
    header, rent, *_ = grid.rows()
    assert (header.style(0).bold, bool(header.style(0).fill), rent.style(0)[:3]) == (
        True,
        True,
        (False, 2, ""),
    )
    assert (rent.style(1).unit, rent.values[1:3]) == ("€", ["10", "01:30:00"])
    assert grid.sums == (Sum(4, 1, Area(2, 1, 3, 1)),)
    assert (grid.frozen_rows, grid.outline_levels) == (1, ((2, 1), (3, 1)))
    assert grid.hidden_rows == (3,)
    assert grid.ranges == (() if name == "a.xls" else (Range(Area(1, 0, 3, 3)),))
    assert grid.header_rows == ((1,) if name in ("a.xlsx", "a.ods") else ())


@pytest.mark.parametrize("name", BOOKS)
def test_hidden_sheets_rows_and_columns_are_found_and_marked(name):
    data = BOOKS[name]()
    marks = {word: hit(name, data, word).get("hidden") for word in ("Rent", "alpha", "Water", "charlie")}
    assert marks == {"Rent": None, "alpha": True, "Water": True, "charlie": True}


def test_a_cell_that_its_format_makes_invisible_is_hidden():
    book = makers.workbook(Fees=[["alpha"], ["bravo"], [4321]])
    book.active["A1"].font = book.active["A2"].font = Font(color="FFFFFFFF")
    book.active["A2"].fill = PatternFill("solid", fgColor="FF000080")
    book.active["A3"].number_format = ";;;"
    marks = [hit("a.xlsx", saved(book), word).get("hidden") for word in ("alpha", "bravo", "4321")]
    assert marks == [True, None, True]


@pytest.mark.parametrize(
    ("formula", "covers"),
    [
        ("SUBTOTAL(9,B2:B4)", (2, 4)),
        ("SUM($B$2:$B$3,B4)", (2, 4)),
        ("+B2+B4", (2, 4)),
        ("SUBTOTAL(1,B2:B4)", (2, 4)),
        ("B4+A5", None),
        ("B4", None),
        ("SUM(B2:B4)*0.2", None),
        ("SUM(Other!B2:B4)", None),
    ],
)
def test_only_a_sum_down_its_own_column_is_noted(formula, covers):
    book = makers.workbook(Fees=[["Item", "Fee"], ["a", 1], ["b", 2], ["c", 3], ["d", f"={formula}"]])
    assert [one.covers[::2] for one in grid_of("a.xlsx", saved(book)).sums] == ([covers] if covers else [])


def test_a_sum_that_was_dragged_across_covers_each_column():
    parts = makers.unzipped(saved(makers.workbook(Fees=[[1, 2], [3, 4], ["=FIRST", "=NEXT"]])))
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<f>NEXT</f>", b'<f t="shared" si="0"/>')
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(
        b"<f>FIRST", b'<f t="shared" ref="A3:B3" si="0">SUM(A1:A2)'
    )
    assert grid_of("a.xlsx", makers.zipped(parts)).sums == (
        Sum(3, 0, Area(1, 0, 2, 0)),
        Sum(3, 1, Area(1, 1, 2, 1)),
    )


def test_an_excel_table_gives_its_range_and_its_row_of_totals():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet().add_table("B2:C5", {"data": [["a", 1], ["b", 2]], "total_row": True})
    assert grid_of("a.xlsx", data.getvalue()).ranges == (Range(Area(2, 1, 5, 2), 1, 1),)


def test_escaped_characters_are_read_in_cells_and_in_a_sheets_name():
    book = makers.workbook(Q_x0031_=[["caf_x00E9_ _xD83D__xDE00_", "a_x000D_b", "_x005F_x0041_"]])
    assert lines("a.xlsx", saved(book)) == ["Q1", "café 😀 | a b | _x0041_"]


def test_a_number_that_is_struck_out_is_shown_so():
    book = makers.workbook(Fees=[["Rent", 90, 70]])
    book.active["B1"].font = Font(strike=True)
    assert lines("a.xlsx", saved(book))[1] == "Rent | ~~90~~ | 70"


def test_a_word_table_gives_its_repeated_header_its_bold_and_its_indent():
    table = (document := docx.Document()).add_table(3, 2)
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for row, texts in zip(table.rows, [("Item", "Fee"), ("Rent", "10"), ("All", "10")], strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.paragraphs[0].add_run(text).bold = texts[0] == "All"
    table.cell(1, 0).paragraphs[0].paragraph_format.left_indent = Pt(18)
    grid = grid_of("a.docx", saved(document))
    assert grid.header_rows == (1,)
    assert [row.style(0)[:2] for row in grid.rows()] == [(False, 0), (False, 2), (True, 0)]
