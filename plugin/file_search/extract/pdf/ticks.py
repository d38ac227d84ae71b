"""Choices that are marked by a drawn tick, dot or circle. Without it, `Yes No` would not say which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import dist
from typing import Literal

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.characters import Characters
from file_search.extract.pdf.graphics import Graphics, Point, Shape, around

_EMPTY_BOX, _TICKED_BOX = "☐", "☑"
_EMPTY_RING, _DOTTED_RING = "○", "◉"
_IN_A_CELL = str.maketrans("☐☑", "▢✓")
"""Columns of these make a table, as figures do. Typed boxes must not: forms have them between labels."""
_TYPED_BOX = re.compile("[☐□❑❏◻]")
_SHOWN = re.compile(r"[^\s\ufffe\uffff]")
_MIN_POINTS, _MAX_POINTS = 3, 24
_BOX_SEGMENTS = 5
_MAX_SEGMENTS = 200
"""Chromium draws a circle in about a hundred."""
_MAX_SMALL_SHAPES = 600
"""A page with more has a scatter plot or a pattern."""
_LABEL_WITHIN_BOXES = 1.5
_MAX_CIRCLES = 60
_MAX_CIRCLE_POINTS = 150
_WORD = re.compile(r"\w+")
_MAX_TICK_SEGMENTS = 16
_MIN_FILLED_TICK_SEGMENTS = 6
# The share of its bounds that a shape covers: a diamond 0.5, a circle 0.79, a square 1.
_MIN_FRAME_AREA = 0.72
_MAX_TICK_AREA = 0.42


def mark_ticked(characters: Characters, graphics: Graphics) -> None:
    """A typed box is changed. Drawn ones are written where they stand, if one like them is marked."""
    if all(shape.is_filled and shape.segments <= _BOX_SEGMENTS for shape in graphics.shapes):
        return  # Only rules and shading.
    small = [shape for shape in graphics.shapes if _is_small(shape)]
    if len(small) > _MAX_SMALL_SHAPES:
        return
    squarish = [shape for shape in small if _is_squarish(shape.box)]
    ticks = [shape.box for shape in small if _is_tick(shape)]
    if ticks:
        upright = list(map(characters.upright, ticks))
        typed = (match.start() for match in _TYPED_BOX.finditer(characters.text))
        characters.edit({at: _TICKED_BOX for at in typed if _holds(characters.cell(at), upright)})
    if signs := _boxes(squarish, ticks) | _rings(squarish):
        _write({characters.upright(frame): sign for frame, sign in signs.items()}, characters)


def mark_circled(characters: Characters, graphics: Graphics, annotated: Sequence[Box]) -> None:
    """A circled word gets a dot before it. With no other word near it, it is a label in a diagram."""
    ovals = (
        one
        for one in graphics.shapes
        if one.is_stroked and not one.is_filled and one.segments > _BOX_SEGMENTS
    )
    drawn = [one.box for one in ovals if _fits_a_word(one.box) and _frame_kind(one) == "ring"]
    if not 0 < len(rings := [*drawn, *filter(_fits_a_word, annotated)]) <= _MAX_CIRCLES:
        return
    words = {
        word.start(): Box.around((characters.cell(word.start()), characters.cell(word.end() - 1)))
        for word in _WORD.finditer(characters.text)
    }
    for ring in map(characters.upright, rings):
        level = {at: box for at, box in words.items() if ring.bottom < _centre(box)[1] < ring.top}
        inside = [at for at, box in level.items() if _holds(ring, [box])]
        if inside and any(
            box.touches(ring, 2 * ring.height) for at, box in level.items() if at not in inside
        ):
            characters.added[inside[0], True] = _DOTTED_RING


def _fits_a_word(box: Box) -> bool:
    return _MAX_POINTS / 2 < box.height < 1.5 * _MAX_POINTS and box.width < _MAX_CIRCLE_POINTS


def _is_small(shape: Shape) -> bool:
    sides = shape.box.width, shape.box.height
    return shape.segments <= _MAX_SEGMENTS and min(sides) >= _MIN_POINTS and max(sides) <= _MAX_POINTS


def _boxes(squarish: Sequence[Shape], ticks: Sequence[Box]) -> dict[Box, str]:
    boxes = [shape.box for shape in squarish if _frame_kind(shape)] if ticks else []
    return {
        box: _TICKED_BOX if is_ticked else _EMPTY_BOX for box, is_ticked in _choices(boxes, ticks).items()
    }


def _rings(squarish: Sequence[Shape]) -> dict[Box, str]:
    """Where every ring has a dot, they are bullets."""
    filled = (one for one in squarish if one.is_filled and one.segments > _BOX_SEGMENTS)
    inner = (one for one in filled if any(_is_dot_in(one.box, other.box) for other in squarish))
    dots = [shape.box for shape in inner if _frame_kind(shape) == "ring"]
    if not dots:
        return {}
    rings = [shape.box for shape in squarish if shape.box not in dots and _frame_kind(shape) == "ring"]
    choices = _choices(rings, dots)
    if all(choices.values()):
        return {}
    return {ring: _DOTTED_RING if has_dot else _EMPTY_RING for ring, has_dot in choices.items()}


def _choices(frames: Sequence[Box], marks: Sequence[Box]) -> dict[Box, bool]:
    """The frames of about the size of a marked one, and whether each is. A fill and its border count once."""
    widths = {frame.width for frame in frames if _holds(frame, marks)}
    choices: dict[Box, bool] = {}
    for frame in frames:
        is_alike = any(0.75 < frame.width / width < 1.35 for width in widths)
        if is_alike and not any(_is_concentric(frame, other) for other in choices):
            choices[frame] = _holds(frame, marks)
    return choices


def _holds(frame: Box, marks: Iterable[Box]) -> bool:
    return any(frame.left < x < frame.right and frame.bottom < y < frame.top for x, y in map(_centre, marks))


def _write(signs: dict[Box, str], characters: Characters) -> None:
    """Each beside the nearest character of its line."""
    cells = {match.start(): characters.cell(match.start()) for match in _SHOWN.finditer(characters.text)}
    beside: defaultdict[tuple[int, bool], dict[Box, float]] = defaultdict(dict)
    for frame in sorted(signs):
        middle = _centre(frame)[1]
        gaps = [
            (max(cell.left - frame.right, frame.left - cell.right) / frame.width, at)
            for at, cell in cells.items()
            if cell.bottom < middle < cell.top
        ]
        gap, nearest = min(gaps, default=(-1, 0))
        if gap > -1 / 4:  # Else a letter is in it, or none on its line.
            beside[nearest, cells[nearest].left > frame.left][frame] = gap
    for place, gap_of in beside.items():
        first, *others = gap_of
        if others or gap_of[first] > _LABEL_WITHIN_BOXES:
            characters.apart[place] = [(signs[frame].translate(_IN_A_CELL), frame) for frame in gap_of]
        else:
            characters.added[place] = signs[first]


def _is_squarish(box: Box) -> bool:
    return 0.8 < box.width / box.height < 1.25


def _frame_kind(shape: Shape) -> Literal["box", "ring"] | None:
    """A box may have round corners, and either may be filled."""
    points = max(shape.outlines(), key=_area, default=[])
    if not points or not _area(points) > _MIN_FRAME_AREA * (bounds := around(points)).width * bounds.height:
        return None
    sides = (dist(*ends) for run in shape.straight_runs() for ends in pairwise(run))
    return "box" if max(sides, default=0) > bounds.width / 2 else "ring"


def _is_tick(shape: Shape) -> bool:
    """A tick or a cross, straight or curved. Not a triangle or a diamond, which lists and charts use."""
    if shape.segments > _MAX_TICK_SEGMENTS or (
        shape.is_filled and shape.segments < _MIN_FILLED_TICK_SEGMENTS
    ):
        return False
    width, height = shape.box.width, shape.box.height
    for points in shape.outlines():
        is_closed = shape.is_filled or points[0] == points[-1]
        if is_closed and (len(set(points)) < 5 or _area(points) > _MAX_TICK_AREA * width * height):
            continue
        curve_ends = zip(points, points[3:], strict=False)  # Two control points stand between them.
        if any(_is_diagonal(*ends, shape.box) for ends in (*pairwise(points), *curve_ends)):
            return True
    return False


def _is_dot_in(dot: Box, ring: Box) -> bool:
    """Going by their bounds alone."""
    return 0.3 < dot.width / ring.width < 0.75 and _is_concentric(dot, ring)


def _is_concentric(one: Box, other: Box) -> bool:
    return dist(_centre(one), _centre(other)) < other.width / 6


def _centre(box: Box) -> Point:
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


def _is_diagonal(start: Point, end: Point, bounds: Box) -> bool:
    return abs(end[0] - start[0]) > bounds.width / 3 and abs(end[1] - start[1]) > bounds.height / 3


def _area(points: Sequence[Point]) -> float:
    """The shoelace formula."""
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise([*points, points[0]]))) / 2
