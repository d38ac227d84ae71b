"""Collects messages into a Document, alike whether they were saved as MIME or by Outlook."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from email.errors import HeaderParseError
from email.header import decode_header
from itertools import takewhile

from file_search.errors import ExtractionError, Remark
from file_search.extract.mail.bodies import Body
from file_search.extract.model.document import Document, Embedded, Heading
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.blocks import Picture
from file_search.extract.office.writer import Writer
from file_search.extract.text.decoding import codec_for, decode
from file_search.text.wording import say

HEADERS = (
    *("From", "Sender", "Reply-To", "To", "Cc", "Bcc"),
    *("Resent-From", "Resent-Sender", "Resent-To", "Resent-Cc", "Resent-Bcc", "Delivered-To", "Newsgroups"),
    *("Date", "Subject"),
)
ENCRYPTED = Remark(
    "needs_password",
    say(
        "A message is encrypted or sealed, so its body was not searched. "
        "Open it and save an unprotected copy."
    ),
)

# The library takes quadratic time on a long header, so it gets a run of encoded words at a time.
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*.:-]{1,40}\?[bBqQ]\?[^?]{0,2000}+\?=(?: (?==\?))?){1,50}")
_MAX_REMARKS = 5


def as_labelled(data: bytes, charset: str | None) -> str | None:
    """`data` as text, or None if it does not bear its label out. UTF-8 is seldom valid by chance."""
    with suppress(ValueError):
        if not data.isascii():
            return data.decode()
    with suppress(LookupError, ValueError):
        return data.decode(codec_for(charset or "ascii") or "ascii")
    return None


def header_text(value: str, charset: str | None = None) -> str:
    """A header on one line, with its encoded words and its raw bytes decoded."""
    text = " ".join(_in_header(value.encode(errors="surrogateescape"), charset).split())
    return " ".join(_ENCODED_WORDS.sub(_decode_words, text).split())


def _decode_words(words: re.Match[str]) -> str:
    try:
        return "".join(_in_header(*word) for word in decode_header(words[0].rstrip()))
    except (HeaderParseError, AttributeError):
        return words[0]


def _in_header(data: bytes, charset: str | None) -> str:
    return as_labelled(data, charset) or data.decode("cp1252", "replace")


class MailWriter:
    """Past the cut it takes no more text, but still takes files: the members do not depend on the cut."""

    def __init__(self, options: ExtractOptions) -> None:
        self.options = options
        self.folder = ""
        """Put before the names of attachments, to tell a mailbox's messages apart."""
        self._out = Writer(options)
        self._starts: list[int] = []
        self._waiting: list[Picture] = []
        self._files: list[Embedded] = []

    @property
    def is_full(self) -> bool:
        return self._out.is_full

    def add_headers(self, headers: Iterable[tuple[str, str]], *, heading: bool = False) -> None:
        """With `heading`, the message is a section named by its subject."""
        shown = [(name, value) for name, value in headers if value]
        if self.is_full or not shown:
            return
        if self._out.lines and self._out.lines[-1]:
            self._out.extend([""])
        self._starts.append(self._out.next_line)
        if heading:
            subject = dict(shown).get("Subject", "(no subject)")
            self._out.headings.append(Heading(self._out.next_line, 1, subject[:300]))
        self._out.extend([*(f"{name}: {value}" for name, value in shown), ""])

    def add_body(self, body: Body) -> None:
        """Add its lines, then the text of the pictures that came as parts of the message."""
        for part in takewhile(lambda _: not self.is_full, (*body, *self._waiting)):
            if isinstance(part, str):
                self._out.extend([part])
            else:
                self._out.write([part])
        self._waiting.clear()

    def add_picture(self, data: bytes) -> None:
        self._waiting.append(Picture(data))

    def attach(self, name: str, data: bytes, remark: Remark | None = None) -> None:
        self._files.append(Embedded(self.folder + name, data, remark))

    def remark(self, remark: Remark) -> None:
        remarks = self._out.remarks
        if remark not in remarks and sum(other.code == remark.code for other in remarks) < _MAX_REMARKS:
            remarks.append(remark)

    def decode(self, data: bytes, charset: str | None) -> str:
        """A body as text with LF line ends. Where its label is missing or wrong, it reads as a text file."""
        if (text := as_labelled(data, charset)) is not None:
            return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        try:
            decoded, remarks = decode(data, self.options.encoding)
        except ExtractionError:
            decoded, remarks = (
                b"",
                (Remark("unreadable", say("A message's body is damaged, or is not text.")),),
            )
        for remark in remarks:
            self.remark(remark)
        return decoded.decode()

    def finish(self, *, title: str | None = None, whole_size: str | None = None) -> Document:
        document = self._out.finish("email", title=title)
        return replace(
            document,
            wraps=True,
            message_starts=tuple(self._starts),
            embedded=tuple(self._files),
            whole_size=whole_size,
        )
