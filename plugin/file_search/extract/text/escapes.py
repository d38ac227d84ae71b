"""Formats whose lines differ from what they say only by escapes: JSON, YAML, settings and terminal output.

They are scanned, not parsed, so a file that is cut off, invalid or nested without end reads like any other.
"""

import html
import re

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.text.markers import FILLER

_UNICODE = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
_JSON_ESCAPE = re.compile(rf'{_UNICODE}|\\["\\/bfnrt]')
_YAML_ESCAPE = re.compile(
    rf'{_UNICODE}|\\U[0-9a-fA-F]{{8}}|\\x[0-9a-fA-F]{{2}}|\\["\\/ 0abefnrtvNLP_]|\\$', re.M
)
_SETTINGS_ESCAPE = re.compile(rf"\\\\|{_UNICODE}|\\U[0-9a-fA-F]{{8}}")
# YAML has escapes only in quoted scalars, which open after a key, a dash, a bracket or indentation.
_YAML_QUOTED = re.compile(
    r"""(?:^ *+|[-:?] ++|[\[{,] *+|":)(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\n]++|'')*+')""", re.M | re.S
)
_MARKDOWN_ESCAPE = re.compile(
    r"(?P<code>```.*?(?:```|\Z)|`[^`\n]{1,400}`)|\\(?P<escaped>[_*#<>\[\]])|&#?\w{1,32};", re.S
)
COLOUR = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_DATA_URI = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{40,}+")


def padded(replacement: str, source: str) -> str:
    """`replacement` in the columns of `source`. What cannot stand in a line becomes a space."""
    if not replacement.isprintable():
        replacement = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", replacement)
    return replacement[: len(source)].ljust(len(source), FILLER)


def blank(source: str) -> str:
    """FILLER in the place of `source`, line ends kept."""
    if "\n" not in source:
        return FILLER * len(source)
    return "\n".join(FILLER * len(line) for line in source.split("\n"))


def without_data_uris(text: str) -> str:
    return _DATA_URI.sub(lambda match: blank(match[0]), text) if ";base64," in text else text


def with_readable(data: bytes, readable: str) -> Document:
    encoded = readable.encode(errors="replace")
    return Document(text=data, readable=None if encoded == data else encoded)


def unescape_json(text: str) -> str:
    return _JSON_ESCAPE.sub(_unescape, text)


def read_json(data: bytes, options: ExtractOptions) -> Document:
    return with_readable(data, without_data_uris(unescape_json(data.decode())))


def read_yaml(data: bytes, options: ExtractOptions) -> Document:
    def unquote(scalar: re.Match[str]) -> str:
        if scalar[0].endswith('"'):
            return _YAML_ESCAPE.sub(_unescape, scalar[0])
        return re.sub(r"(?<=\w)''", "'" + FILLER, scalar[0])

    return with_readable(data, without_data_uris(_YAML_QUOTED.sub(unquote, data.decode())))


def read_settings(data: bytes, options: ExtractOptions) -> Document:
    return with_readable(data, _SETTINGS_ESCAPE.sub(_unescape, data.decode()))


def read_decorated(data: bytes, options: ExtractOptions) -> Document:
    """Plain text with a terminal's colour codes, or with pictures inline."""
    return with_readable(data, without_data_uris(COLOUR.sub(lambda code: blank(code[0]), data.decode())))


def read_markdown(data: bytes, options: ExtractOptions) -> Document:
    """Escapes and entities mean nothing inside code, which is passed over."""

    def decode(match: re.Match[str]) -> str:
        source = match[0]
        return source if match["code"] else padded(match["escaped"] or html.unescape(source), source)

    text = COLOUR.sub(lambda code: blank(code[0]), _MARKDOWN_ESCAPE.sub(decode, data.decode()))
    return with_readable(data, without_data_uris(text))


def _unescape(match: re.Match[str]) -> str:
    source = match[0]
    if len(source) <= 2:
        return padded(source[1:] if source[1:] in '"\\/' else " ", source)
    if len(source) == 12:
        return padded(bytes.fromhex(source.replace("\\u", "")).decode("utf-16-be"), source)
    code = int(source[2:], 16)
    return padded(chr(code), source) if code <= 0x10FFFF else source
