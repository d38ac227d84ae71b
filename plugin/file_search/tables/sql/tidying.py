"""Takes out of a table what is no record: padding, empty rows, a repeated header, the notes under it."""

import re
from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from file_search.tables.sql import sums, totals
from file_search.tables.sql.columns import LINE, MAX_LINES_NAMED, STAGED, Column, counted, literal, some_lines
from file_search.tables.staging import BREAK, PLAIN_TYPES

EXTRA = "extra"
"""The column after the last, which shows the rows that have too many cells."""

_MAX_NOTES = 10
_NOTE = r"^[*#(`]|: |\S+ \S+ \S+ \S+"


def trim(column: Column) -> bool:
    """Make the cells equal to what one would type for them. Returns whether one may label a total."""
    spaced = f"replace(replace(replace({{v}}, '{BREAK}', chr(10)), chr(160), ' '), chr(8239), ' ')"
    # Exports write ="001" to keep Excel from dropping the zeros.
    bare = f"""regexp_replace({spaced}, '^="(.*)"$', '\\1')"""
    tidy = f"nullif(trim(nfc_normalize({bare}), ' \t\n'), '')"
    is_untidy, has_hint = column.aggregate(
        f"bool_or({tidy.replace('{v}', 'v')} IS DISTINCT FROM v), "
        f"bool_or(regexp_matches(v, '{totals.HINT}|{sums.HINT}'))",
        "(SELECT DISTINCT v FROM cells)",
    )
    if is_untidy:
        column.alter("VARCHAR", tidy)
    return bool(has_hint)


def drop_other_rows(connection: DuckDBPyConnection, titles: Mapping[Column, str]) -> list[str]:
    """`titles` is the header as it is written. Returns what a reply must say of those rows."""
    cells = [column.cell for column in titles]
    warnings = [] if any(titles.values()) else ["No header was found, so every row is data."]
    if rows := _rows_where(connection, f"trim({EXTRA}) <> ''"):
        warnings.append(f"It has more cells than columns in {rows}: values there may be misplaced or lost.")
    connection.execute(f"DELETE FROM {STAGED} WHERE {_are_empty([*cells, EXTRA])}")
    named = [_holds(column, text) for column, text in titles.items() if text and text.isprintable()]
    is_header = " AND ".join(named) if len(named) > 1 else "false"
    for condition, warning in (
        (is_header, "Its header comes again in {}, left out."),
        (_is_note(connection, cells), "The notes under it were left out: {}."),
    ):
        if rows := _rows_where(connection, condition):
            connection.execute(f"DELETE FROM {STAGED} WHERE {condition}")
            warnings.append(warning.format(rows))
    return warnings


def has_blank_labels(column: Column) -> bool:
    """Whether a first column names each group on its first row only, as a pivot table does."""
    [(rows, filled, first, first_filled)] = column.connection.execute(
        f"""SELECT count(*), count({column.cell}), min(rowid), min(rowid) FILTER ({column.cell} NOT NULL)
        FROM {STAGED}"""
    ).fetchall()
    return bool(first == first_filled and filled > 1 and 3 * filled <= 2 * rows)


def _is_note(connection: DuckDBPyConnection, cells: Sequence[str]) -> str:
    """A phrase alone in its row is a note, if all such rows are at the end."""
    if len(cells) < 2:
        return "false"
    is_lone = _are_empty(cells[1:])
    [(count, first)] = connection.execute(
        f"SELECT count(*), min(rowid) FROM {STAGED} WHERE {is_lone}"
    ).fetchall()
    if not 0 < count <= _MAX_NOTES or _rows_where(connection, f"rowid > {first} AND NOT ({is_lone})"):
        return "false"
    has_rows_above = _rows_where(connection, f"rowid < {first}")
    return f"{is_lone} AND regexp_matches({cells[0]}::TEXT, '{_NOTE}')" if has_rows_above else "false"


def _holds(column: Column, text: str) -> str:
    if column.plain_type and not re.fullmatch(PLAIN_TYPES[column.plain_type], text, re.ASCII):
        return "false"
    return f"{column.cell} = {literal(text)}"


def _are_empty(cells: Sequence[str]) -> str:
    return " AND ".join(f"{cell} IS NULL" for cell in cells)


def _rows_where(connection: DuckDBPyConnection, condition: str) -> str | None:
    query = f"SELECT count(*), min({LINE}, {MAX_LINES_NAMED}) FROM {STAGED} WHERE {condition}"
    [(count, lines)] = connection.execute(query).fetchall()
    return f"{counted(count, 'row')} ({some_lines(lines, count)})" if count else None
