"""One call of an extractor, and the frames that carry it to a worker and back."""

import json
import struct
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import IO, NamedTuple

from file_search.extract.cuts import cut
from file_search.extract.document import Document, ExtractionError, Remark, RemarkCode
from file_search.extract.options import ExtractOptions
from file_search.limits import Limits

_LENGTH = struct.Struct("<Q")
_CHUNK_BYTES = 1 << 20


class Job(NamedTuple):
    target: str
    format: str
    options: ExtractOptions
    path: str | None = None
    partial: bool = False

    def to_bytes(self) -> bytes:
        options = {key: value for key, value in vars(self.options).items() if not key.startswith("_")}
        options["limits"] = vars(self.options.limits)
        return json.dumps({**self._asdict(), "options": options}).encode()

    @staticmethod
    def from_bytes(data: bytes) -> "Job":
        job = json.loads(data)
        options = {**job["options"], "limits": Limits(**job["options"]["limits"])}
        return Job(**{**job, "options": ExtractOptions(**options)})


def failure(code: RemarkCode, message: str, *, transient: bool = False) -> Document:
    return Document(remarks=(Remark(code, message),), transient=transient)


def run(job: Job, data: bytes, on_start: Callable[[], None] | None = None) -> Document:
    """Call the extractor and apply the cut. A failure comes back as a remark."""
    module, _, function = job.target.partition(":")
    try:
        read = import_module(module)
        for attribute in function.split("."):
            read = getattr(read, attribute)
    except Exception as error:  # noqa: BLE001 - importing runs a third party's code
        cause = f"{type(error).__name__}: {getattr(error, 'name', None) or module}"
        message = f"The reader of {job.format} files could not be loaded ({cause}). Install it again."
        return failure("unreadable", message, transient=True)
    if on_start:
        on_start()
    try:
        if job.path:
            with open(job.path, "rb") as stream:
                data = stream.read()
        document: Document = read(data, job.options)  # type: ignore[operator]
        document = cut(document, job.options.max_text_bytes, partial=job.partial)
        if not document.remarks and not document.text.strip():
            return replace(document, remarks=(Remark("skipped", "It holds no text."),))
    except ExtractionError as error:
        return Document(remarks=(error.remark,))
    except MemoryError:
        limit = job.options.limits.parse_memory_bytes
        message = f"Reading it needs over {limit:,} bytes of memory (parse_memory_bytes). Split the file."
        return failure("unreadable", message, transient=True)
    except Exception as error:  # noqa: BLE001 - parsers raise anything; their messages may quote the file
        message = f"It is damaged and could not be read ({type(error).__name__}). Save or export it again."
        return failure("unreadable", message, transient=isinstance(error, OSError | ImportError))
    return document


def send(stream: IO[bytes], payload: bytes) -> None:
    """Write one frame to an unbuffered pipe."""
    for part in (_LENGTH.pack(len(payload)), payload):
        view = memoryview(part)
        while view:
            view = view[stream.write(view[:_CHUNK_BYTES]) :]


def receive(stream: IO[bytes]) -> bytes:
    """Read one frame. Raises EOFError if the other side has gone."""
    return _read_exactly(stream, _LENGTH.unpack(_read_exactly(stream, _LENGTH.size))[0])


def _read_exactly(stream: IO[bytes], size: int) -> bytes:
    chunks = []
    while size:
        if not (chunk := stream.read(min(size, _CHUNK_BYTES))):
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
