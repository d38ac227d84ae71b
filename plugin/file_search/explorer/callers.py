"""All that the explorer needs of a run, so that it serves a `Run` and a server's stored runs alike."""

import asyncio
import json
from typing import Any, Protocol, runtime_checkable

from file_search.errors import FileSearchError
from file_search.run import Run
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.replies import Reply
from file_search.tools.view_page import ViewReply


@runtime_checkable
class Caller(Protocol):
    async def acall(self, name: str, arguments: RawArguments = None) -> str:
        """A tool's reply or error reply, as JSON text."""


@runtime_checkable
class _RemoteRun(Protocol):
    """A Caller that, like a Run, says what it offers and can hand over a picture."""

    @property
    def settings(self) -> NodeSettings: ...

    async def areply(self, name: str, arguments: RawArguments = None) -> Reply: ...


def settings_of(run: Caller) -> NodeSettings:
    """What the model is offered: the run's own tools and arguments, and always the navigation tools."""
    settings = run.settings if isinstance(run, Run | _RemoteRun) else NodeSettings()
    return settings.model_copy(update={"navigation": True})


async def respond(run: Caller, name: str, arguments: RawArguments) -> tuple[str, ViewReply | None]:
    """A model's call: the reply's JSON text, and the reply itself if it has a picture."""
    if isinstance(run, Run):
        reply = await asyncio.to_thread(run.reply, name, arguments)
    elif isinstance(run, _RemoteRun):
        reply = await run.areply(name, arguments)
    else:
        return await run.acall(name, arguments), None
    return reply.model_dump_json(), reply if isinstance(reply, ViewReply) else None


async def fetch(run: Caller, name: str, **arguments: object) -> dict[str, Any]:
    """A call of the explorer's own. Raises FileSearchError."""
    reply: dict[str, Any] = json.loads(await run.acall(name, arguments))
    if "error" in reply:
        raise FileSearchError(reply["error"], reply["message"])
    return reply


def is_mistake(code: str) -> bool:
    """Whether a model can put this error right, unlike the end of the run or a failure of its store."""
    return code.startswith(("invalid_", "unknown_")) or code == "limit_exceeded"
