"""The rows above a table's figures as one header: `Year ended June 30, 2023` over each year's column."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from file_search.extract.layout.columns import Columns
from file_search.extract.layout.pieces import NARROW_GAP, Piece, PrintedRow, is_figure, unwrap
from file_search.extract.layout.shapes import Rule, TableRow
from file_search.extract.roles.words import SCALE
from file_search.text.numbers import YEAR

# In heights of the type.
_OFF_CENTRE = 2
_WRAPPED = 1.35
_UNIT_WORDS = 8
_RIGHT_OF_MIDDLE = 0.65
_NO_TITLE = re.compile(
    r"""
      :$ | ^[☐☑☒] | ^/[sS]/          # a form's label, a box to tick, a signature
    | ^~?[$€£]\d | ^[\d.,]{1,9}%\    # what starts as an amount does
    | ^\d{1,3}-\d{4,}$ | ^[A-Z]-\d+$  # a reference: 88-0215232, B-3
    | ^[a-z]\S*\ .*[.;]$             # the end of a sentence
    """,
    re.VERBOSE,
)
_PERIOD = re.compile(rf"\b{YEAR}")
_YEAR = re.compile(YEAR)
_DAY_AND_YEAR = re.compile(rf"\d, {YEAR}")
_ENDS_IN_YEAR = re.compile(rf"\b{YEAR}\W*$")
_ENDS_IN_DATE = re.compile(r"\d,?$")


def may_be_header(cells: Sequence[str]) -> bool:
    return not any(is_figure(cell) or _NO_TITLE.search(cell) for cell in cells)


def is_unit(text: str) -> bool:
    """Whether it only gives the scale of figures, as `(in thousands)` and `Dollars in Millions` do."""
    is_brief = text.startswith("(") or (text.count(" ") < _UNIT_WORDS and not _PERIOD.search(text))
    return is_brief and SCALE.search(text) is not None


def header(rows: Sequence[PrintedRow], columns: Columns, underlines: Sequence[Rule]) -> TableRow:
    """`rows` are from the top down. A title over several columns counts for each of them."""
    stacks: list[list[str]] = [[] for _ in columns.all]
    units: list[str] = []
    below: list[tuple[Piece, range]] = []
    for row in reversed(rows):
        pieces = row.pieces
        if unit := _unit_of_table(row, columns, has_titles=any(stacks[1:]) or row is not rows[0]):
            units.append(unit.text)
            pieces = [piece for piece in pieces if piece is not unit]
        pieces = [part for piece in pieces for part in parted(piece, columns)]
        homes = [_home(piece, columns) for piece in pieces]
        if len(homes) > 1 and homes[0] == homes[1] == range(1, 2) and columns.all[0].distance(pieces[0]) < 0:
            homes[0] = range(1)
        rules = [rule for rule in underlines if 0 < row.middle - rule.at < 1.1 * row.size]
        homes = _Titles(columns, stacks, rules, below, row.size).spread(pieces, homes)
        cells = [""] * len(stacks)
        for piece, home in zip(pieces, homes, strict=True):
            for position in home if home.start else [0]:
                cells[position] = f"{cells[position]} {piece.text}".lstrip()
        for stack, cell in zip(stacks, cells, strict=True):
            stack[:0] = filter(None, [cell])
        below = list(zip(pieces, homes, strict=True)) or below
    stacks[0] += units
    return TableRow([unwrap(stack) for stack in stacks], [word for row in rows for word in row.words])


def _unit_of_table(row: PrintedRow, columns: Columns, *, has_titles: bool) -> Piece | None:
    """A unit that stands alone over the figures, or starts over the labels, is no single column's."""
    others = [piece for piece in row.pieces if piece.left > columns.all[0].right]
    first = row.pieces[0]
    if first not in others and is_unit(first.text) and first.text.count("(") == first.text.count(")"):
        return first
    if len(others) != 1 or not has_titles or not is_unit(others[0].text):
        return None
    middle = (columns.all[1].left + columns.all[-1].right) / 2
    is_centred = abs(others[0].centre - middle) < _OFF_CENTRE * 2 * row.size
    return others[0] if is_centred or len(columns.under(others[0])) != 1 else None


