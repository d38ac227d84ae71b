"""Fonts whose characters are not what they seem: signs, missing glyphs, ligatures and shuffled letters."""

import ctypes
import re
from collections.abc import Callable, Sequence

from file_search.extract.layout.shapes import Box, Line
from file_search.extract.pdf.characters import LIGATURES, LINE_END_HYPHEN, UNKNOWN, Characters, Edits
from file_search.extract.pdf.graphics import Graphics, bounds
from file_search.extract.pdf.pdfium import Handle, address_of, c, utf16

_SIGN_FONT = re.compile(r"(?:[a-z]{6}\+)?(?:(symbol)(?:mt)?(?:$|[-,])|(w[ie][nb]g?dings)[- ]?([23]?))")
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_PRIVATE_WORD = re.compile(r"([\ue000-\uf8ff])(?!\1\1)[\ue000-\uf8ff]{2}")
"""An icon stands alone, or is repeated as the stars of a rating are."""
_SAMPLE_CHARACTERS = 800
_SHORTEST_GARBLED = 6
_PRIVATE_AREA = 0xF000
# These letters are about two thirds of English or French, and a third of a text whose letters are shuffled.
_COMMON_LETTERS = b"etaoinsr"
_COMMON_SHARE = 0.38
_NOT_LOWER_CASE = bytes(set(range(256)) - set(b"abcdefghijklmnopqrstuvwxyz"))
# Where TeX's two encodings keep them, and what Calibri's glyph numbers pass for.
_TEX = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"}
_TEX |= {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft"}
_SUSPECT = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f{''.join(_CALIBRI)}{UNKNOWN}{LINE_END_HYPHEN}]")
_LETTERS_BEFORE = re.compile(r"[^\W\d]{0,12}$")
_LETTERS_AFTER = re.compile(r"[^\W\d]{0,12}")
# In heights of the type, on either side of the glyph: enough for its word.
_CONTEXT = 8


def keep_missing_glyphs(graphics: Graphics) -> None:
    """PDFium drops text that takes no room, as glyphs do that the host lacks. So they get a stroke."""
    width = ctypes.c_float()
    for font in graphics.fonts:
        if c.FPDFFont_GetIsEmbedded(font):
            continue
        is_chinese = c.FPDFFont_GetGlyphWidth(font, ord("中"), 1, width) and width.value > 0.9
        for item in graphics.texts_in(font) if is_chinese or _sign_family(font) else ():
            if bounds(item).width < 0.01:
                mode = c.FPDFTextObj_GetTextRenderMode(item)
                c.FPDFPageObj_SetStrokeWidth(item, 1)
                c.FPDFTextObj_SetTextRenderMode(item, c.FPDF_TEXTRENDERMODE_STROKE)
                c.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)  # This has it measured again.
                c.FPDFTextObj_SetTextRenderMode(item, mode)


def signs(characters: Characters, graphics: Graphics) -> Edits:
    """What Symbol and the dingbat fonts draw: `m` is µ, and `þ` a ticked box."""
    for font in graphics.fonts:
        if not (family := _sign_family(font)):
            continue
        from file_search.extract.office.symbols import as_drawn

        items = graphics.texts_in(font)
        used = {code for item in items for code in utf16(c.FPDFTextObj_GetText, item, characters.handle)}
        for code in used - set(" \r\n"):
            # Beyond ASCII, a character such as ± is already the sign, and no longer its code.
            is_named = family == "symbol" and not (code.isascii() or ord(code) >= _PRIVATE_AREA)
            if is_named or (sign := as_drawn(code, family)) == code:
                continue
            for match in re.finditer(re.escape(code), characters.text):
                item = c.FPDFText_GetTextObject(characters.handle, characters.index(match.start()))
                if item and address_of(c.FPDFTextObj_GetFont(item)) == address_of(font):
                    # A dingbat that says nothing is a bullet.
                    yield match.start(), "•" if sign == UNKNOWN and family != "symbol" else sign


def _sign_family(font: Handle) -> str | None:
    name = ctypes.create_string_buffer(128)
    c.FPDFFont_GetBaseFontName(font, name, len(name))
    match = _SIGN_FONT.match(name.value.decode("latin-1").lower())
    return match and " ".join(filter(None, match.groups()))


def is_garbled(characters: Characters) -> bool:
    """Whether most of the text is in fonts that do not say which letters their glyphs are, or lie."""
    text, handle = characters.text, characters.handle
    if (count := c.FPDFText_CountChars(handle)) < 20:
        return False
    unmapped = sum(c.FPDFText_HasUnicodeMapError(handle, count * step // 8) == 1 for step in range(8))
    if unmapped >= 5 and not _has_words(text):
        return True
    sample = text[:: len(text) // _SAMPLE_CHARACTERS + 1]
    return len(_UNMAPPED.findall(sample)) > max(len(sample) / 2, 10) or _looks_shuffled(sample)


def garbled_lines(characters: Characters, lines: Sequence[Line]) -> list[Line]:
    """On a sound page, the lines in a font that names no letters or private ones, such as a heading's."""

    def is_unmapped(offset: int) -> bool:
        return bool(c.FPDFText_HasUnicodeMapError(characters.handle, characters.index(offset)) == 1)

    long = (line for line in lines if line.end - line.start >= _SHORTEST_GARBLED)
    found = [
        line
        for line in long
        if is_unmapped(line.start) and is_unmapped(line.start + 1) and is_unmapped(line.end - 1)
    ]
    if found and _has_words(" ".join(line.text for line in found)):
        found = []
    if _PRIVATE_WORD.search(characters.text):
        found += (line for line in lines if line not in found and _PRIVATE_WORD.search(line.text))
    return found


def _has_words(text: str) -> bool:
    """For a glyph with no letter PDFium gives its code, which in many simple fonts is right after all."""
    words = text.split()
    return sum(word.isalpha() and word[1:].islower() for word in words) > len(words) / 4


def _looks_shuffled(text: str) -> bool:
    """Whether the letters are in no language's proportions."""
    letters = text.encode("ascii", "ignore").lower().translate(None, _NOT_LOWER_CASE)
    if len(letters) < max(80, 0.4 * len(text)) or len(set(letters)) < 15:
        return False
    return len(letters.translate(None, _COMMON_LETTERS)) > (1 - _COMMON_SHARE) * len(letters)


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
