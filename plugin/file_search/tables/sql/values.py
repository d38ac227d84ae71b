"""DuckDB's values as JSON. A number that a JavaScript reader would round goes as text."""

import json
import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection

_MAX_SAFE_INTEGER = 2**53
# Python would count an interval's months as 30 days, drop nanoseconds, and need a database of time zones.
_READ_AS_TEXT = re.compile(r"""\b(?:INTERVAL|TIME(?:STAMP)?(?: WITH TIME ZONE|_NS))\b(?!["'])""")


def execute(cursor: DuckDBPyConnection, sql: str) -> list[tuple[str, str]]:
    """Run a query, whose rows are then fetched from `cursor`. Returns its columns' names and types."""
    columns = [(column[0], str(column[1])) for column in cursor.execute(sql).description]
    if any(_READ_AS_TEXT.search(type_) for _, type_ in columns):  # Seldom, so it may run twice.
        casts = (f"#{at}::{_READ_AS_TEXT.sub('VARCHAR', type_)}" for at, (_, type_) in enumerate(columns, 1))
        cursor.execute(f"SELECT {', '.join(casts)} FROM query(?)", [sql])
    return columns


def shown_row(row: Iterable[Any], max_characters: int) -> tuple[list[Any], int]:
    """The row, and how many of its cells were too long and end in an ellipsis."""
    cells, shortened = [], 0
    for cell in map(_shown, row):
        text = json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
        is_long = isinstance(text, str) and len(text) > max_characters
        cells.append(text[:max_characters] + "…" if is_long else cell)
        shortened += is_long
    return cells, shortened


def _shown(value: Any) -> Any:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _MAX_SAFE_INTEGER else str(value)
    if isinstance(value, Decimal):
        if value == int(value):
            return _shown(int(value))
        return float(value) if Decimal(repr(float(value))) == value else f"{value:f}".rstrip("0")
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value)
        # The error in 0.1 + 0.2 is hidden, as spreadsheets do. A value that needs all its digits keeps them.
        return rounded if (rounded := float(f"{value:.15g}")) == float(f"{value:.13g}") else value
    if isinstance(value, list | tuple):
        return list(map(_shown, value))
    if isinstance(value, dict):
        return {str(key): _shown(item) for key, item in value.items()}
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
