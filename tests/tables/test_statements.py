"""What a statement may do, and what a model is told when it may not."""

import json
import os
import re
import socket
import sys
import time

import duckdb
import psutil
import pytest
from typer.testing import CliRunner

from file_search import Attachment, FileSearch, Limits
from file_search.tables.sql.database import Database
from file_search.tables.workers import MAX_IDLE_WORKERS
from file_search_api.cli import app
from tests.tables.helpers import ask, node, rows, said

SALES = {"sales.csv": "Region,Net Amount\nNorth,1\nSouth,2\n"}
SUM = 'SELECT sum("Net Amount") FROM sales'


@pytest.fixture
def outside(tmp_path):
    """A file and a server that no statement may reach."""
    (tmp_path / "private.csv").write_text("word\nhidden\n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield {"folder": tmp_path, "url": f"http://127.0.0.1:{server.getsockname()[1]}"}
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [path.name for path in tmp_path.iterdir()] == ["private.csv"]


REACHING_OUT = [
    "SELECT * FROM read_csv('{folder}/private.csv')",
    "SELECT (SELECT content FROM read_text('{folder}/private.csv'))",
    "FROM '{folder}/private.csv'",
    "FROM glob('{folder}/*')",
    "FROM read_csv('{url}/a.csv')",
    "COPY (SELECT 1) TO '{folder}/out.csv'",
    "ATTACH '{folder}/other.db'",
    "INSTALL httpfs FROM '{url}'",
    "LOAD '{folder}/private.csv'",
    "SET enable_external_access = true",
]
OTHERS = [
    "DELETE FROM sales",
    "SELECT 1; DROP TABLE sales",
    "WITH gone AS (DELETE FROM sales RETURNING *) FROM gone",
    "FROM query('DELETE FROM sales')",
    "FROM enable_logging()",
    "SELECT current_setting('allowed_paths')",
    "SELECT json_serialize_plan('SELECT current_setting(''allowed_paths'')', optimize := true)",
    "FROM pg_settings, (WITH pg_settings AS (SELECT 1) SELECT 1)",
    "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
    "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings",
    "WITH pg_settings AS (SELECT 1) FROM main.pg_settings",
    "CREATE TABLE copy AS FROM sales",
]


@pytest.mark.parametrize("sql", REACHING_OUT + OTHERS)
def test_a_statement_only_reads_the_tables(outside, sql):
    reply = ask(SALES, sql.format(**outside))
    assert reply["error"] == "invalid_arguments"
    assert re.search("(?i)only|needs a SELECT", reply["message"])  # The second is DuckDB 1 refusing to parse.
    assert rows(SALES, SUM) == [[3]]


def test_the_database_refuses_by_itself_what_the_check_of_statements_would_miss(outside):
    database = Database(str(outside["folder"] / "rows"), 1 << 28, 1)
    for sql in [*REACHING_OUT, "CREATE TABLE t AS SELECT 1"]:
        with pytest.raises(duckdb.Error, match=r"disabled|locked|read-only"):
            database.run(sql.format(**outside), 1_000)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sql", "limits", "named"),
    [
        ("SELECT sum(range) FROM range(1e15::BIGINT)", {"sql_timeout_seconds": 0.5}, "sql_timeout_seconds"),
        ("FROM range(1e15::BIGINT)", {"sql_timeout_seconds": 0.5}, "sql_timeout_seconds"),
        ("SELECT sum(range) FROM range(1e15::BIGINT)", {"call_timeout_seconds": 3}, "call_timeout_seconds"),
        ("SELECT len(repeat('x', 2000000000))", {"sql_memory_bytes": 400 << 20}, "sql_memory_bytes"),
        ("SELECT len(range(300000000))", {"sql_memory_bytes": 400 << 20}, "sql_memory_bytes"),
        (
            "SELECT len(list(range)) FROM range(1e10::BIGINT)",
            {"sql_memory_bytes": 400 << 20},
            "sql_memory_bytes",
        ),
    ],
)
def test_a_statement_past_a_limit_is_stopped_and_the_next_works(sql, limits, named):
    reply = ask(SALES, sql, limits=Limits(**limits))
    assert reply["error"] == "limit_exceeded"
    assert named in reply["message"]
    assert rows(SALES, SUM, limits=Limits(**limits)) == [[3]]


