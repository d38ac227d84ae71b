"""A number as Excel shows it under a format code: 0.075 with `0.0%` is `7.5%`.

Separators are the English ones, as in the code itself: a file does not say which its viewer would use.
"""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from file_search.extract.sheets.date_formats import DateSection, is_date
from file_search.extract.sheets.format_codes import Token, sections_of

_PLACEHOLDERS = ("0", "#", "?")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d{1,20}(?:\.\d{1,20})?)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_NEGATIVE = re.compile(r"[-−(▼▲△↓]|\b[CD][RB]\b", re.I)
_USUAL = re.compile(r"#*0(?:\.0{1,4})?")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    """Spreadsheets keep 15 digits, which hides the error in 0.1 + 0.2."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"


def all_general(values: list[str]) -> list[str] | None:
    """As `general` for many numbers in XML, in a third of the time. None if one is out of the ordinary."""
    try:
        texts = [value and f"{float(value) + 0.0:.15g}" for value in values]  # -0 + 0 is 0.
    except ValueError:
        return None
    return None if "e+" in "".join(texts) else texts


def marks_sign(text: str) -> bool:
    """Whether a negative number that is shown so reads as one. A colour alone is lost in text."""
    return _NEGATIVE.search(text) is not None


class NumberFormat:
    def __init__(self, code: str, from_1904: bool) -> None:
        parts = sections_of(code)[:3]
        self._conditions = [_condition(tokens) for tokens in parts]
        self._sections = [_Section(tokens) for tokens in parts]
        self._is_first_for_positives = not any(self._conditions)
        self.is_general = self._sections[0].text == "General" and len(parts) == 1
        self.date = DateSection(parts[0], from_1904) if is_date(parts[0]) else None

    def show(self, value: float) -> str:
        if self.is_general or not math.isfinite(value):
            return general(value)
        if self.date:
            return self.date.show(value) or general(value)
        if value > 0 and self._is_first_for_positives:
            return self._sections[0].show(value) or general(value)
        section = self._section_for(value)
        text = section.show(abs(value))
        is_signed = section is not self._sections[0] and section.marks_sign
        if value < 0 and not is_signed and any(digit in text for digit in "123456789"):
            text = f"-{text}"
        return text or general(value)

    def _section_for(self, value: float) -> "_Section":
        sections = self._sections
        if len(sections) == 1:
            return sections[0]
        if any(self._conditions):
            pairs = zip(sections, self._conditions, strict=True)
            return next((section for section, holds in pairs if not holds or holds(value)), sections[-1])
        position = 1 if value < 0 else 2 if value == 0 else 0
        return sections[position if position < len(sections) else 0]


@lru_cache(maxsize=512)
def number_format(code: str, from_1904: bool = False) -> NumberFormat:
    return NumberFormat(code, from_1904)


def _condition(tokens: list[Token]) -> Callable[[float], bool] | None:
    for token in tokens:
        if match := _CONDITION.fullmatch(token.code):
            compare, bound = _COMPARISONS[match[1]], float(match[2])
            return lambda value: bool(compare(value, bound))
    return None


class _Section:
    """One of the parts of a code, between semicolons. It shows no sign but its own."""

    def __init__(self, tokens: list[Token]) -> None:
        tokens = [token for token in tokens if token.text]
        codes = [token.code for token in tokens]
        self.text = "".join(token.text for token in tokens).strip()
        self.marks_sign = marks_sign(self.text)
        places = [at for at, code in enumerate(codes) if code in _PLACEHOLDERS or code == "."]
        first, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
        thousands = 0
        while codes[end + thousands : end + thousands + 1] == [","]:
            thousands += 1
        self._power = 2 * codes.count("%") - 3 * thousands
        self._before = "".join(token.text for token in tokens[:first])
        self._after = "".join(token.text for token in tokens[end + thousands :])
        self._is_grouped = "," in codes[first:end]
        self._digits = [token for token in tokens[first:end] if token.code != ","]
        self._pattern = "".join(token.code or " " for token in self._digits)
        self._is_scientific = "E" in self._pattern.upper()
        self._is_fraction = "/" in codes and bool(places)
        point = next((at for at, token in enumerate(self._digits) if token.code == "."), len(self._digits))
        self._whole = self._digits[:point]
        whole, _, decimals = self._pattern.upper().partition("E")[0].partition(".")
        self._min_whole = sum(map(whole[whole.find("0") :].count, _PLACEHOLDERS)) if "0" in whole else 0
        self._min_decimals = len(decimals.rstrip("#? "))
        self._quantum = Decimal(1).scaleb(-sum(map(decimals.count, _PLACEHOLDERS)))
        self._is_plain = all(token.code in _PLACEHOLDERS for token in self._whole)
        is_usual = _USUAL.fullmatch(self._pattern) and not self._power and not self._is_fraction
        self._places = len(decimals) if is_usual else None
        """Set for codes such as `#,##0.00`, which Python writes alike but for halves."""
        before, after = (text.replace("{", "{{").replace("}", "}}") for text in (self._before, self._after))
        self._write = " ".join(
            f"{before}{{:{',' * self._is_grouped}.{len(decimals)}f}}{after}".split()
        ).format

    def show(self, value: float) -> str:
        if self._places is not None and value < 1e8:
            # Spreadsheets round 2.675 up, and Python by its binary value, which is a little less.
            scaled = value * 10**self._places
            if abs(scaled % 1 - 0.5) > 0.01:
                return self._write(value)
        if not self._digits:
            return self.text.replace("General", general(value))
        number = Decimal(f"{value:.15g}").scaleb(self._power)
        if self._is_fraction:
            return self._fraction(Fraction(number))
        text = self._scientific(number) if self._is_scientific else self._fixed(number)
        return " ".join(f"{self._before}{text}{self._after}".split())

    def _fixed(self, number: Decimal) -> str:
        whole, _, decimals = f"{number.quantize(self._quantum, context=_ROUNDING):f}".partition(".")
        whole = whole.lstrip("0").zfill(self._min_whole)
        if self._is_grouped and len(whole) > 3:
            whole = f"{int(whole):0{len(whole) + (len(whole) - 1) // 3},}"
        elif not self._is_plain and not self._is_scientific:
            whole = self._spread(whole)
        decimals = decimals.rstrip("0").ljust(self._min_decimals, "0")
        return f"{whole}.{decimals}" if decimals else whole

    def _spread(self, digits: str) -> str:
        """Digits among the literals of a code such as `00000-0000`, filled from the right."""
        left, parts = list(digits), []
        for token in reversed(self._whole):
            parts.append(token.text if token.code not in _PLACEHOLDERS else left.pop() if left else "")
        return "".join(left + parts[::-1])

    def _scientific(self, number: Decimal) -> str:
        mantissa, _, exponent = self._pattern.upper().partition("E")
        step = max(len(mantissa.partition(".")[0]), 1)
        power = number.adjusted() // step * step if number else 0
        if number.scaleb(-power).quantize(self._quantum, context=_ROUNDING) >= 10**step:
            power += step
        sign = "-" if power < 0 else "+" * exponent.startswith("+")
        return f"{self._fixed(number.scaleb(-power))}E{sign}{abs(power):0{exponent.count('0')}}"

    def _fraction(self, number: Fraction) -> str:
        below = self.text.partition("/")[2]
        whole = int(number) if " " in self._pattern.partition("/")[0].strip() else 0
        if fixed := re.match(r"[1-9]\d*", below):
            numerator, denominator = round((number - whole) * int(fixed[0])), int(fixed[0])
        else:
            digits = max(sum(map(below.count, _PLACEHOLDERS)), 1)
            numerator, denominator = (number - whole).limit_denominator(10**digits - 1).as_integer_ratio()
        if numerator in (0, denominator):
            text = str(whole + bool(numerator))
        else:
            text = f"{whole or ''} {numerator}/{denominator}".strip()
        return f"{self._before}{text}{below.lstrip('0123456789#?')}".strip()
