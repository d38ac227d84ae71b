"""The tables that hold several files: like files, `cells`, `messages` and `lines`."""

import json

import pytest

from tests.tables.helpers import ask, node, rows, said, workbook

EXPORTS = {
    "sales-01.csv": 'day,item,amount\n03/01/2024,"desk, oak",10\n04/01/2024,lamp,5\n',
    "sales-02.csv": "Amount;Day;Item\n7;25/02/2024;rug\n",
    "staff.csv": "name,age\nAnn,31\n",
}
SLACK = {
    f"{channel}/2024-03-{day:02}.json": json.dumps(
        [
            {"type": "message", "user": "U1", "text": f"{channel} {day}", "ts": f"17092{day:02}000.000100"}
            | extra
        ],
        indent=1,
    )
    for channel, extra in (("general", {}), ("sales", {"subtype": "channel_join"}))
    for day in range(1, 29)
}


def test_like_files_are_listed_once_and_summed_in_one_statement():
    listed = {table["name"]: table for table in ask(EXPORTS)["tables"]}
    assert list(listed) == ["all__sales", "staff", "lines"]
    assert listed["all__sales"]["parts"] == ["sales_01", "sales_02"]
    reply = ask(EXPORTS, "FROM all__sales")
    assert reply["rows"] == [
        ["2024-01-03", "desk, oak", 10, "sales-01.csv", 2],  # The second file shows that the day is first.
        ["2024-01-04", "lamp", 5, "sales-01.csv", 3],
        ["2024-02-25", "rug", 7, "sales-02.csv", 2],
    ]
    assert (reply["basis"], said(reply)) == ("all__sales: 3 records of 2 files.", "")
    assert rows(EXPORTS, "SELECT sum(amount) FROM sales_02") == [[7]]


def test_a_copy_among_like_files_is_pointed_out():
    files = dict.fromkeys(("sales.csv", "sales (1).csv"), "item,amount\ndesk,10\n")
    assert "is a copy of" in said(ask(files, "SELECT sum(amount) FROM all__sales"))


def test_a_chat_export_has_a_short_and_complete_list():
    reply = ask(SLACK)
    assert [(table["name"], table["rows"]) for table in reply["tables"]][:2] == [
        ("all__files", 56),
        ("messages", 56),
    ]
    assert len(json.dumps(reply)) < 2_000
    assert rows(SLACK, "SELECT count(subtype), count(DISTINCT _file) FROM all__files") == [[28, 56]]


def test_file_narrows_the_list_and_the_tables_of_several_files():
    with node(EXPORTS).run() as run:
        assert [table.name for table in run.query_tables(file="*-02.csv").tables] == ["sales_02", "lines"]
        for sql, whole, narrowed in (("FROM all__sales", 3, 1), ("FROM lines", 7, 2), ("FROM staff", 1, 1)):
            assert run.query_tables(sql).total_rows == whole
            assert run.query_tables(sql, file="*-02.csv").total_rows == narrowed
        assert json.loads(run.call("query_tables", {"file": "absent.csv"}))["error"] == "unknown_file"


def test_cells_has_every_cell_where_it_stands():
    files = {"q.xlsx": workbook({"Q": [["Quote", None, "June"], [], ["Price", 412.5]]}), "r.csv": "a;7,5%\n"}
    assert rows(files, "SELECT * EXCLUDE _line FROM cells") == [
        ["q.xlsx", "Q", 1, 1, "Quote", None],
        ["q.xlsx", "Q", 1, 3, "June", None],
        ["q.xlsx", "Q", 3, 1, "Price", None],
        ["q.xlsx", "Q", 3, 2, "412.5", 412.5],
        ["r.csv", None, 1, 1, "a", None],
        ["r.csv", None, 1, 2, "7,5%", 0.075],
    ]


def test_lines_have_no_colour_codes_and_the_time_of_their_entry():
    log = "2025-01-02T10:00:01Z \x1b[31mERROR\x1b[0m failed\n  at step\n2025-01-02T10:00:07Z INFO done\n"
    with node({"a.log": log}).run() as run:
        assert run.query_tables("SELECT count(*) FROM lines WHERE text LIKE '% ERROR %'").rows == [[1]]
        assert run.query_tables("SELECT second(time) FROM lines").rows == [[1], [1], [7]]


@pytest.mark.parametrize("sql", ["SHOW TABLES", "SELECT table_name FROM information_schema.tables"])
def test_naming_the_tables_loads_none(sql, monkeypatch):
    files = {f"named{len(sql)}.csv": "item,n\na,1\n"}
    with node(files).run() as run:
        with monkeypatch.context() as patch:
            patch.setattr("file_search.tables.workers.SqlWorker.staging", None)
            assert [f"named{len(sql)}"] in run.query_tables(sql).rows
        assert run.query_tables(f"SELECT n FROM named{len(sql)}").rows == [[1]]


def test_only_times_without_a_year_get_a_notice_on_it():
    sql = "SELECT min(time) FROM lines"
    assert "year 0004" in said(ask({"a.log": "Mar  3 10:00:01 web sshd[7]: accepted\n" * 3}, sql))
    assert not said(ask({"b.log": "2025-03-03T10:00:01Z INFO accepted\n" * 3}, sql))
