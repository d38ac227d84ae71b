"""Makes a Grid from the rows of any format. Merged cells are dealt with here, and nowhere else."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from file_search.extract.model.cells import tidied
from file_search.extract.model.grid import FIELD, PLAIN, VALUES, Area, Grid, Style
from file_search.extract.model.hidden import has_hidden, hide, unmarked
from file_search.text.numbers import CODE, YEAR, parse_number

# Spans multiply what a few bytes say, so they reach only this far and repeat only this much.
_MAX_SPANNED_COLUMNS = 256
_MAX_REPEATED_CHARACTERS = 300
_SIGNS = ("$", "€", "£")
_CLOSERS = (")", "%", ")%", "%)")
_NO_AMOUNT = re.compile(rf"{CODE}|{YEAR}|.*%")


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    style: Style = PLAIN


class _Merged(NamedTuple):
    """A cell that is merged down."""

    area: Area
    shown: str
    stored: str
    is_amount: bool


class GridBuilder:
    """Give it the rows in order: with `add` as a document lists cells, or with `put` as a sheet does."""

    def __init__(self) -> None:
        self._packed: list[str] = []
        self._palette: dict[tuple[Style, ...], int] = {(): 0}
        self._parts = {1: 0}
        self._spans: list[Area] = []
        self._reaching: list[_Merged] = []
        self._amounts_lead = Counter[int]()
        """For each column, how many more of its cells that are merged down are amounts than are not."""
        self._repeated_amounts: list[tuple[int, int]] = []
        """Where each stands again: a position in `_packed`, and a column."""
        self._header_rows: list[int] = []
        self._hidden_rows: list[int] = []
        self._filled: set[int] = set()
        self._sign_columns: set[int] = set()
        self._number = 0

    def add(
        self, cells: Iterable[Cell], line: int, last_line: int | None = None, *, is_header: bool = False
    ) -> list[str]:
        """The next row, which leaves out what merged cells cover, as in HTML. Returns what `put` does."""
        number = self._number + 1
        covered = {
            column
            for area, *_ in self._reaching
            if area.bottom >= number
            for column in range(area.left, area.right + 1)
        }
        texts: list[str] = []
        styles: list[Style] = []
        spans = []
        for cell in cells:
            while len(texts) in covered:
                texts.append("")
            left = len(texts)
            columns = max(min(cell.columns, _MAX_SPANNED_COLUMNS - left), 1)
            if (columns > 1 or cell.rows > 1) and left < _MAX_SPANNED_COLUMNS:
                spans.append(Area(number, left, number + max(cell.rows, 1) - 1, left + columns - 1))
            if cell.style != PLAIN:
                styles += [*[PLAIN] * (left - len(styles)), cell.style]
            texts += [cell.text, *[""] * (columns - 1)]
        self._join_signs(texts)
        if is_header:
            self._header_rows.append(number)
        return self.put(number, line, texts, styles=tuple(styles), spans=spans, last_line=last_line)

    def put(
        self,
        number: int,
        line: int,
        cells: Sequence[str],
        stored: Sequence[str] = (),
        styles: tuple[Style, ...] = (),
        spans: Sequence[Area] = (),
        last_line: int | None = None,
    ) -> list[str]:
        """A row with each cell at its column. `stored` is empty where a cell is stored as it is shown.

        Returns the cells that its line shows, or none if it has nothing of its own and is left out.
        """
        self._number = number
        if next(filter(None, cells), "")[:1].isspace():
            styles = _indented(cells, styles)
        cells = tidied(cells)
        is_empty = not cells
        if self._reaching or spans:
            self._merge(cells, stored := list(stored), spans)
        if is_empty:
            return []
        packed = FIELD.join(cells)
        if values := "".join(stored):
            packed += VALUES + FIELD.join(stored if values.isprintable() else tidied(stored)).rstrip(FIELD)
        if has_hidden(packed):
            if all(map(has_hidden, filter(None, cells))):
                self._hidden_rows.append(number)
            packed = unmarked(packed)
        position = self._palette.setdefault(styles, len(self._palette))
        for merged in self._reaching:
            if merged.is_amount and merged.area.top < number:
                self._repeated_amounts.append((len(self._packed), merged.area.left))
        self._packed.append(
            f"{number}{FIELD}{line}{FIELD}{last_line or line}{FIELD}{position}{FIELD}{packed}\n"
        )
        return cells

    def put_columns(
        self,
        numbers: Sequence[int],
        line: int,
        cells: Sequence[Sequence[str]],
        stored: Sequence[Sequence[str]],
        styles: tuple[Style, ...],
    ) -> bool:
        """As `put`, for rows on lines that follow each other, with tidy cells. False if one is merged."""
        if any(merged.area.bottom >= numbers[0] for merged in self._reaching):
            return False
        self._number, position = numbers[-1], self._palette.setdefault(styles, len(self._palette))
        lines = list(map(str, range(line, line + len(numbers))))
        rows = _packed(map(str, numbers), lines, lines, repeat(str(position)), *cells)
        if any(stored):
            values = _packed(*(column or repeat("") for column in stored))
            rows = map(VALUES.join, zip(rows, values, strict=True))
        self._packed.append("\n".join(rows) + "\n")
        return True

    def start_part(self, margin: int = 0) -> None:
        """Other lines stand before the next row, as a page's footer does, or its line starts at `margin`."""
        self._parts[self._number + 1] = margin

    def build(self, facts: Grid | None = None) -> Grid:
        """`facts` has whatever else the file says."""
        facts = facts or Grid()
        amount_columns = set()
        for position, column in self._repeated_amounts:
            if self._amounts_lead[column] >= 0:  # A tie is one amount, under a merged header.
                self._packed[position] = _without(self._packed[position], column)
                amount_columns.add(column)
        return replace(
            facts,
            data="".join(self._packed).encode(errors="replace"),
            palette=tuple(self._palette),
            parts=tuple(self._parts.items()),
            spans=facts.spans or tuple(self._spans),
            merged_amounts=tuple(sorted(amount_columns)),
            header_rows=facts.header_rows or tuple(self._header_rows),
            hidden_rows=facts.hidden_rows or tuple(self._hidden_rows),
        )

    def _join_signs(self, texts: list[str]) -> None:
        """Annual reports set `$`, `(1,200` and `)` in three cells under one name. They go in the first."""
        for at in reversed(range(1, len(texts))):
            left, text = texts[at - 1].strip(), texts[at].strip()
            if not text or at in self._filled:
                continue
            if left in _SIGNS and not text[0].isalpha() and text not in (*_SIGNS, *_CLOSERS):
                self._sign_columns.add(at - 1)
            # A figure that has no sign is set over both of their columns, or in the second.
            start = at - 2 if at > 1 and not left and text in _CLOSERS else at - 1
            closes = text in _CLOSERS and texts[start].strip()[-1:].isdigit()
            if closes or (at - 1 in self._sign_columns and left in ("", *_SIGNS) and text not in _CLOSERS):
                texts[start], texts[at] = texts[start].strip() + text, ""
        self._filled.update(at for at, text in enumerate(texts) if text.strip())

    def _merge(self, cells: list[str], stored: list[str], spans: Sequence[Area]) -> None:
        self._reaching = [merged for merged in self._reaching if merged.area.bottom >= self._number]
        for area, shown, value, _ in self._reaching:
            if shown:
                _set(cells, area.left, shown)
                _set(stored, area.left, value)
        self._spans += spans
        for area in spans:
            if area.bottom > area.top:
                shown, value = ("".join(texts[area.left : area.left + 1]) for texts in (cells, stored))
                is_amount = _is_amount(unmarked(shown), value, opens_row=not any(cells[: area.left]))
                self._amounts_lead[area.left] += 1 if is_amount else -bool(shown)
                self._reaching.append(_Merged(area, _repeated(shown), _repeated(value), is_amount))


