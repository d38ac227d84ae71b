"""One execution of a node: a fixed set of files, and the calls made on it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, cast

import file_search as package  # Its replies' classes are imported on first use, as their tools are.
from file_search.errors import FileSearchError
from file_search.inputs.attachments import Files, as_inputs
from file_search.inputs.metadata import Filters
from file_search.runs.local.fixed import Progress
from file_search.runs.local.record import RunRecord
from file_search.runs.rules import RunNotice
from file_search.settings import Mode
from file_search.text.wording import listed
from file_search.tools import TOOLS, find_tool
from file_search.tools.base import RawArguments
from file_search.tools.calls import execute, wanted_whole
from file_search.tools.context import Context
from file_search.tools.naming import Naming
from file_search.tools.observing import Call, OnCall, observed
from file_search.tools.replies import ErrorReply, Reply

_MAX_WAITING_NAMED = 5


class BaseRun(ABC):
    """The tools' methods, wherever the files are. Thread-safe, and a context manager that closes it.

    The first call fixes its files. The tool methods raise FileSearchError; `call` returns errors as JSON.
    With `highlights`, each hit says which characters of its snippet matched.
    """

    id: str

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
    ) -> "package.SearchReply":
        """The `top_k` best lines for `query` and its `alternatives`, in `file` (names or globs) or in all."""
        return cast("package.SearchReply", self._typed_call("file_search", locals()))

    def list_files(
        self,
        pattern: str | Sequence[str] | None = None,
        offset: int | None = 0,
        *,
        whole_files: bool | None = False,
        filters: Filters = None,
    ) -> "package.ListReply":
        """Preview every file, or those that fit `pattern`. A single file comes with its full outline."""
        return cast("package.ListReply", self._typed_call("list_files", locals()))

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
        highlights: bool = False,
    ) -> "package.ReadReply":
        """Numbered lines of `file`, or of a page or section of it. `next_start_line` says where to go on.

        With `compare_to`, the reply has the `changes` since that file in place of `text`.
        Files are read past the cuts if the node allows it, whatever `whole_files` says.
        """
        return cast("package.ReadReply", self._typed_call("read_file", locals()))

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
    ) -> "package.GrepReply":
        """The lines that the regular expression `pattern` matches, in file order. The syntax is RE2's.

        Files are read past the cuts if the node allows it, whatever `whole_files` says.
        """
        return cast("package.GrepReply", self._typed_call("grep_files", locals()))

    def query_tables(
        self, sql: str | None = None, file: str | Sequence[str] | None = None
    ) -> "package.TablesReply":
        """The result of one SELECT over the files' tables, or without `sql` their schema. Needs `tables`."""
        return cast("package.TablesReply", self._typed_call("query_tables", locals()))

    def view_page(
        self, file: str, page: int | None = None, line_number: int | None = None
    ) -> "package.ViewReply":
        """A picture of a PDF's page or of an image file, with that line marked. Needs `page_images`."""
        return cast("package.ViewReply", self._typed_call("view_page", locals()))

    def call(self, name: str, arguments: RawArguments = None) -> str:
        """Make a model's tool call, from a dict or JSON text, and return JSON text for the model.

        A mistake gives `{"error": code, "message": ...}`, never an exception.
        """
        return self.reply(name, arguments).model_dump_json()

    def reply(self, name: str, arguments: RawArguments = None) -> Reply:
        """`call`, before it is made JSON text. For a host that passes on the `image` of `view_page`."""
        try:
            return self._call(name, arguments)
        except FileSearchError as error:
            return ErrorReply.of(error)

    async def acall(self, name: str, arguments: RawArguments = None) -> str:
        """`call`, on a thread, so that the event loop stays free."""
        import asyncio  # Slow to import, and the command line has no use for it.

        return await asyncio.to_thread(self.call, name, arguments)

    @abstractmethod
    def add_files(self, files: Files) -> None:
        """Attach more files. After the first call they are not searched, and replies say so.

        A file that this run already has is passed over, so a host may repeat its list on every call:
        of a repeated path, only what has changed counts. In a conversation, later runs have them all.
        """

    @abstractmethod
    def close(self) -> None:
        """End the run and free its files. Calls in flight finish; later ones get `run_expired`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _call(self, name: str, arguments: RawArguments, *, highlights: bool = False) -> Reply: ...

    def _typed_call(self, name: str, parameters: Mapping[str, Any]) -> Any:
        """`parameters` are those of the tool's method, which are named as the tool's arguments are."""
        arguments = {key: parameters[key] for key in TOOLS[name].arguments.model_fields}
        return self._call(name, arguments, highlights=parameters.get("highlights", False))


class Run(BaseRun):
    """A run in this process, made by `FileSearch.run`."""

    def __init__(self, record: RunRecord, naming: Naming, on_call: OnCall) -> None:
        self.id = record.id
        self.settings = record.setup.settings
        self._record, self._naming, self._on_call = record, naming, on_call

    def add_files(self, files: Files) -> None:
        self._record.add(as_inputs(files))

    def load(self, progress: Progress | None = None, *, cached_only: bool = False) -> None:
        """Fix and read the files now, rather than on the first call. `progress` gets (done, total).

        With `cached_only`, this run waits for no parser: it leaves out what another run has not yet read, and
        its replies name those files.
        """
        self._record.load(progress, cached_only=cached_only)

    def close(self) -> None:
        self._record.close()

    def _call(self, name: str, arguments: RawArguments, *, highlights: bool = False) -> Reply:
        """A call with wrong arguments does not start the run."""
        call = Call(self._naming.plain_name(name), arguments, self.id)
        with observed(call, self._on_call), self._record.in_use():
            tool = find_tool(call.tool, self.settings)
            parsed = tool.parse(arguments)
            tool.warm_up(self._record.setup.limits)
            fixed = self._record.fixed_files()
            context = Context(
                corpus=fixed.corpus,
                settings=self.settings,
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
            reply: Reply = execute(tool, context, parsed)
            call.reply = reply
        return reply


def _still_reading(names: Sequence[str]) -> RunNotice:
    named = listed(names[:_MAX_WAITING_NAMED], len(names))
    message = f"Not yet read, so not searched: {named}. Reading goes on: call again to search them too."
    return "still_reading", message
