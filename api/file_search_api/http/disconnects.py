"""A server goes on with a request whose client has gone, unless it is told to look."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from starlette.requests import Request

from file_search import FileSearchError

Result = TypeVar("Result")


async def unless_abandoned(request: Request, work: Awaitable[Result]) -> Result:
    """Await `work`, and cancel it if the client hangs up. The request's body must have been read."""

    async def hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.ensure_future(work), asyncio.ensure_future(hang_up())
    try:
        await asyncio.wait((working, watching), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise FileSearchError("cancelled", "The call was stopped, since its caller had gone.")
        return working.result()
    finally:
        working.cancel()
        watching.cancel()
