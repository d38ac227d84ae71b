"""The table `lines`: every line of every file, staged as `position, line_number, page, text`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import IO

from file_search.process import deadlines
from file_search.runs.corpus import File
from file_search.tables.staging import CELL

COLUMNS = (("file", "VARCHAR"), ("line_number", "BIGINT"), ("page", "BIGINT"), ("text", "VARCHAR"))

_BLOCK_LINES = 50_000


def write_lines(files: Sequence[File], stream: IO[bytes]) -> None:
    for position, file in enumerate(files):
        document = file.document
        end = document.line_count + 1
        for first, stop in pairwise(sorted({*range(1, end, _BLOCK_LINES), *document.page_starts, end})):
            deadlines.check()
            form = CELL.join((str(position), "%d", str(document.page_of(first) or ""), "%s\n"))
            lines = document.lines(first, stop - 1).replace(CELL, " ").split("\n")
            stream.write("".join(map(form.__mod__, enumerate(lines, first))).encode())