def test_no_run_sees_the_tables_of_another_or_of_a_file_filtered_out():
    files = [
        Attachment(f"{owner}.csv", f"name,n\n{owner},1\n".encode(), metadata={"owner": owner})
        for owner in ("acme", "zenith")
    ]
    shared = FileSearch(files, tables=True)
    with shared.run() as run:
        assert run.query_tables("SELECT count(*) FROM acme, zenith, lines").rows == [[4]]
    with shared.run(filters=[{"key": "owner", "op": "eq", "value": "acme"}]) as run:
        for sql in (None, "SHOW ALL TABLES", "FROM information_schema.columns", "FROM lines", "FROM zenit"):
            reply = run.call("query_tables", {"sql": sql})
            assert "acme" in reply
            assert "zenith" not in reply
    assert rows({"acme.csv": "name,n\nother,5\n"}, "SELECT n FROM acme") == [[5]]


def test_the_catalogue_shows_the_tables_and_nothing_else():
    for sql in ("SELECT table_name FROM information_schema.columns", "SELECT name FROM (SHOW ALL TABLES)"):
        assert {name for (name,) in rows(SALES, sql)} == {"sales", "lines", "cells", "messages"}


def test_no_rows_stay_in_the_temporary_folder_even_those_of_a_killed_host(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for name in ("file-search-rows-old", "file-search-rows-in-use", "other"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, None if name.endswith("use") else (0, 0))
    new_worker = Limits(sql_memory_bytes=401 << 20)
    assert rows(SALES, SUM, limits=new_worker) == [[3]]
    assert {path.name for path in tmp_path.iterdir()} == {"file-search-rows-in-use", "other"}


def sql_workers():
    children = [one for one in psutil.Process().children() if one.status() != psutil.STATUS_ZOMBIE]
    return [one for one in children if any("duckdb" in part.path for part in one.memory_maps())]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="looks at the memory maps of processes")
def test_idle_workers_are_few_and_one_that_dies_or_is_inherited_is_replaced():
    for number in range(MAX_IDLE_WORKERS + 2):
        limits = Limits(sql_memory_bytes=(500 + number) << 20)  # Each needs a process of its own.
        assert rows({"t.csv": f"name,n\na,{number}\n"}, "SELECT n FROM t", limits=limits) == [[number]]
    assert len(sql_workers()) == MAX_IDLE_WORKERS
    for worker in sql_workers():
        worker.kill()
        while worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
    assert rows({"t.csv": f"name,n\na,{number}\n"}, "SELECT n FROM t", limits=limits) == [[number]]
    assert rows(SALES, SUM) == [[3]]
    if not (child := os.fork()):
        os._exit(ask(SALES, SUM).get("rows") != [[3]])
    assert os.waitpid(child, 0)[1] == 0
    assert rows(SALES, SUM) == [[3]]


@pytest.mark.skipif(sys.platform != "linux", reason="looks at the memory maps of processes")
def test_runs_that_take_turns_share_a_process_and_see_only_their_own_tables():
    runs = [node({"t.csv": f"name,n\na,{n}\n", f"own{n}.txt": "x"}).run() for n in range(10)]
    assert runs[0].query_tables("SELECT n FROM t").rows == [[0]]
    started = set(sql_workers())
    for number, run in [*enumerate(runs)] * 2:
        sql = "SELECT n, file FROM t, lines WHERE file <> 't.csv'"
        assert run.query_tables(sql).rows == [[number, f"own{number}.txt"]]
    assert set(sql_workers()) <= started


