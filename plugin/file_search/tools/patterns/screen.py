"""One spelling for characters that look the same on screen. Unlike NFKC, it leaves 10² apart from 102."""

import re
import unicodedata

from file_search.extract import ASIDE, FILLER

_LOOKALIKES = {
    **dict.fromkeys(FILLER + "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f", ""),
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    **dict.fromkeys(ASIDE + "\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("‘’‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **{sign: unicodedata.normalize("NFKC", sign) for sign in "ﬀﬁﬂﬃﬄﬅﬆĳĲ…\u00b5\u2126\u212a\u212b\u037e"},
    "œ": "oe",
    "Œ": "OE",
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
# What macOS writes apart from its letter: accents, Arabic hamzas, Korean vowels and finals, Japanese voicing.
_MARKS = "[\u0300-\u036f\u0653-\u0655\u1161-\u11c2\u3099\u309a]"
_MARK = re.compile(_MARKS)
_MARKED = re.compile(f".{_MARKS}{{1,8}}")


def composed(text: str) -> str:
    """Each letter joined with its accents."""
    if not _MARK.search(text):
        return text
    return _MARKED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def on_screen(text: str) -> str:
    return composed(_LOOKALIKE.sub(lambda match: _LOOKALIKES[match[0]], text))
