"""What the server says of itself: the node's manifest, its probes and its metrics."""

import asyncio

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from sqlalchemy import select

from file_search import FileSearchError
from file_search_api.http.manifest import VERSION, Manifest, manifest
from file_search_api.http.routes.base import Account, Services, api_router, errors
from file_search_api.store import Store
from file_search_api.store.schema import accounts

router = api_router("node")
probes = APIRouter(tags=["probes"], responses=errors(403, 503))

_READY_SECONDS = 5


class Health(BaseModel):
    status: str
    version: str


@router.get("/nodes/file_search")
async def get_manifest(service: Services, account: Account) -> Manifest:
    """The node's form fields, with English and French labels, and its tools' schemas."""
    return manifest(service.settings, account)


@probes.get("/health", openapi_extra={"security": []})
async def health() -> Health:
    """Liveness: the process answers."""
    return Health(status="ok", version=VERSION)


@probes.get("/ready", openapi_extra={"security": []})
async def ready(service: Services) -> Health:
    """Readiness: the database and the blob store answer too."""
    try:
        async with asyncio.timeout(_READY_SECONDS):
            await service.database.run(None, _ping, service.store)
            await service.storage.run("", service.store.blobs.ping)
    except TimeoutError as error:
        message = f"The server's store did not answer within {_READY_SECONDS} s. Try again shortly."
        raise FileSearchError("storage_unavailable", message) from error
    return await health()


@probes.get("/metrics", include_in_schema=False)
async def metrics(request: Request, _: Account) -> Response:
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _ping(store: Store) -> None:
    with store.database.read() as connection:
        connection.execute(select(accounts).limit(1)).all()
