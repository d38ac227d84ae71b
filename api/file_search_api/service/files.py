"""Uploads, of which all files are stored or none, and downloads, which never pass a damaged file as whole."""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from file_search import FileSearchError
from file_search.settings import NodeSettings
from file_search_api.service.service import Service
from file_search_api.store import Store, discard_scratch, files
from file_search_api.store.blobs import ORIGINAL, MissingObjectError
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
        await service.query(account, files.complete, account, stored)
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

    reserved = await service.query(
        account, files.reserve, account, received, temporary=temporary, draft=draft
    )
    try:
        pairs = list(zip(reserved, received, strict=True))
        await service.storage.map(account, put, pairs)
        yield await service.parsing.map(account, parse, pairs)
    finally:
        # First: on a full disk, it makes the room that the database needs.
        discard_scratch(file.path for file in received)
        await _abandon(service, account, [file.id for file in reserved])


async def download(service: Service, account: str, file_id: str) -> tuple[StoredFile, Iterator[bytes]]:
    """A file and its bytes. If they are missing, this raises before any is sent."""
    (file,) = await service.query(account, files.get_files, account, [file_id])
    chunks = _verified(service.store, file)
    return file, chain([await service.storage.run(account, lambda: next(chunks))], chunks)


async def delete(
    service: Service, account: str, file_ids: Sequence[str], **conditions: Any
) -> dict[str, list[str]]:
    """The ids under what became of them: `deleted`, `kept` or `missing`. See `files.delete_files`."""
    outcomes, freed = await service.query(account, files.delete_files, account, file_ids, **conditions)
    await service.free(account, freed)
    grouped: dict[str, list[str]] = {"deleted": [], "kept": [], "missing": []}
    for file_id in dict.fromkeys(file_ids):
        grouped[outcomes.get(file_id, "missing")].append(file_id)
    return grouped


async def _abandon(service: Service, account: str, file_ids: list[str]) -> None:
    try:
        await service.free(
            account, await service.database.run(None, files.abandon, service.store, account, file_ids)
        )
    except FileSearchError as error:
        _log.warning("removal_postponed", extra={"error": error.code})


def _verified(store: Store, file: StoredFile) -> Iterator[bytes]:
    """The last chunk waits for the hash, so a damaged file never arrives looking whole."""
    damaged = FileSearchError("file_damaged", "The stored copy is missing or damaged. Upload the file again.")
    digest, held, size = sha256(), b"", 0
    try:
        for chunk in store.blobs.stream(file.blob, ORIGINAL):
            if (size := size + len(chunk)) > file.size:
                raise damaged
            if held:
                yield held
            digest.update(held := chunk)
    except MissingObjectError as error:
        raise damaged from error
    if digest.hexdigest() != file.sha256:
        raise damaged
    yield held
