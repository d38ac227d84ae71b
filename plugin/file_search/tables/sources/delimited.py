"""A CSV file's table. Its rows are staged a block at a time, without Python touching each cell."""

import re
from bisect import bisect_left
from typing import IO

import numpy as np

from file_search import deadlines
from file_search.extract import Document
from file_search.extract.formats.delimited import MAX_RECORD_LINES, quoted_cell, read_shape
from file_search.tables.sources.source import Source
from file_search.tables.staging import BREAK, CELL, Layout, padded

_BLOCK_BYTES = 1 << 20
_CELL, _BREAK = CELL.encode(), BREAK.encode()
_QUOTE, _LINE_END = b'"\n'


def find(document: Document) -> list[Source]:
    return [Source("", read_shape(document.text).first_line, document.line_count, _write)]


def _write(document: Document, stream: IO[bytes]) -> Layout:
    text, records = document.text, document.records
    shape = read_shape(text)
    start, line = 0, shape.first_line
    for _ in range(line - 1):
        start = text.index(b"\n", start) + 1
    while start < len(text):
        deadlines.check()
        end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
        last = line + text.count(b"\n", start, end) - 1
        for _ in range(document.record_of(last)[1] - last):
            end, last = text.index(b"\n", end) + 1, last + 1
        block = text[start:end].replace(_CELL, b" ").replace(_BREAK, b" ")
        if bisect_left(records, (line, 0)) < bisect_left(records, (last, 0)):
            stream.write(_numbered(_parted(block, shape.delimiter), line))
        else:
            stream.write(_CELL + _parted(block, shape.delimiter)[:-1].replace(b"\n", b"\n" + _CELL) + b"\n")
        start, line = end, last + 1
    return Layout(
        padded(shape.header, shape.width),
        first_line=shape.first_line,
        has_breaks=bool(records),
        decimal_comma=shape.delimiter == ";",
    )


def _numbered(rows: bytes, line: int) -> bytes:
    """Rows of which some span lines. Empty ones make up the count, for the blocks that follow."""
    numbered = []
    for row in rows.split(b"\n")[:-1]:
        breaks = row.count(_BREAK)
        numbered.append(b"%d%b%b\n%b" % (line, _CELL, row, (_CELL + b"\n") * breaks))
        line += breaks + 1
    return b"".join(numbered)


def _parted(block: bytes, delimiter: str) -> bytes:
    """Whole records, with CELL between their cells and no quoting."""
    if b'"' not in block:
        return block.replace(delimiter.encode(), _CELL)
    return _parted_by_parity(block, delimiter) or _parted_by_pattern(block.decode(), delimiter).encode()


def _parted_by_parity(block: bytes, delimiter: str) -> bytes | None:
    """For the usual block, where every other quote opens a cell. None if one is stray or spans lines."""
    data = np.frombuffer(block, np.uint8).copy()
    is_quote = data == _QUOTE
    quotes = np.flatnonzero(is_quote)
    opening, closing = quotes[::2], quotes[1::2]
    inside = np.logical_xor.accumulate(is_quote)
    is_delimiter, is_end = data == ord(delimiter), data == _LINE_END
    is_edge = is_delimiter | is_end | is_quote
    if (inside & is_end).any() or not (is_edge[opening - 1].all() and is_edge[closing + 1].all()):
        return None
    data[is_delimiter & ~inside] = ord(CELL)
    is_quote[closing[is_quote[closing + 1]]] = False  # One of two stays.
    return data[~is_quote].tobytes()


def _parted_by_pattern(block: str, delimiter: str) -> str:
    pieces = re.split(f"({quoted_cell(delimiter).pattern})", block)
    pieces[::2] = [piece.replace(delimiter, CELL) for piece in pieces[::2]]
    pieces[1::2] = [
        cell.replace(delimiter, CELL)
        if cell.count("\n") > MAX_RECORD_LINES
        else cell[1:-1].replace('""', '"').replace("\n", BREAK)
        for cell in pieces[1::2]
    ]
    return "".join(pieces)
