"""From `PROVIDER:NAME` to a pydantic-ai model. A provider's key is never sent to another server."""

import os
from typing import Any
from urllib.parse import urlsplit

from file_search.errors import FileSearchError
from file_search.process.extras import needs_extra

with needs_extra("agent"):
    from pydantic_ai import exceptions
    from pydantic_ai.models import Model, infer_model
    from pydantic_ai.providers import Provider, infer_provider_class

_DOMAINS = {"anthropic": "anthropic.com", "google": "googleapis.com", "openai": "openai.com"}
"""The providers of the extra `agent`, and where their keys belong."""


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
        if provider in _DOMAINS:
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
    key = os.environ.get("FILE_SEARCH_MODEL_API_KEY") or None
    if provider in _DOMAINS and not _is_within(base_url, _DOMAINS[provider]):
        key = key or "none"  # Given no key at all, a client would take the provider's from the environment.
    if provider == "openai":
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        # `openai:` alone means the Responses API; what compatible servers all speak is Chat Completions.
        key = key or os.environ.get("OPENAI_API_KEY")
        server = OpenAICompatibleProvider("openai-compatible", base_url=base_url, api_key=key)
        return OpenAIChatModel(name, provider=server)
    try:
        located: Provider[Any] = provider_class(base_url=base_url, api_key=key)
    except TypeError as error:
        raise _invalid(f"The provider {provider} takes no base URL. Use openai:NAME with it.") from error
    return infer_model(f"{provider}:{name}", lambda _: located)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _is_within(url: str, domain: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(f".{domain}")


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_model", message)
