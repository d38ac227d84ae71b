"""Numbers as people write them in a cell: `1 234,50 €`, `$1,234.50`, `(300)`, `7.5%`, `12 kg`.

Readers, page layout and SQL all ask here, so they agree on what a number is. The patterns are written in the
syntax that Python and RE2 share, since DuckDB runs them too.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

MAX_CHARACTERS = 60
"""A longer cell is no number, which also bounds the time that a pattern takes."""

SPACES = " \xa0\u2009\u202f"
_CODES = (
    "EUR|USD|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|BRL|MXN|ZAR|AED"
    "|MAD|TND|DZD|XOF|XAF|XPF|F?CFA"
)
CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[¢£¥֏৳฿₠-₿＄￡￥円元]|{_CODES}|kr|zł|Kč|euros?|dollars?)"
# A unit of one letter needs its space: 12m may be millions, and 3h a flat.
MEASURE = (
    rf"(?:[{SPACES}]?(?:[mk]g|lbs?|oz|[mck]m[²³]?|m[²³]|ft|[mc][lL]|[kMG]Wh?|Wh|[kKMGT]i?[Bo]|ms|min|ha|°[CF])"
    rf"|[{SPACES}](?:[gtmlLWsh]|m[23]|mi|miles?|tonnes?|hrs?|hours?|heures?|days?|jours?|pcs))"
)
MISSING = r"(?i)[-–—.?]+|n\.?/?[acdm]\.?|nan|nil|null|none|tbd|\\N|s\.?/?o\.?|#n/a"
"""Ways to write that there is no value."""
CODE = r"'?0\d+|\+\d{9,}|\d{19,}|\d{2,}[eE]\d+"
"""Digits that are no amount: a zero that a number would lose, a telephone number, a long id, or 12E34."""
YEAR = r"(?:19|20)\d\d"
"""Digits that may be a year."""
NEGATIVE = r"^\D*[-−–(]|[-−]$"
DOLLARS = r"[-(]?[$£¥] ?[-(]?\d{1,3},\d{3}\)?"
"""Nobody means a fraction by $1,234."""

_GAP = f"[{SPACES}]{{0,9}}"
_BEFORE = rf"'?\(?[-+−–]?{_GAP}(?:{CURRENCY}{_GAP})?(?:[-−(]{_GAP})?"
_AFTER = rf"(?:{_GAP}\))?(?:{_GAP}(?:%|[kM]?{CURRENCY}))?[-−)]?(?:⁽[^⁾]{{1,3}}⁾)?"


def _digits(group: str, decimal: str) -> str:
    """For example 1,234,567.5, 1 234.5, 1'234.5, India's 12,34,567, .5 or 1.2e-3."""
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{group}]\d\d)*(?:[{group}]\d{{3}})+|(?:[{SPACES}'’]\d{{3}})+)"
    return rf"((?:(?:{grouped}|\d+)(?:[{decimal}]\d+)?|[{decimal}]\d+)(?:[eE][-+]\d{{1,3}}|[eE]-?\d\d?)?)"


WITH_POINT = f"{_BEFORE}{_digits(',', '.')}(?:{_AFTER}|({MEASURE}))"
WITH_COMMA = f"{_BEFORE}{_digits('.', ',')}(?:{_AFTER}|({MEASURE}))"
"""A number by its decimal mark. The first group has its digits, and the second its unit of measure."""
UNIT = rf"%|[kM]?{CURRENCY}|{MEASURE}$"
"""Finds the unit in a cell that is a number."""

_with_point = re.compile(WITH_POINT, re.ASCII).fullmatch
_with_comma = re.compile(WITH_COMMA, re.ASCII).fullmatch
_has_digit = re.compile("[0-9]").search
_currency = re.compile(CURRENCY).fullmatch
_missing = re.compile(MISSING).fullmatch
_NO_GROUPS = str.maketrans("", "", f"{SPACES}'’,")


class Number(NamedTuple):
    value: float
    """As it is written: 7.5 for `7.5%`."""
    places: int
    """The digits after its decimal mark, which tell how it was rounded."""
    unit: str
    """Its currency, its unit of measure, `%` or nothing."""


def is_number(cell: str) -> bool:
    """Whether a cell is an amount or a percentage. `12 kg` and `30 days` are not: prose has them too."""
    if cell.isdecimal():
        return True
    if len(cell) > MAX_CHARACTERS or not _has_digit(cell):
        return False
    match = _with_point(cell := cell.strip()) or _with_comma(cell)
    return match is not None and match[2] is None


def parse_number(cell: str, *, decimal_comma: bool = False) -> Number | None:
    """The number in a cell, with any unit. `decimal_comma` settles only what is ambiguous, as `1,234` is."""
    if len(cell) > MAX_CHARACTERS or not _has_digit(cell):
        return None
    cell = cell.strip()
    if cell.isdecimal():
        return Number(float(cell), 0, "")
    usual, other = (_with_comma, _with_point) if decimal_comma else (_with_point, _with_comma)
    if not (match := usual(cell) or other(cell)):
        return None
    digits = match[1]
    if match.re.pattern == WITH_COMMA and not re.fullmatch(DOLLARS, cell):
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.translate(_NO_GROUPS)
    value, places = float(digits), len(digits.partition(".")[2])
    if match.end(1) - match.start(1) == len(cell):
        return Number(value, places, "")
    unit = re.search(UNIT, cell)
    return Number(-value if re.search(NEGATIVE, cell) else value, places, unit[0].strip() if unit else "")


def may_have_decimal_comma(cell: str) -> bool:
    """Whether it is a number whose comma can be its decimal mark, as in `12,50 €` or `1,234`."""
    return "," in cell and len(cell) <= MAX_CHARACTERS and _with_comma(cell.strip()) is not None


def suggest_decimal_comma(cells: Iterable[str], *, by_default: bool) -> bool:
    """Whether more of them can be read only with a decimal comma than only with a decimal point."""
    numbers = (cell for cell in cells if len(cell) <= MAX_CHARACTERS and not cell.isdecimal())
    lead = sum(bool(_with_comma(cell)) - bool(_with_point(cell)) for cell in numbers)
    return lead > 0 if lead else by_default


def is_currency(text: str) -> bool:
    return len(text) < 8 and _currency(text) is not None


def is_missing(cell: str) -> bool:
    """Whether it says that there is no value, as `n/a` or a dash does."""
    return _missing(cell.strip()) is not None
