"""Text that was encoded twice, such as `prÃ©avis`, is searched as it was meant. Its quotation stays as is."""

import re
from dataclasses import replace
from functools import cache

from file_search.extract.model.document import Document
from file_search.extract.text.escapes import padded
from file_search.text.markers import FILLER

# What UTF-8's first bytes become in Windows-1252, then one of its further bytes: `Ã©`, `Â°`, `â€™`, `Å“`.
_SIGN = re.compile("[ÂÃÅÐÑâ]\0*+[\x80-\xbf€‚„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
# The same in bytes, each sought by its rarer second byte, which most text lacks altogether.
_SIGNS_BY_BYTE = {
    byte: re.compile(rb"\x%x(?<=\xc3.)\0*+[\xc2\xc5\xcb\xe2]" % byte, re.S)
    for byte in b"\x82\x83\x85\x90\xa2"
}
_WORD = re.compile(r"[^ \t,;\"<>]{2,300}")


def with_mojibake_mended(document: Document) -> Document:
    readable = document.readable or document.text
    if not any(byte in readable and sign.search(readable) for byte, sign in _SIGNS_BY_BYTE.items()):
        return document
    import ftfy  # It is slow, to import and to run, so it gets only the words that show the signs.

    @cache
    def mended(word: str) -> str:
        if not _SIGN.search(word) or (fixed := ftfy.fix_encoding(bare := word.replace(FILLER, ""))) == bare:
            return word
        return padded(fixed, word)

    lines = readable.decode().split("\n")
    lines = [_WORD.sub(lambda word: mended(word[0]), line) if _SIGN.search(line) else line for line in lines]
    return replace(document, readable="\n".join(lines).encode(errors="replace"))
