"""Streams the files of a multipart body to scratch files, hashing them and holding them to their limits.

Starlette's form parser is not used: it bounds no single file, keeps no path that a parser process could
open, and drops a last part that was cut short without a word.
"""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from file_search import FileSearchError
from file_search.inputs.names import uploaded_name
from file_search.limits import MEGABYTE
from file_search_api.service.files import Received
from file_search_api.store import Store, discard_scratch
from file_search_api.store.faults import disk_faults, limit_exceeded

MAX_FILES = 1_000
MAX_FIELD_BYTES = MEGABYTE
_STALL_SECONDS = 60

_HOW = "Send multipart/form-data with a file in the field `file`, as in: curl -F file=@notes.txt"


def is_multipart(request: Request) -> bool:
    return parse_options_header(request.headers.get("content-type"))[0] == b"multipart/form-data"


async def body_of(
    request: Request, limit: str, max_bytes: int, seconds: float = _STALL_SECONDS
) -> AsyncIterator[bytes]:
    """A body as it arrives. Raises `limit_exceeded`, naming the `limit`, or `request_timeout`."""
    clock, chunks, received = asyncio.get_running_loop().time, request.stream(), 0
    declared, deadline = request.headers.get("content-length", ""), clock() + seconds
    while max(received, int(declared) if declared.isdecimal() else 0) <= max_bytes:
        try:
            async with asyncio.timeout_at(min(clock() + _STALL_SECONDS, deadline)):
                chunk = await anext(chunks, None)
        except TimeoutError as error:
            message = (
                f"The body stalled for {_STALL_SECONDS} s, or took over {seconds:,.0f} s. Send it again."
            )
            raise FileSearchError("request_timeout", message) from error
        if chunk is None:
            return
        if (received := received + len(chunk)) <= max_bytes:
            yield chunk
    raise _too_large(
        f"This request's body may have {max_bytes:,} bytes ({limit}), and has more.", limit, max_bytes
    )


class Receiver:
    """Reads one request. `discard` removes whatever it wrote. Unwanted fields are passed over."""

    def __init__(self, store: Store, wanted_fields: Collection[str]) -> None:
        self.fields: dict[str, bytearray] = {}
        self._store, self._wanted_fields = store, wanted_fields
        self._received: list[Received] = []
        self._paths: list[Path] = []
        self._complete = False
        self._output: IO[bytes] | None = None
        self._begin_part()

    async def receive(self, request: Request) -> list[Received]:
        boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
        if not is_multipart(request) or not boundary:
            raise _invalid(f"The body is not multipart, or names no boundary. {_HOW}")
        parser, settings, buffer = self._parser(boundary), self._store.settings, bytearray()
        body = body_of(
            request, "max_upload_bytes", settings.max_upload_bytes, settings.upload_timeout_seconds
        )
        async for chunk in body:
            buffer += chunk
            if len(buffer) >= MEGABYTE // 2:  # Each turn on a thread has a cost.
                await run_in_threadpool(_feed, parser, bytes(buffer))
                buffer.clear()
        await run_in_threadpool(_feed, parser, bytes(buffer))
        if not self._complete:
            raise _invalid("The multipart body ends before its closing boundary: it was cut short.")
        if not self._received:
            raise _invalid(f"The body holds no file. {_HOW}")
        return self._received

    def discard(self) -> None:
        # Closed first, since Windows removes no open file. On a full disk only the flush fails.
        if self._output:
            with suppress(OSError):
                self._output.close()
        discard_scratch(self._paths)

    def _parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_part_begin": self._begin_part,
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._open,
                "on_part_data": self._write,
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        )

    def _begin_part(self) -> None:
        self._header, self._value, self._disposition = bytearray(), bytearray(), b""
        self._name, self._size, self._digest = "", 0, sha256()
        self._field: bytearray | None = None

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = bytes(self._value)
        self._header.clear()
        self._value.clear()

    def _open(self) -> None:
        _, options = parse_options_header(self._disposition)
        is_named, is_file = b"filename" in options, options.get(b"name") == b"file"
        if is_named != is_file:
            raise _invalid(f"A file must be in the field `file`, and have a filename. {_HOW}")
        if is_file:
            if len(self._received) == MAX_FILES:
                message = f"One request may carry {MAX_FILES:,} files. Send the rest in another."
                raise _too_large(message, "files_per_request", MAX_FILES)
            self._name = _file_name(options[b"filename"])
            self._output = self._store.scratch_file()
            self._paths.append(Path(self._output.name))
        elif (name := options.get(b"name", b"").decode("latin-1")) in self._wanted_fields:
            if name in self.fields:
                raise _invalid(f"The field `{name}` is given twice. Give it once, for all the files.")
            self._field = self.fields[name] = bytearray()

    def _write(self, data: bytes, start: int, end: int) -> None:
        if self._output:
            self._size += end - start
            if self._size > (limit := self._store.settings.max_file_bytes):
                message = f"{self._name} is over the limit of {limit:,} bytes (max_file_bytes)."
                raise _too_large(message, "max_file_bytes", limit, file=self._name)
            part = memoryview(data)[start:end]
            self._digest.update(part)
            self._output.write(part)
        elif self._field is not None:
            self._field += data[start:end]
            if len(self._field) > MAX_FIELD_BYTES:
                message = f"A form field has at most {MAX_FIELD_BYTES:,} bytes."
                raise _too_large(message, "json_bytes", MAX_FIELD_BYTES)

    def _end_part(self) -> None:
        if self._output:
            self._output.close()
            self._output = None
            digest = self._digest.hexdigest()
            self._received.append(
                Received(name=self._name, size=self._size, sha256=digest, path=self._paths[-1])
            )

    def _end(self) -> None:
        self._complete = True


def _feed(parser: MultipartParser, data: bytes) -> None:
    try:
        with disk_faults():
            parser.write(data)
    except FormParserError as error:
        raise _invalid(f"The multipart body is malformed. {_HOW}") from error


def _file_name(raw: bytes) -> str:
    try:
        return uploaded_name(raw.decode())
    except UnicodeDecodeError:
        return uploaded_name(raw.decode("latin-1"))


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_request", message)


def _too_large(message: str, limit: str, maximum: int, **details: object) -> FileSearchError:
    return limit_exceeded(f"{message} Nothing was stored.", limit, maximum, **details)
