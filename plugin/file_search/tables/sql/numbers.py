"""Numbers as people write them: `1 234,50 €`, `$1,234.50`, `(300)`, `7.5%`.

Amounts become DECIMAL, so that a sum is exact to the cent. Whether `1,234` is a thousand or a fraction is
settled by the other cells of its column. Else it is guessed from the other columns, and said.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from file_search.tables.sql.columns import Column, Reading, counted, literal, matches
from file_search.tables.staging import EXACT, PLAIN_TYPES
from file_search.text.numbers import CODE, CURRENCY, DOLLARS, NEGATIVE, SPACES, WITH_COMMA, WITH_POINT

# Two more places than a value has, since DuckDB rounds a median to the scale of its column.
_DECIMAL = "DECIMAL(38,6)"
PLAIN = {
    "BIGINT": Reading("BIGINT", "TRY_CAST({v} AS BIGINT)", fits_all=True),
    "DECIMAL": Reading(_DECIMAL, "TRY_CAST({v} AS DECIMAL(18,4))", fits_all=True),
}
"""Those of `staging.PLAIN_TYPES`, which take one pass."""
_FEW_VALUES = 100
"""With fewer in a sample, matching each value once is quicker than matching each cell."""

_STORED = rf"{EXACT}-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
NUMBER = f"{WITH_POINT}|{WITH_COMMA}|{_STORED}"

MACROS = rf"""
CREATE MACRO _digits_of(v, comma) AS regexp_replace(
    CASE WHEN comma THEN replace(replace(v, '.', ''), ',', '.') ELSE v END,
    '^[^\d.]+| m[23]$|\D+$|[{SPACES}''’,]', '', 'g');
CREATE MACRO _is_negative(v) AS regexp_matches(v, {literal(NEGATIVE)});
"""


class Survey(NamedTuple):
    """A column's cells, counted by how they can be read."""

    point_only: int
    comma_only: int
    ambiguous: int
    example: str | None
    identifiers: int
    percentages: int
    numbers: int
    currencies: list[str] | None

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        return {mark for mark, count in ((".", self.point_only), (",", self.comma_only)) if count}


def plain_reading(column: Column, sample: Collection[str]) -> Reading | None:
    """The reading of a column that holds nothing but bare numbers."""
    values = "(SELECT DISTINCT v FROM cells)" if len(sample) < _FEW_VALUES else "cells"
    for type_, reading in PLAIN.items():
        pattern = PLAIN_TYPES[type_]
        if (
            all(re.fullmatch(pattern, cell) for cell in sample)
            and column.aggregate(f"bool_and({matches(pattern)})", values)[0]
        ):
            return reading
    return None


def survey(column: Column) -> Survey:
    forms = f"""(
        SELECT v, count(*) AS n, min(line) AS line, {matches(WITH_POINT)} AS point,
            {matches(WITH_COMMA)} AND NOT {matches(DOLLARS)} AS comma,
            point AND comma AND regexp_matches(v, '[.,]') AS ambiguous
        FROM cells GROUP BY v)"""
    counts = f"""
        sum(n * (point AND NOT comma)::INT), sum(n * (comma AND NOT point)::INT), sum(n * ambiguous::INT),
        arg_min(v, line) FILTER (ambiguous), sum(n * {matches(CODE)}::INT),
        sum(n * ((point OR comma) AND contains(v, '%'))::INT),
        sum(n * (point OR comma OR starts_with(v, '{EXACT}'))::INT),
        list(DISTINCT regexp_extract(v, {literal(CURRENCY)}))
            FILTER ((point OR comma) AND regexp_matches(v, {literal(CURRENCY)}))"""
    return Survey(*column.aggregate(counts, forms))


def reading(column: Column, found: Survey, table_marks: set[str], *, expect_comma: bool) -> Reading:
    """`table_marks` are those that any column of the table proves."""
    marks = found.marks or table_marks
    comma = marks == {","} if len(marks) == 1 else expect_comma
    if len(found.marks) == 2:
        comma = found.comma_only > found.point_only
    usual, other = (WITH_COMMA, WITH_POINT) if comma else (WITH_POINT, WITH_COMMA)
    digits = f"""CASE WHEN starts_with({{v}}, '{EXACT}') THEN ltrim({{v}}, '{EXACT}-')
        WHEN {matches(usual, "{v}")} THEN _digits_of({{v}}, {comma})
        WHEN {matches(other, "{v}")} THEN _digits_of({{v}}, {not comma}) END"""
    shift = "2 * contains(v, '%')::INT"
    whole, places, has_exponent = column.aggregate(
        rf"max(len(split_part(d, '.', 1))), max(len(rtrim(split_part(d, '.', 2), '0')) + {shift}), "
        "bool_or(contains(lower(d), 'e'))",
        f"(SELECT v, {digits.replace('{v}', 'v')} AS d FROM (SELECT DISTINCT v FROM cells)) WHERE d NOT NULL",
    )
    if has_exponent or whole is None or places > 4 or whole > (14 if places else 18):
        type_, value = "DOUBLE", f"TRY_CAST({digits} AS DOUBLE)"
    elif places:
        type_, value = _DECIMAL, f"CAST(TRY_CAST({digits} AS DECIMAL(18,4)) AS {_DECIMAL})"
    else:
        type_, value = "BIGINT", f"TRY_CAST({digits} AS BIGINT)"
    value += " * CASE WHEN _is_negative({v}) THEN -1 ELSE 1 END"
    if found.percentages:
        value += " * CASE WHEN contains({v}, '%') THEN 0.01 ELSE 1 END"
    return Reading(type_, value, doubts=_doubts(found, comma, table_marks))


def _doubts(found: Survey, comma: bool, table_marks: set[str]) -> list[str]:
    messages = []
    if len(found.marks) == 2:
        messages.append(
            f"mixes decimal points ({counted(found.point_only, 'cell')}) and decimal commas "
            f"({counted(found.comma_only, 'cell')}). Each cell was read by its own."
        )
    # Beside a column with 11.5, nobody writes a fraction as 8,574.
    is_settled = len(found.marks) == 1 or (table_marks == {"."} and "." not in (found.example or ""))
    if found.example and not is_settled:
        is_fraction = ("," if comma else ".") in found.example
        read, remedy = ("decimal", "multiply") if is_fraction else ("parting thousands", "divide")
        messages.append(
            f"is ambiguous in {counted(found.ambiguous, 'cell')}, such as {found.example!r}. The separator "
            f"was read as {read}: if that is wrong, {remedy} those cells by 1000."
        )
    if found.percentages:
        others = found.numbers - found.percentages
        mixed = f" It has {counted(others, 'number')} with no % sign, left as it is." if others else ""
        messages.append(f"has {counted(found.percentages, 'percentage')}, read as 5% = 0.05.{mixed}")
    if len(found.currencies or ()) > 1:
        currencies = ", ".join(sorted(found.currencies or ()))
        messages.append(f"mixes currencies ({currencies}), which were dropped without conversion.")
    return messages
