"""One question, from the first request to the answer. Whatever ends it, the result says how far it got."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from file_search.errors import FileSearchError
from file_search.explorer.answers import Answer, Evidence, ModelError, Step, StepKind, Stop, Verdict
from file_search.explorer.budget import ANSWER_TOKENS, Budget, ExplorationLimits
from file_search.explorer.callers import Caller, fetch, is_mistake, respond, settings_of
from file_search.explorer.conversation import Conversation, Turn
from file_search.explorer.drafts import ANSWER, Draft, draft_in, parse_draft
from file_search.explorer.failures import CONTEXT_ADVICE
from file_search.explorer.review import UNSEARCHED_ENDS, Review
from file_search.explorer.trail import Trail
from file_search.tools import find_tool
from file_search.tools.base import RawArguments
from file_search.tools.replies import NO_FILES_MESSAGE, ErrorReply, Notice
from file_search.tools.view_page import ViewReply

if TYPE_CHECKING:
    from pydantic_ai.models import Model

_MAX_CALLS_IN_A_TURN = 16
_MAX_REPLIES_WITHOUT_A_CALL = 3
_MAX_STEP_CHARACTERS = 500
_LAST_TURN = f"This is your last turn. Call {ANSWER} with what you have, and say what you could not check."
_USE_THE_TOOL = f"Reply with a tool call. To finish, call {ANSWER} with your answer and its evidence."


async def explore(
    question: str, run: Caller, model: Model, limits: ExplorationLimits, on_step: Callable[[Step], object]
) -> Answer:
    """Raises FileSearchError if the run fails, or the model does before its first reply."""
    # This reads the files before the clock starts, and gives the hits to fall back on.
    try:
        search = await fetch(run, "file_search", query=question, mode="both", context_lines=0)
    except FileSearchError as error:
        raise FileSearchError(error.code, re.sub(r"\Aquery\b", "The question", error.message)) from error
    async with model:
        return await _Exploration(question, search, run, model, limits, on_step).answer()


class _Exploration:
    def __init__(
        self,
        question: str,
        search: dict[str, Any],
        run: Caller,
        model: Model,
        limits: ExplorationLimits,
        on_step: Callable[[Step], object],
    ) -> None:
        settings = settings_of(run)
        is_cut = any(notice["code"] == "truncated" for notice in search.get("notices", ()))
        self._question, self._search = question, search
        self._run = run
        self._on_step = on_step
        self._budget = Budget(limits)
        self._conversation = Conversation(model, settings, self._budget, self._report)
        self._trail = Trail()
        self._review = Review(
            run, self._trail, has_cuts=is_cut and settings.allow_whole_files and not settings.whole_files
        )
        self._stopped: Stop | None = None
        self._prose = ""
        self._replies_without_a_call = 0

    async def answer(self) -> Answer:
        if not self._search.get("message", "").startswith(NO_FILES_MESSAGE):
            try:
                async with asyncio.timeout(self._budget.seconds_left):
                    await self._converse()
            except TimeoutError:
                self._stopped = "timeout_seconds"
            except ModelError:
                if not self._budget.turns:
                    raise
                self._stopped = "model_error"
        return self._result()

    async def _converse(self) -> None:
        conversation = self._conversation
        conversation.say(self._question)
        while not self._stopped:
            self._stopped = self._budget.nearing(conversation.tokens)
            if self._stopped:
                conversation.say(_LAST_TURN)
                room = self._budget.tokens_left - ANSWER_TOKENS
                conversation.shrink_to(room)
                if conversation.tokens > room:
                    self._stopped = "max_tokens"
                    return
                limit = self._budget.limits.name(self._stopped)
                self._report("limit", f"The {limit} is near: the model must answer now.")
            if await self._play(await conversation.next_turn(must_answer=bool(self._stopped))):
                return

    async def _play(self, turn: Turn) -> bool:
        """Act on the model's reply. Whether that ends the exploration."""
        if not turn.calls:
            return await self._hear(turn.text)
        if turn.text:
            self._report("thought", turn.text)
        explores = not self._stopped and any(call.tool_name != ANSWER for call in turn.calls)
        for position, call in enumerate(turn.calls):
            view = None
            try:
                if call.tool_name == ANSWER:
                    result = await self._judge(parse_draft(call.args), early=explores)
                    if result is None:
                        return True
                elif self._stopped:
                    continue
                elif position >= _MAX_CALLS_IN_A_TURN:
                    raise FileSearchError(
                        "limit_exceeded", f"Make {_MAX_CALLS_IN_A_TURN} calls a turn at most."
                    )
                else:
                    result, view = await self._call(call.tool_name, call.args)
            except FileSearchError as error:
                if not is_mistake(error.code):
                    raise
                self._report("mistake", f"{call.tool_name}: {error.message}", call.tool_name, call.args)
                result = ErrorReply.of(error).model_dump_json()
            self._conversation.give_result(call, result, view)
        return False

    async def _hear(self, text: str) -> bool:
        """A reply without a call is no answer, but is kept in case none follows."""
        self._replies_without_a_call += 1
        if draft := draft_in(text):
            if await self._judge(draft) is None:
                return True
            # The objection would quote the files, which is for tool results alone.
        elif text:
            self._prose = text
            self._report("thought", text)
        if self._stopped or self._replies_without_a_call == _MAX_REPLIES_WITHOUT_A_CALL:
            return True
        self._report("mistake", "The model replied without calling a tool.")
        self._conversation.say(_USE_THE_TOOL)
        return False

    async def _call(self, name: str, arguments: RawArguments) -> tuple[str, ViewReply | None]:
        text, view = await respond(self._run, name, arguments)
        reply = json.loads(text)
        if "error" in reply:
            raise FileSearchError(reply["error"], reply["message"])
        self._report(*self._trail.record(name, _understood(name, arguments) or {}, reply), name, arguments)
        return text, view

    async def _judge(self, draft: Draft, *, early: bool = False) -> str | None:
        """What goes back to the model, or None if its answer stands."""
        if early:
            raise FileSearchError("invalid_arguments", f"Read this turn's results, then call {ANSWER} alone.")
        objection = await self._review.submit(draft)
        if objection is None or self._stopped:
            return None
        for reason in objection.reasons:
            self._report(objection.kind, reason)
        message = " ".join([*objection.reasons, objection.advice])
        return ErrorReply(error="answer_rejected", message=message).model_dump_json()

    def _report(
        self, kind: StepKind, text: str, tool: str | None = None, arguments: RawArguments = None
    ) -> None:
        text = " ".join(text.split())
        if len(text) > _MAX_STEP_CHARACTERS:
            text = text[: _MAX_STEP_CHARACTERS - 1] + "…"
        understood = _understood(tool, arguments) if tool else None
        self._on_step(Step(kind=kind, text=text, tool=tool, arguments=understood, usage=self._budget.usage))

    def _result(self) -> Answer:
        search, draft, evidence = self._search, self._review.draft, self._review.evidence
        if draft:
            text = draft.answer
        elif self._prose:
            text = self._prose
        else:
            text = "No answer was reached."
            evidence = list(map(_unjudged, search["matches"]))
        cited = [one.file for one in evidence if one.verified]
        verdict = self._verdict()
        failure = self._failure(verdict)
        return Answer(
            question=self._question,
            answer=text,
            found=bool(draft and draft.found),
            verdict=verdict,
            evidence=evidence,
            computations=self._review.computations,
            files_consulted=list(dict.fromkeys([*self._trail.consulted, *cited])),
            notices=[Notice(**one) for one in search.get("notices", ()) if one["code"] != "reply_shortened"],
            stopped=self._stopped,
            cause=failure.cause if failure else None,
            message=" ".join(self._warnings(verdict)) or None,
            usage=self._budget.usage,
        )

    def _verdict(self) -> Verdict:
        draft, is_supported = self._review.draft, self._review.is_supported
        if draft and draft.found:
            return "answered" if is_supported else "unsupported"
        if self._stopped:
            # A model that was made to answer has not finished looking, whatever it says.
            return "unfinished"
        if draft:
            saw_all = not (self._review.stops_at_cuts or self._conversation.overflowed)
            return "not_in_files" if saw_all and (is_supported or self._trail.searched) else "unfinished"
        return "unsupported" if self._prose else "unfinished"

    def _failure(self, verdict: Verdict) -> ModelError | None:
        if self._conversation.awaited:
            return self._conversation.awaited
        if self._conversation.overflowed:
            return ModelError("context_too_small", f"Some results were dropped. {CONTEXT_ADVICE}")
        if verdict == "unfinished" and self._budget.turns and not (self._stopped or self._review.draft):
            return ModelError(
                "no_tool_calls", "The model never called a tool to answer. It may not support tool calls."
            )
        return None

    def _warnings(self, verdict: Verdict) -> Iterator[str]:
        draft = self._review.draft
        if self._stopped and self._stopped != "model_error":
            yield f"The exploration stopped at its {self._budget.limits.name(self._stopped)}."
        if failure := self._failure(verdict):
            yield failure.message
        if verdict == "unsupported" or (self._prose and not draft):
            yield "No verified citation supports this answer."
        elif verdict == "unfinished" and not self._stopped:
            if not self._budget.turns:
                yield self._search["message"]
            elif draft and not self._trail.searched:
                yield "The model declared the answer absent without searching the files."
            elif draft and self._review.stops_at_cuts:
                yield UNSEARCHED_ENDS


def _understood(name: str, arguments: RawArguments) -> dict[str, Any] | None:
    with suppress(FileSearchError):
        return dict(find_tool(name).parse(arguments).model_dump(exclude_unset=True))
    return None


def _unjudged(match: dict[str, Any]) -> Evidence:
    claim = "A search hit for the question, which no model has judged."
    unjudged = {"claim": claim, "quote": match["snippet"], "verified": False, "judged": False}
    return Evidence.model_validate(match | unjudged)
