"""A search tool for agents: ranked, quotable lines from attached files.

Names load on first use, so that the parser worker and `file-search --help` start without numpy or pydantic.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from file_search.attachments import Attachment
    from file_search.cache import clear_caches
    from file_search.errors import FileSearchError
    from file_search.limits import Limits
    from file_search.node import FileSearch
    from file_search.run import Run
    from file_search.tools.grep import GrepReply
    from file_search.tools.listing import FileEntry, ListReply, OutlineEntry
    from file_search.tools.locations import Location
    from file_search.tools.reading import ReadReply
    from file_search.tools.replies import Notice, Reference
    from file_search.tools.search import Match, SearchReply

__all__ = [
    "Attachment",
    "FileEntry",
    "FileSearch",
    "FileSearchError",
    "GrepReply",
    "Limits",
    "ListReply",
    "Location",
    "Match",
    "Notice",
    "OutlineEntry",
    "ReadReply",
    "Reference",
    "Run",
    "SearchReply",
    "clear_caches",
]

_MODULES = {
    "Attachment": "attachments",
    "FileSearch": "node",
    "FileSearchError": "errors",
    "ListReply": "tools.listing",
    "FileEntry": "tools.listing",
    "OutlineEntry": "tools.listing",
    "ReadReply": "tools.reading",
    "GrepReply": "tools.grep",
    "Location": "tools.locations",
    "clear_caches": "cache",
    "Limits": "limits",
    "Match": "tools.search",
    "Notice": "tools.replies",
    "Reference": "tools.replies",
    "Run": "run",
    "SearchReply": "tools.search",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
