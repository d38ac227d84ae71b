"""What a builder sees of each call: `on_call`, and an OpenTelemetry span. Neither can fail the call."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from inspect import iscoroutinefunction
from time import perf_counter
from typing import Any, TypeAlias

from file_search.errors import FileSearchError
from file_search.tools import TOOLS
from file_search.tools.replies import ErrorReply, Reply

# The switch of OpenTelemetry's conventions for generative AI, with the values that put content on spans.
_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_CAPTURING = ("true", "span_only", "span_and_event")

_log = logging.getLogger(__name__)


@dataclass
class Call:
    """One call of a tool. `reply` is what the caller got, with `error` and `message` if the call failed."""

    tool: str
    arguments: Any
    """A dict of those that were given, unless a model sent something that is no JSON object."""
    run_id: str | None
    reply: Reply = field(default_factory=lambda: ErrorReply(error="interrupted", message="It had no reply."))
    seconds: float = 0
    tool_id: str | None = None
    account: str | None = None


OnCall: TypeAlias = Callable[[Call], object] | None


def checked_on_call(on_call: OnCall) -> OnCall:
    if on_call is not None and (not callable(on_call) or iscoroutinefunction(on_call)):
        raise FileSearchError("invalid_settings", "on_call is a plain function of one Call, and not async.")
    return on_call


@contextmanager
def observed(call: Call, on_call: OnCall) -> Iterator[None]:
    """Around a call. The block sets its `reply`, or raises."""
    started = perf_counter()
    try:
        with _span(call):
            try:
                yield
            except FileSearchError as error:
                call.reply = ErrorReply.of(error)
                raise
    finally:
        call.seconds = perf_counter() - started
        report(call, on_call)


def report(call: Call, on_call: OnCall) -> None:
    if on_call:
        try:
            on_call(replace(call, arguments=_decoded(call.arguments)))
        except Exception:  # noqa: BLE001 - It is the builder's code.
            _log.exception("on_call failed, and the call went on.")


def _decoded(arguments: Any) -> Any:
    if isinstance(arguments, str | bytes):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments or "{}")
    if isinstance(arguments, Mapping | None):
        return {name: value for name, value in (arguments or {}).items() if value is not None}
    return arguments


@contextmanager
def _span(call: Call) -> Iterator[None]:
    # A program that has not imported OpenTelemetry has nowhere to send spans, and need not install it.
    if (trace := sys.modules.get("opentelemetry.trace")) is None:
        yield
        return
    # A wrong name is a model's text, and an exception's message may quote the query.
    name = call.tool if str(call.tool) in TOOLS else "unknown"
    with trace.get_tracer("file_search").start_as_current_span(
        f"execute_tool {name}", record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield
        finally:
            fields = vars(call.reply)
            attributes = {
                "gen_ai.operation.name": "execute_tool",
                "gen_ai.tool.name": name,
                "error.type": fields.get("error"),
                "file_search.run_id": call.run_id,
                "file_search.tool_id": call.tool_id,
                "file_search.matches": len(fields["matches"]) if "matches" in fields else None,
                "file_search.notices": sorted({notice.code for notice in fields.get("notices", ())}) or None,
            }
            if os.environ.get(_CAPTURE, "").lower() in _CAPTURING:
                attributes["gen_ai.tool.call.arguments"] = json.dumps(_decoded(call.arguments), default=str)
                attributes["gen_ai.tool.call.result"] = call.reply.model_dump_json()
            span.set_attributes({key: value for key, value in attributes.items() if value is not None})
            if "error" in fields:
                span.set_status(trace.StatusCode.ERROR)
