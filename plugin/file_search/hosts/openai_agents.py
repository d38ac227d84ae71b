"""The node as tools for the OpenAI Agents SDK."""

import asyncio
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from file_search.hosts.pictures import as_data_url, gives_pictures
from file_search.hosts.runs import Node, RunSlot, RunSlots
from file_search.hosts.schemas import strict
from file_search.hosts.scopes import (
    ConversationOption,
    FilesOption,
    FiltersOption,
    History,
    Scopes,
    count_turns,
)
from file_search.process.extras import needs_extra
from file_search.tools.replies import ErrorReply
from file_search.tools.view_page import ViewReply

with needs_extra("openai-agents"):
    from agents import FunctionTool, OpenAIChatCompletionsModel, RunConfig, RunContextWrapper, Tool
    from agents.models import _openai_shared
    from agents.tool import ToolOutputImage, ToolOutputText
    from agents.tool_context import ToolContext

__all__ = ["file_search_tools"]

_ID_ADVICE = "Give Runner.run a context that has a key or an attribute conversation_id."
_NO_PICTURE = ErrorReply(error="unknown_tool", message="This model's API takes no picture. Read the text.")


def file_search_tools(
    node: Node,
    *,
    files: FilesOption[RunContextWrapper[Any]] = None,
    conversation: ConversationOption[RunContextWrapper[Any]] = False,
    filters: FiltersOption[RunContextWrapper[Any]] = None,
) -> list[Tool]:
    """The tools for `Agent(tools=...)`. Each `Runner.run` is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the SDK's context wrapper. With
    `conversation`, later turns search them too: True takes the context's `conversation_id`, and a function
    gives the id. `filters` is the builder's boundary on metadata, or a function that gives it.
    """
    scopes = Scopes(
        files, conversation, filters, own_id=_conversation_id, own_id_advice=_ID_ADVICE, history=_history
    )
    slots = RunSlots(node)
    schemas = node.tool_schemas()
    configs: WeakKeyDictionary[RunSlot, RunConfig | None] = WeakKeyDictionary()

    def slot_of(context: RunContextWrapper[Any]) -> RunSlot:
        # The SDK has no run id, but each run has one Usage, which all its calls share.
        return slots.of(id(context.usage), lasting_as=context.usage)

    def tool(name: str, description: str, parameters: dict[str, Any]) -> Tool:
        async def invoke(context: ToolContext[Any], arguments: str) -> object:
            # The SDK shows the RunConfig to a call alone, so only later requests can take it into account.
            configs[slot := slot_of(context)] = context.run_config
            if gives_pictures(name) and _drops_pictures(context.agent, context.run_config):
                return _NO_PICTURE.model_dump_json()
            reply = await slot.areply(scopes.of(context), name, arguments)
            text = reply.model_dump_json()
            if isinstance(reply, ViewReply):
                return [ToolOutputText(text=text), ToolOutputImage(image_url=as_data_url(reply))]
            return text

        async def is_enabled(context: RunContextWrapper[Any], agent: object) -> bool:
            # The SDK asks this before each request, which is all that a tool sees of a turn with no call.
            if scopes.in_conversations and name == schemas[0]["name"]:
                await asyncio.to_thread(slot_of(context).open, scopes.of(context))
            return not (gives_pictures(name) and _drops_pictures(agent, configs.get(slot_of(context))))

        return FunctionTool(name, description, strict(parameters), invoke, is_enabled=is_enabled)

    return [tool(**schema) for schema in schemas]


def _drops_pictures(agent: object, config: RunConfig | None) -> bool:
    """Chat Completions has no picture in a tool's result, and the SDK would drop it in silence."""
    model = (config and config.model) or getattr(agent, "model", None)
    if isinstance(model, str | None):
        if config is None:
            is_openai = "/" not in (model or "").removeprefix("openai/")
            return is_openai and not _openai_shared.get_use_responses_by_default()
        model = config.model_provider.get_model(model)
    return isinstance(model, OpenAIChatCompletionsModel)


def _history(wrapper: RunContextWrapper[Any]) -> History:
    items: list[Any] = wrapper.turn_input
    return History(count_turns(item.get("role") == "user" for item in items))


def _conversation_id(wrapper: RunContextWrapper[Any]) -> object:
    """The SDK shows a tool neither the run's session nor its own conversation_id."""
    context = wrapper.context
    if isinstance(context, Mapping):
        return context.get("conversation_id")
    return getattr(context, "conversation_id", None)
