"""What a result holds, and what it says of itself."""

import datetime
import io
import json

import openpyxl
import pytest

from tests.tables.helpers import node, said

STATEMENT = "item,amount\nSales,1201\nServices,340\nFees,77\nTotal revenue,1618\n"


def sheet(rows, formats=(), hidden=()):
    book = openpyxl.Workbook()
    book.active.title = "S"
    for row in rows:
        book.active.append(row)
    for row, code in enumerate(formats, 2):
        book.active.cell(row, 2).number_format = code
    for row in hidden:
        book.active.row_dimensions[row].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture(scope="module")
def query():
    costs = [["item", "cost"], ["desk", 410], ["lamp", 95.5], ["rug", 230]]
    worked = [
        ["who", "shift"],
        *([who, datetime.timedelta(hours=hours)] for who, hours in (("A", 37.5), ("B", 8))),
    ]
    files = {
        "statement.csv": STATEMENT,
        "mixed.xlsx": sheet(costs, ["[$€-2] #,##0.00", "[$€-2] #,##0.00", "\\£#,##0.00"]),
        "hidden.xlsx": sheet(costs, hidden=[3]),
        "worked.xlsx": sheet(worked, ["[h]:mm"] * 2),
        "shifts.csv": "who,opens,closes,lunch\nA,09:15:00,17:00:00,1h30\nB,13:00:00,18:30:00,1h\n",
        "pythons.csv": "name,version\na,3.10\nb,3.11\n",
    }
    with node(files).run() as run:
        yield lambda sql: json.loads(run.call("query_tables", {"sql": sql}))


@pytest.mark.parametrize(
    ("sql", "row"),
    [
        ("SELECT age(DATE '2024-06-15', DATE '1990-01-01');", ["34 years 5 months 14 days"]),
        ("SELECT [TIMESTAMPTZ '2024-06-15 10:00:00+02']", [["2024-06-15 08:00:00+00"]]),
        (
            "SELECT 9007199254740993, 12345678901234567.89, 0.10",
            ["9007199254740993", "12345678901234567.89", 0.1],
        ),
        ("SELECT sum(shift), sum(_line) > 0 FROM worked__s", ["45:30:00", True]),
        ("SELECT who FROM shifts WHERE opens > TIME '10:00'", ["B"]),
        ("SELECT sum(closes - opens), 3 - 1 FROM shifts", ["13:15:00", 2]),
        ("SELECT {'INTERVAL': INTERVAL 1 MONTH}", [{"INTERVAL": "1 month"}]),
        ("SELECT sum(lunch) FROM shifts", ["02:30:00"]),
        ("SELECT min(version) FROM pythons", ["3.10"]),
    ],
)
def test_values_leave_as_they_are(query, sql, row):
    assert query(sql)["rows"] == [row]


def test_a_filtered_sum_of_durations_is_told_how_to_go_on(query):
    assert "sum(epoch(" in query("SELECT sum(shift) FILTER (who = 'A') FROM worked__s")["message"]


def test_currencies_in_cell_formats_get_a_column_and_a_notice(query):
    assert "cost_unit" in said(query("SELECT sum(cost) FROM mixed__s"), "ambiguous_values")
    reply = query("SELECT cost_unit, sum(cost) FROM mixed__s GROUP BY 1 ORDER BY 2")
    assert (reply["rows"], said(reply)) == ([["£", 230], ["€", 505.5]], "")


def test_a_sum_over_hidden_rows_says_so(query):
    assert "1 row that the sheet hides" in said(query("SELECT sum(cost) FROM hidden__s"))
    reply = query("SELECT sum(cost) FROM hidden__s WHERE NOT _hidden")
    assert (reply["rows"], said(reply)) == ([[640]], "")


@pytest.mark.parametrize("selected", ["amount", "sum(amount)"])
def test_a_look_up_by_label_reaches_the_totals(query, selected):
    reply = query(f"SELECT {selected} FROM statement WHERE item ILIKE '%revenue%'")
    assert reply["rows"] == [[1618]]
    assert "from totals.statement" in said(reply, "total_row")


def test_a_look_up_that_finds_some_labels_among_the_records_names_the_totals(query):
    reply = query("SELECT amount FROM statement WHERE item IN ('Sales', 'Total revenue')")
    assert reply["rows"] == [[1201]]
    assert '["Total revenue", 1618, 5]' in said(reply, "total_row")
    assert query("SELECT amount FROM statement WHERE item = 'Rent'")["rows"] == []


def test_a_result_says_what_it_rests_on(query):
    assert query("SELECT sum(amount) FROM statement")["basis"].startswith(
        "statement: 3 records, on lines 2 to 5."
    )


def test_amounts_beside_a_column_of_several_currencies_get_a_notice():
    with node({"a.csv": "item,amount,currency\na,10,EUR\nb,25,USD\n"}).run() as run:
        assert "(EUR, USD)" in run.query_tables("SELECT sum(amount) FROM a").notices[0].message
        assert not run.query_tables("SELECT currency, sum(amount) FROM a GROUP BY 1").notices
