"""Merged cells and headers, alike in a document's table and on a sheet."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from file_search.extract.model.headers import find_header, heads_groups, joined_tiers
from file_search.extract.office.blocks import Block, Grid, Merged, Paragraph, Slot, flatten

HEADER_ROWS = 40
"""How far down a header is looked for."""
MAX_SPAN = 1024
_MAX_CELL_PARAGRAPHS = 8
# A cell that is repeated on each row that it spans could make a small file into a huge text.
_MAX_REPEATED_CHARACTERS = 300


class Cell(NamedTuple):
    content: Sequence[Block] | Merged
    columns: int = 1
    rows: int = 1


class Header(NamedTuple):
    position: int
    """Of its last row."""
    names: list[str]


def table_blocks(rows: Sequence[Sequence[Cell]]) -> list[Block]:
    """A table, then what its cells anchor. As in HTML, a row leaves out what a cell of more `rows` covers.

    A table that only lays out the page holds whole sections, which keep their own lines.
    """
    contents = [cell.content for row in rows for cell in row if not isinstance(cell.content, Merged)]
    if all(len(row) < 2 for row in rows) or any(map(_is_section, contents)):
        return [block for content in contents for block in content]
    beside: list[Block] = []
    return [Grid(_place(rows, beside)), *beside]


def _is_section(content: Sequence[Block]) -> bool:
    paragraphs = sum(isinstance(block, Paragraph) and bool(block.text) for block in content)
    return paragraphs > _MAX_CELL_PARAGRAPHS or any(isinstance(block, Grid) for block in content)


def _place(rows: Iterable[Iterable[Cell]], beside: list[Block]) -> list[list[Slot]]:
    placed: list[list[Slot]] = []
    covered: dict[int, tuple[int, Slot]] = {}
    for number, cells in enumerate(rows):
        covered = {column: cover for column, cover in covered.items() if cover[0] > number}
        row: list[Slot] = []
        for cell in cells:
            while len(row) in covered:
                row.append(covered[len(row)][1])
            across: list[Slot] = [Merged.LEFT] * (min(cell.columns, MAX_SPAN) - 1)
            for column, slot in enumerate([Merged.ABOVE, *across] if cell.rows > 1 else (), len(row)):
                covered[column] = (number + cell.rows, slot)
            row.append(cell.content if isinstance(cell.content, Merged) else flatten(cell.content, beside))
            row += across
        row += [covered.get(column, (0, ""))[1] for column in range(len(row), max(covered, default=-1) + 1)]
        placed.append(row)
    return placed


def repeated(text: str) -> str:
    """What a cell shows on the further rows that it spans."""
    return text if len(text) <= _MAX_REPEATED_CHARACTERS else f"{text[: _MAX_REPEATED_CHARACTERS - 1]}…"


def texts_of(rows: Iterable[Sequence[Slot]]) -> list[list[str]]:
    """A merged cell counts for each row that it spans, under its first column."""
    texts: list[list[str]] = []
    above: list[str] = []
    for row in rows:
        above = [
            slot if isinstance(slot, str) else repeated(over) if slot is Merged.ABOVE else ""
            for slot, over in zip(row, above + [""] * len(row), strict=False)
        ]
        texts.append(above)
    return texts


def header_of(rows: Sequence[Sequence[Slot]], values: Sequence[Sequence[str]]) -> Header | None:
    """The header among a table's first rows. `2025` merged over `Q1` and `Q2` gives `2025 Q1 | 2025 Q2`.

    `values` is the text of each row, as it is stored.
    """
    if (position := find_header(values)) is None:
        return None
    texts = texts_of(rows[: position + 2])
    for upper in range(max(position - 1, 0), min(position + 1, len(rows) - 1)):
        if _has_groups(rows[upper], rows[upper + 1]) and find_header([values[upper + 1]]) == 0:
            names, group = [], ""
            for slot, name in zip_longest(rows[upper], texts[upper + 1], fillvalue=""):
                group = slot if isinstance(slot, str) else group if slot is Merged.LEFT else ""
                names.append(name if name == group else f"{group} {name}".strip())
            return Header(upper + 1, names)
    if position and heads_groups(texts[position - 1], texts[position]):
        return Header(position, joined_tiers(texts[position - 1], texts[position]))
    return Header(position, texts[position])


def _has_groups(upper: Sequence[Slot], lower: Sequence[Slot]) -> bool:
    """Whether `upper` has cells merged over several names of `lower`, and is no title."""
    spanned = [column for column, slot in enumerate(upper) if slot is Merged.LEFT]
    starts = [column for column, slot in enumerate(upper) if isinstance(slot, str) and slot]
    named = {column for column, slot in enumerate(lower) if isinstance(slot, str) and slot}
    # Under a name that groups nothing, a second tier has nothing of its own. A row of data has.
    alone = {column for column in starts if column + 1 not in spanned}
    return bool(spanned) and starts != [0] and named.issuperset(spanned) and not named & alone
