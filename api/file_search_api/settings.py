"""The server's settings. Each is also an environment variable: `FILE_SEARCH_` and its name in capitals."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from file_search.errors import FileSearchError
from file_search.limits import MEGABYTE, Limits
from file_search.settings import explain

_LIMITS = Limits()


def _split(value: Any) -> Any:
    if isinstance(value, str):
        value = value.split(",")
    return [str(item).strip().rstrip("/").lower() for item in value if str(item).strip()]


CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class ServerSettings(BaseSettings):
    """Where the store is, who may call, and how much work is let in. Arguments win over the environment."""

    model_config = SettingsConfigDict(
        env_prefix="FILE_SEARCH_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Path("file-search-data")
    database_url: str | None = Field(default=None, repr=False)
    blob_url: str | None = None
    blob_options: dict[str, str] = Field(default_factory=dict, repr=False)

    allowed_origins: CommaList = []
    quota_bytes: PositiveInt = 10_240 * MEGABYTE
    max_upload_bytes: PositiveInt = 500 * MEGABYTE

    max_file_bytes: PositiveInt = _LIMITS.max_file_bytes
    max_expanded_bytes: PositiveInt = _LIMITS.max_expanded_bytes
    parse_timeout_seconds: Seconds = _LIMITS.parse_timeout_seconds
    parse_memory_bytes: PositiveInt = _LIMITS.parse_memory_bytes
    max_run_files: PositiveInt = _LIMITS.max_run_files
    max_run_text_bytes: PositiveInt = _LIMITS.max_run_text_bytes
    max_query_characters: PositiveInt = _LIMITS.max_query_characters
    run_idle_seconds: Seconds = _LIMITS.run_idle_seconds

    memory_budget_bytes: PositiveInt = 2_048 * MEGABYTE
    parse_workers: int = Field(default=min(max(os.cpu_count() or 1, 2), 8), ge=2)
    max_queued: int = Field(default=256, ge=2)
    max_uploads: int = Field(default=32, ge=2)
    queue_timeout_seconds: Seconds = 30
    upload_timeout_seconds: Seconds = 3_600
    sweep_seconds: Seconds = 60
    shutdown_seconds: PositiveInt = 30
    log_format: Literal["auto", "json", "text"] = "auto"

    model: str | None = None
    model_base_url: str | None = None
    ask_max_turns: PositiveInt = 20
    ask_max_tokens: PositiveInt = 500_000
    ask_timeout_seconds: Seconds = 300

    @property
    def limits(self) -> Limits:
        """The node's hard limits, which are settings of the same names."""
        return Limits(**{limit.name: getattr(self, limit.name) for limit in fields(Limits)})


def load_settings(**given: Any) -> ServerSettings:
    """The environment's settings, under the options that a command was given. Raises `invalid_settings`."""
    try:
        return ServerSettings(**{name: value for name, value in given.items() if value is not None})
    except (ValidationError, SettingsError) as error:
        problem = explain(error) if isinstance(error, ValidationError) else f"{error}: it must be JSON."
        raise FileSearchError("invalid_settings", f"A FILE_SEARCH_ setting is wrong. {problem}") from error
