"""The messages of a mail file. Its reader says where each starts, so a quoted header starts none."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from itertools import pairwise

from file_search.extract import Document
from file_search.structure.reading import as_read
from file_search.structure.records.base import Message, Place, Records, label_of
from file_search.structure.records.stamps import in_utc

_MAX_SENDER_CHARACTERS = 80


class Mailbox(Records):
    def label(self, document: Document, place: Place) -> str | None:
        if not (count := bisect_right(document.message_starts, place.line_number)):
            return None
        headers, _ = _headers(document, document.message_starts[count - 1])
        return label_of(headers.get("From", "")[:_MAX_SENDER_CHARACTERS], headers.get("Date"))

    def messages(self, document: Document) -> Iterator[Message]:
        for start, following in pairwise((*document.message_starts, document.line_count + 1)):
            headers, body = _headers(document, start)
            text = as_read(document, body, following - 1).strip() if body < following else ""
            yield Message(
                start, _time(headers.get("Date", "")), headers.get("From"), headers.get("Subject"), text
            )


def _headers(document: Document, start: int) -> tuple[dict[str, str], int]:
    """Those that the reader wrote from line `start` to the next blank one, and the number of that one."""
    headers: dict[str, str] = {}
    while start <= document.line_count and (line := document.lines(start)):
        name, _, value = line.partition(": ")
        headers.setdefault(name, value)
        start += 1
    return headers, start


def _time(written: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return in_utc(parsedate_to_datetime(written))
    return None
