"""An upload's body, from its first byte to files in the scratch folder, with what its fields say of them."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from starlette.requests import Request

from file_search import FileSearchError
from file_search.inputs.attachments import check_encoding
from file_search.inputs.metadata import check_metadata
from file_search_api.http.multipart import Receiver
from file_search_api.service.files import Received
from file_search_api.service.service import Service
from file_search_api.store.faults import wrong_field

MULTIPART = {
    "multipart/form-data": {
        "schema": {
            "type": "object",
            "required": ["file"],
            "properties": {
                "file": {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}},
                "metadata": {
                    "type": "string",
                    "description": "JSON: one flat object for all the files, or a list with one for each.",
                },
                "encoding": {"type": "string", "description": "Of text that is not UTF-8, such as cp1252."},
            },
        }
    }
}


@asynccontextmanager
async def receiving(service: Service, account: str, request: Request) -> AsyncIterator[list[Received]]:
    """The request's files, whose scratch copies last for the block."""
    with service.uploads.enter(account):
        receiver = Receiver(service.store, wanted_fields=("metadata", "encoding"))
        try:
            yield _described(await receiver.receive(request), receiver.fields)
        finally:
            receiver.discard()


def _described(files: list[Received], fields: Mapping[str, bytearray]) -> list[Received]:
    encoding = fields.get("encoding", b"").decode(errors="replace").strip()
    try:
        checked = check_encoding(encoding) if encoding else None
    except FileSearchError as error:
        raise wrong_field("encoding", error.message) from error
    try:
        given = json.loads(fields.get("metadata") or "null")
        each = list(map(check_metadata, given if isinstance(given, list) else [given] * len(files)))
    except (ValueError, RecursionError) as error:
        raise wrong_field("metadata", 'It must be JSON, such as {"year": 2024}.') from error
    except FileSearchError as error:
        raise wrong_field("metadata", error.message) from error
    if len(each) != len(files):
        raise wrong_field("metadata", f"Its list has {len(each):,} items, for {len(files):,} files.")
    return [replace(file, metadata=its, encoding=checked) for file, its in zip(files, each, strict=True)]
