"""Files: upload, list, describe, download, keep, delete."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Request
from fastapi.responses import StreamingResponse

from file_search_api.http import records_files as bodies
from file_search_api.http.records_files import FileRecord, Files
from file_search_api.http.routes.base import Account, Cursor, Limit, Services, api_router
from file_search_api.http.uploads import MULTIPART, receiving
from file_search_api.service.files import delete, download, upload
from file_search_api.service.service import Service
from file_search_api.store import files, tools
from file_search_api.store.files import StoredFile
from file_search_api.store.ids import ID_PATTERN, not_found

router = api_router("files")

_BYTES = "application/octet-stream"
_AsDraft = Annotated[
    bool, Query(description="They expire after `draft_idle_seconds`, unless a tool pins them.")
]
_OnlyTemporary = Annotated[bool | None, Query(description="Only the temporary files, or only the others.")]
_Origin = Annotated[
    str | None, Query(pattern=ID_PATTERN, description="A label of your own, to list your uploads by.")
]


@router.post("/files/upload", openapi_extra={"requestBody": {"required": True, "content": MULTIPART}})
async def upload_files(
    request: Request, account: Account, service: Services, temporary: _AsDraft = False, origin: _Origin = None
) -> Files:
    """Store and read files: all of them, or none. Notices assume the default cuts."""
    async with receiving(service, account, request) as received:
        labelled = [replace(file, origin=origin) for file in received]
        stored = await upload(service, account, labelled, draft=temporary)
    return Files(files=[FileRecord.of(file, tools=[]) for file in stored])


@router.post("/files/keep")
async def keep_files(body: bodies.FilesToKeep, account: Account, service: Services) -> bodies.MissingFiles:
    """Keep temporary files for `draft_idle_seconds` from now, or for good."""
    missing = await service.write(account, files.keep, body.file_ids, permanently=body.permanently)
    return bodies.MissingFiles(missing=missing)


@router.post("/files/delete")
async def delete_files(
    body: bodies.FilesToDelete, account: Account, service: Services
) -> bodies.DeletedFiles:
    """Delete many files, each as `DELETE /files/{file_id}` does. An unknown id is no error."""
    return bodies.DeletedFiles(**await delete(service, account, **body.model_dump()))


@router.post("/files/metadata")
async def merge_metadata(body: bodies.MetadataChanges, account: Account, service: Services) -> Files:
    """Set or remove some keys of many files. The other keys stay, so two editors do not undo each other."""
    changed = await service.write(account, files.change_metadata, body.file_ids, body.applied_to)
    return Files(files=await _with_tools(service, account, changed))


@router.get("/files")
async def list_stored_files(
    account: Account,
    service: Services,
    limit: Limit = 100,
    cursor: Cursor = "",
    temporary: _OnlyTemporary = None,
    origin: _Origin = None,
) -> bodies.FilePage:
    """The account's files, newest first."""
    found = await service.read(account, files.page, limit + 1, cursor, temporary=temporary, origin=origin)
    return bodies.FilePage(
        files=await _with_tools(service, account, found[:limit]),
        next_cursor=found[limit - 1].id if len(found) > limit else None,
    )


@router.get("/files/{file_id}")
async def get_file(file_id: str, account: Account, service: Services) -> FileRecord:
    """A file's record, with the tools that pin it."""
    found = await service.read(account, files.listed, [file_id])
    return (await _with_tools(service, account, found))[0]


@router.patch("/files/{file_id}")
async def update_file(
    file_id: str, changes: bodies.FileChanges, account: Account, service: Services
) -> FileRecord:
    """Replace a file's metadata. Tools see it at once, and runs unless they have started."""
    changed = await service.write(account, files.change_metadata, [file_id], lambda _: changes.metadata)
    return (await _with_tools(service, account, changed))[0]


@router.get(
    "/files/{file_id}/content",
    response_class=StreamingResponse,
    responses={200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}},
)
async def download_file(file_id: str, account: Account, service: Services) -> StreamingResponse:
    """The original bytes, always as an attachment."""
    file, chunks = await download(service, account, file_id)
    name = file.name.rpartition("/")[2]
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Length": str(file.size),
        "Content-Security-Policy": "sandbox",
    }
    return StreamingResponse(chunks, headers=headers, media_type=_BYTES)


@router.delete("/files/{file_id}", status_code=204)
async def delete_file(file_id: str, account: Account, service: Services) -> None:
    """Unlist and unpin a file. Live runs keep it, and its bytes are freed when the last of them ends."""
    if (await delete(service, account, [file_id]))["missing"]:
        raise not_found("file", file_id)


async def _with_tools(service: Service, account: str, found: Sequence[StoredFile]) -> list[FileRecord]:
    pinning = await service.read(account, tools.pinning, [file.id for file in found])
    return [FileRecord.of(file, tools=pinning[file.id]) for file in found]
