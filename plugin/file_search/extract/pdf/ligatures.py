"""Glyphs inside a word whose font does not say what letters they are: ligatures, nearly always."""

import re
from collections.abc import Callable

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.characters import LIGATURES, LINE_END_HYPHEN, UNKNOWN, Characters, Edits
from file_search.extract.pdf.pdfium import c

# Where TeX's two encodings keep them, and what Calibri's glyph numbers pass for.
_TEX = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"}
_TEX |= {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
_SUSPECT = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f{''.join(_CALIBRI)}{UNKNOWN}{LINE_END_HYPHEN}]")
_LETTERS_BEFORE = re.compile(r"[^\W\d]{0,12}$")
_LETTERS_AFTER = re.compile(r"[^\W\d]{0,12}")
# In heights of the type, on either side of the glyph: enough for its word.
_CONTEXT = 8


class Ligatures:
    """Those of one document. OCR is asked about each glyph once, and the answer holds wherever it recurs."""

    def __init__(self) -> None:
        self._learnt: dict[tuple[int, int], str] = {}

    def named(self, characters: Characters, look_at: Callable[[Box], str]) -> Edits:
        """`look_at` gives what OCR sees in a part of the page."""
        text = characters.text
        for match in _SUSPECT.finditer(text):
            at, glyph = match.start(), match[0]
            follows_letter, index = text[at - 1 : at].islower(), characters.index(at)
            if not (follows_letter or text[at + 1 : at + 2].islower()):
                continue
            is_unmapped = c.FPDFText_HasUnicodeMapError(characters.handle, index)
            if glyph in _CALIBRI:
                if is_unmapped or follows_letter or glyph == "Ɵ":
                    yield at, LIGATURES[_CALIBRI[glyph]]
            elif glyph in _TEX and is_unmapped:
                yield at, LIGATURES[_TEX[glyph]]
            elif not c.FPDFText_IsHyphen(characters.handle, index) and (shape := _shape(characters, at)):
                if shape not in self._learnt:
                    self._learnt[shape] = _as_seen(characters, at, look_at)
                yield at, self._learnt[shape]


def _shape(characters: Characters, offset: int) -> tuple[int, int] | None:
    """What tells a glyph from others, at any size: its proportions. None if it draws nothing."""
    cell = characters.cell(offset)
    for left, bottom, right, top in characters.ink(offset, offset + 1):
        if top - bottom > 1 and cell.width > 0:
            return round(200 * (right - left) / cell.width), round(200 * (top - bottom) / cell.width)
    return None


def _as_seen(characters: Characters, at: int, look_at: Callable[[Box], str]) -> str:
    text, cell = characters.text, characters.cell(at)
    before = _LETTERS_BEFORE.findall(text[max(at - 12, 0) : at])[0]
    after = _LETTERS_AFTER.findall(text[at + 1 : at + 13])[0]
    reach = _CONTEXT * cell.height
    seen = look_at(
        characters.on_page(Box(cell.left - reach, cell.bottom - 1, cell.right + reach, cell.top + 1))
    )
    fitting = [letters for letters in LIGATURES if f"{before}{letters}{after}" in seen]
    return LIGATURES[max(fitting, key=len)] if fitting else UNKNOWN
