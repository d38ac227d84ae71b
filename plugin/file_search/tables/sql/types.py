"""Gives each column of text its type, judging by all its cells and not by a sample.

A sample only spares the work of trying numbers or dates on a column that shows none. A cell that does not fit
becomes NULL, is counted, and keeps its text in a column beside the others.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from file_search.tables.answers import Finding
from file_search.tables.names import distinct, quoted
from file_search.tables.sql import dates, numbers, times
from file_search.tables.sql.columns import Column, Form, Reading, matches
from file_search.tables.staging import BREAK, EXACT
from file_search.text.dates import DATE, TIME
from file_search.text.numbers import MAX_CHARACTERS, MISSING, is_currency, is_missing
from file_search.text.wording import Message, say

_AMOUNTS = Reading(numbers.DECIMAL, "TRY_CAST({v} AS DECIMAL(18,4))")
_PLAIN = dates.PLAIN | {
    "BIGINT": Reading("BIGINT", "TRY_CAST({v} AS BIGINT)"),
    "CENTS": _AMOUNTS,
    "DECIMAL": _AMOUNTS,
}
"""Those of `staging.PLAIN_TYPES`, which take one pass."""
_TIDY = rf"[!-<>-~À-ÿ{EXACT}](?:[ -~À-ÿ]*[!-~À-ÿ])?"
"""Most cells, which tidying would leave as they are."""
_BOOLEAN = r"(?i)true|false|vrai|faux"
_AS_BOOLEAN = Reading(
    "BOOLEAN", f"CASE WHEN {matches(_BOOLEAN, '{v}')} THEN lower({{v}}) IN ('true', 'vrai') END"
)
_NUMBERS, _DATES, _TIMES = say("numbers"), say("dates"), say("times")
_KINDS = {
    "DATE": _DATES,
    "TIMESTAMP": _DATES,
    "TIME": _TIMES,
    "INTERVAL": _TIMES,
    "BOOLEAN": say("true or false"),
}
_MAX_EXAMPLE_CHARACTERS = 40
_MAX_UNITS_NAMED = 8
_SAMPLE_ROWS = 200
_MIN_SHARE = 0.2
"""If this share of a sample fits a type, all the cells are worth a look."""


class Typed(NamedTuple):
    numbers: list[Column]
    copies: list[Column]
    """The columns that were added to keep the text or the units of others."""
    findings: list[Finding]


class _Proposal(NamedTuple):
    reading: Reading
    fitting: int = 1
    """How many cells it reads."""
    others: Sequence[Form] = ()
    units: Sequence[str] = ()


def as_loaded(cell: str, plain_type: str | None) -> str:
    """What to select from the staged rows: a plain value, or the text that one would type for a cell."""
    if plain_type == "TEXT":
        return cell
    if plain_type:
        reading = _PLAIN[plain_type]
        return f"CAST({reading.expression.replace('{v}', cell)} AS {reading.type}) AS {cell}"
    spaced = f"translate({cell}, '{BREAK}\xa0\u202f', '\n  ')"
    # Exports write ="001" to keep Excel from dropping the zeros.
    tidy = f"""nullif(trim(nfc_normalize(regexp_replace({spaced}, '^="(.*)"$', '\\1')), ' \t\n'), '')"""
    return f"CASE WHEN {matches(_TIDY, cell)} THEN {cell} ELSE {tidy} END AS {cell}"


def convert(columns: Sequence[Column], rows: int, *, decimal_comma: bool, has_stored: bool) -> Typed:
    """Give every column its type, in place. With `has_stored`, cells may be marked EXACT."""
    samples = dict(_samples([column for column in columns if not column.plain_type], rows))
    patterns = {column: _likeliest(sample) for column, sample in samples.items()}
    forms = _forms([column for column, pattern in patterns.items() if pattern == numbers.NUMBER])
    parsed = {column: {form: numbers.parse(form) for form in forms[column]} for column in forms}
    found = {column: list(filter(None, parsed[column].values())) for column in forms}
    marks = {"." for column in columns if column.plain_type in ("CENTS", "DECIMAL")}
    marks.update(*map(numbers.proven_marks, found.values()))
    typed, texts = Typed([], [], []), []
    for column in columns:
        pattern, proposal = patterns.get(column), None
        if column.plain_type:
            proposal = _Proposal(_PLAIN[column.plain_type])
        elif column in forms:
            others = [form for form, number in parsed[column].items() if not number]
            if found[column] and not numbers.are_codes(column, found[column], others):
                reading = numbers.reading(found[column], others, marks, expect_comma=decimal_comma)
                fitting = sum(number.form.cells for number in found[column])
                proposal = _Proposal(reading, fitting, others, numbers.units(found[column]))
        elif pattern == DATE and (iso := dates.plain_reading(column, samples[column])):
            proposal = _Proposal(iso)
        elif pattern == DATE:
            proposal = _tried(column, dates.reading(column, expect_day_first=decimal_comma or marks == {","}))
        elif pattern:
            proposal = _tried(column, times.reading(column) if pattern == TIME else _AS_BOOLEAN)
        if not (proposal and _apply(column, proposal, columns, typed)):
            texts.append(column)
    for one, other in pairwise(columns):
        for amounts, units in ((one, other), (other, one)):
            if (
                amounts in typed.numbers
                and len(names := samples.get(units, ())) > 1
                and all(map(is_currency, names))
            ):
                typed.findings.append(
                    Finding("ambiguous_values", _mixes(sorted(names), units), amounts.name, units.name)
                )
    if texts and has_stored:
        [are_marked] = texts[0].rows.select(", ".join(f"bool_or({one.cell} ^@ '{EXACT}')" for one in texts))
        for column in compress(texts, are_marked):
            column.alter("VARCHAR", f"ltrim({{v}}, '{EXACT}')")
    return typed


def _samples(columns: Sequence[Column], rows: int) -> Iterator[tuple[Column, set[str]]]:
    """Values from all over each column, and its first ones if it is mostly empty."""
    step = rows // _SAMPLE_ROWS | 1
    sample = (
        columns[0].rows.select(", ".join(one.cell for one in columns), f"rowid % {step} = 0")
        if columns
        else []
    )
    for position, column in enumerate(columns):
        cells = [row[position] for row in sample if row[position] is not None]
        if step > 1 and 2 * len(cells) <= len(sample):
            cells += column.aggregate("list(v)", f"(FROM cells LIMIT {_SAMPLE_ROWS})")[0] or []
        yield column, set(cells)


def _likeliest(sample: Collection[str]) -> str | None:
    """The pattern that most of the values fit."""
    values = [cell[:MAX_CHARACTERS] for cell in sample if not is_missing(cell)]
    best, highest = None, _MIN_SHARE * len(values) or 1
    for pattern in (numbers.NUMBER, DATE, TIME, _BOOLEAN):
        count = sum(map(bool, map(re.compile(pattern).fullmatch, values)))
        if count > highest or (count == highest and not best):
            best, highest = pattern, count
        if count == len(values):
            break
    return best


def _forms(columns: Sequence[Column]) -> dict[Column, list[Form]]:
    """In one pass over all these columns, as a wide table would spend its time starting queries."""
    forms: dict[str, list[Form]] = {column.cell: [] for column in columns}
    if columns:
        cells, rows = ", ".join(forms), columns[0].rows
        query = rf"""
            SELECT name, arg_min(v, line), count(*), min(line) AS first
            FROM (UNPIVOT (SELECT {rows.line} AS line, {cells} FROM {rows.name})
                ON {cells} INTO NAME name VALUE v)
            GROUP BY name, if(regexp_full_match(v, '\D{{8,}}'), '', translate(v, '23456789', '11111111'))
            ORDER BY first"""
        for cell, *form in rows.connection.execute(query).fetchall():
            forms[cell].append(Form(*form))
    return {column: forms[column.cell] for column in columns}


def _tried(column: Column, reading: Reading) -> _Proposal:
    """For a reading that depends on a cell's digits, as 31/02 is no date."""
    values = "(SELECT v, count(*) AS n, min(line) AS line FROM cells GROUP BY v)"
    kinds = f"""(
        SELECT ({reading.expression.replace("{v}", "v")}) NOT NULL AS fits,
            arg_min(v, line) AS v, sum(n) AS n, min(line) AS line
        FROM {values} GROUP BY fits, {matches(MISSING)})"""
    fitting, others = column.aggregate("sum(n) FILTER (fits), list((v, n, line)) FILTER (NOT fits)", kinds)
    return _Proposal(reading, fitting or 0, [Form(*form) for form in others or ()])


