"""A node's conversations: copies of the files of their turns, held in memory within a bound."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from time import monotonic

from cachetools import LRUCache

from file_search.errors import FileSearchError
from file_search.extract import ExtractionError
from file_search.inputs.attachments import (
    Attachment,
    DiskFile,
    Input,
    Source,
    UnreadFile,
    digest_of,
    path_of,
    sources,
)
from file_search.limits import Limits
from file_search.process.forks import renew_after_fork
from file_search.runs import rules
from file_search.runs.local.attached import Attached, merged
from file_search.runs.local.loading import identity_of
from file_search.runs.local.paths import Paths
from file_search.runs.rules import RunNotice, Turns

_LOST_FILES_REMEMBERED = 1_000_000
_IDS_REMEMBERED = 100_000
_FILE_BYTES = 1_000  # An empty file takes room too.


@dataclass
class _Conversation:
    files: list[Attached] = field(default_factory=list)
    nbytes: int = 0
    last_used: float = 0


class Conversations:
    """Thread-safe. A conversation that has expired says so until its files are back, or it is forgotten."""

    def __init__(self, limits: Limits, paths: Paths) -> None:
        self._limits = limits
        self._paths = paths
        self._live: OrderedDict[str, _Conversation] = OrderedDict()  # The longest idle first.
        self._nbytes = 0
        self._lost: LRUCache[str, list[str]] = LRUCache(_LOST_FILES_REMEMBERED, getsizeof=len)
        self._turns = count(1)
        self._forgotten_at: LRUCache[str, int] = LRUCache(_IDS_REMEMBERED)
        self._incomplete: LRUCache[str, bool] = LRUCache(_IDS_REMEMBERED)
        self._after_fork()
        renew_after_fork(self)

    def _after_fork(self) -> None:
        self._lock = threading.Lock()

    def next_turn(self) -> int:
        return next(self._turns)

    def files_of(self, conversation: str) -> list[Attached]:
        """What its turns have brought so far."""
        with self._lock:
            return list(found.files) if (found := self._use(conversation)) else []

    def notices(self, conversation: str) -> tuple[RunNotice, ...]:
        """On the files that it lacks, or may lack."""
        with self._lock:
            self._use(conversation)
            if conversation in self._lost:
                return (rules.CONVERSATION_EXPIRED,)
            return (rules.TURNS_MISSED,) if self._incomplete.get(conversation) else ()

    def note_missed_turns(self, conversation: str) -> None:
        with self._lock:
            self._incomplete[conversation] = True

    def add(self, conversation: str, turn: int, inputs: Sequence[Input]) -> list[Attached]:
        """Keep files for later turns, and return their copies: an upload's temporary file is soon gone.

        Raises `limit_exceeded` if they would not fit even alone.
        """
        held = {one.path: one.file for one in self.files_of(conversation)}
        copies = list(self._copies(inputs, turn, held))
        with self._lock:
            if turn < self._forgotten_at.get(conversation, 0):
                return copies
            record = self._use(conversation) or _Conversation(last_used=monotonic())
            paths = {path for one in inputs if (path := path_of(one))}
            files = merged(record.files, [replace(one, origin="earlier") for one in copies], paths)
            self._check_size(nbytes := sum(_size(one.file) for one in files))
            self._nbytes += nbytes - record.nbytes
            self._live[conversation] = replace(record, files=files, nbytes=nbytes)
            if lost := rules.still_lost(
                self._lost.pop(conversation, []), [*paths, *map(_brought_by, copies)]
            ):
                self._lost[conversation] = lost
            self._expire()
        return copies

    def forget(self, conversation: str) -> None:
        """What its live runs are still given stays with them."""
        with self._lock:
            self._forgotten_at[conversation] = self.next_turn()
            self._lost.pop(conversation, None)
            self._incomplete.pop(conversation, None)
            if record := self._live.pop(conversation, None):
                self._nbytes -= record.nbytes

    def _use(self, conversation: str) -> _Conversation | None:
        self._expire()
        if record := self._live.get(conversation):
            record.last_used = monotonic()
            self._live.move_to_end(conversation)
        return record

    def _expire(self) -> None:
        limits = self._limits
        while self._live:
            name, oldest = next(iter(self._live.items()))
            is_idle = rules.has_expired(oldest.last_used, monotonic(), limits.conversation_idle_seconds)
            if not is_idle and self._nbytes <= limits.max_conversation_bytes:
                return
            del self._live[name]
            self._nbytes -= oldest.nbytes
            if oldest.files:
                self._lost[name] = rules.with_lost(self._lost.get(name, []), map(_brought_by, oldest.files))

    def _copies(
        self, inputs: Sequence[Input], turn: int, held: Mapping[str | None, Input]
    ) -> Iterator[Attached]:
        nbytes = 0
        for position, source in sources(inputs):
            file = self._copy(source, held.get(source.path)) if isinstance(source, DiskFile) else source
            self._check_size(nbytes := nbytes + _size(file))
            identity = identity_of(file, digest_of(file) if isinstance(file, Attachment) else None)
            yield Attached(
                file, "own", identity, Turns(turn, turn), path_of(source), path_of(inputs[position])
            )

    def _copy(self, file: DiskFile, former: Input | None) -> Source:
        """A file that has not changed since its `former` copy is seldom opened."""
        try:
            if (
                isinstance(former, Attachment)
                and (known := self._paths.known(file.path))
                and identity_of(file, known[0]) == identity_of(former, digest_of(former))
            ):
                return former
            data = self._paths.read(file.path)[0]
            return Attachment(file.name, data, metadata=file.metadata, encoding=file.encoding)
        except ExtractionError as error:
            return UnreadFile(file.name, error.remark.code, error.remark.message, metadata=file.metadata)

    def _check_size(self, nbytes: int) -> None:
        if nbytes > (limit := self._limits.max_conversation_bytes):
            raise FileSearchError(
                "limit_exceeded",
                f"These files would take the conversation past {limit:,} bytes (max_conversation_bytes). "
                "Attach fewer, or pin them to the node.",
            )


def _brought_by(one: Attached) -> str:
    """What must be attached again to bring it back: its folder, or a file of its name."""
    name = getattr(one.file, "name", "")
    return one.given_as if one.given_as and os.path.basename(one.given_as) != name else name


def _size(file: Input) -> int:
    return _FILE_BYTES + (len(file.data) if isinstance(file, Attachment) else 0)
