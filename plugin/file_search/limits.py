"""Hard limits. A plain dataclass, so that the parser worker starts without loading pydantic."""

from dataclasses import dataclass, fields

from file_search.errors import FileSearchError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What protects the host. Whatever passes a limit is told so, by the limit's name."""

    max_file_bytes: int = 100 * MEGABYTE
    max_expanded_bytes: int = 500 * MEGABYTE
    parse_timeout_seconds: float = 60
    parse_memory_bytes: int = 1024 * MEGABYTE
    max_run_files: int = 10_000
    max_run_text_bytes: int = 500 * MEGABYTE
    max_query_characters: int = 2_000
    run_idle_seconds: float = 3_600
    call_timeout_seconds: float = 30
    max_members: int = 10_000
    max_nesting: int = 4
    sql_timeout_seconds: float = 20
    sql_memory_bytes: int = 1024 * MEGABYTE
    max_page_pixels: int = 2_000_000
    conversation_idle_seconds: float = 7 * 86_400
    max_conversation_bytes: int = 512 * MEGABYTE
    max_disk_cache_bytes: int = 2048 * MEGABYTE

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int | float) or not value > 0:
                raise FileSearchError("invalid_settings", f"{field.name} must be above 0, not {value!r}.")
