"""What two versions of a file are compared by: words for prose, lines for code, logs and data.

Data in two formats, or on very long lines, is compared by its values.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from file_search.extract import Document
from file_search.extract.model.hidden import IN_REPLY, for_reply
from file_search.structure.formats import is_markdown, is_prose
from file_search.structure.marks import without_markup
from file_search.structure.reading import as_read
from file_search.text.folding import normalise
from file_search.text.lookalikes import as_typed

_CONTEXT_PIECES = 12
_LONG_LINE_BYTES = 500
_MAX_GAP_CHARACTERS = 500
# The bars between cells, bullets, leaders, and Markdown's marks.
_LAYOUT = re.compile(
    r"""^\s* (?: [\#>]+ | [•◦▪●] | [-*+–](?=\s+[^\d\s]) )       # at the start of a line, but for a minus
      | ^[-=_|:~\ ]{3,}$ | (?<!\S)\|(?!\S) | \.{4,}
      | (?<!\w)(?:\*\*|__|`) | (?:\*\*|__|`)(?!\w)""",
    re.VERBOSE,
)
_SEPARATORS = r"""\s,;:|"{}\[\]"""
_VALUE = re.compile(rf"(?:^[{_SEPARATORS}]*+)?([^{_SEPARATORS}]++)[{_SEPARATORS}]*+")

Piece = tuple[str, str, int]
"""What is compared, what is shown, and its column."""


class Unit(NamedTuple):
    name: str
    pieces: Callable[[Document, int], Iterator[Piece]]
    """Those of a line."""
    context: int
    """How many unchanged ones may be shown on each side of a change."""


def unit_for(old: Document, new: Document) -> Unit:
    if any(is_prose(one) or one.page_starts for one in (old, new)):
        drop_markup = is_markdown(old) != is_markdown(new)
        return Unit("words", partial(_words, drop_markup=drop_markup), _CONTEXT_PIECES)
    is_minified = any(
        one.line_count == 1 or len(one.text) > _LONG_LINE_BYTES * one.line_count for one in (old, new)
    )
    if is_minified or old.format != new.format:
        return Unit("values", _values, _CONTEXT_PIECES)
    return Unit("lines", _line, 0)


def _line(document: Document, number: int) -> Iterator[Piece]:
    if line := for_reply(document, number, document.lines(number)).rstrip():
        yield line, f"{line}\n", 0


def _values(document: Document, number: int) -> Iterator[Piece]:
    for value in _VALUE.finditer(for_reply(document, number, document.lines(number)) + "\n"):
        yield value[1], value[0], value.start()


def _words(document: Document, number: int, *, drop_markup: bool) -> Iterator[Piece]:
    source, column = document.lines(number), 0
    for place, part in enumerate(IN_REPLY.split(as_read(document, number))):
        for word in _LAYOUT.sub(" ", without_markup(part) if drop_markup else part).split():
            # A word that is not written as it reads gets the column of the one before.
            column = max(column, source.find(word, column, column + _MAX_GAP_CHARACTERS))
            # Each hidden word has a mark of its own, so that it differs from the same word shown.
            shown = f"⟦hidden: {word}⟧" if place % 2 else word
            yield shown if shown.isascii() else as_typed(normalise(shown)), f"{shown} ", column
