"""Each tool's arguments, reply and description, defined once."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search.tools.base import Tool


class _Tools(Mapping[str, Tool[Any, Any]]):
    """Each is imported when it is first asked for, so that a command pays for its own alone."""

    def __init__(self, **modules: str) -> None:
        self._modules = modules

    def __getitem__(self, name: str) -> Tool[Any, Any]:
        tool: Tool[Any, Any] = getattr(import_module(f"{__name__}.{self._modules[name]}"), name.upper())
        return tool

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)


# Each tool's name, and the module that defines it under that name in capitals.
TOOLS = _Tools(
    file_search="search",
    list_files="listing",
    read_file="read",
    grep_files="grep",
    query_tables="query_tables",
    view_page="view_page",
)

_NAVIGATION = ("list_files", "read_file", "grep_files")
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
        TOOLS[name]
        for name in TOOLS
        if _is_on(name, settings) and (settings.navigation or name not in _NAVIGATION)
    ]


def _is_on(name: str, settings: NodeSettings) -> bool:
    return name not in _SETTING_OF or getattr(settings, _SETTING_OF[name])
