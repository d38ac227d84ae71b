"""What every way in shares: the store, the lanes, the memory budget, and calls on runs and tools.

A process keeps nothing that it could not rebuild. Each call looks its run up in the database, so it sees
what any other replica did a moment ago. Every method raises FileSearchError.
"""

import logging
import os
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

from cachetools import TTLCache
from starlette.requests import HTTPConnection

from file_search.corpus import Corpus
from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import Context, RawArguments, ReplyT, Tool
from file_search.tools.replies import Reply
from file_search_api.http.auth import Authenticate, Authenticator
from file_search_api.runtime.admission import Gate, Lane
from file_search_api.runtime.memory import MemoryBudget
from file_search_api.service.corpora import Corpora, Snapshot
from file_search_api.settings import ServerSettings
from file_search_api.store import Store, cleanup, open_store, runs, tools
from file_search_api.store.files import Freed, StoredFile
from file_search_api.store.runs import StoredRun
from file_search_api.store.texts import StoredText, find_texts, read_text
from file_search_api.store.tools import StoredTool

Result = TypeVar("Result")
Parameters = ParamSpec("Parameters")

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: ServerSettings, authenticate: Authenticate | None = None) -> None:
        self.settings = settings
        self.limits = settings.limits
        self.store = open_store(settings)
        self.store.database.reserve_journal()

        def lane(name: str, threads: int, share: int, longer: float = 0) -> Lane:
            wait = settings.queue_timeout_seconds + longer
            return Lane(name, threads=threads, share=share, max_queued=settings.max_queued, wait_seconds=wait)

        cores = min(max(os.cpu_count() or 1, 2), 4)
        self.database = lane("the database", 8, 4)
        self.storage = lane("the blob store", 16, 8)
        self.searching = lane("a search thread", 2 * cores, cores)
        self.indexing = lane("an indexer", 8, 2)
        # Whoever waits for a parser must be able to outlast the files that are ahead.
        workers = settings.parse_workers
        self.parsing = lane("a parser", workers, workers - 1, longer=4 * settings.parse_timeout_seconds)
        self.uploads = Gate(settings.max_uploads)
        self.memory = MemoryBudget(settings.memory_budget_bytes, min(settings.queue_timeout_seconds, 5))
        self.authenticator = Authenticator(self.store, self.database, authenticate)
        self._corpora = Corpora(self.store, self.memory)
        # A revision's files never change. Entries lapse so that a failed parse is tried again.
        self._tool_snapshots: TTLCache[tuple[str, int], Snapshot] = TTLCache(
            50_000, ttl=60, getsizeof=lambda snapshot: min(len(snapshot.files) + 1, 50_000)
        )
        self._lock = threading.Lock()

    async def authenticate(self, request: HTTPConnection) -> str:
        """The caller's account. No body is read."""
        state = request.scope.setdefault("file_search", {})
        if "account" not in state:
            state["account"] = await self.authenticator.account(request)
        return str(state["account"])

    async def query(
        self,
        account: str,
        function: Callable[Concatenate[Store, Parameters], Result],
        /,
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Result:
        """Call a function of the store, in that account's turn."""
        return await self.database.run(account, function, self.store, *arguments, **keywords)

    async def open_run(self, account: str, run_id: str | None, tool_id: str | None = None) -> str:
        """Start a run, unless one of that id is live. Returns its id."""
        return await self.query(account, runs.open_run, account, run_id, tool_id)

    async def node_settings(
        self, account: str, tool_id: str | None = None, run_id: str | None = None
    ) -> NodeSettings:
        """The settings of a run, else of a tool. The run's files are not fixed by this."""
        return (await self._find(account, tool_id, run_id)).settings

    async def call(
        self,
        account: str,
        name: str,
        arguments: RawArguments,
        tool_id: str | None = None,
        run_id: str | None = None,
    ) -> Reply:
        """One tool call on a run, else on a tool's pinned files. A wrong call does not start the run."""
        subject = await self._find(account, tool_id, run_id)
        tool = find_tool(name)
        parsed = tool.parse(arguments)
        async with self._context(subject) as context:
            reply: Reply = await self.searching.run(account, tool.execute, context, parsed)
        return reply

    @asynccontextmanager
    async def context(
        self, account: str, tool_id: str | None = None, run_id: str | None = None
    ) -> AsyncIterator[Context]:
        """What calls on a run or a tool see, kept in memory for the block. It fixes a run's files."""
        async with self._context(await self._find(account, tool_id, run_id)) as context:
            yield context

    async def execute(
        self, account: str, tool: Tool[Any, ReplyT], context: Context, arguments: RawArguments
    ) -> ReplyT:
        """One call within a `context` block, on the search threads."""
        return await self.searching.run(account, tool.invoke, context, arguments)

    async def texts(
        self, account: str, files: Sequence[StoredFile], settings: NodeSettings
    ) -> list[StoredText]:
        """Each file's text under those settings. What was never read so is parsed now."""
        options = settings.extract_options(self.limits)
        found = await self.query(account, find_texts, files, options)
        missing = [file for file, text in zip(files, found, strict=True) if text is None]
        parsed = iter(
            await self.parsing.map(
                account, lambda file: read_text(self.store, account, file, options), missing
            )
        )
        return [text or next(parsed) for text in found]

    async def free(self, account: str, freed: Freed) -> None:
        """Give back memory, and remove trash now if that can be done. The next sweep does it otherwise."""
        self.memory.drop_files(freed.file_ids)
        try:
            if freed.blobs:
                await self.storage.run(account, cleanup.empty_trash, self.store, freed.blobs)
        except FileSearchError as error:
            _log.warning("removal_postponed", extra={"error": error.code})

    async def _find(self, account: str, tool_id: str | None, run_id: str | None) -> StoredRun | StoredTool:
        if run_id is not None:
            return await self.query(account, runs.use_run, account, run_id)
        if tool_id is not None:
            return await self.query(account, tools.get_tool, account, tool_id)
        raise FileSearchError("invalid_request", "Name a tool or a run, whose files are to be searched.")

    @asynccontextmanager
    async def _context(self, subject: StoredRun | StoredTool) -> AsyncIterator[Context]:
        account, late = subject.account, []
        if isinstance(subject, StoredRun):
            if subject.corpus_key is None:
                subject = await self._start(subject)
            if subject.is_late(subject.file_count - 1):
                late = await self.query(account, runs.files_of, subject, subject.fixed_count or 0)
            key, snapshot = str(subject.corpus_key), None
        else:
            snapshot = await self._tool_snapshot(subject)
            key = snapshot.key
        with self.memory.hold(key) as slot:
            corpus = slot.corpus or await self.indexing.run(account, self._build, subject, key, snapshot)
            late_files = tuple(dict.fromkeys(file.name for file in late))
            yield Context(corpus=corpus, settings=subject.settings, limits=self.limits, late_files=late_files)

    async def _start(self, run: StoredRun) -> StoredRun:
        """Fix the run's files, then their texts."""
        run = await self.query(run.account, runs.fix_files, run)
        files = (await self.query(run.account, runs.files_of, run))[: run.fixed_count]
        snapshot = Snapshot.of(files, await self.texts(run.account, files, run.settings))
        return await self.query(run.account, runs.pin_texts, run, snapshot.key, list(snapshot.texts))

    async def _tool_snapshot(self, tool: StoredTool) -> Snapshot:
        with self._lock:
            snapshot = self._tool_snapshots.get((tool.id, tool.revision))
        if snapshot is None:
            files = await self.query(tool.account, tools.files_of, tool)
            snapshot = Snapshot.of(files, await self.texts(tool.account, files, tool.settings))
            with self._lock:
                self._tool_snapshots[tool.id, tool.revision] = snapshot
        return snapshot

    def _build(self, subject: Any, key: str, snapshot: Snapshot | None) -> Corpus:
        if snapshot is None:
            texts = runs.pinned_texts(self.store, subject)
            snapshot = Snapshot(runs.files_of(self.store, subject)[: len(texts)], texts)
        options = subject.settings.extract_options(self.limits)
        return self._corpora.build(subject.account, key, snapshot, options)


def service_of(request: HTTPConnection) -> Service:
    service: Service = request.app.state.service
    return service
