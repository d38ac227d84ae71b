"""Which rows are records, through SQL: a sum must take in every record, and nothing else."""

import csv
import io
import random

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import Alignment
from openpyxl.worksheet.table import Table
from reportlab.pdfgen.canvas import Canvas

from benchmarks.sheets.sets import read_written
from tests.tables.helpers import ask, node, rows, said, workbook

WRITTEN = list(read_written())


@pytest.fixture(scope="module")
def written():
    with node({f"s{number}.csv": sheet.text for number, sheet in enumerate(WRITTEN)}).run() as run:
        yield run


@pytest.mark.parametrize("number", range(len(WRITTEN)), ids=[sheet.name for sheet in WRITTEN])
def test_records_stay_totals_leave_and_the_rest_is_skipped(written, number):
    sheet = WRITTEN[number]
    names = [f"s{number}", *(f"s{number}__{part}" for part in range(2, sheet.columns.count("/") + 2))]
    replies = [written.query_tables(f"FROM {name}") for name in names]
    totals = [written.query_tables(f"FROM totals.{name}") for name in names]
    for role, found in (("record", replies), ("total", totals)):
        expected = {line for line, its in enumerate(sheet.roles, 1) if its == role}
        assert {row[-1] for reply in found for row in reply.rows} == expected
    assert "total_row" not in [notice.code for reply in replies for notice in reply.notices]
    if sheet.columns:
        own = [[name for name in reply.columns if "_" not in name or "column_" in name] for reply in replies]
        assert "/".join(map(",".join, own)) == sheet.columns.replace("z,n,n", "z,n")


def edited(content, edit):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"S": content})))
    edit(book.active)
    book.save(saved := io.BytesIO())
    return {"a.xlsx": saved.getvalue()}


def test_records_are_grouped_under_their_subtotal_and_a_group_of_one_too():
    def indent(sheet):
        for row in (3, 4, 6):
            sheet.cell(row, 1).alignment = Alignment(indent=1)

    pivot = [["Shop", "Sales"], ["Coast", 900], ["Sète", 200], ["Agde", 700], ["Hills", 50], ["Gap", 50]]
    files = edited([*pivot, ["Grand Total", 950]], indent)
    reply = ask(files, "SELECT _group, sum(Sales) FROM a__s GROUP BY 1 ORDER BY 1")
    assert reply["rows"] == [["Coast", 900], ["Hills", 50]]
    assert "own total agrees" in reply["basis"]


def test_a_subtotal_closes_the_group_of_its_label():
    text = "item,cost\nTools,\nSaw,35\nAxe,21\nSubtotal,56\nDelivery,9\nTotal,65\n"
    assert rows({"a.csv": text}, "SELECT item, _group FROM a") == [
        ["Saw", "Tools"],
        ["Axe", "Tools"],
        ["Delivery", None],
    ]
    assert rows({"a.csv": text}, "SELECT cost FROM totals.a WHERE _group = 'Tools'") == [[56]]


def test_a_total_that_is_out_of_date_is_said_to_be_and_keeps_a_label_among_dates():
    files = {"a.csv": "day,cost\n2025-01-02,120\n2025-01-03,35\nTotal,170\n"}
    reply = ask(files, "SELECT sum(cost), max(day) FROM a")
    assert (reply["rows"], said(reply)) == ([[155, "2025-01-03"]], "")
    assert "not their sum" in reply["basis"]
    assert rows(files, "SELECT _label, cost FROM totals.a") == [["Total", 170]]


def test_the_last_row_of_an_excel_table_is_its_total_if_the_file_says_so():
    content = [["Shop", "Sales"], ["Sète", 200], ["Agde", 700], ["Best", 700]]
    files = edited(content, lambda sheet: sheet.add_table(Table(1, "T", ref="A1:B4", totalsRowCount=1)))
    assert rows(files, "SELECT sum(Sales) FROM a__s") == [[900]]


def test_a_formula_that_sums_rows_marks_a_total_and_a_running_sum_does_not():
    content = [["Shop", "Sales", "So far"], ["Sète", 2, "=SUM(B$2:B2)"], ["Agde", 7, "=SUM(B$2:B3)"]]
    files = {"a.xlsx": workbook({"S": [*content, ["Hérault", "=SUM(B2:B3)"], ["Gap", 4, "=C3+B5"]]})}
    assert rows(files, "SELECT Shop FROM a__s") == [["Sète"], ["Agde"], ["Gap"]]


def test_rows_on_one_line_of_a_page_are_told_apart_and_its_caption_gives_their_unit():
    body = "<tr><td>Sales<td>120<tr><td>Grants<td>35<tr><td>Total<td>155"
    page = f"<p>In thousands of euros</p>\n<table><tr><th>Item<th>Amount{body}</table>"
    reply = ask({"a.html": page}, "SELECT sum(Amount) FROM a__1")
    assert reply["rows"] == [[155]]
    assert "In thousands of euros" in said(reply)


@pytest.mark.slow
def test_a_subtotal_does_not_end_a_printed_invoice():
    lines = [("Work", "Hours", "Rate", "Amount"), ("Roof",), ("Tiles", "4.00", "30.00", "120.00")]
    lines += [("Gutter", "1.50", "30.00", "45.00"), ("", "", "Subtotal", "165.00"), ("Porch",)]
    lines += [("Door", "2.00", "41.00", "82.00"), ("Step", "1.00", "9.00", "9.00")]
    lines += [("", "", "Subtotal", "91.00"), ("", "", "Total", "256.00")]
    canvas = Canvas(saved := io.BytesIO())
    for number, cells in enumerate(lines):
        for left, cell in zip((50, 250, 350, 470), cells, strict=False):
            canvas.drawString(left, 740 - 22 * number, cell)
    canvas.save()
    assert rows({"a.pdf": saved.getvalue()}, "SELECT sum(Amount), count(*) FROM a__1") == [[256, 4]]


