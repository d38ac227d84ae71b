"""Arabic and Hebrew lines in the order that they are read.

A PDF holds glyphs in visual order. PDFium's guess at the logical one depends on the program that wrote the
file, and leaves many words backwards, so these lines are rebuilt from where each glyph stands.
"""

import ctypes
import re
import unicodedata
from dataclasses import dataclass

from file_search.extract.pdf.pdfium import Handle, c

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc]")
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": "s", "ES": "s"}
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[LN])?|N(?:s?N)*|.")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?|.")


@dataclass
class _Glyph:
    text: str
    left: float
    right: float
    word: int = 0
    """PDFium knows which glyphs make a word, although not where the spaces between them stand."""

    @property
    def direction(self) -> str:
        return _CLASSES.get(unicodedata.bidirectional(self.text[0]), " ")


def logical_text(page_text: Handle, first: int, last: int) -> str:
    glyphs = _spaced(_glyphs(page_text, first, last))
    directions = "".join(glyph.direction for glyph in glyphs)
    if directions.count("R") >= directions.count("L"):
        text = _backwards(glyphs, directions)
    else:
        runs = _RIGHT_TO_LEFT_RUN.finditer(directions)
        text = "".join(_backwards(glyphs[run.start() : run.end()], run[0]) for run in runs)
    return " ".join(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())


def _backwards(glyphs: list[_Glyph], directions: str) -> str:
    """From right to left, but for numbers and Latin words."""
    runs = list(_LEFT_TO_RIGHT_RUN.finditer(directions))
    return "".join(glyph.text for run in reversed(runs) for glyph in glyphs[run.start() : run.end()])


def _glyphs(page_text: Handle, first: int, last: int) -> list[_Glyph]:
    """From left to right. One glyph may stand for several letters, and carries its vowel marks."""
    glyphs: list[_Glyph] = []
    box, x, y = c.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    origin, word = None, 0
    for index in range(first, last + 1):
        character = chr(min(c.FPDFText_GetUnicode(page_text, index), 0x10FFFF))
        if character.isspace():
            origin, word = None, word + 1
        if character.isspace() or c.FPDFText_HasUnicodeMapError(page_text, index):
            continue
        c.FPDFText_GetCharOrigin(page_text, index, x, y)
        c.FPDFText_GetLooseCharBox(page_text, index, box)
        if origin != (x.value, y.value):
            glyphs.append(_Glyph(character, box.left, box.right, word))
        elif box.left == glyphs[-1].left and RIGHT_TO_LEFT.search(glyphs[-1].text + character):
            glyphs[-1].text = character + glyphs[-1].text  # PDFium turns the letters of a ligature round.
        else:
            glyphs[-1].text += character
            glyphs[-1].left, glyphs[-1].right = (
                min(glyphs[-1].left, box.left),
                max(glyphs[-1].right, box.right),
            )
        origin = (x.value, y.value)
    letters = [glyph for glyph in glyphs if not all(map(unicodedata.combining, glyph.text))]
    for mark in glyphs:
        if letters and all(map(unicodedata.combining, mark.text)):
            middle = mark.left + mark.right
            min(letters, key=lambda letter: abs(letter.left + letter.right - middle)).text += mark.text
    return sorted(letters, key=lambda glyph: (glyph.left + glyph.right, glyph.direction != "R"))


def _spaced(glyphs: list[_Glyph]) -> list[_Glyph]:
    spaced = glyphs[:1]
    for glyph in glyphs[1:]:
        if glyph.word != spaced[-1].word:
            spaced.append(_Glyph(" ", 0, 0))
        spaced.append(glyph)
    return spaced
