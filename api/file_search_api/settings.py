"""The server's settings. Each is also an environment variable: `FILE_SEARCH_` and its name in capitals."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from file_search import FileSearchError, Limits
from file_search.limits import MEGABYTE
from file_search.process.cores import usable_cores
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
    draft_idle_seconds: Seconds = 86_400
    tables: bool = False

    max_file_bytes: PositiveInt = _LIMITS.max_file_bytes
    max_expanded_bytes: PositiveInt = _LIMITS.max_expanded_bytes
    parse_timeout_seconds: Seconds = _LIMITS.parse_timeout_seconds
    parse_memory_bytes: PositiveInt = _LIMITS.parse_memory_bytes
    max_run_files: PositiveInt = _LIMITS.max_run_files
    max_run_text_bytes: PositiveInt = _LIMITS.max_run_text_bytes
    max_query_characters: PositiveInt = _LIMITS.max_query_characters
    run_idle_seconds: Seconds = _LIMITS.run_idle_seconds
    call_timeout_seconds: Seconds = _LIMITS.call_timeout_seconds
    max_members: PositiveInt = _LIMITS.max_members
    max_nesting: PositiveInt = _LIMITS.max_nesting
    sql_timeout_seconds: Seconds = _LIMITS.sql_timeout_seconds
    sql_memory_bytes: PositiveInt = _LIMITS.sql_memory_bytes
    max_page_pixels: PositiveInt = _LIMITS.max_page_pixels
    conversation_idle_seconds: Seconds = _LIMITS.conversation_idle_seconds

    memory_budget_bytes: PositiveInt = 2_048 * MEGABYTE
    parse_workers: int = Field(default=min(max(usable_cores(), 2), 8), ge=2)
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
        """The node's hard limits, which are settings of the same names.

        `max_conversation_bytes` is none: it bounds Python's memory, and here the quota bounds conversations.
        """
        return Limits(**self.model_dump(include={limit.name for limit in fields(Limits)}))


def load_settings(**given: Any) -> ServerSettings:
    """The environment's settings, under the options that a command was given. Raises `invalid_settings`."""
    try:
        return ServerSettings(**{name: value for name, value in given.items() if value is not None})
    except (ValidationError, SettingsError) as error:
        problem = explain(error) if isinstance(error, ValidationError) else f"{error}: it must be JSON."
        raise FileSearchError("invalid_settings", f"A FILE_SEARCH_ setting is wrong. {problem}") from error
