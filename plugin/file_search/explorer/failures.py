"""Why a model gave no usable reply. Each message is one that a server may show to any of its users."""

import re
from contextlib import suppress

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse

from file_search.explorer.answers import Cause, ModelError

CONTEXT_ADVICE = (
    "The model's context is too small for this question. Give it 32,000 tokens or more "
    "(in Ollama, OLLAMA_CONTEXT_LENGTH)."
)
_BY_STATUS: dict[int, Cause] = {402: "out_of_credit", 403: "access_denied", 429: "rate_limited"}
_UNSTATED = 499  # Stands for the status of an error that gives none.
_SAID_IN_A_REPLY = (
    exceptions.ModelServerError,
    exceptions.ModelUnavailableError,
    exceptions.ModelRateLimitError,
)
_BY_FINISH_REASON: dict[str | None, tuple[Cause, str]] = {
    "length": ("reply_too_long", "The model's server cut its reply at a token cap. Raise that cap."),
    "content_filter": ("content_filter", "A content filter blocked the model's reply, or the model refused."),
    "error": ("server_error", "The model's server failed in the middle of its reply."),
}
# Providers echo all or part of a key in their errors: a long word with a digit or a star in it.
_LIKE_A_KEY = re.compile(r"(?=[\w-]*[\d*])[\w*-]{24,}")


async def restore_error_status(response: httpx2.Response) -> None:
    """Gateways send errors with the status 200, which the providers' clients take for an empty reply."""
    if response.status_code == 200 and "json" in response.headers.get("content-type", ""):
        await response.aread()
        with suppress(ValueError):
            response.status_code = _status_in(response.json()) or 200


def _status_in(body: object) -> int | None:
    """None if the body is no error."""
    if not (isinstance(body, dict) and (error := body.get("error"))):
        return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if re.fullmatch(r"[45]\d\d", code) else _UNSTATED


def describe_failure(error: Exception) -> ModelError:
    if isinstance(error, exceptions.ModelConnectionError):
        return ModelError("unreachable", "The model's server could not be reached, or did not reply.")
    if isinstance(error, exceptions.ModelContextWindowExceededError):
        return ModelError("context_too_small", CONTEXT_ADVICE)
    if isinstance(error, exceptions.ModelHTTPError):
        return _server_error(error, error.status_code, error.body)
    body = getattr(error, "body", None)
    if status := _status_in(body):  # From a client that is not ours.
        return _server_error(error, status, body)
    if isinstance(error, _SAID_IN_A_REPLY):
        return _server_error(error, _UNSTATED, error.message)
    first_line = str(error).partition("\n")[0][:300].rstrip(".")
    return ModelError("bad_reply", f"The model's reply could not be used: {first_line}.")


def describe_interruption(response: ModelResponse) -> ModelError | None:
    """None if the model ended its reply by itself."""
    # pydantic-ai leaves among the details a reason that the API does not define, as gateways' "error".
    reason = response.finish_reason or (response.provider_details or {}).get("finish_reason")
    found = _BY_FINISH_REASON.get(reason)
    return ModelError(*found) if found else None


def _server_error(error: Exception, status: int, detail: object) -> ModelError:
    # A 403 is about a region, a model or a permission, though pydantic-ai files it with refused keys.
    if status == 401 or (isinstance(error, exceptions.ModelAuthenticationError) and status != 403):
        return ModelError("key_refused", "The model's server refused the API key.")
    cause = _BY_STATUS.get(status, "server_error")
    if isinstance(error, exceptions.ModelQuotaExceededError):
        cause = "out_of_credit"
    elif getattr(error, "provider_error_code", None) == "content_filter":
        cause = "content_filter"
    for key in ("error", "message"):
        detail = detail.get(key, detail) if isinstance(detail, dict) else detail
    said = f": {_LIKE_A_KEY.sub('…', str(detail)[:300]).strip().rstrip('.')}" if detail else ""
    replied = "with an error" if status == _UNSTATED else status
    return ModelError(cause, f"The model's server replied {replied}{said}.")
