"""The routes behind the page's Ask panel. The server's settings choose the model; a request never does."""

import asyncio
from collections.abc import AsyncIterable
from contextlib import aclosing
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import Depends
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, ConfigDict, Field

from file_search import FileSearchError
from file_search.explorer import Answer, Explorer, Step
from file_search.explorer.caller import Caller
from file_search.text.wording import wording_of
from file_search.tools.base import RawArguments
from file_search.tools.replies import ErrorReply, Reply, optional
from file_search_api.http.routes.base import Account, Services, api_router, errors
from file_search_api.settings import ServerSettings

router = api_router("ask")

_BUSY_WAITS_SECONDS = (0.5, 2, 5)
# Given a model, FastAPI would describe these with the stream's media type.
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {
        "description": response["description"],
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorReply"}}},
    }
    for status, response in (router.responses | errors(410, 501)).items()
}


class AskStatus(BaseModel):
    """Whether questions can be asked. The model's server is not contacted to know it."""

    available: bool
    model: str | None = optional("PROVIDER:NAME, if available.")
    error: str | None = optional("Otherwise no_model, missing_extra or invalid_model.")
    message: str | None = optional("What to set or install.")


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    question: str = Field(min_length=1, description="At most max_query_characters long.")


class AskFailure(ErrorReply):
    """Ends a stream that gives no answer."""

    type: Literal["error"] = "error"
    cause: str | None = optional("For model_error, how the model's server failed, as in an answer.")


@dataclass(frozen=True)
class _Inquiry:
    explorer: Explorer
    question: str
    run: Caller


async def _explorer(settings: ServerSettings) -> Explorer:
    if not settings.model:
        raise FileSearchError(
            "no_model", "This server has no model. Start it with FILE_SEARCH_MODEL=PROVIDER:NAME and its key."
        )
    # The first one imports a provider's client, which takes seconds.
    return await asyncio.to_thread(
        Explorer,
        settings.model,
        base_url=settings.model_base_url,
        max_turns=settings.ask_max_turns,
        max_tokens=settings.ask_max_tokens,
        timeout_seconds=settings.ask_timeout_seconds,
    )


async def _inquiry(run_id: str, body: Question, account: Account, service: Services) -> _Inquiry:
    """What can be refused before the stream starts, while there is still a status to give."""
    limit = service.settings.max_query_characters
    if len(body.question) > limit:
        message = f"The question has {len(body.question):,} characters; the limit is {limit:,}"
        raise FileSearchError("limit_exceeded", f"{message} (max_query_characters).")

    async def reply(name: str, arguments: RawArguments) -> Reply:
        # A moment of load should not throw away the tokens that were already spent.
        waits = iter(_BUSY_WAITS_SECONDS)
        while True:
            try:
                return await service.call(account, name, arguments, run_id=run_id)
            except FileSearchError as error:
                if error.code not in ("busy", "too_many_requests") or not (wait := next(waits, None)):
                    return ErrorReply.of(error)
                await asyncio.sleep(wait)

    run = Caller(await service.node_settings(account, run_id=run_id), reply)
    return _Inquiry(await _explorer(service.settings), body.question, run)


@router.get("/ask")
async def ask_status(service: Services) -> AskStatus:
    """Whether this server has a model to answer questions."""
    try:
        await _explorer(service.settings)
    except FileSearchError as error:
        return AskStatus(available=False, error=error.code, message=error.message)
    return AskStatus(available=True, model=service.settings.model)


@router.post("/runs/{run_id}/ask", response_class=EventSourceResponse, responses=_REFUSALS)
async def ask(inquiry: Annotated[_Inquiry, Depends(_inquiry)]) -> AsyncIterable[Step | Answer | AskFailure]:
    """Have the server's model answer from a run's files.

    Each event's data is JSON: any number of steps, then one answer or one error. Closing the connection stops
    the model.
    """
    try:
        async with aclosing(inquiry.explorer.astream(inquiry.question, inquiry.run)) as events:
            async for event in events:
                if isinstance(event, Answer):
                    for notice in chain(event.notices, *(one.notices for one in event.computations)):
                        notice.wording = wording_of(notice.message)
                yield event
    except FileSearchError as error:
        yield AskFailure(error=error.code, message=error.message, cause=getattr(error, "cause", None))
