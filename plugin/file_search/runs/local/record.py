"""The record of one run in Python: what it was given, whether it goes on, and its files once fixed."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic

from file_search.inputs.attachments import Input, path_of
from file_search.process.forks import renew_after_fork
from file_search.runs.local.attached import Attached, merged
from file_search.runs.local.conversations import Conversations
from file_search.runs.local.fixed import FixedFiles, Progress, Setup
from file_search.runs.rules import Opening, RunNotice, has_expired, run_expired


class RunRecord:
    """Thread-safe. `on_end` is called once, with what the run had been given."""

    def __init__(
        self,
        run_id: str,
        setup: Setup,
        opening: Opening,
        conversations: Conversations,
        on_end: Callable[["RunRecord", Opening], None],
    ) -> None:
        self.id, self.setup, self.opening = run_id, setup, opening
        self._conversations, self._on_end = conversations, on_end
        self._turn = conversations.next_turn()
        self._files = conversations.files_of(opening.conversation) if opening.conversation else []
        """All but the pinned ones. A late file stays until a call has compared it with the fixed ones."""
        self._paths: set[str] = set()
        """Those that it was given."""
        self.late_names: tuple[str, ...] = ()
        self._fixed: FixedFiles | None = None
        self.notices: tuple[RunNotice, ...] = ()
        self._started = self._ended = False
        self._last_used = monotonic()
        self._after_fork()
        renew_after_fork(self)

    def _after_fork(self) -> None:
        self._calls_in_flight = 0
        self._state_lock = threading.Lock()  # Never held for long.
        self._loading_lock = threading.Lock()

    def add(self, inputs: Sequence[Input]) -> None:
        with self.in_use():
            # A pinned folder may have gained files since, which no caller added to this run.
            pinned = set(self.setup.pinned) if inputs else set()
            if not (inputs := [one for one in inputs if one not in pinned and not self._is_gone(one)]):
                return
            paths = {path for one in inputs if (path := path_of(one))}
            if conversation := self.opening.conversation:
                brought = self._conversations.add(conversation, self._turn, inputs)
            else:
                brought = [Attached(one, "own") for one in inputs]
            with self._state_lock:
                self._paths |= paths
                if self._started:
                    self._files += (replace(one, origin="late") for one in brought)
                elif conversation:
                    self._files = merged(self._files, brought, paths)
                else:
                    self._files += brought

    def _is_gone(self, file: Input) -> bool:
        """Whether it is a path that the run was given, such as an upload's temporary file, and is gone."""
        path = path_of(file)
        return path is not None and path in self._paths and not os.path.exists(path)

    def load(self, progress: Progress | None, *, cached_only: bool) -> None:
        with self.in_use():
            self.fixed_files(progress, cached_only=cached_only)

    def close(self) -> None:
        with self._state_lock:
            if self._ended:
                return
            fixed = self._fixed
            had_files = bool(
                self.late_names
                or any(one.origin == "late" or (one.origin == "own" and not fixed) for one in self._files)
                or (fixed and any(file.group == "run" for file in fixed.corpus.attached))
            )
            self._ended, self._fixed, self._files = True, None, []
        self._on_end(self, replace(self.opening, has_files=had_files))

    def is_live(self) -> bool:
        """Whether the run goes on. Asking ends one that has been idle too long."""
        idle_seconds = self.setup.limits.run_idle_seconds
        if not self._calls_in_flight and has_expired(self._last_used, monotonic(), idle_seconds):
            self.close()
        return not self._ended

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if not self.is_live():
            raise run_expired(self.id)
        with self._state_lock:
            self._calls_in_flight += 1
        try:
            yield
        finally:
            with self._state_lock:
                self._last_used = monotonic()
                self._calls_in_flight -= 1

    def fixed_files(self, progress: Progress | None = None, *, cached_only: bool = False) -> FixedFiles:
        """They are fixed by the first caller. Each caller then takes note of the files that came since."""
        with self._loading_lock:
            with self._state_lock:
                if self._ended:
                    raise run_expired(self.id)
                fixed, self._started = self._fixed, True
                files = [] if fixed else [one for one in self._files if one.origin != "late"]
            if fixed is None:
                fixed = FixedFiles(
                    self.setup,
                    [*(Attached(one, "pinned") for one in self.setup.pinned), *files],
                    filters=self.opening.filters,
                    progress=progress,
                    cached_only=cached_only,
                )
                if self.opening.conversation:
                    self.notices = self._conversations.notices(self.opening.conversation)
            with self._state_lock:
                self._fixed = None if self._ended else fixed
                late = [one.file for one in self._files if one.origin == "late"]
                if late:
                    self._files = [one for one in self._files if one.origin != "late"]
            if late:
                self.late_names = tuple(dict.fromkeys((*self.late_names, *fixed.late_names(late))))
        return fixed
