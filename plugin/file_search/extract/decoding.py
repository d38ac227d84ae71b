"""Bytes in any common encoding to UTF-8 with LF line ends.

The order is: a byte order mark, valid UTF-8, an encoding that the file declares, a Western code page that
spells plausible words, and only then a statistical detector, since detectors misjudge short text.
"""

import codecs
import re

from file_search.extract.document import ExtractionError, Remark

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 65_536
_HIGH_BYTES = bytes(range(128, 256))
_CONTROLS = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1a\x1b"))
_NUL_RUNS = re.compile(rb"\0{2,}")
_HIGH_PASSAGE = re.compile(rb"[\x80-\xff][^\r\n]{0,400}")
_DECLARATION = re.compile(rb"""(?:charset|coding)\s{0,3}[=:]\s{0,3}["']?([\w-]{3,20})""", re.IGNORECASE)
_TYPICAL_UTF8 = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x90-\xa6]")
_INVALID_LINE = re.compile("^[^\n\udc80-\udcff]*+[\udc80-\udcff].*", re.MULTILINE)

_WESTERN = {"cp1252": "Windows-1252", "iso8859-15": "ISO-8859-15", "mac-roman": "Mac Roman", "cp850": "CP850"}
_ALPHABETS = [
    frozenset(letters)
    for letters in ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúüñ", "áàâãçéêíóôõú", "àèéìòóù", "åäöæøé", "àçèéíïòóúü")
]
_SIGNS = frozenset("\xa0\xad’‘“”„«»–—…•·°€£¥¢§©®™±×÷²³¼½¾¿¡ºªµ‰¶†‹›´")
# What no Western word has: a sign or a capital inside it, four accents in a row, or accents alone.
_MISSPELT = re.compile(
    r"[^\W\d][£¥¢§©±×÷²³¼½¾¿¡ºª][^\W\d]|[£¥][^\W\d]{2}|[a-z][À-ÖØ-ÞŒŸ]"
    r"|[À-ÖØ-öø-ÿ]{4}|(?<!\w)(?!çà)[À-ÖØ-öø-ÿ]{2,3}(?!\w)"
)
_LATIN = ("cp1250", "cp1252", "cp1254", "cp1257", "cp1258", "iso8859-2", "mac-roman", "cp850")
_EAST_ASIAN = ("cp932", "euc-jp", "gb18030", "big5", "cp949")
_OTHER_ALPHABETS = (
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "iso8859-5", "iso8859-6", "iso8859-7"),
    *("koi8-r", "koi8-u", "cp866", "mac-cyrillic"),
)
_DETECTED = _LATIN + _EAST_ASIAN + _OTHER_ALPHABETS
# Files labelled with these names are, in practice, written in their supersets.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def decode(data: bytes, *, partial: bool = False) -> tuple[bytes, tuple[Remark, ...]]:
    """The lines of `data` as `Document.text`, and what was guessed. Clean text comes back uncopied.

    `partial` says that `data` was cut, perhaps inside a character. Raises ExtractionError if it is not text.
    """
    remarks: tuple[Remark, ...] = ()
    if partial and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data[:-4] + data[-4:].rstrip(_HIGH_BYTES[:64]).rstrip(_HIGH_BYTES[64:])
    if 0 in data or not (data.isascii() or _is_utf8(data)) or (27 in data and b"\x1b$B" in data):
        text, guess = _decode_other(data)
        data = text.encode(errors="replace")
        if guess:
            remarks = (Remark("encoding_guessed", f"{guess} If words look wrong, save it as UTF-8."),)
    data = data.removeprefix(codecs.BOM_UTF8)
    if 13 in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data and data[-1] != 10:
        data += b"\n"
    return data, remarks


