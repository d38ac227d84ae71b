"""Outlook's .msg: a compound file in which each property of the message is a stream ([MS-OXMSG])."""

import codecs
import io
import struct
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from enum import IntEnum
from typing import Any

from compressed_rtf import decompress
from olefile import OleFileIO

from file_search.errors import Remark
from file_search.extract.html.blocks import html_blocks
from file_search.extract.mail.bodies import Body, plain_lines
from file_search.extract.mail.writer import ENCRYPTED, MailWriter, as_labelled
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.rtf import RichText
from file_search.text.wording import say


class Tag(IntEnum):
    """Property ids, from [MS-OXPROPS]."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SENT_TIME = 0x0039
    FROM_NAME = 0x0042
    REPLY_TO = 0x0050
    START_TIME = 0x0060
    END_TIME = 0x0061
    FROM_ADDRESS = 0x0065
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    NAME = 0x3001
    ADDRESS = 0x3003
    ATTACHED_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MEDIA_TYPE = 0x370E
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    BODY_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    FROM_SMTP_ADDRESS = 0x5D02


_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}
_CODE_PAGES = {20127: "ascii", 20866: "koi8-r", 50220: "iso2022_jp", 51932: "euc-jp", 54936: "gb18030"}
_CODE_PAGES |= {28590 + part: f"iso8859-{part}" for part in range(1, 16)}
# The bytes before the fixed-size properties: in the file's own message, in an attached one, and elsewhere.
_TOP_HEADER, _ENCLOSED_HEADER, _PART_HEADER = 32, 24, 8
_NOT_INSIDE = Remark("skipped", say("It is a link or an object whose content is not in the message."))


class _Item:
    """A message, a recipient or an attachment."""

    def __init__(self, file: OleFileIO, node: Any, path: list[str], header_bytes: int, charset: str) -> None:
        self._file, self._path = file, path
        self._kids = {kid.name.lower(): kid for kid in node.kids}
        table = self._stream("__properties_version1.0")[header_bytes:]
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        # Type 3 is a 32-bit integer, whose padding may hold anything.
        self.numbers = {tag: value & 0xFFFFFFFF if kind == 3 else value for kind, tag, value in rows}
        self.charset = self.code_page(Tag.CODE_PAGE) or charset

    def _stream(self, name: str) -> bytes:
        return self._file.openstream([*self._path, name]).read() if name in self._kids else b""

    def code_page(self, tag: Tag) -> str | None:
        number = self.numbers.get(tag, 0)
        with suppress(LookupError):
            return codecs.lookup(_CODE_PAGES.get(number, f"cp{number}")).name
        return None

    def data(self, tag: Tag) -> bytes:
        return self._stream(f"__substg1.0_{tag:04x}0102")

    def text(self, *tags: Tag) -> str:
        """The first of these properties that has a value."""
        for tag in tags:
            wide, narrow = (self._stream(f"__substg1.0_{tag:04x}{kind}") for kind in ("001f", "001e"))
            text = wide.decode("utf-16-le", "replace") or as_labelled(narrow, self.charset)
            if text := (text or narrow.decode("cp1252", "replace")).rstrip("\0"):
                return text
        return ""

    def time(self, tag: Tag) -> str:
        with suppress(KeyError, OverflowError):
            return format_datetime(
                datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=self.numbers[tag] // 10**7)
            )
        return ""

    def items(self, prefix: str, header_bytes: int = _PART_HEADER) -> list["_Item"]:
        return [
            _Item(self._file, kid, [*self._path, name], header_bytes, self.charset)
            for name, kid in sorted(self._kids.items())
            if name.startswith(prefix)
        ]


def read(data: bytes, options: ExtractOptions) -> Document:
    out = MailWriter(options)
    with OleFileIO(io.BytesIO(data)) as file:
        message = _Item(file, file.root, [], _TOP_HEADER, options.encoding or "cp1252")
        _write(message, out)
        return out.finish(title=message.text(Tag.SUBJECT))


def _write(message: _Item, out: MailWriter) -> None:
    out.add_headers((name, " ".join(value.split())) for name, value in _headers(message))
    html = message.text(Tag.HTML_BODY)
    if not html and (encoded := message.data(Tag.HTML_BODY)):
        html = out.decode(encoded, message.code_page(Tag.BODY_CODE_PAGE) or message.charset)
    lines: Body = [*html_blocks(html, lambda address: b"" if address.startswith("cid:") else None)]
    lines = lines or plain_lines(message.text(Tag.BODY).replace("\r\n", "\n").replace("\r", "\n").rstrip())
    if not lines and (compressed := message.data(Tag.RTF_BODY)):
        lines = [*RichText(decompress(compressed)).blocks]
    attachments = message.items("__attach_version1.0_")
    if any(_is_sealed(attachment) for attachment in attachments):
        out.remark(ENCRYPTED)
        attachments = []
    enclosed = [inner for attachment in attachments for inner in _attach(attachment, out)]
    out.add_body(lines)
    for inner in enclosed:
        _write(inner, out)


def _headers(message: _Item) -> list[tuple[str, str]]:
    author = _mailbox(message, Tag.FROM_NAME, Tag.FROM_SMTP_ADDRESS, Tag.FROM_ADDRESS)
    sender = _mailbox(message, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS)
    recipients: dict[str, list[str]] = {name: [] for name in _RECIPIENT_HEADERS.values()}
    for recipient in message.items("__recip_version1.0_"):
        header = _RECIPIENT_HEADERS.get(recipient.numbers.get(Tag.RECIPIENT_TYPE, 1) & 0xF, "To")
        recipients[header].append(_mailbox(recipient, Tag.NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS))
    return [
        ("From", author or sender),
        ("Sender", sender if author not in ("", sender) else ""),
        ("Reply-To", message.text(Tag.REPLY_TO)),
        *((header, ", ".join(people)) for header, people in recipients.items()),
        ("Date", message.time(Tag.SENT_TIME)),
        ("Subject", message.text(Tag.SUBJECT)),
        ("Start", message.time(Tag.START_TIME)),
        ("End", message.time(Tag.END_TIME)),
    ]


def _mailbox(item: _Item, name_tag: Tag, *address_tags: Tag) -> str:
    name, address = item.text(name_tag), item.text(*address_tags)
    if "@" not in address:  # Exchange's internal path, which Outlook does not show.
        return name
    return f"{name} <{address}>" if name and address not in name else name or address


def _is_sealed(attachment: _Item) -> bool:
    return attachment.text(Tag.MEDIA_TYPE).lower().endswith(("pkcs7-mime", "pgp-encrypted", "rpmsg-message"))


def _attach(attachment: _Item, out: MailWriter) -> list[_Item]:
    """Hand a file or a picture to `out`. An attached message has no bytes of its own, and is returned."""
    name = attachment.text(Tag.FILE_NAME, Tag.SHORT_FILE_NAME, Tag.NAME) or "attachment"
    data, kind = attachment.data(Tag.ATTACHED_DATA), attachment.text(Tag.MEDIA_TYPE).lower()
    enclosed = attachment.items(f"__substg1.0_{Tag.ATTACHED_DATA:04x}000d", _ENCLOSED_HEADER)
    if enclosed and enclosed[0].text(Tag.MESSAGE_CLASS):
        return enclosed
    if kind.startswith("multipart/"):  # A signed message is kept whole, as it was sent.
        out.attach("signed.eml", data)
    elif kind.startswith("image/") and attachment.text(Tag.CONTENT_ID):
        out.add_picture(data)
    else:
        out.attach(name, data, None if data else _NOT_INSIDE)
    return []
