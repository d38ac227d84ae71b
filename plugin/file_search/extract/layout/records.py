"""Which printed rows make one record, where no rule says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from file_search.extract.layout.pieces import PrintedRow, is_figure, unwrap
from file_search.extract.layout.shapes import FontOf, Span, TableRow

# In heights of the type: cells centred on a wrapped one overlap its lines, and wrapped lines are set close.
_OVERLAPPING = 0.8
_CLOSE = 1.35
_INDENT = 0.6
_WIDER = 1.15
"""The step between two records, over the widest within them."""
_JOINING_WORDS = frozenset(
    ("and", "or", "of", "to", "for", "in", "from", "by", "the", "et", "de", "des", "du")
)


@dataclass
class Placed:
    """A printed row whose pieces have their columns."""

    row: PrintedRow
    cells: list[str]

    def __post_init__(self) -> None:
        self.figures = {column for column, cell in enumerate(self.cells) if column and is_figure(cell)}
        self.left = self.row.pieces[0].left

    @property
    def is_label(self) -> bool:
        return not any(self.cells[1:])


def as_record(rows: Sequence[Placed], margin: float) -> TableRow:
    """`margin` is where the labels start that are not indented."""
    cells = [unwrap(parts) for parts in zip(*(placed.cells for placed in rows), strict=True)]
    indent = next((round((one.left - margin) / (_INDENT * one.row.size)) for one in rows if one.cells[0]), 0)
    return TableRow(cells, [word for placed in rows for word in placed.row.words], indent=max(indent, 0))


def group(
    rows: Sequence[Placed], columns: Sequence[Span], font_of: FontOf = lambda _: None
) -> list[list[Placed]]:
    steps = sorted(_steps(rows))
    # Where records are set further apart than the lines within them, that alone tells them apart.
    full = [above.row.middle - below.row.middle for above, below in pairwise(rows) if all(below.cells)]
    spacing = min(full) if full and steps[0] < 0.85 * min(full) else 0
    opens = _openings_above_labels(rows)
    groups: list[list[Placed]] = []
    for at, (placed, after) in enumerate(zip_longest(rows, rows[1:])):
        opens_next = (
            after
            and after.figures
            and placed.is_label
            and placed.cells[0][:1].isupper()
            and after.cells[0][:1].islower()
        )
        if at not in opens:
            opens[at] = (
                not groups
                or bool(opens_next)
                or _opens_group(groups[-1][-1], placed, after)
                or not _goes_on(groups[-1], placed, columns, spacing, font_of)
            )
        if opens[at]:
            groups.append([placed])
        else:
            groups[-1].append(placed)
    return groups


def _opens_group(above: Placed, row: Placed, after: Placed | None) -> bool:
    """Whether a row under a label is the first of several indented ones, and not the rest of the label."""
    if not (above.is_label and row.figures and after and after.figures and row.cells[0][:1].isupper()):
        return False
    return not _is_unfinished(above.cells[0]) and above.left + 1 < row.left and abs(after.left - row.left) < 1


def _steps(rows: Sequence[Placed]) -> list[float]:
    return [above.row.middle - below.row.middle for above, below in pairwise(rows)]


def _openings_above_labels(rows: Sequence[Placed]) -> dict[int, bool]:
    """Whether each row opens a record, down to a label that is centred on a wrapped cell or at its foot.

    Between two labels, the records part at the widest step, if there is one.
    """
    opens: dict[int, bool] = {}
    for first, last in pairwise(at for at, placed in enumerate(rows) if placed.cells[0]):
        steps = _steps(rows[first : last + 1])
        *narrower, widest = sorted(steps)
        top = first + steps.index(widest) + 1
        if top < last and widest > _WIDER * narrower[-1] and _may_be_one_record(rows[top : last + 1]):
            opens |= {at: at == top for at in range(top, last + 1)}
    return opens


def _may_be_one_record(rows: Sequence[Placed]) -> bool:
    """Of rows whose last alone has a label."""
    top, over_label, labelled = rows[0].row, rows[-2].row, rows[-1].row
    figures = [column for placed in rows for column in placed.figures]
    is_bullet = not any(map(str.isalnum, rows[-1].cells[0]))  # It stands by the first line of its item.
    cuts_sentences = top.pieces[0].text[0].islower() or over_label.pieces[-1].text.endswith(".")
    is_close = over_label.middle - labelled.middle < _CLOSE * labelled.size
    return is_close and len(figures) == len(set(figures)) and not is_bullet and not cuts_sentences


def _goes_on(
    record: list[Placed], below: Placed, columns: Sequence[Span], spacing: float, font_of: FontOf
) -> bool:
    above = record[-1]
    step = above.row.middle - below.row.middle
    if step > _CLOSE * below.row.size or (below.figures and any(placed.figures for placed in record)):
        return False
    if not below.cells[0]:
        return True
    labelled = [placed for placed in record if placed.cells[0]]
    if labelled and labelled[-1].row.middle - below.row.middle > _CLOSE * below.row.size:
        return False
    if labelled and below.left < labelled[0].left - _INDENT * below.row.size / 2 and below.is_label:
        return False  # The title of the next group.
    if step < _OVERLAPPING * below.row.size:
        return True
    if not any(placed.cells[0] or placed.figures for placed in record):  # Its cells are set at the bottom.
        return True
    if all(placed.is_label for placed in record):
        return _label_wraps(above, below, columns, font_of)
    first = labelled[0].cells[0] if labelled else ""
    if (below.cells[0][0].islower() and not first[:1].islower()) or _is_unfinished(above.cells[0]):
        return True
    return step < 0.9 * spacing and not below.cells[0].endswith(":")


def _label_wraps(above: Placed, below: Placed, columns: Sequence[Span], font_of: FontOf) -> bool:
    """Whether a row with nothing but a label is the start of the next, and not the title of a group."""
    label, rest = above.cells[0], below.cells[0]
    if not label or label.endswith((":", ".")):
        return False
    if (rest[0].islower() and not label[0].islower()) or _is_unfinished(label):
        return True
    # It wrapped for want of room if it is as long as any, and ends not far from the next column.
    piece, size = above.row.pieces[0], above.row.size
    limit = max(columns[0][1] - 2 * size, columns[1][0] - 12 * size)
    is_full = piece.right - piece.left > 15 * size and piece.right > limit
    return is_full and font_of(piece.words[0]) == font_of(below.row.words[0])


def _is_unfinished(label: str) -> bool:
    return label.endswith((",", "-")) or (" " in label and label.rpartition(" ")[2] in _JOINING_WORDS)
