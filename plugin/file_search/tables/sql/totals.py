"""Rows that add up other rows, and would count them twice.

A label alone proves nothing: Total is also a company, and Total Recall a film. So such rows leave the table,
for `totals.<table>`, only if their figures are the sums that they claim. Otherwise they stay, and it is said.
"""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding
from file_search.tables.names import LINE_COLUMN, TOTALS
from file_search.tables.sql.columns import LINE, STAGED, STORAGE, counted, matches, some_lines

SET_ASIDE = f"{STORAGE}._set_aside"

_LAST_ROW = f"(SELECT max(rowid) FROM {STAGED})"
_WORD = r"(?:(?:grand|sub|sous)[- ]?)?tota(?:l|ls|ux)"
_BARE_LABEL = rf"(?i)\W*(?:{_WORD}(?: g[ée]n[ée]ral| ht| ttc)?|sum|somme|ensemble|overall|gesamt|summe)\W*"
LABEL = rf"{_BARE_LABEL}|\W*{_WORD}\b.*|.*\b{_WORD}\W*"
HINT = "(?i)tota|sum|somme|ensemble|overall|gesamt"
_MAX_LABEL_BYTES = 80
_MAX_SUBTOTALS = 50


class _Row(NamedTuple):
    id: int
    line: int
    label: str | None
    rows_above: int
    figures: Sequence[float | None]
    above: Sequence[float]
    """For each column of numbers, the sum of the ordinary rows above this one."""


def mark_labelled(connection: DuckDBPyConnection, columns: Sequence[str], hinted: Sequence[str]) -> None:
    """Note in `_labelled` the rows where one of the `hinted` columns says "total", while they are text.

    A label is weak unless it is the bare word, the only text of its row in `columns`, or in the last row.
    """
    connection.execute("CREATE OR REPLACE TEMP TABLE _labelled (_id BIGINT, _label TEXT, _is_weak BOOL)")
    if not hinted:
        return
    words = " + ".join(rf"coalesce(regexp_matches({cell}, '\pL{{4}}'), false)::INT" for cell in columns)
    labels = ", ".join(
        f"CASE WHEN strlen({cell}) <= {_MAX_LABEL_BYTES} AND {matches(LABEL, cell)} THEN {cell} END"
        for cell in hinted
    )
    connection.execute(
        f"""INSERT INTO _labelled SELECT rowid, coalesce({labels}) AS label,
            NOT ({matches(_BARE_LABEL, "label")} OR {words} = 1 OR rowid = {_LAST_ROW})
        FROM {STAGED} WHERE label NOT NULL"""
    )


def set_aside(
    connection: DuckDBPyConnection, name: str, numbers: Sequence[str], texts: Sequence[str], *, may_move: bool
) -> list[Finding]:
    """Move the rows that are proved to be totals. `numbers` and `texts` are the columns of each type."""
    connection.execute(f"CREATE TABLE {SET_ASIDE} AS FROM {STAGED} LIMIT 0")
    if texts:  # A last row with figures and no text at all may be a total too.
        no_text = " AND ".join(f"{column} IS NULL" for column in texts)
        connection.execute(
            f"INSERT INTO _labelled SELECT rowid, NULL, false FROM {STAGED} "
            f"WHERE rowid = {_LAST_ROW} AND {no_text} AND rowid NOT IN (SELECT _id FROM _labelled)"
        )
    if not numbers or not connection.execute("FROM _labelled LIMIT 1").fetchall():
        return []
    rows, end = _rows(connection, numbers)
    proved = _proved(rows, end)
    if len(proved) < sum(bool(row.label) for row in rows):  # Weak labels count only if all are totals.
        connection.execute("DELETE FROM _labelled WHERE _is_weak")
        rows, end = _rows(connection, numbers)
        proved = _proved(rows, end)
    findings, proved = [], proved if may_move else ()
    if proved:
        chosen = f"rowid IN (SELECT unnest({[row.id for row in proved]}))"
        connection.execute(
            f"INSERT INTO {SET_ASIDE} SELECT * REPLACE ({LINE} AS line) FROM {STAGED} WHERE {chosen}"
        )
        connection.execute(f"DELETE FROM {STAGED} WHERE {chosen}")
        message = (
            f"Totals of its other rows were taken out, so that nothing counts twice: {_described(proved)}. "
            f"They are in {TOTALS}.{name}."
        )
        findings.append(Finding("total_row", message))
    connection.execute("DELETE FROM _labelled WHERE _label IS NULL")
    moved = {row.id for row in proved}
    if doubtful := [row for row in rows if row.label and row.id not in moved]:
        message = (
            f"It may hold totals, which a sum would count twice: {_described(doubtful)}. They were kept, as "
            f"that is not sure. If they are totals, leave them out by {LINE_COLUMN}."
        )
        findings.append(Finding("total_row", message))
    return findings


def _rows(connection: DuckDBPyConnection, numbers: Sequence[str]) -> tuple[list[_Row], _Row]:
    """The labelled rows that have figures, and the end of the table as if it were one."""
    figures = [f"{column}::DOUBLE" for column in numbers]
    ordinary = [f"coalesce(sum({figure}) FILTER (_id IS NULL) OVER above, 0)" for figure in figures]
    found = connection.execute(
        f"""SELECT _id, _line_of(line, t.rowid), _label, count(*) FILTER (_id IS NULL) OVER above,
            [{", ".join(figures)}], [{", ".join(ordinary)}]
        FROM {STAGED} AS t LEFT JOIN _labelled ON t.rowid = _id WINDOW above AS (ORDER BY t.rowid)
        QUALIFY _id NOT NULL OR t.rowid = max(t.rowid) OVER () ORDER BY t.rowid"""
    ).fetchall()
    rows = [_Row(*row) for row in found]
    return [row for row in rows if row.id is not None and any(row.figures)], rows[-1]


def _proved(rows: Sequence[_Row], end: _Row) -> Sequence[_Row]:
    """All the labelled rows or none, since one of many may be a sum by chance. A grand total stands alone."""
    start = _Row(-1, 0, None, 0, (), [0] * len(end.above))
    grand = [row for row in rows if end.rows_above > 1 and _adds_up(row, start, end)]
    grand_ids = {row.id for row in grand}
    labelled = [row for row in rows if row.label or row.id in grand_ids]
    for position, row in enumerate(labelled):
        # A subtotal starts after an earlier total, or heads the rows down to the next.
        earlier = [start, *labelled[max(position - _MAX_SUBTOTALS, 0) : position]]
        following = labelled[position + 1] if position + 1 < len(labelled) else end
        if not (
            row.id in grand_ids
            or any(_adds_up(row, one, row) for one in earlier)
            or _adds_up(row, row, following)
        ):
            return grand
    covers_all = any(row.rows_above in (0, end.rows_above) for row in labelled)
    return labelled if covers_all and end.rows_above > max(len(labelled) - 1, 1) else grand


def _adds_up(row: _Row, start: _Row, end: _Row) -> bool:
    """Whether half of a row's figures are the sums from `start` to `end`. The rest may be rates or years."""
    agree = [
        isclose(figure, high - low, rel_tol=1e-9, abs_tol=0.011)
        for figure, low, high in zip(row.figures, start.above, end.above, strict=True)
        if figure
    ]
    return end.rows_above > start.rows_above and 2 * sum(agree) >= len(agree)


def _described(rows: Sequence[_Row]) -> str:
    label = f", such as {rows[0].label!r}" if rows[0].label else ""
    return f"{counted(len(rows), 'row')}{label} ({some_lines([row.line for row in rows], len(rows))})"
