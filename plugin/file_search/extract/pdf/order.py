"""Reading order and paragraphs.

Most programs draw a page in reading order, which is then kept. Some draw two columns a row at a time; those
are taken apart, unless they hold labels or figures.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise

from file_search.extract.layout.shapes import Box, Line, median
from file_search.extract.pdf.lines import PageText

_COLUMN_POINTS = 70
_COLUMN_LINES = 3
_COLUMN_WORDS = 3.5
_PARAGRAPH_PITCH = 1.3


def in_reading_order(lines: list[Line], page: PageText) -> list[Line]:
    for gutter in () if page.characters.has_right_to_left else _gutters(lines):
        ordered: list[Line] = []
        for crossing, group in groupby(lines, lambda line: _crosses(line, gutter)):  # noqa: B023
            zone = list(group)
            ordered += zone if crossing else _by_column(zone, gutter, page)
        lines = ordered
    return lines


def _gutters(lines: list[Line]) -> list[float]:
    """Just left of each place where several wide stretches of text start, with room for a column before."""
    starts = sorted(
        left for line in lines if not line.row for left, right in line.spans if right - left > _COLUMN_POINTS
    )
    counts: Counter[float] = Counter()
    edge = starts[0] if starts else 0
    for left in starts:
        edge = edge if left - edge < 4 else left
        counts[edge] += 1
    edges = [edge for edge, count in counts.items() if count >= _COLUMN_LINES]
    return [edge - 3 for edge in edges if edge - starts[0] > _COLUMN_POINTS][:8]


def _crosses(line: Line, x: float) -> bool:
    return any(left < x < right for left, right in line.spans)


def _by_column(zone: list[Line], gutter: float, page: PageText) -> list[Line]:
    sides = [left > gutter for line in zone for left, _ in line.spans]
    if sum(after and not before for before, after in pairwise(sides)) < _COLUMN_LINES:
        return zone
    left: list[Line] = []
    right: list[Line] = []
    for line in zone:
        if line.spans[-1][1] <= gutter:
            left.append(line)
        elif line.spans[0][0] >= gutter:
            right.append(line)
        else:
            before, after = page.split(line, gutter)
            left.append(before)
            right.append(after)
    widths = sorted((_prose_width(left), _prose_width(right)))
    if widths[0] < max(_COLUMN_POINTS, widths[1] / 2) or median(len(line.spans) for line in left) > 1:
        return zone
    return left + right


def _prose_width(lines: list[Line]) -> float:
    """The usual width of these lines, or 0 if they hold labels or figures rather than sentences."""
    text = " ".join(line.text for line in lines)
    # Chinese and Japanese have about two characters a word, and no spaces.
    words = len(text.split()) + sum(character > "\u2e80" for character in text) / 2
    stretches = sum(len(line.spans) for line in lines)
    if not lines or words < _COLUMN_WORDS * stretches or sum(map(str.isdigit, text)) > 0.15 * len(text):
        return 0
    return median(line.spans[0][1] - line.spans[0][0] for line in lines)


def with_paragraphs(lines: list[Line]) -> list[Line]:
    """`lines` with a blank one wherever the page leaves extra space between two sentences."""
    lines = [line for line in lines if line.text]
    steps = [above.baseline - below.baseline for above, below in pairwise(lines)]
    pitches = sorted(step for step in steps if step > 4)
    if not pitches:
        return lines
    widest = pitches[len(pitches) // 4] * _PARAGRAPH_PITCH
    spaced = lines[:1]
    for step, line in zip(steps, lines[1:], strict=True):
        runs_on = line.text[0].islower() and spaced[-1].text[-1] not in ".:;!?"
        is_in_table = line.row and line.row[1]
        if step > widest and not (runs_on or is_in_table):
            spaced.append(Line("", line.baseline + step / 2, [], line.box))
        spaced.append(line)
    return spaced


def with_insertions(lines: list[Line], insertions: Iterable[list[Line]]) -> list[Line]:
    """`lines`, with each note or picture's text following the line that it stands beside or under."""
    added: dict[int, list[Line]] = {}
    for inserted in filter(None, insertions):
        nearest = min(range(len(lines)), key=lambda at: _distance(lines[at], inserted[0].box), default=-1)
        while 0 <= nearest < len(lines) - 1 and _goes_on(lines[nearest + 1]):
            nearest += 1
        added.setdefault(nearest, []).extend(inserted)
    if not added:
        return lines
    return added.get(-1) or [new for at, line in enumerate(lines) for new in (line, *added.get(at, ()))]


def _goes_on(line: Line) -> bool:
    """Coming before such a line would break a table, or hide a phrase that wraps."""
    return bool(line.row[1]) if line.row else line.text[:1].islower()


def _distance(line: Line, box: Box) -> float:
    if not line.text:
        return float("inf")
    below = max(box.bottom - line.box.top, 0)
    return max(line.box.bottom - box.top, 0) + 3 * below + abs(box.left - line.box.left) / 100
