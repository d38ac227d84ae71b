"""`/mcp`: streamable HTTP, under the server's keys.

Every request gets an MCP server of its own, made for its account and files. So there is no session to keep
across replicas, and nothing to start in a lifespan, which a mounted app never gets.
"""

from fastapi import APIRouter
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from file_search.errors import FileSearchError
from file_search.extras import needs_extra
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search_api.service import service_of

_NO_FILES_CHOSEN = (
    "This connection names no files. Add ?tool=ID or ?run=ID to its URL, "
    "or send the header X-File-Search-Tool or X-File-Search-Run."
)


class Endpoint:
    """An ASGI app. What it raises before the SDK takes over becomes the server's usual error reply."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        service = service_of(request)
        account = await service.authenticate(request)
        with needs_extra("mcp"):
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

        async def call(name: str, arguments: RawArguments) -> str:
            if not (tool_id or run_id):
                raise FileSearchError("invalid_request", _NO_FILES_CHOSEN)
            reply = await service.call(account, name, arguments, tool_id=tool_id, run_id=run_id)
            return reply.model_dump_json()

        # The SDK's check of Host and Origin stays off: `authenticate` makes it where there are no keys.
        manager = StreamableHTTPSessionManager(
            build_server(settings, call), json_response=True, stateless=True
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


def _chosen(request: Request, key: str) -> str | None:
    return request.headers.get(f"x-file-search-{key}") or request.query_params.get(key) or None


router = APIRouter()
# Some clients add a slash, and do not follow a redirect with their key.
for _path in ("/mcp", "/mcp/"):
    router.add_route(_path, Endpoint(), methods=["GET", "POST", "DELETE"], include_in_schema=False)  # type: ignore[arg-type]
