"""Words as they are seen, where the page draws them otherwise than they are typed."""

import re
import unicodedata
from itertools import groupby, pairwise

from file_search.extract.layout.pieces import RAISED
from file_search.extract.layout.shapes import median
from file_search.extract.pdf.characters import GONE, Characters, Edits

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_BLANK = f" {GONE}"
_MAX_RAISED = 12
_SPACED = re.compile(r" [^\W\d] [^\W\d](?: \S(?!\S))++")
_INITIAL = re.compile(r"\n[A-ZÀ-Ý] \w")
_SCRIPTED = re.compile(r"[-+−–(]{0,2}\d[\d,()]*")


def repair(characters: Characters) -> None:
    for find in (_accents, _spaced_letters, _initials):
        characters.edit(dict(find(characters)))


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
        for _, same_height in groupby(range(*match.span()), lambda at: round(characters.origin(at)[1])):
            run = list(same_height)
            before = (
                at for at in range(run[0] - 1, max(run[0] - 4, start - 1), -1) if text[at] not in _BLANK
            )
            after = (at for at in range(run[-1] + 1, min(run[-1] + 4, end)) if text[at] not in _BLANK)
            sides = (run[0], next(before, run[0])), (run[-1], next(after, run[-1]))
            if len(run) <= _MAX_RAISED and any(_is_raised(characters, at, base) for at, base in sides):
                yield from ((at, text[at].translate(RAISED)) for at in run)


def _is_raised(characters: Characters, at: int, base_at: int) -> bool:
    """Cells of a table may stand at several heights, but not so close. Nor is a subscript a base."""
    rise = characters.origin(at)[1] - characters.origin(base_at)[1]
    if rise < 1:
        return False
    raised, base = characters.cell(at), characters.cell(base_at)
    reach = base.height * (0.15 if raised.height > 0.9 * base.height else 0.7)
    return (
        0.17 * base.height < rise < 0.7 * base.height
        and raised.height < 1.02 * base.height
        and raised.touches(base, reach)
    )
