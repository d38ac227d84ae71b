"""Tool calls, on a run or on a tool's pinned files.

A process keeps nothing that it could not rebuild. Each call looks its run up in the database, so it sees what
any other replica did a moment ago. Every method raises FileSearchError.
"""

import asyncio
import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cachetools import TTLCache

from file_search import FileSearchError
from file_search.inputs.metadata import check_filters, hiding_keys, meets
from file_search.process.deadlines import Supervisor, within
from file_search.runs.rules import CONVERSATION_EXPIRED, RunNotice
from file_search.settings import NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import RawArguments
from file_search.tools.calls import execute, wanted_whole
from file_search.tools.context import Context
from file_search.tools.observing import Call, OnCall, checked_on_call, observed, report
from file_search.tools.replies import Reply
from file_search_api.service.corpora import Served, corpus_key
from file_search_api.service.resources import Resources
from file_search_api.settings import ServerSettings
from file_search_api.store import run_rows, runs, tools
from file_search_api.store.files import lacking
from file_search_api.store.run_rows import RunFile, StoredRun
from file_search_api.store.tools import StoredTool

_TOOLS_REMEMBERED, _TOOL_SECONDS = 10_000, 60
_TABLES_ARE_OFF = (
    "This server's operator has not turned SQL on (FILE_SEARCH_TABLES). Search the rows instead."
)


class Service(Resources):
    def __init__(self, settings: ServerSettings, on_call: OnCall = None) -> None:
        self._on_call = checked_on_call(on_call)
        super().__init__(settings)
        # A revision's files never change. Entries lapse so that a failed parse is tried again.
        self._tool_keys: TTLCache[tuple[str, int], str] = TTLCache(_TOOLS_REMEMBERED, _TOOL_SECONDS)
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
        call = Call(name, arguments, run_id, tool_id=tool_id, account=account)
        try:
            with observed(call, None):
                subject = await self._find(account, tool_id, run_id)
                call.reply = await self._answer(
                    subject, name, arguments, highlights=highlights, preview=preview
                )
                return call.reply
        finally:
            if self._on_call:  # On a thread, so that a slow one delays no other request.
                await asyncio.to_thread(report, call, self._on_call)

    async def _answer(
        self,
        subject: StoredRun | StoredTool,
        name: str,
        arguments: RawArguments,
        *,
        highlights: bool,
        preview: bool,
    ) -> Reply:
        account = subject.account
        if name == "query_tables" and not self.settings.tables:
            raise FileSearchError("tables_disabled", _TABLES_ARE_OFF)
        settings = self.offered(subject.settings)
        tool = find_tool(name, settings.model_copy(update={"page_images": True}) if preview else settings)
        parsed = tool.parse(arguments)
        late: list[str] = []
        notices: tuple[RunNotice, ...] = ()
        if isinstance(subject, StoredTool):
            served = await self._of_tool(subject)
        else:
            run = subject if subject.corpus_key else await self._start(subject)
            served, late = await self._of_run(run), await self._late_names(run)
            notices = (CONVERSATION_EXPIRED,) if run.conversation_expired else ()
        context = Context(
            corpus=served.corpus,
            settings=settings,
            limits=self.limits,
            late_files=tuple(dict.fromkeys(late)),
            notices=notices,
            highlights=highlights,
        )

        def attempt(supervisor: Supervisor) -> Reply | tuple[int, ...]:
            """The reply, or the files that must first be read whole. Most calls take this one turn."""
            tool.warm_up(context.limits)
            return wanted_whole(tool, context, parsed) or execute(tool, context, parsed, supervisor)

        lane = self.querying if name == "query_tables" else self.searching
        outcome = await self.pacer.run(lane, account, attempt)
        if isinstance(outcome, Reply):
            return outcome
        if (whole := self.corpora.find(account, served.key, outcome)) is None:
            uncut = settings.model_copy(update={"whole_files": True})
            files = await self.with_texts(account, [served.files[place] for place in outcome], uncut)
            whole = await self.build(account, served.key, files, uncut, served, outcome)
        whole_call = partial(execute, tool, replace(context, corpus=whole.corpus), parsed)
        reply: Reply = await self.pacer.run(lane, account, whole_call)
        return reply

    async def with_texts(
        self, account: str, files: Sequence[RunFile], settings: NodeSettings
    ) -> list[RunFile]:
        texts = await self.texts(account, [one.file for one in files], settings)
        return [
            one._replace(text_sha256=text.sha256, memory_bytes=text.summary["memory_bytes"])
            for one, text in zip(files, texts, strict=True)
        ]

    async def build(
        self,
        account: str,
        key: str,
        files: Sequence[RunFile],
        settings: NodeSettings,
        cut: Served | None = None,
        whole: tuple[int, ...] = (),
    ) -> Served:
        """It goes on if its caller leaves: a client that gives up before a long build ends will try again."""

        def paced(supervisor: Supervisor) -> Served:
            with within(math.inf, supervisor):
                return self.corpora.build(
                    account, key, files, settings.extract_options(self.limits), cut, whole
                )

        return await self.pacer.run(self.indexing, account, paced, stops=False)

    async def use_run(self, account: str, run_id: str) -> StoredRun:
        return await self.database.run(account, runs.use_run, self.store, account, run_id)

    async def _find(self, account: str, tool_id: str | None, run_id: str | None) -> StoredRun | StoredTool:
        if run_id is not None:
            return await self.use_run(account, run_id)
        if tool_id is not None:
            return await self.read(account, tools.find, tool_id)
        raise FileSearchError("invalid_request", "Name a tool or a run, whose files are to be searched.")

    async def _start(self, run: StoredRun) -> StoredRun:
        """Close the run's list of files, then fix the text of those that meet its filters."""
        run = await self.write(run.account, runs.close_list, run)
        files = (await self.read(run.account, run_rows.files_of, run))[: run.fixed_count]
        if files:  # It may have had none when its filters were given.
            with hiding_keys():
                check_filters(run.filters, (one.file.metadata for one in files), run.settings.metadata_keys)
        in_view = [one for one in files if meets(one.file.metadata, run.filters)]
        read = {one.file.id: one for one in await self.with_texts(run.account, in_view, run.settings)}
        files = [read.get(one.file.id, one) for one in files]
        return await self.write(run.account, runs.fix_files, run, corpus_key(files), files)

    async def _of_run(self, run: StoredRun) -> Served:
        if served := self.corpora.find(run.account, key := str(run.corpus_key)):
            return served
        return await self.build(
            run.account, key, await self.read(run.account, run_rows.files_of, run), run.settings
        )

    async def _late_names(self, run: StoredRun) -> list[str]:
        if run.file_count == run.fixed_count:
            return []
        late = await self.read(run.account, run_rows.late_files, run)
        return [file.name for file in late if meets(file.metadata, run.filters)]

    async def _of_tool(self, tool: StoredTool) -> Served:
        with self._lock:
            key = self._tool_keys.get((tool.id, tool.revision))
        if key and (served := self.corpora.find(tool.account, key)):
            return served
        tool, pins = await self.read(tool.account, tools.with_files, tool.id)
        files = await self.with_texts(tool.account, list(map(RunFile, lacking([], pins))), tool.settings)
        with self._lock:
            key = self._tool_keys[tool.id, tool.revision] = corpus_key(files)
        return self.corpora.find(tool.account, key) or await self.build(
            tool.account, key, files, tool.settings
        )
