"""Every failure leaves as `{"error": code, "message": text}`, with the status that its code has here."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import Response

from file_search import FileSearchError
from file_search.tools import replies
from file_search_api.store.faults import DetailedError

STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "tables_disabled": 403,
    "not_found": 404,
    "unknown_file": 404,
    "unknown_section": 404,
    "unknown_tool": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "cancelled": 408,
    "conflict": 409,
    "run_expired": 410,
    "limit_exceeded": 413,
    "quota_exceeded": 413,
    "invalid_request": 422,
    "invalid_arguments": 422,
    "too_many_requests": 429,
    "internal_error": 500,
    "file_damaged": 500,
    "invalid_account": 500,
    "invalid_model": 501,
    "missing_extra": 501,
    "no_model": 501,
    "model_error": 502,
    "busy": 503,
    "storage_unavailable": 503,
    "storage_full": 507,
}
EXPECTED = (FileSearchError, HTTPException, RequestValidationError, ClientDisconnect)

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "2"},
    507: {"Retry-After": "60"},
}
_CODES = {status: code for code, status in reversed(STATUSES.items())}


class ErrorReply(replies.ErrorReply):
    """A request that failed, and how to correct it."""

    # Only on request: a model reads these bodies, and gets exactly what it gets in Python.
    details: dict[str, Any] | None = Field(
        default=None, description="The message's facts as fields, if the request had `X-Error-Details: true`."
    )


async def error_response(request: HTTPConnection, error: Exception) -> Response:
    """The reply for any exception. The request's log line gets its code and its cause."""
    headers: Mapping[str, str] = {}
    status, details = None, error.details if isinstance(error, DetailedError) else None
    if isinstance(error, FileSearchError):
        code, message = error.code, error.message
    elif isinstance(error, RequestValidationError):
        code, message = "invalid_request", _explain(error)
        details = {"fields": [".".join(map(str, problem["loc"][1:]))[:60] for problem in error.errors()[:10]]}
    elif isinstance(error, ClientDisconnect):
        code, message = "invalid_request", "The connection closed before the body's end."
    elif isinstance(error, HTTPException):
        headers, status = error.headers or {}, 422 if error.status_code == 400 else error.status_code
        code, message = _CODES.get(status, "invalid_request"), str(error.detail)
    else:
        code, message = "internal_error", "The server failed. Its log has the cause, under this X-Request-Id."
    status = status or STATUSES.get(code, 422)
    request.scope.setdefault("file_search", {}).update(error=code, exception=error if status >= 500 else None)
    body: dict[str, Any] = {"error": code, "message": message}
    if details and request.headers.get("x-error-details") == "true":
        body["details"] = details
    # A lone surrogate, quoted from the request, has no UTF-8.
    content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return Response(content, status, {**_HEADERS.get(status, {}), **headers}, "application/json")


def _explain(error: RequestValidationError) -> str:
    if isinstance(error.body, bytes):
        return "Send the body as JSON, with the header Content-Type: application/json."
    return " ".join(
        "The body is not valid JSON."
        if problem["type"] == "json_invalid"
        else f"{'.'.join(map(str, problem['loc'][1:]))[:60] or 'body'}: "
        f"{problem['msg'].removeprefix('Value error, ').rstrip('.')}."
        for problem in error.errors()[:10]
    )
