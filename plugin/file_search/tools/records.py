"""The first field of a long record, which says whose record it is when the snippet shows only its middle."""

import re

from file_search.extract import Document

MAX_FIELD_CHARACTERS = 100
_MAX_RECORD_CHARACTERS = 20_000

_STRING = r'"(?:[^"\\]|\\.)*"'
# "Title": "Harbour Lights", or "id": 7
_JSON_FIELD = re.compile(rf"\{{\s*+({_STRING}\s*+:\s*+(?:{_STRING}|[\w.+-]++))")
# A quote next to none of JSON's punctuation is inside a string.
_JSON_BRACE = re.compile(r'\{(?=\s{0,40}["}])|\}(?=\s{0,40}[,\]}])')
_CELL = re.compile(r'[\s|]*+("[^"]*+"|[^,;\t|]++)')
_CELL_BETWEEN_BARS = re.compile(r"[\s|]*+([^|]++)")


def first_field(document: Document, line_number: int, text: str, shown: tuple[int, int]) -> str | None:
    """That of the row or the JSON object in which the columns `shown` of `text` lie, if it is out of view."""
    start, end = shown
    if document.table_of(line_number) and not text.lstrip().startswith(("{", "[")):
        head = text[: 4 * MAX_FIELD_CHARACTERS]
        match = (_CELL_BETWEEN_BARS if " | " in head else _CELL).match(head)
    elif text[:80].lstrip().startswith(("{", "[{", "[ {")):
        opening = _object_around(text, start, end)
        match = None if opening is None else _JSON_FIELD.match(text, opening, opening + 1_000)
    else:
        return None
    if not match or match.start(1) >= start:
        return None
    field = match[1].strip()
    return field if len(field) <= MAX_FIELD_CHARACTERS else field[: MAX_FIELD_CHARACTERS - 1] + "…"


def _object_around(text: str, start: int, end: int) -> int | None:
    """Where the record opens: the innermost object that is open from `start` to the middle of the snippet.

    On a line that is a single object, that object.
    """
    first = len(text) - len(text.lstrip())
    if (
        text[first] == "{"
        and len(text) <= _MAX_RECORD_CHARACTERS
        and "[{" not in text[:start].replace(" ", "")
    ):
        return first
    opened: list[int] = []
    for brace in _JSON_BRACE.finditer(text, max(start - _MAX_RECORD_CHARACTERS, 0), (start + end) // 2):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            opened.pop()
    return opened[-1] if opened else None
