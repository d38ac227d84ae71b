"""Every paragraph of a .doc, with the look of its characters. The layouts are those of [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from olefile import OleFileIO

from file_search.extract.model.hidden import WHITE
from file_search.extract.office.legacy.conversion import Original
from file_search.extract.office.legacy.shapes import is_painted
from file_search.extract.office.legacy.word97_styles import Styles
from file_search.extract.office.spans import Look, Spans

# Where the file's header gives the place of each table.
_STYLES, _RUN_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES, _DRAWINGS = 0xA2, 0xFA, 0x102, 0x112, 0x1A2, 0x22A
_FLOATING_SHAPES = (0x1DA, 0x1E2)
_PAGE_BYTES, _PARAGRAPH_ENTRY_BYTES = 512, 13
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

    is_bare = not any(map(table, _FLOATING_SHAPES)) and not is_painted(table(_DRAWINGS))
    styles = Styles(table(_STYLES), table(_FONTS), WHITE if is_bare else None)
    of_runs = dict(_formats(main, table(_RUN_PAGES), are_paragraphs=False))
    of_paragraphs = dict(_formats(main, table(_PARAGRAPH_PAGES), are_paragraphs=True))
    starts = sorted({0, *of_runs, *of_paragraphs})
    formats = [(b"", b"")]
    for start in starts:
        formats.append((of_runs.get(start, formats[-1][0]), of_paragraphs.get(start, formats[-1][1])))
    waiting: list[tuple[str, bytes]] = []
    for start, end, encoding in _pieces(table(_PIECES)):
        first = bisect_right(starts, start)
        edges = [start, *starts[first : bisect_right(starts, end - 1)], end]
        for position, (begin, stop) in enumerate(pairwise(edges), first):
            of_run, of_paragraph = formats[position]
            waiting.append((text := main[begin:stop].decode(encoding, "replace"), of_run))
            if text[-1:] in _PARAGRAPH_ENDS:  # A paragraph has the formatting of its mark.
                yield from ((text, *styles.look(own, of_paragraph)) for text, own in waiting)
                waiting.clear()
    yield from ((text, *styles.look(own, b"")) for text, own in waiting)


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


def _formats(main: bytes, table: bytes, *, are_paragraphs: bool) -> Iterator[tuple[int, bytes]]:
    """Where each run or paragraph starts in the main stream, and its formatting."""
    count = (len(table) - 4) // 8
    for number in struct.unpack_from(f"<{count}I", table, 4 * count + 4) if count > 0 else ():
        page = main[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]
        entries = page[-1]
        for index, start in enumerate(struct.unpack_from(f"<{entries}I", page)):
            at = 2 * page[4 * entries + 4 + index * (_PARAGRAPH_ENTRY_BYTES if are_paragraphs else 1)]
            size = page[at]
            if are_paragraphs:  # Their size is in words, and follows a 0 if it is even.
                at, size = (at, 2 * size - 1) if size else (at + 1, 2 * page[at + 1])
            yield start, page[at + 1 : at + 1 + size] if at > 1 else b""
