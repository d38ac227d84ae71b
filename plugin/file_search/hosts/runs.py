"""Ties a Run to one execution of a host's agent.

These runs have no id, so nothing can reach one but the execution that it was made for, and it is freed with
that execution rather than after an idle hour.
"""

import asyncio
import threading
import weakref
from collections.abc import Hashable
from contextlib import suppress

from file_search.errors import FileSearchError
from file_search.hosts.history import catch_up
from file_search.hosts.scopes import Scope
from file_search.inputs.metadata import hiding_keys
from file_search.node import FileSearch
from file_search.run import Run
from file_search.tools.base import RawArguments
from file_search.tools.replies import Reply


class RunSlot:
    """The run of one execution, started by its first call. Thread-safe."""

    def __init__(self, node: FileSearch) -> None:
        self._node = node
        self._lock = threading.Lock()
        self._run: Run | None = None
        self._scope = Scope()

    def reply(self, scope: Scope, name: str, arguments: RawArguments) -> Reply:
        """Make a model's call, on the run over `scope`."""
        return self.open(scope).reply(name, arguments)

    async def areply(self, scope: Scope, name: str, arguments: RawArguments) -> Reply:
        return await asyncio.to_thread(self.reply, scope, name, arguments)

    def open(self, scope: Scope) -> Run:
        """The run over `scope`, which a framework's context gives again on every call.

        A file that was added awaits the next run. What the scope no longer allows must not be searched again,
        so it starts a new run, as does a pause long enough for the old one to expire.
        """
        with self._lock:
            earlier, self._scope = self._scope, scope
            if scope.conversation:
                catch_up(self._node, scope.conversation, scope.history)
            if self._run is not None and scope.continues(earlier):
                with suppress(FileSearchError):
                    self._run.add_files(scope.files)
                    return self._run
            self._run = None
            with hiding_keys():  # A framework may hand the error to the model.
                self._run = self._node.run(
                    files=scope.files, conversation=scope.conversation, filters=scope.filters
                )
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
