"""Turns staged rows into a table with types, and says what it found on the way.

Columns are `" 0"`, `" 1"`… until the end, so that a file's own names, such as `rowid`, never meet ours.
"""

import os
from collections.abc import Sequence
from functools import partial

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding, Loaded
from file_search.tables.names import LINE_COLUMN, TOTALS, column_names, quoted
from file_search.tables.sql import tidying, totals, types
from file_search.tables.sql.columns import STAGED, Column, literal
from file_search.tables.sql.values import shown_row
from file_search.tables.staging import BREAK, CELL, Layout

_BLOCK_BYTES = 1 << 20
_SAMPLE_ROWS = 3
_SAMPLE_CELL_CHARACTERS = 60
_SURVEYED_ROWS = 200


def load_lines(connection: DuckDBPyConnection, path: str, name: str, files: Sequence[str]) -> Loaded:
    columns = {"position": "INT", "line_number": "BIGINT", "page": "BIGINT", "text": "VARCHAR"}
    connection.execute(
        f"""CREATE TABLE {name} AS SELECT (?::VARCHAR[])[position + 1] AS file, line_number, page,
            coalesce(text, '') AS text FROM {_rows_in(path, columns)}""",
        [files],
    )
    return _described(connection, name, [])


def load_table(connection: DuckDBPyConnection, path: str, name: str, layout: Layout) -> Loaded:
    header = layout.header or [""]
    columns = [Column(connection, f'" {number}"', one) for number, one in enumerate(column_names(header))]
    _read(connection, path, columns, layout)
    warnings = [*layout.warnings, *tidying.drop_other_rows(connection, columns, header)]
    if not any(header):
        warnings.append("No header was found, so every row is data.")
    findings = [Finding("table_layout", warning) for warning in warnings]
    columns = tidying.drop_empty_columns(columns, header)
    [(last_row,)] = connection.execute(f"SELECT coalesce(max(rowid), 0) FROM {STAGED}").fetchall()

    samples = _samples(connection, columns, last_row)
    plain = types.plain_readings(samples)
    totals.mark_labelled(connection, [one.cell for one in columns if one not in plain.readings], last_row)
    typed = types.convert(samples, plain, decimal_comma=layout.decimal_comma)
    numbers = [column.cell for column in typed.numbers]
    others = [column.cell for column in columns if column.cell not in numbers]
    findings += totals.set_aside(connection, name, numbers, others, last_row) + typed.findings

    renames = [f"RENAME {column.cell} TO {quoted(column.name)}" for column in (*columns, *typed.copies)]
    for table in (STAGED, f"{TOTALS}.{STAGED}"):
        changes = [*renames, f"RENAME TO {quoted(name)}"]
        connection.execute(";".join(f"ALTER TABLE {table} {change}" for change in changes))
    return _described(connection, name, findings)


def _rows_in(path: str, columns: dict[str, str]) -> str:
    with open(path, "rb") as stream:  # DuckDB must be told of a row of megabytes, such as minified JSON.
        has_long_row = any(b"\n" not in block for block in iter(partial(stream.read, _BLOCK_BYTES), b""))
    size = 2 * _BLOCK_BYTES + has_long_row * os.path.getsize(path)
    return f"""read_csv({literal(path)}, columns = {columns}, delim = '{CELL}', new_line = '\\n', quote = '',
        escape = '', header = false, auto_detect = false, null_padding = true, strict_mode = false,
        max_line_size = {size}, buffer_size = {size + 2 * _BLOCK_BYTES})"""


def _read(connection: DuckDBPyConnection, path: str, columns: Sequence[Column], layout: Layout) -> None:
    raw = [f"c{number}" for number in range(len(columns) + 1)]
    cells = []
    for source, name in zip(raw, [*(column.cell for column in columns), tidying.EXTRA], strict=True):
        text = f"replace({source}, '{BREAK}', chr(10))" if layout.has_breaks else source
        # Trimming every cell would take a third of the load, so it is kept for those that need it.
        is_padded = f"{source} < '!' OR suffix({source}, ' ') OR suffix({source}, '\u00a0')"
        cells.append(
            f"CASE WHEN {is_padded} THEN nullif(trim({text}, ' \t\n\u00a0'), '') ELSE {text} END AS {name}"
        )
    rows = _rows_in(path, {"line": "BIGINT"} | dict.fromkeys(raw, "VARCHAR"))
    connection.execute(
        f"""CREATE TABLE {STAGED} AS SELECT {", ".join(cells)}, line AS {LINE_COLUMN} FROM {rows};
        UPDATE {STAGED} SET {LINE_COLUMN} = rowid + {layout.first_line} WHERE {LINE_COLUMN} IS NULL"""
    )


def _samples(connection: DuckDBPyConnection, columns: Sequence[Column], last_row: int) -> types.Samples:
    """Values from all over each column, and its first ones if it is mostly empty."""
    step = (last_row // _SURVEYED_ROWS) | 1
    rows = connection.execute(f"FROM {STAGED} WHERE rowid % {step} = 0").fetchall()
    samples = {}
    for position, column in enumerate(columns):
        cells = [row[position] for row in rows if row[position] is not None]
        if step > 1 and len(cells) < _SURVEYED_ROWS // 2:
            cells += column.aggregate("list(v)", f"(FROM cells LIMIT {_SURVEYED_ROWS})")[0] or []
        samples[column] = set(cells)
    return samples


def _described(connection: DuckDBPyConnection, name: str, findings: list[Finding]) -> Loaded:
    [(count,)] = connection.execute(f"SELECT count(*) FROM {quoted(name)}").fetchall()
    first = connection.execute(f"FROM {quoted(name)} LIMIT {_SAMPLE_ROWS}")
    columns = [(column[0], str(column[1]).partition("(")[0]) for column in first.description]
    sample = [shown_row(row, _SAMPLE_CELL_CHARACTERS)[0] for row in first.fetchall()]
    return Loaded(count, columns, sample, findings)
