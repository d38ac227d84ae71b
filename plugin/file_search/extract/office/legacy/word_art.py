"""The words of WordArt in a .doc or a .ppt, which are a setting of their shape: [MS-ODRAW] 2.3.22.1."""

import re
import struct
from collections.abc import Iterator

from file_search.extract.office.blocks import Paragraph

_SHAPE_SETTINGS = re.compile(rb"(..)\x0b\xf0....", re.DOTALL)
_WORDS, _NAME_BITS, _HAS_DATA = 0x00C0, 0x3FFF, 0x8000


def word_art(drawing: bytes | memoryview) -> Iterator[Paragraph]:
    for record in _SHAPE_SETTINGS.finditer(drawing):
        flags = int.from_bytes(record[1], "little")
        start = record.end() + 6 * (flags >> 4)  # The data of each setting that has some follows them all.
        if flags & 0xF != 3 or start > len(drawing):
            continue
        for key, size in struct.iter_unpack("<HI", drawing[record.end() : start]):
            if key & _HAS_DATA:
                if key & _NAME_BITS == _WORDS:
                    yield Paragraph(str(drawing[start : start + size], "utf-16-le", "replace").rstrip("\0"))
                start += size
