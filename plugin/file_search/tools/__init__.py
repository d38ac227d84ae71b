"""Each tool's arguments, reply and description, defined once."""

from typing import Any

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search.tools.base import Tool
from file_search.tools.grep import GREP_FILES
from file_search.tools.listing import LIST_FILES
from file_search.tools.query_tables import QUERY_TABLES
from file_search.tools.read import READ_FILE
from file_search.tools.search import FILE_SEARCH
from file_search.tools.view_page import VIEW_PAGE

TOOLS: dict[str, Tool[Any, Any]] = {
    tool.name: tool for tool in (FILE_SEARCH, LIST_FILES, READ_FILE, GREP_FILES, QUERY_TABLES, VIEW_PAGE)
}

_NAVIGATION = (LIST_FILES.name, READ_FILE.name, GREP_FILES.name)
# These answer only where their setting is on.
_SETTING_OF = {"query_tables": "tables", "view_page": "page_images"}


def find_tool(name: str, settings: NodeSettings | None = None) -> Tool[Any, Any]:
    """The tool of that name. Raises `unknown_tool`, also for one that `settings` leave off."""
    usable = [one for one in TOOLS if settings is None or _is_on(one, settings)]
    if name in usable:
        return TOOLS[name]
    problem = f"There is no tool {str(name)[:80]!r}"
    if isinstance(name, str) and name in _SETTING_OF:
        problem += f" on this node, whose setting {_SETTING_OF[name]} is off"
    raise FileSearchError("unknown_tool", f"{problem}. Use: {', '.join(usable)}.")


def offered_tools(settings: NodeSettings) -> list[Tool[Any, Any]]:
    """The tools that a model is told about. A program may call the navigation tools all the same."""
    return [
        tool
        for name, tool in TOOLS.items()
        if _is_on(name, settings) and (settings.navigation or name not in _NAVIGATION)
    ]


def _is_on(name: str, settings: NodeSettings) -> bool:
    return name not in _SETTING_OF or getattr(settings, _SETTING_OF[name])
