"""What the routes of /api/v1 share. Each knows its caller before it reads a byte of the body."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from file_search.limits import MEGABYTE
from file_search_api.http.auth import account_of
from file_search_api.http.errors import STATUSES, ErrorReply
from file_search_api.http.multipart import body_of, is_multipart
from file_search_api.service.service import Service

PREFIX = "/api/v1"
MAX_JSON_BYTES = MEGABYTE  # Twice what the ids of 10,000 files take.
SECURITY_SCHEMES = {"key": {"type": "http", "scheme": "bearer"}}


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Services = Annotated[Service, Depends(_service)]
Account = Annotated[str, Depends(account_of)]
Limit = Annotated[int, Query(ge=1, le=1_000, description="Records in a page.")]
Cursor = Annotated[str, Query(pattern=r"^[a-z0-9_]{0,100}$", description="A page's `next_cursor`.")]


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI description of those error statuses."""
    return {
        status: {
            "model": ErrorReply,
            "description": ", ".join(code for code in STATUSES if STATUSES[code] == status),
        }
        for status in statuses
    }


class ApiRoute(APIRoute):
    """FastAPI reads a body before it runs dependencies, so the caller is checked ahead of both."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        described = (self.openapi_extra or {}).get("requestBody", {})
        takes_files = "multipart/form-data" in described.get("content", {})

        async def authenticate_first(request: Request) -> Response:
            await account_of(request)
            if request.method in ("POST", "PATCH") and not (takes_files and is_multipart(request)):
                request = await _with_body_read(request)
            return await handle(request)

        return authenticate_first


def api_router(tag: str) -> APIRouter:
    responses = errors(401, 403, 404, 408, 413, 422, 429, 500, 503, 507)
    return APIRouter(prefix=PREFIX, tags=[tag], route_class=ApiRoute, responses=responses)


async def _with_body_read(request: Request) -> Request:
    body = b"".join([chunk async for chunk in body_of(request, "json_bytes", MAX_JSON_BYTES)])
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return Request(request.scope, receive)
