"""Choices that are marked by a drawn tick or dot. Without it, `Yes No` would not say which was chosen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.characters import Characters
from file_search.extract.pdf.graphics import Graphics, Shape
from file_search.extract.pdf.tick_shapes import (
    centre,
    frame_kind,
    is_concentric,
    is_dot_in,
    is_squarish,
    is_tick,
)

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


def mark_ticked(characters: Characters, graphics: Graphics) -> None:
    """A typed box is changed. Drawn ones are written where they stand, if one like them is marked."""
    if all(shape.is_filled and shape.segments <= _BOX_SEGMENTS for shape in graphics.shapes):
        return  # Only rules and shading.
    small = [shape for shape in graphics.shapes if _is_small(shape)]
    if len(small) > _MAX_SMALL_SHAPES:
        return
    squarish = [shape for shape in small if is_squarish(shape.box)]
    ticks = [shape.box for shape in small if is_tick(shape)]
    if ticks:
        upright = list(map(characters.upright, ticks))
        typed = (match.start() for match in _TYPED_BOX.finditer(characters.text))
        characters.edit({at: _TICKED_BOX for at in typed if _holds(characters.cell(at), upright)})
    if signs := _boxes(squarish, ticks) | _rings(squarish):
        _write({characters.upright(frame): sign for frame, sign in signs.items()}, characters)


def _is_small(shape: Shape) -> bool:
    sides = shape.box.width, shape.box.height
    return shape.segments <= _MAX_SEGMENTS and min(sides) >= _MIN_POINTS and max(sides) <= _MAX_POINTS


def _boxes(squarish: Sequence[Shape], ticks: Sequence[Box]) -> dict[Box, str]:
    boxes = [shape.box for shape in squarish if frame_kind(shape)] if ticks else []
    return {
        box: _TICKED_BOX if is_ticked else _EMPTY_BOX for box, is_ticked in _choices(boxes, ticks).items()
    }


def _rings(squarish: Sequence[Shape]) -> dict[Box, str]:
    """Where every ring has a dot, they are bullets."""
    filled = (one for one in squarish if one.is_filled and one.segments > _BOX_SEGMENTS)
    inner = (one for one in filled if any(is_dot_in(one.box, other.box) for other in squarish))
    dots = [shape.box for shape in inner if frame_kind(shape) == "ring"]
    if not dots:
        return {}
    rings = [shape.box for shape in squarish if shape.box not in dots and frame_kind(shape) == "ring"]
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
        if is_alike and not any(is_concentric(frame, other) for other in choices):
            choices[frame] = _holds(frame, marks)
    return choices


def _holds(frame: Box, marks: Iterable[Box]) -> bool:
    return any(frame.left < x < frame.right and frame.bottom < y < frame.top for x, y in map(centre, marks))


def _write(signs: dict[Box, str], characters: Characters) -> None:
    """Each beside the nearest character of its line."""
    cells = {match.start(): characters.cell(match.start()) for match in _SHOWN.finditer(characters.text)}
    beside: defaultdict[tuple[int, bool], dict[Box, float]] = defaultdict(dict)
    for frame in sorted(signs):
        middle = centre(frame)[1]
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
