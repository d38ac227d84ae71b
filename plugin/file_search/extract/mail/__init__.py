"""Saved e-mail, mailboxes and web archives: the headers that people read, then the body as it is shown."""

import base64
import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import Any

from file_search.errors import Remark
from file_search.extract.html.blocks import Load, html_blocks
from file_search.extract.mail.bodies import Body, one_version, plain_lines
from file_search.extract.mail.writer import ENCRYPTED, HEADERS, MailWriter, as_labelled, header_text
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.decoding import decode
from file_search.text.wording import say

# Such as "From ana@example.org Mon Mar  2 10:00:00 2026", or a bare "From ", before a header.
_SEPARATOR = re.compile(rb"^From (?:[^\n]{0,200}\d:\d\d[^\n]{0,60}|[- ]{0,3}\r?)\n(?=[!-9;-~]{1,80}:)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(?=>*+From )", re.M)
_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\n")
_MAX_PARAMETER_CHARACTERS = 4_000
_BODIES = ("text/plain", "text/html", "text/enriched", "text/rfc822-headers")
_UNNAMED = {"text/calendar": "invite.ics", "text/vcard": "contact.vcf", "text/csv": "attachment.csv"}
# Parts that serve the mail or the page, and that no viewer shows.
_MACHINERY = re.compile(
    r"text/css|.*/(?:x-)?(?:javascript|applefile|mso)|.*officetheme|font/.*|.*[/-]font-.*"
)
_SEALED = re.compile(r"multipart/encrypted|application/(?:x-)?pkcs7-mime")
_MAX_HEAD_BYTES = 200_000
_HEAD_END = re.compile(rb"\n\r?\n")
_KNOWN_HEADER = re.compile(rb"\n(?:content-[\w-]{1,40}|mime-version|subject|to|cc|from|date):", re.I)
_NO_HEADER = re.compile(rb"\n(?![ \t]|[!-9;-~]++:)")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*+")
_AFTER_PADDING = re.compile(r"=[=\s]*+(?=[A-Za-z0-9+/])")
_UNREAD = {
    re.compile(r"^-----BEGIN PGP MESSAGE-----", re.M): ENCRYPTED,
    re.compile(r"^begin [0-7]{3} .*+\n[!-M][ -`]{4}", re.M): Remark(
        "skipped",
        say("A message holds a uuencoded file, which was not searched. Save that file and attach it."),
    ),
    re.compile(r"^--\S++\n(?:Content-.*+\n){0,5}Content-Transfer-Encoding: base64", re.M | re.I): Remark(
        "unreadable", say("A message has encoded parts in its text, which were not searched. Save it again.")
    ),
}


