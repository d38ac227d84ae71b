"""Dates as people write them: `2024-03-17`, `17/03/24 14:05`, `Mar 17, 2024`, `1er août 2024`.

Whether `03/04/2024` has its day or its month first is settled by the other cells of its column, else it is
guessed and said.
"""

import re
from collections.abc import Collection

from file_search.tables.sql.columns import Column, Reading, literal, matches
from file_search.text.dates import DATE, LIKELY_DATE, MONTHS
from file_search.text.wording import say

_ISO_DAY = r"\d{4}-\d\d-\d\d"
_ISO_MOMENT = _ISO_DAY + r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?"
_ISO = {"DATE": _ISO_DAY, "TIMESTAMP": _ISO_MOMENT}
PLAIN = {type_: Reading(type_, f"TRY_CAST({{v}} AS {type_})") for type_ in _ISO}

_PARTS = "['a', 'b', 'c', 'hour', 'minute', 'second', 'half', 'zone', 'zone_minute']"

_MACROS = f"""
CREATE OR REPLACE MACRO _date_parts(v) AS CASE WHEN {matches(LIKELY_DATE)}
    THEN regexp_extract(lower(v), {literal(f"^{DATE}$")}, {_PARTS}) END;
CREATE OR REPLACE MACRO _month(part) AS coalesce(TRY_CAST(part AS INT),
    {list(MONTHS.values())}[list_position({list(MONTHS)}, strip_accents(part))]);
CREATE OR REPLACE MACRO _year(part) AS CASE len(part) WHEN 4 THEN part
    WHEN 2 THEN CASE WHEN part < '69' THEN '20' ELSE '19' END || part END;
CREATE OR REPLACE MACRO _day(y, m, d) AS TRY_CAST(_year(y) || '-' || _month(m) || '-' || d AS DATE);
CREATE OR REPLACE MACRO _day_of(p, day_first) AS CASE
    WHEN regexp_full_match(p.a, '\\d{{4}}') THEN _day(p.a, p.b, p.c)
    WHEN p.b >= 'a' OR (day_first AND p.a < 'a') THEN _day(p.c, p.b, p.a)
    ELSE _day(p.c, p.a, p.b) END;
CREATE OR REPLACE MACRO _or_zero(part) AS coalesce(TRY_CAST(part AS DOUBLE), 0);
CREATE OR REPLACE MACRO _time_of(p) AS to_seconds(
    3600 * CASE p.half WHEN 'am' THEN _or_zero(p.hour) % 12 WHEN 'pm' THEN _or_zero(p.hour) % 12 + 12
        ELSE _or_zero(p.hour) END
    + 60 * _or_zero(p.minute) + _or_zero(p.second)
    - 3600 * _or_zero(p.zone) - 60 * _or_zero(p.zone[1] || p.zone_minute));
"""


def plain_reading(column: Column, sample: Collection[str]) -> Reading | None:
    """The reading of a column that holds nothing but ISO dates, which takes one pass."""
    for type_, pattern in _ISO.items():
        all_fit = f"bool_and({matches(pattern)} AND TRY_CAST(v AS {type_}) NOT NULL)"
        values = "(SELECT DISTINCT v FROM cells)" if type_ == "DATE" else "cells"  # Days repeat.
        if all(re.fullmatch(pattern, cell) for cell in sample) and column.aggregate(all_fit, values)[0]:
            return PLAIN[type_]
    return None


def reading(column: Column, *, expect_day_first: bool) -> Reading:
    column.rows.connection.execute(_MACROS)
    forms = """(
        SELECT v, n, line, p, _day_of(p, true) AS early, _day_of(p, false) AS late FROM (
            SELECT v, count(*) AS n, min(line) AS line, _date_parts(v) AS p FROM cells GROUP BY v))"""
    day_first, month_first, ambiguous, example, has_time, zoned, short_years = column.aggregate(
        """coalesce(sum(n) FILTER (early NOT NULL AND late IS NULL), 0),
        coalesce(sum(n) FILTER (late NOT NULL AND early IS NULL), 0),
        sum(n) FILTER (early <> late), arg_min(v, line) FILTER (early <> late), bool_or(p.hour <> ''),
        sum(n) FILTER (_or_zero(p.zone) <> 0), sum(n) FILTER (len(p.c) = 2 AND len(p.a) <> 4)""",
        forms,
    )
    messages: list[str] = []
    if day_first or month_first:
        is_day_first = day_first >= month_first
    else:
        is_day_first = expect_day_first or "/" not in (example or "")
    if day_first and month_first:
        message = say(
            "mixes day-first dates ({days:,}) and month-first ones ({months:,}).",
            days=day_first,
            months=month_first,
        )
        messages.append(message)
    if ambiguous and bool(day_first) == bool(month_first):
        message = say(
            "is ambiguous in {count:,} {count:date|dates}, such as {example!r}, read with {order}. If that "
            "is wrong, use make_date(year(d), day(d), month(d)) where day(d) <= 12.",
            count=ambiguous,
            example=example,
            order=say("the day first") if is_day_first else say("the month first"),
        )
        messages.append(message)
    if zoned:
        messages.append(
            say("has {count:,} {count:time|times} with an offset, converted to UTC.", count=zoned)
        )
    if short_years:
        message = say("has {count:,} two-digit {count:year|years}, read as 1969 to 2068.", count=short_years)
        messages.append(message)
    day = f"coalesce(_day_of(p, {is_day_first}), _day_of(p, {not is_day_first}))"
    # The lambda names the parts, so that the pattern runs once for a cell.
    value = f"list_transform([_date_parts({{v}})], lambda p: {day}{' + _time_of(p)' * bool(has_time)})[1]"
    return Reading("TIMESTAMP" if has_time else "DATE", value, doubts=messages)


def serial_doubts(column: Column) -> list[str]:
    """For a column of numbers: a spreadsheet that has lost a date's format shows a count of days."""
    if not re.search(r"(?i)(?<![a-z])date", column.name):
        return []
    count, are_days = column.aggregate("count(*), bool_and(v BETWEEN 20000 AND 60000)")
    message = say(
        "has {count:,} {count:number|numbers} that may be Excel dates: DATE '1899-12-30' + floor(n)::INT.",
        count=count,
    )
    return [message] if are_days else []
