"""A search tool for agents: ranked, quotable lines from attached files.

Names load on first use, so that the parser worker and `file-search --help` start without numpy or pydantic.
"""

from typing import TYPE_CHECKING

from file_search.process.lazy import lazy_names

if TYPE_CHECKING:
    from file_search.cache.shared import Cache, clear_caches
    from file_search.errors import FileSearchError
    from file_search.inputs.attachments import Attachment, Folder
    from file_search.inputs.metadata import Filter
    from file_search.limits import Limits
    from file_search.node import FileSearch
    from file_search.run import Run
    from file_search.tools.grep import GrepReply
    from file_search.tools.listing import ListReply
    from file_search.tools.locations import Location
    from file_search.tools.observing import Call
    from file_search.tools.previews import FileEntry, OutlineEntry
    from file_search.tools.query_tables import TablesReply
    from file_search.tools.read import ReadReply
    from file_search.tools.replies import Notice, Reference
    from file_search.tools.search_contract import Match, SearchReply
    from file_search.tools.view_page import ViewReply

__all__ = [
    "Attachment",
    "Cache",
    "Call",
    "FileEntry",
    "FileSearch",
    "FileSearchError",
    "Filter",
    "Folder",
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
    "TablesReply",
    "ViewReply",
    "clear_caches",
]

__getattr__ = lazy_names(
    globals(),
    {
        "inputs.attachments": ("Attachment", "Folder"),
        "cache.shared": ("Cache", "clear_caches"),
        "errors": ("FileSearchError",),
        "limits": ("Limits",),
        "inputs.metadata": ("Filter",),
        "node": ("FileSearch",),
        "run": ("Run",),
        "tools.grep": ("GrepReply",),
        "tools.listing": ("ListReply",),
        "tools.previews": ("FileEntry", "OutlineEntry"),
        "tools.locations": ("Location",),
        "tools.observing": ("Call",),
        "tools.query_tables": ("TablesReply",),
        "tools.view_page": ("ViewReply",),
        "tools.read": ("ReadReply",),
        "tools.replies": ("Notice", "Reference"),
        "tools.search_contract": ("Match", "SearchReply"),
    },
)


def __dir__() -> list[str]:
    return __all__
