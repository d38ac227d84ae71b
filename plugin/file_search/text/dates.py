"""Months, days and dates as people write them in English and French: `17/03/24 14:05`, `1er août 2024`.

The patterns are written in the syntax that Python and RE2 share, since DuckDB runs them too.
"""

import re
from typing import NamedTuple

from file_search.text.numbers import YEAR


class Calendar(NamedTuple):
    """The names in one language, from January and from Monday."""

    months: list[str]
    short_months: list[str]
    days: list[str]
    short_days: list[str]


def _calendar(*names: str) -> Calendar:
    return Calendar(*map(str.split, names))


ENGLISH = _calendar(
    "January February March April May June July August September October November December",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "Mon Tue Wed Thu Fri Sat Sun",
)
FRENCH = _calendar(
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lun mar mer jeu ven sam dim",
)

_NO_ACCENTS = str.maketrans("éû", "eu")
MONTHS = {"fev": 2, "juill": 7, "aou": 8} | {
    name.lower().translate(_NO_ACCENTS): number
    for names in (ENGLISH.months, ENGLISH.short_months, FRENCH.months, FRENCH.short_months)
    for number, name in enumerate(names, 1)
}
"""The number of each name or abbreviation, in lower case and without accents."""

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|mardi|mer|jeu|ven|sam|dim)[a-z]*\.?,? )?"
_PART = r"(\d{1,4}|[a-zéû]{3,9})(?:st|nd|rd|th|er)?"
CLOCK = r"(\d\d?)[:h](\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?"
"""Its groups are the hour, the minute, the second and the half of the day."""
TIME = rf"(?i)-?\d{{0,3}}{CLOCK}"
"""A time of day, or a duration."""
_ZONE = r"(?:z|utc|gmt|([-+]\d\d):?(\d\d)?)?"
_AT_TIME = rf"(?:(?:,? |t|:| at | à ){CLOCK} ?{_ZONE})?"
DATE = rf"(?i){_WEEKDAY}{_PART}(?:[-/.]|\.? ){_PART}(?:[-/.]|\.?,? )(\d{{1,4}}){_AT_TIME}"
"""The shape of a date. Its groups are its three parts, those of CLOCK, and the zone's hours and minutes."""
LIKELY_DATE = r"(?i).*(\d{4}|[a-z]{3}).*|\d\d?/\d\d?/\d\d\b.*|\d\d[-.]\d\d[-.]\d\d\b.*"
"""1.2.10 is a version: with no year in full and no month's name, only these shapes are taken for dates."""

_MAX_CHARACTERS = 60
_PERIOD = rf"""(?ix)
    (?:fy\ ?)? {YEAR} (?:[-/–]\d\d(?:\d\d)?)?                           # 2024, FY2024, 2024-03, 2023/24
    | (?:[qt][1-4]|[hs][12]) (?:[-\ ]?(?:19|20)?\d\d)?                  # Q1, T3 2024
    | {YEAR} [-\ ]? (?:[qt][1-4]|[hs][12])                              # 2024-Q1
    | (?:0?[1-9]|1[0-2]) / {YEAR}                                       # 03/2024
    | (?P<month>[a-zéû]{{3,9}}) \.? (?:[-\ /](?:19|20)?\d\d)?           # March, janv. 2024, Jan-24
"""


def month_number(name: str) -> int | None:
    """From 1, for a month's name or abbreviation in any case: `Feb`, `févr.`."""
    return MONTHS.get(name.lower().rstrip(".").translate(_NO_ACCENTS))


def is_date(cell: str) -> bool:
    """Whether a cell is a day, with or without a time."""
    cell = cell.strip()
    if not 6 <= len(cell) <= _MAX_CHARACTERS or not (match := re.fullmatch(DATE, cell)):
        return False
    names_months = all(part.isdigit() or month_number(part) for part in match.group(1, 2))
    return names_months and re.fullmatch(LIKELY_DATE, cell) is not None


def is_time(cell: str) -> bool:
    """Whether a cell is a time of day or a duration: `9:15`, `9h15`, `5:30 PM`, `37:30:00`."""
    return re.fullmatch(TIME, cell.strip()) is not None


def is_period(cell: str) -> bool:
    """Whether a cell is a year, a half, a quarter or a month, which may well name a column."""
    match = re.fullmatch(_PERIOD, cell.strip())
    return match is not None and (not match["month"] or month_number(match["month"]) is not None)
