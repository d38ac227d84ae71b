"""What mail programs get wrong and viewers forgive, and what a body may hold that is no text."""

import base64
import re
from contextlib import suppress
from email.message import Message

from file_search.errors import Remark
from file_search.extract.mail.letters import ENCRYPTED

_MAX_HEAD_BYTES = 200_000
_HEAD_END = re.compile(rb"\n\r?\n")
_KNOWN_HEADER = re.compile(rb"\n(?:content-[\w-]{1,40}|mime-version|subject|to|cc|from|date):", re.I)
_NO_HEADER = re.compile(rb"\n(?![ \t]|[!-9;-~]++:)")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*+")
_AFTER_PADDING = re.compile(r"=[=\s]*+(?=[A-Za-z0-9+/])")
_UNREAD = {
    re.compile(r"^-----BEGIN PGP MESSAGE-----", re.M): ENCRYPTED,
    re.compile(r"^begin [0-7]{3} .*+\n[!-M][ -`]{4}", re.M): Remark(
        "skipped", "A message holds a uuencoded file, which was not searched. Save that file and attach it."
    ),
    re.compile(r"^--\S++\n(?:Content-.*+\n){0,5}Content-Transfer-Encoding: base64", re.M | re.I): Remark(
        "unreadable", "A message has encoded parts in its text, which were not searched. Save it again."
    ),
}


def with_whole_head(source: bytes) -> bytes:
    """A line among the headers that is none would end them: it is joined to the one above."""
    end = _HEAD_END.search(source, 0, _MAX_HEAD_BYTES)
    last = max(
        (one.start() for one in _KNOWN_HEADER.finditer(source, 0, end.start() if end else 0)), default=0
    )
    if not _NO_HEADER.search(source, 0, last):
        return source
    return _NO_HEADER.sub(b"\n ", source[:last]) + source[last:]


def payload(part: Message) -> bytes:
    """A part's bytes. The library stops at the first padding of base64 that was written in pieces."""
    if part.get("Content-Transfer-Encoding", "").lower() == "base64":
        pieces = _AFTER_PADDING.split(written := str(part.get_payload()))
        if len(pieces) > 1 and _BASE64.fullmatch(written):
            with suppress(ValueError):
                return b"".join(base64.b64decode(f"{piece}==") for piece in pieces)
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    return data


def unread_in(text: str) -> list[Remark]:
    return [remark for pattern, remark in _UNREAD.items() if pattern.search(text)]
