"""The worker's DuckDB, locked before it sees a statement, and the calls that the host makes to it.

Runs on different files get different databases, so none can name another's table.
Each can open one file, the one where the host stages rows, and that file exists only while a table is loaded.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import duckdb

from file_search.errors import FileSearchError
from file_search.tables.answers import Loaded, Plan, Result, packed
from file_search.tables.names import TOTALS, quoted
from file_search.tables.sql import loading, lookalikes, statements, values
from file_search.tables.sql.columns import STORAGE, literal
from file_search.tables.staging import Layout

# The rest of the worker's memory is for Python, the threads' stacks and what DuckDB does not count.
_MEMORY_SHARE = 0.7
_MAX_CELL_CHARACTERS = 2_000
_MIN_CELL_CHARACTERS = 20
_FETCHED_ROWS = 64
_MAX_MESSAGE_CHARACTERS = 1_000
# DuckDB has neither. These stand in for its own functions only where it says so, since they take no FILTER.
_TIME_ARITHMETIC = {
    ("'sum(INTERVAL)'", "'sum(TIME)'"): """CREATE TEMP MACRO sum
        (x INTERVAL) AS to_seconds(system.sum(epoch(x))), (x TIME) AS to_seconds(system.sum(epoch(x))),
        (x) AS system.sum(x)""",
    ("'-(TIME, TIME)'",): """CREATE TEMP MACRO "-"
        (x TIME, y TIME) AS to_seconds(subtract(epoch(x), epoch(y))),
        (x, y) AS subtract(x, y), (x) AS subtract(x)""",
}


class Database:
    def __init__(self, staging_path: str, memory_bytes: int, threads: int) -> None:
        self._path = staging_path
        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "allow_community_extensions": False,
                "allow_persistent_secrets": False,
                "python_enable_replacements": False,
                "threads": threads,
                "memory_limit": f"{int(memory_bytes * _MEMORY_SHARE)}B",
                "temp_directory": "",
                # The stacks of the eight that DuckDB 2 would start count toward the worker's memory.
                **({} if duckdb.__version__.startswith("1.") else {"async_threads": 0}),
            }
        )
        self._connection.execute(
            f"""ATTACH ':memory:' AS {TOTALS} (HIDDEN); ATTACH ':memory:' AS {STORAGE} (HIDDEN);
            SET GLOBAL TimeZone = 'UTC'; SET enable_external_file_cache = false;
            SET allowed_paths = [{literal(staging_path)}]; SET enable_external_access = false;
            SET allowed_configs = ['streaming_buffer_size']; SET lock_configuration = true"""
        )

    def load_table(self, name: str, layout: Sequence[Any]) -> Loaded:
        table = loading.load_table(self._connection, self._path, name, Layout(*layout))
        return table._replace(findings=packed(table.findings))

    def load_built_in(self, name: str, columns: Mapping[str, str], files: Sequence[str]) -> Loaded:
        table = loading.load_built_in(self._connection, self._path, name, columns, files)
        return table._replace(findings=packed(table.findings))

    def declare(self, tables: Mapping[str, Mapping[str, str]]) -> None:
        """Make empty views with these columns, so that the catalogue shows tables that are not loaded."""
        for name, columns in tables.items():
            empty = ", ".join(f"NULL::{type_} AS {quoted(column)}" for column, type_ in columns.items())
            self._connection.execute(f"CREATE VIEW {quoted(name)} AS SELECT {empty or 'NULL'} WHERE false")

    def plan(self, sql: str) -> Plan:
        return statements.plan(self._connection, sql)

    def lookalikes(self, table: str, columns: Sequence[str], texts: Sequence[str]) -> list[Any]:
        return packed(lookalikes.findings(self._connection, table, columns, texts))

    def totals_named(self, table: str, columns: Sequence[str], labels: Sequence[str]) -> list[list[Any]]:
        """The totals that have a text like one of `labels` in one of `columns`, where no record has it."""
        conditions = (
            f"({' OR '.join(f'{column} ILIKE {literal(label)}' for label in labels)}) AND {column} NOT IN "
            f"(SELECT {column} FROM main.{quoted(table)} WHERE {column} NOT NULL)"
            for column in map(quoted, columns)
        )
        sql = f"FROM {TOTALS}.{quoted(table)} WHERE {' OR '.join(conditions)}"
        return self.run(sql, _MAX_MESSAGE_CHARACTERS).rows

    def run(self, sql: str, room: int, on_totals: bool = False) -> Result:
        """The first rows, within `room` characters of JSON, and the count of all.

        With `on_totals`, a table's name stands for the totals that were taken out of it.
        """
        setup = [f"SET search_path = '{TOTALS}.main,memory.main'"] if on_totals else []
        while True:
            try:
                return self._run(sql, room, setup)
            except duckdb.BinderException as error:
                lacks = (one for calls, one in _TIME_ARITHMETIC.items() if any(map(str(error).count, calls)))
                if (macro := next(lacks, None)) is None or macro in setup:
                    raise
                setup.append(macro)

    def _run(self, sql: str, room: int, setup: Sequence[str]) -> Result:
        with self._read_only(setup) as cursor:
            columns = [name for name, _ in values.execute(cursor, sql)]
            room -= _size(columns)
            max_characters = min(max(room // (2 * len(columns)), _MIN_CELL_CHARACTERS), _MAX_CELL_CHARACTERS)
            rows: list[list[Any]] = []
            shortened = 0
            while batch := cursor.fetchmany(_FETCHED_ROWS):
                for row in batch:
                    cells, cut = values.shown_row(row, max_characters)
                    if (room := room - _size(cells)) < 0:
                        cursor.close()  # Its sort or join would take its memory twice.
                        count = max(self._count(sql, setup), len(rows) + 1)
                        return Result(columns, rows, count, shortened)
                    rows.append(cells)
                    shortened += cut
            return Result(columns, rows, len(rows), shortened)

    def _count(self, sql: str, setup: Sequence[str]) -> int:
        with self._read_only(setup) as cursor:
            [(count,)] = cursor.execute("SELECT count(*) FROM query(?)", [sql]).fetchall()
        return int(count)

    def _read_only(self, setup: Sequence[str]) -> duckdb.DuckDBPyConnection:
        """A connection of its own, so that nothing of one statement, such as a seed, is left for the next."""
        # DuckDB 1 does not count text toward the rows that it makes ahead: long cells would fill the memory.
        start = "SET streaming_buffer_size = '1KB'; BEGIN TRANSACTION READ ONLY"
        return self._connection.cursor().execute("; ".join((*setup, start)))


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":"))) + 1


_databases: dict[int, Database] = {}


def serve(data: bytes, method: str, settings: Sequence[Any], kept: Sequence[int]) -> bytes:
    """Call a method of the last of the databases `kept` with the arguments in `data`, and close any other.

    Lack of memory raises MemoryError.
    """
    for number in _databases.keys() - kept:
        del _databases[number]
    try:
        if kept[-1] not in _databases:
            _databases[kept[-1]] = Database(*settings)
        answer = {"value": getattr(_databases[kept[-1]], method)(*json.loads(data))}
    except duckdb.OutOfMemoryException as error:
        raise MemoryError from error
    except (duckdb.FatalException, duckdb.InternalException):
        raise  # The database is no longer sound.
    except (FileSearchError, duckdb.Error) as error:
        answer = {"error": str(error)[:_MAX_MESSAGE_CHARACTERS]}
    return json.dumps(answer).encode()
