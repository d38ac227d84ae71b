"""What a file is, by its content. Extensions are often wrong or missing, so they only break ties.

The signatures are longer than those of `filetype` and `puremagic`, for which a text that opens with "BMW",
"MZ" or "ID3" is a picture, a program or a song.
"""

import re

from file_search.process.lazy import lazy_regex
from file_search.text.wording import say

_SIGNATURES = lazy_regex(
    rb"""(?P<tar>.{257}ustar(?:\x00[0]{2}|\ \ \0))
    |(?P<pdf>(?:\xef\xbb\xbf)?\s{0,64}%PDF-\d)
    |(?P<zip>PK(?:\x03\x04|\x05\x06))
    |(?P<ole>\xd0\xcf\x11\xe0)
    |(?P<rtf>\{\\rtf)
    |(?P<png>\x89PNG)
    |(?P<jpg>\xff\xd8\xff)
    |(?P<tiff>II[*+]\0|MM\0[*+])
    |(?P<gif>GIF8[79]a.[\0-\x1f])
    |(?P<webp>RIFF....WEBP)
    |(?P<bmp>BM....\0\0\0\0..\0\0)
    |(?P<gz>\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ)
    |(?P<archive>7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd)
    |(?P<program>\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm)
    |(?P<database>SQLite\ format\ 3\0|PAR1\x15)
    |(?P<heic>\0...ftyp(?:hei[cx]|mif1|avif))
    |(?P<media>\0...ftyp|ID3[\2-\4]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI)|\x1a\x45\xdf\xa3)""",
    re.VERBOSE | re.DOTALL,
)
HEAD_BYTES = 4096
"""As much of a file as `binary_kind` looks at."""
CONTAINERS = ("zip", "ole")
UNSUPPORTED = {
    "archive": say(
        "It is a 7z, RAR or Zstandard archive. Unpack it and attach its files, or pack it as ZIP."
    ),
    "program": say("It is a compiled program, which has no text to search."),
    "database": say("It is a database. Export its tables as CSV."),
    "heic": say("It is a HEIC or AVIF picture, which cannot be read. Convert it to JPEG or PNG."),
    "media": say("It is audio or video, which cannot be searched. Attach a transcript."),
}

_TEXT_SIGNATURES = lazy_regex(
    rb"""\s{0,200}+(?:
    (?P<html>(?:<\?xml[^>]{0,200}>\s*+)?(?:<!--.{0,500}?-->\s*+)?
        <(?i:!doctype\ html|html|head|body|table)[\s>])
    |(?P<xml><\?xml\s)
    |(?P<vtt>WEBVTT\s|\d{1,5}\ *+\n[\d:,]{12}\ -->)
    |(?P<ics>BEGIN:V(?:CALENDAR|CARD)\n)
    |(?P<ipynb>\{\s*+"cells"\s*+:\s*+\[)
    |(?P<json>(?:\[\s*+){0,3}\{\s*+"[^"\n]{0,200}"\s*+:|\[\s*+"[^\n]{0,200}?"\s*+[,\]])
    |(?P<csv>(?:[^\n\t]{0,60}+\t|[^\n,;]{0,60}+[,;](?![ \n])))
    )""",
    re.VERBOSE | re.DOTALL,
)
# Headers that only mail software writes. A note that opens with "From:" and "To:" stays text.
_MAIL = lazy_regex(
    rb"""(?:\xef\xbb\xbf)?(?:
        From\ \S++\ ++\w{3},?\ [^\n]{0,20}\d:\d\d[^\n]*+\n[\w-]++:     # a mailbox
      | (?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?                    # any headers, then one of these
        (?i:MIME-Version:\ *1\.0|Content-Transfer-Encoding:|DKIM-Signature:|ARC-Seal:
          | Received:\ (?:from|by)\ \S+\.
          | Content-Type:\ *multipart/|(?:From|Subject):[^\n=]*+=\?[\w-]++\?[bq]\?)
    )""",
    re.VERBOSE,
)
_QUOTED = lazy_regex(rb'"[^"]*"')


def binary_kind(data: bytes, extension: str) -> str | None:
    """An extension, one of CONTAINERS or a key of UNSUPPORTED, if `data` starts as such a file does."""
    if match := _SIGNATURES.match(data):
        return match.lastgroup
    if extension not in ("patch", "diff", "yaml", "yml") and _MAIL.match(data, 0, HEAD_BYTES):
        return "eml"
    # Viewers accept a PDF whose header follows stray bytes, such as those of a mail or HTTP header.
    return "pdf" if extension == "pdf" and b"%PDF-" in data[:1024] else None


def text_kind(text: bytes) -> str | None:
    """The extension that suits decoded `text`, if it is plainly more than prose."""
    match = _TEXT_SIGNATURES.match(text, 0, 2048)
    if match is None or (match.lastgroup == "csv" and not _is_table(text)):
        return None
    return match.lastgroup


def _is_table(text: bytes) -> bool:
    lines = [line for line in _QUOTED.sub(b"_", text[:8192]).split(b"\n")[:-1][:30] if line]
    if len(lines) < 2:
        return False
    for delimiter in (b"\t", b";", b","):
        counts = {line.count(delimiter) for line in lines}
        # One delimiter a line, or one that always opens the line, is as likely a list or indented prose.
        if len(counts) == 1 and min(counts) >= (1 if len(lines) > 2 else 2):
            return not all(line.startswith(delimiter) or line.endswith(delimiter) for line in lines)
    return False
