"""A page's printed lines, in the order that it draws them, and their words where a table may need them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import sub

from file_search.extract.layout.pieces import LIST_MARKER, PrintedRow, is_figure
from file_search.extract.layout.shapes import Box, Line, Rule, Span, Word
from file_search.extract.pdf.characters import GONE, LINE_END_HYPHEN, Characters
from file_search.extract.pdf.spelling import superscripts

_LINE = re.compile(rf"[^\s{GONE}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_WORD = re.compile(rf"[^\s{GONE}]\S*")
# Dots that lead to a figure, and rules that were typed.
_LEADER = re.compile(r"[.·…](?: ?[.·…]){3,}|[-=]{4,}")
# A gap wider than this many text heights is no word space. LaTeX's column gap is one font size.
_GAP = 0.95
_RETURN_POINTS = 15
_LINE_POINTS = 4
"""The pen goes back and down further than these for a new line, and less for an accent or a subscript."""
# A character of running text takes about half the height of the line's ink.
_LOOSE = 0.72
_VERY_LOOSE = 1.15
_FEW_WORDS = 7
_MARKER_POINTS = 45
# Two rows of a table are closer than this, unless their cells wrap over many lines.
_ROW_POINTS = 150


class PageText:
    def __init__(self, characters: Characters) -> None:
        self.characters = characters
        self._with_raised_ink: list[tuple[int, int]] = []

    def lines(self) -> list[Line]:
        drawn = self._rejoined([self._line(*match.span()) for match in _LINE.finditer(self.characters.text)])
        lines = [part for line in drawn for part in (self._untangled(line) if line.spans[1:] else (line,))]
        raised = set(self._with_raised_ink)
        changed = [line for line in lines if (line.start, line.end) in raised] if raised else []
        self.characters.edit(
            {at: new for line in changed for at, new in superscripts(self.characters, line.start, line.end)}
        )
        for line in changed:
            line.text = self.characters.between(line.start, line.end)
        for line in lines if self.characters.apart else ():
            if signs := self.characters.signs_apart(line.start, line.end):
                line.spans = sorted([*line.spans, *((box.left, box.right) for _, box in signs)])
        return [line for line in lines if line.text]

    def split(self, line: Line, x: float) -> tuple[Line, Line]:
        """The parts of `line` on either side of `x`."""
        starts = self._word_starts(line)
        position = bisect_left(starts, x, key=lambda offset: self.characters.origin(offset)[0])
        middle = starts[position] if position < len(starts) else line.end
        return self._line(line.start, middle), self._line(middle, line.end)

    def words(self, lines: Sequence[Line], vertical_rules: Sequence[Rule]) -> list[Word]:
        """Nothing if the page cannot hold a table. A line with no gap in it is given as one word."""
        if self.characters.has_right_to_left:
            return []
        pending = [at for at, line in enumerate(lines) if _may_be_a_row(line, vertical_rules)]
        if not vertical_rules:
            heights = sorted(lines[at].baseline for at in pending)
            near = {y for pair in pairwise(heights) if pair[1] - pair[0] < _ROW_POINTS for y in pair}
            pending = [at for at in pending if lines[at].baseline in near or len(lines[at].spans) > 2]
        parted: dict[int, list[Word]] = {}
        rows = 0
        while pending:
            position = pending.pop()
            if position not in parted and 0 <= position < len(lines):
                parted[position] = self._words(lines[position], position)
                if cells := _cells_in(lines[position], parted[position]):
                    rows += cells - 1
                if cells or (rows and len(parted[position]) < _FEW_WORDS):  # A group's title parts no table.
                    pending += position - 1, position + 1
        if rows < 2 and not (vertical_rules or _stand_side_by_side(lines)):
            return []
        words = []
        for position, line in enumerate(lines):
            if position in parted:
                words += parted[position]
            elif len(line.spans) > 1:
                words += self._words(line, position)
            else:
                words.append(self._word(line.start, line.end, position))
        return words

    def _words(self, line: Line, position: int) -> list[Word]:
        text = _LEADER.sub(lambda dots: " " * len(dots[0]), self.characters.text[line.start : line.end])
        found = (
            self._word(line.start + one.start(), line.start + one.end(), position)
            for one in _WORD.finditer(text)
        )
        words = [word for word in found if word.text]
        if words and (signs := self.characters.signs_apart(line.start, line.end)):
            words += [words[0]._replace(text=sign, left=box.left, right=box.right) for sign, box in signs]
            words.sort(key=lambda word: word.left)
        return words

    def _word(self, start: int, end: int, position: int) -> Word:
        characters = self.characters
        while end - 1 > start and characters.text[end - 1] == GONE:
            end -= 1
        left, bottom, right, top = characters.cell(start)
        if end - 1 > start:
            last = characters.cell(end - 1)
            left, right = (left, last.right) if left <= last.left else (last.left, right)
            if last.top - last.bottom > top - bottom:
                bottom, top = last.bottom, last.top
        text = characters.between(start, end, with_apart=False)
        return Word(text, left, right, (top + bottom) / 2, max(top - bottom, 1), position, start)

    def _rejoined(self, lines: list[Line]) -> list[Line]:
        """PDFium may end a line at a superscript or a large initial, though the text goes straight on."""
        runs: list[list[Line]] = []
        edits: dict[int, str] = {}
        for line in lines:
            if runs and (joint := _joint(runs[-1][-1], line)) is not None:
                edits |= dict.fromkeys(range(runs[-1][-1].end, line.start), GONE) | {line.start - 1: joint}
                runs[-1].append(line)
            else:
                runs.append([line])
        self.characters.edit(edits)
        return [run[0] if len(run) == 1 else self._joined(run) for run in runs]

    def _joined(self, run: list[Line]) -> Line:
        line = self._line(run[0].start, run[-1].end)
        line.baseline = max(run, key=lambda part: len(part.text)).baseline
        return line

    def _untangled(self, line: Line) -> list[Line]:
        """PDFium may run a line on into the next, as with staggered columns. Break it at each return."""
        steps = (start - end for (_, end), (start, _) in pairwise(line.spans))
        if self.characters.has_right_to_left or min(steps) > -_RETURN_POINTS:
            return [line]
        characters = self.characters
        returns = [
            start
            for before, start in pairwise(self._word_starts(line))
            if characters.origin(start)[0] < characters.cell(start - 2).right - _RETURN_POINTS
            and characters.origin(start)[1] < characters.origin(before)[1] - _LINE_POINTS
        ]
        return [self._line(*bounds) for bounds in pairwise([line.start, *returns, line.end])]

    def _word_starts(self, line: Line) -> list[int]:
        return [word.start() for word in _WORD.finditer(self.characters.text, line.start, line.end)]

    def _line(self, start: int, end: int) -> Line:
        characters = self.characters
        end = start + len(characters.text[start:end].rstrip())
        baseline = characters.origin(start)[1]
        ink = characters.ink(start, end) or [characters.cell(start)]
        if len(ink) == 1:
            box = Box(*ink[0])
            return Line(characters.between(start, end), baseline, [(box.left, box.right)], box, start, end)
        lefts, bottoms, rights, tops = zip(*ink, strict=True)
        box = Box(min(lefts), min(bottoms), max(rights), max(tops))
        gaps = list(map(sub, lefts[1:], rights))
        is_close = min(gaps) > -_RETURN_POINTS and max(gaps) < _GAP * (tops[0] - bottoms[0])
        spans = [(lefts[0], box.right)] if is_close else _spans(ink)
        # Higher than the others stand, and taller than a quotation mark.
        floor, least = box.bottom + 0.3 * box.height, 0.36 * box.height
        if max(bottoms) > floor and any(bottom > floor and top - bottom > least for _, bottom, _, top in ink):
            self._with_raised_ink.append((start, end))
        return Line(characters.between(start, end), baseline, spans, box, start, end)


def _spans(ink: Sequence[tuple[float, float, float, float]]) -> list[Span]:
    spans: list[Span] = []
    start, _, end, _ = ink[0]
    widest = 0.0
    for left, bottom, right, top in ink:
        if _GAP * (top - bottom) > widest:
            widest = _GAP * (top - bottom)
        if not (-_RETURN_POINTS < left - end < widest or left == start):
            spans.append((start, end))
            start, end = left, right
        elif right > end:
            end = right
    return [*spans, (start, end)]


def _joint(before: Line, after: Line) -> str | None:
    """What stands between two parts of one printed line, or None if these are two lines."""
    one, other = before.box, after.box
    gap = other.left - one.right
    if gap < -2 or before.end == after.start:
        return None
    if len(before.text.lstrip('“«"')) == 1 and before.text[-1].isupper() and one.height > 1.5 * other.height:
        return GONE if gap < one.height and one.bottom < other.top < one.top + other.height else None
    height = max(one.height, other.height)
    if gap > 0.7 * height or min(one.top, other.top) <= max(one.bottom, other.bottom) or height > 30:
        return None
    return " " if gap > 0.25 * height else GONE


def _may_be_a_row(line: Line, vertical_rules: Sequence[Rule]) -> bool:
    """Told without asking where each word is. A row that is missed here is reached from its neighbours."""
    left, bottom, right, top = line.box
    if vertical_rules and any(
        left < at < right and start < top and bottom < end for at, start, end in vertical_rules
    ):
        return True
    text, spans = line.text, line.spans
    if len(spans) > 1:
        is_list_item = (
            len(spans) == 2
            and spans[0][1] - left < _MARKER_POINTS
            and LIST_MARKER.fullmatch(text.partition(" ")[0])
        )
        return not is_list_item or text[-1].isdigit()
    if " " not in text:
        return _LEADER.search(text) is not None
    is_open = text[-1] not in ".," and not text[-1].isalpha()
    if is_open and (is_figure(text.rpartition(" ")[2]) or _LEADER.search(text)):
        return True
    spread = (right - left) / max((top - bottom) * len(text), 1)
    return spread > _LOOSE and (spread > _VERY_LOOSE or (text.count(" ") < _FEW_WORDS and not text.isupper()))


def _cells_in(line: Line, words: list[Word]) -> int:
    """0 for a line of prose or of a list."""
    if len(line.spans) > 2 and words and is_figure(words[-1].text):
        return len(line.spans)
    pieces = PrintedRow(words).pieces if words else []
    is_list_item = (
        len(pieces) == 2 and LIST_MARKER.fullmatch(pieces[0].text) and not is_figure(pieces[1].text)
    )
    return 0 if len(pieces) < 2 or is_list_item else len(pieces)


def _stand_side_by_side(lines: Sequence[Line]) -> bool:
    """As the cells of a table do that was drawn a column at a time."""
    return len(lines) - len({round(line.baseline) for line in lines}) > 1
