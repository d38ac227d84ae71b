"""Timestamps as logs and chats write them. A clock is read as it is written, whatever its time zone."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime

from file_search.structure.labels import any_of
from file_search.text.dates import ENGLISH, FRENCH, month_number

NO_YEAR = 4
"""Stands for a year that the file does not give. It is a leap year, and nobody takes it for a real one."""
NO_DAY = date(NO_YEAR, 1, 1)

_MONTH = rf"(?i:{any_of([*ENGLISH.short_months, *FRENCH.short_months])})[a-z]{{0,6}}+\.?"
DAY = rf"""(?x:
      \d{{1,4}}+ [-/.] \d\d?+ [-/.] \d{{1,4}}+          # 2025-03-14, 14/03/25
    | \d\d?+ [-/\ ] {_MONTH} [-/\ ] \d{{4}}             # 14/Mar/2025
    | {_MONTH} \ \ ?\d\d?+ (?:,?\ \d{{4}})?             # Mar 14, Mar 14 2025
    | \d\d[-./]\d\d | (?<=[IWEF])\d{{4}} | \d{{8}}      # 03-14, I0314, 20250314
)"""
CLOCK = r"\d\d?:\d\d?(?::\d\d?(?:[.,:]\d{1,9})?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
BETWEEN = r"(?-x:[T_:-]|,? {1,2}(?:at |à |- )?)"

_CLOCK_PARTS = re.compile(r"(\d+):(\d+)(?::(\d+)(?:[.,:](\d+))?)?\s?([AaPp])?")
_DAY_PARTS = re.compile(r"\d+|[^\W\d]+")
_ORDERS = ("dmy", "mdy", "ymd")


def days_of(written: Iterable[str], *, month_first: bool = False) -> dict[str, date]:
    """The date of each way that one file writes a day, given in the file's order.

    All are read in one order of day, month and year: that in which most are dates, then that which puts them
    closest together, then the day first unless `month_first`.
    """
    distinct = [day for day in dict.fromkeys(written) if day]
    readings = [_read_days(distinct, order) for order in (_ORDERS[month_first], *_ORDERS)]

    def doubt(days: dict[str, date]) -> tuple[int, int]:
        return -len(days), (max(days.values()) - min(days.values())).days if days else 0

    return min(readings, key=doubt)


def _read_days(written: list[str], order: str) -> dict[str, date]:
    days: dict[str, date] = {}
    implied_year, last_month = NO_YEAR, 0
    for text in written:
        year, month, day = _parts(text, order)
        if not year and month < last_month - 6:
            implied_year += 1
        with suppress(ValueError):
            days[text], last_month = date(year or implied_year, month, day), month
    return days


def _parts(text: str, order: str) -> tuple[int, int, int]:
    """Year, month and day. The year is 0 where there is none."""
    parts = [text[:-4], text[-4:-2], text[-2:]] if text.isdigit() else _DAY_PARTS.findall(text)
    if names := [part for part in parts if part.isalpha()]:
        day, *year = (int(part) for part in parts if part.isdigit())
        return sum(year), month_number(names[0]) or 0, day
    if len(numbers := [int(part) for part in parts if part]) == 2:
        first, second = numbers
        return (0, second, first) if first > 12 else (0, first, second)
    if text.isdigit() or len(parts[0]) == 4:
        order = "ymd"
    named = dict(zip(order, numbers, strict=True))
    return named["y"] + (2000 if named["y"] < 100 else 0), named["m"], named["d"]


def time_of(day: date | None, clock: str) -> str | None:
    """As `2025-03-14 22:05:00.250`, or None if there is no such time."""
    if day is None or not (parts := _CLOCK_PARTS.match(clock)):
        return None
    hour, minute, second = int(parts[1]), int(parts[2]), int(parts[3] or 0)
    if parts[5]:
        hour = hour % 12 + (12 if parts[5] in "Pp" else 0)
    if hour > 23 or minute > 59 or second > 59:
        return None
    return f"{day} {hour:02}:{minute:02}:{second:02}" + (f".{parts[4][:6]}" if parts[4] else "")


def time_into_recording(clock: str) -> str | None:
    """There, `1:05` is a minute and five seconds."""
    return time_of(NO_DAY, clock if clock.count(":") > 1 else f"0:{clock}")


def in_utc(moment: datetime) -> str:
    return str((moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None))


def time_since_1970(number: str) -> str | None:
    """For seconds, or thousandths or millionths of one, told apart by their number of digits."""
    whole, _, fraction = number.partition(".")
    if len(whole) < 10 or not (whole + fraction).isdecimal():
        return None
    return in_utc(datetime.fromtimestamp(float(f"{whole[:10]}.{whole[10:]}{fraction}0"), UTC))
