"""A node's conversations: the files of their turns, held in memory within a bound."""

import threading
from collections import OrderedDict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from cachetools import LRUCache

from file_search.errors import FileSearchError
from file_search.extract import ExtractionError
from file_search.inputs.attachments import Attachment, DiskFile, Source, UnreadFile, digest_of
from file_search.limits import Limits
from file_search.process.forks import renew_after_fork
from file_search.runs.local.loading import identity_of
from file_search.runs.local.paths import Paths
from file_search.runs.rules import has_expired, new_files

_LOST_FILES_REMEMBERED = 1_000_000
_FILE_BYTES = 1_000  # An empty file takes room too.


@dataclass
class _Conversation:
    files: list[Source] = field(default_factory=list)
    nbytes: int = 0
    last_used: float = 0


class Conversations:
    """Thread-safe. A conversation that has expired says so until its files are back, or it is forgotten."""

    def __init__(self, limits: Limits, paths: Paths) -> None:
        self._limits = limits
        self._paths = paths
        self._live: OrderedDict[str, _Conversation] = OrderedDict()  # The longest idle first.
        self._nbytes = 0
        self._lost: LRUCache[str, frozenset[int]] = LRUCache(_LOST_FILES_REMEMBERED, getsizeof=len)
        self._after_fork()
        renew_after_fork(self)

    def _after_fork(self) -> None:
        self._lock = threading.Lock()

    def files_of(self, conversation: str) -> list[Source]:
        """What its turns have brought so far."""
        with self._lock:
            return list(found.files) if (found := self._use(conversation)) else []

    def lacks_files(self, conversation: str) -> bool:
        """Whether some of its files expired, and were not attached again."""
        with self._lock:
            self._use(conversation)
            return conversation in self._lost

    def copied(self, files: Iterable[Source]) -> list[Source]:
        """`files` with each path read now: an upload's temporary file is gone by the next turn."""
        copies, nbytes = [], 0
        for file in files:
            copies.append(self._copy(file) if isinstance(file, DiskFile) else file)
            self._check_size(nbytes := nbytes + _size(copies[-1]))
        return copies

    def changed(self, files: Sequence[DiskFile], earlier: Container[str]) -> list[Source]:
        """Copies of those that have none of the `earlier` identities. Most are told without being opened."""
        unsure = (file for file in files if identity_of(file, self._known_digest(file)) not in earlier)
        return [copy for copy in self.copied(unsure) if identity_of_copy(copy) not in earlier]

    def add(self, conversation: str, files: Iterable[Source]) -> None:
        """Keep files for later turns. Raises `limit_exceeded` if they would not fit even alone."""
        offered = [(identity_of_copy(file), file) for file in files]
        with self._lock:
            record = self._use(conversation) or _Conversation(last_used=monotonic())
            known = [(identity_of_copy(file), file) for file in record.files]
            if not (new := new_files(known, offered, lambda pair: pair[0])):
                return
            added = sum(_size(file) for _, file in new)
            self._check_size(record.nbytes + added)
            self._live[conversation] = record
            record.files += (file for _, file in new)
            record.nbytes += added
            self._nbytes += added
            if lost := self._lost.pop(conversation, frozenset()) - {hash(identity) for identity, _ in new}:
                self._lost[conversation] = lost
            self._expire()

    def forget(self, conversation: str) -> None:
        with self._lock:
            self._lost.pop(conversation, None)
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
            is_idle = has_expired(oldest.last_used, monotonic(), limits.conversation_idle_seconds)
            if not is_idle and self._nbytes <= limits.max_conversation_bytes:
                return
            del self._live[name]
            self._nbytes -= oldest.nbytes
            self._lost[name] = self._lost.get(name, frozenset()) | {
                hash(identity_of_copy(f)) for f in oldest.files
            }

    def _known_digest(self, file: DiskFile) -> str | None:
        with suppress(ExtractionError):
            if known := self._paths.known(file.path):
                return known[0]
        return None

    def _copy(self, file: DiskFile) -> Source:
        try:
            return Attachment(file.name, self._paths.read(file.path)[0])
        except ExtractionError as error:
            remark = error.remark
            return UnreadFile(
                file.name, "skipped" if remark.code == "skipped" else "unreadable", remark.message
            )

    def _check_size(self, nbytes: int) -> None:
        if nbytes > (limit := self._limits.max_conversation_bytes):
            raise FileSearchError(
                "limit_exceeded",
                f"These files would take the conversation past {limit:,} bytes (max_conversation_bytes). "
                "Attach fewer, or pin them to the node.",
            )


def identity_of_copy(file: Source) -> str:
    return identity_of(file, digest_of(file) if isinstance(file, Attachment) else None)


def _size(file: Source) -> int:
    return _FILE_BYTES + (len(file.data) if isinstance(file, Attachment) else 0)
