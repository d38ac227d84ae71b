"""What a page draws and no text layer holds: letters as outlines, and the values of a chart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from file_search.extract.layout.shapes import Box, Line, median
from file_search.extract.pdf.graphics import Graphics, Shape

_MIN_LETTER_SEGMENTS = 4
_MIN_LETTER_POINTS, _MAX_LETTER_POINTS = 2, 72
# A logo's name has fewer shapes. The dots and bars of a chart have few kinds of shape.
_MIN_LETTERS = 15
_MIN_KINDS = 6
_MIN_SHARE_ON_BASELINES = 0.4
_WORD_SEGMENTS = 100
"""A shape with more may be a word or a paragraph."""
_MAX_SEGMENTS_TAKEN_APART = 50_000
_MAX_OPEN_BLOCKS = 100
_MIN_VALUES = 4
_MIN_CURVE_POINTS = 100, 15
"""Its width and its height."""
_MIN_BAR_POINTS = 4
_MIN_SLICE_POINTS = 30
_BOX_SEGMENTS = 5


class _Letter(NamedTuple):
    box: Box
    segments: int


class _Block(NamedTuple):
    box: Box
    letters: list[_Letter]


def lettering(graphics: Graphics, typed: Sequence[Line]) -> list[Box]:
    """Around each patch of outlined letters, from the top. Under typed text, it is a shadow or a halo."""
    kinds = {shape.segments for shape in graphics.shapes}
    if len(kinds) < _MIN_KINDS and max(kinds, default=0) <= _WORD_SEGMENTS:
        return []
    found = (block for block in _gathered(_letters(graphics.shapes)) if _is_text(block))
    return sorted((box for box, _ in found if not _is_covered(box, typed)), key=lambda box: -box.top)


def _letters(shapes: Sequence[Shape]) -> Iterator[_Letter]:
    budget = _MAX_SEGMENTS_TAKEN_APART
    for shape in shapes:
        if (
            not shape.is_filled
            or shape.segments < _MIN_LETTER_SEGMENTS
            or shape.box.height < _MIN_LETTER_POINTS
        ):
            continue
        parts = [_Letter(shape.box, shape.segments)]
        is_one_letter = shape.box.width < min(2 * shape.box.height, _MAX_LETTER_POINTS)
        if shape.segments > _WORD_SEGMENTS and not is_one_letter and budget > 0:
            budget -= shape.segments
            parts = [_Letter(*contour) for contour in shape.contours()]
        yield from (one for one in parts if one.box.height > _MIN_LETTER_POINTS and _fits(one.box))


def _fits(box: Box) -> bool:
    return max(box.width, box.height) < _MAX_LETTER_POINTS


def _gathered(letters: Iterable[_Letter]) -> Iterator[_Block]:
    """Shapes that are near each other, in whatever order they were drawn."""
    growing: list[_Block] = []
    for letter in sorted(letters, key=lambda letter: -letter.box.top):
        reach = letter.box.grown(3 * letter.box.height)
        near = [at for at, block in enumerate(growing) if block.box.touches(reach)]
        joined = [growing.pop(at) for at in reversed(near)] + [_Block(letter.box, [letter])]
        largest, *others = sorted(joined, key=lambda block: -len(block.letters))
        largest.letters.extend(one for block in others for one in block.letters)
        growing.append(_Block(Box.around(block.box for block in joined), largest.letters))
        if len(growing) > _MAX_OPEN_BLOCKS:
            yield growing.pop(0)
    yield from growing


def _is_text(block: _Block) -> bool:
    """Letters stand on a few lines, unlike the parts of a map or a drawing."""
    letters = block.letters
    if len(letters) < _MIN_LETTERS or len({letter.segments for letter in letters}) < _MIN_KINDS:
        return False
    height = median(letter.box.height for letter in letters)
    baselines = Counter(round(6 * letter.box.bottom / height) for letter in letters)
    on_lines = sum(count for _, count in baselines.most_common(ceil(block.box.height / (1.5 * height))))
    return on_lines > _MIN_SHARE_ON_BASELINES * len(letters)


def _is_covered(box: Box, typed: Sequence[Line]) -> bool:
    shared = (line.box.within(box) for line in typed if line.text)
    area = sum(one.width * one.height for one in shared if one.width > 0 < one.height)
    return area > box.width * box.height / 2


def has_chart(shapes: Sequence[Shape]) -> bool:
    heights: dict[tuple[int, int], set[int]] = defaultdict(set)
    """Of the filled boxes that have the same foot and the same width, as the bars of a series do."""
    slices = 0
    for shape in shapes:
        left, bottom, right, top = shape.box
        width, height = right - left, top - bottom
        if min(width, height) < _MIN_BAR_POINTS:
            continue
        if shape.is_filled:
            if min(width, height) > _MIN_SLICE_POINTS and _is_slice(shape):
                slices += 1
            if shape.segments <= _BOX_SEGMENTS:
                heights[round(bottom), round(width)].add(round(height))
        elif width > _MIN_CURVE_POINTS[0] and height > _MIN_CURVE_POINTS[1] and _is_curve(shape):
            return True
    return slices > 1 or any(len(series) >= _MIN_VALUES for series in heights.values())


def _is_curve(shape: Shape) -> bool:
    """A line that goes from left to right, through several heights."""
    return any(
        len({round(y) for _, y in run}) >= _MIN_VALUES
        and all(one[0] <= other[0] for one, other in pairwise(run))
        for run in shape.straight_runs()
    )


def _is_slice(shape: Shape) -> bool:
    """Of a pie: an arc and two straight sides, of which one at least is slanted."""
    sides = [side for run in shape.straight_runs() for side in pairwise(run)]
    closing = [(outline[-1], outline[0]) for outline in shape.outlines()]
    slants = (min(abs(x - to_x), abs(y - to_y)) for (x, y), (to_x, to_y) in sides + closing)
    return 0 < len(sides) < _MIN_VALUES <= shape.segments and max(slants) > _MIN_BAR_POINTS
