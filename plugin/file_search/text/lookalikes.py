"""Characters that look like others on screen, and how a person types them.

Search, grep, SQL and the check of a quotation all forgive these. Unlike NFKC, they leave 10² apart from 102.
"""

import re
import unicodedata

from file_search.text.markers import ASIDE, FILLER

SPACES = "\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
LOOKALIKES = {
    # Soft hyphen, zero-width spaces and joiners, byte order mark, emoji selector; then marks of direction.
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff\ufe0f", ""),
    **dict.fromkeys("\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    **dict.fromkeys(SPACES, " "),
    **dict.fromkeys("‘’‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
}

_AS_TYPED = {
    **LOOKALIKES,
    **{sign: unicodedata.normalize("NFKC", sign) for sign in "ﬀﬁﬂﬃﬄﬅﬆĳĲ…\u00b5\u2126\u212a\u212b\u037e"},
    "œ": "oe",
    "Œ": "OE",
    FILLER: "",
    ASIDE: " ",
}
_TYPESET = re.compile(f"[{''.join(_AS_TYPED)}]")
# What macOS writes apart from its letter: accents, Arabic hamzas, Korean vowels and finals, Japanese voicing.
_MARKS = "[\u0300-\u036f\u0653-\u0655\u1161-\u11c2\u3099\u309a]"
_MARK = re.compile(_MARKS)
_MARKED = re.compile(f".{_MARKS}{{1,8}}")


def composed(text: str) -> str:
    """Each letter joined with its accents."""
    if not _MARK.search(text):
        return text
    return _MARKED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def as_typed(text: str) -> str:
    """One spelling for all that looks the same, ligatures included. Case and accents stay."""
    return composed(_TYPESET.sub(lambda match: _AS_TYPED[match[0]], text))
