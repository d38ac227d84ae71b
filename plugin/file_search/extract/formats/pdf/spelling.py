"""Words as they are seen, where the page draws them otherwise than they are typed.

Each repair gives the offsets of characters and what to put in their place.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from file_search.extract.formats.layout.pieces import RAISED
from file_search.extract.formats.layout.shapes import Box, median
from file_search.extract.formats.pdf.characters import GONE, LINE_END_HYPHEN, Characters
from file_search.extract.formats.pdf.pdfium import c

Edits: TypeAlias = Iterator[tuple[int, str]]

UNKNOWN = "\ufffd"

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
# Where TeX's two encodings keep them. Its bitmap fonts do not name their glyphs.
_TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_NO_LETTER = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f{LINE_END_HYPHEN}]")
_SPACED = re.compile(r" [^\W\d] [^\W\d](?: \S(?!\S))++")
_INITIAL = re.compile(r"\n[A-ZÀ-Ý] \w")
_SCRIPTED = re.compile(r"[-+−–(]{0,2}\d[\d,()]*")


def repair(characters: Characters) -> None:
    for find in (_unnamed_glyphs, _accents, _spaced_letters, _initials):
        characters.edit(dict(find(characters)))


def _unnamed_glyphs(characters: Characters) -> Edits:
    """Glyphs inside a word whose font gives them no letter: ligatures, nearly always."""
    text = characters.text
    for match in _NO_LETTER.finditer(text):
        at, index = match.start(), characters.index(match.start())
        if not (text[at - 1 : at].islower() or text[at + 1 : at + 2].islower()):
            continue
        if match[0] in _TEX_LIGATURES and c.FPDFText_HasUnicodeMapError(characters.handle, index):
            yield at, _TEX_LIGATURES[match[0]]
        elif not c.FPDFText_IsHyphen(characters.handle, index) and _has_ink(characters, at):
            yield at, UNKNOWN


def _has_ink(characters: Characters, offset: int) -> bool:
    return any(top - bottom > 1 for _, bottom, _, top in characters.ink(offset, offset + 1))


def _accents(characters: Characters) -> Edits:
    """An accent drawn as a glyph of its own, over the letter before or after it."""
    text = characters.text
    for match in _ACCENT.finditer(text):
        at, accent = match.start(), characters.cell(match.start())
        centre = (accent.left + accent.right) / 2
        for letter_at in (at + 1, at - 1, at + 2, at - 2):
            letter = text[letter_at : letter_at + 1]
            if not letter.isalpha() or not (box := characters.cell(letter_at)).left < centre < box.right:
                continue
            whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[match[0]])
            if len(whole) == 1 and box.touches(accent):
                yield from ((letter_at, whole), (at, GONE))
                yield from _false_spaces(characters, min(at, letter_at), max(at, letter_at), letter_at)
                break


def _false_spaces(characters: Characters, first: int, last: int, letter_at: int) -> Edits:
    """The step to an accent and back can pass for a space."""
    text, letter = characters.text, characters.cell(letter_at)
    for space, beyond in ((first - 1, first - 2), (last + 1, last + 2)):
        is_space = 0 <= beyond < len(text) and text[space] == " "
        if is_space and characters.cell(beyond).touches(letter, 0.1 * letter.height):
            yield space, GONE
    if last - first == 2 and text[first + 1] == " ":
        yield first + 1, GONE


def _spaced_letters(characters: Characters) -> Edits:
    """`P A Y M E N T  T E R M S`. The letters of a word are evenly spaced, and words stand further apart."""
    # Padded, so that a match starts at the offset of its first letter.
    for match in _SPACED.finditer(" " + characters.text.replace("\n", " ")):
        offsets = range(match.start(), match.end() - 1, 2)
        letters = match[0][1::2]
        boxes = [characters.cell(offset) for offset in offsets]
        gaps = [(other.left - one.right) / max(one.height, 1) for one, other in pairwise(boxes)]
        usual = median(gaps)
        inferred = [characters.is_inferred(offset + 1) for offset in offsets[:-1]]
        # Typed spaces part the letters of a title, but also those of a list or a formula.
        is_typed = not any(inferred)
        is_title = len(letters) > 5 and letters.isupper() and list(letters) != sorted(letters)
        is_word = (
            is_title if is_typed else len(letters) > 3 and sum(map(str.isalpha, letters)) > 0.7 * len(letters)
        )
        for offset, gap, is_inferred in zip(offsets, gaps, inferred, strict=False):
            if is_word and 0 < usual < 0.6 and gap < usual + 0.12 and (is_inferred or is_typed):
                yield offset + 1, GONE


def _initials(characters: Characters) -> Edits:
    """A large first letter, set off from the rest of its word."""
    for match in _INITIAL.finditer("\n" + characters.text):
        initial, rest = characters.cell(match.start()), characters.cell(match.start() + 2)
        is_close = rest.left - initial.right < 0.5 * rest.height
        if is_close and initial.height > 1.5 * rest.height and characters.is_inferred(match.start() + 1):
            yield match.start() + 1, GONE


def superscripts(characters: Characters, start: int, end: int) -> Edits:
    """Raised figures within one line: 10⁶ is not 106, and a footnote's mark is no part of an amount."""
    text = characters.text
    for match in _SCRIPTED.finditer(text, start, end):
        before = len(text[start : match.start()].rstrip(f" {GONE}")) + start - 1
        after = end - len(text[match.end() : end].lstrip(f" {GONE}"))
        near = [at for at in (before, *range(*match.span()), after) if start <= at < end]
        cells = {at: characters.cell(at) for at in near}
        heights = {at: characters.origin(at)[1] for at in near}
        for at in range(*match.span()):
            lower = (
                one
                for one in near[:40]
                if 0.2 < (heights[at] - heights[one]) / max(cells[one].height, 1) < 0.7
            )
            if ord(text[at]) in RAISED and any(_is_script(cells[at], cells[one]) for one in lower):
                yield at, text[at].translate(RAISED)


def _is_script(raised: Box, base: Box) -> bool:
    """Cells of a table may stand at several heights, but not so close."""
    return raised.height <= 1.02 * base.height and raised.touches(
        base, (1 if raised.height > 0.9 * base.height else 3) * base.height
    )