def _is_utf8(data: bytes) -> bool:
    # In pieces, which stay in the processor's cache: the whole string could be four times the file.
    view, position = memoryview(data), 0
    try:
        while position < len(data):
            end = position + 16_384
            position += codecs.utf_8_decode(view[position:end], "strict", end >= len(data))[1]
    except UnicodeDecodeError:
        return False
    return True


def _decode_other(data: bytes) -> tuple[str, str | None]:
    """The text, and a sentence on what was guessed."""
    head = data[:_SAMPLE_BYTES]
    for mark, encoding in _MARKS:
        if head.startswith(mark) and _is_wide_text(head, encoding, marked=True):
            return data.decode(encoding, "replace"), None
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if _is_wide_text(head, encoding, marked=False):
            return data.decode(encoding, "replace"), _guessed(encoding.upper())
    if _is_binary(head):
        raise ExtractionError("skipped", "It is a binary file of a kind that cannot be searched.")
    if data.isascii() and b"\x1b$B" in data:
        return data.decode("iso2022_jp_ext", "replace"), _guessed("ISO-2022-JP")
    if _is_utf8(data):
        return data.decode(), None
    sample = _passages(data)
    if head.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(sample):
        return _repair_utf8(data)
    if declared := _declared_encoding(head, sample):
        return data.decode(declared, "replace"), None
    if _TYPICAL_UTF8.search(sample) and _is_western(_repair_utf8(sample)[0]):
        return _repair_utf8(data)
    western = next((name for name in _WESTERN if _is_western(sample.decode(name, "replace"))), None)
    encoding = western or ("cp1252" if _has_western_words(sample) else _detect(sample))
    label = _WESTERN.get(encoding) or encoding.upper().replace("CP125", "Windows-125")
    return data.decode(encoding, "replace"), _guessed(label.replace("CP932", "Shift-JIS"))


def _guessed(label: str) -> str:
    return f"It is not UTF-8, and was read as {label}."


