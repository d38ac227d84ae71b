"""Tool calls, on a run or on a tool's pinned files.

A process keeps nothing that it could not rebuild. Each call looks its run up in the database, so it sees what
any other replica did a moment ago. Every method raises FileSearchError.
"""

import math
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TypeAlias

from cachetools import TTLCache
from starlette.requests import HTTPConnection

from file_search import FileSearchError
from file_search.inputs.metadata import check_filters, hiding_keys, meets
from file_search.limits import MEGABYTE
from file_search.process.deadlines import Supervisor, within
from file_search.runs.rules import CONVERSATION_EXPIRED
from file_search.settings import NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import RawArguments
from file_search.tools.calls import execute, wanted_whole
from file_search.tools.context import Context
from file_search.tools.replies import Reply
from file_search_api.service.corpora import Served, Snapshot
from file_search_api.service.resources import Resources
from file_search_api.settings import ServerSettings
from file_search_api.store import runs, tools
from file_search_api.store.files import StoredFile
from file_search_api.store.runs import StoredRun
from file_search_api.store.texts import StoredText
from file_search_api.store.tools import StoredTool

Subject: TypeAlias = StoredRun | StoredTool

# More than indexing ever takes, texts included.
_WORST_MEMORY_PER_TEXT, _WORST_BATCH_BYTES = 16, 128 * MEGABYTE
_SNAPSHOT_FILES = 50_000
_SNAPSHOT_SECONDS = 60
_TABLES_ARE_OFF = (
    "This server's operator has not turned SQL on (FILE_SEARCH_TABLES). Search the rows instead."
)


