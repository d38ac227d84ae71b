import datetime
import io
import itertools
import random
from dataclasses import replace

import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

from file_search.extract import Document, ExtractOptions, extract
from file_search.extract.model.cells import join_cells, split_cells
from file_search.extract.sheets import book as workbooks
from file_search.extract.sheets.plain_rows import PlainRows
from tests.extract import makers
from tests.extract.helpers import hit, lines, notices
from tests.extract.makers import saved
from tests.extract.office import binaries

ACCOUNTS = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DAY = 46098
FORMATS = [
    ("0.0%", 0.075, "7.5%", "0.075"),
    ('"$"#,##0.00', 1234.5, "$1,234.50", "1234.5"),
    ('"$"#,##0.00', -2, "-$2.00", "-2"),
    ("#,##0;(#,##0)", -1234.56, "(1,235)", "-1234.56"),
    ("0.00;[Red]0.00", -3, "-3.00", "-3"),
    (ACCOUNTS, -5.5, "$(5.50)", "-5.5"),
    (ACCOUNTS, 0, "$-", "0"),
    ("#,##0.00\\ [$€-40C]", 1234.5, "1,234.50 €", "1234.5"),
    ("0.00", 2.675, "2.68", "2.675"),
    ("00000", 501, "00501", "501"),
    ("00000-0000", 5011234, "00501-1234", "5011234"),
    ('0#" "##" "##" "##" "##', 199004567, "01 99 00 45 67", "199004567"),
    ("[<=9999999]###-####;(###) ###-####", 5551234567, "(555) 123-4567", "5551234567"),
    ('0.0,,"M"', 1250000, "1.3M", "1250000"),
    ("0.00E+00", 99999, "1.00E+05", "99999"),
    ("# ?/?", 1.75, "1 3/4", "1.75"),
    ('General" kg"', 2.5, "2.5 kg", "2.5"),
    (";;;", 7, "7", "7"),
    ("dd/mm/yyyy", DAY, "17/03/2026", "2026-03-17"),
    ("dd/mm/yyyy", -1, "-1", "-1"),
    ("dd/mm/yyyy", 2958465, "31/12/9999", "9999-12-31"),
    ("dd/mm/yyyy", 1e10, "10000000000", "10000000000"),
    ("ddd d-mmm-yy hh:mm", DAY + 0.4, "Tue 17-Mar-26 09:36", "2026-03-17 09:36:00"),
    ("[$-40C]d mmmm yyyy", DAY, "17 mars 2026", "2026-03-17"),
    ("h:mm AM/PM", 0.5625, "1:30 PM", "13:30:00"),
    ("[h]:mm", 1.5, "36:00", "36:00:00"),
]


def formatted_xlsx(cases):
    book = makers.workbook(Rates=[["item", "rate"], *(["Gravel", case[1]] for case in cases)])
    for number, case in enumerate(cases, 2):
        book.active.cell(number, 2).number_format = case[0]
    return saved(book)


def formatted_xls(cases):
    sheet = (book := xlwt.Workbook()).add_sheet("Rates")
    for number, (code, *cells) in enumerate([("", "item", "rate"), *((c[0], "Gravel", c[1]) for c in cases)]):
        sheet.write(number, 0, cells[0])
        sheet.write(number, 1, cells[1], xlwt.easyxf(num_format_str=code or "General"))
    return saved(book)


def records(data):
    document = Document.from_bytes(extract("book", data, ExtractOptions()).to_bytes())
    (grid,) = document.grids
    tables = [table for table in document.tables if table.header]
    return [(table.header, list(grid.rows(table.rows[0], table.rows[-1]))) for table in tables]


@pytest.mark.parametrize("make", [formatted_xlsx, formatted_xls])
def test_a_cell_is_shown_as_excel_shows_it_and_keeps_its_value(make):
    ((_, rows),) = records(make(FORMATS))
    assert [(row.cells[1], row.values[1]) for row in rows] == [case[2:] for case in FORMATS]


def percent_ods():
    cell = '<table:table-cell office:value-type="percentage" office:value="0.075"><text:p>7.5%</text:p>'
    table = f"<table:table><table:table-row>{cell}</table:table-cell></table:table-row></table:table>"
    return makers.open_document("spreadsheet", table)


PERCENTS = {
    "a.xlsx": lambda: formatted_xlsx(FORMATS[:1]),
    "a.xls": lambda: formatted_xls(FORMATS[:1]),
    "a.xlsb": lambda: binaries.xlsb([["Gravel", 0.075]], "0.0%", (0, 0, 0, 0)),
    "a.ods": percent_ods,
}