def _apply(column: Column, proposal: _Proposal, columns: Collection[Column], typed: Typed) -> bool:
    """Convert a column if most of its cells fit, and note the outcome in `typed`."""
    reading, fitting, others, units = proposal
    kind = _KINDS.get(reading.type, _NUMBERS)
    missing = [form for form in others if is_missing(form.example)]
    misfits = [form for form in others if not is_missing(form.example)]
    measures = [unit for unit in units if not is_currency(unit)]

    def note(code: str, message: str, added: Column | None = None) -> None:
        typed.findings.append(Finding(code, message, column.name, added.name if added else None))

    def add(suffix: str, expression: str) -> Column:
        names = [one.name for one in (*columns, *typed.copies)]
        typed.copies.append(
            column.derived(suffix, distinct([*names, f"{column.name}_{suffix}"])[-1], expression)
        )
        return typed.copies[-1]

    # Beside "5 days", "3 weeks" is a figure too, which a sum must not pass over.
    if fitting <= _count(misfits) or (measures and any(form.example[0].isdigit() for form in misfits)):
        if fitting:
            message = say(
                "is text: {count:,} of its cells are {kind}, but not {example}.",
                count=fitting,
                kind=kind,
                example=_example(misfits[0]),
            )
            note("misfit_values", message)
        return False
    if len(units) > 1:
        added = add("unit", reading.unit)
        message = _mixes(units, added)
        note("ambiguous_values", message, added)
    elif measures:
        note("ambiguous_values", say("is in {unit}.", unit=measures[0]))
    if missing:
        message = say(
            "has {count:,} {count:cell|cells} such as {example!r}, read as NULL.",
            count=_count(missing),
            example=missing[0].example,
        )
        note("misfit_values", message)
    if misfits:
        message = say(
            "holds {kind}, but for {count:,} {count:cell|cells} such as {example}, read as NULL and so left "
            "out of sums. The column {column} has every cell as written.",
            kind=kind,
            count=_count(misfits),
            example=_example(misfits[0]),
            column=quoted(add("text", f"ltrim({{v}}, '{EXACT}')").name),
        )
        note("misfit_values", message)
    if not column.plain_type:
        column.alter(reading.type, reading.expression)
    for doubt in (*reading.doubts, *(dates.serial_doubts(column) if kind is _NUMBERS else ())):
        note("ambiguous_values", doubt)
    if kind is _NUMBERS:
        typed.numbers.append(column)
    return True


def _mixes(units: Sequence[str], column: Column) -> Message:
    return say(
        "mixes currencies or units ({units}), which were not converted: group a sum by {column}.",
        units=", ".join(units[:_MAX_UNITS_NAMED]),
        column=quoted(column.name),
    )


def _count(forms: Sequence[Form]) -> int:
    return sum(form.cells for form in forms)


def _example(form: Form) -> str:
    text = form.example.lstrip(EXACT)[:_MAX_EXAMPLE_CHARACTERS]
    return say("{text!r} on line {line}", text=text, line=form.line)
