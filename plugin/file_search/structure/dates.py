"""The date that a file states for itself, by which an agent tells an update from what it replaces.

A date counts if it is in the title, follows a word like "dated" or a label like "Invoice date", or has a line
to itself near the top. Any other, such as a due date, is about something else. 03/04/2025 is left out too,
unless French text says how to read it.
"""

import re
from datetime import date

from file_search.extract import Document
from file_search.process.lazy import lazy_regex
from file_search.structure.formats import is_prose
from file_search.structure.labels import any_of
from file_search.structure.reading import opening
from file_search.structure.words import latinised
from file_search.text.dates import MONTHS
from file_search.text.numbers import YEAR

_OPENING_BYTES = 2_500
_TOP_CHARACTERS = 500
MONTH = any_of(MONTHS)
"""A pattern for a month's name in latinised text."""

_YEAR = lazy_regex(rf"{YEAR}(?<![\da-z]....)(?!\d)")
_DAY = r"(\d\d?)(?:st|nd|rd|th|er)?"
_DAY_MONTH = lazy_regex(rf"\b{_DAY} +(?:day +)?(?:of +)?({MONTH}) +$")
_MONTH_DAY = lazy_regex(rf"\b({MONTH}) +(?:{_DAY} +)?$")
_NUMERIC = lazy_regex(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2$")
_ISO = lazy_regex(r"[-/.](\d\d)[-/.](\d\d)(?!\d)")
_FRENCH_CUE = (
    r"en date du|(?:fait|signee?|conclue?|publiee?|mise? a jour|en vigueur)(?: \w+){0,3} (?:le|du|au)|a jour"
)
_CUE = lazy_regex(
    rf"\b(?:dated|effective|as of|updated|revised|issued|published|adopted|approved|made|entered into|"
    rf"executed|signed|version|{_FRENCH_CUE}|d effet|a compter du)(?: (?:on|from|this|the|as|of|le))* ?$"
)
_OWN = "invoice|issue|release|effective|document|report|quote|statement|revision|publication|agreement"
_OWN += "|facture|facturation|emission|devis|signature"
# What stands before the date in its line or its cell: "Date", "Invoice date", "Date de la facture".
_OWN_LABEL = lazy_regex(rf"date|.*\b(?:{_OWN}) date|date (?:\w\w? ){{1,2}}(?:{_OWN})\b.{{0,40}}")
_OTHER_LABEL = lazy_regex(r"\b(?:date|due|by|until|before|expir\w*|deadline|echeance|limite|avant|au)\b")
_FRENCH = lazy_regex(r" (?:le|les|des|du|et) ")


def date_of(document: Document, title: str | None) -> str | None:
    """YYYY-MM-DD, or YYYY-MM where no day is given."""
    if not is_prose(document) and not document.headings:
        return None
    heading = title or ""
    text = f"{heading}\n{opening(document, _OPENING_BYTES)}"
    latin = latinised(text)
    for year in _YEAR.finditer(latin):
        if not (found := _date_at(text, latin, year.start())):
            continue
        stated, start, end = found
        before = " ".join(latin[max(start - 60, 0) : start].split())
        label = _label_before(text[max(start - 100, 0) : start])
        line = text[text.rfind("\n", 0, start) + 1 : start] + text[end:].partition("\n")[0]
        stands_alone = start < _TOP_CHARACTERS + len(heading) and len(line.split()) <= 2
        if (
            start < len(heading)
            or _OWN_LABEL.fullmatch(label)
            or (stands_alone and not _OTHER_LABEL.search(label) and not line.rstrip().endswith(":"))
            or _CUE.search(before)
            or (before.endswith("this") and " day " in latin[start:end])
        ):
            return stated
    return None


def _label_before(text: str) -> str:
    """The last cell or line of `text` that has words, latinised."""
    return " ".join(latinised(re.split(r"[\n|]", text.rstrip(" \n|:"))[-1]).split())


def _date_at(text: str, latin: str, year_start: int) -> tuple[str, int, int] | None:
    """The date whose year is at `year_start`, with its start and end."""
    start, end = year_start, year_start + 4
    window = max(year_start - 40, 0)
    day: str | None
    if match := _ISO.match(text, end):
        month, day, end = int(match[1]), match[2], match.end()
    elif match := _DAY_MONTH.search(latin, window, year_start):
        month, day, start = MONTHS[match[2]], match[1], match.start()
    elif match := _MONTH_DAY.search(latin, window, year_start):
        month, day, start = MONTHS[match[1]], match[2], match.start()
    elif match := _NUMERIC.search(text, window, year_start):
        first, second, start = int(match[1]), int(match[3]), match.start()
        if first > 12 or first == second or (second <= 12 and _FRENCH.search(latin)):
            month, day = second, str(first)
        elif second > 12:
            month, day = first, str(second)
        else:
            return None
    else:
        return None
    try:
        stated = date(int(text[year_start : year_start + 4]), month, int(day or 1)).isoformat()
    except ValueError:
        return None
    return stated if day else stated[:7], start, end
