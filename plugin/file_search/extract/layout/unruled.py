"""Tables whose columns are parted only by space.

A table grows up and down from its fullest row for as long as the gaps between its columns stay open. Lists,
justified lines and columns of prose have such gaps too, and are left as they are.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from file_search.extract.layout.columns import Columns
from file_search.extract.layout.headers import header, is_unit, parted
from file_search.extract.layout.pieces import (
    COLUMN_GAP,
    NARROW_GAP,
    Piece,
    PrintedRow,
    is_figure,
    printed_rows,
)
from file_search.extract.layout.records import Placed, as_record, group
from file_search.extract.layout.shapes import FontOf, PrintedTable, Rule, Word
from file_search.text.numbers import is_currency

# From one row to the next, in heights of the type.
_MAX_STEP = 3.6
_MAX_HEADER_STEP = 2.4
_USUAL_STEP = 1.6
_BETWEEN_LINES = 0.9
_MAX_HEADER_ROWS = 8
_MAX_COLUMNS = 60
_MAX_TITLE_WORDS = 12


def find(words: Sequence[Word], underlines: Sequence[Rule], font_of: FontOf) -> Iterator[PrintedTable]:
    rows = printed_rows(words)
    seeds = [at for at, row in enumerate(rows) if 1 < len(row.pieces) <= _MAX_COLUMNS]
    seeds.sort(key=lambda at: (not rows[at].has_figures, -len(rows[at].pieces), rows[at].pieces[0].left))
    free = set(range(len(rows)))
    tried: set[int] = set()
    for seed in seeds:
        if seed in tried or seed not in free:
            continue
        table = _Table(rows, free, seed)
        tried.update(range(table.first, table.last + 1))
        body = rows[table.first : table.last + 1]
        if prose := table.columns.prose(body):
            top = table.first - len(table.header_rows())
            body = rows[top : table.last + 1]
            free.difference_update(range(top, table.last + 1))
            beside = (
                piece
                for row in body
                for piece in row.pieces
                if all(one.distance(piece) >= 0 for one in prose)
            )
            yield from find([word for piece in beside for word in piece.words], underlines, font_of)
        elif grid := table.grid(underlines, font_of):
            free.difference_update(range(table.first, table.last + 1))
            yield grid


class _Table:
    def __init__(self, rows: list[PrintedRow], free: set[int], seed: int) -> None:
        self._rows, self._free = rows, free
        self.columns = Columns()
        self.columns.take(rows[seed])
        self.first = self.last = seed
        while self._is_near(self.last + 1, self.last, _MAX_STEP) and self._takes(self.last + 1):
            self.last += 1
        while self._is_near(self.first - 1, self.first, _MAX_STEP) and self._takes(self.first - 1):
            self.first -= 1
        self.columns.close_up()

    def grid(self, underlines: Sequence[Rule], font_of: FontOf) -> PrintedTable | None:
        columns = self.columns
        if self._is_list() or not all(len(one.pieces) < 3 or one.is_aligned() for one in columns.all[1:]):
            return None
        if above := self.header_rows():
            columns.add_empty(above[-1])
        placed = [columns.place(row) for row in self._rows[self.first : self.last + 1]]
        groups = group(placed, columns.spans, font_of)
        # What has only a first cell, at either end, is the text around the table.
        while (
            groups and all(len(one.row.pieces) == 1 for one in groups[-1]) and not self._ends_in_total(groups)
        ):
            self.last -= len(groups.pop())
        while groups and not above and all(len(one.row.pieces) == 1 for one in groups[0]):
            self.first += len(groups.pop(0))
        records = [as_record(rows, columns.all[0].left) for rows in groups]
        full = sum(sum(map(bool, record.cells)) > 1 for record in records)
        if not full:
            return None
        figures = sum(len(one.figures) for one in placed)
        if columns.has_figures and figures < 2:
            return None
        if above:
            self.first -= len(above)
            return PrintedTable(
                columns.spans, [header(above, columns, underlines), *records], has_header=True
            )
        if columns.has_figures:
            gaps = (other.distance(one) for one, other in pairwise(columns.all))
            is_plain = full > 2 or max(gaps) > COLUMN_GAP * placed[0].row.size
            return PrintedTable(columns.spans, records, has_header=False) if is_plain else None
        if full < max(3, len(records) / 2) or self._was_drawn_as_columns():
            return None
        has_header = len(columns.all) > 2 and all(records[0].cells[1:])
        ruled = [_is_ruled_off(rows[-1].row, underlines) for rows in groups[:3]]
        return PrintedTable(
            columns.spans, records, has_header or ruled == [True, False, False], header_is_sure=False
        )

    def _ends_in_total(self, groups: list[list[Placed]]) -> bool:
        """A figure alone is a total if it stands right under the others, and else the page's number."""
        return (
            len(groups) > 1
            and bool(groups[-1][0].figures)
            and (groups[-2][-1].row.middle - groups[-1][0].row.middle < _USUAL_STEP * groups[-1][0].row.size)
        )

    def _is_near(self, position: int, neighbour: int, step: float) -> bool:
        if position not in self._free:
            return False
        one, other = self._rows[position], self._rows[neighbour]
        return abs(one.middle - other.middle) < step * max(one.size, other.size)

    def _takes(self, position: int) -> bool:
        row, columns = self._rows[position], self.columns
        if position and self._rows[position - 1].has_figures and (subtotal := self._as_subtotal(row)):
            row = self._rows[position] = subtotal
        if self._is_heading(position):
            return False
        if len(row.pieces) == 1:
            # A label may be longer than its column, but a sentence goes across the whole table.
            (piece,) = row.pieces
            under = columns.under(piece)
            is_label = under[:1] == columns.all[:1] and columns.all[-1].has_figures
            return len(under) < 2 or (is_label and columns.all[-1] not in under)
        if columns.has_figures and not row.has_figures and not any(map(columns.under, row.pieces[1:])):
            return False  # Words in the gaps between columns, such as a line for signatures, are no record.
        if columns.take(row):
            return True
        if row.has_figures and columns.take(closer := PrintedRow(row.words, gap=NARROW_GAP)):
            self._rows[position] = closer
            return True
        return False

    def _as_subtotal(self, row: PrintedRow) -> PrintedRow | None:
        """`Subtotal $ 55.00`, set as one piece under the amounts, with its label in the first column."""
        labels, amounts = self.columns.all[0], self.columns.all[-1]
        label = list(takewhile(lambda word: word.text[0].isalpha() and not is_currency(word.text), row.words))
        if len(row.pieces) > 1 or not 0 < len(label) < len(row.words) or label[0].left < labels.right:
            return None
        split = PrintedRow(row.words[len(label) :])
        figure = split.pieces[0]
        if (
            not (is_figure(figure.text) and amounts.has_figures and amounts.distance(figure) < 0)
            or figure.text.isdigit()
        ):
            return None
        split.pieces.insert(
            0, Piece(" ".join(word.text for word in label), labels.left, labels.left + 1, label)
        )
        split.words, split.has_figures = row.words, True
        return split

    def _is_heading(self, position: int) -> bool:
        """Whether the row has words or years where the others have figures, and is no record among them."""
        row, columns = self._rows[position], self.columns
        if row.has_figures or (len(row.pieces) == 1 and is_figure(row.pieces[0].text)):
            return False
        pieces = [piece for piece in row.pieces if piece.centre > columns.all[0].right]
        if not any(columns.all[columns.nearest(piece)].has_figures for piece in pieces):
            return False
        if len(pieces) == len(row.pieces) or not position:
            return True
        above = self._rows[position - 1]
        if row.pieces[0].text.endswith(":") and len(row.pieces) == 2:
            return is_unit(row.pieces[1].text)
        is_record = above.has_figures or len(above.pieces) == len(row.pieces) == len(columns.all) == 2
        return not (is_record and above.middle - row.middle < _USUAL_STEP * row.size)

    def header_rows(self) -> list[PrintedRow]:
        """Those above a table of figures. In a table of words, nothing sets the header apart."""
        if not self.columns.has_figures:
            return []
        top = self.first
        while self.first - top < _MAX_HEADER_ROWS and self._goes_in_header(
            top - 1, is_lowest=top == self.first
        ):
            top -= 1
        rows = self._rows[top : self.first]
        # Several whole rows are records, whose cells only did not look like figures.
        whole = sum(
            len(row.pieces) == len(self.columns.all) and row.pieces[0].text[0].isdigit() for row in rows
        )
        return rows if whole < 2 else []

    def _goes_in_header(self, position: int, *, is_lowest: bool) -> bool:
        if not self._is_near(position, position + 1, _MAX_STEP) or self._rows[position].has_figures:
            return False
        row, (labels, second, *_) = self._rows[position], self.columns.all
        first, *others = (part for piece in row.pieces for part in parted(piece, self.columns))
        titles = sum(one.left > labels.right and len(self.columns.under(one)) == 1 for one in row.pieces)
        if not (is_lowest or titles > 1 or self._is_near(position, position + 1, _MAX_HEADER_STEP)):
            return False
        if row.pieces[-1].right <= labels.right:  # The first cell may stand between the lines of the others.
            sides = (at for at in (position - 1, position + 1) if self._is_near(at, position, _BETWEEN_LINES))
            is_between = any(at > position or len(self._rows[at].pieces) > 1 for at in sides)
            return not (is_lowest or others) and is_between
        if any(piece.text.count(" ") >= _MAX_TITLE_WORDS for piece in others or [first]):
            return False
        if others:
            is_form = 2 * sum(piece.text.endswith(":") for piece in row.pieces) == len(row.pieces)
            is_form &= not is_unit(others[-1].text)
            return not is_form and (first.left >= labels.right or len(self.columns.under(first)) <= 2)
        is_page_title = abs(first.centre - (labels.left + self.columns.all[-1].right) / 2) < row.size
        return first.left >= min(labels.right, second.left - 2 * row.size) and (
            is_lowest or not is_page_title
        )

    def _is_list(self) -> bool:
        """Numbered clauses, whose numbers stand in one column or, by their depth, in several."""
        if len(self.columns.all) < 2:
            return True
        *numbers, text = self.columns.all
        return not text.has_figures and all(column.has_markers() for column in numbers)

    def _was_drawn_as_columns(self) -> bool:
        """Wide columns that were drawn one after the other were meant to be read so."""
        worded = [column for column in self.columns.all if not column.has_markers()]
        drawn = [[piece.words[0].line for piece in column.pieces.values()] for column in worded]
        in_turn = all(max(one) < min(other) for one, other in pairwise(drawn))
        return in_turn and all(column.is_wide() for column in worded)


def _is_ruled_off(row: PrintedRow, underlines: Sequence[Rule]) -> bool:
    under = [rule for rule in underlines if 0 < row.middle - rule.at < row.size]
    return len(row.pieces) > 1 and all(
        any(rule.start < piece.centre < rule.end for rule in under) for piece in row.pieces
    )
