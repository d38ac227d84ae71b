"""The messages exchanged with the model, and the requests that carry them.

It uses pydantic-ai's models without its Agent, which meets a limit or a bad answer with an exception where we
want a last turn and a partial result. File text travels in tool results only.
"""

import asyncio
import json
import random
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from pydantic_ai import exceptions, messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from file_search.explorer.answers import ModelError, StepKind
from file_search.explorer.budget import Budget
from file_search.explorer.drafts import answer_schema, instructions
from file_search.explorer.failures import CONTEXT_ADVICE, describe_failure, describe_interruption
from file_search.explorer.window import Window
from file_search.settings import NodeSettings
from file_search.tools import offered_tools
from file_search.tools.replies import Reply
from file_search.tools.view_page import ViewReply

_MAX_RETRIES = 5
_TRANSIENT = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelEmptyResponseError,
)
# Retries are ours, so that they show as steps and keep to the time limit.
_SETTINGS = ModelSettings(max_retries=0, cache=True)
# Prose takes about four bytes a token; JSON with line numbers takes fewer.
_BYTES_PER_TOKEN = 3
_PICTURE_TOKENS = 1_600
_DROPPED = json.dumps({"message": "This result was dropped for lack of room. Ask for fewer lines at a time."})


class Conversation:
    """Its tools and instructions never change: recent models refuse a conversation in which they do."""

    def __init__(
        self, model: Model, settings: NodeSettings, budget: Budget, report: Callable[[StepKind, str], None]
    ) -> None:
        self._model, self._budget, self._report = model, budget, report
        self._messages: list[messages.ModelMessage] = []
        self._unsent: list[messages.ModelRequestPart] = []
        self._results: list[messages.ToolReturnPart] = []
        self._window = Window()
        self._instructions = instructions(settings)
        schemas = [tool.schema(settings) for tool in offered_tools(settings)]
        schemas.append(answer_schema(settings))
        *tools, answer = (
            ToolDefinition(
                name=one["name"], description=one["description"], parameters_json_schema=one["parameters"]
            )
            for one in schemas
        )
        self._parameters = ModelRequestParameters(
            function_tools=tools, output_mode="tool", output_tools=[replace(answer, kind="output")]
        )
        self._prose = [self._instructions, *(schema["description"] for schema in schemas)]
        self.tokens = _estimate(self._instructions + json.dumps(schemas))
        """The next request's size: the server's count of the last, plus an estimate of what came since."""
        self._blame: ModelError | None = None
        """While the last request has no whole reply, what to blame if the exploration ends."""
        self._overflow: ModelError | None = None

    @property
    def failure(self) -> ModelError | None:
        """Why the model did not finish, or did not see all that it asked for."""
        return self._blame or self._overflow

    def say(self, text: str) -> None:
        self._unsent.append(messages.UserPromptPart(text))
        self._prose.append(text)
        self.tokens += _estimate(text)
        self._window.restart()  # At a user's message, servers leave out the model's earlier reasoning.

    def give_result(self, call: messages.ToolCallPart, reply: Reply) -> None:
        result = messages.ToolReturnPart(call.tool_name, reply.model_dump_json(), call.tool_call_id)
        if isinstance(reply, ViewReply):
            result.content = [result.content, messages.BinaryImage(reply.image, media_type=reply.media_type)]
        self._unsent.append(result)
        self._results.append(result)
        self.tokens += _size(result)

    def shrink_to(self, tokens: int) -> bool:
        """Drop tool results, the longest first, until the next request is that small. Whether any went."""
        before = self.tokens
        for result in sorted(self._results, key=_size, reverse=True):
            saved = _size(result) - _estimate(_DROPPED)
            if self.tokens <= tokens or saved <= 0:
                break
            result.content = _DROPPED
            self.tokens -= saved
            self._window.restart()
        return self.tokens < before

    async def next_turn(self, *, must_answer: bool) -> tuple[str, list[messages.ToolCallPart]]:
        """Send what is unsent, and return the model's words and calls. Raises `model_error`."""
        self._messages.append(messages.ModelRequest(self._unsent, instructions=self._instructions))
        self._unsent = []
        # This asks for any call, not for the answer: some local servers refuse a tool_choice that names one.
        parameters = replace(self._parameters, allow_text_output=not must_answer)
        was_interrupted = self._blame is not None
        while True:
            response, seconds = await self._request(parameters)
            text, calls = (response.text or "").strip().encode(errors="replace").decode(), response.tool_calls
            written = text + "".join(call.args_as_json_str() for call in calls)
            input_tokens = response.usage.input_tokens or self.tokens
            output_tokens = response.usage.output_tokens or _estimate(written)
            prompt = " ".join(self._prose + [result.model_response_str() for result in self._results])
            was_cut = self._window.was_cut(prompt, response.usage.input_tokens)
            self._budget.spend(input_tokens, output_tokens, seconds, is_turn=not was_cut)
            if not was_cut:
                break
            # The model may not even have seen the question, so its reply is not used.
            if not self._make_room(self._window.largest_count):
                self._blame = ModelError("context_too_small", CONTEXT_ADVICE)
                raise self._blame
        self._blame = describe_interruption(response)
        # A model that ran into the cap once may be briefer next time.
        if self._blame and (was_interrupted or self._blame.cause != "reply_too_long"):
            raise self._blame
        if text or calls:
            self._messages.append(response)
        self.tokens = input_tokens + output_tokens
        return text, calls

    def _make_room(self, tokens: int) -> bool:
        if shrunk := self.shrink_to(tokens):
            self._overflow = ModelError("context_too_small", f"Some results were dropped. {CONTEXT_ADVICE}")
            self._report("retry", "The model's context is full. The longest results were dropped.")
        return shrunk

    async def _request(self, parameters: ModelRequestParameters) -> tuple[messages.ModelResponse, float]:
        retries = 0
        while True:
            self._blame = ModelError("no_reply", "The model had not replied to its last request.")
            start = monotonic()
            try:
                # This step, which an Agent would take, defuses file text that imitates the framework's tags.
                prepared = self._model.prepare_messages(self._messages, parameters)
                response = await model_request(
                    self._model, prepared, model_settings=_SETTINGS, model_request_parameters=parameters
                )
                return response, monotonic() - start
            except Exception as error:
                # Clients also let their own errors through, as when a URL leads to something else.
                self._blame = describe_failure(error)
                if retries == _MAX_RETRIES or not await self._recover(error, retries):
                    raise self._blame from error
                retries += 1

    async def _recover(self, error: Exception, retries: int) -> bool:
        """Do what gives the request another chance, if anything does."""
        if isinstance(error, exceptions.ModelContextWindowExceededError):
            return self._make_room(self.tokens * 2 // 3)
        # A server that has never replied is more likely misnamed than down for a moment.
        never_reached = isinstance(error, exceptions.ModelConnectionError) and not self._budget.turns
        if not isinstance(error, _TRANSIENT) or (never_reached and retries):
            return False
        wait = 2**retries * random.uniform(0.75, 1.25) if error.retry_after is None else error.retry_after
        if wait >= self._budget.seconds_left:
            return False
        self._report("retry", f"{describe_failure(error).message} Trying again in {wait:.0f} s.")
        await asyncio.sleep(wait)
        return True


def _size(result: messages.ToolReturnPart) -> int:
    return _estimate(result.model_response_str()) + _PICTURE_TOKENS * len(result.files)


def _estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN
