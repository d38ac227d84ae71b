"""Words broken by a line end: `termi-` `nation` is one word, but `non-` `exclusive` keeps its hyphen.

The document itself is the dictionary, so no language has to be known. Where it does not settle the
question, both spellings can be found.
"""

import re
import string
from collections.abc import Container, Sequence

from file_search.text.markers import ASIDE, FILLER

_HYPHENS = ("-", "\u2010", "\xad")
_HEAD = re.compile(r"[^\W_]{1,40}(?=.$)")
_TAIL = re.compile(r" *+(([^\W_]+)\S*)")
_PUNCTUATION = string.punctuation + "“”‘’«»…"
_PREFIXES = {"non", "self", "well", "third", "cross", "half", "anti", "quasi", "vice", "sous", "demi", "mi"}


def mend(lines: Sequence[str], in_tables: Container[int]) -> tuple[list[str], tuple[int, ...]]:
    """The readable lines, and the numbers of those whose last word was made whole. No record runs on."""
    breaks = {
        position: (last_word[0], first_word)
        for position, line in enumerate(lines[:-1])
        if line.endswith(_HYPHENS)
        and position + 1 not in in_tables
        and position not in in_tables
        and (last_word := _HEAD.search(line[-41:]))
        and (first_word := _TAIL.match(lines[position + 1]))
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
        likelier, *other = ("",) if line[-1] == "\xad" else _joints(head, tail[2], words)
        readable[position] = line[:-1] + likelier + tail[1]
        if other:
            readable[position] += f" {ASIDE} {line[:-1].rsplit(None, 1)[-1].strip(FILLER)}{other[0]}{tail[1]}"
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


def _joints(head: str, tail: str, words: set[str]) -> tuple[str, ...]:
    """What may stand between the halves, the likelier first: one thing only where the evidence is plain."""
    if not (head[-1].isalpha() and tail[0].isalpha()) or (tail[0].isupper() and not head.isupper()):
        return ("-",)
    head, tail = head.lower(), tail.lower()
    if seen := tuple(joint for joint in ("-", "") if head + joint + tail in words):
        return seen
    # Typesetters leave at least two letters on each line.
    if head in _PREFIXES or len(head) < 2 or len(tail) < 2:
        return "-", ""
    return ("-", "") if min(len(head), len(tail)) > 2 and {head, tail} <= words else ("", "-")
