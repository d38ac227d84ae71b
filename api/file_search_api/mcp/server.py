"""Translates between MCP and the tools, for either transport.

It is built on the SDK's low-level server, which leaves arguments alone: the tools parse them, so a model's
mistakes are forgiven or explained as they are everywhere else.
"""

import json
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from typing import Any, TypeAlias

from file_search import FileSearchError, ViewReply
from file_search.process.extras import DISTRIBUTION, needs_extra
from file_search.settings import NodeSettings
from file_search.tools import find_tool, offered_tools
from file_search.tools.base import RawArguments
from file_search.tools.instructions import instructions_for
from file_search.tools.replies import ErrorReply, Reply

with needs_extra("mcp"):
    from mcp import MCPError, types
    from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
    from mcp.server.lowlevel import Server

Report: TypeAlias = Callable[[float, str], Awaitable[None]]
"""Tells the client of progress, if it asked: a number that grows, and a message."""
Call: TypeAlias = Callable[[str, RawArguments, Report], Awaitable[Reply]]
"""A tool's name and arguments, to its reply. A failure is an error reply or a FileSearchError."""

_VERSION = version(DISTRIBUTION)
_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_AS_SENT = "file-search/as-sent"


def build_server(
    settings: NodeSettings | FileSearchError, call: Call, *, text_only: bool = False
) -> Server[Any]:
    """A server that offers what `settings` offer. An error in their place is the answer to `tools/list`.

    `text_only` is for a host that hands its model a whole result as JSON, as n8n does: the model would read
    each reply twice, and a picture as base64.
    """
    if text_only and isinstance(settings, NodeSettings):
        settings = settings.model_copy(update={"page_images": False})

    async def list_tools(context: object, request: object) -> types.ListToolsResult:
        if isinstance(settings, FileSearchError):
            raise MCPError(types.INVALID_PARAMS, settings.message, {"error": settings.code})
        return types.ListToolsResult(
            tools=[_describe(tool.name, settings, text_only) for tool in offered_tools(settings)]
        )

    async def call_tool(
        context: ServerRequestContext[Any, Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        async def report(progress: float, message: str) -> None:
            await context.session.report_progress(progress, message=message)

        arguments = request.arguments or {}
        try:
            reply = await call(request.name, arguments.get(_AS_SENT, arguments), report)
        except FileSearchError as error:
            reply = ErrorReply.of(error)
        if isinstance(reply, ErrorReply) and reply.error == "unknown_tool":
            raise MCPError(types.INVALID_PARAMS, reply.message, {"error": reply.error})
        return _result(reply, text_only)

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


def _result(reply: Reply, text_only: bool) -> types.CallToolResult:
    text = reply.model_dump_json()
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    if isinstance(reply, ErrorReply):
        # Some clients hold even an error's structured content to the output schema.
        return types.CallToolResult(content=content, is_error=True)
    if text_only:
        return types.CallToolResult(content=content)
    if isinstance(reply, ViewReply):
        # With structured content, some clients pass that alone on to the model, and drop the picture.
        content.append(types.ImageContent(data=b64encode(reply.image).decode(), mime_type=reply.media_type))
        return types.CallToolResult(content=content)
    return types.CallToolResult(content=content, structured_content=json.loads(text))


@lru_cache(256)
def _describe(name: str, settings: NodeSettings, text_only: bool) -> types.Tool:
    tool = find_tool(name, settings)
    schema = tool.schema(settings)
    is_structured = not text_only and tool.reply is not ViewReply
    return types.Tool(
        name=name,
        title=name.replace("_", " ").capitalize(),
        description=schema["description"],
        input_schema=schema["parameters"],
        output_schema=tool.reply.model_json_schema(mode="serialization") if is_structured else None,
        annotations=_READ_ONLY,
    )


async def _admit_any_arguments(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """Carry arguments that are not an object, such as a model's JSON text, past the SDK's check."""
    if ctx.method == "tools/call" and ctx.params:
        arguments = ctx.params.get("arguments")
        if not isinstance(arguments, Mapping | None):
            ctx = replace(ctx, params={**ctx.params, "arguments": {_AS_SENT: arguments}})
    return await call_next(ctx)
