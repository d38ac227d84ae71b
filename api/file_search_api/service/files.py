"""Uploads, of which all files are stored or none, and downloads, which never pass a damaged file as whole."""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from file_search import FileSearchError
from file_search.settings import NodeSettings
from file_search_api.service.service import Service
from file_search_api.store import discard_scratch, files
from file_search_api.store.blobs import ORIGINAL
from file_search_api.store.files import StoredFile, Upload

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Received(Upload):
    path: Path
    """Its scratch file."""


async def upload(
    service: Service, account: str, received: Sequence[Received], *, draft: bool
) -> list[StoredFile]:
    async with staged(service, account, received, NodeSettings(), temporary=draft, draft=draft) as stored:
        await service.write(account, files.publish, stored)
    return stored


@asynccontextmanager
async def staged(
    service: Service,
    account: str,
    received: Sequence[Received],
    settings: NodeSettings,
    *,
    temporary: bool,
    draft: bool = False,
) -> AsyncIterator[list[StoredFile]]:
    """The files, durable and parsed but not listed. What the block does not list is removed."""
    store, options = service.store, settings.extract_options(service.limits)

    def put(pair: tuple[StoredFile, Received]) -> None:
        store.blobs.put(pair[0].blob, ORIGINAL, pair[1].path)

    def parse(pair: tuple[StoredFile, Received]) -> StoredFile:
        text = service.read_text(account, pair[0], options, pair[1].path)
        if text.refusal:
            raise text.refusal
        return replace(pair[0], summary=text.summary)

    reserved = await service.write(account, files.reserve, received, temporary=temporary, draft=draft)
    try:
        pairs = list(zip(reserved, received, strict=True))
        await service.storage.map(account, put, pairs)
        yield await service.parsing.map(account, parse, pairs)
    finally:
        # First: on a full disk, it makes the room that the database needs.
        discard_scratch(file.path for file in received)
        try:
            pending = [file.id for file in reserved]
            await service.free(
                account, await service.database.run(None, files.abandon, store, account, pending)
            )
        except FileSearchError as error:
            _log.warning("removal_postponed", extra={"error": error.code})


async def download(service: Service, account: str, file_id: str) -> tuple[StoredFile, Iterator[bytes]]:
    """A file and its bytes. If they are missing, this raises before any is sent."""
    (file,) = await service.read(account, files.listed, [file_id])
    chunks = service.store.blobs.stream(file.blob, ORIGINAL, file.sha256, file.size)
    return file, chain([await service.storage.run(account, lambda: next(chunks))], chunks)


async def delete(
    service: Service, account: str, file_ids: Sequence[str], **conditions: Any
) -> dict[str, list[str]]:
    """The ids under what became of them: `deleted`, `kept` or `missing`. See `files.delete_files`."""
    deletion = partial(files.delete_files, service.store, account, file_ids, **conditions)
    outcomes, freed = await service.database.run(account, deletion)
    await service.free(account, freed)
    grouped: dict[str, list[str]] = {"deleted": [], "kept": [], "missing": []}
    for file_id in dict.fromkeys(file_ids):
        grouped[outcomes.get(file_id, "missing")].append(file_id)
    return grouped
