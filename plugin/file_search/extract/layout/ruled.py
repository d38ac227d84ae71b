"""Tables whose columns are parted by rules."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from file_search.extract.layout.headers import may_be_header
from file_search.extract.layout.pieces import Piece, PrintedRow, is_figure, printed_rows, unwrap
from file_search.extract.layout.records import Placed, as_record, group
from file_search.extract.layout.shapes import PrintedTable, Rule, Rules, TableRow, Word

_TOUCHING = 2.5
# More than this is a map or a drawing.
_MAX_CROSSINGS = 100_000
# A taller cell is a column of the page, in a frame.
_MAX_CELL_LINES = 30
_MIN_FILLED = 0.25
_MAX_REPEATED_CHARACTERS = 40


def joined(rules: Iterable[Rule]) -> list[Rule]:
    """Rules made whole: many programs draw one a cell at a time, or twice."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at < _TOUCHING:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    whole: list[Rule] = []
    for level in levels:
        at = level[0].at
        for _, start, end in sorted(level, key=lambda rule: rule.start):
            if whole and whole[-1].at == at and start - whole[-1].end < _TOUCHING:
                whole[-1] = Rule(at, whole[-1].start, max(end, whole[-1].end))
            else:
                whole.append(Rule(at, start, end))
    return [rule for rule in whole if rule.end - rule.start > 2 * _TOUCHING]


def find(words: Sequence[Word], rules: Rules) -> Iterator[PrintedTable]:
    """Inner tables come before the frames around them, and a word is in one table at most."""
    lattices = [_Lattice(connected) for connected in _connected(rules)]
    for lattice in sorted(lattices, key=lambda one: (one.xs[-1] - one.xs[0]) * (one.ys[0] - one.ys[-1])):
        if len(lattice.xs) > 2 and (table := lattice.table([word for word in words if lattice.holds(word)])):
            taken = {word for record in table.records for word in record.words}
            words = [word for word in words if word not in taken]
            yield table


def _connected(rules: Rules) -> Iterator[Rules]:
    if len(rules.horizontal) * len(rules.vertical) > _MAX_CROSSINGS:
        return
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in rules.vertical:
        crossed = {
            rule
            for rule in rules.horizontal
            if rule.start - _TOUCHING < upright.at < rule.end + _TOUCHING
            and upright.start - _TOUCHING < rule.at < upright.end + _TOUCHING
        }
        met = [one for one in groups if one[0] & crossed]
        groups = [one for one in groups if not one[0] & crossed]
        if crossed:
            uprights = [upright, *(rule for _, others in met for rule in others)]
            groups.append((crossed.union(*(level for level, _ in met)), uprights))
    for horizontal, vertical in groups:
        yield Rules(sorted(horizontal), vertical)


def _edges(across: Sequence[Rule], along: Sequence[Rule]) -> list[float]:
    """Where the rules `across` stand, and the ends of those `along` if that side is left open."""
    edges = sorted({rule.at for rule in across})
    low, high = min(rule.start for rule in along), max(rule.end for rule in along)
    return [low] * (low < edges[0] - 2 * _TOUCHING) + edges + [high] * (high > edges[-1] + 2 * _TOUCHING)


