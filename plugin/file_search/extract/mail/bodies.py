"""A message's body: the lines of plain text, or the blocks of HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from file_search.extract.model.hidden import hide, unmarked
from file_search.extract.office.blocks import Block, Note, Paragraph, TableBlock

Body: TypeAlias = list[str | Block]
"""A string is a line of plain text, which keeps its spaces."""

_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"(?:https?|cid|mailto|tel):\S+")


def plain_lines(text: str, *, flowed: bool = False, delete_space: bool = False) -> Body:
    lines = text.removesuffix("\n").split("\n") if text else []
    return list(_unflow(lines, delete_space) if flowed else lines)


def one_version(versions: Sequence[Body]) -> Body:
    """Viewers show the last. The lines of the others that have words which it lacks follow it, hidden."""
    *others, shown = versions
    words = _words(" ".join(_texts(shown))) if others else set()
    more = (text for other in others for text in _texts(other) if not _words(text) <= words)
    return [*shown, *(Note(hide(text)) for text in more)]


def _texts(body: Body) -> Iterator[str]:
    for part in body:
        if isinstance(part, TableBlock):
            yield from (" ".join(cell.text for cell in row) for row in part.rows)
        elif isinstance(part, str | Paragraph | Note):
            yield part if isinstance(part, str) else part.text


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_ADDRESS.sub("", unmarked(text).lower())))


def _unflow(lines: Iterable[str], delete_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends with a space runs on, if the next is quoted to the same depth."""
    pieces: list[str] = []
    open_depth = 0
    for line in lines:
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if pieces and depth != open_depth:
            yield "".join(pieces)
            pieces = []
        if not pieces:
            pieces, open_depth = [">" * depth + " " * bool(depth)], depth
        runs_on = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if runs_on and delete_space else content)
        if not runs_on:
            yield "".join(pieces)
            pieces = []
    if pieces:
        yield "".join(pieces)
