"""Takes padding and empty rows out of a staged table."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from file_search.tables.sql.columns import LINE, MAX_LINES_NAMED, STAGED, Column
from file_search.tables.staging import BREAK
from file_search.text.wording import listed, say

EXTRA = "extra"
"""The column after the last, which shows the rows that have too many cells."""


def trim(column: Column) -> None:
    """Make the cells equal to what one would type for them."""
    spaced = f"replace(replace(replace({{v}}, '{BREAK}', chr(10)), chr(160), ' '), chr(8239), ' ')"
    # Exports write ="001" to keep Excel from dropping the zeros.
    bare = f"""regexp_replace({spaced}, '^="(.*)"$', '\\1')"""
    tidy = f"nullif(trim(nfc_normalize({bare}), ' \t\n'), '')"
    differs = f"bool_or({tidy.replace('{v}', 'v')} IS DISTINCT FROM v)"
    if column.aggregate(differs, "(SELECT DISTINCT v FROM cells)")[0]:
        column.alter("VARCHAR", tidy)


def drop_empty_rows(connection: DuckDBPyConnection, columns: Sequence[Column]) -> list[str]:
    """Returns what a reply must say of the rows that are too long."""
    cells = [*(column.cell for column in columns), EXTRA]
    connection.execute(f"DELETE FROM {STAGED} WHERE {' AND '.join(f'{cell} IS NULL' for cell in cells)}")
    [(count, lines)] = connection.execute(
        f"SELECT count(*), min({LINE}, {MAX_LINES_NAMED}) FROM {STAGED} WHERE trim({EXTRA}) <> ''"
    ).fetchall()
    if not count:
        return []
    message = "It has more cells than columns on {count:line|lines} {lines}: values may be misplaced or lost."
    return [say(message, count=count, lines=listed(list(map(str, lines)), count))]


def has_blank_labels(column: Column) -> bool:
    """Whether a first column names each group on its first row only, as a pivot table does."""
    [(rows, filled, first, first_filled)] = column.connection.execute(
        f"""SELECT count(*), count({column.cell}), min(rowid), min(rowid) FILTER ({column.cell} NOT NULL)
        FROM {STAGED}"""
    ).fetchall()
    return bool(first == first_filled and filled > 1 and 3 * filled <= 2 * rows)
