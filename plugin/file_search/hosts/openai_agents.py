"""The node as tools for the OpenAI Agents SDK."""

from collections.abc import Callable
from typing import Any

from file_search.attachments import Files
from file_search.extras import needs_extra
from file_search.hosts.runs import RunSlots
from file_search.hosts.schemas import strict
from file_search.node import FileSearch

with needs_extra("openai-agents"):
    from agents import FunctionTool, RunContextWrapper, Tool
    from agents.tool_context import ToolContext

__all__ = ["file_search_tools"]


def file_search_tools(
    node: FileSearch, *, files: Callable[[RunContextWrapper[Any]], Files] | None = None
) -> list[Tool]:
    """The tools for `Agent(tools=...)`. Each `Runner.run` is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the SDK's context wrapper.
    """
    slots = RunSlots(node)

    def tool(name: str, description: str, parameters: dict[str, Any]) -> Tool:
        async def invoke(context: ToolContext[Any], arguments: str) -> str:
            # The SDK has no run id, but each run has one Usage, which all its calls share.
            slot = slots.of(id(context.usage), lasting_as=context.usage)
            return await slot.run(files(context) if files else None).acall(name, arguments)

        return FunctionTool(name, description, strict(parameters), invoke)

    return [tool(**schema) for schema in node.tool_schemas()]
