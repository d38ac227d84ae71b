"""The lines around a hit. An ellipsis stands where one of them was cut.

A line is sent once in a reply: context stops at another hit, and at what an earlier hit's context showed.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from file_search.extract import Document
from file_search.extract.model.hidden import for_reply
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


def add_context(location: Location, document: Document, count: int, sent: set[int]) -> None:
    """Fill in `before` and `after` with up to `count` non-blank lines each, in file order.

    `sent` has the numbers of the file's lines that the reply holds, and gains these. When they are for
    reading, what the snippet leaves out of its own line counts as the nearest line. A glance stops at a long
    rest of a paragraph: the lines beyond would seem to touch the snippet.
    """
    if not count:
        return
    first, last = location.line_number, location.end_line_number or location.line_number
    width = GLANCE_CHARACTERS if count <= MAX_GLANCE_LINES else READING_CHARACTERS
    above: list[str] = []
    below: list[str] = []
    upward, downward = range(first - 1, 0, -1), range(last + 1, document.line_count + 1)
    if location.column and (document.wraps or count > MAX_GLANCE_LINES):
        text, start = document.lines(first, last), location.column - 1
        end = start + len(location.snippet)
        if count <= MAX_GLANCE_LINES:
            upward = upward if start <= width else range(0)
            downward = downward if len(text) - end <= width else range(0)
        else:
            if text[:start].strip():
                above.append(_shown(document, first, text[:start], 0, width, from_end=True))
            if text[end:].strip():
                below.append(_shown(document, first, text[end:], end, width, from_end=False))
    above += islice(_lines(document, upward, sent, width, from_end=True), count - len(above))
    below += islice(_lines(document, downward, sent, width, from_end=False), count - len(below))
    location.before, location.after = above[::-1], below


def _lines(
    document: Document, numbers: Iterable[int], sent: set[int], width: int, *, from_end: bool
) -> Iterator[str]:
    offsets, most = document.line_offsets.data, _MAX_CHARACTER_BYTES * (width + 2)
    blanks = 0
    for number in numbers:
        if number in sent or blanks == _MAX_BLANK_LINES:
            return
        start, end = offsets[number - 1], offsets[number] - 1
        start, end = (max(start, end - most), end) if from_end else (start, min(end, start + most))
        line = document.text[start:end].decode(errors="ignore")
        if line and not line.isspace():
            sent.add(number)
            whole = document.lines(number) if document.hidden_in(number) else line
            yield _shown(document, number, whole, 0, width, from_end=from_end)
            blanks = 0
        else:
            blanks += 1


def _shown(document: Document, number: int, text: str, column: int, width: int, *, from_end: bool) -> str:
    """The start or the end of `text`, which is that line from `column` on, with what is hidden marked."""
    if len(text) <= width:
        return for_reply(document, number, text, column)
    if from_end:
        start = len(text) - _length_to_keep(text[: -width - 1 : -1], width, " .")
        return "…" + for_reply(document, number, text[start:], column + start)
    return for_reply(document, number, text[: _length_to_keep(text, width, ". ")], column) + "…"


def _length_to_keep(text: str, width: int, full_stop: str) -> int:
    """Less than `width`, with no stub of a sentence and no half word: "15" of "1500" would mislead."""
    if (stop := text.rfind(full_stop, width - _MAX_PART_OF_SENTENCE, width)) >= 0:
        return stop + full_stop.index(" ")
    space = text.rfind(" ", width - _MAX_PART_OF_WORD, width)
    return width - 1 if space < 0 else space
