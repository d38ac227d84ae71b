"""Turns staged rows into a table with types, and says what it found on the way.

A table is a view on its rows, whose columns are `c0`, `c1`…, so that a file's names never meet ours.
"""

import os
from collections.abc import Mapping, Sequence
from functools import partial

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding, Loaded
from file_search.tables.names import (
    FILE_COLUMN,
    GROUP_COLUMN,
    HIDDEN_COLUMN,
    LABEL_COLUMN,
    LINE_COLUMN,
    TOTALS,
    column_names,
    quoted,
)
from file_search.tables.sql import roles, tidying, types, values
from file_search.tables.sql.columns import STAGED, STORAGE, Column, literal
from file_search.tables.staging import BREAK, CELL, LINES_PER_FILE, MAX_COLUMNS, Layout, Roles
from file_search.text.wording import say

_BLOCK_BYTES = 1 << 19
_SAMPLE_ROWS = 3
_SAMPLE_CELL_CHARACTERS = 60
_SURVEYED_ROWS = 200


def load_built_in(
    connection: DuckDBPyConnection, path: str, name: str, columns: Mapping[str, str], files: Sequence[str]
) -> Loaded:
    """`files` has the name of the file at each position, or nothing for one that is not in the table."""
    raw = {**columns, "file": "INT"}
    connection.execute(
        f"""CREATE OR REPLACE TABLE {STORAGE}.{name} AS SELECT * REPLACE (
            (?::VARCHAR[])[file + 1] AS file, replace(coalesce(text, ''), '{BREAK}', chr(10)) AS text
        ) FROM {_rows_in(path, raw)}""",
        [files],
    )
    connection.execute(f"CREATE OR REPLACE VIEW {name} AS FROM {STORAGE}.{name}")
    return _described(connection, name, [])


def load_table(connection: DuckDBPyConnection, path: str, name: str, layout: Layout) -> Loaded:
    header = layout.header[:MAX_COLUMNS] or [""]
    cells = [f"c{number}" for number in range(len(header))]
    raw = {"line": "BIGINT"} | dict.fromkeys([*cells, tidying.EXTRA], "VARCHAR")
    # Storing a line number for each row would take as long as reading the rows.
    line = f"coalesce(line, rowid + {layout.first_line})"
    plain_types = {cells[at]: type_ for at, type_ in layout.plain_types}
    selected = ", ".join(types.as_loaded(cell, plain_types.get(cell)) for cell in raw)
    connection.execute(
        f"""CREATE TABLE {STAGED} AS SELECT {selected} FROM {_rows_in(path, raw, layout.delimiter)};
        CREATE OR REPLACE TEMP MACRO _line_of(line, rowid) AS {line}"""
    )
    judged = Roles(*layout.roles)  # It came as JSON.
    roles.prepare(connection, judged)
    every = [
        Column(connection, cell, name, plain_types.get(cell))
        for cell, name in zip(cells, column_names(header), strict=True)
    ]
    counts = connection.execute(f"SELECT {', '.join(f'count({cell})' for cell in cells)} FROM {STAGED}")
    used = zip(every, header, counts.fetchall()[0], strict=True)
    columns = [column for column, title, count in used if title or count]

    plain = types.plain_readings(_samples(connection, columns))
    for column in columns:
        if column not in plain.readings:
            tidying.trim(column)
    warnings: list[str] = [] if any(header) else [say("No header was found, so every row is data.")]
    if not layout.only_records:
        warnings += tidying.drop_empty_rows(connection, columns)
    if len(layout.header) > MAX_COLUMNS:
        count = len(layout.header)
        warnings.append(
            say("Only the first {kept} of its {count:,} columns were read.", kept=MAX_COLUMNS, count=count)
        )

    typed = types.convert(_samples(connection, columns), plain, decimal_comma=layout.decimal_comma)
    findings = [Finding("table_layout", warning) for warning in warnings]
    findings += _mark_hidden(connection, layout.hidden_lines)
    findings += roles.set_aside(connection, judged)
    findings += _column_findings(every, columns, typed.numbers, layout) + typed.findings

    shown = "".join(f"{column.cell} AS {quoted(column.name)}, " for column in (*columns, *typed.copies))
    if judged.groups:
        has_own = any(column.name.lower() == GROUP_COLUMN for column in columns)
        shown += f"{roles.GROUP} AS {GROUP_COLUMN}{'_2' if has_own else ''}, "
    if layout.hidden_lines:
        shown += f"hidden AS {HIDDEN_COLUMN}, "
    if layout.files:
        files = ", ".join(map(literal, layout.files))
        shown += f"[{files}][line // {LINES_PER_FILE} + 1] AS {FILE_COLUMN}, "
        line = f"line % {LINES_PER_FILE}"
    label = f"{roles.LABEL} AS {LABEL_COLUMN}, " if judged.labels else ""
    for schema, rows, stored, own in (
        ("main", STAGED, f"_rows_{name}", shown),
        (TOTALS, roles.SET_ASIDE, f"_totals_{name}", shown + label),
    ):
        connection.execute(
            f"""ALTER TABLE {rows} RENAME TO {quoted(stored)}; CREATE VIEW {schema}.{quoted(name)} AS
            SELECT {own} {line} AS {LINE_COLUMN} FROM {STORAGE}.{quoted(stored)}"""
        )
    return _described(connection, name, findings)._replace(totals=len(judged.totals))


