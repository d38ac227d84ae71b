"""Turns staged rows into a table with types, and says what it found on the way.

A table and its totals are two views on the same rows, whose columns are `c0`, `c1`…, so that a file's names
never meet ours.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding, Loaded
from file_search.tables.names import LINE_COLUMN, TOTALS, column_names, distinct, quoted
from file_search.tables.sql import types, values
from file_search.tables.sql.columns import STORAGE, Column, Rows, literal
from file_search.tables.staging import BREAK, CELL, MAX_COLUMNS, MAX_LINES_NAMED, Layout, Tag
from file_search.text.wording import listed, say

_BLOCK_BYTES = 1 << 19
_SAMPLE_ROWS = 3
_SAMPLE_CELL_CHARACTERS = 60
_EXTRA = "extra"
"""The column after the last, which shows the rows that have too many cells."""


def load_built_in(
    connection: DuckDBPyConnection, path: str, name: str, columns: Mapping[str, str], files: Sequence[str]
) -> Loaded:
    """`files` has the name of the file at each position, or nothing for one that is not in the table."""
    line = LINE_COLUMN if LINE_COLUMN in columns else "line_number"
    staged = {"file": "INT", line: "BIGINT"} | {one: type_ for one, type_ in columns.items() if one != "file"}
    [(count,)] = connection.execute(
        f"""CREATE OR REPLACE TABLE {STORAGE}.{name} AS SELECT * REPLACE (
            (?::VARCHAR[])[file + 1] AS file, replace(coalesce(text, ''), '{BREAK}', chr(10)) AS text
        ) FROM {_rows_in(path, staged)}""",
        [files],
    ).fetchall()
    connection.execute(
        f"CREATE OR REPLACE VIEW {name} AS SELECT {', '.join(map(quoted, columns))} FROM {STORAGE}.{name}"
    )
    findings = []
    if "time" in columns and connection.execute(f"FROM {name} WHERE year(time) = 4 LIMIT 1").fetchall():
        findings.append(
            Finding("ambiguous_values", say("has the year 0004 where the file gives none."), "time")
        )
    return _described(connection, name, count, findings)


def load_table(connection: DuckDBPyConnection, path: str, name: str, layout: Layout) -> Loaded:
    # Storing a line number for each row would take as long as reading the rows.
    rows = Rows(connection, f"{STORAGE}.{quoted(f'_{name}')}", f"coalesce(line, rowid + {layout.first_line})")
    header, plain_types = layout.header[:MAX_COLUMNS] or [""], dict(layout.plain_types)
    typed_on_load = {at: type_ for at, type_ in plain_types.items() if type_ != "TEXT"}
    every = [
        Column(rows, f"c{at}", one, typed_on_load.get(at)) for at, one in enumerate(column_names(header))
    ]
    loaded = ", ".join(types.as_loaded(one.cell, plain_types.get(at)) for at, one in enumerate(every))
    raw = {"line": "BIGINT", "tag": "INT"} | {one.cell: "VARCHAR" for one in every} | {_EXTRA: "VARCHAR"}
    connection.execute(
        f"""CREATE TABLE {rows.name} AS SELECT line, tag, {loaded},
        nullif(trim({_EXTRA}), '') AS {_EXTRA} FROM {_rows_in(path, raw, layout.delimiter)}"""
    )
    tags = [Tag(*tag) for tag in layout.tags]  # They came as JSON.
    totals = [at for at, tag in enumerate(tags) if tag.is_total]
    is_total = f"coalesce(tag, 0) IN {totals}" if totals else "false"
    is_empty = " AND ".join(f"{cell} IS NULL" for cell in (*(one.cell for one in every), _EXTRA))
    is_empty = "false" if layout.only_records else f"{is_empty} AND NOT {is_total}"
    count, empty, total_count, too_long, lines, *filled = rows.select(
        f"""count(*), count(*) FILTER ({is_empty}), count(*) FILTER ({is_total}),
        count({_EXTRA}), min({rows.line}, {MAX_LINES_NAMED}) FILTER ({_EXTRA} NOT NULL),
        {", ".join(f"count({one.cell})" for one in every)}"""
    )[0]
    if empty:
        connection.execute(f"DELETE FROM {rows.name} WHERE {is_empty}")
    columns = [column for column, title, cells in zip(every, header, filled, strict=True) if title or cells]
    typed = types.convert(
        columns, count, decimal_comma=layout.decimal_comma, has_stored=layout.delimiter == CELL
    )

    findings = []
    if too_long:
        message = say(
            "It has more cells than columns on {count:line|lines} {lines}: values may be misplaced or lost.",
            count=too_long,
            lines=listed(list(map(str, lines)), too_long),
        )
        findings.append(Finding("table_layout", message))
    findings += [*_merged(every, typed.numbers, layout), *typed.findings]
    count -= empty + total_count
    if typed.numbers and filled[every.index(columns[0])] < count + total_count and not layout.only_records:
        findings += _blank_labels(columns[0], is_total)

    shown = {column.name: column.cell for column in (*columns, *typed.copies)}
    for schema, kept in (("main", f"NOT {is_total}"), (TOTALS, is_total)):
        added = _added_columns(tags, are_totals=schema == TOTALS)
        named = zip([*shown.values(), *added.values()], distinct([*shown, *added]), strict=True)
        connection.execute(
            f"""CREATE OR REPLACE VIEW {schema}.{quoted(name)} AS
            SELECT {"".join(f"{value} AS {quoted(title)}, " for value, title in named)}
            {rows.line} AS {LINE_COLUMN} FROM {rows.name} WHERE {kept}"""
        )
    return _described(connection, name, count, findings)._replace(totals=total_count)


def _added_columns(tags: Sequence[Tag], *, are_totals: bool) -> dict[str, str]:
    """SQL for each column that says what a row's tag does, if any tag says it."""
    columns: dict[str, Sequence[str | bool | None]] = {
        "_group": [tag.group for tag in tags],
        "_hidden": [tag.is_hidden for tag in tags],
        "_file": [tag.file for tag in tags],
        "_label": [tag.label for tag in tags if are_totals],
    }
    return {
        name: f"[{', '.join(map(literal, by_tag))}][coalesce(tag, 0) + 1]"
        for name, by_tag in columns.items()
        if any(by_tag)
    }


