import csv
import datetime
import io
import random

import pytest
from openpyxl.comments import Comment

from file_search.extract import ExtractOptions
from file_search.extract.sheets import delimited, delimited_blocks
from tests.extract import makers
from tests.extract.helpers import hit, hits, lines, notices, search

ROWS = [["vendor", "plan", "price"], ["Acme", "Café, large", "29,50"], ["Globex", "Team; yearly", "12,00"]]


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "above",
    [
        [],
        [["Price list"], []],
        [["Price list", "", ""], ["", "", ""]],
        [["Exported", "2026-01-05"], ["By", "Sales"]],
    ],
)
def test_a_row_comes_with_its_header_at_its_real_line(delimiter, quoting, above):
    text = as_csv([*above, *ROWS[:2], [], ROWS[2]], delimiter=delimiter, quoting=quoting)
    found = hit("prices.csv", text.encode("cp1252"), "globex yearly")
    source = text.splitlines()
    assert (found["line_number"], found["snippet"]) == (len(source), source[-1])
    assert found["header"] == delimiter.join(ROWS[0])


@pytest.mark.parametrize("name", ["prices.txt", "prices.xls", "prices.tsv"])
def test_excels_unicode_text_is_a_table(name):
    assert hit(name, as_csv(ROWS, delimiter="\t").encode("utf-16"), "café")["header"] == "vendor\tplan\tprice"


def test_prose_with_commas_is_no_table():
    assert "header" not in hit("letter.txt", "Dear team, hello\nWell, the fee is due\nThanks, again\n", "fee")


def test_excels_separator_line_is_no_header():
    assert hit("prices.csv", "sep=;\n" + as_csv(ROWS, delimiter=";"), "acme")["header"] == "vendor;plan;price"


def test_a_record_over_several_lines_is_one_hit():
    text = (
        'id,note,owner\n1,"Called twice.\nSaid ""no refund""\ntoday","Support\ndesk"\n2,refund sent,Billing\n'
    )
    found = hit("calls.csv", text, "called refund desk")
    assert (found["line_number"], found["end_line_number"], found["header"]) == (2, 5, "id,note,owner")
    assert found["snippet"] == "\n".join(text.split("\n")[1:5])
    assert hit("calls.csv", text, "billing")["line_number"] == 6
    assert search("calls.csv", text, "refund")["total_keyword_matches"] == 2


@pytest.mark.parametrize("stray", ['5" pipe', '"unclosed'])
def test_a_stray_quote_swallows_no_rows(stray):
    text = f'part,stock\n{stray},4\nvalve,7\n"tap, brass",2\n'
    assert hit("parts.csv", text, "valve")["snippet"] == "valve,7"


def test_a_table_that_starts_with_data_has_no_header():
    assert "header" not in hit("sales.csv", "Acme,2026-01-05,29\nGlobex,2026-01-06,12\n", "globex")


def test_years_may_name_columns():
    assert (
        hit("sales.csv", "region,2025,2026\nNorth,4,7\nSouth,1,2\n", "south")["header"] == "region,2025,2026"
    )


def test_every_matching_row_is_counted():
    text = as_csv(
        [["id", "status"], *([number, "late" if number < 102 else "paid"] for number in range(300))]
    )
    reply = search("invoices.csv", text, "late")
    assert (len(reply["matches"]), reply["total_keyword_matches"]) == (5, 102)


def test_a_workbook_row_has_its_sheet_number_and_header():
    book = makers.workbook(Prices=ROWS, Invoices=[])
    sheet = book["Invoices"]
    sheet["B2"] = "Invoices of 2026"
    for column, (name, value) in enumerate(
        {
            "client": "Initech\nEurope",
            "due": datetime.date(2026, 3, 1),
            "sent": datetime.datetime(2026, 2, 1, 9, 30),
            "note": None,
            "total": 0.1 + 0.2,
            "seats": 1200,
            "paid": True,
            "time": datetime.timedelta(hours=26, minutes=5),
        }.items(),
        start=2,
    ):
        sheet.cell(4, column, name)
        sheet.cell(7, column, value)
    data = makers.saved(book)
    found = hit("book.xlsx", data, "initech 2026-03-01")
    assert (
        found["snippet"]
        == "Initech Europe | 2026-03-01 | 2026-02-01 9:30:00 |  | 0.3 | 1200 | TRUE | 26:05:00"
    )
    assert (found["sheet"], found["row"]) == ("Invoices", 7)
    assert found["header"] == "client | due | sent | note | total | seats | paid | time"
    title = hit("book.xlsx", data, "invoices of")
    assert (title["row"], "header" in title) == (2, False)
    assert hit("book.xlsx", data, "globex")["sheet"] == "Prices"


def test_a_formula_gives_its_stored_value_or_a_notice():
    data = makers.saved(makers.workbook(Totals=[["item", "total"], ["Licences", "=SUM(1200,34)"]]))
    assert "no stored value" in notices("book.xlsx", data)["skipped"]
    parts = makers.unzipped(data)
    sheet = parts["xl/worksheets/sheet1.xml"]
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(b"<v></v>", b"<v/>").replace(b"<v/>", b"<v>1234</v>")
    calculated = makers.zipped(parts)
    assert lines("book.xlsx", calculated)[2] == "Licences | 1234"
    assert not hits("book.xlsx", calculated, "SUM")
    assert notices("book.xlsx", calculated) == {}


def test_cell_comments_and_hidden_sheets_are_searched():
    book = makers.workbook(Prices=ROWS, Old=[["Hooli", "retired"]])
    book["Prices"]["C2"].comment = Comment("Discount agreed by phone", "Sales")
    book["Old"].sheet_state = "hidden"
    found = hit("book.xlsx", makers.saved(book), "discount")
    assert (found["snippet"], found["sheet"]) == ("[C2] Discount agreed by phone", "Prices")
    assert hit("book.xlsx", makers.saved(book), "hooli")["sheet"] == "Old"


@pytest.mark.parametrize(
    ("name", "make"), [("book.xls", makers.xls), ("book.ods", makers.ods), ("book", makers.xls)]
)
def test_other_workbooks_read_as_xlsx_does(name, make):
    expected = hit("book.xlsx", makers.saved(makers.workbook(Prices=ROWS)), "café")
    assert hit(name, make(ROWS), "café") == {**expected, "file": name}


def test_a_csv_file_that_is_read_quickly_reads_as_it_would_cell_by_cell(monkeypatch):
    chance, quick = random.Random(0), 0
    pieces = ["a", "é", "1", " ", ",", ",", ";", "\n", "\n", '"', ',"a",', ',"b,c"\n']
    monkeypatch.setattr(delimited_blocks, "_BLOCK_BYTES", 8)
    for _ in range(1_500):
        data = ("".join(chance.choices(pieces, k=chance.randrange(1, 16))) + "\n").encode()
        if delimited.is_quick(data):
            quick += b'"' in data
            assert delimited.read_quick(data, ExtractOptions()) == delimited.read(data, ExtractOptions()), (
                data
            )
    assert quick > 100
