"""The node as tools for LangChain and LangGraph."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeAlias

from file_search.errors import FileSearchError
from file_search.hosts.pictures import langchain_content
from file_search.hosts.runs import Node, RunSlot, RunSlots
from file_search.hosts.scopes import (
    ConversationOption,
    FilesOption,
    FiltersOption,
    History,
    Scope,
    Scopes,
    checked_files,
    count_turns,
)
from file_search.inputs.attachments import FileInput, Files
from file_search.process.extras import needs_extra

with needs_extra("langchain"):
    from langchain.agents.middleware import AgentMiddleware
    from langchain.tools import ToolRuntime
    from langchain_core.tools import BaseTool, StructuredTool
    from langgraph.config import get_config
    from langgraph.runtime import Runtime, get_runtime

__all__ = ["file_search_middleware", "file_search_tools"]

_Context: TypeAlias = ToolRuntime[Any, Any]

# LangChain recognises a bare ToolRuntime annotation, and not `ToolRuntime | None`, as an injected argument.
_OUTSIDE_A_GRAPH: Any = None
_CHECKPOINTER = "__pregel_checkpointer"  # Where LangGraph hands it to a node.


def file_search_tools(
    node: Node,
    *,
    files: FilesOption[_Context] = None,
    conversation: ConversationOption[_Context] = False,
    filters: FiltersOption[_Context] = None,
) -> list[BaseTool]:
    """The tools for `create_agent` or a `ToolNode`. Each invocation of the graph is one run of `node`.

    `files` picks the run's own files, as Attachments or Paths, from the ToolRuntime. With `conversation`,
    later turns search them too: True takes the `thread_id`, and a function gives the id. A tool sees only the
    turns in which it is called. The files of the others are taken from the graph's checkpoints if `files`
    reads only the state, and otherwise need `file_search_middleware`. `filters` is the
    builder's boundary on metadata, or a function that gives it.

    Outside a graph each call is a run of its own, and an option that reads the runtime is an error.
    """
    return _tools(node, _scopes(files, conversation, filters, shows_every_turn=False))


def file_search_middleware(
    node: Node,
    *,
    files: FilesOption[_Context] = None,
    conversation: ConversationOption[_Context] = False,
    filters: FiltersOption[_Context] = None,
) -> AgentMiddleware[Any, Any]:
    """The same tools, for `create_agent(middleware=[...])`. It also sees the turns that have no call.

    In a graph of your own, make its `before_agent` the first node, and give its `tools` to the ToolNode.
    """
    return _Middleware(node, _scopes(files, conversation, filters, shows_every_turn=True))


class _Middleware(AgentMiddleware[Any, Any]):
    def __init__(self, node: Node, scopes: Scopes[_Context]) -> None:
        self._node, self._scopes = node, scopes
        self.tools = _tools(node, scopes)

    @property
    def name(self) -> str:
        """An agent refuses two middlewares of one name."""
        return self.tools[0].name

    def before_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        if self._scopes.in_conversations:
            context = ToolRuntime(
                state=state,
                context=runtime.context,
                config=get_config(),
                stream_writer=runtime.stream_writer,
                tool_call_id=None,
                store=runtime.store,
            )
            RunSlot(self._node).open(self._scopes.of(context)).close()

    async def abefore_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.before_agent, state, runtime)


def _scopes(
    files: FilesOption[_Context],
    conversation: ConversationOption[_Context],
    filters: FiltersOption[_Context],
    *,
    shows_every_turn: bool,
) -> Scopes[_Context]:
    def history(runtime: _Context) -> History:
        state = runtime.state
        if isinstance(state, Mapping):
            state = state.get("messages", ())
        messages = state if isinstance(state, list | tuple) else getattr(state, "messages", ())
        turn = count_turns(getattr(message, "type", None) == "human" for message in messages)
        return History(turn, partial(_recall, files, runtime), shows_every_turn) if files else History(turn)

    return Scopes(
        files,
        conversation,
        filters,
        own_id=lambda runtime: runtime.config.get("configurable", {}).get("thread_id"),
        own_id_advice='Invoke the graph with config={"configurable": {"thread_id": ...}}.',
        history=history,
    )


def _recall(files: Callable[[Any], Files], runtime: _Context, count: int) -> list[list[FileInput] | None]:
    """What `files` picks from the states of that many turns before this one. None where it needs more."""
    configurable = runtime.config.get("configurable", {})
    checkpointer, thread = configurable.get(_CHECKPOINTER), configurable.get("thread_id")
    if not checkpointer or "|" in configurable.get("checkpoint_ns", ""):  # A subgraph has another state.
        return []
    turns: list[list[Any]] = [[]]  # The states of each, all the latest first.
    for saved in checkpointer.list({"configurable": {"thread_id": thread, "checkpoint_ns": ""}}):
        if saved.metadata.get("source") != "input":
            turns[-1].append(saved.checkpoint["channel_values"])
        elif len(turns) > count:
            break
        else:
            turns.append([])

    def picked(states: list[Any]) -> list[FileInput] | None:
        try:
            found = (checked_files(files(SimpleNamespace(state=state))) for state in reversed(states))
            return list(dict.fromkeys(file for some in found for file in some))
        except Exception:  # noqa: BLE001 - The builder's function read the context, which is not saved.
            return None

    return [picked(states) for states in reversed(turns[1:]) if states]


def _tools(node: Node, scopes: Scopes[_Context]) -> list[BaseTool]:
    slots = RunSlots(node)

    def place_of(runtime: object) -> tuple[RunSlot, Scope]:
        if isinstance(runtime, ToolRuntime):
            # A graph has a run id only if its caller gave one. Its control and its writer are made for each
            # invocation, and of the two only the writer can be weakly referenced.
            writer = runtime.stream_writer
            return slots.of((get_runtime().control, id(writer)), lasting_as=writer), scopes.of(runtime)
        if scopes.fixed is None:
            raise FileSearchError(
                "invalid_settings",
                "`files`, `conversation` and a function as `filters` read the ToolRuntime, which only "
                "create_agent or a ToolNode provides. To invoke the tool directly, leave them out and pin "
                "the files in FileSearch(...).",
            )
        return RunSlot(node), scopes.fixed

    def tool(name: str, description: str, parameters: dict[str, Any]) -> BaseTool:
        def call(runtime: ToolRuntime[Any, Any] = _OUTSIDE_A_GRAPH, **arguments: Any) -> object:
            slot, scope = place_of(runtime)
            return langchain_content(slot.reply(scope, name, arguments))

        async def acall(runtime: ToolRuntime[Any, Any] = _OUTSIDE_A_GRAPH, **arguments: Any) -> object:
            slot, scope = place_of(runtime)
            return langchain_content(await slot.areply(scope, name, arguments))

        return StructuredTool(
            name=name, description=description, args_schema=parameters, func=call, coroutine=acall
        )

    return [tool(**schema) for schema in node.tool_schemas()]
