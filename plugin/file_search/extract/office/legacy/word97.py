"""Every paragraph of a .doc, with the look of its characters. The layouts are those of [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from olefile import OleFileIO

from file_search.extract.office.legacy.conversion import Original
from file_search.extract.office.spans import PLAIN, POSITIONS, Look, Spans

# Where the file's header gives the place of each table.
_RUN_PAGES, _FONTS, _PIECES = 0xFA, 0x112, 0x1A2
_PAGE_BYTES = 512
_DELETED, _STRUCK, _HIDDEN, _POSITION, _FONT, _SYMBOL = 0x0800, 0x0837, 0x083C, 0x2A48, 0x4A4F, 0x6A09
_HALF_POINTS = 0x4A43
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_CONTROL = re.compile(r"([\x00-\x08\x0b-\x1f])")
_PARAGRAPH_ENDS = "\r\x07\x0c\x0e"
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13\x14\x15"
_CHARACTERS = {"\x0b": " ", "\x1e": "-"}


def paragraphs(file: OleFileIO) -> Iterator[Original]:
    """The body, then footnotes, headers, comments, endnotes and text boxes."""
    spans, whole, visible = Spans(), "", ""
    codes: list[str | None] = []  # For each open field, its code so far, or None once its result has begun.
    for run, look, symbol in _runs(file):
        for piece in filter(None, _CONTROL.split(run)):
            if piece in _PARAGRAPH_ENDS:
                if whole.strip():
                    yield Original(spans.text, (whole, visible))
                spans, whole, visible = Spans(), "", ""
            elif piece == _FIELD_START:
                codes.append("")
            elif piece in (_FIELD_RESULT, _FIELD_END):
                spans.add_field(codes.pop() or "" if codes else "")
                codes += [None] * (piece == _FIELD_RESULT)
            elif codes and codes[-1] is not None:
                codes[-1] += piece
            elif not any(codes) and (piece >= " " or piece[0] == "\t" or piece in _CHARACTERS):
                text = symbol * len(piece) or _CHARACTERS.get(piece, piece)
                spans.add(text, look)
                whole, visible = whole + text, visible + text * (not look.is_hidden and not look.is_deleted)


def _runs(file: OleFileIO) -> Iterator[tuple[str, Look, str]]:
    """Stretches of text in reading order, each with its look and the symbol that it stands for, if any."""
    main = file.openstream("WordDocument").read()
    tables = file.openstream("1Table" if main[11] & 2 else "0Table").read()

    def table(entry: int) -> bytes:
        start, size = struct.unpack_from("<II", main, entry)
        return bytes(tables[start : start + size])

    fonts = _font_names(table(_FONTS))
    formats = sorted(_formats(main, table(_RUN_PAGES)))
    starts = [start for start, _ in formats]
    for start, end, encoding in _pieces(table(_PIECES)):
        first = bisect_right(starts, start)
        edges = [start, *starts[first : bisect_right(starts, end - 1)], end]
        for position, (begin, stop) in enumerate(pairwise(edges), first - 1):
            look, symbol = _look(formats[position][1] if position >= 0 else b"", fonts)
            yield main[begin:stop].decode(encoding, "replace"), look, symbol


def _pieces(table: bytes) -> Iterator[tuple[int, int, str]]:
    """Where each piece of the text lies in the main stream, and its encoding."""
    position = 0
    while table[position] == 1:  # Formatting that a quick save left.
        position += 3 + struct.unpack_from("<H", table, position + 1)[0]
    count = (struct.unpack_from("<I", table, position + 1)[0] - 4) // 12
    edges = struct.unpack_from(f"<{count + 1}I", table, position + 5)
    for index, (first, end) in enumerate(pairwise(edges)):
        (place,) = struct.unpack_from("<2xI", table, position + 9 + 4 * count + 8 * index)
        if place & 1 << 30:
            start = (place ^ 1 << 30) // 2
            yield start, start + end - first, "cp1252"
        else:
            yield place, place + 2 * (end - first), "utf-16-le"


def _formats(main: bytes, table: bytes) -> Iterator[tuple[int, bytes]]:
    """Where each run starts in the main stream, and its formatting."""
    count = (len(table) - 4) // 8
    for number in struct.unpack_from(f"<{count}I", table, 4 * count + 4) if count > 0 else ():
        page = main[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]
        runs = page[-1]
        for index, start in enumerate(struct.unpack_from(f"<{runs}I", page)):
            at = 2 * page[4 * runs + 4 + index]
            yield start, page[at + 1 : at + 1 + page[at]] if at else b""


def _font_names(table: bytes) -> dict[int, str]:
    names, position = [], 4
    while position < len(table):
        end = position + 1 + table[position]
        names.append(table[position + 40 : end].decode("utf-16-le", "replace").partition("\0")[0])
        position = end
    return dict(enumerate(names))


def _look(formatting: bytes, fonts: dict[int, str]) -> tuple[Look, str]:
    settings, position = {}, 0
    while position + 2 < len(formatting):
        code = int.from_bytes(formatting[position : position + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or formatting[position + 2] + 1
        settings[code] = int.from_bytes(formatting[position + 2 : position + 2 + size], "little")
        position += 2 + size
    if not settings:
        return PLAIN, ""
    symbol, font = divmod(settings[_SYMBOL], 1 << 16) if _SYMBOL in settings else (0, settings.get(_FONT, -1))
    look = Look(
        fonts.get(font, ""),
        POSITIONS.get(settings.get(_POSITION, 0), "baseline"),
        is_struck=bool(settings.get(_STRUCK, 0) & 1),
        is_hidden=bool(settings.get(_HIDDEN, 0) & 1),
        is_deleted=bool(settings.get(_DELETED, 0) & 1),
        points=settings.get(_HALF_POINTS, 0) / 2 or None,
    )
    return look, chr(symbol) if symbol else ""
