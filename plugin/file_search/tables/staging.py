"""The one form in which every kind of table reaches the SQL worker: a file of rows, and its Layout.

A row is a line of cells parted by CELL, with no quoting, so that DuckDB reads it at full speed and has
nothing to guess. It opens with its source line, and the position of its Tag. An empty line number is
`Layout.first_line` plus the row's position, which spares numbering a million rows in Python.
"""

from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple, TypeAlias

from file_search.process import deadlines
from file_search.tables.answers import Finding

CELL = "\x1f"
BREAK = "\x1e"
"""Stands for a line break in a cell."""
EXACT = "\x1d"
"""Opens a cell that its format stores as a number: the 1.234 of a workbook or of JSON is never 1,234.

A space and the unit that its format shows may follow the number.
"""

MAX_COLUMNS = 500
"""A stray cell far to the right, or objects keyed by identifiers, would make thousands."""
MAX_LINES_NAMED = 8

_LEAP_YEAR = r"(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_DAY = r"(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
PLAIN_TYPES = {
    "BIGINT": r"-?(?:0|[1-9]\d{0,17})",
    "CENTS": r"-?(?:0|[1-9]\d{0,13})(?:\.(?:\d\d|\d{4}))?",
    "DECIMAL": r"-?(?:0|[1-9]\d{0,13})(?:\.(?:\d|\d[1-9]|\d{3}[1-9]))?",
    "DATE": rf"\d{{4}}-{_DAY}|{_LEAP_YEAR}-02-29",
    # Text that needs no tidying, and whose type is still to be found.
    "TEXT": r'[^\x00- "=\x7f-\xff](?:[^\x00-\x1f"\x7f-\xff]*[^\x00- "\x7f-\xff])?',
}
"""Values as programs write them. 1.250 may be thousands, and 3.10 beside 3.9 a version, so neither is."""

_ROWS_BETWEEN_CHECKS = 2_000


StagedRow: TypeAlias = tuple[int, int, Sequence[str]]
"""Its line, the position of its Tag, and its cells."""


class Tag(NamedTuple):
    """What is known of some rows besides their cells."""

    is_total: bool = False
    group: str | None = None
    label: str | None = None
    """A total's, if it stood among numbers or dates."""
    is_hidden: bool = False
    file: str | None = None
    """In a table of several files."""


class Layout(NamedTuple):
    header: Sequence[str]
    """A cell for each column, empty where the file gives no name."""
    first_line: int = 1
    delimiter: str = CELL
    """Any other is that of a CSV file whose lines are staged as they are, with their quotes."""
    decimal_comma: bool = False
    """Whether the kind of file suggests that 1,234 is a fraction, as semicolons in a CSV do."""
    only_records: bool = False
    """Whether even an empty row is a record, as in JSON, which has no room for titles or notes."""
    merged_columns: Sequence[tuple[int, bool]] = ()
    """Those with cells merged down, and whether these are amounts, which stand on their first row only."""
    plain_types: Sequence[tuple[int, str]] = ()
    """The columns, from 0, whose cells are all known to be empty or of one of PLAIN_TYPES."""
    tags: Sequence[Tag] = (Tag(),)
    findings: Sequence[Finding] = ()
    """This and the rest are for the reply alone."""
    skipped: int = 0
    """How many headings and notes were left out."""
    total_agrees: bool | None = None
    """Whether the table's own total is the sum of its records. None if it has none."""


def write_rows(rows: Iterable[StagedRow], stream: IO[bytes]) -> int:
    """Returns the width of the widest."""
    width = 0
    for count, (line_number, tag, cells) in enumerate(rows):
        if not count % _ROWS_BETWEEN_CHECKS:
            deadlines.check()
        row = CELL.join(cells)
        if row.count(CELL) >= len(cells):
            row = CELL.join(cell.replace(CELL, " ") for cell in cells)
        row = row.replace("\r", "").replace("\n", BREAK)
        stream.write(f"{line_number}{CELL}{tag}{CELL}{row}\n".encode(errors="replace"))
        width = max(width, len(cells))
    return width


def padded(header: Sequence[str], width: int) -> list[str]:
    return [*header, *[""] * (width - len(header))]