def _is_wide_text(head: bytes, encoding: str, *, marked: bool) -> bool:
    """Whether `head` reads as UTF-16 or UTF-32 text. Without a mark, ASCII characters must show it."""
    width = 4 if "32" in encoding else 2
    if not marked:
        low, high = head[::width], head[width - 1 :: width]
        if encoding.endswith("be"):
            low, high = high, low
        # Latin, Greek, Cyrillic, Hebrew, Arabic, Indic and Thai letters have a high byte under 0x10.
        alphabetic = len(high.translate(None, bytes(range(16)))) < len(high) * 0.3
        if not (alphabetic and high.count(0) > 2 * low.count(0)) and not _has_wide_line_ends(head, encoding):
            return False
    text = head[: min(len(head) // width * width, 8192)].decode(encoding, "replace")
    odd = sum(not (c.isprintable() or c.isspace() or c == "\ufeff") or c == "\ufffd" for c in text)
    return odd <= len(text) * (0.1 if marked else 0.02) + marked


def _has_wide_line_ends(head: bytes, encoding: str) -> bool:
    """Chinese or Japanese in UTF-16 may have no zero byte but those of its line ends."""
    ends = head.count("\n".encode(encoding))
    return ends > 0 and head.decode(encoding, "replace").count("\n") == ends >= head.count(b"\n") / 2


def _is_binary(head: bytes) -> bool:
    # A log that was rotated or cut by a crash has a run of NULs, which counts as one fault.
    head = _NUL_RUNS.sub(b"\0", head)
    controls = len(head) - len(head.translate(None, _CONTROLS))
    # Compressed or random data has 9% of these bytes.
    return controls > len(head) * (0.04 if controls > 5 else 0.25)


def _passages(data: bytes) -> bytes:
    """The parts that are not ASCII, which alone tell encodings apart, wherever in the file they are."""
    if len(data) <= 4096:
        return data
    passages, size, end = [], 0, 0
    for match in _HIGH_PASSAGE.finditer(data):
        start = max(end, match.start() - 40)
        passages.append(data[start : match.end()])
        end = match.end()
        size += end - start
        if size > _SAMPLE_BYTES:
            break
    # A passage that follows on from the last must stay joined to it: the seam may be inside a character.
    return b"".join(passages)


def _is_mostly_utf8(data: bytes) -> bool:
    valid = data.decode(errors="ignore")
    faults = len(re.findall("\ufffd+", data.decode(errors="replace")))
    invalid_bytes = len(data) - len(valid.encode())
    multibyte = len(valid) - len(valid.encode("ascii", "ignore"))
    # Other encodings form valid sequences by chance, but far fewer of them than invalid ones.
    return multibyte > invalid_bytes or (multibyte >= 2 * faults and bool(_TYPICAL_UTF8.search(data)))


def _repair_utf8(data: bytes) -> tuple[str, str]:
    """UTF-8 with damaged bytes, or with lines that a Windows program added."""

    def repair(line: re.Match[str]) -> str:
        raw = line[0].encode(errors="surrogateescape")
        western = raw.decode("cp1252", "replace")
        if _is_western(western):
            return western
        mixed = re.sub("[\udc80-\udcff]", lambda bad: _as_western(bad[0]), line[0])
        return mixed if _is_western(mixed) else raw.decode(errors="replace")

    text, lines = _INVALID_LINE.subn(repair, data.decode(errors="surrogateescape"))
    where = "1 line has" if lines == 1 else f"{lines:,} lines have"
    return text, f"It was read as UTF-8, but {where} bytes that are damaged or in another encoding."


def _as_western(escaped: str) -> str:
    return escaped.encode(errors="surrogateescape").decode("cp1252", "replace")


def _declared_encoding(head: bytes, sample: bytes) -> str | None:
    if not (declaration := _DECLARATION.search(head, 0, 2048)):
        return None
    try:
        name = codecs.lookup(declaration[1].decode()).name
        name = _SUPERSETS.get(name, name)
        if name not in _DETECTED and not name.startswith(("iso8859", "euc", "gbk")):
            return None
        codecs.getincrementaldecoder(name)().decode(sample)
    except (LookupError, ValueError):
        return None
    return name


def _is_western(text: str) -> bool:
    """Whether the letters of `text` are those of one Western European language, and spell like it."""
    letters = {character.lower() for character in set(text) - _SIGNS if not character.isascii()}
    return any(letters <= alphabet for alphabet in _ALPHABETS) and not _MISSPELT.search(text)


def _has_western_words(sample: bytes) -> bool:
    """Whether nearly every word is Western on its own, as in a list of names from several countries."""
    text = sample.decode("cp1252", "replace")
    words = [word for word in set(re.split(r"[\s,;|/-]+", text)) if not word.isascii()]
    # Hungarian alone passes for that, with its ő and ű read as õ and û.
    hungarian = re.search("õ(?!e)|û", text) and "á" in text and not re.search("[àçèêãñ]", text)
    return not hungarian and sum(map(_is_western, words)) >= 0.9 * len(words)


def _detect(sample: bytes) -> str:
    import chardet

    # These bytes are control characters in the ISO encodings, and no text has those.
    windows = re.search(rb"[\x80-\x9f]", sample)
    # Other alphabets do not share their words with ASCII letters.
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", sample) if not word.isascii()]
    mixed = sum(bool(word.translate(None, _HIGH_BYTES)) for word in words) > 0.7 * len(words)
    possible = _LATIN + _EAST_ASIAN if mixed else _DETECTED
    candidates = [name for name in possible if not (windows and name.startswith("iso"))]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, prefer_superset=False, include_encodings=candidates
    )
    ranked = {guess["encoding"]: guess["confidence"] for guess in reversed(guesses) if guess["encoding"]}
    best = guesses[0]["encoding"]
    # Where the evidence is thin, the commonest encoding wins.
    if best is None or ranked.get("cp1252", 0) >= 0.95 * ranked[best]:
        return "cp1252"
    return best
