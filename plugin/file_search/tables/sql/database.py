"""The worker's DuckDB, locked before it sees a statement, and the calls that the host makes to it.

It can open one file, the one where the host stages rows, and that file exists only while a table is loaded.
"""

import json
from collections.abc import Sequence
from typing import Any

import duckdb

from file_search.errors import FileSearchError
from file_search.tables.answers import Finding, Loaded, Plan, Result
from file_search.tables.names import TOTALS
from file_search.tables.sql import dates, loading, lookalikes, numbers, statements
from file_search.tables.sql.columns import STORAGE, literal
from file_search.tables.sql.values import shown_row
from file_search.tables.staging import Layout

# The rest of the worker's memory is for Python, the threads' stacks and what DuckDB does not count.
_MEMORY_SHARE = 0.7
_MAX_CELL_CHARACTERS = 2_000
_MIN_CELL_CHARACTERS = 20
_FETCHED_ROWS = 64
_MAX_MESSAGE_CHARACTERS = 1_000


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
            }
        )
        self._connection.execute(
            f"""{numbers.MACROS} {dates.MACROS}
            ATTACH ':memory:' AS {TOTALS} (HIDDEN); ATTACH ':memory:' AS {STORAGE} (HIDDEN);
            SET GLOBAL TimeZone = 'UTC'; SET enable_external_file_cache = false;
            SET allowed_paths = [{literal(staging_path)}]; SET enable_external_access = false;
            SET allowed_configs = ['streaming_buffer_size']; SET lock_configuration = true"""
        )

    def load_table(self, name: str, layout: Sequence[Any]) -> Loaded:
        return loading.load_table(self._connection, self._path, name, Layout(*layout))

    def load_lines(self, name: str, files: Sequence[str]) -> Loaded:
        return loading.load_lines(self._connection, self._path, name, files)

    def plan(self, sql: str) -> Plan:
        return statements.plan(self._connection, sql)

    def lookalikes(self, table: str, columns: Sequence[str], texts: Sequence[str]) -> list[Finding]:
        return list(lookalikes.findings(self._connection, table, columns, texts))

    def run(self, sql: str, room: int) -> Result:
        """The first rows, within `room` characters of JSON, and the count of all."""
        with self._read_only() as cursor:
            columns = [column[0] for column in cursor.execute(sql).description]
            room -= _size(columns)
            max_characters = min(max(room // (2 * len(columns)), _MIN_CELL_CHARACTERS), _MAX_CELL_CHARACTERS)
            rows: list[list[Any]] = []
            shortened = 0
            while batch := cursor.fetchmany(_FETCHED_ROWS):
                for row in batch:
                    cells, cut = shown_row(row, max_characters)
                    if (room := room - _size(cells)) < 0:
                        cursor.close()  # Its sort or join would take its memory twice.
                        return Result(columns, rows, max(self._count(sql), len(rows) + 1), shortened)
                    rows.append(cells)
                    shortened += cut
            return Result(columns, rows, len(rows), shortened)

    def _count(self, sql: str) -> int:
        with self._read_only() as cursor:
            [(count,)] = cursor.sql(sql).aggregate("count(*)").fetchall()
        return int(count)

    def _read_only(self) -> duckdb.DuckDBPyConnection:
        """A connection of its own, so that nothing of one statement, such as a seed, is left for the next."""
        # DuckDB 1 does not count text toward the rows that it makes ahead: long cells would fill the memory.
        start = "SET streaming_buffer_size = '1KB'; BEGIN TRANSACTION READ ONLY"
        return self._connection.cursor().execute(start)


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":"))) + 1


_database: Database | None = None


def serve(data: bytes, method: str, settings: Sequence[Any]) -> bytes:
    """Call a method of the Database with the arguments in `data`. Lack of memory raises MemoryError."""
    global _database
    try:
        _database = _database or Database(*settings)
        answer = {"value": getattr(_database, method)(*json.loads(data))}
    except duckdb.OutOfMemoryException as error:
        raise MemoryError from error
    except (duckdb.FatalException, duckdb.InternalException):
        raise  # The database is no longer sound.
    except (FileSearchError, duckdb.Error) as error:
        answer = {"error": str(error)[:_MAX_MESSAGE_CHARACTERS]}
    return json.dumps(answer).encode()
