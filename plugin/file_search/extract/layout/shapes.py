"""What stands on a page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

Span: TypeAlias = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def within(self, other: "Box") -> "Box":
        """The part that is in `other`. Its width or height is negative if there is none."""
        left, bottom = max(self.left, other.left), max(self.bottom, other.bottom)
        return Box(left, bottom, min(self.right, other.right), min(self.top, other.top))

    def touches(self, other: "Box", slack: float = 0) -> bool:
        shared = self.within(other)
        return min(shared.width, shared.height) >= -slack


class Word(NamedTuple):
    """A word, or a whole line that has no gap worth measuring."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    """The height of its type, about 1.15 em."""
    line: int
    """The position of its line among the page's."""
    offset: int = 0
    """Where it starts in the page's text."""

    @staticmethod
    def around(words: Sequence["Word"]) -> Box:
        _, lefts, rights, middles, sizes, _, _ = zip(*words, strict=True)
        return Box(min(lefts), min(middles) - max(sizes) / 2, max(rights), max(middles) + max(sizes) / 2)


FontOf: TypeAlias = Callable[[Word], object]
"""Gives something that is equal for two words in one font. It is slow, so few words are asked about."""


class Rule(NamedTuple):
    """A straight line: at a y from one x to another, or the reverse."""

    at: float
    start: float
    end: float


@dataclass
class Rules:
    horizontal: list[Rule] = field(default_factory=list)
    vertical: list[Rule] = field(default_factory=list)


@dataclass
class TableRow:
    """A table's row, however many printed lines it takes."""

    cells: list[str]
    words: list[Word]
    merged_columns: tuple[int, ...] = ()
    """Those whose cell is merged with the one above, and repeats it."""
    indent: int = 0
    """Of its first cell, in steps."""


@dataclass(eq=False)
class PrintedTable:
    columns: list[Span]
    records: list[TableRow]
    has_header: bool
    """Whether the first record is the header."""
    header_is_sure: bool = True
    """False where the first record is taken for the header only because it is first."""


@dataclass(slots=True)
class Line:
    text: str
    baseline: float
    spans: list[Span]
    """Left and right of each stretch of text, between gaps too wide for word spaces."""
    box: Box
    start: int = 0
    end: int = 0
    """Offsets in the page's text."""
    row: tuple[PrintedTable, int] | None = None
    """Its table, and its position among the records."""
    aside: str = ""
    """What the line is found by but does not show."""
    is_ocr: bool = False


def median(values: Iterable[float]) -> float:
    ordered = sorted(values)  # Importing `statistics` would add a tenth to a worker's start.
    return ordered[len(ordered) // 2]
