"""Files: upload, list, download, delete."""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import StreamingResponse

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search_api.http.records import FilePage, FileRecord, Files
from file_search_api.http.routes.base import MULTIPART, Account, Cursor, Limit, Services, api_router
from file_search_api.http.uploads import staged_upload
from file_search_api.store import Store, files
from file_search_api.store.blobs import ORIGINAL, MissingObjectError
from file_search_api.store.files import StoredFile

router = api_router("files")

_BYTES = "application/octet-stream"


@router.post("/files/upload", openapi_extra={"requestBody": {"required": True, "content": MULTIPART}})
async def upload_files(request: Request, account: Account, service: Services) -> Files:
    """Store and read files: all of them, or none. Notices assume the default cuts."""
    async with staged_upload(service, account, request, NodeSettings(), temporary=False) as staged:
        await service.query(account, files.complete, account, staged)
    return Files(files=[FileRecord.of(file) for file in staged])


@router.get("/files")
async def list_stored_files(
    account: Account, service: Services, limit: Limit = 100, cursor: Cursor = ""
) -> FilePage:
    """The account's files, newest first."""
    found = await service.query(account, files.list_files, account, limit + 1, cursor)
    return FilePage(
        files=[FileRecord.of(file) for file in found[:limit]],
        next_cursor=found[limit - 1].id if len(found) > limit else None,
    )


@router.get("/files/{file_id}")
async def get_file(file_id: str, account: Account, service: Services) -> FileRecord:
    """A file's record, as its upload gave it."""
    (file,) = await service.query(account, files.get_files, account, [file_id])
    return FileRecord.of(file)


@router.get(
    "/files/{file_id}/content",
    response_class=StreamingResponse,
    responses={200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}},
)
async def download_file(file_id: str, account: Account, service: Services) -> StreamingResponse:
    """The original bytes, always as an attachment."""
    (file,) = await service.query(account, files.get_files, account, [file_id])
    chunks = _verified(service.store, file)
    first = await service.storage.run(account, lambda: next(chunks))
    name = file.name.rpartition("/")[2]
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Length": str(file.size),
        "Content-Security-Policy": "sandbox",
    }
    return StreamingResponse(chain([first], chunks), headers=headers, media_type=_BYTES)


@router.delete("/files/{file_id}", status_code=204)
async def delete_file(file_id: str, account: Account, service: Services) -> None:
    """Unlist and unpin a file. Live runs keep it, and its bytes are freed when the last of them ends."""
    await service.free(account, await service.query(account, files.delete_file, account, file_id))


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
