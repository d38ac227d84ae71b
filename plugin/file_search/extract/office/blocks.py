"""What documents of every format are made of."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from file_search.extract.model.grid_builder import Cell
from file_search.extract.model.hidden import hide
from file_search.text.wording import say


class Paragraph(NamedTuple):
    text: str
    heading_level: int | None = None


class Note(NamedTuple):
    """A footnote or a comment. It has a line of its own, even if a table's cell anchors it."""

    text: str


class TableBlock(NamedTuple):
    rows: list[list[Cell]]
    header_rows: int = 0
    """How many the file says that its header has."""


class Picture(NamedTuple):
    data: bytes
    size: tuple[float, float] | None = None
    """As it is shown, in points."""


class Unread(NamedTuple):
    """Something that a viewer shows and that cannot be searched."""

    what: str
    """A plural, such as "ink drawings"."""


MISSING = Unread(say("parts that are missing from the file"))

Block: TypeAlias = Paragraph | Note | TableBlock | Picture | Unread


def flatten(blocks: Iterable[Block], beside: list[Block]) -> str:
    """The text of a cell or a note, as one line. What cannot be part of a line is added to `beside`."""
    texts = []
    for block in blocks:
        if isinstance(block, Paragraph):
            texts.append(block.text)
        else:
            beside.append(block)
    return " ".join(filter(None, texts))


def as_hidden(blocks: Iterable[Block]) -> Iterator[Block]:
    """Those of a hidden slide, shape or section. Its pictures are left out."""
    for block in blocks:
        if isinstance(block, Paragraph | Note):
            yield block._replace(text=hide(block.text))
        elif isinstance(block, TableBlock):
            yield block._replace(
                rows=[[cell._replace(text=hide(cell.text)) for cell in row] for row in block.rows]
            )


def note(label: object, blocks: Iterable[Block]) -> list[Block]:
    """A note that opens with its number, its author or its cell, then what it holds besides text."""
    beside: list[Block] = []
    text = flatten(blocks, beside)
    return [Note(f"[{label}] {text}" if label and text else text), *beside]
