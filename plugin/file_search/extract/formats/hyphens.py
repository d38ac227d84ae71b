"""Words that a line end breaks in two: `termi-` `nation` is one word, but `non-` `exclusive` keeps its hyphen.

The document itself is the dictionary, so no language has to be known.
"""

import re
import string
from collections.abc import Sequence

from file_search.extract.document import FILLER

_HYPHENS = ("-", "\u2010", "\xad")
_HEAD = re.compile(r"[^\W_]{1,40}(?=.$)")
_TAIL = re.compile(r"([^\W_]+)\S*")
_PUNCTUATION = string.punctuation + "“”‘’«»…"
_PREFIXES = {"non", "self", "well", "third", "cross", "half", "anti", "quasi", "vice", "sous", "demi", "mi"}


def mend(lines: Sequence[str]) -> tuple[list[str], tuple[int, ...]]:
    """The readable lines, and the numbers of those whose last word was made whole."""
    breaks = {
        position: (head[0], tail)
        for position, line in enumerate(lines[:-1])
        if line.endswith(_HYPHENS)
        and (head := _HEAD.search(line[-41:]))
        and (tail := _TAIL.match(lines[position + 1]))
    }
    if not breaks:
        return [], ()
    words = _vocabulary(lines, breaks)
    readable = list(lines)
    mended = []
    for position, (head, tail) in breaks.items():
        line = readable[position]
        if not line.endswith(_HYPHENS):  # All of this line went to the one before.
            continue
        hyphen = "-" if line[-1] != "\xad" and _keeps_hyphen(head, tail[1], words) else ""
        readable[position] = line[:-1] + hyphen + tail[0]
        readable[position + 1] = FILLER * tail.end() + lines[position + 1][tail.end() :]
        mended.append(position + 1)
    return readable, tuple(mended)


def _vocabulary(lines: Sequence[str], breaks: dict[int, tuple[str, re.Match[str]]]) -> set[str]:
    """The document's words, without the halves that are in question."""
    whole = list(lines)
    for position, (_, tail) in breaks.items():
        whole[position] = whole[position].rpartition(" ")[0]
        whole[position + 1] = whole[position + 1][tail.end() :]
    pieces = set(" ".join(whole).lower().replace("’", " ").replace("'", " ").split())
    return {piece.strip(_PUNCTUATION) for piece in pieces}


def _keeps_hyphen(head: str, tail: str, words: set[str]) -> bool:
    if not (head[-1].isalpha() and tail[0].isalpha()) or (tail[0].isupper() and not head.isupper()):
        return True
    head, tail = head.lower(), tail.lower()
    if f"{head}-{tail}" in words:
        return True
    if head + tail in words:
        return False
    # Typesetters leave at least two letters on each line.
    if head in _PREFIXES or len(head) < 2 or len(tail) < 2:
        return True
    return len(head) > 2 and len(tail) > 2 and head in words and tail in words
