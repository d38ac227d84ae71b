"""What the Langflow node does. Saved flows import this module's three names: they must not move."""

import asyncio
import json
from typing import Any

from file_search.errors import FileSearchError
from file_search.hosts.citations import as_markdown
from file_search.hosts.forms import TEXT_FIELDS, Form
from file_search.hosts.pictures import langchain_content
from file_search.hosts.runs import RunSlot
from file_search.hosts.scopes import Scope
from file_search.node import FileSearch
from file_search.process.extras import needs_extra
from file_search.settings import NodeSettings

with needs_extra("langflow"):
    from langchain_core.tools import StructuredTool
    from lfx.custom.custom_component.component import Component
    from lfx.io import Output
    from lfx.schema import Data, Message

    from file_search.hosts.langflow.files import Reader
    from file_search.hosts.langflow.form import ARGUMENTS, node_inputs

__all__ = ["BaseFileSearchComponent", "node_inputs", "node_outputs"]

_SESSION = "session"  # A node is made for one run, so it has one conversation.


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
            arguments = {name: getattr(self, name) for name in ARGUMENTS} | {
                "alternatives": [line for line in (self.alternatives or "").splitlines() if line.strip()],
                "per_file": self.per_file or None,
            }
            node, scope = await self._node()
            with await asyncio.to_thread(RunSlot(node).open, scope) as run:
                reply = json.loads(await run.acall("file_search", arguments))
            if "error" in reply:
                raise FileSearchError(reply["error"], reply["message"])
            self._reply = reply
        return self._reply

    async def _get_tools(self) -> list[StructuredTool]:
        # Langflow's own tools run each call on a copy of the component, which would index the files again
        # and knows neither the user nor the flow that the access check needs.
        node, scope = await self._node()
        slot = RunSlot(node)

        def tool(name: str, description: str, parameters: dict[str, Any]) -> StructuredTool:
            def call(**arguments: Any) -> object:
                return langchain_content(slot.reply(scope, name, arguments))

            return StructuredTool(
                name=name, description=description, args_schema=parameters, func=call, tags=[name]
            )

        return [tool(**schema) for schema in node.tool_schemas()]

    async def _node(self) -> tuple[FileSearch, Scope]:
        form = Form({name: getattr(self, name, None) for name in (*NodeSettings.model_fields, *TEXT_FIELDS)})
        reader = Reader(self)
        turns = await reader.turns() if self.conversation else []
        # What the message of this turn brings is among the turns too.
        sent = {file for files in turns for file in files}
        files = [one for one in await reader.read(self.files, self.attachments) if one not in sent]
        node = FileSearch(
            form.labelled(files),
            name=(self.tool_prefix or "").strip() or None,
            description=self.files_description,
            **form.settings,
        )
        for files in turns:
            run = await asyncio.to_thread(node.run, files=form.labelled(files), conversation=_SESSION)
            run.close()
        return node, Scope(conversation=_SESSION if turns else None, filters=form.filters)
