"""A date or a time, which a workbook stores as a count of days: as it is shown, and in ISO 8601."""

import re
from datetime import datetime, timedelta

from file_search.extract.sheets.format_codes import Token
from file_search.text.dates import ENGLISH, FRENCH

_DATE_CODE = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]")
_VIEWERS_DATE = ("[$-f800]", "[$-x-sysdate]")
_FRENCH_LOCALE = re.compile(r"\[\$[^-]*+-(?:[0-9a-f]{0,6}0c\]|fr)")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY_SECONDS = 86_400
_YEAR_10000 = 2_958_466
_DAYS_TO_1904 = 1462


def is_date(tokens: list[Token]) -> bool:
    codes = {token.code.lower() for token in tokens}
    return any(map(_DATE_CODE.fullmatch, codes)) and codes.isdisjoint(("#", "?", "general"))


class DateSection:
    def __init__(self, tokens: list[Token], from_1904: bool) -> None:
        codes = [token.code.lower() for token in tokens]
        fields = [at for at, code in enumerate(codes) if _DATE_CODE.fullmatch(code)]
        for before, at, after in zip([None, *fields], fields, [*fields[1:], None], strict=False):
            follows_hours = before is not None and "h" in codes[before]
            if codes[at] in ("m", "mm") and (follows_hours or (after is not None and "s" in codes[after])):
                codes[at] = codes[at].replace("m", "n")  # Minutes.
        self._parts = [(code, token.text) for code, token in zip(codes, tokens, strict=True)]
        self._from_1904 = from_1904
        self._names = FRENCH if any(map(_FRENCH_LOCALE.match, codes)) else ENGLISH
        self._is_viewers = any(code in _VIEWERS_DATE for code in codes)
        self._has_day = any(codes[at][0] in "ymd" for at in fields)
        self._is_elapsed = any(codes[at][0] == "[" for at in fields)
        self._has_meridiem = "am/pm" in codes or "a/p" in codes
        self._decimals = min(codes.count("0"), 3)

    def show(self, days: float) -> str:
        """Empty if `days` is no date."""
        if not self._is_valid(days):
            return ""
        seconds = round(abs(days) * _DAY_SECONDS, self._decimals)
        moment, decimals = self._moment(seconds), iter(f"{seconds:.3f}"[-3:])
        parts = (
            next(decimals, "0") if code == "0" else self._field(code, moment, int(seconds)) or text
            for code, text in self._parts
        )
        return "-" * (days < 0) + "".join(parts).strip()

    def stored(self, days: float) -> str:
        if not self._is_valid(days):
            return ""
        seconds = round(abs(days) * _DAY_SECONDS)
        if self._is_elapsed or (not self._has_day and days < 1):
            return f"{'-' * (days < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return self._moment(seconds).isoformat(" ").removesuffix(" 00:00:00")

    def other_spellings(self, days: float) -> str:
        """How French and American viewers show a date whose order is left to them, each after a space."""
        if not self._is_viewers or not self._is_valid(days):
            return ""
        day = self._moment(round(days * _DAY_SECONDS))
        return f" {day.day:02}/{day.month:02}/{day.year} {day.month}/{day.day}/{day.year}"

    def _is_valid(self, days: float) -> bool:
        is_in_range = abs(days) + _DAYS_TO_1904 * self._from_1904 < _YEAR_10000 - 1e-5
        return is_in_range and (days >= 0 or not self._has_day)

    def _moment(self, seconds: float) -> datetime:
        if self._from_1904:
            return datetime(1904, 1, 1) + timedelta(seconds=seconds)
        # Excel counts a 29 February 1900, which never was.
        return datetime(1899, 12, 31 if seconds < 60 * _DAY_SECONDS else 30) + timedelta(seconds=seconds)

    def _field(self, code: str, moment: datetime, seconds: int) -> str:
        names, width = self._names, min(len(code), 2)
        match code[:1], len(code):
            case "y", length:
                return f"{moment.year % 100:02}" if length < 3 else str(moment.year)
            case "m", 1 | 2:
                return f"{moment.month:0{width}}"
            case "m", length:
                month = (names.short_months if length == 3 else names.months)[moment.month - 1]
                return month[0] if length == 5 else month
            case "d", 1 | 2:
                return f"{moment.day:0{width}}"
            case "d", length:
                return (names.short_days if length == 3 else names.days)[moment.weekday()]
            case "h", _:
                return f"{(moment.hour % 12 or 12) if self._has_meridiem else moment.hour:0{width}}"
            case "n", _:
                return f"{moment.minute:0{width}}"
            case "s", _:
                return f"{moment.second:0{width}}"
            case "a", 3 | 5:
                return ("AM", "PM")[moment.hour >= 12][: len(code) // 2]
            case "[", length if _DATE_CODE.fullmatch(code):
                return f"{seconds // _SECONDS[code[1]]:0{length - 2}}"
        return ""
