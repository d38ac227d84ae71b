"""What the host and a worker say to each other: a Request and its bytes one way, frames the other."""

import struct
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import reduce
from importlib import import_module
from typing import IO, Any, Literal, NamedTuple, TypeAlias, cast

Cause: TypeAlias = Literal["not_started", "timeout", "memory", "crashed", "raised"]
"""Why a call gave no result."""

_HEADER = struct.Struct("<BQ")
_CHUNK_BYTES = 1 << 20


class Request(NamedTuple):
    """A call of `function(data, **arguments)`, which returns bytes or yields them in parts."""

    target: str
    """`module:function`."""
    arguments: Mapping[str, Any]
    """Whatever JSON can carry."""
    seconds: float
    memory_bytes: int
    preload: Sequence[str] = ()
    """Other targets to import before the clock starts."""


class Frame(IntEnum):
    PART = 0
    ACCEPTED = 1
    """Holds the worker's process id, which on Windows is not that of its launcher."""
    TICK = 2
    """Gives the worker its `seconds` anew."""
    DONE = 3
    FAILED = 4
    CORES = 5
    """Asks for this many idle cores, until the call ends. The host answers with how many it lends."""


def resolve(target: str) -> Callable[..., Any]:
    module, _, function = target.partition(":")
    return cast("Callable[..., Any]", reduce(getattr, function.split("."), import_module(module)))


def send(stream: IO[bytes], kind: Frame, payload: bytes = b"") -> None:
    """Write one frame to an unbuffered pipe."""
    for view in (memoryview(_HEADER.pack(kind, len(payload))), memoryview(payload)):
        while view:
            view = view[stream.write(view[:_CHUNK_BYTES]) :]


def receive(stream: IO[bytes]) -> tuple[Frame, bytes]:
    """Read one frame. Raises EOFError if the other side has gone."""
    kind, size = _HEADER.unpack(_read_exactly(stream, _HEADER.size))
    return Frame(kind), _read_exactly(stream, size)


def _read_exactly(stream: IO[bytes], size: int) -> bytes:
    chunks = []
    while size:
        if not (chunk := stream.read(min(size, _CHUNK_BYTES))):
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
