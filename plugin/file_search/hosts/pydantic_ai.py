"""The node as a toolset for pydantic-ai."""

from collections.abc import Callable
from typing import Any

from file_search.attachments import Files
from file_search.extras import needs_extra
from file_search.hosts.runs import RunSlot
from file_search.node import FileSearch

with needs_extra("pydantic-ai"):
    from pydantic_ai import AbstractToolset, FunctionToolset, RunContext, Tool
    from pydantic_ai.toolsets import DynamicToolset

__all__ = ["file_search_toolset"]


def file_search_toolset(
    node: FileSearch, *, files: Callable[[RunContext[Any]], Files] | None = None
) -> AbstractToolset[Any]:
    """The toolset for `Agent(toolsets=[...])`. Each `agent.run` is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the RunContext.
    """

    def for_one_run(_: RunContext[Any]) -> AbstractToolset[Any]:
        slot = RunSlot(node)

        def tool(name: str, description: str, parameters: dict[str, Any]) -> Tool[Any]:
            async def call(context: RunContext[Any], /, **arguments: Any) -> str:
                return await slot.run(files(context) if files else None).acall(name, arguments)

            return Tool.from_schema(call, name, description, parameters, takes_ctx=True)

        return FunctionToolset([tool(**schema) for schema in node.tool_schemas()])

    return DynamicToolset(for_one_run, per_run_step=False)
