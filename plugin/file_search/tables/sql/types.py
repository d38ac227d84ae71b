"""Gives each column of text its type, judging by all its cells and not by a sample.

A sample only spares the work of trying numbers or dates on a column that shows none. A cell that does not fit
becomes NULL, is counted, and keeps its text in a column beside the others.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from file_search.tables.answers import Finding
from file_search.tables.names import distinct, quoted
from file_search.tables.sql import dates, numbers
from file_search.tables.sql.columns import Column, Reading, counted, matches
from file_search.tables.sql.totals import LABEL
from file_search.tables.staging import EXACT
from file_search.text.dates import DATE
from file_search.text.numbers import MISSING

Samples = Mapping[Column, Collection[str]]

_PLAIN = numbers.PLAIN | dates.PLAIN
_OTHERS = {
    r"(?i)true|false|vrai|faux": Reading("BOOLEAN", "lower({v}) IN ('true', 'vrai')"),
    r"\d{1,5}:[0-5]\d:[0-5]\d(\.\d+)?": Reading("INTERVAL", "TRY_CAST({v} AS INTERVAL)"),
}
_KINDS = {"DATE": "dates", "TIMESTAMP": "dates", "INTERVAL": "times", "BOOLEAN": "true or false"}
_MAX_EXAMPLE_CHARACTERS = 40
_MAX_VALUE_CHARACTERS = 60


class Plain(NamedTuple):
    readings: dict[Column, Reading]
    marks: set[str]
    """The decimal marks that they prove."""


class _Fit(NamedTuple):
    """How a column's cells take a reading, with the first that is missing and the first that does not fit."""

    fitting: int = 1
    missing: int = 0
    marker: str | None = None
    misfits: int = 0
    misfit: str | None = None
    line: int | None = None


class Typed(NamedTuple):
    numbers: list[Column]
    copies: list[Column]
    """The columns that were added to keep the text of others."""
    findings: list[Finding]


def plain_readings(samples: Samples) -> Plain:
    """The columns of bare numbers or ISO dates. Most are, and need no closer look."""
    readings = {}
    for column, sample in samples.items():
        if column.plain_type:
            readings[column] = _PLAIN[column.plain_type]
        elif sample and (
            found := numbers.plain_reading(column, sample) or dates.plain_reading(column, sample)
        ):
            readings[column] = found
    return Plain(readings, {"."} if _PLAIN["DECIMAL"] in readings.values() else set())


def as_loaded(cell: str, plain_type: str | None) -> str:
    """What to select from the staged rows for a column."""
    if not plain_type:
        return cell
    reading = _PLAIN[plain_type]
    return f"CAST({reading.expression.replace('{v}', cell)} AS {reading.type}) AS {cell}"


def convert(samples: Samples, plain: Plain, *, decimal_comma: bool) -> Typed:
    """Give every column its type, in place."""
    readings = dict(plain.readings)
    rest = {column: sample for column, sample in samples.items() if column not in readings}
    surveys = {column: numbers.survey(column) for column in rest if _shows(numbers.NUMBER, rest[column])}
    marks = plain.marks.union(*(survey.marks for survey in surveys.values()))
    for column, sample in rest.items():
        # "about 12.50" has the form of a date.
        if _shows(DATE, sample) and _share(DATE, sample) >= _share(numbers.NUMBER, sample):
            readings[column] = dates.reading(column, expect_day_first=decimal_comma or marks == {","})
        elif column in surveys and not surveys[column].identifiers:
            readings[column] = numbers.reading(column, surveys[column], marks, expect_comma=decimal_comma)
        for pattern, other in _OTHERS.items():
            if _shows(pattern, sample):
                expression = f"CASE WHEN {matches(pattern, '{v}')} THEN {other.expression} END"
                readings.setdefault(column, Reading(other.type, expression))
    typed = Typed([], [], [])
    for column in samples:
        if column not in readings or not _apply(column, readings[column], samples, typed):
            _keep_as_text(column)
    return typed


def _shows(pattern: str, sample: Collection[str]) -> bool:
    """Whether a fifth of the values fit, which is worth a look at all of them."""
    return _share(pattern, sample) >= 0.2


def _share(pattern: str, sample: Collection[str]) -> float:
    values = [cell[:_MAX_VALUE_CHARACTERS] for cell in sample if not re.fullmatch(MISSING, cell)]
    return sum(bool(re.fullmatch(pattern, value)) for value in values) / max(len(values), 1)


def _apply(column: Column, reading: Reading, columns: Collection[Column], typed: Typed) -> bool:
    """Convert a column if most of its cells fit, and note the outcome in `typed`."""
    fit = _Fit() if reading.fits_all else _count_fits(column, reading)
    kind = _KINDS.get(reading.type, "numbers")
    example = f"{(fit.misfit or '').lstrip(EXACT)[:_MAX_EXAMPLE_CHARACTERS]!r} on line {fit.line}"
    messages = []
    if fit.fitting <= fit.misfits:
        message = f"is text: {fit.fitting:,} of its cells are {kind}, but not {example}."
        typed.findings.extend([Finding("misfit_values", message, column.name)] if fit.fitting else [])
        return False
    if fit.missing:
        messages.append(f"has {counted(fit.missing, 'cell')} such as {fit.marker!r}, read as NULL.")
    if fit.misfits:
        names = [one.name for one in (*columns, *typed.copies)]
        typed.copies.append(column.copied(distinct([*names, f"{column.name}_text"])[-1]))
        messages.append(
            f"holds {kind}, but for {counted(fit.misfits, 'cell')} such as {example}, read as NULL and so "
            f"left out of sums. The column {quoted(typed.copies[-1].name)} has every cell as written."
        )
    if not column.plain_type:
        column.alter(reading.type, reading.expression)
    doubts = [*reading.doubts, *(dates.serial_doubts(column) if kind == "numbers" else ())]
    if kind == "numbers":
        typed.numbers.append(column)
    typed.findings.extend(Finding("ambiguous_values", message, column.name) for message in doubts)
    typed.findings.extend(Finding("misfit_values", message, column.name) for message in messages)
    return True


def _count_fits(column: Column, reading: Reading) -> _Fit:
    is_label = f"{matches(LABEL)} AND id IN (SELECT _id FROM _labelled)"
    value = reading.expression.replace("{v}", "v")
    forms = f"""(
        SELECT v, count(*) AS n, min(line) AS line, ({value}) NOT NULL AS fits, {matches(MISSING)} AS missing,
            NOT (fits OR missing) AS misfit
        FROM cells WHERE NOT ({is_label}) GROUP BY v)"""
    counts = """coalesce(sum(n) FILTER (fits), 0), sum(n) FILTER (missing), arg_min(v, line) FILTER (missing),
        coalesce(sum(n) FILTER (misfit), 0), arg_min(v, line) FILTER (misfit), min(line) FILTER (misfit)"""
    return _Fit(*column.aggregate(counts, forms))


def _keep_as_text(column: Column) -> None:
    if column.aggregate("count(*)", f"cells WHERE v >= '{EXACT}' AND v < ' '")[0]:  # Seldom needs a scan.
        column.alter("VARCHAR", f"ltrim({{v}}, '{EXACT}')")
