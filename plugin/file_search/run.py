"""One execution of a node: a fixed set of files, and the calls made on it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from file_search.errors import FileSearchError
from file_search.inputs.attachments import Files, as_inputs
from file_search.inputs.metadata import Filters
from file_search.runs.local.fixed import Progress
from file_search.runs.local.record import RunRecord
from file_search.runs.rules import RunNotice
from file_search.settings import Mode, NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import RawArguments, ReplyT, Tool
from file_search.tools.calls import execute, wanted_whole
from file_search.tools.context import Context
from file_search.tools.grep import GREP_FILES, GrepReply
from file_search.tools.listing import LIST_FILES, ListReply
from file_search.tools.naming import Naming
from file_search.tools.query_tables import QUERY_TABLES, TablesReply
from file_search.tools.read import READ_FILE, ReadReply
from file_search.tools.replies import ErrorReply, Reply
from file_search.tools.search import FILE_SEARCH
from file_search.tools.search_contract import SearchReply
from file_search.tools.view_page import VIEW_PAGE, ViewReply

_MAX_WAITING_NAMED = 5


class Run:
    """Made by `FileSearch.run`. Thread-safe, and a context manager that closes it.

    The first call fixes its files. The tool methods raise FileSearchError; `call` returns errors as JSON.
    With `highlights`, each hit says which characters of its snippet matched.
    """

    def __init__(self, record: RunRecord, naming: Naming) -> None:
        self.id = record.id
        self._record = record
        self._naming = naming

    @property
    def settings(self) -> NodeSettings:
        """Those of its node."""
        return self._record.setup.settings

    def file_search(
        self,
        query: str,
        top_k: int | None = 5,
        mode: Mode | None = None,
        file: str | Sequence[str] | None = None,
        context_lines: int | None = 1,
        offset: int | None = 0,
        *,
        alternatives: Sequence[str] | None = None,
        per_file: int | None = None,
        whole_files: bool | None = False,
        filters: Filters = None,
        highlights: bool = False,
    ) -> SearchReply:
        """The `top_k` best lines for `query` and its `alternatives`, in `file` (names or globs) or in all."""
        arguments = {
            "query": query,
            "top_k": top_k,
            "mode": mode,
            "file": file,
            "context_lines": context_lines,
            "offset": offset,
            "alternatives": alternatives,
            "per_file": per_file,
            "whole_files": whole_files,
            "filters": filters,
        }
        return self._call(FILE_SEARCH, arguments, highlights=highlights)

    def list_files(
        self,
        pattern: str | Sequence[str] | None = None,
        offset: int | None = 0,
        *,
        whole_files: bool | None = False,
        filters: Filters = None,
    ) -> ListReply:
        """Preview every file, or those that fit `pattern`. A single file comes with its full outline."""
        arguments = {"pattern": pattern, "offset": offset, "whole_files": whole_files, "filters": filters}
        return self._call(LIST_FILES, arguments)

    def read_file(
        self,
        file: str,
        start_line: int | None = None,
        end_line: int | None = None,
        page: int | None = None,
        section: str | None = None,
        column: int | None = None,
        *,
        compare_to: str | None = None,
        whole_files: bool | None = False,
    ) -> ReadReply:
        """Numbered lines of `file`, or of a page or section of it. `next_start_line` says where to go on.

        With `compare_to`, the reply has the `changes` since that file in place of `text`.
        Files are read past the cuts if the node allows it, whatever `whole_files` says.
        """
        arguments = {
            "file": file,
            "start_line": start_line,
            "end_line": end_line,
            "page": page,
            "section": section,
            "column": column,
            "compare_to": compare_to,
        }
        return self._call(READ_FILE, arguments)

    def grep_files(
        self,
        pattern: str,
        file: str | Sequence[str] | None = None,
        ignore_case: bool | None = False,
        offset: int | None = 0,
        *,
        context_lines: int | None = 0,
        limit: int | None = None,
        whole_files: bool | None = False,
        filters: Filters = None,
        highlights: bool = False,
    ) -> GrepReply:
        """The lines that the regular expression `pattern` matches, in file order. The syntax is RE2's.

        Files are read past the cuts if the node allows it, whatever `whole_files` says.
        """
        arguments = {
            "pattern": pattern,
            "file": file,
            "ignore_case": ignore_case,
            "limit": limit,
            "offset": offset,
            "context_lines": context_lines,
            "filters": filters,
        }
        return self._call(GREP_FILES, arguments, highlights=highlights)

    def query_tables(self, sql: str | None = None, file: str | Sequence[str] | None = None) -> TablesReply:
        """The result of one SELECT over the files' tables, or without `sql` their schema. Needs `tables`."""
        return self._call(self._turned_on(QUERY_TABLES), {"sql": sql, "file": file})

    def view_page(self, file: str, page: int | None = None, line_number: int | None = None) -> ViewReply:
        """A picture of a PDF's page or of an image file, with that line marked. Needs `page_images`."""
        arguments = {"file": file, "page": page, "line_number": line_number}
        return self._call(self._turned_on(VIEW_PAGE), arguments)

    def call(self, name: str, arguments: RawArguments = None) -> str:
        """Make a model's tool call, from a dict or JSON text, and return JSON text for the model.

        A mistake gives `{"error": code, "message": ...}`, never an exception.
        """
        return str(self.reply(name, arguments).model_dump_json())

    def reply(self, name: str, arguments: RawArguments = None) -> Reply:
        """`call`, before it is made JSON text. For a host that passes on the `image` of `view_page`."""
        try:
            tool = find_tool(self._naming.plain_name(name), self.settings)
            reply: Reply = self._call(tool, arguments)
        except FileSearchError as error:
            return ErrorReply.of(error)
        return reply

    async def acall(self, name: str, arguments: RawArguments = None) -> str:
        """`call`, on a thread, so that the event loop stays free."""
        return await asyncio.to_thread(self.call, name, arguments)

    def add_files(self, files: Files) -> None:
        """Attach more files. After the first call they are not searched, and replies say so.

        A file that this run already has is passed over, so a host may repeat its list on every call:
        of a repeated path, only what has changed counts. In a conversation, later runs have them all.
        """
        self._record.add(as_inputs(files))

    def load(self, progress: Progress | None = None, *, cached_only: bool = False) -> None:
        """Fix and read the files now, rather than on the first call. `progress` gets (done, total).

        With `cached_only`, this run waits for no parser: it leaves out what another run has not yet read, and
        its replies name those files.
        """
        self._record.load(progress, cached_only=cached_only)

    def close(self) -> None:
        """End the run and free its files. Calls in flight finish; later ones get `run_expired`."""
        self._record.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, tool: Tool[Any, ReplyT], arguments: RawArguments, *, highlights: bool = False) -> ReplyT:
        """A call with wrong arguments does not start the run."""
        with self._record.in_use():
            parsed = tool.parse(arguments)
            tool.warm_up(self._record.setup.limits)
            fixed = self._record.fixed_files()
            context = Context(
                corpus=fixed.corpus,
                settings=self._record.setup.settings,
                limits=self._record.setup.limits,
                late_files=self._record.late_names,
                notices=self._record.notices,
                highlights=highlights,
            )
            waiting = fixed.waiting
            if places := wanted_whole(tool, context, parsed):
                corpus, still_cut = fixed.with_whole(places)
                context, waiting = replace(context, corpus=corpus), waiting + still_cut
            if waiting:
                context = replace(context, notices=(*context.notices, _still_reading(waiting)))
            return execute(tool, context, parsed)

    def _turned_on(self, tool: Tool[Any, ReplyT]) -> Tool[Any, ReplyT]:
        """Raises if the node's settings have it off."""
        return find_tool(tool.name, self.settings)


def _still_reading(names: Sequence[str]) -> RunNotice:
    listed = ", ".join(names[:_MAX_WAITING_NAMED])
    if len(names) > _MAX_WAITING_NAMED:
        listed += f" and {len(names) - _MAX_WAITING_NAMED:,} others"
    message = f"Not yet read, so not searched: {listed}. Reading goes on: call again to search them too."
    return "still_reading", message
