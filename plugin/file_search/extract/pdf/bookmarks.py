"""A PDF's bookmarks as headings, each at the line that it points to."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator, Sequence

from file_search.extract.layout.shapes import Line
from file_search.extract.model.document import Heading
from file_search.extract.pdf.pdfium import Handle, c, utf16

_MAX_BOOKMARKS = 5_000
_MAX_LEVEL = 9


def headings(pdf: Handle, pages: Sequence[Sequence[Line]], page_starts: Sequence[int]) -> Iterator[Heading]:
    keys: dict[int, list[str]] = {}
    for bookmark, level in _walk(pdf):
        target = c.FPDFBookmark_GetDest(pdf, bookmark)
        page = c.FPDFDest_GetDestPageIndex(pdf, target) if target else -1
        title = " ".join(utf16(c.FPDFBookmark_GetTitle, bookmark).replace("\0", "").split())
        if title and 0 <= page < len(pages) and pages[page]:
            if page not in keys:
                keys[page] = [_key(line.text) for line in pages[page]]
            position = _locate(_key(title), _top(target), pages[page], keys[page])
            yield Heading(page_starts[page] + position, level, title)


def _walk(pdf: Handle) -> Iterator[tuple[Handle, int]]:
    pending = [(c.FPDFBookmark_GetFirstChild(pdf, None), 1)]
    seen: set[int] = set()
    while pending and len(seen) < _MAX_BOOKMARKS:
        bookmark, level = pending.pop()
        if bookmark and (address := ctypes.addressof(bookmark.contents)) not in seen:
            seen.add(address)
            yield bookmark, min(level, _MAX_LEVEL)
            pending.append((c.FPDFBookmark_GetNextSibling(pdf, bookmark), level))
            pending.append((c.FPDFBookmark_GetFirstChild(pdf, bookmark), level + 1))


def _top(target: Handle) -> float | None:
    has_x, has_y, has_zoom = (ctypes.c_int() for _ in range(3))
    x, y, zoom = (ctypes.c_float() for _ in range(3))
    if c.FPDFDest_GetLocationInPage(target, has_x, has_y, has_zoom, x, y, zoom) and has_y.value:
        return y.value
    view = (ctypes.c_float * 4)()
    return (
        float(view[0]) if c.FPDFDest_GetView(target, ctypes.c_ulong(), view) == c.PDFDEST_VIEW_FITH else None
    )


def _key(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFKC", text).casefold())


def _locate(title: str, top: float | None, lines: Sequence[Line], keys: Sequence[str]) -> int:
    """Of the lines that spell the title, or else of all, the first at or under `top`."""

    def rank(position: int) -> tuple[bool, bool, float]:
        key = keys[position]
        # The page may add a number before the title, or wrap it, or run on from it.
        alone = key.endswith(title) and len(key) <= len(title) + 12
        opens = title in key[: len(title) + 12] or (len(key) > 12 and title.startswith(key))
        if top is None:
            return not (alone or opens), not alone, position
        drop = top + 3 - lines[position].baseline
        return not (alone or opens), drop < 0, abs(drop)

    return min((position for position, line in enumerate(lines) if line.text), key=rank, default=0)
