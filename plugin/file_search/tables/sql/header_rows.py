"""A header's second row, which came as the first record: units, or the years under each name."""

from collections.abc import Sequence
from decimal import Decimal

from duckdb import DuckDBPyConnection

from file_search.extract.model.headers import joined_tiers, second_tier
from file_search.tables.sql.columns import LINE, STAGED

_ROWS_COMPARED = 20


def take_second(
    connection: DuckDBPyConnection, cells: Sequence[str], header: Sequence[str]
) -> tuple[Sequence[str], list[str]]:
    """The whole header, and what a reply must say of it."""
    found = connection.execute(
        f"SELECT rowid, {LINE}, {', '.join(cells)} FROM {STAGED} LIMIT {_ROWS_COMPARED}"
    ).fetchall()
    rows = [list(map(_written, row[2:])) for row in found]
    kind = second_tier(header, rows[0], rows[1:]) if rows and any(header) else None
    if not kind:
        return header, []
    position, line = found[0][:2]
    connection.execute(f"DELETE FROM {STAGED} WHERE rowid = {position}")
    if kind == "units":
        units = (unit.strip("()[]-") for unit in rows[0])
        names = [f"{name} ({unit})" if unit else name for name, unit in zip(header, units, strict=True)]
    else:
        names = joined_tiers(header, rows[0])
    return names, [f"Line {line} was read as the second row of its header."]


def _written(cell: object) -> str:
    """A column may have its type already, and a year above amounts is then 2024.000000."""
    if isinstance(cell, Decimal):
        return f"{cell.normalize():f}"
    return "" if cell is None else str(cell).strip()