def test_a_recursive_alias_is_no_table():
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3), m AS (FROM n) FROM m"
    assert rows(SALES, sql) == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELECT * FROM sale", "Nearest names: sales"),
        ("SELECT * FROM 'sales.csv'", "Nearest names: sales"),
        ("SELECT net_amount FROM sales", 'Nearest columns: "Net Amount" BIGINT'),
        ("SELECT sum(Net Amount) FROM sales", "double quotes"),
        ("SELECT sum(Region) FROM sales", '"Region" VARCHAR'),
        ("SELECT " + "1+" * 900 + "1", "too deeply"),
        ("PIVOT sales ON Region", "IN (2024, 2025)"),
        ("SELECT " + "(" * 900 + "1", "Parser Error"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_says_how_to_correct_it(sql, words):
    assert words in ask(SALES, sql)["message"]


def test_doubts_about_a_column_come_with_the_statement_and_not_with_the_schema():
    files = {"t.csv": "item,n\na,1\nb,n/a\n"}
    assert not said(ask(files))
    assert "read as NULL" in said(ask(files, "SELECT sum(n) FROM t"))


def test_an_error_says_why_a_file_has_no_table():
    assert "No table was found in a.csv. The file is empty." in ask({"a.csv": ""}, "FROM a")["message"]


def test_any_value_comes_back_as_json():
    sql = """WITH sales AS (
        SELECT 'nan'::DOUBLE, [1.5], {'a': DATE '2024-01-02'}, 0.1::DOUBLE + 0.2, 'a'::BLOB)
        FROM sales; -- a comment"""
    assert rows(SALES, sql) == [["nan", [1.5], {"a": "2024-01-02"}, 0.3, "a"]]


@pytest.mark.parametrize("budget", [2_000, 30_000])
def test_a_long_result_fits_the_reply_and_gives_its_count(budget):
    with node(SALES, max_reply_characters=budget).run() as run:
        text = run.call("query_tables", {"sql": "SELECT range, repeat('é', 5000) FROM range(100000); -- all"})
    reply = json.loads(text)
    assert len(text) <= budget
    assert reply["total_rows"] == 100_000
    assert f"Only {len(reply['rows'])} of 100,000 rows" in said(reply)
    assert reply["rows"][0][1].endswith("é…")


@pytest.mark.slow
@pytest.mark.parametrize("budget", [2_000, 30_000])
def test_the_schema_of_500_tables_fits_the_reply(budget):
    files = {
        f"branch_{number:03}.csv": f'town {number},sales\nDouai,"1,{number:03}"\n' for number in range(500)
    }
    with node(files, max_reply_characters=budget).run() as run:
        reply = run.query_tables()
        assert run.query_tables("DESCRIBE branch_499").rows[1][:2] == ["sales", "BIGINT"]
    assert len(reply.model_dump_json()) <= budget
    named = len(reply.tables) - 1 + len(reply.other_tables)
    assert (
        named == 500 if budget == 30_000 else f"{500 - named} are not even named" in reply.notices[-1].message
    )


def test_a_missing_extra_comes_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    reply = ask(SALES, SUM)
    assert reply["error"] == "missing_extra"
    assert "[tables]" in reply["message"]


def test_the_command_lists_tables_and_prints_csv(tmp_path):
    (tmp_path / "sales.csv").write_text(SALES["sales.csv"])

    def command(*arguments):
        result = CliRunner().invoke(app, ["sql", *arguments, str(tmp_path), "--no-cache"])
        return result.exit_code, result.stdout

    assert "  Net Amount  BIGINT\n" in command()[1]
    assert command("SELECT Region, _line FROM sales") == (0, "Region,_line\nNorth,2\nSouth,3\n")
    assert command("FROM sales WHERE false")[0] == 1
    assert command("FROM nowhere") == (2, "")


@pytest.mark.parametrize(
    ("written", "typed"),
    [("L’Oréal", "L'Oréal"), ("L'Oréal", "L’Oréal"), ("Saint Malo", "Saint\xa0Malo"), ("2024–25", "2024-25")],
)
def test_rows_that_a_look_alike_character_hides_are_reported_with_a_remedy_that_works(written, typed):
    files = {"sales.csv": f"client,amount\n{written},100\nAcme,3\n{written},20\n"}
    wanted = typed.replace("'", "''")
    reply = ask(files, f"SELECT sum(amount) FROM sales WHERE client = '{wanted}'")
    assert reply["rows"] == [[None]]
    assert "in 2 more rows" in said(reply, "ambiguous_values")
    text, cell = said(reply).removesuffix(".").partition(" compare ")[2].split(" with ")
    again = ask(files, f"SELECT sum(amount) FROM sales WHERE {cell} = {text}")
    assert (again["rows"], said(again)) == ([[120]], "")


@pytest.mark.parametrize(
    ("line", "is_missed"),
    [
        ("Un préavis de 3 mois.", False),
        ("Un préavis de 3\xa0mois.", True),
        ("Un pre\u0301avis de 3 mois.", True),
    ],
)
def test_a_line_that_a_look_alike_character_hides_from_a_pattern_is_reported(line, is_missed):
    reply = ask({"a.txt": line}, "SELECT count(*) FROM lines WHERE text LIKE '%préavis de 3 mois%'")
    assert (reply["rows"], "in 1 more row" in said(reply)) == ([[not is_missed]], is_missed)
