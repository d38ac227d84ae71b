"""One question, from the first request to the answer. Whatever ends it, the result says how far it got."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_ai.messages import ToolCallPart
from pydantic_ai.models import Model

from file_search.errors import FileSearchError
from file_search.explorer.answers import Answer, Evidence, ModelError, Step, StepKind, Stop, Verdict
from file_search.explorer.budget import ANSWER_TOKENS, Budget
from file_search.explorer.caller import Caller, Mistake
from file_search.explorer.conversation import Conversation
from file_search.explorer.drafts import ANSWER, Draft, draft_in, parse_draft
from file_search.explorer.review import Review
from file_search.explorer.trail import Trail
from file_search.tools import find_tool
from file_search.tools.replies import NO_FILES_MESSAGE, ErrorReply, Reply
from file_search.tools.search_contract import SearchReply

_MAX_CALLS_IN_A_TURN = 16
_MAX_REPLIES_WITHOUT_A_CALL = 3
_MAX_STEP_CHARACTERS = 500
_LAST_TURN = f"This is your last turn. Call {ANSWER} with what you have, and say what you could not check."
_USE_THE_TOOL = f"Reply with a tool call. To finish, call {ANSWER} with your answer and its evidence."
_NO_TOOL_CALLS = "The model never called a tool to answer. It may not support tool calls."
_UNJUDGED = "A search hit for the question, which no model has judged."


async def explore(
    question: str, run: Caller, model: Model, limits: dict[Stop, float], on_step: Callable[[Step], object]
) -> Answer:
    """Raises FileSearchError if the run fails, or the model does before its first reply."""
    # This reads the files before the clock starts, and gives the hits to fall back on.
    try:
        search = await run.call("file_search", {"query": question, "mode": "both", "context_lines": 0})
    except FileSearchError as error:
        raise FileSearchError(error.code, re.sub(r"\Aquery\b", "The question", error.message)) from error
    async with model:
        return await _Exploration(search, run, model, Budget(limits), on_step).answer(question)


class _Exploration:
    def __init__(
        self,
        search: SearchReply,
        run: Caller,
        model: Model,
        budget: Budget,
        on_step: Callable[[Step], object],
    ) -> None:
        settings = run.settings.model_copy(update={"navigation": True})
        is_cut = any(notice.code == "truncated" for notice in search.notices)
        has_cuts = is_cut and settings.allow_whole_files and not settings.whole_files
        self._search, self._run, self._budget, self._on_step = search, run, budget, on_step
        self._conversation = Conversation(model, settings, budget, self._report)
        self._trail = Trail()
        self._review = Review(run, self._trail, has_cuts=has_cuts)
        self._stopped: Stop | None = None
        self._prose = ""
        self._replies_without_a_call = 0

    async def answer(self, question: str) -> Answer:
        if not (self._search.message or "").startswith(NO_FILES_MESSAGE):
            self._conversation.say(question)
            try:
                async with asyncio.timeout(self._budget.seconds_left):
                    await self._converse()
            except TimeoutError:
                self._stopped = "timeout_seconds"
            except ModelError:
                if not self._budget.turns:
                    raise
                self._stopped = "model_error"
        return self._result(question)

    async def _converse(self) -> None:
        conversation, is_done = self._conversation, False
        while not (is_done or self._stopped):
            self._stopped = self._budget.nearing(conversation.tokens)
            if self._stopped:
                conversation.say(_LAST_TURN)
                room = self._budget.tokens_left - ANSWER_TOKENS
                conversation.shrink_to(room)
                if conversation.tokens > room:
                    self._stopped = "max_tokens"
                    return
                self._report(
                    "limit", f"The {self._budget.name(self._stopped)} is near: the model must answer now."
                )
            text, calls = await conversation.next_turn(must_answer=bool(self._stopped))
            is_done = await (self._handle_calls(text, calls) if calls else self._handle_text(text))

    async def _handle_calls(self, text: str, calls: list[ToolCallPart]) -> bool:
        """Whether an answer stands."""
        if text:
            self._report("thought", text)
        explores = not self._stopped and any(call.tool_name != ANSWER for call in calls)
        for position, call in enumerate(calls):
            reply: Reply | None
            try:
                if call.tool_name == ANSWER:
                    if explores:
                        raise Mistake(
                            "invalid_arguments", f"Read this turn's results, then call {ANSWER} alone."
                        )
                    if not (reply := await self._judge(parse_draft(call.args))):
                        return True
                elif self._stopped:
                    continue
                elif position >= _MAX_CALLS_IN_A_TURN:
                    raise Mistake("limit_exceeded", f"Make {_MAX_CALLS_IN_A_TURN} calls a turn at most.")
                else:
                    reply = await self._run.call(call.tool_name, call.args)
                    self._report(*self._trail.record(call.tool_name, _understood(call) or {}, reply), call)
            except Mistake as error:
                self._report("mistake", f"{call.tool_name}: {error.message}", call)
                reply = ErrorReply.of(error)
            self._conversation.give_result(call, reply)
        return False

    async def _handle_text(self, text: str) -> bool:
        """Whether to end. A reply without a call is no answer, but is kept in case none follows."""
        self._replies_without_a_call += 1
        if draft := draft_in(text):
            if not await self._judge(draft):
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

    async def _judge(self, draft: Draft) -> ErrorReply | None:
        """What goes back to the model, or None if its answer stands."""
        objection = await self._review.submit(draft)
        if objection is None or self._stopped:
            return None
        for reason in objection.reasons:
            self._report(objection.kind, reason)
        return ErrorReply(error="answer_rejected", message=" ".join([*objection.reasons, objection.advice]))

    def _report(self, kind: StepKind, text: str, call: ToolCallPart | None = None) -> None:
        text = " ".join(text.split())
        if len(text) > _MAX_STEP_CHARACTERS:
            text = text[: _MAX_STEP_CHARACTERS - 1] + "…"
        tool, arguments = (call.tool_name, _understood(call)) if call else (None, None)
        self._on_step(Step(kind=kind, text=text, tool=tool, arguments=arguments, usage=self._budget.usage))

    def _result(self, question: str) -> Answer:
        review, failure = self._review, self._conversation.failure
        draft, evidence = review.draft, review.evidence
        if not (draft or self._prose):
            evidence = [
                Evidence(**dict(hit), claim=_UNJUDGED, quote=hit.snippet, verified=False, judged=False)
                for hit in self._search.matches
            ]
            if self._budget.turns and not (self._stopped or failure):
                failure = ModelError("no_tool_calls", _NO_TOOL_CALLS)
        verdict, doubt = self._verdict()
        warnings = [failure.message if failure else None, doubt]
        if self._stopped and self._stopped != "model_error":
            warnings.insert(0, f"The exploration stopped at its {self._budget.name(self._stopped)}.")
        cited = [one.file for one in evidence if one.verified]
        return Answer(
            question=question,
            answer=draft.answer if draft else self._prose or "No answer was reached.",
            found=bool(draft and draft.found),
            verdict=verdict,
            evidence=evidence,
            computations=review.computations,
            files_consulted=list(dict.fromkeys([*self._trail.consulted, *cited])),
            notices=[one for one in self._search.notices if one.code != "reply_shortened"],
            stopped=self._stopped,
            cause=failure.cause if failure else None,
            message=" ".join(filter(None, warnings)) or None,
            usage=self._budget.usage,
        )

    def _verdict(self) -> tuple[Verdict, str | None]:
        """With the reason for doubt, if no limit or failure gives it."""
        draft, unsupported = self._review.draft, "No verified citation supports this answer."
        if draft and draft.found:
            return ("answered", None) if self._review.is_supported else ("unsupported", unsupported)
        if self._prose and not draft:
            return "unfinished" if self._stopped else "unsupported", unsupported
        if self._stopped:
            # A model that was made to answer has not finished looking, whatever it says.
            return "unfinished", None
        if not draft:
            return "unfinished", None if self._budget.turns else self._search.message
        doubt = self._review.doubt_on_absence
        return "unfinished" if doubt or self._conversation.failure else "not_in_files", doubt


def _understood(call: ToolCallPart) -> dict[str, Any] | None:
    with suppress(FileSearchError):
        return dict(find_tool(call.tool_name).parse(call.args).model_dump(exclude_unset=True))
    return None
