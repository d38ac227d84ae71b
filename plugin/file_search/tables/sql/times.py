"""A column of times: of the day (`9:15`, `9h15`, `5:30 PM`), which compare, or durations (`37:30:00`)."""

import re

from file_search.tables.sql.columns import Column, Reading, matches
from file_search.text.dates import TIME
from file_search.text.wording import say

_DURATION_NAME = re.compile(r"(?i)dur[aé]|elapsed|spent|worked|length|hours|temps|heures")


def reading(column: Column) -> Reading:
    is_long, are_short, has_halves, has_two_parts = column.aggregate(
        r"""bool_or(regexp_matches(v, '^(-|\d{3}|[3-9]\d|2[4-9])')),
        avg(regexp_matches(v, '^0?0:')::INT) > 0.5,
        bool_or(v ILIKE '%m'), bool_or(regexp_full_match(v, '\d+:\d\d'))""",
        f"(SELECT DISTINCT v FROM cells) WHERE {matches(TIME)}",
    )
    # Among times, 9h is one too.
    cell = f"""CASE WHEN regexp_full_match({{v}}, '\\d+h') THEN replace({{v}}, 'h', ':00')
        WHEN {matches(TIME, "{v}")} THEN replace(replace(lower({{v}}), 'h', ':'), ' ', '') END"""
    if has_halves:
        formats = ["%I:%M%p", "%I:%M:%S%p", "%H:%M", "%H:%M:%S"]
        return Reading("TIME", f"try_strptime({cell}, {formats})::TIME")
    if not (is_long or are_short or _DURATION_NAME.search(column.name)):
        return Reading("TIME", f"TRY_CAST({cell} AS TIME)")
    doubts = [say("has durations such as 3:45, read as hours and minutes.")] if has_two_parts else []
    return Reading("INTERVAL", f"TRY_CAST({cell} AS INTERVAL)", doubts=doubts)
