"""Bytes to UTF-8 with LF line ends.

A byte order mark, valid UTF-8 and the caller's word are facts, in that order. For anything else cchardet
names the encoding, and since it can be wrong on a few words, its choice is always reported.
"""

import codecs
import io
import json
import re
from itertools import islice

from file_search.errors import ExtractionError, Remark
from file_search.text.wording import joined, say

_MARKED = ("utf-8-sig", "utf-16", "utf-32")
# Text under these names is, in practice, written in their supersets.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
# What people still save files in: those who write English or French, and the others.
_WESTERN = ("utf-8", "cp1252", "iso8859-15")
_EASTERN_EUROPEAN = ("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp866", "mac-cyrillic")
_OTHERS = ("cp1253", "iso8859-7", "iso8859-9", "cp1255", "iso8859-8", "cp1256", "tis-620", "iso8859-11")
_EAST_ASIAN = ("cp932", "euc_jp", "gb18030", "big5", "cp949")
_COMMON = (*_WESTERN, *_EASTERN_EUROPEAN, *_OTHERS, *_EAST_ASIAN)
_DECLARED = re.compile(rb"""<(?:\?xml|meta)\s[^<>]*?(?:encoding|charset)=["']?([\w-]++)""", re.I)
_HEAD_BYTES = 65_536
_CONTROLS = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1a\x1b"))
_NUL_RUNS = re.compile(rb"\0{2,}")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """A stray byte in UTF-8 was most often pasted from such a file."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("file_search.stray", _as_windows_1252)


def decode(
    data: bytes, encoding: str | None = None, *, partial: bool = False
) -> tuple[bytes, tuple[Remark, ...]]:
    """The lines of `data` as `Document.text`, and what was guessed. Clean text comes back uncopied.

    `partial` says that `data` was cut, perhaps inside a character. Raises ExtractionError if it is not text.
    """
    is_utf8 = _is_utf8(data, partial)
    used, is_known = _encoding_of(data, encoding, is_utf8=is_utf8)
    if (not is_utf8 or 0 in data) and _is_binary(data[:_HEAD_BYTES].decode(used, "replace"), used):
        message = say("It is a binary file, which cannot be searched. If it is text, name its encoding.")
        raise ExtractionError("skipped", message)
    remarks: tuple[Remark, ...] = ()
    if partial or used != "utf-8" or not is_utf8:
        has_strays = used.startswith("utf-8") and not is_utf8
        text = data.decode(used, "file_search.stray" if has_strays else "replace")
        if partial:
            text = text.rstrip("\ufffd")  # What is left of the character that was cut.
        if not is_known or has_strays or (not is_utf8 and "\ufffd" in text):
            remarks = (_doubt(used, is_known=is_known),)
        data = text.encode(errors="replace")
    if 13 in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data and data[-1] != 10:
        data += b"\n"
    return data, remarks


def _encoding_of(data: bytes, named: str | None, *, is_utf8: bool) -> tuple[str, bool]:
    """With whether it is known, and not guessed."""
    apparent: str = json.detect_encoding(data)  # It knows the byte order marks, and UTF-16 without one.
    is_wide = apparent != "utf-8" and any(data[:4]) and data[:16].count(0) >= len(data[:16]) / 3
    if apparent in _MARKED or (is_wide and named and apparent.startswith(named)):
        return apparent, True
    if named:
        return "utf-8" if is_utf8 and not data.isascii() else named, True
    if is_wide:
        return apparent, False
    if b"\x1b$B" in data[:_HEAD_BYTES] and data.isascii():  # It is valid UTF-8 too.
        return "iso2022_jp", False
    return ("utf-8", True) if is_utf8 else (detect(data), False)


def detect(data: bytes) -> str:
    """The likeliest encoding of bytes that are not valid UTF-8. It may be UTF-8, damaged."""
    import cchardet

    declared = _DECLARED.search(data, 0, 2048)
    if declared and (name := codec_for(declared[1].decode())) in _COMMON:
        return str(name)
    sample = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), 1_000))[: 1 << 20]
    # A few accents fit many languages: at equal weights, `théière` is read as the Slovene `théičre`.
    # So other languages weigh more as the accents grow more varied, and three say nothing.
    accents = sum(byte > 127 for byte in set(sample))
    weight, allowed = min(0.5 + accents / 60, 0.9), _COMMON if accents > 3 else _WESTERN
    scores = [
        ((1 if name in _WESTERN else weight) * (guess["confidence"] or 0), name)
        for guess in cchardet.detect_all(sample)
        if (name := codec_for(guess["encoding"] or "")) and name in allowed
    ]
    return max(scores, default=(0, "utf-8"))[1]


def codec_for(label: str) -> str | None:
    """Python's name for the encoding that text under this label is written in."""
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def _doubt(used: str, *, is_known: bool) -> Remark:
    label = used.upper().replace("CP125", "Windows-125").replace("ISO8859", "ISO-8859")
    if used.startswith("utf-8"):
        cause = say("Some of its bytes are not UTF-8, and were read as Windows-1252.")
    elif is_known:
        cause = say(
            "It was read as {label}, but has bytes that are damaged or in another encoding.", label=label
        )
    else:
        cause = say("It is not UTF-8, and was read as {label}.", label=label)
    remedy = say("If words look wrong, save it as UTF-8, or name its encoding (the option encoding).")
    return Remark("encoding_guessed", joined(cause, remedy))


def _is_utf8(data: bytes, partial: bool) -> bool:
    if data.isascii():
        return True
    # In pieces, which stay in the processor's cache: the whole string could be four times the file.
    view, decoder = memoryview(data), codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), 16_384):
            decoder.decode(view[start : start + 16_384])
        decoder.decode(b"", final=not partial)
    except UnicodeDecodeError:
        return False
    return True


def _is_binary(head: str, encoding: str) -> bool:
    # A log that was rotated or cut by a crash has a run of NULs, which counts as one fault.
    data = _NUL_RUNS.sub(b"\0", head.encode("ascii", "replace"))
    faults = len(data) - len(data.translate(None, _CONTROLS))
    if encoding.startswith(("utf-16", "utf-32")):  # There, random bytes give few control characters.
        faults += head.count("\ufffd") * 2
    # Compressed or random data has 9% of these bytes.
    return faults > len(data) * (0.04 if faults > 5 else 0.25)
