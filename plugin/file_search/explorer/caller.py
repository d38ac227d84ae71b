"""All that the explorer needs of a run, so that it serves a `Run` and a server's stored runs alike."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from file_search.errors import FileSearchError
from file_search.run import Run
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.replies import ErrorReply, Reply


class Mistake(FileSearchError):
    """An error that a model can put right, unlike the end of the run or a failure of its store."""


@dataclass(frozen=True)
class Caller:
    settings: NodeSettings
    reply: Callable[[str, RawArguments], Awaitable[Reply]]

    @classmethod
    def of(cls, run: Run) -> "Caller":
        return cls(run.settings, lambda name, arguments: asyncio.to_thread(run.reply, name, arguments))

    async def call(self, name: str, arguments: RawArguments) -> Any:
        """That tool's reply. Raises Mistake, or another FileSearchError."""
        reply = await self.reply(name, arguments)
        if isinstance(reply, ErrorReply):
            is_mistake = reply.error.startswith(("invalid_", "unknown_")) or reply.error == "limit_exceeded"
            raise (Mistake if is_mistake else FileSearchError)(reply.error, reply.message)
        return reply
