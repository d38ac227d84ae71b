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
from file_search.tables.names import TOTALS
from file_search.tables.sql import lookalikes

_GENERATORS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
_CATALOGUE_FUNCTIONS = {"duckdb_tables", "duckdb_columns", "pragma_table_info"}
_CATALOGUE_VIEWS = {"duckdb_tables", "duckdb_columns", "sqlite_master", "sqlite_schema"}
_NAMES_ONLY = ("tables", "duckdb_tables")
_SETTINGS_FUNCTIONS = {"current_setting", "json_serialize_plan"}
"""Some settings are the host's paths, and the second evaluates SQL that it is given as text."""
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
    listed: set[str] = set()
    columns: set[str] = set()
    strings: list[str] = []
    uses_all = False
    for node, aliases in _nodes(tree):
        kind = node.get("type")
        columns.update(map(str.lower, (*node.get("column_names", ()), *node.get("using_columns", ()))))
        uses_all |= kind in ("STAR", "POSITIONAL_REFERENCE") or bool(node.get("column_name_alias"))
        if kind == "VALUE_CONSTANT":
            strings.append(_text_of(node))
        if kind in ("INSERT_QUERY_NODE", "UPDATE_QUERY_NODE", "DELETE_QUERY_NODE"):
            raise _refused("sql must be one read-only SELECT statement.")
        if (name := node.get("function_name", "").lower()) in _SETTINGS_FUNCTIONS:
            raise _refused(f"{name}() is not available. {_ONLY_TABLES}")
        if kind == "TABLE_FUNCTION":
            name = node["function"]["function_name"].lower()
            listed |= {name} & _CATALOGUE_FUNCTIONS
            if name not in _GENERATORS | _CATALOGUE_FUNCTIONS:
                raise _refused(
                    f"{name[:60]}() is not available. {_ONLY_TABLES} Call without sql for their names."
                )
        elif kind == "SHOW_REF" and not node.get("query"):
            listed.add(node.get("table_name", "").strip('"').lower())
        elif kind == "BASE_TABLE":
            *_, schema, name = "", *map(str.lower, _path(node))
            if not schema and name in aliases:
                continue
            if schema == "information_schema" or name in _CATALOGUE_VIEWS:
                listed.add(name)
            else:
                tables.append(name if schema in ("", "main", "memory", TOTALS) else f"{schema}.{name}")
    return Plan(
        list(dict.fromkeys(tables)),
        sorted(columns),
        uses_all,
        "columns" if listed.difference(_NAMES_ONLY) else "names" if listed else None,
        list(dict.fromkeys(filter(None, strings))),
        lookalikes.sought(sql, strings),
    )


def _text_of(constant: dict[str, Any]) -> str:
    """DuckDB 1 gives a typed value, and DuckDB 2 the literal as it is written."""
    value = constant.get("literal", {}).get("text") or constant.get("value", {}).get("value")
    return value if isinstance(value, str) else ""


def _path(table: dict[str, Any]) -> list[str]:
    """The parts of a table's name. DuckDB 1, which Langflow pins, gives them apart."""
    if "qualified_name" in table:
        return list(table["qualified_name"]["path"])
    return [table.get("schema_name", ""), table["table_name"]]


def _nodes(tree: Any) -> Iterator[tuple[dict[str, Any], frozenset[str]]]:
    """Each node, with the common table expressions in its scope. Any other name there is a real table's."""
    pending = [(tree, frozenset[str]())]
    while pending:
        node, aliases = pending.pop()
        if isinstance(node, list):
            pending += ((item, aliases) for item in node)
        elif isinstance(node, dict):
            for entry in node.pop("cte_map", {}).get("map", ()):
                pending.append((entry["value"], aliases))
                aliases |= {entry["key"].lower()}
            if node.get("type") == "RECURSIVE_CTE_NODE":
                pending.append((node.pop("right"), aliases | {node["cte_name"].lower()}))
            yield node, aliases
            pending += ((child, aliases) for child in node.values())


def _refused(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)
