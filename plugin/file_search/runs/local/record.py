"""The record of one run in Python: what it was given, whether it goes on, and its files once fixed."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic

from file_search.inputs.attachments import DiskFile, Source, sources
from file_search.process.forks import renew_after_fork
from file_search.runs.local.conversations import Conversations, identity_of_copy
from file_search.runs.local.fixed import FixedFiles, Progress, Setup, metadata_of
from file_search.runs.rules import (
    CONVERSATION_EXPIRED,
    Opening,
    RunNotice,
    has_expired,
    new_files,
    run_expired,
)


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
        self._earlier = conversations.files_of(opening.conversation) if opening.conversation else []
        self._given: list[Source | str] = []
        self._kept: set[str] = set()
        """The identities of the files that it gave its conversation, which may have forgotten them since."""
        self._own: list[Source | str] = []
        self._late: list[Source | str] = []
        """Those that were not yet compared with the fixed files."""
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

    def add(self, inputs: Sequence[Source | str]) -> None:
        with self.in_use():
            with self._state_lock:
                new = new_files(self._given, inputs, _as_given)
                paths = {one for one in self._given if isinstance(one, str)}
            pinned = set(self.setup.pinned) if paths or self.opening.conversation else set()
            repeated = [one for one in inputs if one in paths and one not in pinned]
            held: list[Source | str] = new
            if conversation := self.opening.conversation:
                held = [*self._keep(conversation, [one for one in new if one not in pinned], repeated)]
            elif self._started:  # Until then, paths are yet to be read.
                held = [*new, *_still_there(repeated)]
            with self._state_lock:
                self._given += new
                (self._late if self._started else self._own).extend(held)

    def load(self, progress: Progress | None, *, cached_only: bool) -> None:
        with self.in_use():
            self.fixed_files(progress, cached_only=cached_only)

    def close(self) -> None:
        with self._state_lock:
            if self._ended:
                return
            fixed, unseen = self._fixed, self._late if self._fixed else self._own + self._late
            had_files = bool(
                self.late_names
                or any(one not in self.setup.pinned for one in unseen)
                or (fixed and any(file.group == "run" for file in fixed.corpus.attached))
            )
            self._ended, self._fixed = True, None
            self._earlier, self._given, self._own, self._late = [], [], [], []
        self._on_end(self, replace(self.opening, has_files=had_files))

    def is_live(self) -> bool:
        """Whether the run goes on. Asking ends one that has been idle too long."""
        idle_seconds = self.setup.limits.run_idle_seconds
        if not self._calls_in_flight and has_expired(self._last_used, monotonic(), idle_seconds):
            self.close()
        return not self._ended

    def _keep(
        self, conversation: str, new: Sequence[Source | str], repeated: Sequence[Source | str]
    ) -> list[Source]:
        """Give the conversation copies of the `new` inputs, and of what has changed at `repeated` paths."""
        copies = self._conversations.copied(sources(new))
        copies += self._conversations.changed(_still_there(repeated), self._kept)
        if copies:
            self._conversations.add(conversation, copies)
            self._kept.update(map(identity_of_copy, copies))
        return copies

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
                fixed, others, self._started = self._fixed, [*self._earlier, *self._own], True
            if fixed is None:
                fixed = FixedFiles(
                    self.setup,
                    sources(self.setup.pinned),
                    sources(others),
                    filters=self.opening.filters,
                    progress=progress,
                    cached_only=cached_only,
                )
                if self.opening.conversation and self._conversations.lacks_files(self.opening.conversation):
                    self.notices = (CONVERSATION_EXPIRED,)
            with self._state_lock:
                self._fixed = None if self._ended else fixed
                late, self._late = self._late, []
            if late:
                # A pinned folder may have gained files since, which no caller added to this run.
                names = fixed.late_names(sources(one for one in late if one not in self.setup.pinned))
                self.late_names = tuple(dict.fromkeys((*self.late_names, *names)))
        return fixed


def _as_given(one: Source | str) -> Hashable:
    """To Python, metadata of 1 and of True are equal. To a filter they are not."""
    return one, repr(metadata_of(one))


def _still_there(paths: Sequence[Source | str]) -> list[DiskFile]:
    """The files now at paths that were given before. That an upload's temporary file is gone is no loss."""
    return [one for one in sources(paths) if isinstance(one, DiskFile) and os.path.isfile(one.path)]
