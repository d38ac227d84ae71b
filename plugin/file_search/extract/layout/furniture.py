"""What belongs to a page and not to its text: running headers and footers, page numbers and line numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from file_search.extract.layout.shapes import Line, median
from file_search.extract.model.hidden import has_hidden

_MAX_DEPTH = 5
"""In lines, from the top or the bottom."""
_NEARBY_PAGES = 4
"""Left and right pages may each have their own header."""
_APART = 1.25
_NUMBER = re.compile(r"(\d{1,9}|^\W*[ivxl]{1,7}\W*$)")
_ROMAN = {
    tens + units: 10 * ten + unit
    for ten, tens in enumerate(("", "x", "xx", "xxx", "xl", "l"))
    for unit, units in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
}
_LINE_NUMBER = re.compile(r"(\d{1,4})(?: |$)")
_MIN_NUMBERED_LINES = 10
_PROSE_CHARACTERS = 30


class _Edge:
    """A line at the top or the bottom of a page."""

    def __init__(self, line_number: int, text: str, *, is_apart: bool) -> None:
        self.line_number = line_number
        self.is_apart = is_apart
        """Whether more than the usual space parts it from the next line inward."""
        parts = _NUMBER.split(text)
        self.wording = tuple(parts[::2])
        self.numbers = [
            int(one) if one.isdecimal() else _ROMAN.get(one.strip("-–() "), 0) for one in parts[1::2]
        ]


class Furniture:
    def __init__(self) -> None:
        self._tops: list[list[_Edge]] = []
        self._bottoms: list[list[_Edge]] = []
        """For each page, from the outside in."""
        self._lone_numbers: list[int] = []
        self.margins: dict[int, int] = {}
        """For each line that starts with its number in the margin, the characters that this takes."""

    def add_page(self, lines: Sequence[Line], first_line: int) -> None:
        shown = [
            (at, line) for at, line in enumerate(lines, first_line) if line.text and not has_hidden(line.text)
        ]
        shown.sort(key=lambda one: -one[1].baseline)
        numbered = _margin_numbers(shown)
        self._lone_numbers += (at for at, line in shown if numbered.get(at) == len(line.text))
        self.margins |= {
            at: numbered[at] for at, line in shown if numbered.get(at, len(line.text)) < len(line.text)
        }
        shown = [one for one in shown if one[0] not in numbered]
        steps = [above.baseline - below.baseline for (_, above), (_, below) in pairwise(shown)]
        pitch = min(median(steps or [0]), 2 * median([line.box.height for _, line in shown] or [0]))
        for edges, inward, gaps in ((self._tops, shown, steps), (self._bottoms, shown[::-1], steps[::-1])):
            outside = zip(
                takewhile(lambda one: not _is_in_table(one[1]), inward), [*gaps, 0][:_MAX_DEPTH], strict=False
            )
            edges.append([_Edge(at, line.text, is_apart=gap > _APART * pitch) for (at, line), gap in outside])

    def line_numbers(self) -> tuple[int, ...]:
        return tuple(sorted({*self._lone_numbers, *_running(self._tops), *_running(self._bottoms)}))


def _is_in_table(line: Line) -> bool:
    """A header or a footer in several parts may pass for a table of a row or two."""
    return line.row is not None and len(line.row[0].records) > 2


def _running(pages: Sequence[Sequence[_Edge]]) -> Iterator[int]:
    """The lines that recur on nearby pages, with nothing but such lines between them and the page's edge."""
    for page, edges in enumerate(pages):
        nearby = range(max(page - _NEARBY_PAGES, 0), min(page + _NEARBY_PAGES + 1, len(pages)))
        recurring = []
        for edge in edges:
            alike = (
                (one, at) for at in nearby if at != page for one in pages[at] if one.wording == edge.wording
            )
            votes = [_vote(edge, one, at - page) for one, at in alike]
            if sum(votes) < (1 if len(pages) == 2 else 2):
                break
            recurring.append(edge.line_number)
            if edge.is_apart or max(votes) > 1:  # Else it may be a line of the text that happens to recur.
                yield from recurring


def _vote(edge: _Edge, other: _Edge, pages_apart: int) -> int:
    """A number may only count the pages, and is then evidence enough. An amount that changes is text."""
    steps = {theirs - ours for ours, theirs in zip(edge.numbers, other.numbers, strict=True)}
    return 0 if steps - {0, pages_apart} else 2 if pages_apart in steps else 1


def _margin_numbers(shown: Sequence[tuple[int, Line]]) -> dict[int, int]:
    """The numbers down the margin of a pleading, each with its width. A list's items do not run on."""
    found = [
        (at, line, match) for at, line in shown if not line.row and (match := _LINE_NUMBER.match(line.text))
    ]
    if len(found) < 3:
        return {}
    margin = min(line.box.left for _, line, _ in found) + 2 * found[0][1].box.height
    found = [one for one in found if one[1].box.left < margin]
    steps = {int(below[2][1]) - int(above[2][1]) for above, below in pairwise(found)}
    if steps not in ({1}, {5}) or len(found) * min(steps) < _MIN_NUMBERED_LINES:
        return {}
    numbered = {at: match.end() for at, _, match in found}
    beside = [
        (at, line) for at, line in shown if found[-1][1].baseline <= line.baseline <= found[0][1].baseline
    ]
    texts = [text for at, line in beside if (text := line.text[numbered.get(at, 0) :])]
    run_on = sum(len(above) > _PROSE_CHARACTERS and below[0].islower() for above, below in pairwise(texts))
    is_clear = all(at in numbered or line.box.left > found[0][1].box.left + 5 for at, line in beside)
    return numbered if is_clear and run_on > len(texts) / 5 else {}
