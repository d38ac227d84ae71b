import csv
import datetime
import io
import json
import random
from decimal import Decimal
from pathlib import Path

import docx
import openpyxl
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from file_search import FileSearch
from tests.tables.helpers import ask, node, rows, said, workbook

SHARED = Path(__file__).parents[3] / "shared" / "data" / "tables"
GRID = [["Item", "Price"], ["Gravel", "41.5"], ["Sand | fine", "1,200.00"]]
RECORDS = [{"Item": "Gravel", "Price": 41.5}, {"Item": "Sand | fine", "Price": 1200}]


def word_file():
    document = docx.Document()
    document.add_paragraph("Prices")
    table = document.add_table(len(GRID), 2)
    for row, cells in zip(table.rows, GRID, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def html_file(gap):
    body = "".join(f"<tr>{gap}<td>{item}{gap}<td><b>{price}</b>{gap}" for item, price in GRID[1:])
    return f"<p>Prices</p>{gap}<table><tr><th>Item<th>Price{gap}{body}</table>"


SOURCES = {
    "tabs": ("tabs.tsv", "\n".join(map("\t".join, GRID))),
    "array": ("array.txt.json", json.dumps(RECORDS, indent=1)),
    "records": ("records.jsonl", "\n".join(map(json.dumps, RECORDS))),
    "api__result_items": ("api.json", json.dumps({"page": [1], "result": {"items": RECORDS}}, indent=1)),
    "book__ete_2024": (
        "book.xlsx",
        workbook({"Été 2024": [["Prices"], [], GRID[0], ["Gravel", 41.5], GRID[2]]}),
    ),
    "memo__1": ("memo.docx", word_file()),
    "page__1": ("page.html", html_file("\n")),
    "small__1": ("small.html", html_file("")),
    "notes__1": (
        "notes.md",
        "```\na | b\n--|--\n1 | 2\n```\n\n| Item | Price |\n|:--|--:|\n| [Gravel](x) | **41.5** |\n"
        "| Sand \\| fine | 1,200.00 |\n\nAfter.",
    ),
}
SOURCES["prices"] = ("prices.json", SOURCES.pop("array")[1])


@pytest.fixture(scope="module")
def run():
    with node(dict(SOURCES.values())).run() as run:
        yield run


@pytest.mark.parametrize("table", SOURCES)
def test_each_kind_of_table_gives_its_values_and_their_lines(run, table):
    file = SOURCES[table][0]
    reply = run.query_tables(f"SELECT Item, Price, _line FROM {table}")
    assert [row[:2] for row in reply.rows] == [["Gravel", 41.5], ["Sand | fine", 1200]]
    assert (reply.file, reply.notices) == (file, [])
    line = reply.rows[1][2]
    assert "Sand" in run.read_file(file, start_line=line, end_line=line + file.endswith(".json")).text


def test_the_schema_and_the_hits_name_the_same_tables(run):
    listed = {table.name: table for table in run.query_tables().tables}
    parts = {part for table in listed.values() for part in table.parts}
    assert {name for name in listed if not name.startswith("all__")} | parts == {*SOURCES, "lines"}
    assert run.query_tables(file="tabs.tsv").tables[0].model_dump() == {
        "name": "tabs",
        "file": "tabs.tsv",
        "rows": 2,
        "columns": [
            {"name": "Item", "type": "VARCHAR"},
            {"name": "Price", "type": "DECIMAL"},
            {"name": "_line", "type": "BIGINT"},
        ],
        "sample": [["Gravel", 41.5, 2], ["Sand | fine", 1200, 3]],
    }
    hits = json.loads(run.call("file_search", {"query": "gravel", "top_k": 25, "mode": "keyword"}))["matches"]
    expected = {file: name for name, (file, _) in SOURCES.items()}
    expected["small.html"] = None  # Its one line holds more than the table.
    assert {hit["file"]: hit.get("table") for hit in hits} == expected


def test_a_workbook_gives_what_it_stores_but_keeps_the_zeros_of_a_code():
    sheet = [
        ["zip", "rate", "weight", "day", "typed"],
        [501, 0.07549, 1.234, datetime.date(2024, 4, 3), "1.234"],
    ]
    book = workbook({"A": sheet}, {"A": "00000", "B": "0.0%", "C": "0.0", "D": "dd/mm/yy"})
    reply = ask({"b.xlsx": book}, "SELECT * EXCLUDE _line FROM b__a")
    assert reply["rows"] == [["00501", 0.07549, 1.234, "2024-04-03", 1.234]]
    (notice,) = reply["notices"]
    assert notice["message"].startswith('b__a."typed" is ambiguous in 1 cell')


@pytest.mark.slow
def test_a_stray_cell_far_to_the_right_costs_only_itself():
    book = workbook({"A": [["item", "n"], ["a", 1], ["b", 2], {"A": "c", "B": 3, "XFD": "stray"}]})
    reply = ask({"b.xlsx": book}, "SELECT * EXCLUDE _line FROM b__a")
    assert reply["rows"] == [["a", 1], ["b", 2], ["c", 3]]
    assert "first 500 of its 16,384 columns" in said(reply)


@pytest.mark.slow
def test_a_pdf_table_goes_on_over_its_pages():
    grid = [["Item", "Town", "Price"], *([f"Part {number}", "Douai", str(number)] for number in range(100))]
    SimpleDocTemplate(saved := io.BytesIO()).build([Table(grid, repeatRows=1, colWidths=120)])
    sql = "SELECT count(*), sum(Price), (SELECT max(page) FROM lines) FROM parts__1"
    assert rows({"parts.pdf": saved.getvalue()}, sql) == [[100, 4950, 3]]


SHIPPED = [["Order", "Item", "Fee"], ["A", "x", 12], ["A", "y", ""], ["B", "z", 5]]
SHIPPED_HTML = (
    "<table><tr><th>Order<th>Item<th>Fee<tr><td>A<td>x<td rowspan=2>12"
    "<tr><td>A<td>y<tr><td>B<td>z<td>5</table>"
)


@pytest.mark.slow
def test_an_amount_merged_over_rows_counts_once():
    book = openpyxl.load_workbook(io.BytesIO(workbook({"1": SHIPPED})))
    book.active.merge_cells("C2:C3")
    book.save(sheet := io.BytesIO())
    document = docx.Document()
    table = document.add_table(4, 3)
    for row, values in zip(table.rows, SHIPPED, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = str(value)
    table.cell(1, 2).merge(table.cell(2, 2))
    document.save(word := io.BytesIO())
    style = [("GRID", (0, 0), (-1, -1), 1, "black"), ("SPAN", (2, 1), (2, 2))]
    SimpleDocTemplate(pdf := io.BytesIO()).build([Table(SHIPPED, style=style, colWidths=90)])
    files = {"a.xlsx": sheet.getvalue(), "b.docx": word.getvalue(), "c.pdf": pdf.getvalue()}
    files |= {
        "d.html": SHIPPED_HTML,
        "e.eml": f"From: a@example.org\nContent-Type: text/html\n\n{SHIPPED_HTML}",
    }
    for name in "abcde":
        reply = ask(files, f"SELECT Item, Fee FROM {name}__1")
        assert reply["rows"] == [["x", 12], ["y", None], ["z", 5]], name
        assert said(reply).startswith(f'{name}__1."Fee" has figures merged'), name
    filled = said(reply).partition("use ")[2].removesuffix(".")
    assert rows(files, f"SELECT {filled} FROM a__1") == [[12], [12], [5]]


def test_what_labels_merged_rows_is_on_each_and_the_total_agrees():
    def order(number, year, rate, fee):
        merged = "".join(f"<td rowspan=2>{cell}" for cell in (number, year, rate, fee))
        return f"<tr>{merged}<td>bolts<tr><td>nuts"

    page = "<table><tr><th>No<th>Year<th>VAT<th>Fee<th>Item"
    page += order(1, 2025, "20%", "$1,250.50") + order(2, 2026, "5%", "$310") + order(3, 2026, "5%", "$75")
    page += "<tr><td>Total<td><td><td>$1,635.50<td></table>"
    sql = "SELECT Year, count(No), count(VAT), sum(Fee) FROM a__1 GROUP BY 1 ORDER BY 1"
    reply = ask({"a.html": page}, sql)
    assert reply["rows"] == [[2025, 2, 2, 1250.5], [2026, 4, 4, 385]]
    assert "total agrees" in reply["basis"]


def test_a_late_cell_in_the_margin_does_not_end_a_table():
    sheet = [[None, "item", "n"], *[[None, "a", 1]] * 45, ["check", "b", 1], [None, "c", 1]]
    assert rows({"b.xlsx": workbook({"A": sheet})}, "SELECT sum(n), max(column_1) FROM b__a") == [
        [47, "check"]
    ]


def test_an_amount_set_in_several_cells_is_one():
    page = (
        "<table><tr><th><th colspan=3>2024<tr><td>Sales<td>$<td>1,200<td>"
        "<tr><td>Costs<td colspan=2>(300<td>)</table>"
    )
    assert rows({"p.html": page}, 'SELECT "2024" FROM p__1') == [[1200], [-300]]


def test_json_keeps_what_it_can_and_owns_up_to_the_rest():
    files = {
        "events.jsonl": '{"user": {"id": 1}}\n{"user": {"id": 2}, "tags": ["a"]}\n'
        '{"us\n{"user": {"id": 4}}\n',
        "broken.json": '[{"n": 1.234},\n{"n": 2},\n{"n": ',
    }
    reply = ask(files, 'SELECT sum("user.id"), max(tags), (SELECT sum(n) FROM broken) FROM events')
    assert reply["rows"] == [[7, '["a"]', 3.234]]
    assert "not JSON (1), as line 3" in said(reply)
    assert "not valid from line 3" in said(reply)


@pytest.mark.slow
def test_every_json_item_is_a_row():
    assert rows({"t.json": '[{"a": "x", "b": 1}, {}, {"a": "Note: y"}]'}, "SELECT count(*) FROM t") == [[3]]


@pytest.mark.slow
def test_names_need_no_quotes_and_never_collide():
    names = [
        "order.csv",
        "lines.csv",
        "2024 été.csv",
        "a/x.csv",
        "b/x.csv",
        "y.csv",
        "y.tsv",
        "売上.csv",
        "z__1.csv",
    ]
    reply = ask(dict.fromkeys(names, "a,b\n1,2\n"), "SHOW TABLES")
    expected = {"order_csv", "lines_csv", "t_2024_ete", "a_x_csv", "b_x_csv", "y_csv", "y_tsv", "売上", "z_1"}
    assert {name for (name,) in reply["rows"]} == {*expected, "all__files", "cells", "lines", "messages"}


@pytest.mark.slow
def test_lines_serve_logs_whole_and_a_cut_is_said():
    files = {
        "access.log": "".join(f'"GET /page{number % 7 // 4}" 404\n\n' for number in range(14_000)),
        "big.csv": "item,n\n" + "a long enough name,1\n" * 12_000,
    }
    sql = r"""SELECT regexp_extract(text, 'GET (\S+)"', 1), count(*), max(line_number),
        (SELECT sum(n) FROM big) FROM lines WHERE text LIKE '% 404' GROUP BY 1 ORDER BY 2 DESC LIMIT 1"""
    whole = ask(files, sql)
    assert whole["rows"] == [["/page0", 8_000, 27_993, 12_000]]
    assert not said(whole)
    cut = ask(files, sql, allow_whole_files=False)
    assert cut["rows"][0][3] < 12_000
    assert "The table big is partial" in said(cut, "truncated")
    assert "The table lines is partial" in said(cut, "truncated")


@pytest.mark.slow
def test_lines_are_right_across_blocks_and_beside_a_huge_cell():
    text = "n,note\n" + "".join(f'{line},"{"x" * 400}\nmore"\n' for line in range(2, 6_002, 2))
    text += "".join(f'{line},"{"y" * 400}"\n' for line in range(6_002, 12_000))
    text += f"12000,{'z' * 3_000_000}"
    sql = "SELECT count(*), count_if(n = _line), max(len(note)), count_if(note LIKE '%x\nmore') FROM t"
    assert rows({"t.csv": text}, sql) == [[8_999, 8_999, 3_000_000, 3_000]]


def written(amount, style):
    text = f"{abs(amount):,.2f}"
    if style == "accounts":
        return f"(${text})" if amount < 0 else f"${text}"
    if style == "french":
        return "-" * (amount < 0) + text.replace(",", "\u00a0").replace(".", ",") + " €"
    if style == "german":
        return "-" * (amount < 0) + text.translate(str.maketrans(",.", ".,"))
    return str(amount)


def test_sums_and_counts_equal_a_plain_reference():
    chance = random.Random(15)
    files, expected = {}, {}
    for number in range(10):
        style = chance.choice(["plain", "accounts", "french", "german"])
        groups = ["North", 'The "East"', "a,b;c", "two\nlines", "Été"]
        records = [
            (
                chance.choice(groups),
                Decimal(chance.randrange(-(10**8), 10**9)) / 100 if chance.random() < 0.9 else None,
            )
            for _ in range(chance.randrange(5, 60))
        ]
        grid = [["Quarterly figures"], []] * chance.randrange(2) + [["region", "amount", "note"]]
        for group, amount in records:
            grid += [[]] * (chance.random() < 0.1)
            grid.append(
                [group, chance.choice(["", "n/a"]) if amount is None else written(amount, style), "ok"]
            )
        grid += [["Total", written(sum(amount or 0 for _, amount in records), style), ""]] * chance.randrange(
            2
        )
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t"), quoting=quoting).writerows(grid)
        files[f"t{number}.csv"] = text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        expected[f"t{number}"] = [
            [group, len(amounts), float(sum(amount or 0 for amount in amounts))]
            for group in sorted(groups)
            if (amounts := [amount for one, amount in records if one == group])
        ]
    with node(files).run() as run:
        for table, sums in expected.items():
            sql = f"SELECT region, count(*), coalesce(sum(amount), 0) FROM {table} GROUP BY 1 ORDER BY 1"
            assert run.query_tables(sql).rows == sums, table


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared data")
def test_real_tables_answer_in_one_query_each():
    with FileSearch([SHARED], tables=True).run() as run:
        assert [table.rows for table in run.query_tables().tables[:3]] == [10_000, 3_201, 1_461]
        in_texas = """"Origin State" = 'Texas' AND "Effect Amount of damage" = 'Substantial'"""
        assert run.query_tables(f"SELECT count(*) FROM birdstrikes WHERE {in_texas}").rows == [[24]]
        rain = run.query_tables("SELECT sum(precipitation) FROM seattle_weather WHERE year(date) = 2015")
        assert rain.rows == [[1139.2]]
        best = run.query_tables('SELECT Title FROM movies ORDER BY "Worldwide Gross" DESC LIMIT 3')
        assert best.rows == [["Avatar"], ["Titanic"], ["The Lord of the Rings: The Return of the King"]]


USERS = {f"u{n}": {"name": f"User {n}", "spent": 7 * n + 1, "home": {"city": "Lyon"}} for n in range(1, 5)}


@pytest.mark.parametrize(
    ("document", "name"), [(USERS, "export"), ({"v": 2, "users": USERS}, "export__users")]
)
def test_json_records_keyed_by_id_are_a_table(document, name):
    text = json.dumps(document, indent=1)
    found = rows({"export.json": text}, f'SELECT _key, spent, "home.city", _line FROM {name} ORDER BY spent')
    assert [row[:3] for row in found] == [[key, user["spent"], "Lyon"] for key, user in USERS.items()]
    assert all(f'"{key}"' in text.split("\n")[line - 1] for key, *_, line in found)


def test_a_few_keys_that_hold_tables_are_groups_and_many_are_records():
    def names(count):
        document = {f"y{n}": {"orders": [{"total": n}]} for n in range(count)}
        return [table["name"] for table in ask({"shop.json": json.dumps(document)})["tables"]]

    assert names(3) == ["shop__y0_orders", "shop__y1_orders", "shop__y2_orders", "lines"]
    assert names(30) == ["shop", "lines"]


def test_unlike_sections_of_a_json_file_are_no_table():
    settings = {"server": {"port": 80}, "log": {"level": "info"}, "mail": {"host": "mail"}}
    assert "No table was found" in ask({"settings.json": json.dumps(settings)})["message"]


@pytest.mark.parametrize("label", ["Gross profit", "Net income (loss)", "Résultat d’exploitation", "EBITDA"])
def test_a_result_that_subtracts_is_found_among_the_totals(label):
    text = f"item,amount\nSales,9130\nMaterials,4217\nWages,1388\n{label},3525\n"
    reply = ask({"year.csv": text}, "SELECT sum(amount) FROM year")
    assert reply["rows"] == [[14_735]]
    assert rows({"year.csv": text}, f"SELECT amount FROM year WHERE item = '{label}'") == [[3525]]


@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_decimal_commas_part_no_cells_even_if_more_rows_have_one(delimiter):
    text = "Compte 1234;Solde;1 234,56\n" + "".join(
        f"0{day}/01/2025;CB;Shop;-1{day},50\n" for day in range(1, 9)
    )
    files = {"bank.csv": text.replace(";", delimiter)}
    assert rows(files, "SELECT sum(column_4) FROM bank") == [[-120]]