class Service(Resources):
    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(settings)
        # A revision's files never change. Entries lapse so that a failed parse is tried again.
        self._tool_snapshots: TTLCache[tuple[str, int], tuple[str, Snapshot]] = TTLCache(
            _SNAPSHOT_FILES,
            _SNAPSHOT_SECONDS,
            getsizeof=lambda pair: min(len(pair[1].files) + 1, _SNAPSHOT_FILES),
        )
        self._lock = threading.Lock()

    def offered(self, settings: NodeSettings) -> NodeSettings:
        """A tool's or a run's settings, less what the operator has not turned on."""
        if settings.tables and not self.settings.tables:
            return settings.model_copy(update={"tables": False})
        return settings

    async def node_settings(
        self, account: str, tool_id: str | None = None, run_id: str | None = None
    ) -> NodeSettings:
        """What a run, else a tool, offers. The run's files are not fixed by this."""
        return self.offered((await self._find(account, tool_id, run_id)).settings)

    async def call(
        self,
        account: str,
        name: str,
        arguments: RawArguments,
        tool_id: str | None = None,
        run_id: str | None = None,
        *,
        highlights: bool = False,
        preview: bool = False,
    ) -> Reply:
        """One call on a run, else on a tool. A wrong call does not start the run; a cancelled one stops.

        `preview` is for a builder's own screen, which shows pages even where the model is not offered them.
        """
        subject = await self._find(account, tool_id, run_id)
        if name == "query_tables" and not self.settings.tables:
            raise FileSearchError("tables_disabled", _TABLES_ARE_OFF)
        settings = self.offered(subject.settings)
        tool = find_tool(name, settings.model_copy(update={"page_images": True}) if preview else settings)
        parsed = tool.parse(arguments)
        key, served, context = await self._context(subject)
        context = replace(context, highlights=highlights)

        def attempt(supervisor: Supervisor) -> Reply | tuple[int, ...]:
            """The reply, or the files that must first be read whole. Most calls take this one turn."""
            tool.warm_up(context.limits)
            return wanted_whole(tool, context, parsed) or execute(tool, context, parsed, supervisor)

        lane = self.querying if name == "query_tables" else self.searching
        outcome = await self.pacer.run(lane, account, attempt)
        if isinstance(outcome, Reply):
            return outcome
        whole = self.corpora.find(account, key, outcome) or await self._widen(subject, key, served, outcome)
        context = replace(context, corpus=whole.corpus)
        reply: Reply = await self.pacer.run(
            lane, account, lambda supervisor: execute(tool, context, parsed, supervisor)
        )
        return reply

    @asynccontextmanager
    async def context(
        self, account: str, tool_id: str | None = None, run_id: str | None = None
    ) -> AsyncIterator[Context]:
        """What calls on a run or a tool see, kept in memory for the block. It fixes a run's files."""
        _, _served, context = await self._context(await self._find(account, tool_id, run_id))
        yield context

    async def check_searchable(
        self, account: str, files: Sequence[StoredFile], texts: Sequence[StoredText], settings: NodeSettings
    ) -> None:
        """Raises `limit_exceeded` if those files' index would not fit the budget.

        What an index takes depends on the text, so in doubt it is built, and stays in the cache.
        """
        snapshot = Snapshot.of(files, {file.id: text for file, text in zip(files, texts, strict=True)})
        if (
            _WORST_MEMORY_PER_TEXT * sum(nbytes for _, nbytes in snapshot.texts) + _WORST_BATCH_BYTES
            > self.memory.max_bytes
        ):
            options = settings.extract_options(self.limits)
            await self._built(account, lambda: self.corpora.build(account, snapshot.key(), snapshot, options))

    async def _find(self, account: str, tool_id: str | None, run_id: str | None) -> Subject:
        if run_id is not None:
            return await self.query(account, runs.use_run, account, run_id)
        if tool_id is not None:
            return await self.query(account, tools.get_tool, account, tool_id)
        raise FileSearchError("invalid_request", "Name a tool or a run, whose files are to be searched.")

    async def _context(self, subject: Subject) -> tuple[str, Served, Context]:
        account = subject.account
        snapshot: Snapshot | None = None
        late: list[StoredFile] = []
        if isinstance(subject, StoredTool):
            key, snapshot = await self._tool_snapshot(subject)
        else:
            if subject.corpus_key is None:
                subject, snapshot = await self._start(subject)
            if subject.is_late(subject.file_count - 1):
                late = await self.query(account, runs.files_of, subject, subject.fixed_count or 0)
                late = [file for file in late if meets(file.metadata, subject.filters)]
            key = str(subject.corpus_key)
        if (served := self.corpora.find(account, key)) is None:
            wanted = snapshot or await self._run_snapshot(subject)
            options = subject.settings.extract_options(self.limits)
            served = await self._built(account, lambda: self.corpora.build(account, key, wanted, options))
        expired = isinstance(subject, StoredRun) and subject.conversation_expired
        context = Context(
            corpus=served.corpus,
            settings=self.offered(subject.settings),
            limits=self.limits,
            late_files=tuple(dict.fromkeys(file.name for file in late)),
            notices=(CONVERSATION_EXPIRED,) if expired else (),
        )
        return key, served, context

    async def _start(self, run: StoredRun) -> tuple[StoredRun, Snapshot | None]:
        """Fix the run's files, then their texts. No snapshot comes back if another call fixed others."""
        run = await self.query(run.account, runs.fix_files, run)
        files = (await self.query(run.account, runs.files_of, run))[: run.fixed_count]
        if files:  # It may have had none when its filters were given.
            with hiding_keys():
                check_filters(run.filters, (file.metadata for file in files), run.settings.metadata_keys)
        in_view = [file for file in files if meets(file.metadata, run.filters)]
        snapshot = Snapshot.of(files, await self._texts(run, in_view), run.pinned_count)
        snapshot = replace(snapshot, turns=await self.query(run.account, runs.turns_of, run))
        key = snapshot.key()
        run = await self.query(run.account, runs.pin_texts, run, key, list(snapshot.texts))
        return run, snapshot if run.corpus_key == key else None

    async def _run_snapshot(self, run: Subject) -> Snapshot:
        assert isinstance(run, StoredRun)
        texts = await self.query(run.account, runs.pinned_texts, run)
        files = await self.query(run.account, runs.files_of, run)
        turns = await self.query(run.account, runs.turns_of, run)
        return Snapshot(files[: len(texts)], texts, run.pinned_count, turns)

    async def _tool_snapshot(self, tool: StoredTool) -> tuple[str, Snapshot]:
        with self._lock:
            found = self._tool_snapshots.get((tool.id, tool.revision))
        if found is None:
            files = await self.query(tool.account, tools.files_of, tool)
            snapshot = Snapshot.of(files, await self._texts(tool, files))
            found = snapshot.key(), snapshot
            with self._lock:
                self._tool_snapshots[tool.id, tool.revision] = found
        return found

    async def _widen(self, subject: Subject, key: str, cut: Served, places: tuple[int, ...]) -> Served:
        account = subject.account
        files = [cut.files[place] for place in places]
        whole = Snapshot.of(files, await self._texts(subject, files, whole=True))
        options = subject.settings.extract_options(self.limits, whole=True)
        return await self._built(
            account, lambda: self.corpora.widen(account, key, cut, places, whole, options)
        )

    async def _texts(
        self, subject: Subject, files: list[StoredFile], *, whole: bool = False
    ) -> dict[str, StoredText]:
        settings = subject.settings.model_copy(update={"whole_files": True}) if whole else subject.settings
        texts = await self.texts(subject.account, files, settings)
        return {file.id: text for file, text in zip(files, texts, strict=True)}

    async def _built(self, account: str, build: Callable[[], Served]) -> Served:
        """It goes on if its caller leaves: a client that gives up before a long build ends will try again."""

        def paced(supervisor: Supervisor) -> Served:
            with within(math.inf, supervisor):
                return build()

        return await self.pacer.run(self.indexing, account, paced, stops=False)


def service_of(request: HTTPConnection) -> Service:
    service: Service = request.app.state.service
    return service
