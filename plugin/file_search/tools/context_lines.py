"""The lines around a hit. An ellipsis stands where one of them was cut."""

from collections.abc import Iterable

from file_search.extract import Document
from file_search.tools.locations import Location

MAX_GLANCE_LINES = 5
"""Up to this many lines are a glance, and only their nearest characters are shown. More are for reading."""
GLANCE_CHARACTERS = 200
READING_CHARACTERS = 2_000
_MAX_CHARACTER_BYTES = 4
_MAX_PART_OF_WORD = 20
_MAX_PART_OF_SENTENCE = 80
# Past this many blank lines, what follows is no longer the hit's context.
_MAX_BLANK_LINES = 100


def add_context(location: Location, document: Document, count: int) -> None:
    """Fill in `before` and `after` with up to `count` non-blank lines each, in file order.

    When they are for reading, what the snippet leaves out of its own line counts as the nearest line.
    """
    if not count:
        return
    first, last = location.line_number, location.end_line_number or location.line_number
    width = GLANCE_CHARACTERS if count <= MAX_GLANCE_LINES else READING_CHARACTERS
    above = _lines(document, range(first - 1, 0, -1), count, width, from_end=True)
    below = _lines(document, range(last + 1, document.line_count + 1), count, width, from_end=False)
    if count > MAX_GLANCE_LINES and location.column:
        text, start = document.lines(first, last), location.column - 1
        end = start + len(location.snippet)
        above.insert(0, _end_of(text[:start], width))
        below.insert(0, _start_of(text[end:], width))
    location.before = [line for line in above if line.strip()][:count][::-1]
    location.after = [line for line in below if line.strip()][:count]


def _lines(
    document: Document, numbers: Iterable[int], count: int, width: int, *, from_end: bool
) -> list[str]:
    offsets, most = document.line_offsets.data, _MAX_CHARACTER_BYTES * (width + 2)
    found: list[str] = []
    blanks = 0
    for number in numbers:
        start, end = offsets[number - 1], offsets[number] - 1
        start, end = (max(start, end - most), end) if from_end else (start, min(end, start + most))
        line = document.text[start:end].decode(errors="ignore")
        if line and not line.isspace():
            found.append(_end_of(line, width) if from_end else _start_of(line, width))
            blanks = 0
        else:
            blanks += 1
        if len(found) == count or blanks == _MAX_BLANK_LINES:
            break
    return found


def _start_of(line: str, width: int) -> str:
    return line if len(line) <= width else line[: _length_to_keep(line, width, ". ")] + "…"


def _end_of(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    return "…" + line[-_length_to_keep(line[: -width - 1 : -1], width, " .") :]


def _length_to_keep(text: str, width: int, full_stop: str) -> int:
    """Less than `width`, with no stub of a sentence and no half word: "15" of "1500" would mislead."""
    if (stop := text.rfind(full_stop, width - _MAX_PART_OF_SENTENCE, width)) >= 0:
        return stop + full_stop.index(" ")
    space = text.rfind(" ", width - _MAX_PART_OF_WORD, width)
    return width - 1 if space < 0 else space
