"""Takes the rules and shading of tables out of a picture, since Tesseract drops the text within them."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from file_search.extract.layout.shapes import Rule, Rules

_DARK = 150
# As shares of the picture's longer side: longer than any letter's stroke, and thinner than a shaded row.
_SHORTEST = 1 / 30
_THICKEST = 1 / 200
_HALO_PIXELS = 2


def without_rules(grey: Image.Image) -> tuple[Image.Image, Rules]:
    """The picture, and its rules in pixels from the top left. One with no grid in it is left as it is."""
    pixels = np.array(grey)
    dark = pixels < _DARK
    longer = max(grey.size)
    shortest, thickest = max(int(longer * _SHORTEST), 60), max(int(longer * _THICKEST), 4)
    rules = Rules(_runs(dark, shortest, thickest), _runs(dark.T, shortest, thickest))
    if len(rules.horizontal) < 3 or len(rules.vertical) < 2:
        return grey, Rules()
    for view, found in ((pixels, rules.horizontal), (pixels.T, rules.vertical)):
        for at, start, end in found:
            view[max(int(at) - _HALO_PIXELS, 0) : int(at) + _HALO_PIXELS + 1, int(start) : int(end)] = 255
    _whiten_shaded_rows(
        pixels, min(rule.at for rule in rules.vertical), max(rule.at for rule in rules.vertical)
    )
    return Image.fromarray(pixels), rules


def _runs(dark: NDArray[np.bool_], shortest: int, thickest: int) -> list[Rule]:
    """The long dark runs in each row of pixels that have light on both sides."""
    changes = np.diff(dark, axis=1, prepend=False, append=False)
    rows, columns = np.nonzero(changes)
    rows, starts, ends = rows[::2], columns[::2], columns[1::2]
    long = ends - starts >= shortest
    return [
        Rule(row, start, end)
        for row, start, end in zip(
            rows[long].tolist(), starts[long].tolist(), ends[long].tolist(), strict=True
        )
        if all(
            dark[min(max(beside, 0), len(dark) - 1), start:end].mean() < 0.6
            for beside in (row - thickest, row + thickest)
        )
    ]


def _whiten_shaded_rows(pixels: NDArray[np.uint8], left: float, right: float) -> None:
    table = pixels[:, int(left) : int(right) + 1]
    ground = np.percentile(table[:, ::4], 65, axis=1)
    for row in np.flatnonzero((ground > _DARK) & (ground < 235)):
        table[row] = np.minimum(table[row] * (255 / ground[row]), 255)
