"""Translates between MCP and the tools, for either transport.

It is built on the SDK's low-level server, which leaves arguments alone: the tools parse them, so a model's
mistakes are forgiven or explained as they are everywhere else.
"""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any, TypeAlias

from file_search.errors import FileSearchError
from file_search.extras import DISTRIBUTION, needs_extra
from file_search.settings import NodeSettings
from file_search.tools import find_tool, offered_tools
from file_search.tools.base import RawArguments
from file_search.tools.instructions import instructions_for
from file_search.tools.replies import ErrorReply

with needs_extra("mcp"):
    from mcp import MCPError, types
    from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
    from mcp.server.lowlevel import Server

Call: TypeAlias = Callable[[str, RawArguments], Awaitable[str]]
"""A tool's name and arguments, to its JSON reply. A failure is an error reply or a FileSearchError."""

_VERSION = version(DISTRIBUTION)
_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_AS_SENT = "file-search/as-sent"


def build_server(settings: NodeSettings | FileSearchError, call: Call) -> Server[Any]:
    """A server that offers what `settings` offer. An error in their place is the answer to `tools/list`."""

    async def list_tools(context: object, request: object) -> types.ListToolsResult:
        if isinstance(settings, FileSearchError):
            raise MCPError(types.INVALID_PARAMS, settings.message, {"error": settings.code})
        return types.ListToolsResult(tools=[_describe(tool.name) for tool in offered_tools(settings)])

    async def call_tool(context: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = request.arguments or {}
        try:
            text = await call(request.name, arguments.get(_AS_SENT, arguments))
        except FileSearchError as error:
            text = ErrorReply.of(error).model_dump_json()
        reply = json.loads(text)
        content: list[types.ContentBlock] = [types.TextContent(text=text)]
        if "error" in reply:
            # Some clients hold even an error's structured content to the output schema.
            return types.CallToolResult(content=content, is_error=True)
        return types.CallToolResult(content=content, structured_content=reply)

    server: Server[Any] = Server(
        "file-search",
        title="File Search",
        version=_VERSION,
        instructions=instructions_for(settings) if isinstance(settings, NodeSettings) else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument is mirrored in a header, so a call need not list the tools to check that.
        get_tool_input_schema=lambda name: None,
    )
    server.middleware.append(_admit_any_arguments)
    return server


@cache
def _describe(name: str) -> types.Tool:
    tool = find_tool(name)
    return types.Tool(
        name=name,
        title=name.replace("_", " ").capitalize(),
        description=tool.description,
        input_schema=tool.schema()["parameters"],
        output_schema=tool.reply.model_json_schema(mode="serialization"),
        annotations=_READ_ONLY,
    )


async def _admit_any_arguments(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """Carry arguments that are not an object, such as a model's JSON text, past the SDK's check."""
    if ctx.method == "tools/call" and ctx.params:
        arguments = ctx.params.get("arguments")
        if not isinstance(arguments, Mapping | None):
            ctx = replace(ctx, params={**ctx.params, "arguments": {_AS_SENT: arguments}})
    return await call_next(ctx)
