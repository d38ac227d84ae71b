"""Hands the judgement of a table's rows to SQL: which are left out, and the Tag of each of the others."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from file_search.extract.model.grid import Grid, Row
from file_search.extract.roles.frames import Frame
from file_search.extract.roles.totals import Totals
from file_search.tables.staging import StagedRow, Tag


class Tagger:
    def __init__(self, grid: Grid, frame: Frame, totals: Totals, columns: range) -> None:
        self._skipped, self._totals, self._columns = frame.skipped, totals, columns
        self._hidden = set(grid.hidden_rows)
        self.marked_rows: Sequence[int] = sorted(
            {*frame.skipped, *totals.rows, *(row for row, _ in totals.groups)}
        )
        """Between two of these, the rows of a CSV file are records with one tag."""
        if totals.carried:
            self.marked_rows = range(frame.first_row, frame.last_row + 1)
        self._carried = dict.fromkeys(totals.carried, "")
        self.tags = {Tag(): 0}
        """Those given so far, each with its position."""

    def tag_of(self, number: int, label: str = "") -> int:
        groups = self._totals.groups
        at = bisect_right(groups, number, key=lambda group: group[0])
        group = groups[at - 1][1] if at else None
        tag = Tag(number in self._totals.rows, group, label or None, number in self._hidden)
        return self.tags.setdefault(tag, len(self.tags))

    def tagged(self, rows: Iterable[Row], cells_of: Callable[[Row], list[str]]) -> Iterator[StagedRow]:
        """A total's words that stand among numbers or dates go to its tag, or they would be misfits."""
        has_tags = bool(self.marked_rows or self._hidden)
        for row in rows:
            if row.number in self._skipped:
                continue
            cells, words = cells_of(row), self._totals.rows.get(row.number, ())
            label = " ".join(cells[at] for at in words)
            if words:
                cells = ["" if at in words else cell for at, cell in enumerate(cells)]
            if self._carried and row.number not in self._totals.rows:
                self._carried = {
                    at: "".join(cells[at : at + 1]) or above for at, above in self._carried.items()
                }
                cells = [self._carried.get(at, cell) for at, cell in enumerate(cells)]
            tag = self.tag_of(row.number, label) if has_tags else 0
            yield row.line, tag, cells[self._columns.start : self._columns.stop]
