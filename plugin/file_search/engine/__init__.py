"""What Python and the server both build on: a run's rules, its files made a corpus, and calls on it.

The server and the command line know the node by its public names and by these alone. A test pins the list,
but it is no promise to users. Names load on first use, so that `file-search --help` starts without numpy.
"""

from typing import TYPE_CHECKING

from file_search.lazy import lazy_names

if TYPE_CHECKING:
    from file_search.attachments import check_encoding, clean_name, unique_names
    from file_search.cores import usable_cores
    from file_search.corpus import Corpus, File
    from file_search.deadlines import Supervisor, within
    from file_search.disk import DiskCache
    from file_search.engine.budget import Budget
    from file_search.engine.calls import execute, wanted_whole
    from file_search.engine.rules import (
        CONVERSATION_EXPIRED,
        Opening,
        check_joining,
        check_reopening,
        file_identity,
        has_expired,
        new_files,
        run_expired,
    )
    from file_search.engine.snapshots import Allowance, assemble, key_of, unread, widened
    from file_search.extract import Document, ExtractOptions, Remark, cache_key, extract_path
    from file_search.extract.worker.pool import reserve_workers
    from file_search.extras import DISTRIBUTION, install_command, needs_extra
    from file_search.limits import MEGABYTE
    from file_search.metadata import Metadata, check_filters, check_metadata, meets, parse_filters
    from file_search.settings import NodeSettings, explain
    from file_search.tools import TOOLS, find_tool, offered_tools
    from file_search.tools.base import RawArguments, ReplyT, Tool
    from file_search.tools.context import Context
    from file_search.tools.instructions import instructions_for
    from file_search.tools.replies import ErrorReply, Reply, optional

__all__ = [
    "CONVERSATION_EXPIRED",
    "DISTRIBUTION",
    "MEGABYTE",
    "TOOLS",
    "Allowance",
    "Budget",
    "Context",
    "Corpus",
    "DiskCache",
    "Document",
    "ErrorReply",
    "ExtractOptions",
    "File",
    "Metadata",
    "NodeSettings",
    "Opening",
    "RawArguments",
    "Remark",
    "Reply",
    "ReplyT",
    "Supervisor",
    "Tool",
    "assemble",
    "cache_key",
    "check_encoding",
    "check_filters",
    "check_joining",
    "check_metadata",
    "check_reopening",
    "clean_name",
    "execute",
    "explain",
    "extract_path",
    "file_identity",
    "find_tool",
    "has_expired",
    "install_command",
    "instructions_for",
    "key_of",
    "meets",
    "needs_extra",
    "new_files",
    "offered_tools",
    "optional",
    "parse_filters",
    "reserve_workers",
    "run_expired",
    "unique_names",
    "unread",
    "usable_cores",
    "wanted_whole",
    "widened",
    "within",
]

__getattr__ = lazy_names(
    globals(),
    {
        "attachments": ("check_encoding", "clean_name", "unique_names"),
        "cores": ("usable_cores",),
        "corpus": ("Corpus", "File"),
        "deadlines": ("Supervisor", "within"),
        "disk": ("DiskCache",),
        "engine.budget": ("Budget",),
        "engine.calls": ("execute", "wanted_whole"),
        "engine.rules": (
            "CONVERSATION_EXPIRED",
            "Opening",
            "check_joining",
            "check_reopening",
            "file_identity",
            "has_expired",
            "new_files",
            "run_expired",
        ),
        "engine.snapshots": ("Allowance", "assemble", "key_of", "unread", "widened"),
        "extract": ("Document", "ExtractOptions", "Remark", "cache_key", "extract_path"),
        "extract.worker.pool": ("reserve_workers",),
        "extras": ("DISTRIBUTION", "install_command", "needs_extra"),
        "limits": ("MEGABYTE",),
        "metadata": ("Metadata", "check_filters", "check_metadata", "meets", "parse_filters"),
        "settings": ("NodeSettings", "explain"),
        "tools": ("TOOLS", "find_tool", "offered_tools"),
        "tools.base": ("RawArguments", "ReplyT", "Tool"),
        "tools.context": ("Context",),
        "tools.instructions": ("instructions_for",),
        "tools.replies": ("ErrorReply", "Reply", "optional"),
    },
)
