"""All that the explorer needs of a run, so that it serves a `Run` and a server's stored runs alike."""

import json
from typing import Any, Protocol, runtime_checkable

from file_search.errors import FileSearchError
from file_search.tools.base import RawArguments


@runtime_checkable
class Caller(Protocol):
    async def acall(self, name: str, arguments: RawArguments = None) -> str:
        """A tool's reply or error reply, as JSON text."""


async def fetch(run: Caller, name: str, **arguments: object) -> dict[str, Any]:
    """A call of the explorer's own. Raises FileSearchError."""
    reply: dict[str, Any] = json.loads(await run.acall(name, arguments))
    if "error" in reply:
        raise FileSearchError(reply["error"], reply["message"])
    return reply


def is_mistake(code: str) -> bool:
    """Whether a model can put this error right, unlike the end of the run or a failure of its store."""
    return code.startswith(("invalid_", "unknown_")) or code == "limit_exceeded"
