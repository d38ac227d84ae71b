"""Every case is a file of one node, so that one worker serves them all."""

import json

import pytest

from file_search.extract.sheets import delimited_blocks
from file_search.tables.sources import plain_columns
from tests.tables.helpers import ask, node, said

# A column's cells, the values that they give, and words of the notice (None if there must be none).
COLUMNS = [
    (["1 234,50 €", "12,00 €", "-3,25 €", "1\u202f000 €"], [1234.5, 12, -3.25, 1000], None),
    (["$1,234.50", "(300)", "$(2.50)", "-$4", "5-"], [1234.5, -300, -2.5, -4, -5], None),
    (["1.234,56", "2.000", "−7"], [1234.56, 2000, -7], None),
    (["1,234,567", "2,000", "12,34,567"], [1234567, 2000, 1234567], None),
    (["CHF 1'234.50", " CHF 3 "], [1234.5, 3], None),
    (["1.5e-3", "2E+06", ".5"], [0.0015, 2e6, 0.5], None),
    (["0.123456789", "-12.5"], [0.123456789, -12.5], None),
    (["0.125", "1.250"], [0.125, 1.25], None),
    (["7.5%", "100 %", "-2%"], [0.075, 1, -0.02], "3 percentages"),
    (["(13)%", "NM", "4%⁽¹⁾"], [-0.13, None, 0.04], "2 percentages"),
    (["7.5%", "0.2"], [0.075, 0.2], "1 number with no % sign"),
    (["1,234", "5,678", "9"], [1234, 5678, 9], "ambiguous in 2 cells"),
    (["$1,234", "5,678"], [1234, 5678], None),
    (["1.234", "5.678"], [1.234, 5.678], "ambiguous in 2 cells"),
    (["1,5", "2.25", "3.5"], [1.5, 2.25, 3.5], "decimal commas (1 cell)"),
    (["$5", "6 €"], [5, 6], "mixes currencies or units ($, €)"),
    (["5 EUR", "6 €", "7 euros"], [5, 6, 7], None),
    (["12 kg", "1,5 kg"], [12, 1.5], "is in kg"),
    (["12 kg", "500 g"], [12, 500], "(g, kg)"),
    (["5 days", "1 day", "3 weeks"], ["5 days", "1 day", "3 weeks"], "is text"),
    (["3.9", "3.10", "3.1", "4"], ["3.9", "3.10", "3.1", "4"], None),
    (["2.4", "2.4.1", "2.5"], ["2.4", "2.4.1", "2.5"], None),
    (["3.1", "3.10", "12.99"], [3.1, 3.1, 12.99], None),
    (["4.10", "3.20", "2.15"], [4.1, 3.2, 2.15], None),
    (["123456789012345", "1.23457E+14"], ["123456789012345", "1.23457E+14"], None),
    (["123456789012345678", "7"], ["123456789012345678", 7], None),
    (["1.000000000000000001", "2.5"], ["1.000000000000000001", 2.5], None),
    (["48.85837012345678", "1709290000.123456"], [48.85837012345678, 1709290000.123456], None),
    (["9:15", "17h30"], ["09:15:00", "17:30:00"], None),
    (["9:15 AM", "5:30:10 pm"], ["09:15:00", "17:30:10"], None),
    (["37:30", "8:00"], ["37:30:00", "08:00:00"], "hours and minutes"),
    (["3", "n/a", "-", "4"], [3, None, None, 4], "2 cells such as 'n/a'"),
    (["3", "about 9", "4", "5"], [3, None, 4, 5], "1 cell such as 'about 9' on line 3"),
    (["3", "about 9.50", "4"], [3, None, 4], "'about 9.50'"),
    (["3", "#DIV/0!", "4"], [3, None, 4], "'#DIV/0!'"),
    (["3", "A1", "B2"], ["3", "A1", "B2"], "is text"),
    (["00501", "75001"], ["00501", "75001"], None),
    (["+33612345678", "+33698765432"], ["+33612345678", "+33698765432"], None),
    (["12345678901234567890", "1"], ["12345678901234567890", "1"], None),
    (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"], None),
    (["None", " Minor ", "NA"], ["None", "Minor", "NA"], None),
    (['=""001""', '=""002""'], ["001", "002"], None),
    (["TRUE", "faux"], [True, False], None),
    (["1:30:00", "00:00:05"], ["01:30:00", "00:00:05"], None),
    (["03/04/2024", "25/04/2024"], ["2024-04-03", "2024-04-25"], None),
    (["3/4/2024", "4/25/2024"], ["2024-03-04", "2024-04-25"], None),
    (["03/04/2024", "05/06/2024", "01/01/2024"], ["2024-03-04", "2024-05-06", "2024-01-01"], "in 2 dates"),
    (["03.04.2024", "05.06.2024"], ["2024-04-03", "2024-06-05"], "with the day first"),
    (["25/04/2024", "04/26/2024"], ["2024-04-25", "2024-04-26"], "mixes day-first"),
    (["Jun 12, 1998", "1er août 2024", "2024/3/7"], ["1998-06-12", "2024-08-01", "2024-03-07"], None),
    (["12-Jun-98", "3 Feb 24"], ["1998-06-12", "2024-02-03"], "2 two-digit years"),
    (["2024-02-30", "2024-02-28", "2024-02-29"], [None, "2024-02-28", "2024-02-29"], "'2024-02-30'"),
    (["4/25/2024 1:05 PM", "4/26/2024 12:00 AM"], ["2024-04-25 13:05:00", "2024-04-26 00:00:00"], None),
    (["2024-01-01T10:00:00Z", "2024-01-02"], ["2024-01-01 10:00:00", "2024-01-02 00:00:00"], None),
    (["2024-01-01T10:00:00-03:30"], ["2024-01-01 13:30:00"], "converted to UTC"),
]

# A file, the sum of its amounts, its count of rows, and words of the notice.
LAYOUTS = [
    ("Sales report\nExported 2024-01-05\n\nitem,amount\na,1\n\n,\nb,2\n\n", 3, 2, None),
    ("sep=;\nitem;amount\na;1,50\nb;2\n", 3.5, 2, None),
    ("item;amount\na;1,500\nb;2\n", 3.5, 2, "read as decimal"),
    ("amount\n1,50\n2,25\n", 3.75, 2, None),
    ("item,2024,amount\na,5,1\nb,6,2\n", 3, 2, None),
    ('item,amount\r\n"a, ""b""\nc",1\r\n5" pipe,2\r\n"d", "4"\r\n', 7, 3, None),
    ("item,rate,amount\na,0.5,1.250\nb,0.25,2\n", 3.25, 2, "ambiguous in 1 cell"),
    ('item,rate,amount\na,0.5,"1,250"\nb,0.25,2\n', 1252, 2, None),
    ("item,amount,\na,1,\nb,2,\n", 3, 2, None),
    ("item,amount\na,1\nb,2\nc,3,4\nd,1\ne\n", 7, 5, "more cells than columns on line 4"),
    ("id,item,amount\n1,a,1\n2,b,2\nTotal général,,3\n", 3, 2, None),
    ("rowid,_id,v,amount\n9,x,y,1\n9,x,y,2\nTotal,,,3\n", 3, 2, None),
    ("item,amount\n" + "a,7\n" * 2_500 + "Everything,17500\n", 17_500, 2_500, None),
    ("Sales (in $ millions)\n\nitem,amount\na,1\nb,2\n", 3, 2, "Line 1 says 'in $ millions'"),
    ("item,amount\na,1\nb,2\n\nRefunds\nproduct,refund\nc,5\n", 3, 2, "It ends on line 3"),
]
# A file, and the columns and first row that it gives.
HEADERS = [
    ("place,rain,heat\n,(mm),°C\na,1,2\n", {"place": "a", "rain (mm)": 1, "heat (°C)": 2}),
    ("z,n,due\n,-,$\na,1,2\n", {"z": "a", "n": 1, "due ($)": 2}),
    ("poste;prix\n;k€\na;1,5\n", {"poste": "a", "prix (k€)": 1.5}),
    (
        "z,2024,,2025,\n,H1,H2,H1,H2\na,1,2,3,4\n",
        {"z": "a", "2024 H1": 1, "2024 H2": 2, "2025 H1": 3, "2025 H2": 4},
    ),
    ("z,Sales,Sales\n,2023,2024\na,1,2\n", {"z": "a", "Sales 2023": 1, "Sales 2024": 2}),
    ("z,2024-01-31,2024-02-29\na,1,2\n", {"z": "a", "2024-01-31": 1, "2024-02-29": 2}),
    ("z,n,n\na,2023,2024\nb,1,2\n", {"z": "a", "n": 2023, "n_2": 2024}),
    ("z,n,m\n,n/a,n/a\nb,1,2\n", {"z": None, "n": None, "m": None}),
]
LATE = "code,amount,day\n" + "7,1,01/02/2024\n" * 5_001 + "007,many,25/02/2024\n" + "7,1,01/02/2024\n" * 99


@pytest.fixture(scope="module")
def query():
    files = {f"layout{number}.csv": case[0] for number, case in enumerate(LAYOUTS)}
    for number, (cells, _, _) in enumerate(COLUMNS):
        files[f"column{number}.csv"] = "item,x\n" + "".join(f'a,"{cell}"\n' for cell in cells)
    files |= {f"header{number}.csv": text for number, (text, _) in enumerate(HEADERS)}
    files["pivot_like.csv"] = "zone,town,n\nNorth,a,1\n,b,1\nSouth,c,5\n,d,1\n"
    files["two.csv"] = "item,n\na,1\n,\nRefunds,\nwho,age,due\nb,30,5\n"
    files["late.csv"] = LATE
    files["names.csv"] = 'Amount,amount,,_line,"Net\n""price"""\n1,2,3,4,5\n'
    files["typed.csv"] = "town,due date\nSaint\u00a0Ce\u0301re\u0301,45292\n"
    files["bare.csv"] = "a,1\nb,2\n"
    files["cents.csv"] = "item,x\na,0.10\nb,0.20\nc,-0.30\nd,0.15\n"
    with node(files).run() as run:
        yield lambda sql: json.loads(run.call("query_tables", {"sql": sql}))


def check_notice(reply, words):
    assert words in said(reply) if words else not said(reply)


@pytest.mark.parametrize(("number", "case"), list(enumerate(COLUMNS)), ids=[case[0][0] for case in COLUMNS])
def test_cells_are_read_as_people_write_them(query, number, case):
    reply = query(f"SELECT x FROM column{number}")
    assert [value for (value,) in reply["rows"]] == case[1]
    check_notice(reply, case[2])


@pytest.mark.parametrize(("number", "case"), list(enumerate(LAYOUTS)), ids=range(len(LAYOUTS)))
def test_only_records_are_summed_and_counted(query, number, case):
    reply = query(f"SELECT sum(amount), count(*) FROM layout{number}")
    assert reply["rows"] == [[case[1], case[2]]]
    check_notice(reply, case[3])


@pytest.mark.parametrize(("number", "case"), list(enumerate(HEADERS)), ids=range(len(HEADERS)))
def test_a_header_may_take_two_rows(query, number, case):
    reply = query(f"SELECT * EXCLUDE _line FROM header{number}")
    assert dict(zip(reply["columns"], reply["rows"][0], strict=True)) == case[1]


def test_a_second_table_in_a_csv_file_is_a_table_of_its_own(query):
    assert query("SELECT who, due, _line FROM two__2")["rows"] == [["b", 5, 6]]


def test_labels_written_once_for_a_group_get_a_remedy_that_works(query):
    remedy = said(query("SELECT zone, sum(n) FROM pivot_like GROUP BY 1")).partition("use ")[2].rstrip(".")
    sql = f"SELECT z, sum(n) FROM (SELECT {remedy} AS z, n FROM pivot_like) GROUP BY 1 ORDER BY 1"
    assert query(sql)["rows"] == [["North", 2], ["South", 6]]


def test_one_late_cell_decides_for_its_column_and_nothing_is_lost(query):
    reply = query("SELECT code, amount, amount_text, day, _line FROM late WHERE amount IS NULL OR _line = 2")
    assert reply["rows"] == [["7", 1, "1", "2024-02-01", 2], ["007", None, "many", "2024-02-25", 5003]]
    assert "'many' on line 5003" in said(reply, "misfit_values")
    assert not said(query("SELECT max(day) FROM late"))


def test_repeated_and_missing_names_are_made_distinct(query):
    assert query("FROM names")["columns"] == [
        "Amount",
        "amount_2",
        "column_3",
        "_line_2",
        'Net "price"',
        "_line",
    ]
    reply = query("SELECT sum(column_2) FROM bare")
    assert reply["rows"] == [[3]]
    assert "No header" in said(reply)


def test_text_equals_what_one_would_type_and_serial_dates_are_pointed_out(query):
    reply = query("""SELECT "due date" FROM typed WHERE town = 'Saint Céré'""")
    assert reply["rows"] == [[45292]]
    assert "Excel dates" in said(reply)


def test_amounts_are_exact(query):
    assert query("SELECT sum(x) FILTER (item < 'd'), median(x) FROM cents")["rows"] == [[0, 0.125]]


ODD_CELLS = [
    "007",
    "1.234",
    "1e3",
    " 5",
    "n/a",
    "Total",
    "2023-02-29",
    "2024-02-29",
    '"8"',
    '"a\nb"',
    "1,2",
    "٣",
]


@pytest.mark.parametrize("odd", ODD_CELLS)
def test_columns_that_are_loaded_typed_read_as_those_that_are_converted(odd, monkeypatch):
    """The odd cell comes after the rows from which the types are guessed."""
    monkeypatch.setattr(delimited_blocks, "_BLOCK_BYTES", 30)
    column = ODD_CELLS.index(odd) % 3 if "-" not in odd else 2
    records = [[str(7 * day), f"{day}.25", f"2024-03-{day:02}", "paid"] for day in range(1, 13)]
    records[9][column] = odd
    text = "id,price,day,state\n" + "".join(",".join(record) + "\n" for record in records)

    def read(name):
        described = ask({f"{name}.csv": text}, f"DESCRIBE {name}")["rows"]
        reply = ask({f"{name}.csv": text}, f"FROM {name}")
        return described, reply["rows"], said(reply).replace(name, "")

    typed = read("typed")
    monkeypatch.setattr(plain_columns, "_MAX_COLUMNS", 0)
    assert typed == read("converted")


def test_years_above_columns_of_bare_amounts_join_the_header():
    text = "Region,Sales,Sales\n,2024,2025\nNorth,1.25,2.50\nSouth,3.75,4.50\nEast,7.25,1.50\n"
    assert ask({"sales.csv": text}, "FROM sales")["columns"][1:3] == ["Sales 2024", "Sales 2025"]