@pytest.mark.parametrize("name", PERCENTS)
@pytest.mark.parametrize("query", ["7.5%", "0.075"])
def test_a_cell_is_found_as_shown_and_as_stored(name, query):
    assert hit(name, PERCENTS[name](), query)["snippet"].endswith("7.5%")


@pytest.mark.parametrize("query", ["2026-03-17", "17/03/2026", "3/17/2026"])
def test_a_date_whose_order_is_the_viewers_is_found_in_each(query):
    assert hit("a.xlsx", formatted_xlsx([("mm-dd-yy", DAY)]), query)["snippet"] == "Gravel | 2026-03-17"


@pytest.mark.parametrize(("query", "shown"), [("7,5 %", "7.5%"), ("1 234,50", "$1,234.50")])
def test_a_number_is_found_as_a_french_viewer_shows_it(query, shown):
    assert hit("a.xlsx", formatted_xlsx(FORMATS[:2]), query)["snippet"] == f"Gravel | {shown}"


def test_days_may_count_from_1904():
    book = makers.workbook(Days=[[datetime.date(2026, 3, 17)]])
    book.epoch = datetime.datetime(1904, 1, 1)
    assert lines("a.xlsx", saved(book)) == ["Days", "2026-03-17"]


def test_older_workbooks_have_merged_cells_too():
    rows = [["region", "rate"], ["North", 90], [None, -70]]
    sheet = (book := xlwt.Workbook()).add_sheet("Rates")
    sheet.write_merge(1, 2, 0, 0, "North")
    sheet.write(2, 1, -70)
    assert lines("a.xls", saved(book))[-1] == "North | -70"
    assert lines("a.xlsb", binaries.xlsb(rows, "0", (1, 2, 0, 0)))[-1] == "North | -70"


def test_a_cell_in_wingdings_is_a_tick():
    book = makers.workbook(Audit=[["Paid", "ü"]])
    book.active["B1"].font = Font(name="Wingdings")
    sheet = (old := xlwt.Workbook()).add_sheet("Audit")
    sheet.write(0, 0, "Paid")
    sheet.write(0, 1, "ü", xlwt.easyxf("font: name Wingdings"))
    assert lines("a.xlsx", saved(book)) == lines("a.xls", saved(old)) == ["Audit", "Paid | ✓"]


def test_text_that_could_pass_for_a_decimal_is_marked_as_text():
    ((_, (row,)),) = records(saved(makers.workbook(Sums=[["typed", "number"], ["1.234", 1.234]])))
    assert (row.cells, row.values) == (["1.234", "1.234"], ["'1.234", "1.234"])


def test_a_sheet_is_found_by_its_name():
    found = hit("a.xlsx", saved(makers.workbook(Porto=[["Rent", 7]], Lisbon=[["Rent", 9]])), "lisbon")
    assert (found["snippet"], found["sheet"]) == ("Lisbon", "Lisbon")


def test_a_formula_that_was_never_calculated_is_not_zero():
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Costs").write_row(0, 0, ["Total", "=900+300", 0])
    assert lines("a.xlsx", stream.getvalue()) == ["Costs", "Total |  | 0"]
    assert "'Costs' have no stored value" in notices("a.xlsx", stream.getvalue())["skipped"]


def test_one_stray_cell_costs_nothing():
    book = makers.workbook(Prices=[["vendor", "price"], ["Acme", 29]], Other=[["fine"]])
    book["Prices"]["XFD1048576"] = "stray"
    found = hit("a.xlsx", data := saved(book), "stray")
    assert (found["snippet"], found["row"]) == ("| …×16382 | stray", 1_048_576)
    assert (lines("a.xlsx", data)[-1], notices("a.xlsx", data)) == ("fine", {})


def test_a_damaged_sheet_costs_only_its_end():
    parts = makers.unzipped(saved(makers.workbook(Cut=[[f"row{at}"] for at in range(9)], Whole=[["fine"]])))
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].partition(b'<row r="3"')[0]
    assert lines("a.xlsx", data := makers.zipped(parts)) == ["Cut", "row0", "row1", "Whole", "fine"]
    assert "'Cut'" in notices("a.xlsx", data)["unreadable"]


def test_oddly_named_parts_open():
    parts = makers.unzipped(saved(makers.workbook(Prices=[["Acme"]])))
    backslashes = makers.zipped({name.replace("/", "\\"): part for name, part in parts.items()})
    capitals = makers.xls([["Acme"]]).replace(
        *(name.encode("utf-16-le") for name in ("Workbook", "WORKBOOK"))
    )
    assert lines("a.xlsx", backslashes) == lines("a.xls", capitals) == ["Prices", "Acme"]


