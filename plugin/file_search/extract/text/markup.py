"""XML as a person reads it, and the entities that it shares with HTML. None is ever fetched or expanded."""

import html
import re
from html.entities import html5

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.escapes import padded, with_readable, without_data_uris
from file_search.text.markers import FILLER

_ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};|nbsp)")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)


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
