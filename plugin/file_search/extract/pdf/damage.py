"""Finds the pages that lost content to damage. PDFium shows what it can of them, and says nothing.

Nearly all that a page holds is in compressed streams, which carry a checksum.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from file_search.extract.model.options import ExtractOptions

_STREAM = re.compile(rb"stream(?:\r\n|\n|\r)")
_OBJECT = re.compile(rb"(\d{1,9})\s{1,9}\d{1,5}\s{1,9}\Z")
_ONLY_FLATE = re.compile(rb"/Filter\s{0,9}\[?\s{0,9}/Fl")
# Pictures, embedded files and colour profiles. A font does count: PDFium drops text whose glyphs are gone.
_HOLDS_NO_TEXT = re.compile(rb"/(?:Image|EmbeddedFile|Alternate)\b")
_BLANKED = bytes(128)
_CHUNK_BYTES = 1 << 14
_CHECKSUM_BYTES = 4


def damaged_pages(data: bytes, options: ExtractOptions) -> list[int] | None:
    """None if the file is sound. Empty if the damage is in nothing that we can tie to a page."""
    broken = set(_broken_objects(data, options.limits.max_expanded_bytes))
    if not broken:
        return None
    from file_search.extract.pdf.fallback import pages_using

    with suppress(Exception):  # pypdf raises anything on a damaged file, which is reported in any case.
        return pages_using(io.BytesIO(data), broken)
    return []


def _broken_objects(data: bytes, budget: int) -> Iterator[int]:
    """Their numbers, with 0 for a stretch that was wiped out, number and all."""
    position = 0
    while opening := _STREAM.search(data, position):
        if data.endswith(b"end", 0, opening.start()):
            position = opening.end()
            yield 0
            continue
        before = data[position : opening.start()]
        if _BLANKED in before and b"/Sig" not in before:
            yield 0
        head, _, dictionary = before.rpartition(b"obj")
        end = data.find(b"endstream", opening.end())
        end = len(data) if end < 0 else end
        position = end + len(b"endstream")
        if budget > 0 and _ONLY_FLATE.search(dictionary) and not _HOLDS_NO_TEXT.search(dictionary):
            size = _inflated_size(data[opening.end() : end], budget)
            if size is None:
                number = _OBJECT.search(head[-40:])
                yield int(number[1]) if number else 0
            budget -= size or 0


def _inflated_size(stream: bytes, budget: int) -> int | None:
    """None if the stream is damaged. A missing checksum or last block is common, and no loss."""
    if not stream.strip():
        return 0
    if len(stream) < 2 or int.from_bytes(stream[:2]) % 31:
        return None
    inflater, size, checksum = zlib.decompressobj(-zlib.MAX_WBITS), 0, 1
    flushed = stream.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")
    body = stream.rstrip(b"\r\n") if flushed else stream
    try:
        for start in range(2, len(body), _CHUNK_BYTES):
            chunk = inflater.decompress(body[start : start + _CHUNK_BYTES])
            size, checksum = size + len(chunk), zlib.adler32(chunk, checksum)
            if size > budget:
                return size
    except zlib.error:
        return None
    given = inflater.unused_data
    is_sound = given.startswith(checksum.to_bytes(_CHECKSUM_BYTES)) or not given.strip(b"\r\n \0")
    return size if flushed or (inflater.eof and is_sound) else None
