"""Chats exported as JSON, as by Slack or Teams: a message is an object with a sender, a time and text."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from file_search.extract import Document
from file_search.process import deadlines
from file_search.structure.records.base import Message, Place, label_of
from file_search.structure.records.stamps import in_utc, time_since_1970
from file_search.structure.records.trees import JsonTree, offsets_of

# The names that exports use, the most telling first. A value that is an object is searched in turn.
_SENDER_KEYS = (
    *("user_profile", "real_name", "displayName", "sender_name", "user_name", "username"),
    *("from", "sender", "author", "speaker", "user"),
)
_NAME_KEYS = ("name", "login", "application")
_TIME_KEYS = (
    *("ts", "createdDateTime", "originalarrivaltime"),
    *("timestamp", "timestamp_ms", "date", "created_at", "time"),
)
_TEXT_KEYS = ("text", "content", "body")
_KEY_PATTERNS = [
    re.compile(rf'"(?:{"|".join(keys)})"\s*:'.encode()) for keys in (_SENDER_KEYS, _TIME_KEYS, _TEXT_KEYS)
]
_SAMPLE_BYTES = 100_000
_MAX_MESSAGE_BYTES = 200_000
_OBJECT = re.compile(rb"(?:^|[\[,])\s*+(\{)", re.MULTILINE)
_TAG = re.compile(r"</?(?:p|div|span|a|at|b|i|br|strong|em|ul|ol|li|img|emoji|attachment)\b[^<>]*>")
_DECODER = json.JSONDecoder(strict=False)


class JsonChat(JsonTree):
    """Outside its messages, it is JSON like any other."""

    @staticmethod
    def may_hold_messages(document: Document) -> bool:
        return all(pattern.search(document.text, 0, _SAMPLE_BYTES) for pattern in _KEY_PATTERNS)

    def label(self, document: Document, place: Place) -> str | None:
        start, focus = offsets_of(document, place)
        line_start = int(document.line_offsets[place.line_number - 1])
        # An object of JSON Lines has no node above it.
        for offset in (*(node.start for node in self.ancestors(focus)), line_start):
            opening = _OBJECT.match(document.text, offset if offset == line_start else offset - 1)
            if opening and opening.start(1) < start and (found := _message_at(document, opening.start(1))):
                return label_of(found[0].sender, (found[0].time or "")[:19])
        return super().label(document, place)

    def messages(self, document: Document) -> Iterator[Message]:
        offset = 0
        while opening := _OBJECT.search(document.text, offset):
            deadlines.check()
            offset = opening.end()
            if found := _message_at(document, opening.start(1)):
                message, offset = found
                yield message


def _message_at(document: Document, start: int) -> tuple[Message, int] | None:
    """The message whose object opens at byte `start`, and the byte where it ends."""
    for size in (_MAX_MESSAGE_BYTES // 50, _MAX_MESSAGE_BYTES):
        source = document.text[start : start + size].decode(errors="ignore")
        with suppress(ValueError, RecursionError):
            fields, length = _DECODER.raw_decode(source)
            sender, time = _first(fields, _SENDER_KEYS, _NAME_KEYS), _time(_first(fields, _TIME_KEYS) or "")
            if not (sender and time and any(key in fields for key in _TEXT_KEYS)):
                return None
            text = html.unescape(_TAG.sub("", (_first(fields, _TEXT_KEYS) or "").replace("</p>", "\n")))
            line_number = int(document.line_offsets.searchsorted(start, "right"))
            message = Message(line_number, time, sender, _first(fields, ("subject",)), text.strip())
            return message, start + len(source[:length].encode())
    return None


def _first(fields: object, keys: Sequence[str], inner_keys: Sequence[str] = ()) -> str | None:
    """The first of those keys that has a value, as text."""
    if isinstance(fields, list):  # Telegram splits a text at each change of style.
        return "".join(_first(piece, keys) or "" for piece in fields)
    if not isinstance(fields, dict):
        return None if fields is None else str(fields).encode(errors="replace").decode()
    values = (_first(fields[key], (*keys, *inner_keys)) for key in keys if key in fields)
    return next(filter(None, values), None)


def _time(written: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return time_since_1970(written) or in_utc(datetime.fromisoformat(written))
    return None
