"""How a run of a .doc looks, from its own formatting and its styles. The layouts are those of [MS-DOC]."""

import struct
from collections.abc import Iterator
from functools import cache

from file_search.extract.model.hidden import Colour
from file_search.extract.office.ancestry import ancestry
from file_search.extract.office.spans import POSITIONS, Look

_DELETED, _STRUCK, _HIDDEN, _POSITION, _FONT, _SYMBOL = 0x0800, 0x0837, 0x083C, 0x2A48, 0x4A4F, 0x6A09
_HALF_POINTS, _RUN_STYLE, _COLOUR, _COLOUR_NUMBER, _WHITE_NUMBER = 0x4A43, 0x4A30, 0x6870, 0x2A42, 8
_BEHIND = (0x2A0C, 0x4866, 0xCA71, 0x442D, 0xC64D, 0x2416)
"""A highlight, the shading of a run or of a paragraph in its two forms, and being in a table."""
_NO_SHADING = int.from_bytes(b"\x0a\0\0\0\xff\0\0\0\xff", "little")
_AS_STYLE, _UNLIKE_STYLE = 0x80, 0x81
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_OF_PARAGRAPHS, _OF_RUNS = 1, 2


class Styles:
    """`page` is the colour behind the text, if that is known."""

    def __init__(self, styles: bytes, fonts: bytes, page: Colour | None) -> None:
        self._parents: dict[int, int] = {}
        self._settings: dict[int, dict[int, int]] = {}
        for number, parent, settings in _styles(styles):
            self._parents[number], self._settings[number] = parent, settings
        self._fonts = dict(enumerate(_font_names(fonts)))
        self._page = page
        self.look = cache(self._look)

    def _look(self, of_run: bytes, of_paragraph: bytes) -> tuple[Look, str]:
        """With the symbol that the run stands for, if any. A paragraph's formatting opens with its style."""
        own = _settings(of_run)
        settings = self._inherited(int.from_bytes(of_paragraph[:2], "little")) | _settings(of_paragraph[2:])
        for layer in (self._inherited(own.get(_RUN_STYLE, -1)), own):
            for code, value in layer.items():
                is_relative = code in (_STRUCK, _HIDDEN) and value in (_AS_STYLE, _UNLIKE_STYLE)
                settings[code] = value ^ settings.get(code, 0) if is_relative else value
        symbol, font = divmod(settings.get(_SYMBOL, 0), 1 << 16)
        is_shaded = any(settings.get(code, 0) not in (0, _NO_SHADING) for code in _BEHIND)
        look = Look(
            self._fonts.get(font if symbol else settings.get(_FONT, -1), ""),
            POSITIONS.get(settings.get(_POSITION, 0), "baseline"),
            is_struck=bool(settings.get(_STRUCK, 0) & 1),
            is_hidden=bool(settings.get(_HIDDEN, 0) & 1),
            is_deleted=bool(settings.get(_DELETED, 0) & 1),
            points=settings.get(_HALF_POINTS, 0) / 2 or None,
            colour=_colour(settings),
            background=None if is_shaded else self._page,
        )
        return look, chr(symbol) if symbol else ""

    def _inherited(self, style: int) -> dict[int, int]:
        settings: dict[int, int] = {}
        for one in ancestry(style, self._parents):
            settings = self._settings[one] | settings
        return settings


def _styles(table: bytes) -> Iterator[tuple[int, int, dict[int, int]]]:
    """Each style's number, parent and settings."""
    if not table:
        return
    position, count, name_at = struct.unpack_from("<3H", table)
    position += 2
    for number in range(count):
        style, position = _sized(table, position)
        parent, kind = divmod(int.from_bytes(style[2:4], "little"), 16)
        if kind in (_OF_PARAGRAPHS, _OF_RUNS):
            at, settings = name_at + 4 + 2 * struct.unpack_from("<H", style, name_at)[0], {}
            if kind == _OF_PARAGRAPHS:
                of_paragraph, at = _sized(style, at)
                settings = _settings(of_paragraph[2:])
            yield number, parent, settings | _settings(_sized(style, at)[0])


def _sized(data: bytes, position: int) -> tuple[bytes, int]:
    """The bytes that follow their size, and where the next start."""
    size = int.from_bytes(data[position : position + 2], "little")
    return data[position + 2 : position + 2 + size], position + 2 + size + size % 2


def _font_names(table: bytes) -> Iterator[str]:
    position = 4
    while position < len(table):
        end = position + 1 + table[position]
        yield table[position + 40 : end].decode("utf-16-le", "replace").partition("\0")[0]
        position = end


def _settings(formatting: bytes) -> dict[int, int]:
    settings, position = {}, 0
    while position + 2 < len(formatting):
        code = int.from_bytes(formatting[position : position + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or formatting[position + 2] + 1
        value = int.from_bytes(formatting[position + 2 : position + 2 + size], "little")
        if code == _COLOUR_NUMBER:  # The older form, which the newer one follows if there are both.
            code, value = _COLOUR, 0xFFFFFF if value == _WHITE_NUMBER else 0
        settings[code] = value
        position += 2 + size
    return settings


def _colour(settings: dict[int, int]) -> Colour | None:
    *colour, is_automatic = settings.get(_COLOUR, 0xFF << 24).to_bytes(4, "little")
    return None if is_automatic else tuple(colour)
