"""The node as tools for LangChain and LangGraph."""

from collections.abc import Callable
from typing import Any

from file_search.attachments import Files
from file_search.errors import FileSearchError
from file_search.extras import needs_extra
from file_search.hosts.runs import RunSlots
from file_search.node import FileSearch
from file_search.run import Run

with needs_extra("langchain"):
    from langchain.tools import ToolRuntime
    from langchain_core.tools import BaseTool, StructuredTool
    from langgraph.runtime import get_runtime

__all__ = ["file_search_tools"]

# LangChain recognises a bare ToolRuntime annotation, and not `ToolRuntime | None`, as an injected argument.
_OUTSIDE_A_GRAPH: Any = None


def file_search_tools(
    node: FileSearch, *, files: Callable[[ToolRuntime[Any, Any]], Files] | None = None
) -> list[BaseTool]:
    """The tools for `create_agent` or a `ToolNode`. Each invocation of the graph is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the ToolRuntime. Outside a graph each
    call is a run of its own, and there is no runtime to give to `files`: that raises FileSearchError.
    """
    slots = RunSlots(node)

    def run_of(runtime: object) -> Run:
        if isinstance(runtime, ToolRuntime):
            # A graph has a run id only if its caller gave one. Its control and its writer are made for each
            # invocation, and of the two only the writer can be weakly referenced.
            writer = runtime.stream_writer
            slot = slots.of((get_runtime().control, id(writer)), lasting_as=writer)
            return slot.run(files(runtime) if files else None)
        if files:
            raise FileSearchError(
                "invalid_settings",
                "`files` reads the ToolRuntime, which only create_agent or a ToolNode provides. "
                "To invoke the tool directly, leave `files` out and pin the files in FileSearch(...).",
            )
        return node.run()

    def tool(name: str, description: str, parameters: dict[str, Any]) -> BaseTool:
        def call(runtime: ToolRuntime[Any, Any] = _OUTSIDE_A_GRAPH, **arguments: Any) -> str:
            return run_of(runtime).call(name, arguments)

        async def acall(runtime: ToolRuntime[Any, Any] = _OUTSIDE_A_GRAPH, **arguments: Any) -> str:
            return await run_of(runtime).acall(name, arguments)

        return StructuredTool(
            name=name, description=description, args_schema=parameters, func=call, coroutine=acall
        )

    return [tool(**schema) for schema in node.tool_schemas()]
