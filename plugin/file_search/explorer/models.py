"""From `PROVIDER:NAME` to a pydantic-ai model. A provider's key is never sent to another server."""

import os
from typing import Any

from pydantic import HttpUrl, ValidationError

from file_search.errors import FileSearchError
from file_search.process.extras import needs_extra

with needs_extra("agent"):
    import httpx2
    from pydantic_ai import exceptions
    from pydantic_ai.models import Model, infer_model
    from pydantic_ai.providers import infer_provider_class

    from file_search.explorer.failures import restore_error_status

_DOMAINS = {"anthropic": ".anthropic.com", "google": ".googleapis.com", "openai": ".openai.com"}
"""The providers of the extra `agent`, and where their keys belong."""
_NAME_IT = (
    "Name the model as PROVIDER:NAME, where PROVIDER is openai, anthropic, google or another of "
    "pydantic-ai's. For a local server, use openai:NAME and a base URL."
)


def make_model(model: str | Model, base_url: str | None) -> Model:
    """Nothing is sent. Raises `invalid_model` or `missing_extra`."""
    if isinstance(model, Model):
        if base_url:
            raise FileSearchError(
                "invalid_model", "base_url goes with a model's name. A Model object has its own."
            )
        return model
    provider, _, name = str(model).strip().partition(":")
    provider = {"gemini": "google"}.get(provider, provider)
    with needs_extra("agent"):
        try:
            provider_class = infer_provider_class(provider if name else "")
            return (
                _on_server(provider, provider_class, name, base_url)
                if base_url
                else infer_model(f"{provider}:{name}")
            )
        except ValidationError:
            problem = "The base URL must look like http://localhost:11434/v1."
        except ValueError:
            problem = _NAME_IT
        except exceptions.UserError as error:
            # After a missing key, pydantic-ai gives advice for programs that use it directly.
            problem = f"{model} cannot be used. {str(error).partition(' or pass it via ')[0].rstrip('.')}."
        except ImportError as error:
            if provider in _DOMAINS:
                raise
            problem = f"The provider {provider} is not installed. {error}"
    raise FileSearchError("invalid_model", problem)


def _on_server(provider: str, provider_class: Any, name: str, base_url: str) -> Model:
    url, key = HttpUrl(base_url), os.environ.get("FILE_SEARCH_MODEL_API_KEY") or None
    if provider in _DOMAINS and not (url.scheme == "https" and str(url.host).endswith(_DOMAINS[provider])):
        key = key or "none"  # Given no key at all, a client would take the provider's from the environment.
    # It keeps no connection open, so it needs no closing. The exploration has its own time limit.
    client = httpx2.AsyncClient(
        event_hooks={"response": [restore_error_status]},
        limits=httpx2.Limits(max_keepalive_connections=0),
        timeout=httpx2.Timeout(None, connect=5),
    )
    server: dict[str, Any] = {"base_url": str(url), "api_key": key, "http_client": client}
    if provider == "openai":
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        # `openai:` alone means the Responses API; what compatible servers all speak is Chat Completions.
        server["api_key"] = key or os.environ.get("OPENAI_API_KEY")
        return OpenAIChatModel(name, provider=OpenAICompatibleProvider("openai-compatible", **server))
    try:
        return infer_model(f"{provider}:{name}", lambda _: provider_class(**server))
    except TypeError as error:
        raise exceptions.UserError("Its provider takes no base URL: use openai:NAME with it") from error
