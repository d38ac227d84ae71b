"""Parts the staged rows as they were judged: records stay, totals go to a table of their own."""

import json
from collections import defaultdict
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding
from file_search.tables.sql.columns import LINE, MAX_LINES_NAMED, STAGED, STORAGE
from file_search.tables.staging import LINES_PER_FILE, MAX_COLUMNS, Roles
from file_search.text.wording import listed, say

SET_ASIDE = f"{STORAGE}._set_aside"
GROUP = "group_label"
LABEL = "total_label"


def prepare(connection: DuckDBPyConnection, roles: Roles) -> None:
    """Before columns get their types, which totals share, leave nothing in them that would be a misfit."""
    if roles.skipped:
        connection.execute(f"DELETE FROM {STAGED} WHERE {_among(roles.skipped)}")
    if roles.groups:
        connection.execute(f"ALTER TABLE {STAGED} ADD {GROUP} VARCHAR")
        connection.execute(
            f"""UPDATE {STAGED} SET {GROUP} = label FROM (
                SELECT t.rowid AS id, g ->> 1 AS label FROM {STAGED} AS t
                ASOF JOIN (SELECT g, g[0]::BIGINT AS start FROM unnest(?::JSON::JSON[]) AS runs(g))
                ON t.rowid >= start
            ) WHERE rowid = id""",
            [json.dumps(roles.groups)],
        )
    labelled = defaultdict(list)
    for row, column in roles.labels:
        labelled[min(column, MAX_COLUMNS - 1)].append(row)
    if labelled:
        connection.execute(f"ALTER TABLE {STAGED} ADD {LABEL} VARCHAR")
    for column, rows in labelled.items():
        connection.execute(f"UPDATE {STAGED} SET {LABEL} = c{column}, c{column} = NULL WHERE {_among(rows)}")


def set_aside(connection: DuckDBPyConnection, roles: Roles) -> list[Finding]:
    connection.execute(f"CREATE TABLE {SET_ASIDE} AS FROM {STAGED} LIMIT 0")
    if roles.totals:
        connection.execute(
            f"""INSERT INTO {SET_ASIDE} SELECT * REPLACE ({LINE} AS line) FROM {STAGED}
            WHERE {_among(roles.totals)} ORDER BY rowid; DELETE FROM {STAGED} WHERE {_among(roles.totals)}"""
        )
    if not roles.doubtful:
        return []
    chosen = _among(roles.doubtful[:MAX_LINES_NAMED])
    lines = connection.execute(
        f"SELECT {LINE} % {LINES_PER_FILE} FROM {STAGED} WHERE {chosen} ORDER BY rowid"
    )
    message = say(
        "It may hold totals, which a sum would count twice. If so, leave them out by _line: {lines}.",
        lines=listed([str(line) for (line,) in lines.fetchall()], len(roles.doubtful)),
    )
    return [Finding("total_row", message)]


def _among(positions: Sequence[int]) -> str:
    return f"rowid IN (SELECT unnest('{list(positions)}'::BIGINT[]))"