def test_an_encrypted_xls_needs_a_password():
    start = b"\x09\x08\x10\x00\x00\x06\x05\x00" + bytes(12)
    assert "needs_password" in notices(
        "a.xls", makers.ole("Workbook", start + b"\x2f\x00\x06\x00" + bytes(6))
    )


def test_each_table_of_a_sheet_has_its_own_header():
    book = makers.workbook(
        Report=[
            *(["Sales"], [], ["Region", "2025", None], [None, "Q1", "Q2"], ["North", 1, 2]),
            *([], ["South", "n/a", "n/a"], ["East", 3, 4]),
            *([], ["Staff"], ["Name", "Desk", "Age", "Floor"], ["Ana", "a | b", 31, 2]),
        ]
    )
    for area in ("A1:C1", "A3:A4", "B3:C3"):
        book.active.merge_cells(area)
    assert [(header, [row.cells[:2] for row in rows]) for header, rows in records(saved(book))] == [
        ("Region | 2025 Q1 | 2025 Q2", [["North", "1"], ["South", "n/a"], ["East", "3"]]),
        ("Name | Desk | Age | Floor", [["Ana", "a | b"]]),
    ]


def test_a_late_cell_left_of_a_table_moves_no_value_from_under_its_name():
    rows = [[None, "item", "cost"], *([None, "Rent", at] for at in range(60)), ["check", "Food", 5]]
    found = hit("a.xlsx", saved(makers.workbook(Costs=rows)), "food")
    assert (found["snippet"], found["header"]) == ("check | Food | 5", "| item | cost")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 0, 1, 19, 20, 21, 40]), st.text("a |\\", max_size=4))))
def test_a_line_gives_back_its_cells(gaps_and_texts):
    cells = [cell for gap, text in gaps_and_texts for cell in (*[""] * gap, text.strip())] + ["z"]
    assert split_cells(join_cells(cells)) == cells


def test_rows_that_are_read_by_pattern_read_as_the_parser_reads_them(monkeypatch):
    chance = random.Random(0)
    values = [0, 7, -12.5, 1.234, 0.00001, 1 / 3, 1e15, 2.675, 45292, "1.234", "007", " ", "a & <b>", "é\nx"]
    values += [True, None, "_x000D_", "=A1"]
    codes = ["General", "#,##0.00", "0%", "dd/mm/yy", "00000", '0.0 "kg";(0.0)', "0"]
    books = []
    for constant_memory in (False, True) * 4:  # Which writes text in the cells, and not in a shared list.
        with xlsxwriter.Workbook(saved := io.BytesIO(), {"constant_memory": constant_memory}) as book:
            sheet, formats = book.add_worksheet(), [book.add_format({"num_format": code}) for code in codes]
            book.calc_on_load = len(books) % 4 == 0
            for row, column in itertools.product(range(0, 30, 2), range(5)):
                sheet.write(row, column, chance.choice(values), chance.choice(formats))
            sheet.write_rich_string(31, 0, "10", book.add_format({"font_script": 1}), "6")
            sheet.write(32, 0, 5)
        books.append(saved.getvalue())

    for constant_memory in (False, True):  # Long runs of like rows, with the odd one among them.
        with xlsxwriter.Workbook(saved := io.BytesIO(), {"constant_memory": constant_memory}) as book:
            sheet, formats = book.add_worksheet(), [book.add_format({"num_format": code}) for code in codes]
            book.calc_on_load = False
            sheet.merge_range("B700:B702", "merged")
            sheet.write_url("F800", "https://example.org")
            for row in range(1_500):
                odd = chance.choice([*values, "a|b", " in", "a |"]) if row % 97 == 0 else "plain"
                sheet.write_row(
                    row, 1, [odd, chance.choice([0, -0.0, 0.1 + 0.2, 12, None, 1e15][: 5 + row % 2])]
                )
                sheet.write(row, 3, chance.choice([1.5, 45292, None]), formats[row // 500 + 1])
                sheet.write_formula(
                    row, 4, f"=SUM(E1:E{row})" if row == 900 else f"=C{row + 1}*2", None, row % 300
                )
        books.append(saved.getvalue())

    def read(data):
        document = workbooks.read(data, ExtractOptions())
        (grid,) = document.grids
        return replace(document, grids=()), [row[:5] for row in grid.rows()], grid.sums

    quickly = list(map(read, books))
    monkeypatch.setattr(PlainRows, "rows", lambda *_: ())
    assert list(map(read, books)) == quickly
