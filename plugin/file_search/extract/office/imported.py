"""Text that a Word file imports where it stands, as web apps write them: HTML, a web archive, RTF or text."""

import email
import re
from collections.abc import Iterator

from file_search.errors import ExtractionError
from file_search.extract.html.blocks import html_blocks
from file_search.extract.office.blocks import Block, Paragraph, Unread
from file_search.extract.office.rtf import RichText
from file_search.extract.text.decoding import decode
from file_search.text.wording import say

_ARCHIVE = re.compile(rb"(?im)^MIME-Version:")
_TAG = re.compile(rb"<[a-zA-Z!]")


def imported_blocks(data: bytes) -> Iterator[Block]:
    try:
        if data.startswith(b"{\\rtf"):
            text = RichText(data)
            yield from text.blocks
            yield from [Unread(say("objects in imported text"))] * bool(text.objects)
        elif _ARCHIVE.search(data, 0, 1024):
            yield from _archive_blocks(data)
        elif _TAG.search(decoded := decode(data)[0]):
            yield from html_blocks(decoded.decode(), lambda _: None)
        else:
            yield from map(Paragraph, decoded.decode().split("\n"))
    except ExtractionError:
        yield Unread(say("imported parts that are not text"))


def _archive_blocks(data: bytes) -> Iterator[Block]:
    pages, pictures = [], {}
    for part in email.message_from_bytes(data.lstrip()).walk():
        if isinstance(content := part.get_payload(decode=True), bytes):
            pictures[str(part["Content-Location"]).rpartition("/")[2]] = content
            pages += [content] * (part.get_content_subtype() == "html")
    for page in pages:
        yield from html_blocks(
            decode(page)[0].decode(), lambda source: pictures.get(source.rpartition("/")[2])
        )
