"""The settings of drawn shapes, which a .doc and a .ppt store alike. The layouts are those of [MS-ODRAW]."""

import re
import struct
from collections.abc import Iterator, Sequence

from file_search.extract.model.hidden import WHITE, Colour
from file_search.extract.office.blocks import Paragraph

PICTURE_SETTING = 0x4104
_SETTINGS_RECORD = re.compile(rb"(..)\x0b\xf0....", re.DOTALL)
_WORDS, _NAME_BITS, _HAS_DATA = 0x00C0, 0x3FFF, 0x8000
_FILL_TYPE, _FILL_COLOUR, _FILL_FLAGS = 0x0180, 0x0181, 0x01BF
_SAYS_IF_FILLED, _IS_FILLED, _IS_IN_SCHEME = 0x100000, 0x10, 0x08


def word_art(drawing: bytes | memoryview) -> Iterator[Paragraph]:
    """Its words are a setting of its shape."""
    for settings, start in _shapes(drawing):
        for key, size in settings.items():
            if key & _HAS_DATA:
                if key & _NAME_BITS == _WORDS:
                    yield Paragraph(str(drawing[start : start + size], "utf-16-le", "replace").rstrip("\0"))
                start += size


def is_painted(drawing: bytes | memoryview, scheme: Sequence[Colour] = ()) -> bool:
    """Whether any shape, such as a background, is a picture or is filled with anything but white."""
    for settings, _ in _shapes(drawing):
        *fill, flags = settings.get(_FILL_COLOUR, 0xFFFFFF).to_bytes(4, "little")
        colour = dict(enumerate(scheme)).get(fill[0]) if flags & _IS_IN_SCHEME else tuple(fill)
        is_clear = settings.get(_FILL_FLAGS, 0) & (_SAYS_IF_FILLED | _IS_FILLED) == _SAYS_IF_FILLED
        if PICTURE_SETTING in settings or (not is_clear and (colour != WHITE or settings.get(_FILL_TYPE))):
            return True
    return False


def _shapes(drawing: bytes | memoryview) -> Iterator[tuple[dict[int, int], int]]:
    """The settings of each, and their end. There follows the data of each setting that has some."""
    for record in _SETTINGS_RECORD.finditer(drawing):
        flags = int.from_bytes(record[1], "little")
        end = record.end() + 6 * (flags >> 4)
        if flags & 0xF == 3 and end <= len(drawing):
            yield dict(struct.iter_unpack("<HI", drawing[record.end() : end])), end
