"""From `PROVIDER:NAME` to a pydantic-ai model, and from its failures to messages."""

import os
from typing import Any
from urllib.parse import urlsplit

from file_search.errors import FileSearchError
from file_search.explorer.answers import ModelError
from file_search.process.extras import needs_extra

with needs_extra("agent"):
    from pydantic_ai import exceptions
    from pydantic_ai.models import Model, infer_model
    from pydantic_ai.providers import Provider, infer_provider_class

_PROVIDERS_OF_THE_EXTRA = ("anthropic", "google", "openai")
CONTEXT_ADVICE = (
    "The model's context is too small for this question. Give it 32,000 tokens or more "
    "(in Ollama, OLLAMA_CONTEXT_LENGTH)."
)


def make_model(model: str | Model, base_url: str | None) -> Model:
    """Nothing is sent. Raises `invalid_model` or `missing_extra`."""
    if isinstance(model, Model):
        if base_url:
            raise _invalid("base_url goes with a model's name. A Model object has its own.")
        return model
    provider, _, name = str(model).strip().partition(":")
    provider = {"gemini": "google"}.get(provider, provider)
    try:
        with needs_extra("agent"):
            return _make(provider, name, base_url)
    except exceptions.UserError as error:
        # After a missing key, pydantic-ai gives advice for programs that use it directly.
        problem = str(error).partition(" or pass it via ")[0].rstrip(".")
        raise _invalid(f"{model} cannot be used. {problem}.") from error


def _make(provider: str, name: str, base_url: str | None) -> Model:
    try:
        provider_class: Any = infer_provider_class(provider)
    except ValueError:
        provider_class = None
    except ImportError as error:
        if provider in _PROVIDERS_OF_THE_EXTRA:
            raise
        raise _invalid(f"The provider {provider} is not installed. {error}") from error
    if not (provider_class and name):
        raise _invalid(
            "Name the model as PROVIDER:NAME, where PROVIDER is openai, anthropic, google or another of "
            "pydantic-ai's. For a local server, use openai:NAME and a base URL."
        )
    if not base_url:
        return infer_model(f"{provider}:{name}")
    if not _is_web_address(base_url):
        raise _invalid("The base URL must look like http://localhost:11434/v1.")
    if provider == "openai":
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        # `openai:` alone means the Responses API; what compatible servers all speak is Chat Completions.
        key = os.environ.get("OPENAI_API_KEY")
        server = OpenAICompatibleProvider("openai-compatible", base_url=base_url, api_key=key)
        return OpenAIChatModel(name, provider=server)
    try:
        located: Provider[Any] = provider_class(base_url=base_url)
    except TypeError as error:
        raise _invalid(f"The provider {provider} takes no base URL. Use openai:NAME with it.") from error
    return infer_model(f"{provider}:{name}", lambda _: located)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_model", message)


def describe_failure(error: Exception) -> ModelError:
    """Its message is one sentence that a server may show to any of its users."""
    if isinstance(error, exceptions.ModelAuthenticationError):
        # Providers echo part of the key.
        return ModelError("key_refused", "The model's server refused the API key.")
    if isinstance(error, exceptions.ModelConnectionError):
        return ModelError("unreachable", "The model's server could not be reached, or did not reply.")
    if isinstance(error, exceptions.ModelContextWindowExceededError):
        return ModelError("context_too_small", CONTEXT_ADVICE)
    if isinstance(error, exceptions.ModelHTTPError):
        detail = error.body
        for key in ("error", "message"):
            detail = detail.get(key, detail) if isinstance(detail, dict) else detail
        said = f": {str(detail)[:300].strip().rstrip('.')}" if detail else ""
        return ModelError(
            "rate_limited" if isinstance(error, exceptions.ModelRateLimitError) else "server_error",
            f"The model's server replied {error.status_code}{said}.",
        )
    first_line = str(error).partition("\n")[0][:300].rstrip(".")
    return ModelError("bad_reply", f"The model's reply could not be used: {first_line}.")
