"""What a builder sees of each call: `on_call`, and an OpenTelemetry span. Neither can fail the call."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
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
    reply: Reply = field(default_factory=Reply)
    seconds: float = 0
    tool_id: str | None = None
    account: str | None = None


OnCall: TypeAlias = Callable[[Call], object] | None


def checked_on_call(on_call: OnCall) -> OnCall:
    if on_call is not None and (not callable(on_call) or iscoroutinefunction(on_call)):
        raise FileSearchError("invalid_settings", "on_call is a plain function of one Call, and not async.")
    return on_call


@contextmanager
def observed(call: Call, on_call: OnCall) -> Iterator[Call]:
    """Around a call. The block sets its `reply`, or raises."""
    started, span = perf_counter(), None
    # A program that has not imported OpenTelemetry has nowhere to send spans, and need not install it.
    trace = sys.modules.get("opentelemetry.trace")
    name = call.tool if isinstance(call.tool, str) and call.tool in TOOLS else "unknown"
    with _never_failing("The span"):
        span = trace and trace.get_tracer("file_search").start_span(f"execute_tool {name}")
    # An exception's message may quote the query, so none is recorded.
    quietly = {"record_exception": False, "set_status_on_exception": False}
    try:
        with trace.use_span(span, **quietly) if trace and span else nullcontext():
            yield call
    except FileSearchError as error:
        call.reply = ErrorReply.of(error)
        raise
    except BaseException as error:
        code = "internal_error" if isinstance(error, Exception) else "cancelled"
        call.reply = ErrorReply(error=code, message=type(error).__name__)
        raise
    finally:
        call.seconds = perf_counter() - started
        if trace and span and span.is_recording():
            with _never_failing("The span"):
                span.set_attributes(_attributes(call, name))
                if isinstance(call.reply, ErrorReply):
                    span.set_status(trace.StatusCode.ERROR)
                span.end()
        if on_call:
            with _never_failing("on_call"):
                call.arguments = _decoded(call.arguments)
                on_call(call)


@contextmanager
def _never_failing(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:  # noqa: BLE001 - It is the builder's code, or their exporter's.
        _log.exception("%s failed, and the call went on.", what)


def _decoded(arguments: Any) -> Any:
    if isinstance(arguments, str | bytes):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments or "{}")
    if isinstance(arguments, Mapping | None):
        return {name: value for name, value in (arguments or {}).items() if value is not None}
    return arguments


def _attributes(call: Call, name: str) -> dict[str, Any]:
    fields = vars(call.reply)
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "error.type": fields.get("error"),
        "file_search.run_id": call.run_id,
        "file_search.tool_id": call.tool_id,
        "file_search.matches": len(fields["matches"]) if "matches" in fields else None,
        "file_search.total_keyword_matches": fields.get("total_keyword_matches"),
        "file_search.notices": sorted({notice.code for notice in fields.get("notices", ())}) or None,
    }
    if os.environ.get(_CAPTURE, "").lower() in _CAPTURING:
        attributes["gen_ai.tool.call.arguments"] = json.dumps(_decoded(call.arguments), default=str)
        attributes["gen_ai.tool.call.result"] = call.reply.model_dump_json()
    return {key: value for key, value in attributes.items() if value is not None}
