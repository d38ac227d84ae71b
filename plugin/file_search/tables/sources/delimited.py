"""A CSV file's table. Its rows are staged a block at a time, without Python touching each cell."""

import re
from itertools import islice
from statistics import mode
from typing import IO

from file_search.extract.model.grid import Row
from file_search.extract.roles.frames import Frame
from file_search.extract.sheets.delimited import MAX_RECORD_LINES
from file_search.extract.sheets.delimited_blocks import block_end, is_regular
from file_search.extract.sheets.delimited_grid import DelimitedGrid, quoted_cell, split_record
from file_search.process import deadlines
from file_search.tables.names import CODE_NAME
from file_search.tables.sources.plain_columns import PlainColumns
from file_search.tables.staging import BREAK, CELL, Layout, padded

_SAMPLE_ROWS = 60


def write(grid: DelimitedGrid, frame: Frame, names: list[str], stream: IO[bytes]) -> Layout:
    first_line = line = grid.line_of(frame.first_row)
    start, text = grid.offset_of(line), grid.data
    if frame.last_row < grid.height:
        text = text[: grid.offset_of(grid.line_of(frame.last_row + 1))]
    names = padded(names, width := _width(grid, frame))[:width]
    delimiter, plain = grid.delimiter.encode(), PlainColumns(grid.delimiter, len(names))
    while start < len(text):
        deadlines.check()
        end = block_end(text, start)
        block = text[start:end]
        if plain.see(block) or is_regular(memoryview(block), grid.delimiter, doubled_quotes=True):
            rows = block.replace(b"\n", b"\n" + delimiter)
            stream.writelines((delimiter, memoryview(rows)[:-1]))
            last = line + len(rows) - len(block) - 1  # It grew by a byte for each line.
        else:
            last = line + block.count(b"\n") - 1
            for _ in range(grid.document.record_of(last)[1] - last):
                end, last = text.index(b"\n", end) + 1, last + 1
            stream.write(_rewritten(text[start:end].decode(), grid.delimiter, line).encode())
        start, line = end, last + 1
    return Layout(
        names,
        first_line,
        grid.delimiter,
        decimal_comma=grid.delimiter == ";",
        plain_types=[
            (at, type_)
            for at, type_ in plain.types.items()
            if type_ != "CENTS" or not CODE_NAME.search(names[at])
        ],
    )


def _width(grid: DelimitedGrid, frame: Frame) -> int:
    """That of its header or of most rows, empty cells included. A row with more has lost its alignment."""

    def width(row: Row) -> int:
        return len(split_record(grid.document.lines(row.line, row.last_line) + "\n", grid.delimiter))

    headers = [width(next(grid.rows(number))) for number in frame.header_rows]
    rows = islice(grid.rows(frame.first_row, frame.last_row), _SAMPLE_ROWS)
    widths = [width(row) for row in rows if row.number not in frame.skipped]
    return max(*headers, mode(widths or [1]), 1) if headers else max(widths, default=1)


def _rewritten(block: str, delimiter: str, line: int) -> str:
    """Records as search reads them, each made one regular line. Empty rows make up the count of lines."""
    pieces = re.split(f"({quoted_cell(delimiter).pattern})", block.replace(CELL, " ").replace(BREAK, " "))
    pieces[::2] = [piece.replace(delimiter, CELL) for piece in pieces[::2]]
    pieces[1::2] = [
        cell.replace(delimiter, CELL)
        if cell.count("\n") > MAX_RECORD_LINES
        else cell[1:-1].replace('""', '"').replace("\n", BREAK)
        for cell in pieces[1::2]
    ]
    rows = []
    for cells in "".join(pieces).replace('"', '""').replace(CELL, f'"{delimiter}"').split("\n")[:-1]:
        breaks = cells.count(BREAK)
        rows.append(f'{line}{delimiter}"{cells}"\n' + f"{delimiter}\n" * breaks)
        line += breaks + 1
    return "".join(rows)
