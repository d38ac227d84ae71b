"""Search text: NFKC, case-folded, with apostrophes, dashes and spaces unified and invisible marks dropped.

`search_text` is the definition. `search_bytes` gives the same result on large UTF-8 text several times
faster, by working only on the characters outside ASCII.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np

from file_search.text.lookalikes import LOOKALIKES
from file_search.text.markers import FILLER

_UNIFIED = {
    # Double quotes stay apart, since a query's mark its phrases. NFKC sees to the spaces.
    **{character: typed for character, typed in LOOKALIKES.items() if typed not in ('"', " ")},
    **dict.fromkeys(FILLER + "\u0640", ""),  # The second stretches Arabic words.
    # PDFs give these radicals for the characters that look the same. NFKC folds only the Kangxi ones.
    **dict(
        zip(
            "⺎⺒⺓⺞⺠⻁⻃⻄⻅⻆⻉⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
            "兀巳幺歺民虎覀西见角贝车長镸长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
            strict=True,
        )
    ),
    **dict.fromkeys("\t\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029", " "),
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# A power or a note's mark, which NFKC would glue on: `10⁶` is `10^6` and not `106`. A unit stays: `km2`.
_RAISED = re.compile(rf"[{_SUPERSCRIPTS}](?:(?<=[0-9].)|(?<=[^\W\d_{_SUPERSCRIPTS}]{{3}}.))")
_TO_UNIFY = re.compile(f"[{''.join(_UNIFIED)}]")
_ASCII_SPACES = [character.encode() for character in _UNIFIED if character < "\x80" and _UNIFIED[character]]
# Each replacement is a pass over the text: beyond this many, normalising it whole is faster.
_MAX_REPLACEMENTS = 24
# One stray accent should not send a whole batch the slow way.
_CHUNK_BYTES = 16_000
_CHUNK = re.compile(rb"(?s).{1,%d}[^\n]*" % _CHUNK_BYTES)
_MANY_MARKS = re.compile(r"([^\x00-\u02ff](?:[^\x00-\u02ff\w]|[\uff9e\uff9f]){200})")

_OUTSIDE_ASCII = re.compile(rb"([\x80-\xff][\x80-\xff]*)")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]")
_LETTERS = {"æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ى": "ي", "ة": "ه"}
_TO_RESPELL = re.compile(f"[{''.join(_LETTERS)}]")


def normalise(text: str) -> str:
    """Search text, but for case."""
    text = text.replace(FILLER, "")  # It can make up half of a line, and the pattern is slow to drop it.
    if text.isascii():
        return _unify(text)
    return _unify(_normalize("NFKC", _unify(_RAISED.sub(r"^\g<0>", text))))


def search_text(text: str) -> str:
    return fold_case(normalise(text))


def fold_case(text: str) -> str:
    """Also spells out `œ`, which word processors put for `oe`, and which has the same size in UTF-8."""
    return text.casefold().replace("œ", "oe")


def unaccent(folded: str) -> str:
    """Search text without its accents, as a hurried person types it."""
    if folded.isascii():
        return folded
    bare = _ACCENTS.sub("", _normalize("NFD", folded))
    return _TO_RESPELL.sub(lambda match: _LETTERS[match[0]], _normalize("NFC", bare))


def unaccented_bytes(folded: bytes) -> bytes:
    """`unaccent` for a long text, of which it only reads what is not ASCII."""
    if folded.isascii():
        return folded
    parts = _OUTSIDE_ASCII.split(folded)
    parts[1::2] = unaccent(b"\n".join(parts[1::2]).decode()).encode().split(b"\n")
    return b"".join(parts)


def search_bytes(text: bytes) -> tuple[bytes, bytes]:
    """The search text, and the same with its ASCII capitals kept, byte for byte in step."""
    if b"\0" in text:
        text = text.translate(None, b"\0")
    for space in _ASCII_SPACES:
        text = text.replace(space, b" ")
    text = _reshaped(text)
    codes = np.frombuffer(text, np.uint8)
    folded = codes + (codes - np.uint8(ord("A")) < 26).view(np.uint8) * np.uint8(32)
    if not text.isascii():
        high = (codes >= 0x80).nonzero()[0]
        folded[high] = np.frombuffer(fold_case(codes[high].tobytes().decode()).encode(), np.uint8)
    return folded.tobytes(), text


def _reshaped(text: bytes) -> bytes:
    """Normalised, and case-folded where that changes a character's size."""
    characters = [] if text.isascii() else _outside_ascii(text)
    if not set(characters).isdisjoint(_SUPERSCRIPTS):
        text = _RAISED.sub(r"^\g<0>", text.decode()).encode()
    changes = {character: new for character in characters if (new := _reshape(character)) != character}
    if len(changes) > _MAX_REPLACEMENTS or any(map(_may_compose, characters)):
        if len(text) > 2 * _CHUNK_BYTES and len(chunks := _CHUNK.findall(text)) > 2:
            return b"".join(map(_reshaped, chunks))
        text = normalise(text.decode()).encode()
        changes = {old: new for old in _outside_ascii(text) if (new := _resize(old)) != old}
    for old, new in changes.items():
        text = text.replace(old.encode(), new.encode())
    return text


def source_column(readable: str, folded_column: int, fold: Callable[[str], str] = search_text) -> int:
    """The position in `readable` of what is at `folded_column` once it is folded. Its end is one too."""
    low, high = 0, len(readable) + 1
    while high - low > 1:
        middle = (low + high) // 2
        # A mark folds together with the letter before it, so a cut stays clear of marks where it can.
        nearby = range(middle, min(high, middle + 8, len(readable)))
        middle = next((cut for cut in nearby if not _may_compose(readable[cut])), middle)
        size = len(fold(readable[low:middle]))
        if size <= folded_column:
            low, folded_column = middle, folded_column - size
        else:
            high = middle
    return low


def _normalize(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Python orders a run of marks in quadratic time, so one that no language has is taken in parts."""
    if len(text) < 2_000:
        return unicodedata.normalize(form, text)
    return "".join([unicodedata.normalize(form, part) for part in _MANY_MARKS.split(text)])


def _unify(text: str) -> str:
    return _TO_UNIFY.sub(lambda match: _UNIFIED[match[0]], text)


def _outside_ascii(text: bytes) -> list[str]:
    codes = np.frombuffer(text, np.uint8)
    points = np.frombuffer(codes[codes >= 0x80].tobytes().decode().encode("utf-32-le"), "<u4")
    return list(map(chr, np.flatnonzero(np.bincount(points)).tolist()))


@lru_cache(maxsize=1 << 16)
def _reshape(character: str) -> str:
    return "".join(map(_resize, normalise(character)))


def _resize(character: str) -> str:
    """Case-folded now if that changes its size in bytes, so that folding the rest moves nothing."""
    folded = character.casefold()
    return character if len(folded.encode()) == len(character.encode()) else folded


@lru_cache(maxsize=1 << 16)
def _may_compose(character: str) -> bool:
    """Whether NFKC may join it to its neighbour: marks, Hangul jamo, and Kirat Rai vowels."""
    return any(
        unicodedata.category(part)[0] == "M"
        or "\u1100" <= part <= "\u11ff"
        or "\U00016d63" <= part <= "\U00016d6a"
        for part in unicodedata.normalize("NFKC", character)
    )
