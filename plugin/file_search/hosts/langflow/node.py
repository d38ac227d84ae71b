"""What the Langflow node shows and does. Saved flows import this module's three names: they must not move."""

import json
from typing import Any, get_args

from file_search.errors import FileSearchError
from file_search.extras import needs_extra
from file_search.hosts.citations import as_markdown
from file_search.hosts.langflow.files import Reader, file_types
from file_search.hosts.runs import RunSlot
from file_search.node import FileSearch
from file_search.settings import Mode, NodeSettings
from file_search.tools.search import SearchArguments

with needs_extra("langflow"):
    from langchain_core.tools import StructuredTool
    from lfx.custom.custom_component.component import Component
    from lfx.io import (
        BoolInput,
        DropdownInput,
        FileInput,
        FloatInput,
        HandleInput,
        IntInput,
        MessageTextInput,
        Output,
    )
    from lfx.schema import Data, Message

__all__ = ["BaseFileSearchComponent", "node_inputs", "node_outputs"]

_CALL_INPUTS = ("query", "top_k", "file", "context_lines")


def node_inputs() -> list[Any]:
    """The node's form. In tool mode Langflow hides a call's arguments, which the agent then gives."""

    def argument(kind: Any, name: str, label: str, **options: Any) -> Any:
        field = SearchArguments.model_fields[name]
        value = "" if field.is_required() or field.default is None else field.default
        return kind(
            name=name, display_name=label, info=field.description, value=value, tool_mode=True, **options
        )

    def setting(kind: Any, name: str, label: str, **options: Any) -> Any:
        field = NodeSettings.model_fields[name]
        shown = {"info": field.description, "advanced": True} | options
        return kind(name=name, display_name=label, value=field.default, **shown)

    return [
        FileInput(
            name="files",
            display_name="Files",
            info="Searched in every run of this flow.",
            file_types=file_types(),
            is_list=True,
        ),
        HandleInput(
            name="attachments",
            display_name="Attachments",
            info="Searched in this run only: the files of a Chat Input, Message History or Read File, "
            "or the text of any other component.",
            input_types=["Message", "Data", "JSON", "DataFrame", "Table"],
            is_list=True,
            required=False,
        ),
        argument(MessageTextInput, "query", "Query"),
        argument(IntInput, "top_k", "Number of Results"),
        argument(MessageTextInput, "file", "Only In", advanced=True),
        argument(IntInput, "context_lines", "Context Lines", advanced=True),
        setting(DropdownInput, "mode", "Mode", options=list(get_args(get_args(Mode)[0])), advanced=False),
        setting(
            BoolInput,
            "whole_files",
            "Read Whole Files",
            info="Lifts the cuts of Max Text Bytes and Max PDF Pages.",
            advanced=False,
        ),
        setting(
            BoolInput,
            "navigation",
            "Navigation Tools",
            info="In Tool Mode, also offers the agent list_files, read_file and grep_files.",
            advanced=False,
            real_time_refresh=True,
        ),
        setting(IntInput, "max_text_bytes", "Max Text Bytes"),
        setting(IntInput, "max_pdf_pages", "Max PDF Pages"),
        setting(FloatInput, "fuzzy_threshold", "Fuzzy Threshold"),
    ]


def node_outputs() -> list[Any]:
    return [
        Output(name="passages", display_name="Passages", method="search_passages", types=["Message"]),
        Output(name="reply", display_name="Reply", method="search_reply", types=["JSON"]),
    ]


class BaseFileSearchComponent(Component):  # type: ignore[misc]
    """Each build of the node, as a step or as a toolset, is one run."""

    _reply: dict[str, Any] | None = None

    async def search_passages(self) -> Message:
        """The hits as text, for a prompt or a chat."""
        self.status = text = as_markdown(await self._search())
        return Message(text=text)

    async def search_reply(self) -> Data:
        """The tool's JSON reply."""
        self.status = reply = Data(data=await self._search())
        return reply

    def _pre_run_setup(self) -> None:
        self._reply = None

    async def _search(self) -> dict[str, Any]:
        if self._reply is None:
            with (await self._node()).run() as run:
                text = await run.acall("file_search", {name: getattr(self, name) for name in _CALL_INPUTS})
            reply = json.loads(text)
            if "error" in reply:
                raise FileSearchError(reply["error"], reply["message"])
            self._reply = reply
        return self._reply

    async def _get_tools(self) -> list[StructuredTool]:
        # Langflow's own tools run each call on a copy of the component, which would index the files again
        # and knows neither the user nor the flow that the access check needs.
        node = await self._node()
        slot = RunSlot(node)

        def tool(name: str, description: str, parameters: dict[str, Any]) -> StructuredTool:
            def call(**arguments: Any) -> str:
                return slot.run().call(name, arguments)

            return StructuredTool(
                name=name, description=description, args_schema=parameters, func=call, tags=[name]
            )

        return [tool(**schema) for schema in node.tool_schemas()]

    async def _node(self) -> FileSearch:
        # A field that the builder cleared arrives as "" or None.
        given = {name: getattr(self, name, None) for name in NodeSettings.model_fields}
        settings: dict[str, Any] = {name: value for name, value in given.items() if value not in (None, "")}
        return FileSearch(await Reader(self).read(self.files, self.attachments), **settings)
