"""The names and descriptions under which a node offers its tools, for an agent with several nodes."""

import re
from typing import Any

from file_search.errors import FileSearchError
from file_search.tools import TOOLS

# Providers take tool names of up to 64 letters, digits, `_` and `-`; Gemini wants a letter first.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_MAX_DESCRIPTION_CHARACTERS = 1_000
_TOOL_NAME = re.compile(rf"\b(?:{'|'.join(TOOLS)})\b")


class Naming:
    """With the name `hr`, `file_search` is `hr_file_search`. Raises `invalid_settings`."""

    def __init__(self, name: str | None, description: str | None) -> None:
        if name is not None and not (isinstance(name, str) and _NAME.fullmatch(name)):
            message = "name: use up to 40 ASCII letters, digits, _ or -, starting with a letter."
            raise FileSearchError("invalid_settings", message)
        if not isinstance(description, str | None) or len(description or "") > _MAX_DESCRIPTION_CHARACTERS:
            message = f"description: give a text of at most {_MAX_DESCRIPTION_CHARACTERS:,} characters."
            raise FileSearchError("invalid_settings", message)
        self._prefix = f"{name}_" if name else ""
        self._subject = f"The files: {description.strip()}\n" if description and description.strip() else ""

    def renamed(self, prose: str) -> str:
        """Our own prose, with the tools under their offered names. Never give it a user's text."""
        return _TOOL_NAME.sub(lambda found: self._prefix + found[0], prose) if self._prefix else prose

    def described(self, prose: str) -> str:
        """Our own prose, after what the builder says of the files."""
        return self._subject + self.renamed(prose)

    def schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return schema | {
            "name": self._prefix + schema["name"],
            "description": self.described(schema["description"]),
        }

    def plain_name(self, offered: str) -> str:
        """The tool that a model means. The plain names work too."""
        return (
            offered.removeprefix(self._prefix)
            if isinstance(offered, str) and offered not in TOOLS
            else offered
        )
