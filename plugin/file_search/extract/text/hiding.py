"""Hidden text in lines that are already made: a comment in HTML, or letters that no font draws."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from file_search.extract.model.document import Document, Hidden
from file_search.extract.text.escapes import with_readable
from file_search.text.markers import ASIDE, FILLER

_BLANK = f" \t\xa0{FILLER}"
_TAG_LETTERS = re.compile("[\U000e0020-\U000e007f]{8,}")
"""Unicode's invisible copy of ASCII, which a model reads. A flag's emoji uses up to seven."""


def with_invisible_letters_hidden(document: Document) -> Document:
    if 0xF3 not in document.text:  # The first byte of each, in UTF-8.
        return document
    hidden = list(document.hidden)
    for number, line in enumerate(document.text.decode().split("\n"), 1):
        for run in _TAG_LETTERS.finditer(line):
            if not document.hidden_columns(number, run[0], run.start()):
                hidden.append(Hidden(number, number, *run.span()))
    return replace(document, hidden=tuple(sorted(hidden, key=lambda part: part[:3])))


def with_hidden(data: bytes, readable: Sequence[str], spans: Sequence[tuple[int, int]]) -> Document:
    """`readable` are the lines as they read. `spans` are the hidden characters of the source, in order.

    What is hidden in a line that shows something is set aside, so that a phrase reads as a viewer shows it.
    """
    sources, lines = data.decode().split("\n") if spans else [], list(readable)
    hidden: list[Hidden] = []
    for number, group in groupby(_by_line(sources, spans), key=lambda part: part.first_line):
        parts, line, width = list(group), lines[number - 1], len(sources[number - 1])
        edges = [0, *(edge for part in parts for edge in part[2:]), width]
        pieces = [line[start:end] for start, end in pairwise(edges)]
        if "".join(pieces[::2]).strip(_BLANK):
            hidden += parts
            moved = " ".join(piece.replace(FILLER, "") for piece in pieces[1::2])
            pieces[1::2] = (FILLER * len(piece) for piece in pieces[1::2])
            lines[number - 1] = "".join(pieces) + (line[width:] or f" {ASIDE}") + f" {moved}"
        elif hidden and hidden[-1].end is None and hidden[-1].last_line == number - 1:
            hidden[-1] = Hidden(hidden[-1].first_line, number)
        elif line.strip(_BLANK):
            hidden.append(Hidden(number, number))
    return replace(with_readable(data, "\n".join(lines)), hidden=tuple(hidden))


def _by_line(lines: Sequence[str], spans: Iterable[tuple[int, int]]) -> Iterator[Hidden]:
    number, line_start = 1, 0
    for start, end in spans:
        while start < end:
            line_end = line_start + len(lines[number - 1])
            if start < line_end:
                yield Hidden(number, number, start - line_start, min(end, line_end) - line_start)
            if end <= line_end:
                break
            number, line_start, start = number + 1, line_end + 1, max(start, line_end + 1)
