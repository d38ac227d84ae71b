"""Rich Text Format, which is also what many a `.doc` holds: a paragraph or a table row a line."""

import codecs
import re
from contextlib import suppress

from file_search.extract.builder import CELL_SEPARATOR, Builder
from file_search.extract.document import Document
from file_search.extract.options import ExtractOptions

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}\r\n]++)", re.S
)
_UNSEEN = set(b"fonttbl colortbl stylesheet info pict objdata fldinst nonshppict shprslt sn sv".split())
# `\*` marks a group that a reader may pass over. These hold text all the same.
_SEEN = set(b"footnote annotation shpinst shptxt".split())
_TEXT = {
    **dict.fromkeys(b"par row sect page nestrow footnote annotation shptxt".split(), "\n"),
    **dict.fromkeys((b"cell", b"nestcell"), CELL_SEPARATOR),
    **dict.fromkeys(b"line emspace enspace".split(), " "),
    **dict(
        zip(b"tab emdash endash lquote rquote ldblquote rdblquote bullet".split(), "\t—–‘’“”•", strict=True)
    ),
}
_SYMBOLS = {b"~": "\xa0", b"_": "-", b"\n": "\n", b"\r": "\n", b"\\": "\\", b"{": "{", b"}": "}"}
_CHARSETS = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 177: 1255, 178: 1256, 186: 1257}
_CHARSETS |= {204: 1251, 222: 874, 238: 1250}


def read(data: bytes, options: ExtractOptions) -> Document:
    pieces: list[str] = []
    groups: list[tuple[bool, bool, int, int]] = []
    unseen = hidden = optional = False
    fallback_size, to_skip, font, default_page = 1, 0, 0, 1252
    code_pages: dict[int, int] = {}
    position = 0
    while token := _TOKEN.search(data, position):
        word, digits, escaped, symbol, brace, plain = token.groups()
        position, number, text = token.end(), int(digits or 0), ""
        if brace == b"{":
            groups.append((unseen, hidden, fallback_size, font))
        elif brace and groups:
            (unseen, hidden, fallback_size, font), to_skip = groups.pop(), 0
        elif symbol:
            optional, text = symbol == b"*", _SYMBOLS.get(symbol, "")
        elif word:
            unseen |= word in _UNSEEN or (optional and word not in _SEEN)
            optional, text = False, _TEXT.get(word, "")
            if word == b"u":  # It is followed by a stand-in for readers that know no Unicode.
                text, to_skip = chr(number % 65536), fallback_size
            elif word == b"uc":
                fallback_size = max(number, 0)
            elif word == b"f":
                font = number
            elif word == b"fcharset" and number in _CHARSETS:
                code_pages[font] = _CHARSETS[number]
            elif word == b"ansicpg":
                with suppress(LookupError):
                    default_page = number if codecs.lookup(f"cp{number}") else default_page
            elif word in (b"v", b"deleted", b"plain"):
                hidden = word != b"plain" and digits != b"0"
            elif word == b"bin":
                position += max(number, 0)
        elif raw := plain or (escaped and bytes.fromhex(escaped.replace(b"\\'", b"").decode())):
            text = raw[to_skip:].decode(f"cp{code_pages.get(font, default_page)}", "replace")
            to_skip = max(to_skip - len(raw), 0)
        if text and not unseen and not hidden:
            pieces.append(text)
    joined = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    out = Builder(options)
    out.add(joined.replace(f"{CELL_SEPARATOR}\n", "\n"))
    return out.build("rtf")