def _column_findings(
    every: Sequence[Column], used: Sequence[Column], numbers: Sequence[Column], layout: Layout
) -> list[Finding]:
    repeats = say(
        "has cells merged over several rows, and repeated on each: a sum counts them more than once."
    )
    findings = [
        Finding("ambiguous_values", repeats, column.name)
        for at, column in enumerate(every)
        if at in layout.merged_columns and column in numbers
    ]
    if numbers and used[0] not in numbers and not layout.only_records and tidying.has_blank_labels(used[0]):
        filled = f"last_value({quoted(used[0].name)} IGNORE NULLS) OVER (ORDER BY {LINE_COLUMN})"
        message = say("is empty in many rows. If that means the same as above, use {filled}.", filled=filled)
        findings.append(Finding("ambiguous_values", message, used[0].name))
    return findings


def _mark_hidden(connection: DuckDBPyConnection, lines: Sequence[int]) -> list[Finding]:
    if not lines:
        return []
    connection.execute(f"ALTER TABLE {STAGED} ADD hidden BOOLEAN")
    listed = "SELECT unnest(?::TEXT::BIGINT[])"  # Binding a list takes a call for each item.
    connection.execute(f"UPDATE {STAGED} SET hidden = line IN ({listed})", [str(list(lines))])
    message = say(
        "It includes {count:,} {count:row|rows} that the sheet hides. WHERE NOT _hidden leaves them out.",
        count=len(lines),
    )
    return [Finding("table_layout", message, answered_by=HIDDEN_COLUMN)]


def _rows_in(path: str, columns: dict[str, str], delimiter: str = CELL) -> str:
    with open(path, "rb") as stream:  # DuckDB must be told of a row of megabytes, such as minified JSON.
        has_long_row = any(b"\n" not in block for block in iter(partial(stream.read, _BLOCK_BYTES), b""))
    size = os.path.getsize(path) + _BLOCK_BYTES
    sizes = f", max_line_size = {size}, buffer_size = {2 * size}" if has_long_row else ""
    quote = "" if delimiter == CELL else '"'
    return f"""read_csv({literal(path)}, columns = {columns}, delim = {literal(delimiter)}, new_line = '\\n',
        quote = '{quote}', escape = '{quote}', header = false, auto_detect = false, null_padding = true,
        strict_mode = false{sizes})"""


def _samples(connection: DuckDBPyConnection, columns: Sequence[Column]) -> types.Samples:
    """Values from all over each column, and its first ones if it is mostly empty."""
    [(step,)] = connection.execute(f"SELECT (count(*) // {_SURVEYED_ROWS}) | 1 FROM {STAGED}").fetchall()
    selected = ", ".join([*(column.cell for column in columns), "line"])
    rows = connection.execute(f"SELECT {selected} FROM {STAGED} WHERE rowid % {step} = 0").fetchall()
    samples = {}
    for position, column in enumerate(columns):
        cells = [row[position] for row in rows if row[position] is not None]
        if len(cells) < min(len(rows), _SURVEYED_ROWS) // 2 or not cells:
            cells += column.aggregate("list(v)", f"(FROM cells LIMIT {_SURVEYED_ROWS})")[0] or []
        samples[column] = set(cells)
    return samples


def _described(connection: DuckDBPyConnection, name: str, findings: list[Finding]) -> Loaded:
    [(count,)] = connection.execute(f"SELECT count(*) FROM {quoted(name)}").fetchall()
    columns = values.execute(connection, f"FROM {quoted(name)} LIMIT {_SAMPLE_ROWS}")
    sample = [values.shown_row(row, _SAMPLE_CELL_CHARACTERS)[0] for row in connection.fetchall()]
    return Loaded(count, [(column, type_.partition("(")[0]) for column, type_ in columns], sample, findings)