def _is_amount(shown: str, stored: str, *, opens_row: bool) -> bool:
    """A sum must count an amount once. A year, a rate, a code or a row's number holds for each row."""
    if _NO_AMOUNT.fullmatch(shown) or (opens_row and shown.isdecimal()):
        return False
    return parse_number(stored or shown) is not None


def _without(packed: str, column: int) -> str:
    """A packed row with this cell empty, or nothing if it has no other."""
    shown, _, values = packed.removesuffix("\n").partition(VALUES)
    number, line, last_line, styles, *cells = shown.split(FIELD)
    _set(cells, column, "")
    _set(stored := values.split(FIELD), column, "")
    shown, values = FIELD.join([number, line, last_line, styles, *cells]), FIELD.join(stored).rstrip(FIELD)
    return f"{shown.rstrip(FIELD)}{values and VALUES}{values}\n" if any(cells) else ""


def _packed(*columns: Iterable[str]) -> Iterable[str]:
    return map(str.rstrip, map(FIELD.join, zip(*columns, strict=False)), repeat(FIELD))


def _indented(cells: Sequence[str], styles: tuple[Style, ...]) -> tuple[Style, ...]:
    """`styles`, with a step for each space that opens the first filled cell."""
    column, text = next((column, text) for column, text in enumerate(cells) if text)
    padded = [*styles, *[PLAIN] * (column + 1 - len(styles))]
    padded[column] = padded[column]._replace(indent=padded[column].indent + len(text) - len(text.lstrip()))
    return tuple(padded)


def _set(texts: list[str], column: int, text: str) -> None:
    texts += [""] * (column + 1 - len(texts))
    texts[column] = text


def _repeated(text: str) -> str:
    if len(text) <= _MAX_REPEATED_CHARACTERS:
        return text
    start = f"{unmarked(text)[: _MAX_REPEATED_CHARACTERS - 1]}…"
    return hide(start) if has_hidden(text) else start
