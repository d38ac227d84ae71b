"""The rows above a table's figures as one header: `Year ended June 30, 2023` over each year's column."""

import re
from collections.abc import Sequence

from file_search.extract.layout.columns import Columns
from file_search.extract.layout.pieces import NARROW_GAP, Piece, Row, unwrap
from file_search.extract.layout.shapes import Record, Rule

# In heights of the type.
_OFF_CENTRE = 2
_PERIOD = re.compile(r"\b(?:19|20)\d\d")


def header(rows: Sequence[Row], columns: Columns, underlines: Sequence[Rule]) -> Record:
    """`rows` are from the top down. A title over several columns counts for each of them."""
    stacks: list[list[str]] = [[] for _ in columns.all]
    for row in reversed(rows):
        pieces = [part for piece in row.pieces for part in _parted(piece, columns)]
        homes = [_home(piece, columns) for piece in pieces]
        taken = {position for home in homes for position in home}
        cells = [""] * len(stacks)
        for piece, home in zip(pieces, homes, strict=True):
            if home.start and any(stacks):
                free = (set(range(1, len(stacks))) - taken) | set(home)
                is_title = (
                    len(home) > 1 or not columns.under(piece) or _heads_years(piece, stacks[home.start])
                )
                rules = [rule for rule in underlines if 0 < row.middle - rule.at < 1.1 * row.size]
                span = _underlined(piece, pieces, rules, columns)
                if len(span) > 1 and free.issuperset(span) and home.start in span:
                    home = span
                elif is_title:
                    home = _centred(piece, home, free, columns, row.size)
                taken.update(home)
            for position in home if home.start else [0]:
                cells[position] = f"{cells[position]} {piece.text}".lstrip()
        for stack, cell in zip(stacks, cells, strict=True):
            stack[:0] = filter(None, [cell])
    return Record([unwrap(stack) for stack in stacks], [word for row in rows for word in row.words])


def _parted(piece: Piece, columns: Columns) -> list[Piece]:
    """The titles of narrow columns stand closer together than their figures do."""
    if len(columns.under(piece)) < 2:
        return [piece]
    parts = Row(piece.words, gap=NARROW_GAP).pieces
    return parts if len(parts) <= len(columns.under(piece)) else [piece]


def _home(piece: Piece, columns: Columns) -> range:
    under = [columns.all.index(column) for column in columns.under(piece)] or [columns.nearest(piece)]
    if not under[0] and piece.centre > columns.all[0].right:  # It only overhangs the longest label.
        under = under[1:] or [1]
    return range(under[0], under[-1] + 1)


def _heads_years(piece: Piece, below: list[str]) -> bool:
    """As `December 31,` does, or else is a year over what it is divided into."""
    return bool(below) and bool(_PERIOD.search(" ".join(below))) != bool(_PERIOD.search(piece.text))


def _underlined(piece: Piece, neighbours: list[Piece], rules: list[Rule], columns: Columns) -> range:
    """The columns over which a rule runs that underlines this piece alone."""
    for rule in rules:
        if [one for one in neighbours if rule.start < one.centre < rule.end] == [piece]:
            over = [
                at
                for at, (left, right) in enumerate(columns.spans)
                if rule.start < (left + right) / 2 < rule.end
            ]
            if over:
                return range(over[0], over[-1] + 1)
    return range(0)


def _centred(piece: Piece, home: range, free: set[int], columns: Columns, size: float) -> range:
    """The run of free columns around `home`, as wide as may be, that the piece is centred on."""
    first, last = home.start, home.stop - 1
    while first - 1 in free:
        first -= 1
    while last + 1 in free:
        last += 1
    spans = columns.spans
    offsets = {
        range(start, stop + 1): abs((spans[start][0] + spans[stop][1]) / 2 - piece.centre) / size
        for start in range(first, home.start + 1)
        for stop in range(home.stop - 1, last + 1)
    }
    centred = (run for run, offset in offsets.items() if offset < _OFF_CENTRE)
    return max(centred, key=lambda run: len(run) - 2 * offsets[run], default=home)
