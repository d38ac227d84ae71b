"""A Document's lines as a person reads them: without markup, and with hidden text told apart."""

import re

from file_search.extract import Document
from file_search.extract.model.hidden import IN_REPLY, for_reply
from file_search.text.markers import ASIDE, FILLER

_ASIDE = re.compile(f"{ASIDE}.*")


def as_read(document: Document, first: int, last: int | None = None) -> str:
    """Line `first`, or the lines through `last`. Hidden text is marked, as in `read_file`."""
    return _plain(document, first, document.readable_lines(first, last))


def opening(document: Document, size: int) -> str:
    """What a viewer shows of the first `size` bytes."""
    text = _plain(document, 1, (document.readable or document.text)[:size].decode(errors="ignore"))
    return IN_REPLY.sub("", text) if document.hidden else text


def _plain(document: Document, line_number: int, readable: str) -> str:
    if document.readable is None:
        return for_reply(document, line_number, readable)
    return for_reply(document, line_number, _ASIDE.sub("", readable)).replace(FILLER, "")
