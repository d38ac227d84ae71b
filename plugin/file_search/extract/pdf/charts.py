"""Charts that a page draws with lines and bars. Their labels are text, but their values are only seen."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from file_search.extract.pdf.graphics import Shape

_MIN_VALUES = 4
_MIN_CURVE_POINTS = 100, 15
"""Its width and its height."""
_MIN_BAR_POINTS = 4
_MIN_SLICE_POINTS = 30
_BOX_SEGMENTS = 5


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
            slices += min(width, height) > _MIN_SLICE_POINTS and _is_slice(shape)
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
    sides = [
        (abs(x - to_x), abs(y - to_y))
        for run in shape.straight_runs()
        for (x, y), (to_x, to_y) in pairwise(run)
    ]
    return len(sides) < _MIN_VALUES and any(min(side) > _MIN_BAR_POINTS for side in sides)
