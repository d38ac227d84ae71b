"""What a small drawn shape is: a box to tick, a ring to choose, or the tick or the dot in one."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import Literal

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.graphics import Point, Shape, around

_MAX_TICK_SEGMENTS = 16
_MIN_FILLED_TICK_SEGMENTS = 6
# The share of its bounds that a shape covers: a diamond 0.5, a circle 0.79, a square 1.
_MIN_FRAME_AREA = 0.72
_MAX_TICK_AREA = 0.42


def is_squarish(box: Box) -> bool:
    return 0.8 < box.width / box.height < 1.25


def frame_kind(shape: Shape) -> Literal["box", "ring"] | None:
    """A box may have round corners, and either may be filled."""
    points = max(shape.outlines(), key=_area, default=[])
    if not points or not _area(points) > _MIN_FRAME_AREA * (bounds := around(points)).width * bounds.height:
        return None
    sides = (dist(*ends) for run in shape.straight_runs() for ends in pairwise(run))
    return "box" if max(sides, default=0) > bounds.width / 2 else "ring"


def is_tick(shape: Shape) -> bool:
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


def is_dot_in(dot: Box, ring: Box) -> bool:
    """Going by their bounds alone."""
    return 0.3 < dot.width / ring.width < 0.75 and is_concentric(dot, ring)


def is_concentric(one: Box, other: Box) -> bool:
    return dist(centre(one), centre(other)) < other.width / 6


def centre(box: Box) -> Point:
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


def _is_diagonal(start: Point, end: Point, bounds: Box) -> bool:
    return abs(end[0] - start[0]) > bounds.width / 3 and abs(end[1] - start[1]) > bounds.height / 3


def _area(points: Sequence[Point]) -> float:
    """The shoelace formula."""
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise([*points, points[0]]))) / 2
