"""A Document as bytes: a tag, a checksum, two lengths, JSON for the details, then `text` and `readable`.

A Document with members has a tag of its own, and theirs follow it, packed alike. Any other keeps the first
form, in which a reader passes over the details that it does not know.

Unpacking runs no code and checks the Document's invariants, so that neither a damaged store nor a faulty
extractor can hand the index something that it would trip on.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, get_args

from file_search.errors import Remark, RemarkCode
from file_search.extract.model.document import Document, Heading, Hidden, Member, Table
from file_search.process import deadlines

_TAG = b"FSDOC1"
_TAG_WITH_MEMBERS = b"FSDOC2"
_PREFIX = struct.Struct("<6sIQQ")
_TUPLES = ("records", "hyphenated_lines", "page_starts", "ocr_pages", "ocr_lines", "hidden")
_SCALARS = ("format", "wraps", "total_pages", "title", "transient", "whole_size")
_ADDED_LATER = {"ocr_lines": (), "whole_size": None, "hidden": ()}


def pack(document: Document) -> bytes:
    details = {name: getattr(document, name) for name in (*_SCALARS, *_TUPLES)}
    details["readable"] = document.readable is not None
    for name in ("tables", "headings", "remarks"):
        details[name] = [vars(item) for item in getattr(document, name)]
    members = [pack(member.document) for member in document.members]
    if members:
        pairs = zip(document.members, members, strict=True)
        details["members"] = [(member.name, member.size, len(packed)) for member, packed in pairs]
    header = json.dumps(details, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    parts = (header, document.text, document.readable or b"", *members)
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    tag = _TAG_WITH_MEMBERS if members else _TAG
    return b"".join((_PREFIX.pack(tag, checksum, len(header), len(document.text)), *parts))


def unpack(data: bytes) -> Document:
    if len(data) < _PREFIX.size or not data.startswith((_TAG, _TAG_WITH_MEMBERS)):
        raise ValueError("not a Document of this version")
    _, checksum, header_bytes, text_bytes = _PREFIX.unpack_from(data)
    body = memoryview(data)[_PREFIX.size :]
    text_end = header_bytes + text_bytes
    if zlib.crc32(body) != checksum or text_end > len(body):
        raise ValueError("the Document is damaged")
    deadlines.check()
    try:
        details = _ADDED_LATER | json.loads(bytes(body[:header_bytes]))
        listed = details.get("members", ())
        readable_end = len(body) - sum(length for _, _, length in listed)
        if readable_end < text_end or (not details["readable"] and readable_end != text_end):
            raise ValueError("the Document is damaged")
        document = Document(
            text=bytes(body[header_bytes:text_end]),
            readable=bytes(body[text_end:readable_end]) if details["readable"] else None,
            records=tuple((first, last) for first, last in details["records"]),
            tables=tuple(map(_table, details["tables"])),
            headings=tuple(Heading(**heading) for heading in details["headings"]),
            remarks=tuple(Remark(**remark) for remark in details["remarks"]),
            hyphenated_lines=tuple(details["hyphenated_lines"]),
            page_starts=tuple(details["page_starts"]),
            ocr_pages=tuple(details["ocr_pages"]),
            ocr_lines=tuple((first, last) for first, last in details["ocr_lines"]),
            hidden=tuple(Hidden(*part) for part in details["hidden"]),
            members=tuple(_unpack_members(listed, body[readable_end:])),
            **{name: details[name] for name in _SCALARS},
        )
        _check(document)
    except (KeyError, TypeError, UnicodeError) as error:
        raise ValueError(f"the Document is malformed ({type(error).__name__})") from error
    return document


def _table(fields: dict[str, Any]) -> Table:
    for name in ("rows", "merged_columns"):
        fields[name] = tuple(fields.get(name, ()))
    return Table(**fields)


def _unpack_members(listed: Iterable[tuple[str, int, int]], packed: memoryview) -> Iterator[Member]:
    for name, size, length in listed:
        yield Member(name, size, unpack(bytes(packed[:length])))
        packed = packed[length:]


def _check(document: Document) -> None:
    deadlines.check()
    count = document.line_count
    for text in (document.text, document.readable or b""):
        if not text.isascii():
            text.decode()
        if b"\r" in text or (text and not text.endswith(b"\n")):
            raise ValueError("each line must end with LF and hold no CR")
    if document.readable is not None and document.readable.count(b"\n") != count:
        raise ValueError("readable must have as many lines as text")
    tables = document.tables
    _check_lines("records", chain.from_iterable(document.records), count)
    _check_lines("ocr_lines", chain.from_iterable(document.ocr_lines), count)
    _check_lines("hidden", chain.from_iterable(part[:2] for part in document.hidden), count)
    _check_lines("tables", chain.from_iterable((t.first_line, t.last_line) for t in tables), count)
    _check_lines("headings", (heading.line_number for heading in document.headings), count)
    _check_lines("hyphenated_lines", document.hyphenated_lines, count - 1)
    _check_lines("page_starts", document.page_starts, count + 1)
    if any(t.rows and len(t.rows) != t.last_line - t.first_line + 1 for t in tables):
        raise ValueError("a table's rows must number each of its lines")
    if any(remark.code not in get_args(RemarkCode) for remark in document.remarks):
        raise ValueError("a remark has an unknown code")
    labels = chain(
        (document.format, document.title),
        (heading.text for heading in document.headings),
        (remark.message for remark in document.remarks),
        chain.from_iterable((t.header, t.sheet) for t in tables),
    )
    if not all(isinstance(label, str | None) for label in labels):
        raise ValueError("titles, headers and messages must be text")


def _check_lines(field: str, numbers: Iterable[int], highest: int) -> None:
    bounded = [1, *numbers, max(highest, 1)]
    if any(not isinstance(low, int) or low > high for low, high in pairwise(bounded)) or (
        highest < 1 and len(bounded) > 2
    ):
        raise ValueError(f"{field} must name lines of the text, in order")
