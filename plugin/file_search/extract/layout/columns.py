"""The columns of a table without rules, which widen as its rows are taken in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from file_search.extract.layout.pieces import LIST_MARKER, Piece, PrintedRow, is_figure
from file_search.extract.layout.records import Placed
from file_search.extract.layout.shapes import Span, median

_ALIGNED_POINTS = 2.5
# In heights of the type: about five words.
_PROSE_WIDTH = 11


@dataclass(eq=False)
class Column:
    left: float
    right: float
    pieces: dict[PrintedRow, Piece] = field(default_factory=dict)
    figures: int = 0

    @property
    def has_figures(self) -> bool:
        return 2 * self.figures >= len(self.pieces) > 0

    def distance(self, piece: "Piece | Column") -> float:
        """Negative where they overlap."""
        return max(self.left, piece.left) - min(self.right, piece.right)

    def is_aligned(self) -> bool:
        """Whether most pieces start, end or are centred with another, as chance gaps in prose are not."""
        aligned: set[int] = set()
        for edge in ("left", "right", "centre"):
            places = sorted((getattr(piece, edge), id(piece)) for piece in self.pieces.values())
            for (one, first), (other, second) in pairwise(places):
                if other - one < _ALIGNED_POINTS:
                    aligned |= {first, second}
        return len(aligned) >= 0.66 * len(self.pieces)

    def has_markers(self) -> bool:
        markers = sum(LIST_MARKER.fullmatch(piece.text) is not None for piece in self.pieces.values())
        return markers > 0.7 * len(self.pieces)

    def is_wide(self) -> bool:
        return median((one.right - one.left) / row.size for row, one in self.pieces.items()) > _PROSE_WIDTH


class Columns:
    def __init__(self) -> None:
        self.all: list[Column] = []

    @property
    def spans(self) -> list[Span]:
        return [(column.left, column.right) for column in self.all]

    @property
    def has_figures(self) -> bool:
        return any(column.has_figures for column in self.all[1:])

    def under(self, piece: Piece) -> list[Column]:
        return [column for column in self.all if column.left < piece.right and piece.left < column.right]

    def nearest(self, piece: Piece) -> int:
        return min(range(len(self.all)), key=lambda position: self.all[position].distance(piece))

    def take(self, row: PrintedRow) -> bool:
        """Widen the columns to hold `row`, unless a piece of it would bridge two.

        The label of figures may: in a list of contents, `Part II` stands over both `2.1` and its title.
        """
        pieces, homes = row.pieces, [self.under(piece) for piece in row.pieces]
        if (
            row.has_figures
            and len(homes[0]) > 1
            and all(homes)
            and not any(one.has_figures for one in homes[0][1:])
        ):
            pieces, homes = pieces[1:], homes[1:]
        if any(len(home) > 1 for home in homes):
            return False
        for piece, home in zip(pieces, homes, strict=True):
            if not home:
                home.append(Column(piece.left, piece.right))
                self.all = sorted([*self.all, *home], key=lambda column: column.left)
            (column,) = home
            column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)
            column.pieces.setdefault(row, piece)
            column.figures += is_figure(piece.text)
        return True

    def add_empty(self, titles: PrintedRow) -> None:
        """A title over no column, where all others have their own, heads one that is empty on this page."""
        if all(any(one.distance(title) < 0 for title in titles.pieces) for one in self.all[1:]):
            lone = (title for title in titles.pieces[1:] if not self.under(title))
            self.all = sorted(
                [*self.all, *(Column(one.left, one.right) for one in lone)], key=lambda one: one.left
            )

    def close_up(self) -> None:
        """Merge neighbours that are one column, aligned in two ways. Debit and credit both hold amounts."""
        for one, other in sorted(pairwise(self.all), key=lambda pair: pair[0].distance(pair[1])):
            is_apart = one.pieces.keys() & other.pieces.keys() or (_has_amounts(one) and _has_amounts(other))
            size = next(iter(one.pieces)).size
            if one in self.all and other in self.all and not is_apart and one.distance(other) < 3 * size:
                one.right, one.figures = other.right, one.figures + other.figures
                one.pieces |= other.pieces
                self.all.remove(other)

    def place(self, row: PrintedRow) -> Placed:
        cells = [""] * len(self.all)
        for piece in row.pieces:
            under = self.under(piece)
            position = self.all.index(under[0]) if under else self.nearest(piece)
            cells[position] = f"{cells[position]} {piece.text}".lstrip()
        return Placed(row, cells)

    def prose(self, rows: Sequence[PrintedRow]) -> list[Column]:
        """The columns that are running text beside the others, and no part of a table."""
        running = {column: lines for column in self.all if (lines := self._running_lines(column, rows))}
        if len(running) == len(self.all):
            return self.all
        # A cell that wraps starts with its record. Prose runs on, whatever starts beside it.
        starts = {
            row
            for column in self.all
            if column not in running
            for row, piece in column.pieces.items()
            if not piece.text[0].islower()
        }
        return [
            column
            for column, lines in running.items()
            if column in (self.all[0], self.all[-1])
            and sum(lines.get(row, True) for row in starts) > len(starts) / 2
        ]

    def _running_lines(self, column: Column, rows: Sequence[PrintedRow]) -> dict[PrintedRow, bool]:
        """For each row of a column of sentences, whether it goes on from the one above. Else nothing."""
        lines = [(row, piece) for row in rows for piece in row.pieces if column.distance(piece) < 0]
        if len(lines) < 3 or column.right - column.left < _PROSE_WIDTH * lines[0][0].size:
            return {}
        full = column.right - (column.right - column.left) / 4
        runs_on = {lines[0][0]: lines[0][1].text[0].islower()} | {
            row: above.right > full and above.text[-1] not in ".:;!?。" and _may_go_on(piece.text[0])
            for (_, above), (row, piece) in pairwise(lines)
        }
        return runs_on if sum(runs_on.values()) >= 0.45 * len(lines) else {}


def _may_go_on(first_character: str) -> bool:
    return first_character.isalpha() and not first_character.isupper()


def _has_amounts(column: Column) -> bool:
    return column.has_figures and any(map(str.isdigit, "".join(one.text for one in column.pieces.values())))
