"""What happens around every request: the guard, the last resort for errors, one log line, the metrics."""

import logging
import secrets
from time import perf_counter
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from file_search_api.http.auth import Authenticator
from file_search_api.http.errors import error_response
from file_search_api.runtime.janitor import Janitor
from file_search_api.runtime.logs import describe
from file_search_api.runtime.metrics import Metrics
from file_search_api.runtime.pacing import Pacer

_log = logging.getLogger(__name__)
_METHODS = ("GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS")
_PROBES = ("/health", "/ready", "/metrics")


class Supervise:
    """Plain ASGI, so that streamed bodies pass through unbuffered in both directions."""

    def __init__(
        self, app: ASGIApp, authenticator: Authenticator, pacer: Pacer, metrics: Metrics, janitor: Janitor
    ) -> None:
        self._app, self._authenticator, self._pacer = app, authenticator, pacer
        self._metrics, self._janitor = metrics, janitor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        self._janitor.start()
        started, request = perf_counter(), HTTPConnection(scope)
        state: dict[str, Any] = {"request_id": secrets.token_hex(8)}
        scope["file_search"] = state
        outer_route = scope.get("route")

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                state["status"] = message["status"]
                headers = MutableHeaders(scope=message)
                headers["X-Request-Id"] = state["request_id"]
                headers.setdefault("X-Content-Type-Options", "nosniff")
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        try:
            with (
                self._metrics.in_flight.track_inprogress(),
                self._pacer.request(lambda: state.get("account")),
            ):
                await self._authenticator.guard(request)
                await self._app(scope, receive, send_marked)
        except Exception as error:
            response = await error_response(request, error)
            if "status" in state:
                raise  # Only a broken connection can still tell the client that the body is not whole.
            await response(scope, receive, send_marked)
        finally:
            route = scope.get("route")
            template = "other" if route is outer_route else getattr(route, "path", "other")
            self._record(scope["method"], template, state, perf_counter() - started)

    def _record(self, method: str, route: str, state: dict[str, Any], seconds: float) -> None:
        method, status = method if method in _METHODS else "other", state.get("status", 499)
        self._metrics.requests.labels(method, route, status, state.get("error", "")).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        exception = state.pop("exception", None)
        fields = {"method": method, "route": route, **state, "milliseconds": round(1_000 * seconds, 1)}
        if exception is not None and state["error"] != "busy":
            _log.error("request", extra=fields | describe(exception))
        elif route not in _PROBES:
            _log.info("request", extra=fields)
