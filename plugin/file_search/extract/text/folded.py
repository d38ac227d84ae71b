"""Calendars, contact cards and LDIF, whose long lines are folded anywhere, even inside a word.

A folded line is a record. A word that a fold broke is whole on the line where it starts.
"""

import base64
import quopri
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.escapes import blank, padded, with_readable
from file_search.text.markers import FILLER

_ESCAPE = re.compile(r"\\([nN,;\\])")
_QUOTED_PRINTABLE = re.compile(r"[^:]{0,200}QUOTED-PRINTABLE", re.I)
_CHARSET = re.compile(r"[^:]{0,200}CHARSET=([\w-]{1,30})", re.I)
_ENCODED_BYTES = re.compile(r"(?:=[0-9A-Fa-f]{2})++")
_BINARY = re.compile(r"[^:]{0,200}(?:ENCODING=B[^:]{0,200}:|:data:[^,]{0,80};base64,)", re.I)
_LDIF_BASE64 = re.compile(r"([\w;-]{1,80}:: )([\w+/=]++)")


def read(data: bytes, options: ExtractOptions) -> Document:
    lines = data.decode().split("\n")[:-1]
    spans = list(_logical_lines(lines))
    readable = "".join(f"{line}\n" for start, end in spans for line in _unfold(lines[start:end]))
    records = tuple((start + 1, end) for start, end in spans if end - start > 1)
    return replace(with_readable(data, readable), records=records)


def _logical_lines(lines: list[str]) -> Iterator[tuple[int, int]]:
    start = 0
    for position in range(1, len(lines)):
        soft_break = lines[position - 1].endswith("=") and _QUOTED_PRINTABLE.match(lines[start])
        if not soft_break and not lines[position].startswith((" ", "\t")):
            yield start, position
            start = position
    yield start, len(lines)


def _unfold(lines: list[str]) -> list[str]:
    """The readable form of the lines that make one logical line."""
    # Old cards fold by ending a line with "=", and all else by starting the next with a space.
    soft = bool(_QUOTED_PRINTABLE.match(lines[0]))
    indents = [0, *(int(not (soft and line.endswith("="))) for line in lines[:-1])]
    pieces = [line[indent:] for line, indent in zip(lines, indents, strict=True)]
    if soft:
        pieces = [piece.removesuffix("=") for piece in pieces]
    whole = _decode("".join(pieces), soft)
    pieces = [whole[start:end] for start, end in pairwise(accumulate(map(len, pieces), initial=0))]
    word_start = 0
    endings: list[list[str]] = [[] for _ in pieces]
    for position, piece in enumerate(pieces[1:], 1):
        ending, space, _ = piece.partition(" ")
        endings[word_start].append(ending.replace(FILLER, ""))
        pieces[position] = blank(ending) + piece[len(ending) :]
        if space:
            word_start = position
    return [
        (FILLER * indent + piece + "".join(ending)).ljust(len(line), FILLER)
        for line, indent, piece, ending in zip(lines, indents, pieces, endings, strict=True)
    ]


def _decode(line: str, quoted_printable: bool) -> str:
    """`line` without its escapes, at the same length."""
    if binary := _BINARY.match(line):
        return binary[0] + blank(line[binary.end() :])
    try:
        if value := _LDIF_BASE64.fullmatch(line):
            return value[1] + padded(base64.b64decode(value[2]).decode(), value[2])
        if quoted_printable:
            charset = label[1] if (label := _CHARSET.match(line)) else "utf-8"
            name, colon, text = line.partition(":")
            line = (
                name
                + colon
                + _ENCODED_BYTES.sub(
                    lambda run: padded(
                        quopri.decodestring(run[0].encode()).decode(charset, "replace"), run[0]
                    ),
                    text,
                )
            )
    except (LookupError, ValueError):
        return line
    return _ESCAPE.sub(lambda escape: padded(" " if escape[1] in "nN" else escape[1], escape[0]), line)
