"""Node settings in a row, such that replicas of two releases can share it.

The first release refuses a key that it does not know in the column `settings`, so later settings stand in
`more_settings`. This one passes over what it does not know, and keeps it for the release that wrote it.
"""

from collections.abc import Mapping
from typing import Any

from file_search.settings import NodeSettings

_FIRST_RELEASE = {"mode", "max_text_bytes", "max_pdf_pages", "whole_files", "fuzzy_threshold", "navigation"}


def from_columns(row: Mapping[Any, Any]) -> NodeSettings:
    stored = row["settings"] | row["more_settings"]
    return NodeSettings(**{name: stored[name] for name in stored if name in NodeSettings.model_fields})


def to_columns(settings: NodeSettings, former: Mapping[Any, Any] | None = None) -> dict[str, Any]:
    """`former` is the row that these columns will replace."""
    kept = former["more_settings"] if former else {}
    return {
        "settings": settings.model_dump(mode="json", include=_FIRST_RELEASE),
        "more_settings": kept | settings.model_dump(mode="json", exclude=_FIRST_RELEASE),
    }
