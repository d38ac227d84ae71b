"""Tells, a block at a time, where a CSV file is regular: there is then no need to look at each cell."""

import numpy as np

_BLOCK_BYTES = 1 << 18


def block_end(text: bytes, start: int) -> int:
    """Where a block of whole lines ends."""
    return text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)


def is_regular(block: memoryview, delimiter: str, *, doubled_quotes: bool) -> bool:
    """Whether each line is a record whose quotes all wrap cells, which every CSV parser reads alike."""
    data = np.frombuffer(block, np.uint8)
    is_quote = data == ord('"')
    if not is_quote.any():
        return True
    marks = np.flatnonzero(is_quote | (data == ord("\n")))
    ranks = np.flatnonzero(is_quote[marks])
    if len(ranks) % 2 or (ranks[1::2] - ranks[::2] > 1).any():  # A line ends between two quotes.
        return False
    quotes = marks[ranks]
    neighbours = np.concatenate((data[quotes[::2] - 1], data.take(quotes[1::2] + 1, mode="clip")))
    return bool(np.isin(neighbours, list(f"{delimiter}\n".encode() + b'"' * doubled_quotes)).all())


def reads_as_written(text: bytes, delimiter: str) -> bool:
    """Whether no record spans lines and no quote is doubled."""
    start = 0
    while start < len(text):
        end = block_end(text, start)
        if not is_regular(memoryview(text)[start:end], delimiter, doubled_quotes=False):
            return False
        start = end
    return True
