"""Serves files on disk to the MCP client that started this process.

Each call is a run of its own, so it sees the files as they are then. The caches, keyed by content, leave
only the changed files to read.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from file_search.extras import needs_extra
from file_search.node import FileSearch
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search_api.mcp.server import build_server

with needs_extra("mcp"):
    from mcp.server.stdio import stdio_server


async def serve(paths: Sequence[Path], *, whole_files: bool) -> None:
    """Return when the client closes standard input."""
    settings = NodeSettings(navigation=True, whole_files=whole_files)
    node = FileSearch(paths, **settings.model_dump())

    async def call(name: str, arguments: RawArguments) -> str:
        with node.run() as run:
            return await run.acall(name, arguments)

    server = build_server(settings, call)
    async with stdio_server() as (requests, replies):
        threading.Thread(target=_read_ahead, args=(node,), daemon=True).start()
        await server.run(requests, replies, server.create_initialization_options())


def _read_ahead(node: FileSearch) -> None:
    """Fill the caches before the first call: clients time a call out, and a folder of PDFs takes a while."""
    # Thread pools refuse work with a RuntimeError once the process is ending.
    with suppress(RuntimeError), node.run() as run:
        run.load()
