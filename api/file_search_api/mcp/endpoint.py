"""`/mcp`: streamable HTTP, under the server's keys.

Every request gets an MCP server of its own, made for its account and files. So there is no session to keep
across replicas, and nothing to start in a lifespan, which a mounted app never gets.
"""

from __future__ import annotations

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from fastapi import APIRouter, Depends, Request, Response
from starlette.types import Receive, Scope, Send

from file_search import FileSearchError
from file_search.process.extras import needs_extra
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.replies import Reply
from file_search_api.http.disconnects import unless_abandoned
from file_search_api.http.routes.base import Account, Services

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


async def _check_origin(request: Request) -> None:
    """The protocol requires a 403 for a foreign Origin, even with a valid key."""
    request.app.state.authenticator.check_origin(request)


router = APIRouter(include_in_schema=False, dependencies=[Depends(_check_origin)])

_NO_FILES_CHOSEN = (
    "This connection names no files. Add ?tool=ID or ?run=ID to its URL, "
    "or send the header X-File-Search-Tool or X-File-Search-Run."
)


class _Exchange(Response):
    """Hands the connection to the SDK, which reads the body and replies."""

    def __init__(self, manager: StreamableHTTPSessionManager) -> None:
        super().__init__()
        self._manager = manager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)


# Some clients add a slash, and do not follow a redirect with their key.
@router.api_route("/mcp/", methods=["GET", "POST", "DELETE"])
@router.api_route("/mcp", methods=["GET", "POST", "DELETE"])
async def mcp(
    request: Request, account: Account, service: Services, replies: Literal["text"] | None = None
) -> Response:
    with needs_extra("mcp"):
        # The SDK takes seconds to load. On the event loop, that would hold up every other request.
        await asyncio.to_thread(import_module, "file_search_api.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from file_search_api.mcp.server import build_server

    tool_id, run_id = _chosen(request, "tool"), _chosen(request, "run")
    # Some hosts list the tools once, and name the run only when they call one.
    settings: NodeSettings | FileSearchError = NodeSettings()
    if tool_id or run_id:
        try:
            settings = await service.node_settings(account, tool_id=tool_id, run_id=run_id)
        except FileSearchError as error:
            # Said in MCP's terms: clients take an HTTP 404 for a lost session, and hide its message.
            settings = error

    async def call(name: str, arguments: RawArguments, report: object) -> Reply:
        if not (tool_id or run_id):
            raise FileSearchError("invalid_request", _NO_FILES_CHOSEN)
        return await unless_abandoned(request, service.call(account, name, arguments, tool_id, run_id))

    # The SDK's check of Host and Origin stays off: the server makes its own.
    server = build_server(settings, call, text_only=replies == "text")
    return _Exchange(StreamableHTTPSessionManager(server, json_response=True, stateless=True))


def _chosen(request: Request, key: str) -> str | None:
    return request.headers.get(f"x-file-search-{key}") or request.query_params.get(key) or None
