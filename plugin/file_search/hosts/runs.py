"""Ties a run to one execution of a host's agent, and a host's history to a conversation.

These runs have no id, so nothing can reach one but the execution that it was made for, and it is freed with
that execution rather than after an idle hour.
"""

import asyncio
import threading
from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakKeyDictionary, finalize

from cachetools import LRUCache

from file_search.errors import FileSearchError
from file_search.hosts.scopes import History, Scope
from file_search.node import FileSearch
from file_search.run import BaseRun
from file_search.tools.base import RawArguments
from file_search.tools.replies import ErrorReply, Reply

if TYPE_CHECKING:
    from file_search.client import AsyncTool, RemoteTool

Node: TypeAlias = "FileSearch | RemoteTool | AsyncTool"

_CONVERSATIONS_REMEMBERED = 100_000
_last_turns: WeakKeyDictionary[object, LRUCache[str, int]] = WeakKeyDictionary()
_last_turns_lock = threading.Lock()


class RunSlot:
    """The run of one execution, started by its first call. Thread-safe."""

    def __init__(self, node: Node) -> None:
        self._node = node if isinstance(node, FileSearch) else node.blocking
        self._lock = threading.Lock()
        self._run: BaseRun | None = None
        self._scope = Scope()

    def reply(self, scope: Scope, name: str, arguments: RawArguments) -> Reply:
        """Make a model's call, on the run over `scope`. A run that expired during a pause starts again."""
        reply = self.open(scope).reply(name, arguments)
        if isinstance(reply, ErrorReply) and reply.error == "run_expired":
            return self.open(scope, afresh=True).reply(name, arguments)
        return reply

    async def areply(self, scope: Scope, name: str, arguments: RawArguments) -> Reply:
        return await asyncio.to_thread(self.reply, scope, name, arguments)

    def open(self, scope: Scope, *, afresh: bool = False) -> BaseRun:
        """The run over `scope`, which a framework's context gives again on every call.

        A file that was added awaits the next run. What the scope no longer allows must not be searched again,
        so it starts a new run.
        """
        with self._lock:
            earlier, self._scope = self._scope, scope
            if scope.conversation:
                self._catch_up(scope.conversation, scope.history)
            if self._run is not None and scope.continues(earlier) and not afresh:
                with suppress(FileSearchError):
                    self._run.add_files(scope.files)
                    return self._run
            self._run = None
            try:
                self._run = self._node.run(
                    None, scope.files, conversation=scope.conversation, filters=scope.filters
                )
            except FileSearchError as error:
                # A framework may hand the error to the model, and those keys are outside the filters.
                raise FileSearchError(error.code, error.message.partition(" Valid keys:")[0]) from error
            return self._run

    def _catch_up(self, conversation: str, history: History) -> None:
        """Give the conversation the files of the turns that this process missed, or have replies say so."""
        if history.shows_every_turn and not isinstance(self._node, FileSearch):
            return  # Whichever process served a turn gave its files to the server.
        with _last_turns_lock:
            last_turns = _last_turns.setdefault(self._node, LRUCache(_CONVERSATIONS_REMEMBERED))
            missed = history.turn - 1 - last_turns.get(conversation, 0)
            last_turns[conversation] = history.turn
        recalled = [files for files in history.recall(missed) if files is not None] if missed > 0 else []
        if len(recalled) < missed:
            self._node.note_missed_turns(conversation)
        for files in filter(None, recalled):
            self._node.run(files=files, conversation=conversation).close()


class RunSlots:
    """A slot for each execution, for a framework that does not say when one ends."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slots: dict[Hashable, RunSlot] = {}

    def of(self, execution: Hashable, *, lasting_as: object) -> RunSlot:
        """The slot of `execution`, kept for as long as the object `lasting_as` lives."""
        new = RunSlot(self._node)
        # No lock: a finalizer may run on a thread that holds it, and setdefault is atomic.
        slot = self._slots.setdefault(execution, new)
        if slot is new:
            finalize(lasting_as, self._slots.pop, execution, None)
        return slot
