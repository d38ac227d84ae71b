"""Serves files on disk to the MCP client that started this process.

Each call is a run of its own, so it sees the files as they are then. The caches, keyed by content, leave only
the changed files to read. Desktop clients give a call 60 s, so one that has waited long for its files is
answered from those that are read, with a notice of the others, while the reading goes on.
"""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

from file_search import FileSearch, Folder, Limits
from file_search.process.extras import needs_extra
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.replies import Reply
from file_search_api.mcp.server import Report, build_server

with needs_extra("mcp"):
    from mcp.server.stdio import stdio_server

# Together they stay under 45 s.
_READING_SECONDS = 25
_LIMITS = Limits(call_timeout_seconds=15, sql_timeout_seconds=14)
_REPORT_SECONDS = 1


async def serve(paths: Sequence[Folder], settings: NodeSettings, cache_dir: Path | None) -> None:
    """Return when the client closes standard input."""
    node = FileSearch(paths, **settings.model_dump(), limits=_LIMITS, cache_dir=cache_dir)

    async def call(name: str, arguments: RawArguments, report: Report) -> Reply:
        files = (0, 0)

        def note_progress(done: int, total: int) -> None:
            nonlocal files
            files = done, total

        def answer(*, cached_only: bool) -> Reply:
            with node.run() as run:
                run.load(None if cached_only else note_progress, cached_only=cached_only)
                return run.reply(name, arguments)

        attempts = [asyncio.wrap_future(_in_background(lambda: answer(cached_only=False)))]
        waited = 0
        while not (
            await asyncio.wait(attempts, timeout=_REPORT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        )[0]:
            waited += _REPORT_SECONDS
            # Progress must grow, and one long file would stall a count of files.
            await report(
                waited, f"Read {files[0]:,} of {files[1]:,} files" if files[1] else "Reading the files"
            )
            if waited >= _READING_SECONDS and len(attempts) == 1:
                attempts.append(asyncio.wrap_future(_in_background(lambda: answer(cached_only=True))))
        return next(attempt for attempt in attempts if attempt.done()).result()

    def read_ahead() -> Reply:
        with node.run() as run:
            return run.reply("file_search", {"query": "index"})

    server = build_server(settings, call)
    async with stdio_server() as (requests, replies):
        _in_background(read_ahead)
        await server.run(requests, replies, server.create_initialization_options())


def _in_background(work: Callable[[], Reply]) -> Future[Reply]:
    """On a thread that the end of the process does not wait for."""
    future: Future[Reply] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - It is raised again where the call awaits.
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
