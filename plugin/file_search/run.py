"""One execution of a node: a fixed set of files, and the calls made on it."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from typing import Any, Self

from file_search.attachments import Files, Source, as_inputs, clean_name, sources
from file_search.cache import DEFAULT_CACHE
from file_search.corpus import Corpus
from file_search.engine.loading import Progress, load
from file_search.errors import FileSearchError
from file_search.limits import Limits
from file_search.settings import Mode, NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import Context, RawArguments, ReplyT, Tool
from file_search.tools.grep import GREP_FILES, GrepReply
from file_search.tools.listing import LIST_FILES, ListReply
from file_search.tools.reading import READ_FILE, ReadReply
from file_search.tools.replies import ErrorReply
from file_search.tools.search import FILE_SEARCH, SearchReply


class Run:
    """Made by `FileSearch.run`. Thread-safe, and a context manager that closes it.

    The first call fixes its files. The tool methods raise FileSearchError; `call` returns errors as JSON.
    """

    def __init__(
        self,
        run_id: str,
        pinned: Sequence[Source | str],
        settings: NodeSettings,
        limits: Limits,
        on_end: Callable[["Run", bool], None],
    ) -> None:
        self.id = run_id
        self._pinned = pinned
        self._settings = settings
        self._limits = limits
        self._on_end = on_end
        self._own: list[Source | str] = []
        self._late: tuple[str, ...] = ()
        self._context: Context | None = None
        self._started = self._ended = False
        self._calls_in_flight = 0
        self._last_used = monotonic()
        self._state_lock = threading.Lock()  # Never held for long.
        self._loading_lock = threading.Lock()

    def file_search(
        self,
        query: str,
        top_k: int | None = 5,
        mode: Mode | None = None,
        file: str | None = None,
        context_lines: int | None = 1,
        offset: int | None = 0,
    ) -> SearchReply:
        """The `top_k` best lines for `query`, in `file` (a name or a glob) or in every file."""
        return self._invoke(
            FILE_SEARCH,
            {
                "query": query,
                "top_k": top_k,
                "mode": mode,
                "file": file,
                "context_lines": context_lines,
                "offset": offset,
            },
        )

    def list_files(self, pattern: str | None = None, offset: int | None = 0) -> ListReply:
        """Preview every file, or those that fit `pattern`. A single file comes with its full outline."""
        return self._invoke(LIST_FILES, {"pattern": pattern, "offset": offset})

    def read_file(
        self,
        file: str,
        start_line: int | None = None,
        end_line: int | None = None,
        page: int | None = None,
        section: str | None = None,
        column: int | None = None,
    ) -> ReadReply:
        """Numbered lines of `file`, or of a page or section of it. `next_start_line` says where to go on."""
        return self._invoke(
            READ_FILE,
            {
                "file": file,
                "start_line": start_line,
                "end_line": end_line,
                "page": page,
                "section": section,
                "column": column,
            },
        )

    def grep_files(
        self, pattern: str, file: str | None = None, ignore_case: bool | None = False, offset: int | None = 0
    ) -> GrepReply:
        """The lines that the regular expression `pattern` matches, in file order. The syntax is RE2's."""
        return self._invoke(
            GREP_FILES, {"pattern": pattern, "file": file, "ignore_case": ignore_case, "offset": offset}
        )

    def call(self, name: str, arguments: RawArguments = None) -> str:
        """Make a model's tool call, from a dict or JSON text, and return JSON text for the model.

        A mistake gives `{"error": code, "message": ...}`, never an exception.
        """
        try:
            reply = self._invoke(find_tool(name), arguments)
        except FileSearchError as error:
            reply = ErrorReply.of(error)
        return str(reply.model_dump_json())

    async def acall(self, name: str, arguments: RawArguments = None) -> str:
        """`call`, on a thread, so that the event loop stays free."""
        return await asyncio.to_thread(self.call, name, arguments)

    def add_files(self, files: Files) -> None:
        """Attach more files. After the first call they are not searched, and replies say so.

        A file that this run was already given is passed over, so a host may repeat its list on every call.
        """
        inputs = as_inputs(files)
        with self._in_use(), self._state_lock:
            known = set(self._own)
            new = [file for file in inputs if file not in known]
            if self._started:
                names = (file.name if isinstance(file, Source) else os.path.basename(file) for file in new)
                self._late = tuple(dict.fromkeys((*self._late, *map(clean_name, names))))
            else:
                self._own += new

    def load(self, progress: Progress | None = None) -> None:
        """Fix and read the files now, rather than on the first call. `progress` gets (done, total)."""
        with self._in_use():
            self._current_context(progress)

    def close(self) -> None:
        """End the run and free its files. Calls in flight finish; later ones get `run_expired`."""
        with self._state_lock:
            if self._ended:
                return
            had_files = bool(self._own)
            self._ended, self._context, self._own = True, None, []
        self._on_end(self, had_files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _is_live(self) -> bool:
        """Whether the run goes on. Asking ends one that has been idle too long."""
        if not self._calls_in_flight and monotonic() - self._last_used > self._limits.run_idle_seconds:
            self.close()
        return not self._ended

    def _invoke(self, tool: Tool[Any, ReplyT], arguments: RawArguments) -> ReplyT:
        with self._in_use():
            parsed = tool.parse(arguments)
            return tool.execute(self._current_context(), parsed)

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if not self._is_live():
            raise run_expired(self.id)
        with self._state_lock:
            self._calls_in_flight += 1
        try:
            yield
        finally:
            with self._state_lock:
                self._last_used = monotonic()
                self._calls_in_flight -= 1

    def _current_context(self, progress: Progress | None = None) -> Context:
        with self._loading_lock:
            with self._state_lock:
                if self._ended:
                    raise run_expired(self.id)
                context, own, self._started = self._context, self._own, True
            if context is None:
                options = self._settings.extract_options(self._limits)
                corpus = Corpus(load(list(sources([*self._pinned, *own])), options, progress), DEFAULT_CACHE)
                context = Context(corpus=corpus, settings=self._settings, limits=self._limits)
                with self._state_lock:
                    self._context = None if self._ended else context
        return replace(context, late_files=self._late) if self._late else context


def run_expired(run_id: str) -> FileSearchError:
    return FileSearchError(
        "run_expired",
        f"Run {run_id[:100]!r} has ended: it was closed, or idle too long. Start a new run with its files.",
    )
