"""Styles that are based on other styles, in any format."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

_Name = TypeVar("_Name")
_MAX_ANCESTORS = 20
"""Styles may be based on each other in a ring."""


def ancestry(style: _Name, parents: Mapping[_Name, _Name]) -> Iterator[_Name]:
    """A style, then its parent and so on, for as long as `parents` has them."""
    for _ in range(_MAX_ANCESTORS):
        if style not in parents:
            return
        yield style
        style = parents[style]
