"""Formats whose lines differ from what they say only by escapes: JSON, YAML, XML and settings.

They are scanned, not parsed, so a file that is cut off, invalid or nested without end reads like any other,
and no entity is ever fetched or expanded.
"""

import html
import re
from dataclasses import replace
from html.entities import html5

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.process.lazy import lazy_regex
from file_search.text.markers import FILLER

_UNICODE = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
_JSON_ESCAPE = lazy_regex(rf'{_UNICODE}|\\["\\/bfnrt]')
_YAML_ESCAPE = lazy_regex(
    rf'{_UNICODE}|\\U[0-9a-fA-F]{{8}}|\\x[0-9a-fA-F]{{2}}|\\["\\/ 0abefnrtvNLP_]|\\$', re.M
)
_SETTINGS_ESCAPE = lazy_regex(rf"\\\\|{_UNICODE}|\\U[0-9a-fA-F]{{8}}")
_CHARACTERS = r'(?:[^"\\\n]++|\\.)*+'
_RUN = rf'"{_CHARACTERS}"|\{{(?=[^{{}}]{{0,200}}"text")(?:"{_CHARACTERS}"|[^{{}}\[\]"])*+\}}'
_RUNS = lazy_regex(rf'"text"\s*+:\s*+(\[(?:\s*+(?:{_RUN})\s*+,?){{2,}}+\s*+\])')
_RUN_PART = lazy_regex(
    rf'"(?!text")\w++"\s*+:\s*+(?:"{_CHARACTERS}")?|(?:"text"\s*+:\s*+)?"(?P<words>{_CHARACTERS})"|[^"]++'
)
# YAML has escapes only in quoted scalars, which open after a key, a dash, a bracket or indentation.
_YAML_QUOTED = lazy_regex(
    r"""(?:^ *+|[-:?] ++|[\[{,] *+|":)(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\n]++|'')*+')""", re.M | re.S
)
COLOUR = lazy_regex(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_DATA_URI = lazy_regex(r"(?<=;base64,)[A-Za-z0-9+/=]{40,}+")
_ENTITY = lazy_regex(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};|nbsp)")
_CDATA = lazy_regex(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)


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
    """Chat exports split a message where its style changes: `["Pay ", {"text": "ninety"}, " days"]`.

    Such a list reads as one sentence, and is one record.
    """
    text, pieces, records = data.decode(), [], list[tuple[int, int]]()
    position, line = 0, 1
    for runs in _RUNS.finditer(text) if '"text"' in text else ():
        first = line + text.count("\n", position, runs.start())
        pieces += [text[position : runs.start(1)], _RUN_PART.sub(_run_text, runs[1])]
        position, line = runs.end(), first + runs[0].count("\n")
        if first < line and (not records or records[-1][1] < first):
            records.append((first, line))
    readable = without_data_uris(unescape_json("".join(pieces) + text[position:]))
    return replace(with_readable(data, readable), records=tuple(records))


def _run_text(part: re.Match[str]) -> str:
    """The words and the addresses of links stay, and the syntax between them goes."""
    if part["words"] is None:
        return part[0] if "://" in part[0] else blank(part[0])
    return blank(part[0][: part.start("words") - part.start()]) + part["words"] + FILLER


def read_yaml(data: bytes, options: ExtractOptions) -> Document:
    def unquote(scalar: re.Match[str]) -> str:
        if scalar[0].endswith('"'):
            return _YAML_ESCAPE.sub(_unescape, scalar[0])
        return re.sub(r"(?<=\w)''", "'" + FILLER, scalar[0])

    return with_readable(data, without_data_uris(_YAML_QUOTED.sub(unquote, data.decode())))


def read_settings(data: bytes, options: ExtractOptions) -> Document:
    return with_readable(data, _SETTINGS_ESCAPE.sub(_unescape, data.decode()))


def _unescape(match: re.Match[str]) -> str:
    source = match[0]
    if len(source) <= 2:
        return padded(source[1:] if source[1:] in '"\\/' else " ", source)
    if len(source) == 12:
        return padded(bytes.fromhex(source.replace("\\u", "")).decode("utf-16-be"), source)
    code = int(source[2:], 16)
    return padded(chr(code), source) if code <= 0x10FFFF else source


def read_xml(data: bytes, options: ExtractOptions) -> Document:
    """Element and attribute names say what the values mean, so they stay."""
    text = _CDATA.sub(
        lambda block: (FILLER * len("<![CDATA[") + block[1]).ljust(len(block[0]), FILLER), data.decode()
    )
    return with_readable(data, without_data_uris(unescape_entities(text)))


def unescape_entities(text: str) -> str:
    """Each character stays at its column."""
    return _ENTITY.sub(_entity, text) if "&" in text else text


def _entity(match: re.Match[str]) -> str:
    source = match[0]
    return padded(html.unescape(source) if source[1] == "#" else html5.get(source[1:], source), source)