class _Titles(NamedTuple):
    """Tells how far the pieces of a header's row reach, from what stands under them."""

    columns: Columns
    stacks: list[list[str]]
    """For each column, the titles that it has so far."""
    rules: list[Rule]
    below: list[tuple[Piece, range]]
    size: float

    def spread(self, pieces: list[Piece], homes: list[range]) -> list[range]:
        titles = [piece for piece, home in zip(pieces, homes, strict=True) if home.start]
        spread = homes[: len(pieces) - len(titles)]
        homes = homes[len(spread) :]
        wrapped = [self._wraps_onto(title, titles) for title in titles]
        groups = self._repeated_groups() if any(self.stacks[1:]) else self._even_groups(titles)
        if len(groups) == len(titles) > 1 and all(map(_overlap, groups, homes)) and not all(wrapped):
            return spread + [self._within(*each, titles) for each in zip(groups, titles, homes, strict=True)]
        homes = [under or home for under, home in zip(wrapped, homes, strict=True)]
        taken = {position for home in homes for position in home}
        for piece, home, under in zip(titles, homes, wrapped, strict=True):
            free = (set(range(1, len(self.stacks))) - taken) | set(home)
            spread.append(under or self._reach(piece, home, titles, free))
            taken.update(spread[-1])
        return spread

    def _within(self, group: range, title: Piece, home: range, titles: list[Piece]) -> range:
        """A title heads all its group, unless its rule is shorter or it stands well right of the middle."""
        if not any(self.stacks[1:]):
            return group
        ruled = _underlined(title, titles, self.rules, self.columns)
        if len(ruled) > 1 and set(ruled) < set(group):
            return ruled
        left, right = self.columns.all[group[0]].left, self.columns.all[group[-1]].right
        if len(group) > 3 and title.centre > left + _RIGHT_OF_MIDDLE * (right - left):
            return _centred(title, home, set(group), self.columns, self.size)
        return group

    def _wraps_onto(self, piece: Piece, titles: list[Piece]) -> range | None:
        """The columns of the title that this line runs on to: close under it, in line, and not ruled off."""
        if any(rule.start < piece.centre < rule.end for rule in self.rules):
            return None
        for under, reach in self.below:
            is_close = piece.words[0].middle - under.words[0].middle < _WRAPPED * self.size
            offset = min(abs(under.centre - piece.centre), abs(under.right - piece.right))
            is_dated = bool(_ENDS_IN_DATE.search(piece.text) or _ENDS_IN_YEAR.search(under.text))
            is_wider = len(self.columns.under(piece)) > len(reach) + 1
            is_shared = len(reach) > 1 and sum(self.columns.nearest(one) in reach for one in titles) > 1
            if (
                is_close
                and offset < self.size / 2
                and reach.start
                and not (is_dated or is_wider or is_shared)
            ):
                return reach
        return None

    def _repeated_groups(self) -> list[range]:
        """The runs of columns that each have the same titles, as `2023 2022 2023 2022` has two."""
        names = [(at, " ".join(stack)) for at, stack in enumerate(self.stacks) if at and stack]
        starts = [at for at, name in names if name == names[0][1]]
        widths = {other - one for one, other in pairwise(starts)}
        if len(widths) != 1 or (width := min(widths)) < 2:
            return []
        return [range(start, min(start + width, len(self.stacks))) for start in starts]

    def _even_groups(self, titles: list[Piece]) -> list[range]:
        """Three years over six columns have two each."""
        width, rest = divmod(len(self.stacks) - 1, len(titles) or 1)
        if rest or not all(_PERIOD.search(title.text) for title in titles):
            return []
        return [range(start, start + width) for start in range(1, len(self.stacks), width)]

    def _years(self) -> range:
        """The columns that are headed by a year alone, if they stand together."""
        years = [at for at, stack in enumerate(self.stacks) if _YEAR.fullmatch(" ".join(stack))]
        return range(years[0], years[-1] + 1) if years and years[-1] - years[0] < len(years) else range(0)

    def _reach(self, piece: Piece, home: range, titles: list[Piece], free: set[int]) -> range:
        is_lowest = not any(self.stacks[1:])
        if _ENDS_IN_DATE.search(piece.text):  # `January 28,` over `2023`, beside `July 29, 2023`
            free = {at for at in free if not _DAY_AND_YEAR.search(" ".join(self.stacks[at]))}
        span = _underlined(piece, titles, self.rules, self.columns)
        if len(span) > 1 and free.issuperset(span) and home.start in span:
            is_own = is_lowest and self.columns.under(piece) and not _PERIOD.search(piece.text)
            return home if is_own else span
        years = self._years()
        if len(titles) == 1 and home.start in years and _ENDS_IN_DATE.search(piece.text):
            return years
        is_title = (
            len(home) > 1 or not self.columns.under(piece) or _heads_years(piece, self.stacks[home.start])
        )
        return _centred(piece, home, free, self.columns, self.size) if is_title and not is_lowest else home


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def parted(piece: Piece, columns: Columns) -> list[Piece]:
    """The titles of narrow columns stand closer together than their figures do."""
    if len(columns.under(piece)) < 2:
        return [piece]
    parts = PrintedRow(piece.words, gap=NARROW_GAP).pieces
    return parts if len(parts) <= len(columns.under(piece)) else [piece]


def _home(piece: Piece, columns: Columns) -> range:
    under = [columns.all.index(column) for column in columns.under(piece)] or [columns.nearest(piece)]
    starts_with_labels = under == [0] and piece.left < columns.all[0].left + 2
    if not (under[0] or starts_with_labels) and piece.centre > columns.all[0].right:  # It overhangs a label.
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
                if at and rule.start < (left + right) / 2 < rule.end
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
