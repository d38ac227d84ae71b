"""Rows that seem to add up others, though no label says "total": a subtotal, "Net income", "All regions".

Only arithmetic shows them, and a figure can be a sum by chance. So they stay in the table, and a notice names
them where chance is a poor explanation.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from math import gcd, lgamma, log
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding
from file_search.tables.names import LINE_COLUMN, quoted
from file_search.tables.sql.columns import LINE, STAGED, Column, counted, matches, some_lines

HINT = (
    "(?i)^(all|both|tou[st]|world|monde|france|average|mean|moyenne|dont|of which)|balance|solde"
    r"|^\W*(gross|operating|net|ebit|marge|r.sultat)"
)
"""A column with no such cell has neither of the labels below."""

_EVERYTHING = r"(?i)(?:all|both|tous|toutes)(?: [^\W\d]+){0,2}|world|monde|france enti[eè]re"
_NO_RECORD = (
    r"(?i)\W*(?:average|mean|moyenne|(?:dont|of which)\b.*|(?:opening|closing|beginning|ending) balance\b.*"
    r"|balance (?:brought|carried) forward|(?:ancien|nouveau) solde\b.*|"
    r"solde (?:au|initial|final|pr.c.dent)\b.*|"
    r"(?:gross|operating|net) (?:profit|income|loss|earnings|margin|pay)\b.*|ebit(?:da)?|"
    r"marge (?:brute|commerciale)|r.sultat (?:net|d.exploitation|courant)\b.*|net . payer)"
)
_FIRST_ROWS = 2_000
"""A table with subtotals has some among these."""
_SMALL_TABLE_ROWS = 50_000
"""In a larger one, only the columns with a HINT are grouped: each takes a pass over the rows."""
_MAX_COLUMNS = 12
_MAX_CHANCE = 0.05
_ROUNDING = 1e-4
_MAX_LINES_LISTED = 40


class _Subtotals(NamedTuple):
    positions: tuple[int, ...]
    log_chance: float
    """That one given row is such a sum by accident."""


def findings(
    connection: DuckDBPyConnection,
    numbers: Sequence[Column],
    texts: Sequence[Column],
    hinted: Collection[str],
) -> list[Finding]:
    """`hinted` has the cells of the columns that show a HINT."""
    if not numbers:
        return []
    numbers = numbers[-_MAX_COLUMNS:]  # Keys come first, and amounts last.
    # Rows labelled as totals have a notice of their own.
    rows = f"(SELECT *, {LINE} AS at_line FROM {STAGED} WHERE rowid NOT IN (SELECT _id FROM _labelled))"
    [(count,)] = connection.execute(f"SELECT count(*) FROM {STAGED}").fetchall()
    grouped = [one for one in texts[:_MAX_COLUMNS] if count <= _SMALL_TABLE_ROWS or one.cell in hinted]
    messages = [_subtotals(connection, rows, numbers) or _last_is_sum(connection, rows, numbers)]
    if not messages[0]:
        messages += [_group_of_all(connection, rows, numbers, one) for one in grouped]
    messages += [_other_figures(one) for one in texts if one.cell in hinted]
    return [Finding("total_row", message) for message in messages if message]


def _subtotals(connection: DuckDBPyConnection, rows: str, numbers: Sequence[Column]) -> str | None:
    """Rows that each equal a run of rows just above, or just below, in one column or more."""
    figures = ", ".join(f"coalesce(TRY_CAST({one.cell}::DOUBLE * 10000 AS BIGINT), 0)" for one in numbers)
    first = connection.execute(f"SELECT at_line, {figures} FROM {rows} LIMIT {_FIRST_ROWS}").fetchall()
    for ordered in (first, first[::-1]) if first else ():
        lines, *columns = zip(*ordered, strict=True)
        chances: dict[tuple[int, ...], float] = {}
        for found in filter(None, map(_sums_of_runs, dict.fromkeys(columns))):
            chances[found.positions] = chances.get(found.positions, 0) + found.log_chance
        for positions in sorted(chances, key=len, reverse=True):
            # Poisson's chance of that many, where only the rows past the second can be sums.
            expected = log((len(lines) - 2) * len(columns)) + chances[positions]
            if len(positions) * expected - lgamma(len(positions) + 1) < log(_MAX_CHANCE):
                return _named(sorted(lines[at] for at in positions), is_all=len(first) < _FIRST_ROWS)
    return None


def _sums_of_runs(values: Sequence[int]) -> _Subtotals | None:
    """The values that are the sum of the two or more before them, such sums aside, if they cover most."""
    running, parts, covered = 0, 0, set[int]()
    starts = {0: 0}
    """For each running sum, how many parts it took."""
    closed = 0
    """How many parts came before the last sum."""
    positions: list[int] = []
    for position, value in enumerate(values):
        start = starts.get(running - value, parts)
        # A group of one row has a subtotal too.
        if value and (parts - start > 1 or (positions and closed == start == parts - 1)):
            positions.append(position)
            covered.update(range(start, parts))
            closed = parts
        elif value:
            running, parts = running + value, parts + 1
            starts[running] = parts
    if not positions or 2 * len(covered) < parts:
        return None
    # Running sums are a typical value apart, and fall on multiples of the unit. With debits among credits
    # they come back over the same ground.
    sizes = sorted(abs(value) for value in values if value)
    passes = parts**0.5 if min(values) < 0 < max(values) else 1
    return _Subtotals(tuple(positions), min(log(passes * gcd(*values) / sizes[len(sizes) // 2]), 0))


def _last_is_sum(connection: DuckDBPyConnection, rows: str, numbers: Sequence[Column]) -> str | None:
    """A first or last row that is the sum of all the others, however many they are."""
    sums = ", ".join(f"sum({one.cell})::DOUBLE" for one in numbers)
    cells = ", ".join(f"{one.cell}::DOUBLE" for one in numbers)
    [(count, *wholes)] = connection.execute(f"SELECT count(*), {sums} FROM {rows}").fetchall()
    ends = connection.execute(
        f"""SELECT {LINE}, {cells} FROM {STAGED} WHERE rowid NOT IN (SELECT _id FROM _labelled)
        AND rowid IN ((SELECT min(rowid) FROM {STAGED}), (SELECT max(rowid) FROM {STAGED}))"""
    ).fetchall()
    for line, *figures in ends if count > 3 else ():
        if any(map(_is_half, figures, wholes)):
            return _named([line], is_all=True)
    return None


def _is_half(part: float | None, whole: float | None) -> bool:
    """A figure of one digit is so too often by chance."""
    return bool(part and whole and abs(part) >= 10 and abs(whole - 2 * part) <= _ROUNDING * abs(part))


def _named(lines: Sequence[int], *, is_all: bool) -> str:
    listed = ", ".join(map(str, lines[:_MAX_LINES_LISTED]))
    remedy = f"add {LINE_COLUMN} NOT IN ({listed})"
    if len(lines) > _MAX_LINES_LISTED or not is_all:
        remedy = f"see what sets them apart, at {some_lines(lines, len(lines))}"
    return (
        f"It may hold totals, which a sum would count twice: {'' if is_all else 'at least '}"
        f"{counted(len(lines), 'row')} whose figures add up other rows. To leave them out, {remedy}."
    )


def _group_of_all(
    connection: DuckDBPyConnection, rows: str, numbers: Sequence[Column], column: Column
) -> str | None:
    """One value whose rows stand for all the others, as "Both sexes" does beside "Men" and "Women"."""
    sums = ", ".join(f"sum({one.cell})::DOUBLE AS {one.cell}" for one in numbers)
    tops = ", ".join(
        f"arg_max_null(label, {one.cell}), max({one.cell}), sum({one.cell}), count({one.cell})"
        for one in numbers
    )
    [found] = connection.execute(
        f"SELECT {tops} FROM (SELECT {column.cell}::TEXT AS label, {sums} FROM {rows} GROUP BY 1)"
    ).fetchall()
    for label, top, whole, groups in _in_fours(found):
        # Round figures, such as shares of 50, 30 and 20, or one for each row, are often half of their sum.
        is_precise = top and len(f"{top:.4f}".replace(".", "").strip("-0")) > 2
        if groups > 2 and ((is_precise and _is_half(top, whole)) or re.fullmatch(_EVERYTHING, label or "")):
            value = "empty" if label is None else repr(label[:60])
            return (
                f"It may hold totals, which a sum would count twice: the rows where {quoted(column.name)} is "
                f"{value} seem to include the others. Take either those or the others."
            )
    return None


def _in_fours(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (values[start : start + 4] for start in range(0, len(values), 4))


def _other_figures(column: Column) -> str | None:
    count, label, lines = column.aggregate(
        f"count(*), arg_min(v, line), min(line, {_MAX_LINES_LISTED})",
        f"cells WHERE {matches(_NO_RECORD, 'v::TEXT')}",
    )
    if not 0 < count <= _MAX_LINES_LISTED or 2 * count > column.aggregate("count(*)")[0]:
        return None  # So many are a category, such as the rating "Average".
    return (
        f"It may hold averages, balances, results or parts of other rows, which do not belong in a sum: "
        f"{counted(count, 'row')}, such as {label[:60]!r} ({some_lines(lines, count)})."
    )
