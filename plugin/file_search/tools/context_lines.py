"""The lines around a hit."""

from file_search.extract import Document

MAX_CHARACTERS = 200
_MAX_BYTES = 4 * MAX_CHARACTERS
# Past this many blank lines, what follows is no longer the hit's context.
_MAX_DISTANCE = 100


def lines_before(document: Document, line_number: int, count: int) -> list[str]:
    """Up to `count` non-blank lines above, in file order, each cut to its last 200 characters."""
    offsets, found = document.line_offsets.data, []
    for number in range(line_number - 1, max(line_number - _MAX_DISTANCE, 0), -1):
        end = offsets[number] - 1
        line = document.text[max(offsets[number - 1], end - _MAX_BYTES) : end].decode(errors="ignore")
        if line and not line.isspace():
            found.append(line[-MAX_CHARACTERS:])
            if len(found) == count:
                break
    return found[::-1]


def lines_after(document: Document, line_number: int, count: int) -> list[str]:
    """Up to `count` non-blank lines below, each cut to its first 200 characters."""
    offsets, found = document.line_offsets.data, []
    for number in range(line_number + 1, min(line_number + _MAX_DISTANCE, len(offsets))):
        start = offsets[number - 1]
        line = document.text[start : min(offsets[number] - 1, start + _MAX_BYTES)].decode(errors="ignore")
        if line and not line.isspace():
            found.append(line[:MAX_CHARACTERS])
            if len(found) == count:
                break
    return found
