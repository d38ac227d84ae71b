"""DuckDB's values as JSON."""

import datetime
import json
import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any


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
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):  # Fifteen digits hide the error in 0.1 + 0.2, as spreadsheets do.
        return float(f"{value:.15g}") if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return list(map(_shown, value))
    if isinstance(value, dict):
        return {str(key): _shown(item) for key, item in value.items()}
    if isinstance(value, datetime.timedelta) and value.days < 0:
        return f"-{-value}"
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
