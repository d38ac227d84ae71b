"""Bytes in any common encoding to UTF-8 with LF line ends.

A byte order mark, the caller's word and valid UTF-8 are facts. For anything else chardet names the encoding,
and since it can be wrong on a few words, its choice is always reported.
"""

import codecs
import re
from collections.abc import Sequence

from file_search.errors import ExtractionError, Remark

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_PASS_FOR_UTF8 = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "iso2022_jp_2")
# What people still save files in. Given every encoding that it knows, chardet misreads more short text,
# and with the Baltic cp1257 it misreads lists of French names.
_CANDIDATES = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp850", "cp866", "iso8859-2", "iso8859-15", "koi8-r", "mac-roman", "mac-cyrillic"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
    *_PASS_FOR_UTF8,
)
_HEAD_BYTES = 65_536
_CONTROLS = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1a\x1b"))
_NUL_RUNS = re.compile(rb"\0{2,}")
_REMEDY = "If words look wrong, save it as UTF-8, or attach it with its encoding: Attachment(encoding=...)."


def decode(
    data: bytes, encoding: str | None = None, *, partial: bool = False
) -> tuple[bytes, tuple[Remark, ...]]:
    """The lines of `data` as `Document.text`, and what was guessed. Clean text comes back uncopied.

    `partial` says that `data` was cut, perhaps inside a character. Raises ExtractionError if it is not text.
    """
    known = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
    is_utf8 = _is_utf8(data, partial)
    # Valid UTF-8 is in doubt only if it has the NULs of UTF-16, or the escapes of ISO-2022-JP.
    is_plain = is_utf8 and 0 not in data and not (27 in data and b"\x1b$B" in data)
    used = known or ("utf-8" if is_plain else detect(data, _PASS_FOR_UTF8 if is_utf8 else _CANDIDATES))
    if used in ("utf-16", "utf-32"):  # Named by the caller, with no mark to give the order of its bytes.
        used = detect(data, (f"{used}-le", f"{used}-be"))
    if not is_plain and _is_binary(data[:_HEAD_BYTES].decode(used, "replace"), used):
        raise ExtractionError("skipped", "It is a binary file of a kind that cannot be searched.")
    remarks: tuple[Remark, ...] = ()
    if partial or used != "utf-8" or not is_utf8:
        text = data.decode(used, "replace")
        if partial:
            text = text.rstrip("\ufffd")  # What is left of the character that was cut.
        if doubt := _doubt(data, text, used, is_known=known is not None, is_utf8=is_utf8):
            remarks = (Remark("encoding_guessed", doubt),)
        data = text.encode(errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    if 13 in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data and data[-1] != 10:
        data += b"\n"
    return data, remarks


def detect(data: bytes, candidates: Sequence[str] = _CANDIDATES) -> str:
    """The likeliest of `candidates`, or the first if none fits."""
    import chardet

    guess = chardet.detect(
        data,
        max_bytes=1 << 30,
        include_encodings=candidates,
        compat_names=False,
        prefer_superset=False,
        no_match_encoding=candidates[0],
    )
    return guess["encoding"] or candidates[0]


def _doubt(data: bytes, text: str, used: str, *, is_known: bool, is_utf8: bool) -> str | None:
    """Why `text` may not be what the author of `data` wrote."""
    if used != "utf-8" and not is_known:
        return f"It is not valid UTF-8, and was read as {_label(used)}. {_REMEDY}"
    if not is_utf8 and "\ufffd" in text:
        return (
            f"It was read as {_label(used)}, but has bytes that are damaged or in another encoding. {_REMEDY}"
        )
    if is_utf8 and not used.startswith("utf") and not data.isascii():
        return (
            f"It was read as {_label(used)}, as asked, but seems to be UTF-8. Attach it without an encoding."
        )
    return None


def _label(encoding: str) -> str:
    return encoding.upper().replace("CP125", "Windows-125").replace("ISO8859", "ISO-8859")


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
