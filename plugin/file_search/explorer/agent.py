"""The explorer's front door: blocking, awaited or streamed."""

from __future__ import annotations

import asyncio
import math
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeAlias

from file_search.errors import FileSearchError
from file_search.explorer.answers import Answer, Step, Stop
from file_search.explorer.caller import Caller
from file_search.inputs.attachments import Files
from file_search.node import FileSearch
from file_search.run import Run

if TYPE_CHECKING:
    from pydantic_ai.models import Model

Subject: TypeAlias = Run | FileSearch | Files | Caller
OnStep: TypeAlias = Callable[[Step], object] | None


class Explorer:
    """Answers questions with `model`: `PROVIDER:NAME`, or a pydantic-ai Model. It keeps nothing between them.

    The key comes from the provider's environment variable. With `base_url`, `openai:NAME` is any
    OpenAI-compatible server, and its key is FILE_SEARCH_MODEL_API_KEY. The limits hold for each question;
    `max_tokens` counts input and output over all turns.
    Raises FileSearchError: `missing_extra`, `invalid_model` or `invalid_settings`.
    """

    def __init__(
        self,
        model: str | Model,
        *,
        base_url: str | None = None,
        max_turns: int = 20,
        max_tokens: int = 500_000,
        timeout_seconds: float = 300,
    ) -> None:
        from file_search.explorer.models import make_model

        self._limits: dict[Stop, float] = {
            "max_turns": max_turns,
            "max_tokens": max_tokens,
            "timeout_seconds": timeout_seconds,
        }
        for name, value in self._limits.items():
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise FileSearchError("invalid_settings", f"{name} must be above 0, not {value!r}.")
        # A client belongs to one event loop, so each question gets its own. This one finds mistakes early.
        self._make_model = partial(make_model, model, base_url)
        self._make_model()

    def ask(self, question: str, files: Subject, *, on_step: OnStep = None) -> Answer:
        """Answer from `files`: a Run, a FileSearch, or paths and Attachments. `on_step` gets each step.

        A limit, or a model that fails midway, gives an Answer with `stopped`. Raises FileSearchError for a
        bad question, a run that has ended, or a model that fails before its first reply (`model_error`).
        """
        from anyio.from_thread import start_blocking_portal

        steps: SimpleQueue[Step | None] = SimpleQueue()
        # The loop has a thread of its own, since a notebook's is already running.
        with start_blocking_portal() as portal:
            answer: Future[Answer] = portal.start_task_soon(
                partial(self.aask, question, files, on_step=steps.put)
            )
            answer.add_done_callback(lambda _: steps.put(None))
            while step := steps.get():
                if on_step:
                    on_step(step)
            return answer.result()

    async def aask(self, question: str, files: Subject, *, on_step: OnStep = None) -> Answer:
        """`ask`, keeping the event loop free. Cancelling it drops the request to the model."""
        from file_search.explorer.exploration import explore

        if not isinstance(question, str) or not question.strip():
            raise FileSearchError("invalid_arguments", "The question must be text, and not empty.")
        question = question.strip().encode(errors="replace").decode()
        with ExitStack() as stack:
            if not isinstance(files, Run | Caller):
                node = files if isinstance(files, FileSearch) else FileSearch(files)
                files = stack.enter_context(node.run())
            if isinstance(files, Run):
                files = Caller.of(files)
            model = await asyncio.to_thread(self._make_model)
            return await explore(question, files, model, self._limits, on_step or (lambda step: None))

    async def astream(self, question: str, files: Subject) -> AsyncGenerator[Step | Answer, None]:
        """Each Step as it happens, then the Answer. Closing the generator stops the exploration."""
        steps: asyncio.Queue[Step | None] = asyncio.Queue()
        answer = asyncio.create_task(self.aask(question, files, on_step=steps.put_nowait))
        answer.add_done_callback(lambda _: steps.put_nowait(None))
        try:
            while step := await steps.get():
                yield step
            yield answer.result()
        finally:
            answer.cancel()
