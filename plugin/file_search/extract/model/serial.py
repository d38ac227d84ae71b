"""A Document as bytes: a tag, a checksum, JSON for its fields, then the fields that are bytes themselves.

It follows the annotations of the dataclass, so a new field with a default needs no code here. Unpacking runs
no code of the data's choosing.
"""

import json
import struct
import zlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from io import BytesIO
from json import JSONDecodeError
from types import UnionType
from typing import Any, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

from file_search.process import deadlines

_TAG = b"FSDOC3"
_EARLIER_TAGS = (b"FSDOC1", b"FSDOC2")
"""Those that earlier releases stored."""
_PREFIX = struct.Struct("<6sIQ")

_Value = TypeVar("_Value")
_Reader: TypeAlias = Callable[[Any, BytesIO], Any]
"""Makes a value from its JSON, and from the next bytes of the stream."""


def pack(value: object) -> bytes:
    parts: list[bytes] = []

    def as_json(item: Any) -> object:
        if isinstance(item, bytes):
            parts.append(item)
            return len(item)
        return {
            field.name: own for field in fields(item) if (own := getattr(item, field.name)) != field.default
        }

    details = json.dumps(value, default=as_json, ensure_ascii=False, separators=(",", ":"))
    parts.insert(0, details.encode(errors="replace"))
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return b"".join((_PREFIX.pack(_TAG, checksum, len(parts[0])), *parts))


def unpack(kind: type[_Value], data: bytes) -> _Value:
    """Raises ValueError on damage, or on a later version's form."""
    if not data.startswith((_TAG, *_EARLIER_TAGS)):
        raise ValueError("not a Document of this version")
    stream = BytesIO(data)
    try:
        tag, checksum, details_bytes = _PREFIX.unpack(stream.read(_PREFIX.size))
        text_bytes = None if tag == _TAG else int.from_bytes(stream.read(8), "little")
        if zlib.crc32(memoryview(data)[stream.tell() :]) != checksum:
            raise ValueError("the Document is damaged")
        deadlines.check()
        details = json.loads(stream.read(details_bytes))
        if text_bytes is not None:
            details = _upgraded(details, text_bytes, len(data) - stream.tell())
        value: _Value = _reader(kind)(details, stream)  # type: ignore[arg-type]
    except (
        AttributeError,
        KeyError,
        TypeError,
        OverflowError,
        UnicodeError,
        JSONDecodeError,
        struct.error,
    ) as error:
        raise ValueError(f"the Document is malformed ({type(error).__name__})") from error
    if stream.read(1):
        raise ValueError("the Document is damaged")
    return value


def _upgraded(details: dict[str, Any], text_bytes: int, all_bytes: int) -> dict[str, Any]:
    """The earlier form has `text`, then `readable`, then each member's Document, packed on its own."""
    members = [
        {"name": name, "size": size, "document": length} for name, size, length in details.pop("members", ())
    ]
    rest = all_bytes - text_bytes - sum(member["document"] for member in members)
    readable = rest if details.pop("readable") else None
    return {"text": text_bytes, "readable": readable, "members": members, **details}


@cache
def _reader(kind: Any) -> _Reader:
    arguments = get_args(kind)
    if kind is bytes:
        return _read_bytes
    if kind is str:
        return lambda value, _: str.__str__(value)  # Anything else is a TypeError.
    if isinstance(kind, UnionType):
        return lambda value, stream: None if value is None else _reader(arguments[0])(value, stream)
    if get_origin(kind) is tuple and arguments[0] is not int:
        read_item = _reader(arguments[0])
        return lambda items, stream: tuple([read_item(item, stream) for item in items])
    if get_origin(kind) is tuple:
        return lambda items, _: tuple(items)
    if hasattr(kind, "_fields"):
        readers = list(map(_reader, get_type_hints(kind).values()))
        return lambda items, stream: kind(*[read(x, stream) for read, x in zip(readers, items, strict=False)])
    return _dataclass_reader(kind) if is_dataclass(kind) else lambda value, _: value


def _dataclass_reader(kind: Any) -> _Reader:
    hints = get_type_hints(kind)

    def read(details: dict[str, Any] | int, stream: BytesIO) -> Any:
        if isinstance(details, int):
            return unpack(kind, _read_bytes(details, stream))
        known = (name for name in details if name in hints)
        return kind(**{name: _reader(hints[name])(details[name], stream) for name in known})

    return read


def _read_bytes(length: int, stream: BytesIO) -> bytes:
    if len(data := stream.read(length)) != length:
        raise ValueError("the Document is damaged")
    return data