def test_a_long_file_has_its_subtotals_and_its_second_table_wherever_they_are():
    text = "id,city,amount\n"
    for start in range(0, 12_000, 3_000):
        amounts = [number * 37 % 991 for number in range(start, start + 3_000)]
        text += "".join(f"{start + at},Saint-Jean,{amount}\n" for at, amount in enumerate(amounts))
        text += f",Part {start},{sum(amounts)}\n"
    text += "name,score,team\n" + "".join(f"n{number},{number},x\n" for number in range(300))
    sql = "SELECT count(*), (SELECT count(*) FROM totals.a), (SELECT count(team) FROM a__2) FROM a"
    assert rows({"a.csv": text}, sql) == [[12_000, 4, 300]]


def test_like_files_each_lose_their_own_total():
    files = {f"m{n}.csv": f"item,cost\nSaw,{n}5\nAxe,21\nTotal,{n + 2}6\n" for n in (1, 2)}
    assert rows(files, "SELECT sum(cost), (SELECT count(*) FROM totals.all__m) FROM all__m") == [[82, 2]]


LABELS = (
    "Total",
    "Somme",
    "Net income",
    "Total Direct",
    "All",
    "Average",
    "Source: web",
    "Notes",
    "Nails",
    "Ink",
)


def generated(chance):
    """Some records as a list, then the same among a title, groups, subtotals and notes."""
    keys = chance.choice((["Day"], ["Ref"], ["Day", "Ref"]))
    header = [*keys, "Label", *["Net", "Tax"][: chance.randint(1, 2)]]

    def record():
        own = {"Day": f"2025-03-{chance.randint(1, 28):02}", "Ref": f"K{chance.randrange(9_999)}"}
        amounts = [chance.randint(-500, 90_000) / 100 for _ in header[len(keys) + 1 :]]
        return [*(own[key] for key in keys), chance.choice(LABELS), *amounts]

    def total(label, records):
        sums = [round(sum(column), 2) for column in list(zip(*records, strict=True))[len(keys) + 1 :]]
        return [label, *[""] * len(keys), *sums]

    groups = [[record() for _ in range(chance.randint(1, 9))] for _ in range(chance.randint(2, 4))]
    records = [one for group in groups for one in group]
    dressed = [*[["Spending by site"], []][: chance.randrange(3)], header]
    for number, group in enumerate(groups):
        dressed += [
            [f"Site {number}"],
            *group,
            total(chance.choice(("Subtotal", f"Total Site {number}")), group),
        ]
        dressed += [[]] * chance.randrange(2)
    dressed += [total("Total", records), [], ["Source: the ledger"], ["* Before refunds."]]
    return [header, *records], dressed, [len(records), total("", records)[len(keys) + 1]]


@pytest.mark.parametrize("seed", range(12))
def test_a_list_keeps_its_records_whatever_their_labels_and_whatever_is_put_around_them(seed):
    *sheets, expected = generated(random.Random(seed))
    for sheet in sheets:
        csv.writer(text := io.StringIO()).writerows(sheet)
        reply = ask({"a.csv": text.getvalue()}, "SELECT count(*), sum(Net) FROM a")
        assert (reply["rows"], said(reply)) == ([expected], "")


def test_an_average_by_formula_is_no_record_but_a_share_of_the_sum_is_a_cost():
    book = xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True})
    sheet = book.add_worksheet("S")
    for number, row in enumerate([["Item", "Cost"], ["Roof", 500], ["Door", 230], ["Gate", 80]]):
        sheet.write_row(number, 0, row)
    formulas = [("Reserve", "=SUM(B2:B4)*0.1", 81), ("Typical", "=AVERAGE(B2:B4)", 270)]
    for number, (label, formula, value) in enumerate(formulas, 4):
        sheet.write(number, 0, label)
        sheet.write_formula(number, 1, formula, None, value)
    book.close()
    assert rows({"a.xlsx": saved.getvalue()}, "SELECT sum(Cost) FROM a__s") == [[891]]


def test_a_label_that_a_pivot_table_writes_once_is_on_each_row_of_its_group():
    text = "zone,item,n\nEast,a,105\n,b,300\nEast Total,,405\nWest,a,50\n,b,207\nWest Total,,257\n"
    assert rows({"a.csv": text}, "SELECT sum(n) FROM a WHERE zone = 'West'") == [[257]]


def test_a_long_list_keeps_a_payee_named_total_and_loses_a_category_that_is_one():
    chance = random.Random(0)
    payments = [f"2025-03-01,{chance.choice(LABELS)},{chance.randrange(9_999)}\n" for _ in range(3_000)]
    reply = ask({"a.csv": "day,payee,amount\n" + "".join(payments)}, "SELECT count(*) FROM a")
    assert (reply["rows"], said(reply)) == ([[3_000]], "")
    counts = {sex: [chance.randrange(100, 9_999) for _ in range(400)] for sex in "FM"}
    counts["Total"] = list(map(sum, zip(*counts.values(), strict=True)))
    lines = (f"{sex},town {at},{count}\n" for sex in counts for at, count in enumerate(counts[sex]))
    assert rows({"b.csv": "sex,town,n\n" + "".join(lines)}, "SELECT sum(n) FROM b") == [
        [sum(counts["Total"])]
    ]


def test_a_total_that_a_later_one_counts_by_mistake_is_no_record():
    sheet = "Item,Amount\nbolts,112.40\nnuts,38.15\npins,7.99\nTotal,158.54\nTotal,317.08\n"
    assert rows({"a.csv": sheet}, "SELECT count(*), sum(Amount) FROM a") == [[3, 158.54]]
