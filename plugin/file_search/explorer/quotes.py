"""Finds a quote in a text.

Models retype what they quote, so spacing, case, typographic marks and Markdown emphasis may differ. Words and
numbers may not, nor be cut: "5 days" is not in "15 days", nor "$1" in "$1,000". The caller shows the
text's own characters, so nothing that is forgiven here reaches a reader.
"""

import re
import unicodedata
from functools import lru_cache

from file_search.text.lookalikes import LOOKALIKES

# Beyond what looks the same, a model swaps one kind of quotation mark or dash for another.
_SAME_MARK = str.maketrans('"‚«»—', "''''-", "*`")
# What a model puts around a quote.
_WRAPPING = " \t\n\"'‘’“”«»…"
_WORD_BROKEN_AT_LINE_END = re.compile(r"(?<=[^\W\d])-(?=[ \t]*\n\s*[^\W\d])")
# Scripts that put no space between words start with Thai. Extended Latin and Greek lie beyond it.
_FIRST_UNSPACED = "\u0e00"


def find_quote(quote: str, text: str, *, is_table: bool = False) -> tuple[int, int] | None:
    """The first span of `text` that says `quote` and starts on its first line.

    In a table, a comma between digits parts two cells.
    """
    wanted = "".join(map(_fold, quote.strip(_WRAPPING).removeprefix("...").rstrip(".,;:" + _WRAPPING)))
    if not any(character.isalnum() for character in wanted):
        return None
    first_line_end = len(text.partition("\n")[0])
    edges = text.replace(",", ";") if is_table else text
    for variant in dict.fromkeys((text, _WORD_BROKEN_AT_LINE_END.sub(" ", text))):
        pieces = list(map(_fold, variant))
        folded = "".join(pieces)
        origins = [offset for offset, piece in enumerate(pieces) for _ in piece]
        at = folded.find(wanted)
        while at >= 0 and origins[at] < first_line_end:
            start, end = origins[at], origins[at + len(wanted) - 1] + 1
            if "".join(pieces[start:end]) == wanted and not (_splits(edges, start) or _splits(edges, end)):
                return start, end
            at = folded.find(wanted, at + 1)
    return None


@lru_cache(maxsize=4_096)
def _fold(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cf":
        return ""
    return (
        unicodedata.normalize("NFKD", LOOKALIKES.get(character, character)).casefold().translate(_SAME_MARK)
    )


def _splits(text: str, offset: int) -> bool:
    """Whether `offset` falls inside a word or a number."""
    around = text[max(offset - 2, 0) : offset].rjust(2) + text[offset : offset + 2].ljust(2)
    if re.fullmatch(r"\d[.,\u00a0\u202f]\d.|.\d[.,\u00a0\u202f]\d|\s[-−.]\d.", around, re.DOTALL):
        return True
    return _is_word(around[1]) and _is_word(around[2])


def _is_word(character: str) -> bool:
    is_spaced = character < _FIRST_UNSPACED or "\u1e00" <= character <= "\u1fff"
    return is_spaced and unicodedata.category(character)[0] in "LNM"
