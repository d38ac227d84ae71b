"""A CSV file's table. Its rows are staged a block at a time, without Python touching each cell."""

import re
from functools import partial
from typing import IO

from file_search.extract import Document
from file_search.extract.sheets.delimited import MAX_RECORD_LINES, Shape, read_shapes
from file_search.extract.sheets.delimited_blocks import block_end, is_regular
from file_search.extract.sheets.delimited_grid import quoted_cell
from file_search.process import deadlines
from file_search.tables.sources.plain_columns import PlainColumns
from file_search.tables.sources.source import Source
from file_search.tables.staging import BREAK, CELL, Layout, padded


def find(document: Document) -> list[Source]:
    """The first table has the file's name, so that it has the same whether or not a cut hides the others."""
    return [
        Source(
            str(number) * (number > 1),
            shape.first_line,
            shape.last_line or document.line_count,
            partial(_write, shape),
            goes_on=shape.last_line is not None,
        )
        for number, shape in enumerate(read_shapes(document.text), 1)
    ]


def _write(shape: Shape, document: Document, stream: IO[bytes]) -> Layout:
    text = document.text[: document.line_offsets[shape.last_line]] if shape.last_line else document.text
    delimiter = shape.delimiter.encode()
    start, line = 0, shape.first_line
    for _ in range(line - 1):
        start = text.index(b"\n", start) + 1
    plain = PlainColumns(shape.delimiter, shape.width)
    while start < len(text):
        deadlines.check()
        end = block_end(text, start)
        block = text[start:end]
        if plain.see(block) or is_regular(memoryview(block), shape.delimiter, doubled_quotes=True):
            rows = block.replace(b"\n", b"\n" + delimiter)
            stream.writelines((delimiter, memoryview(rows)[:-1]))
            last = line + len(rows) - len(block) - 1  # It grew by a byte for each line.
        else:
            last = line + block.count(b"\n") - 1
            for _ in range(document.record_of(last)[1] - last):
                end, last = text.index(b"\n", end) + 1, last + 1
            stream.write(_rewritten(text[start:end].decode(), shape.delimiter, line).encode())
        start, line = end, last + 1
    return Layout(
        padded(shape.header, shape.width),
        shape.first_line,
        shape.delimiter,
        decimal_comma=shape.delimiter == ";",
        plain_types=list(plain.types.items()),
    )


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
