"""Serves files on disk to the MCP client that started this process.

Each call is a run of its own, so it sees the files as they are then. The caches, keyed by content, leave only
the changed files to read. Desktop clients give a call 60 s, so one that has waited long for its files is
answered from those that are read, with a notice of the others, while the reading goes on.
"""

import asyncio
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from file_search import FileSearch, Folder, Limits
from file_search.process.extras import needs_extra
from file_search.runs.local.fixed import Progress
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.replies import Reply
from file_search_api.mcp.server import Report, build_server

with needs_extra("mcp"):
    from anyio import to_thread
    from mcp.server.stdio import stdio_server

# Together they stay under 45 s.
_READING_SECONDS = 25
_LIMITS = Limits(call_timeout_seconds=15, sql_timeout_seconds=14)


async def serve(paths: Sequence[Folder], settings: NodeSettings, cache_dir: Path | None) -> None:
    """Return when the client closes standard input."""
    node = FileSearch(paths, **settings.model_dump(), limits=_LIMITS, cache_dir=cache_dir)

    async def call(name: str, arguments: RawArguments, report: Report) -> Reply:
        progress = "Reading the files"

        def note_progress(done: int, total: int) -> None:
            nonlocal progress
            progress = f"Read {done:,} of {total:,} files"

        attempts = [_start(node, name, arguments, note_progress)]
        for waited in count(1):
            if (await asyncio.wait(attempts, timeout=1, return_when=asyncio.FIRST_COMPLETED))[0]:
                break
            await report(waited, progress)  # The number must grow, and one long file would stall a count.
            if waited == _READING_SECONDS:
                attempts.append(_start(node, name, arguments, cached_only=True))
        return next(attempt for attempt in attempts if attempt.done()).result()

    server = build_server(settings, call)
    async with stdio_server() as (requests, replies):
        _start(node, "file_search", {"query": "index"})  # So that the first call finds the files read.
        await server.run(requests, replies, server.create_initialization_options())


def _start(
    node: FileSearch,
    name: str,
    arguments: RawArguments,
    progress: Progress | None = None,
    *,
    cached_only: bool = False,
) -> asyncio.Task[Reply]:
    """Make a call on a thread that the end of the loop does not wait for."""

    def answer() -> Reply:
        with node.run() as run:
            run.load(progress, cached_only=cached_only)
            return run.reply(name, arguments)

    return asyncio.create_task(to_thread.run_sync(answer, abandon_on_cancel=True))
