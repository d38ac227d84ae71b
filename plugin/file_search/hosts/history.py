"""Compares a host's history with the turns that a node has seen, so that none is missed in silence.

A node misses turns when its process restarts, when another process serves them, and under a framework that
shows a tool only the turns in which it is called.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from file_search.inputs.attachments import FileInput
from file_search.node import FileSearch

_CONVERSATIONS_REMEMBERED = 100_000
_last_turns: WeakKeyDictionary[FileSearch, LRUCache[str, int]] = WeakKeyDictionary()
_lock = threading.Lock()


@dataclass(frozen=True)
class History:
    turn: int = 0
    """The number of this turn, from 1."""
    recall: Callable[[int], Sequence[Sequence[FileInput] | None]] = lambda count: ()
    """The files of that many turns before it, the oldest first, as far as the host has them."""


def count_turns(from_user: Iterable[bool]) -> int:
    """Given who wrote each message. Several in a row from the user are one turn."""
    return sum(is_user for is_user, _ in groupby(from_user))


def catch_up(node: FileSearch, conversation: str, history: History) -> None:
    """Give the conversation the files of the turns that `node` has missed, or have its replies say so."""
    with _lock:
        last_turns = _last_turns.setdefault(node, LRUCache(_CONVERSATIONS_REMEMBERED))
        missed = history.turn - 1 - last_turns.get(conversation, 0)
        last_turns[conversation] = history.turn
    if missed <= 0:
        return
    recalled = [files for files in history.recall(missed) if files is not None]
    if len(recalled) < missed and isinstance(node, FileSearch):  # A server's conversations outlast us.
        node.note_missed_turns(conversation)
    for files in filter(None, recalled):
        node.run(files=files, conversation=conversation).close()
