"""Reads a model's statement before it runs: what it names, and whether it is one plain query.

The database's settings are what bars files and writes. This refuses the same things earlier and more clearly,
and also the table functions that change the database's state, which those settings let through.
"""

import json
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection, StatementType

from file_search.errors import FileSearchError
from file_search.tables.answers import Plan
from file_search.tables.sql import lookalikes

_GENERATORS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_CATALOGUE_FUNCTIONS = {"duckdb_tables", "duckdb_columns", "pragma_table_info"}
_CATALOGUE_VIEWS = {"duckdb_tables", "duckdb_columns", "sqlite_master", "sqlite_schema"}
_ONLY_TABLES = "Only the attached tables can be read: there is no access to files, the network or extensions."


def plan(connection: DuckDBPyConnection, sql: str) -> Plan:
    """Raises `invalid_arguments` unless `sql` is one query."""
    kinds = [statement.type for statement in connection.extract_statements(sql)]
    if kinds != [StatementType.SELECT]:
        hint = " PIVOT needs its values listed: ON year IN (2024, 2025)." if "pivot" in sql.lower() else ""
        raise _refused(f"sql must be one read-only SELECT statement. {_ONLY_TABLES}{hint}")
    [(serialized,)] = connection.execute(
        "SELECT json_serialize_sql(?::TEXT, skip_empty := true)", [sql]
    ).fetchall()
    try:
        tree = json.loads(serialized)
    except RecursionError as error:
        raise _refused("sql is nested too deeply. Simplify it.") from error
    if tree["error"]:
        raise _refused("sql must be one read-only SELECT statement.")
    tables: list[str] = []
    aliases: list[str] = []
    columns: set[str] = set()
    strings: list[str] = []
    uses_all = reads_catalogue = False
    for node in _nodes(tree):
        kind = node.get("type")
        aliases += [entry["key"].lower() for entry in node.get("cte_map", {}).get("map", ())]
        columns.update(map(str.lower, (*node.get("column_names", ()), *node.get("using_columns", ()))))
        uses_all |= kind in ("STAR", "POSITIONAL_REFERENCE") or bool(node.get("column_name_alias"))
        if kind == "VALUE_CONSTANT":
            strings.append(_text_of(node))
        if kind in ("INSERT_QUERY_NODE", "UPDATE_QUERY_NODE", "DELETE_QUERY_NODE"):
            raise _refused("sql must be one read-only SELECT statement.")
        if node.get("function_name", "").lower() == "current_setting":  # Some settings are the host's paths.
            raise _refused(f"current_setting() is not available. {_ONLY_TABLES}")
        if kind == "TABLE_FUNCTION":
            name = node["function"]["function_name"].lower()
            reads_catalogue |= name in _CATALOGUE_FUNCTIONS
            if name not in _GENERATORS | _CATALOGUE_FUNCTIONS:
                raise _refused(
                    f"{name[:60]}() is not available. {_ONLY_TABLES} Call without sql for their names."
                )
        elif kind == "SHOW_REF" and not node.get("query"):
            reads_catalogue = True
        elif kind == "BASE_TABLE":
            *_, schema, name = "", *map(str.lower, _path(node))
            if schema == "information_schema" or name in _CATALOGUE_VIEWS:
                reads_catalogue = True
            else:
                tables.append(name if schema in ("", "main", "memory", "totals") else f"{schema}.{name}")
    used = None if uses_all else sorted(columns)
    return Plan(list(dict.fromkeys(tables)), aliases, used, reads_catalogue, lookalikes.sought(sql, strings))


def _text_of(constant: dict[str, Any]) -> str:
    """DuckDB 1 gives a typed value, and DuckDB 2 the literal as it is written."""
    value = constant.get("literal", {}).get("text") or constant.get("value", {}).get("value")
    return value if isinstance(value, str) else ""


def _path(table: dict[str, Any]) -> list[str]:
    """The parts of a table's name. DuckDB 1, which Langflow pins, gives them apart."""
    if "qualified_name" in table:
        return list(table["qualified_name"]["path"])
    return [table.get("schema_name", ""), table["table_name"]]


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending += node.values()
        elif isinstance(node, list):
            pending += node


def _refused(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)
