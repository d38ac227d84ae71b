"""What a cell of an Excel workbook shows and stores under its format: a number format, a font, a fill."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from file_search.extract.model.grid import PLAIN, Style
from file_search.extract.model.hidden import hide
from file_search.extract.office import spans
from file_search.extract.sheets.number_formats import general, number_format
from file_search.extract.sheets.sheets import EMPTY, Texts
from file_search.text.numbers import parse_number

REGULAR_WEIGHT = 400
"""That of a font that is not bold."""
# Typed as text, 1.234 may be a thousand and more. It is stored with Excel's own mark for text.
_AMBIGUOUS = re.compile(r"-?\d{1,3}\.\d{3}")
_THREE_DECIMALS = re.compile(r"\.\d{3}(?!\d)")
_SHOWS_NOTHING = ";;;"


class CellFormat:
    def __init__(
        self,
        code: str = "General",
        from_1904: bool = False,
        look: spans.Look = spans.PLAIN,
        style: Style = PLAIN,
    ) -> None:
        self._format = number_format(code, from_1904)
        self._is_hidden = look.is_hidden or code == _SHOWS_NOTHING
        look = look._replace(is_hidden=False)
        self._look = look if spans.is_meaningful(look) else None
        self._marks_numbers = self._is_hidden or look.is_struck
        self.is_general = self._format.is_general and not self._marks_numbers
        """Whether a number is shown as it is stored."""
        date = self._format.date
        unit = "" if date or self._format.is_general else unit_of(self._format.show(1.0))
        self.style = style._replace(unit=unit)

    def text(self, text: str) -> Texts:
        texts = of_text(spans.styled(text, self._look))
        return (hide(texts[0]), texts[1], "") if self._is_hidden else texts

    def number(self, value: float) -> Texts:
        if self.is_general:
            return general(value), "", ""
        shown = self._format.show(value)
        if date := self._format.date:
            stored, spellings = date.stored(value), date.other_spellings(value)
        else:
            stored, spellings = general(value), _in_french(shown)
        if self._marks_numbers:
            shown = self.text(shown)[0]
        if self._is_hidden:
            return shown, stored, ""
        return (shown, "", spellings) if stored == shown else (shown, stored, f" {stored}{spellings}")


def of_text(text: str) -> Texts:
    if text.isspace():
        return EMPTY
    return text, f"'{text}" if text[-4:-3] == "." and _AMBIGUOUS.fullmatch(text) else "", ""


def rich_text(text: str, runs: Iterable[tuple[int, int]], fonts: Mapping[int, spans.Look]) -> str:
    """`runs` has each place where the font changes, and that font."""
    pieces = spans.Spans()
    for (start, font), (end, _) in pairwise([(0, -1), *runs, (len(text), -1)]):
        pieces.add(text[start:end], fonts.get(font, spans.PLAIN))
    return pieces.text


def unit_of(shown: str) -> str:
    """The currency or the measure of a number that is shown so. A percentage is stored as a fraction."""
    number = parse_number(shown)
    return number.unit if number and number.unit != "%" else ""


def _in_french(shown: str) -> str:
    """` 1 234,50 €` for `1,234.50 €`, as a French viewer shows it. Nothing if that is no different."""
    french = shown.replace(",", " ").replace(".", ",").replace("%", " %")
    # 7,500 for 7.500 would be found by those who look for thousands.
    return "" if french == shown or _THREE_DECIMALS.search(shown) else f" {french}"


GENERAL = CellFormat()
