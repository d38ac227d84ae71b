"""Sends paths, folders and Attachments to a server. A file that cannot be sent costs only itself."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from file_search.cache.shared import memory_of
from file_search.client.connection import Connection
from file_search.client.records import StoredFile
from file_search.errors import ExtractionError, FileSearchError
from file_search.inputs.attachments import Attachment, DiskFile, Files, as_inputs, digest_of, path_of, sources
from file_search.inputs.left_out import LeftOut
from file_search.inputs.metadata import Metadata
from file_search.inputs.names import uploaded_name
from file_search.limits import MEGABYTE, Limits
from file_search.runs.local.paths import Paths
from file_search.runs.rules import file_identity
from file_search.tools.replies import Notice

# Small enough for a progress bar to move, and for a request that is cut short to lose little.
_BATCH_FILES, _BATCH_BYTES = 100, 8 * MEGABYTE

Unsent: TypeAlias = dict[str, tuple[Notice, Metadata | None]]
"""By name, why each file was not sent, and the metadata by which a run's filters may hide it."""


@dataclass(frozen=True)
class Outgoing:
    source: Attachment | DiskFile
    name: str
    sha256: str
    size: int
    metadata: Metadata
    encoding: str | None


def identity(file: Outgoing | StoredFile) -> str:
    return file_identity(file.name, file.sha256, file.metadata, file.encoding)


class Uploads:
    """It remembers the files that stay behind: `left_out` of a folder, or `unsent`."""

    _paths: Paths

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._surveyed: set[str] = set()
        self.left_out: dict[str, LeftOut] = {}
        self.unsent: Unsent = {}

    async def survey(self, files: Files) -> list[Outgoing]:
        """The files that can be sent, with their digests."""
        if not (inputs := as_inputs(files)):
            return []
        limits = Limits(max_file_bytes=await self._connection.limit("max_file_bytes"))
        self._paths = Paths(memory_of(None), None, limits)
        return await self._connection.offload(lambda: list(self._outgoing(inputs)))

    async def send(
        self, path: str, files: Sequence[Outgoing], progress: Callable[[int, int], None] | None = None
    ) -> list[StoredFile]:
        """Post surveyed files to a route that takes uploads."""
        stored, done = [], 0
        for batch in _batches(files):
            if progress:
                progress(done, len(files))
            stored += await self._post(path, batch)
            done += len(batch)
        return stored

    def _outgoing(self, files: Files) -> Iterator[Outgoing]:
        for _, source in sources(as_inputs(files)):
            if isinstance(source, LeftOut):
                self.left_out[source.path] = source
                continue
            name, metadata = uploaded_name(source.name), source.metadata or {}
            try:
                if isinstance(source, Attachment):
                    digest, size = digest_of(source), len(source.data)
                elif not isinstance(source, DiskFile):
                    raise ExtractionError(source.code, source.message)
                elif known := self._paths.known(source.path):
                    digest, size = known
                else:
                    data, digest = self._paths.read(source.path)
                    size = len(data)
            except ExtractionError as error:
                # A host repeats its list on every call, and an upload's temporary file may be gone by then.
                if (path := path_of(source)) not in self._surveyed or os.path.lexists(path or ""):
                    self._give_up(name, metadata, error)
            else:
                self._surveyed.add(path_of(source) or "")
                yield Outgoing(source, name, digest, size, metadata, source.encoding)

    def _read(self, batch: Sequence[Outgoing]) -> list[tuple[Outgoing, bytes]]:
        read = []
        for file in batch:
            try:
                source = file.source
                data = source.data if isinstance(source, Attachment) else self._paths.read(source.path)[0]
                read.append((file, data))
            except ExtractionError as error:
                self._give_up(file.name, file.metadata, error)
        return read

    async def _post(self, path: str, batch: Sequence[Outgoing]) -> list[StoredFile]:
        """A server stores all of a request's files or none, so a refusal is narrowed down by halves."""
        if not (read := await self._connection.offload(partial(self._read, batch))):
            return []
        batch = [file for file, _ in read]
        fields = {"metadata": json.dumps([file.metadata for file in batch]), "encoding": batch[0].encoding}
        parts = [("file", (file.name, data)) for file, data in read]
        try:
            reply = await self._connection.request("POST", path, data=fields, files=parts)
        except FileSearchError as error:
            if error.code != "limit_exceeded":
                raise
            if half := len(batch) // 2:
                return await self._post(path, batch[:half]) + await self._post(path, batch[half:])
            self._give_up(batch[0].name, batch[0].metadata, ExtractionError("skipped", error.message))
            return []
        return [StoredFile(**file) for file in reply["files"]]

    def _give_up(self, name: str, metadata: Metadata, error: ExtractionError) -> None:
        self.unsent[name] = Notice(file=name, code=error.remark.code, message=error.remark.message), metadata


def _batches(files: Sequence[Outgoing]) -> Iterator[list[Outgoing]]:
    """In order. A request names one encoding for all its files."""
    batch: list[Outgoing] = []
    for file in files:
        is_full = len(batch) == _BATCH_FILES or sum(one.size for one in batch) + file.size > _BATCH_BYTES
        if batch and (is_full or file.encoding != batch[0].encoding):
            yield batch
            batch = []
        batch.append(file)
    if batch:
        yield batch
