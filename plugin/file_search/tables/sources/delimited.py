"""A CSV file's table. Its rows are staged a block at a time, without Python touching each cell."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from statistics import mode
from typing import IO

from file_search.extract.model.grid import Row
from file_search.extract.roles.frames import Frame
from file_search.extract.sheets.delimited_blocks import block_end, is_regular
from file_search.extract.sheets.delimited_grid import DelimitedGrid, split_record
from file_search.process import deadlines
from file_search.tables.names import CODE_NAME
from file_search.tables.sources.plain_columns import PlainColumns
from file_search.tables.sources.tags import Tagger
from file_search.tables.staging import BREAK, Layout, padded

_SAMPLE_ROWS = 60
_BLOCKS_AHEAD = 4

_Block = tuple[int, int, bytes]


def write(grid: DelimitedGrid, frame: Frame, names: list[str], tagger: Tagger, stream: IO[bytes]) -> Layout:
    """Each line of the file gives one staged row, so that a row's position tells its line."""
    names = padded(names, width := _width(grid, frame))[:width]
    plain = PlainColumns(grid.delimiter, width)
    for first, last, block, was_plain in _checked_ahead(_blocks(grid, frame), plain):
        deadlines.check()
        is_untagged = bisect_left(tagger.marked_rows, first) == bisect_left(tagger.marked_rows, last + 1)
        fits = is_untagged and (was_plain or plain.fits(block))
        if fits or (is_untagged and is_regular(memoryview(block), grid.delimiter, doubled_quotes=True)):
            if not fits:
                plain.see(block)
            start = f"{grid.delimiter}{tagger.tag_of(first) or ''}{grid.delimiter}".encode()
            stream.writelines((start, memoryview(block.replace(b"\n", b"\n" + start))[: -len(start)]))
            continue
        edge, rows = grid.delimiter, list(tagger.tagged(grid.rows(first, last), lambda row: row.cells))
        records = [_record(padded(cells, width), edge) for _, _, cells in rows]
        plain.see("".join(records).encode())
        starts = (f"{line}{edge}{tag}{edge}" for line, tag, _ in rows)
        stream.write("".join(map(str.__add__, starts, records)).encode())
        stream.write(f"{edge}\n".encode() * (block.count(b"\n") - len(rows)))
    types = [
        (at, one) for at, one in plain.types.items() if one != "CENTS" or not CODE_NAME.search(names[at])
    ]
    return Layout(names, grid.line_of(frame.first_row), grid.delimiter, plain_types=types)


def _blocks(grid: DelimitedGrid, frame: Frame) -> Iterator[_Block]:
    """Whole records, with the numbers of the first and the last."""
    first, start = frame.first_row, grid.start_of(frame.first_row)
    while first <= frame.last_row:
        last = min(grid.row_at(block_end(grid.data, start) - 1), frame.last_row)
        end = grid.start_of(last + 1)
        yield first, last, grid.data[start:end]
        first, start = last + 1, end


def _checked_ahead(blocks: Iterator[_Block], plain: PlainColumns) -> Iterator[tuple[int, int, bytes, bool]]:
    """Each block, and whether it fitted when another thread tried. RE2 lets the caller stage rows meanwhile.

    After the first block, `plain` only gives up types, so a block that fitted still does.
    """
    for first in islice(blocks, 1):
        yield *first, False
    with ThreadPoolExecutor(2) as pool:
        checks = ((block, pool.submit(plain.fits, block[2])) for block in blocks)
        waiting = deque(islice(checks, _BLOCKS_AHEAD))
        while waiting:
            block, fitted = waiting.popleft()
            waiting += islice(checks, 1)
            yield *block, fitted.result()


def _record(cells: list[str], delimiter: str) -> str:
    """On one line, with quotes that every parser reads alike."""
    return delimiter.join('"' + cell.replace('"', '""').replace("\n", BREAK) + '"' for cell in cells) + "\n"


def _width(grid: DelimitedGrid, frame: Frame) -> int:
    """That of its header or of most rows, empty cells included. A row with more has lost its alignment."""

    def width(row: Row) -> int:
        record = grid.data[grid.start_of(row.number) : grid.start_of(row.number + 1)]
        return len(split_record(record.decode(), grid.delimiter))

    headers = [width(next(grid.rows(number))) for number in frame.header_rows]
    rows = islice(grid.rows(frame.first_row, frame.last_row), _SAMPLE_ROWS)
    widths = [width(row) for row in rows if row.number not in frame.skipped]
    return max(*headers, mode(widths or [1]), 1) if headers else max(widths, default=1)
