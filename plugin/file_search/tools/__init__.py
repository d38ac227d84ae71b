"""Each tool's arguments, reply and description, defined once."""

from typing import Any

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search.tools.base import Tool
from file_search.tools.grep import GREP_FILES
from file_search.tools.listing import LIST_FILES
from file_search.tools.reading import READ_FILE
from file_search.tools.search import FILE_SEARCH

TOOLS: dict[str, Tool[Any, Any]] = {
    tool.name: tool for tool in (FILE_SEARCH, LIST_FILES, READ_FILE, GREP_FILES)
}


def find_tool(name: str) -> Tool[Any, Any]:
    """The tool of that name. Raises `unknown_tool`."""
    if isinstance(name, str) and name in TOOLS:
        return TOOLS[name]
    raise FileSearchError("unknown_tool", f"There is no tool {str(name)[:80]!r}. Use: {', '.join(TOOLS)}.")


def offered_tools(settings: NodeSettings) -> list[Tool[Any, Any]]:
    """The tools that a model is told about. A program may call any of them."""
    return list(TOOLS.values()) if settings.navigation else [FILE_SEARCH]
