"""Fonts whose characters are not what they seem: signs, missing glyphs, and letters mapped at random."""

import ctypes
import re
from collections.abc import Sequence

from file_search.extract.layout.shapes import Line
from file_search.extract.pdf.characters import UNKNOWN, Characters, Edits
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
