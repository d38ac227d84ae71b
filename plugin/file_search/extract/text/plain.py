"""Prose, logs and code. Most of it reads as it is written, and is then not even copied."""

import re
from dataclasses import replace

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.escapes import COLOUR, blank, with_readable, without_data_uris
from file_search.extract.text.hyphens import mend

_BROKEN_WORD = re.compile(rb"-(?<=[A-Za-z\x80-\xff]-)\n *+[A-Za-z\x80-\xff]")


def read(data: bytes, options: ExtractOptions) -> Document:
    """A terminal's colour codes, and pictures in base64, are not searched."""
    return Document(text=data) if is_quick(data) else with_readable(data, undecorated(data.decode()))


def read_prose(data: bytes, options: ExtractOptions) -> Document:
    return with_whole_words(read(data, options))


def is_quick(data: bytes) -> bool:
    return b"\x1b" not in data and b";base64," not in data


def undecorated(text: str) -> str:
    return without_data_uris(COLOUR.sub(lambda code: blank(code[0]), text))


def with_whole_words(document: Document) -> Document:
    """Mends the words that are hyphenated at a line's end."""
    readable = document.readable or document.text
    if not _BROKEN_WORD.search(readable):
        return document
    lines, mended = mend(readable.decode().split("\n"), ())
    return (
        replace(document, readable="\n".join(lines).encode(), hyphenated_lines=mended) if mended else document
    )
