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

    def __init__(self, line_number: int, line: Line, *, is_apart: bool) -> None:
        self.line_number, self.baseline, self.height = line_number, line.baseline, line.box.height
        self.is_apart = is_apart
        """Whether more than the usual space parts it from the next line inward."""
        parts = _NUMBER.split(line.text)
        self.wording = tuple(parts[::2])
        self.numbers = [
            int(one) if one.isdecimal() else _ROMAN.get(one.strip("-–() "), 0) for one in parts[1::2]
        ]

    def recurs_as(self, other: "_Edge", pages_apart: int) -> bool:
        """A number in it may only stay, or count the pages. An amount that changes is text."""
        steps = (theirs - ours for ours, theirs in zip(self.numbers, other.numbers, strict=True))
        return self.wording == other.wording and all(step in (0, pages_apart) for step in steps)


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
            edges.append([_Edge(at, line, is_apart=gap > _APART * pitch) for (at, line), gap in outside])

    def line_numbers(self) -> tuple[int, ...]:
        return tuple(sorted({*self._lone_numbers, *_running(self._tops), *_running(self._bottoms)}))


def _is_in_table(line: Line) -> bool:
    """A header or a footer in several parts may pass for a table of a row or two."""
    return line.row is not None and len(line.row[0].records) > 2


def _running(pages: Sequence[Sequence[_Edge]]) -> Iterator[int]:
    """The lines that recur on nearby pages, with nothing but such lines between them and the page's edge.

    A line of the text may recur too. So the innermost must count the pages, or else stand apart from the
    text, and at the same height each time. In a printed web page a footer follows the text wherever that
    ends: it is known by touching the page's number, or by being on nearly every page.
    """
    least = 1 if len(pages) == 2 else 2
    for page, edges in enumerate(pages):
        nearby = [at for at in range(page - _NEARBY_PAGES, page + _NEARBY_PAGES + 1) if 0 <= at < len(pages)]
        depth, touches_number = 0, False
        for position, edge in enumerate(edges, 1):
            alike = [
                one for at in nearby if at != page for one in pages[at] if edge.recurs_as(one, at - page)
            ]
            is_number = any(one.numbers != edge.numbers for one in alike)
            if len(alike) < least and not is_number:
                break
            level = sum(abs(one.baseline - edge.baseline) < edge.height for one in alike)
            if edge.is_apart:
                is_sure = is_number or touches_number or level >= least or len(alike) > _NEARBY_PAGES + 1
            else:
                is_sure = is_number and (level > 0 or len("".join(edge.wording)) < _PROSE_CHARACTERS)
            depth = position if is_sure else depth
            touches_number = (touches_number or is_number) and not edge.is_apart
        yield from (edge.line_number for edge in edges[:depth])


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
