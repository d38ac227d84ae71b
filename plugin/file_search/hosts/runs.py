"""Ties a Run to one execution of a host's agent.

These runs have no id, so nothing can reach one but the execution that it was made for, and it is freed with
that execution rather than after an idle hour.
"""

import threading
import weakref
from collections.abc import Hashable, Iterable
from contextlib import suppress

from file_search.attachments import FileInput, Files
from file_search.errors import FileSearchError
from file_search.node import FileSearch
from file_search.run import Run


class RunSlot:
    """The run of one execution, started by its first call. Thread-safe."""

    def __init__(self, node: FileSearch) -> None:
        self._node = node
        self._lock = threading.Lock()
        self._run: Run | None = None
        self._files: set[FileInput] = set()

    def run(self, files: Files = None) -> Run:
        """The run over `files`, which a framework's context gives again on every call.

        A file that was added awaits the next run. One that was withdrawn must not be searched again, so it
        starts a new run, as does a pause long enough for the old one to expire.
        """
        given = _checked(files)
        with self._lock:
            earlier, self._files = self._files, set(given)
            if self._run is not None and earlier <= self._files:
                with suppress(FileSearchError):
                    self._run.add_files(given)
                    return self._run
            self._run = None
            self._run = self._node.run(files=given)
            return self._run


class RunSlots:
    """A slot for each execution, for a framework that does not say when one ends."""

    def __init__(self, node: FileSearch) -> None:
        self._node = node
        self._slots: dict[Hashable, RunSlot] = {}

    def of(self, execution: Hashable, *, lasting_as: object) -> RunSlot:
        """The slot of `execution`, kept for as long as the object `lasting_as` lives."""
        new = RunSlot(self._node)
        # No lock: a finalizer may run on a thread that holds it, and setdefault is atomic.
        slot = self._slots.setdefault(execution, new)
        if slot is new:
            weakref.finalize(lasting_as, self._slots.pop, execution, None)
        return slot


def _checked(files: Files) -> list[FileInput]:
    if files is None:
        return []
    given = list(files) if isinstance(files, Iterable) and not isinstance(files, str | bytes) else [files]
    # A context is often filled from a request's JSON, and these frameworks have no access check for paths.
    if any(isinstance(file, str | bytes) or not isinstance(file, Hashable) for file in given):
        raise FileSearchError(
            "invalid_file",
            "A run's file is an Attachment(name, data) or a pathlib.Path. A plain string is never opened, "
            "since it may have come from a request or a model.",
        )
    return given
