"""Boxes that are ticked by a drawn stroke. Without it, `☐ Yes ☐ No` would not say which was chosen."""

import re
from collections.abc import Sequence
from itertools import pairwise

from file_search.extract.formats.layout.shapes import Box
from file_search.extract.formats.pdf.characters import Characters
from file_search.extract.formats.pdf.graphics import Graphics, Shape

_EMPTY, _TICKED = "☐", "☑"
_EMPTY_BOX = re.compile("[☐□❑❏◻]")
_SHOWN = re.compile(r"[^\s\ufffe\uffff]")
_MIN_POINTS, _MAX_POINTS = 4, 24
_MAX_TICK_SEGMENTS = 8
_RECTANGLE_SEGMENTS = (4, 5)
_MAX_SMALL_SHAPES = 400
"""A page with more has a scatter plot or a pattern."""
_LABEL_WITHIN_BOXES = 4


def mark_ticked(characters: Characters, graphics: Graphics) -> None:
    """A typed box is changed. Drawn ones, on a page where one is ticked, are written where they stand."""
    small = [
        shape
        for shape in graphics.shapes
        if shape.segments <= _MAX_TICK_SEGMENTS and _is_small(shape.box.width) and _is_small(shape.box.height)
    ]
    if len(small) > _MAX_SMALL_SHAPES:
        return
    slanted = [_is_slanted(shape) for shape in small]
    ticks = [characters.upright(shape.box) for shape, is_tick in zip(small, slanted, strict=True) if is_tick]
    if not ticks:
        return
    typed = (match.start() for match in _EMPTY_BOX.finditer(characters.text))
    characters.edit({at: _TICKED for at in typed if _is_ticked(characters.cell(at), ticks)})
    squares = [
        characters.upright(shape.box)
        for shape, is_tick in zip(small, slanted, strict=True)
        if not is_tick
        and shape.segments in _RECTANGLE_SEGMENTS
        and 0.8 < shape.box.width / shape.box.height < 1.25
    ]
    if any(_is_ticked(square, ticks) for square in squares):
        cells = {match.start(): characters.cell(match.start()) for match in _SHOWN.finditer(characters.text)}
        for square in squares:
            _write(_TICKED if _is_ticked(square, ticks) else _EMPTY, square, cells, characters)


def _is_small(points: float) -> bool:
    return _MIN_POINTS <= points <= _MAX_POINTS


def _is_slanted(shape: Shape) -> bool:
    """Whether it has a long diagonal, and is no triangle or diamond, which lists and charts use."""
    runs = shape.straight_runs()
    if any(len(run) in (4, 5) and run[0] == run[-1] for run in runs):
        return False
    return any(
        abs(end[0] - start[0]) > shape.box.width / 3 and abs(end[1] - start[1]) > shape.box.height / 3
        for run in runs
        for start, end in pairwise(run)
    )


def _is_ticked(box: Box, ticks: Sequence[Box]) -> bool:
    return any(
        box.left < (tick.left + tick.right) / 2 < box.right and box.bottom < _middle(tick) < box.top
        for tick in ticks
    )


def _write(sign: str, square: Box, cells: dict[int, Box], characters: Characters) -> None:
    """Beside the nearest character of the square's line."""
    gaps = [
        (max(cell.left - square.right, square.left - cell.right), at)
        for at, cell in cells.items()
        if cell.bottom < _middle(square) < cell.top
    ]
    gap, nearest = min(gaps, default=(float("inf"), 0))
    if -square.width / 4 < gap < _LABEL_WITHIN_BOXES * square.width:  # Else a letter is in it, or none near.
        is_before = cells[nearest].left > square.left
        characters.added[nearest, is_before] = f"{sign} " if is_before else f" {sign}"


def _middle(box: Box) -> float:
    return (box.bottom + box.top) / 2
