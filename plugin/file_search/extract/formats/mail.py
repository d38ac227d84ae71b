"""Saved e-mail and web archives: the main headers, then the body without its transfer encoding."""

import email
import email.policy
import re
from contextlib import suppress
from email.message import Message

from file_search.extract.builder import one_line
from file_search.extract.decoding import decode
from file_search.extract.document import ASIDE, FILLER, Document, Remark, encode_lines
from file_search.extract.formats.markup import read_html
from file_search.extract.options import ExtractOptions

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read(data: bytes, options: ExtractOptions) -> Document:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    unread: list[str] = []
    text = encode_lines(_lines(message, options, unread))
    remarks: tuple[Remark, ...] = ()
    if unread:
        names = ", ".join(unread)[:200]
        remarks = (Remark("skipped", f"Its attachments were not searched ({names}). Attach them too."),)
    title = one_line(str(message["Subject"] or "")) or None
    return Document(text=text, format="email", wraps=True, title=title, remarks=remarks)


def _lines(part: Message, options: ExtractOptions, unread: list[str]) -> list[str]:
    lines = [f"{name}: {part[name]}" for name in _HEADERS if part[name]]
    lines += [""] * bool(lines)
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        versions = [_lines(child, options, unread) for child in children]
        if part.get_content_subtype() == "alternative":  # The same body twice; the plain one may be a stub.
            versions = [max(versions, key=lambda version: len("".join(version).split()), default=[])]
        return lines + [line for version in versions for line in version]
    if part.get_content_maintype() != "text" or part.get_content_disposition() == "attachment":
        if part.get_content_disposition() == "attachment" or part.get_content_maintype() == "application":
            unread.append(one_line(part.get_filename() or part.get_content_type()))
        return lines
    body = _body(part)
    if part.get_content_subtype() == "html":
        return lines + _shown(body, options)
    return lines + ([] if part.get_content_subtype() == "css" else body.decode().split("\n")[:-1])


def _body(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    with suppress(LookupError, ValueError):  # Where the label is wrong, the encoding is detected.
        charset = (part.get_content_charset() or "utf-8").replace("iso-8859-1", "cp1252")
        payload = payload.decode(charset).encode()
    return decode(payload)[0]


def _shown(body: bytes, options: ExtractOptions) -> list[str]:
    blocks = re.sub(rb"(?i)(?=<(?:p|div|br|tr|li|h\d)[\s>/])", b"\n", body.replace(b"\n", b" ")) + b"\n"
    page = read_html(blocks, options)
    lines = (page.readable or page.text).decode().replace(FILLER, "").split("\n")
    return [text for line in lines if (text := " ".join(line.partition(ASIDE)[0].split()))]
