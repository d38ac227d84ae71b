"""The host's side of the SQL workers: who may use which, and how they end.

A worker keeps a few databases between calls, each with its tables. A database serves a run only if every
table that it holds is one of that run's, by name and by content, so runs on the same files share it and no
run can see another's table.
"""

import json
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, starmap
from pathlib import Path
from typing import IO, Any, TypeAlias

from file_search.errors import FileSearchError
from file_search.limits import MEGABYTE
from file_search.process import deadlines
from file_search.process.cores import usable_cores
from file_search.process.forks import renew_after_fork
from file_search.process.protocol import Request
from file_search.process.worker import Worker, WorkerError
from file_search.tables.answers import Loaded

IsOurs: TypeAlias = Callable[[str, str | None], bool]
"""Says whether a run has a table, given its name and the key of its content."""

MAX_IDLE_WORKERS = 3
_MAX_DATABASES = 8
_SHARED_MEMORY = 0.25
"""A worker that holds more than this share of its memory takes no further run."""
_IDLE_SECONDS = 300
_POLL_SECONDS = 0.05
_MAX_THREADS = 4
_BYTES_PER_THREAD = 256 * MEGABYTE
_MODULE = "file_search.tables.sql.database"
_TARGET = f"{_MODULE}:serve"
_PREFIX = "file-search-rows-"
_ABANDONED_SECONDS = 3_600


def statements_at_once() -> int:
    return max(usable_cores(), 2)


def _remove_abandoned_rows() -> None:
    """A host that is killed while it loads a table leaves the file of its rows."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is another user's, or has just gone.
            if path.lstat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()


@dataclass(eq=False)
class _Database:
    """The host's record of one."""

    number: int = field(default_factory=count().__next__)
    keys: dict[str, str | None] = field(default_factory=dict)
    """The key of each table's content, whether it is loaded or only declared."""
    tables: dict[str, Loaded] = field(default_factory=dict)
    used_at: float = 0


class SqlWorker:
    def __init__(self, memory_bytes: int) -> None:
        self.memory_bytes = memory_bytes
        self.database = _Database()
        """The one that calls go to."""
        self._databases: list[_Database] = []
        self.process = Worker(_MODULE)
        self._path = os.path.join(tempfile.gettempdir(), _PREFIX + secrets.token_hex(16))
        _remove_abandoned_rows()
        threads = max(min(usable_cores(), _MAX_THREADS, memory_bytes // _BYTES_PER_THREAD), 1)
        self._settings = (self._path, memory_bytes, threads)

    def database_for(self, is_ours: IsOurs) -> _Database | None:
        """The fullest that holds some tables of this run, and none of another."""
        ours = (one for one in self._databases if one.keys and all(starmap(is_ours, [*one.keys.items()])))
        return max(ours, key=lambda one: len(one.tables), default=None)

    def open(self, is_ours: IsOurs) -> None:
        """Turn to a run's database, or to a new one. Those that were not used lately are closed."""
        self.database = self.database_for(is_ours) or next(
            (one for one in self._databases if not one.keys), _Database()
        )
        self.database.used_at = now = time.monotonic()
        others = (one for one in self._databases if one is not self.database)
        recent = [one for one in others if one.used_at > now - _IDLE_SECONDS]
        self._databases = [*recent, self.database][-_MAX_DATABASES:]

    @property
    def table_count(self) -> int:
        return sum(len(database.tables) for database in self._databases)

    def call(self, method: str, *arguments: object, seconds: float) -> Any:
        """A method of `sql.database.Database`. Raises `invalid_arguments`, or WorkerError if it ends."""
        kept = [database.number for database in self._databases]
        keywords = {"method": method, "settings": self._settings, "kept": kept}
        request = Request(_TARGET, keywords, seconds, self.memory_bytes)
        try:
            with self._killed_if_call_stops():
                answer = json.loads(self.process.call(request, json.dumps(arguments).encode()))
        except WorkerError:
            self.process.stop()
            raise
        if "error" in answer:
            raise FileSearchError("invalid_arguments", answer["error"].replace(self._path, "the rows"))
        return answer["value"]

    @contextmanager
    def staging(self) -> Iterator[IO[bytes]]:
        """The one file that the worker can read, which only this user can, and only for now."""
        with open(self._path, "xb", opener=partial(os.open, mode=0o600)) as stream:
            try:
                yield stream
            finally:
                stream.close()
                os.unlink(self._path)

    def change(self, method: str, *arguments: object, seconds: float) -> Any:
        """A call that adds tables."""
        try:
            return self.call(method, *arguments, seconds=seconds)
        except FileSearchError:
            self.process.stop()  # It may hold half of a table, which no run may find there.
            raise

    @contextmanager
    def _killed_if_call_stops(self) -> Iterator[None]:
        """This thread waits on a pipe, so another checks the call's deadline."""
        done = threading.Event()
        stopped: list[FileSearchError] = []

        def watch() -> None:
            try:
                while not done.wait(_POLL_SECONDS):
                    deadlines.check()
            except FileSearchError as error:
                stopped.append(error)
                self.process.kill()

        watcher = threading.Thread(target=copy_context().run, args=(watch,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            if stopped:
                self.process.stop()
                raise stopped[0]


class _Pool:
    def __init__(self) -> None:
        self._after_fork()
        renew_after_fork(self)

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(statements_at_once())
        self._idle: dict[SqlWorker, threading.Timer] = {}

    def start_ahead(self, memory_bytes: int) -> None:
        """Have a worker import DuckDB while this process reads the files, unless one is waiting."""
        if not self._idle:
            with suppress(WorkerError):  # The call tries again, and says why.
                self._put_back(SqlWorker(memory_bytes))

    @contextmanager
    def lend(self, memory_bytes: int, is_ours: IsOurs, *, empty: bool) -> Iterator[SqlWorker]:
        """A worker for one call, turned to the run's database. With `empty`, a new one."""
        turns = self._turns
        while not turns.acquire(timeout=_POLL_SECONDS):
            deadlines.check()
        try:
            worker = (None if empty else self._take(memory_bytes, is_ours)) or SqlWorker(memory_bytes)
            try:
                worker.open(is_ours)
                yield worker
            finally:
                self._put_back(worker)
        finally:
            turns.release()

    def _take(self, memory_bytes: int, is_ours: IsOurs) -> SqlWorker | None:
        with self._lock:
            idle = [worker for worker in self._idle if worker.memory_bytes == memory_bytes]
        holders = [worker for worker in idle if worker.database_for(is_ours)]
        roomy = (worker for worker in idle if worker.process.resident_bytes < _SHARED_MEMORY * memory_bytes)
        for worker in chain(holders, roomy):
            if self._remove(worker):  # Another call may have borrowed it meanwhile.
                if worker.process.is_usable and worker.process.resident_bytes:
                    return worker
                worker.process.stop()
        return None

    def _put_back(self, worker: SqlWorker) -> None:
        if not worker.process.is_usable:
            return
        timer = threading.Timer(_IDLE_SECONDS, self._retire, (worker,))
        timer.daemon = True
        timer.start()
        with self._lock:
            self._idle[worker] = timer
            oldest = list(self._idle)[:-MAX_IDLE_WORKERS]
        for surplus in oldest:
            self._retire(surplus)

    def _remove(self, worker: SqlWorker) -> bool:
        with self._lock:
            timer = self._idle.pop(worker, None)
        if timer:
            timer.cancel()
        return timer is not None

    def _retire(self, worker: SqlWorker) -> None:
        if self._remove(worker):
            worker.process.stop()


POOL = _Pool()