def _merged(columns: Sequence[Column], numbers: Sequence[Column], layout: Layout) -> Iterator[Finding]:
    merged = dict(layout.merged_columns)
    for at, column in enumerate(columns):
        if merged.get(at):
            message = say(
                "has figures merged over several rows. Each is on its first row only, so that a sum counts it"
                " once. To have it on each row, use {filled}.",
                filled=_filled_down(column),
            )
            yield Finding("ambiguous_values", message, column.name)
        elif at in merged and column in numbers:
            message = say(
                "has cells merged over several rows, and repeated on each: a sum counts them more than once."
            )
            yield Finding("ambiguous_values", message, column.name)


def _filled_down(column: Column) -> str:
    return f"last_value({quoted(column.name)} IGNORE NULLS) OVER (ORDER BY {LINE_COLUMN})"


def _blank_labels(column: Column, is_total: str) -> Iterator[Finding]:
    """For a first column that may name each group on its first row only."""
    [(rows, filled, starts)] = column.rows.select(
        f"count(*), count({column.cell}), arg_min_null({column.cell}, rowid) NOT NULL", f"NOT {is_total}"
    )
    if starts and filled > 1 and 3 * filled <= 2 * rows:
        sql = _filled_down(column)
        message = say("is empty in many rows. If that means the same as above, use {filled}.", filled=sql)
        yield Finding("ambiguous_values", message, column.name)


def _rows_in(path: str, columns: dict[str, str], delimiter: str = CELL) -> str:
    with open(path, "rb") as stream:  # DuckDB must be told of a row of megabytes, such as minified JSON.
        has_long_row = any(b"\n" not in block for block in iter(partial(stream.read, _BLOCK_BYTES), b""))
    size = os.path.getsize(path) + _BLOCK_BYTES
    sizes = f", max_line_size = {size}, buffer_size = {2 * size}" if has_long_row else ""
    quote = "" if delimiter == CELL else '"'
    return f"""read_csv({literal(path)}, columns = {columns}, delim = {literal(delimiter)}, new_line = '\\n',
        quote = '{quote}', escape = '{quote}', header = false, auto_detect = false, null_padding = true,
        strict_mode = false{sizes})"""


def _described(connection: DuckDBPyConnection, name: str, count: int, findings: list[Finding]) -> Loaded:
    columns = values.execute(connection, f"FROM {quoted(name)} LIMIT {_SAMPLE_ROWS}")
    sample = [values.shown_row(row, _SAMPLE_CELL_CHARACTERS)[0] for row in connection.fetchall()]
    return Loaded(count, [(column, type_.partition("(")[0]) for column, type_ in columns], sample, findings)
