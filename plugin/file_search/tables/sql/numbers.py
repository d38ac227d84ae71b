"""How a column of numbers is read: its decimal mark, its type, its units, and whether they are only codes.

Cells that differ only in digits other than 0 are read alike, so Python judges one cell of each such form, and
DuckDB is given no more work than the forms call for. Amounts become DECIMAL, so that a sum is exact.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from file_search.tables.names import CODE_NAME
from file_search.tables.sql.columns import Column, Form, Reading, literal, matches
from file_search.tables.staging import EXACT
from file_search.text import numbers
from file_search.text.numbers import CODE, DOLLARS, NEGATIVE, SPACES, UNIT, WITH_COMMA, WITH_POINT
from file_search.text.wording import joined, say

_STORED = rf"{EXACT}-?(\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?: (.+))?"
"""A workbook's number, and the unit that its format shows."""
NUMBER = f"{WITH_POINT}|{WITH_COMMA}|{_STORED}"
_BARE = rf"{EXACT}?-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_DIGITS = rf"[.,]?\d(?:[\d.,{SPACES}'’]*\d)?(?:[eE][-+]?\d+)?"

_MAX_MINOR_NUMBER = 40
_MIN_ID_DIGITS = 12
"""From there on, a spreadsheet shows an id in E notation."""
# Two more places than an amount has, since DuckDB rounds a median to the scale of its column.
_SCALE = 6
_MAX_SCALE = 8
"""A product adds up the scales, so longer fractions are DOUBLE, unless that would lose digits."""
_DOUBLE_DIGITS = 17
DECIMAL = f"DECIMAL(38,{_SCALE})"
_SAME_UNIT = {"eur": "€", "euro": "€", "gbp": "£", "usd": "$", "us$": "$", "dollar": "$"}


class Number(NamedTuple):
    """A form that is a number."""

    form: Form
    digits: str
    """With their marks."""
    marks: set[str]
    """The decimal marks by which it can be read."""
    unit: str


def parse(form: Form) -> Number | None:
    cell = form.example
    if stored := re.fullmatch(_STORED, cell, re.ASCII):
        return Number(form, stored[1], {"."}, stored[2] or "")
    if (found := numbers.parse_number(cell)) is None:
        return None
    point, comma = (re.fullmatch(pattern, cell, re.ASCII) for pattern in (WITH_POINT, WITH_COMMA))
    if not (match := point or comma):
        return None
    marks = {mark for mark, fits in ((".", point), (",", comma and not re.fullmatch(DOLLARS, cell))) if fits}
    return Number(form, match[1], marks, found.unit)


def proven_marks(found: Iterable[Number]) -> Counter[str]:
    """How many cells can be read by only a decimal point, or only a comma. A stored number proves nothing."""
    counts = Counter[str]()
    for number in found:
        if len(number.marks) == 1 and not number.form.example.startswith(EXACT):
            counts[min(number.marks)] += number.form.cells
    return counts


def are_codes(column: Column, found: Sequence[Number], others: Sequence[Form]) -> bool:
    """Whether reading the cells as numbers would lose something: 007, an id's last digits, or 3.10."""
    cells = [number.form.example.lstrip(EXACT) for number in found]
    if any(re.fullmatch(CODE, cell) for cell in cells):
        return True
    if any(cell.isdigit() and len(cell) >= _MIN_ID_DIGITS for cell in cells):
        return any(re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", cell) for cell in cells)
    if not all(re.fullmatch(r"\d{1,4}(?:\.\d+)?", cell) for cell in cells):
        return False
    if any(re.fullmatch(r"\d+(?:\.\d{1,3}){2,}", form.example) for form in others):
        return True
    minors = {cell.partition(".")[2] for cell in cells}
    if CODE_NAME.search(column.name):
        return any(minor.endswith("0") for minor in minors) and "00" not in minors
    # Programs write amounts all with their cents, or none with a last zero. Minor numbers go 9, 10, 11.
    if {len(minor) for minor in minors} - {0} != {1, 2} or any(
        minor.startswith("0") for minor in minors - {"0"}
    ):
        return False
    [seen] = column.aggregate("list(DISTINCT TRY_CAST(split_part(v, '.', 2) AS INT))")
    return 10 in seen and max(filter(None, seen)) < max(_MAX_MINOR_NUMBER, 2 * len(seen))


def reading(
    found: Sequence[Number], others: Sequence[Form], table_marks: Collection[str], *, expect_comma: bool
) -> Reading:
    """`others` are the forms that are no numbers, and `table_marks` those that any column proves."""
    proven = proven_marks(found)
    marks = proven or table_marks
    usual = max(sorted(proven, reverse=True), key=proven.__getitem__, default="," if expect_comma else ".")
    usual = min(marks) if len(marks) == 1 else usual
    own_marks = [usual if usual in number.marks else min(number.marks) for number in found]
    type_, cast = _types(found, own_marks)
    if not others and "," not in own_marks and all(re.fullmatch(_BARE, one.form.example) for one in found):
        value = f"TRY_CAST(ltrim({{v}}, '{EXACT}') AS {cast})"
    else:
        value = f"TRY_CAST({_digits(usual, len(set(own_marks)) > 1 or usual not in own_marks)} AS {cast})"
        value = f"CAST({value} AS {type_}) * if(regexp_matches({{v}}, {literal(NEGATIVE)}), -1, 1)"
    if any(number.unit == "%" for number in found):
        value += " * if(contains({v}, '%'), 0.01, 1)"
    unit = f"""nullif(trim(CASE WHEN starts_with({{v}}, '{EXACT}') THEN regexp_extract({{v}}, ' .*')
        ELSE regexp_extract({{v}}, {literal(UNIT)}) END), '')"""
    if any(re.search(r"\d", form.example) for form in others):
        value, unit = (f"CASE WHEN {matches(NUMBER, '{v}')} THEN {one} END" for one in (value, unit))
    return Reading(type_, value, doubts=_doubts(found, usual, proven, table_marks), unit=unit)


def units(found: Iterable[Number]) -> list[str]:
    """The different currencies and units, each as it is first written."""
    names: dict[str, str] = {}
    for unit in (number.unit for number in found if number.unit not in ("", "%")):
        name = unit.lower().removesuffix("s") if len(unit) > 2 else unit
        names.setdefault(_SAME_UNIT.get(name, name), unit)
    return sorted(names.values())


def _digits(usual: str, may_differ: bool) -> str:
    """SQL for a cell's digits, with a decimal point and no groups."""
    digits = f"regexp_extract({{v}}, {literal(_DIGITS)})"
    by_point, by_comma = (
        rf"replace(regexp_replace({digits}, '[^\d{mark}eE+-]', '', 'g'), ',', '.')" for mark in ".,"
    )
    if not may_differ:
        return by_comma if usual == "," else by_point
    has_comma = f"{matches(WITH_COMMA, '{v}')} AND NOT {matches(DOLLARS, '{v}')}"
    only = f" AND NOT {matches(WITH_POINT, '{v}')}" if usual == "." else ""
    return f"CASE WHEN {has_comma}{only} THEN {by_comma} ELSE {by_point} END"


def _types(found: Sequence[Number], marks: Sequence[str]) -> tuple[str, str]:
    """The column's type, and the quickest that holds its digits on the way there."""
    wholes, places, significant = 0, 0, 0
    for number, mark in zip(found, marks, strict=True):
        if "e" in number.digits.lower():
            return "DOUBLE", "DOUBLE"
        whole, _, fraction = re.sub(rf"[^\d{mark}]", "", number.digits).partition(mark)
        wholes = max(wholes, len(whole))
        places = max(places, len(fraction.rstrip("0")) + (2 if number.unit == "%" else 0))
        significant = max(significant, len(f"{whole}{fraction}".strip("0")))
    if not places and wholes <= 18:
        return "BIGINT", "BIGINT"
    scale = max(places, _SCALE)
    if wholes + scale > 36 or (places > _MAX_SCALE and significant <= _DOUBLE_DIGITS):
        return "DOUBLE", "DOUBLE"
    return f"DECIMAL(38,{scale})", f"DECIMAL({18 if wholes + places <= 18 else 38},{places})"


def _doubts(
    found: Sequence[Number], usual: str, proven: Counter[str], table_marks: Collection[str]
) -> list[str]:
    messages: list[str] = []
    if len(proven) == 2:
        message = say(
            "mixes decimal points ({points:,} {points:cell|cells}) and decimal commas ({commas:,} "
            "{commas:cell|cells}). Each cell was read by its own.",
            points=proven["."],
            commas=proven[","],
        )
        messages.append(message)
    ambiguous = [one.form for one in found if len(one.marks) == 2 and re.search("[.,]", one.digits)]
    # Beside a column with 11.5, nobody writes a fraction as 8,574.
    if ambiguous and len(proven) != 1 and (set(table_marks) != {"."} or "." in ambiguous[0].example):
        if usual in ambiguous[0].example:
            remedy = say("The separator was read as decimal: if that is wrong, multiply those cells by 1000.")
        else:
            remedy = say("The separator was read as parting thousands: if that is wrong, divide by 1000.")
        message = say(
            "is ambiguous in {count:,} {count:cell|cells}, such as {example!r}. {remedy}",
            count=sum(form.cells for form in ambiguous),
            example=ambiguous[0].example,
            remedy=remedy,
        )
        messages.append(message)
    if count := sum(number.form.cells for number in found if number.unit == "%"):
        message = say("has {count:,} {count:percentage|percentages}, read as 5% = 0.05.", count=count)
        if count := sum(number.form.cells for number in found) - count:
            mixed = say("It has {count:,} {count:number|numbers} with no % sign, left as it is.", count=count)
            message = joined(message, mixed)
        messages.append(message)
    return messages