class _RawHeaders(email.policy.Compat32):
    """Hands headers over as they are written. The parsers of the default policy raise on odd ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # The library reads the parameters of these in quadratic time.
        return value[:_MAX_PARAMETER_CHARACTERS].strip() if name.lower().startswith("content-") else value


class _Part(Message):
    def get_param(
        self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True
    ) -> Any:
        """The boundary, the charset and the file name all come through here. A garbled one is absent."""
        try:
            return super().get_param(param, failobj, header, unquote)
        except (TypeError, ValueError):
            return failobj


_POLICY = _RawHeaders(message_factory=_Part, max_line_length=None, mangle_from_=False)


def read(data: bytes, options: ExtractOptions) -> Document:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(data)[0]
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if length := _APPLE_LENGTH.match(data):  # An .emlx file ends with Mail's own notes.
        data = data[length.end() :][: int(length[1])]
    out = MailWriter(options)
    sources = list(_messages(data))
    if len(sources) == 1:
        message = email.message_from_bytes(_with_whole_head(sources[0]), policy=_POLICY)
        _write(message, out)
        return out.finish(title=header_text(message["Subject"] or ""))
    for number, source in enumerate(sources, 1):
        out.folder = f"message {number}/"
        try:
            _write(email.message_from_bytes(_with_whole_head(source), policy=_POLICY), out, heading=True)
        except (ValueError, LookupError, TypeError, RecursionError):
            message_lost = say("Message {number} is damaged, and was not searched in full.", number=number)
            out.remark(Remark("unreadable", message_lost))
    return out.finish(whole_size=say("{count:,} messages", count=len(sources)))


def _messages(data: bytes) -> Iterator[bytes]:
    if _SEPARATOR.match(data):
        yield from (_ESCAPED_FROM.sub(b"", source) for source in _SEPARATOR.split(data)[1:])
    else:
        yield data


def _write(message: Message, out: MailWriter, *, heading: bool = False) -> None:
    charset = next(filter(None, message.get_charsets()), None)
    headers = [(name, header_text(value, charset)) for name in HEADERS for value in message.get_all(name, ())]
    out.add_headers(headers, heading=heading)
    out.add_body(_body(message, out, _loader(message)))
    for enclosed in _enclosed(message):
        _write(enclosed, out)


def _children(part: Message) -> list[Message]:
    return (
        [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []
    )


def _enclosed(part: Message) -> Iterator[Message]:
    """The messages that are forwarded in the body, as opposed to attached."""
    if part.get_content_type() == "message/rfc822":
        yield from () if _is_attached(part) else _children(part)
    else:
        for child in _children(part):
            yield from _enclosed(child)


def _is_attached(part: Message) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


def _loader(message: Message) -> Load:
    """Gives the style sheets of a web archive. The pictures of a message are read as its parts."""
    parts = {str(part["Content-Location"]).rpartition("/")[2]: part for part in message.walk()}

    def load(address: str) -> bytes | None:
        if (part := parts.get(address.rpartition("/")[2])) and part.get_content_type() == "text/css":
            return _payload(part)
        return b"" if part or address.startswith("cid:") else None

    return load


def _body(part: Message, out: MailWriter, load: Load) -> Body:
    """The lines that `part` shows. Its files and pictures go to `out`."""
    kind = part.get_content_type()
    if _SEALED.fullmatch(kind):
        out.remark(ENCRYPTED)
    elif kind == "message/rfc822":
        if _is_attached(part):
            _attach_message(part, out)
    elif part.is_multipart():
        versions = [lines for child in _children(part) if (lines := _body(child, out, load))]
        if kind == "message/delivery-status":
            return [f"{name}: {header_text(value)}" for c in _children(part) for name, value in c.items()]
        if kind == "multipart/alternative" and versions:
            return one_version(versions)
        return [line for lines in versions for line in lines]
    else:
        return _leaf(part, kind, out, load)
    return []


def _leaf(part: Message, kind: str, out: MailWriter, load: Load) -> Body:
    data = _payload(part)
    is_attachment = part.get_content_disposition() == "attachment"
    # A multipart whose boundary is missing comes as one part, and is still text.
    if (kind in _BODIES or kind.startswith("multipart/")) and not _is_attached(part):
        if out.is_full:
            return []
        text = out.decode(data, part.get_content_charset())
        if kind == "text/html":
            return list(html_blocks(text, load))
        for sign, remark in _UNREAD.items():
            if sign.search(text):
                out.remark(remark)
        flowed, delete_space = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
        return plain_lines(text, flowed=flowed == "flowed", delete_space=delete_space == "yes")
    if kind.startswith("image/") and not is_attachment:
        out.add_picture(data)
    elif not kind.endswith("-signature") and (is_attachment or not _MACHINERY.fullmatch(kind)):
        if kind.startswith("text/") and (recoded := as_labelled(data, part.get_content_charset())):
            data = recoded.encode(errors="replace")  # As a file of its own, it has no label any more.
        name = part.get_filename() or part.get("Content-Location", "").rpartition("/")[2]
        out.attach(header_text(name) or _UNNAMED.get(kind, "attachment"), data)
    return []


def _attach_message(part: Message, out: MailWriter) -> None:
    for message in _children(part):
        data = message.as_bytes(policy=_POLICY)
        if part.get("Content-Transfer-Encoding", "").strip().lower() == "base64":  # Forbidden, but sent.
            data = base64.b64decode(data + b"==")
        subject = header_text(message["Subject"] or "")[:80].replace("/", " ") or "message"
        out.attach(header_text(part.get_filename() or "") or f"{subject}.eml", data)


def _with_whole_head(source: bytes) -> bytes:
    """A line among the headers that is none would end them: it is joined to the one above."""
    end = _HEAD_END.search(source, 0, _MAX_HEAD_BYTES)
    last = max(
        (one.start() for one in _KNOWN_HEADER.finditer(source, 0, end.start() if end else 0)), default=0
    )
    if not _NO_HEADER.search(source, 0, last):
        return source
    return _NO_HEADER.sub(b"\n ", source[:last]) + source[last:]


def _payload(part: Message) -> bytes:
    """A part's bytes. The library stops at the first padding of base64 that was written in pieces."""
    if part.get("Content-Transfer-Encoding", "").lower() == "base64":
        pieces = _AFTER_PADDING.split(written := str(part.get_payload()))
        if len(pieces) > 1 and _BASE64.fullmatch(written):
            with suppress(ValueError):
                return b"".join(base64.b64decode(f"{piece}==") for piece in pieces)
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    return data
