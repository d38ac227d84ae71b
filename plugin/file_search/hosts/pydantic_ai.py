"""The node as a toolset for pydantic-ai."""

import asyncio
from typing import Any

from file_search.hosts.runs import Node, RunSlot
from file_search.hosts.scopes import (
    ConversationOption,
    FilesOption,
    FiltersOption,
    History,
    Scopes,
    count_turns,
)
from file_search.process.extras import needs_extra
from file_search.tools.view_page import ViewReply

with needs_extra("pydantic-ai"):
    from pydantic_ai import AbstractToolset, BinaryImage, FunctionToolset, RunContext, Tool
    from pydantic_ai.toolsets import DynamicToolset

__all__ = ["file_search_toolset"]


def file_search_toolset(
    node: Node,
    *,
    files: FilesOption[RunContext[Any]] = None,
    conversation: ConversationOption[RunContext[Any]] = False,
    filters: FiltersOption[RunContext[Any]] = None,
) -> AbstractToolset[Any]:
    """The toolset for `Agent(toolsets=[...])`. Each `agent.run` is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the RunContext. With `conversation`,
    later turns search them too: True takes the agent's `conversation_id`, and a function gives the id.
    `filters` is the builder's boundary on metadata, or a function that gives it.
    """
    scopes: Scopes[RunContext[Any]] = Scopes(
        files,
        conversation,
        filters,
        own_id=lambda context: context.conversation_id,
        own_id_advice="Give agent.run a conversation_id.",
        history=_history,
    )

    async def for_one_run(opening: RunContext[Any]) -> AbstractToolset[Any]:
        slot = RunSlot(node)
        if scopes.in_conversations:
            await asyncio.to_thread(slot.open, scopes.of(opening))

        def tool(name: str, description: str, parameters: dict[str, Any]) -> Tool[Any]:
            async def call(context: RunContext[Any], /, **arguments: Any) -> object:
                reply = await slot.areply(scopes.of(context), name, arguments)
                text = reply.model_dump_json()
                if isinstance(reply, ViewReply):
                    return [text, BinaryImage(reply.image, media_type=reply.media_type)]
                return text

            return Tool.from_schema(call, name, description, parameters, takes_ctx=True)

        return FunctionToolset([tool(**schema) for schema in node.tool_schemas()])

    return DynamicToolset(for_one_run, per_run_step=False)


def _history(context: RunContext[Any]) -> History:
    from_user = [any(part.part_kind == "user-prompt" for part in one.parts) for one in context.messages]
    if not context.run_step and context.prompt is not None:  # It is not among the messages yet.
        from_user.append(True)
    return History(count_turns(from_user))