class _Lattice:
    """Rules that cross. They cut the page into bands, from the top down, and columns."""

    def __init__(self, rules: Rules) -> None:
        self.xs = _edges(rules.vertical, rules.horizontal)
        self.ys = _edges(rules.horizontal, rules.vertical)[::-1]
        self._rules = rules
        self._width = len(self.xs) - 1

    def holds(self, word: Word) -> bool:
        centre = (word.left + word.right) / 2
        return self.xs[0] < centre < self.xs[-1] and self.ys[-1] < word.middle < self.ys[0]

    def table(self, words: list[Word]) -> PrintedTable | None:
        in_band: dict[int, list[Word]] = defaultdict(list)
        for word in words:
            in_band[bisect_right(self.ys, -word.middle, key=lambda y: -y) - 1].append(word)
        bands = {band: printed_rows(in_band[band], self._rules.vertical) for band in sorted(in_band)}
        origins = self._origins()
        while bands and len(set(origins[first := min(bands)])) == 1 and len(bands[first][0].pieces) == 1:
            del bands[first]  # A title across the whole table is a line of its own.
        placed = {band: [self._place(row, origins[band]) for row in rows] for band, rows in bands.items()}
        if not placed or self._hides_columns([row for rows in bands.values() for row in rows]):
            return None
        records = self._by_text(placed) if _is_under_ruled(placed) else self._by_rules(placed, origins)
        return self._checked(records)

    def _origins(self) -> list[list[tuple[int, int]]]:
        """For each cell, the band and the column where it starts: elsewhere, if it is merged."""
        walls, floors = defaultdict(list), defaultdict(list)
        for rule in self._rules.vertical:
            walls[rule.at].append(rule)
        for rule in self._rules.horizontal:
            floors[rule.at].append(rule)
        origins: list[list[tuple[int, int]]] = []
        for band, (top, bottom) in enumerate(pairwise(self.ys)):
            cells: list[tuple[int, int]] = []
            for column, (left, right) in enumerate(pairwise(self.xs)):
                if column and not any(wall.start < (top + bottom) / 2 < wall.end for wall in walls[left]):
                    cells.append(cells[-1])
                elif band and not any(floor.start < (left + right) / 2 < floor.end for floor in floors[top]):
                    cells.append((origins[-1][column][0], column))
                else:
                    cells.append((band, column))
            origins.append(cells)
        return origins

    def _column(self, piece: Piece) -> int:
        return min(max(bisect_right(self.xs, piece.centre) - 1, 0), self._width - 1)

    def _place(self, row: PrintedRow, origins: list[tuple[int, int]]) -> Placed:
        """A merged cell's text goes in its first column, unless it is in parts that no rule divides."""
        columns = [self._column(piece) for piece in row.pieces]
        shared = Counter(origins[column] for column in columns)
        cells = [""] * self._width
        for piece, column in zip(row.pieces, columns, strict=True):
            target = column if shared[origins[column]] > 1 else origins[column][1]
            cells[target] = f"{cells[target]} {piece.text}".lstrip()
        return Placed(row, cells)

    def _hides_columns(self, rows: list[PrintedRow]) -> bool:
        """Whether rules part only groups of columns, so that the gaps are the better guide."""
        crowded = sum(
            any(
                self._column(one) == self._column(other) and is_figure(other.text)
                for one, other in pairwise(row.pieces)
            )
            for row in rows
        )
        return crowded > len(rows) / 3

    def _by_text(self, placed: dict[int, list[Placed]]) -> list[TableRow]:
        records: list[TableRow] = []
        margin = min(row.left for rows in placed.values() for row in rows)
        for position, rows in enumerate(placed.values()):
            is_header = not position and not any(row.figures for row in rows)
            groups = [rows] if is_header else group(rows, list(pairwise(self.xs)))
            records += (as_record(one, margin) for one in groups)
        return records

    def _by_rules(
        self, placed: dict[int, list[Placed]], origins: list[list[tuple[int, int]]]
    ) -> list[TableRow]:
        parts: dict[tuple[int, int], list[str]] = defaultdict(list)
        for band, rows in placed.items():
            for row in rows:
                for column, text in enumerate(row.cells):
                    parts[origins[band][column][0], column] += filter(None, [text])
        if any(len(lines) > _MAX_CELL_LINES for lines in parts.values()):
            return []
        texts = defaultdict(str, {cell: unwrap(lines) for cell, lines in parts.items()})
        records = [
            TableRow(
                [
                    texts[start, column] or _across(texts[start, first], first)
                    for column, (start, first) in enumerate(origins[band])
                ],
                [word for row in rows for word in row.row.words],
                tuple(column for column, (start, _) in enumerate(origins[band]) if start < band),
            )
            for band, rows in placed.items()
        ]
        # A header goes on for as long as a cell in it is divided further down.
        bands, depth = list(placed), 1
        while depth < len(bands) - 1 and len(set(origins[bands[depth - 1]])) < len(
            set(origins[bands[depth]])
        ):
            if any(map(is_figure, records[depth].cells)):
                break
            depth += 1
        if depth == 1:
            return records
        header = [
            unwrap(texts[start, column] or texts[start, first] for start, first in dict.fromkeys(stack))
            for column, stack in enumerate(zip(*(origins[band] for band in bands[:depth]), strict=True))
        ]
        return [TableRow(header, [word for one in records[:depth] for word in one.words]), *records[depth:]]

    def _checked(self, records: list[TableRow]) -> PrintedTable | None:
        used = [column for column in range(self._width) if any(record.cells[column] for record in records)]
        for record in records:
            record.cells = [record.cells[column] for column in used]
            record.merged_columns = tuple(at for at, one in enumerate(used) if one in record.merged_columns)
        filled = [sum(map(bool, record.cells)) for record in records]
        if sum(count for count in filled if count > 1) < 4 or sum(filled) < _MIN_FILLED * len(used) * len(
            filled
        ):
            return None
        has_header = len(records) > 1 and may_be_header(records[0].cells)
        is_sure = any(is_figure(cell) for record in records[1:3] for cell in record.cells)
        return PrintedTable([(self.xs[at], self.xs[at + 1]) for at in used], records, has_header, is_sure)


def _across(text: str, first_column: int) -> str:
    """What a cell merged over several columns says in the later ones. An amount must be counted once."""
    return text if first_column and len(text) <= _MAX_REPEATED_CHARACTERS and not is_figure(text) else ""


def _is_under_ruled(placed: dict[int, list[Placed]]) -> bool:
    """Whether one band holds several records, as on a bank statement that rules only its columns."""
    least = 2 if len(placed) <= 3 else 3
    return any(sum(bool(row.figures and row.cells[0]) for row in rows) >= least for rows in placed.values())
