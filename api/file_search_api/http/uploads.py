"""An upload, from its first byte to its acknowledgement: all of its files are stored, or none."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from starlette.requests import Request

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search_api.http.multipart import Received, Receiver
from file_search_api.service.service import Service
from file_search_api.store import files
from file_search_api.store.blobs import ORIGINAL
from file_search_api.store.files import StoredFile
from file_search_api.store.texts import read_text

_log = logging.getLogger(__name__)


@asynccontextmanager
async def staged_upload(
    service: Service, account: str, request: Request, settings: NodeSettings, *, temporary: bool
) -> AsyncIterator[list[StoredFile]]:
    """The request's files, durable and parsed but not listed. What the block does not list is removed."""
    store, options = service.store, settings.extract_options(service.limits)

    def put(pair: tuple[StoredFile, Received]) -> None:
        store.blobs.put(pair[0].blob, ORIGINAL, pair[1].path)

    def parse(pair: tuple[StoredFile, Received]) -> StoredFile:
        return replace(pair[0], summary=read_text(store, account, pair[0], options, pair[1].path).summary)

    with service.uploads.enter(account):
        receiver, reserved = Receiver(store), []
        try:
            received = await receiver.receive(request)
            reserved = await service.query(account, files.reserve, account, received, temporary=temporary)
            pairs = list(zip(reserved, received, strict=True))
            await service.storage.map(account, put, pairs)
            yield await service.parsing.map(account, parse, pairs)
        finally:
            receiver.discard()  # First: on a full disk, it makes the room that the database needs.
            if reserved:
                await _abandon(service, account, [file.id for file in reserved])


async def _abandon(service: Service, account: str, file_ids: list[str]) -> None:
    try:
        await service.free(
            account, await service.database.run(None, files.abandon, service.store, account, file_ids)
        )
    except FileSearchError as error:
        _log.warning("removal_postponed", extra={"error": error.code})
