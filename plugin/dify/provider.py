"""The provider that Dify lists the tools under."""

from typing import Any

from dify_plugin import ToolProvider


class FileSearchProvider(ToolProvider):  # type: ignore[misc]
    def _validate_credentials(self, credentials: dict[str, Any]) -> None:
        """There are none: the search runs inside the plugin."""
