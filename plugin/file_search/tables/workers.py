"""The host's side of the SQL workers: who may use which, and how they end.

A worker keeps its tables between calls. It serves a run only if every table that it holds is one of that
run's, by name and by content, so runs on the same files share it and no run can see another's table.
"""

import json
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import IO, Any

from file_search.errors import FileSearchError
from file_search.limits import MEGABYTE
from file_search.process import deadlines
from file_search.process.cores import usable_cores
from file_search.process.forks import renew_after_fork
from file_search.process.protocol import Request
from file_search.process.worker import Worker, WorkerError
from file_search.tables.answers import Finding, Loaded

MAX_IDLE_WORKERS = 3
_IDLE_SECONDS = 300
_POLL_SECONDS = 0.05
_MAX_THREADS = 4
_BYTES_PER_THREAD = 256 * MEGABYTE
_MODULE = "file_search.tables.sql.database"
_TARGET = f"{_MODULE}:serve"
_PREFIX = "file-search-rows-"
_ABANDONED_SECONDS = 3_600


def _remove_abandoned_rows() -> None:
    """A host that is killed while it loads a table leaves the file of its rows."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is another user's, or has just gone.
            if path.lstat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()


class SqlWorker:
    def __init__(self, memory_bytes: int) -> None:
        self.memory_bytes = memory_bytes
        self.tables: dict[str, tuple[str | None, Loaded]] = {}
        """What it holds, by name, each with the key of its content."""
        self.process = Worker(_MODULE)
        self._path = os.path.join(tempfile.gettempdir(), _PREFIX + secrets.token_hex(16))
        _remove_abandoned_rows()
        threads = max(min(usable_cores(), _MAX_THREADS, memory_bytes // _BYTES_PER_THREAD), 1)
        self._settings = (self._path, memory_bytes, threads)

    def call(self, method: str, *arguments: object, seconds: float) -> Any:
        """A method of `sql.database.Database`. Raises `invalid_arguments`, or WorkerError if it ends."""
        request = Request(_TARGET, {"method": method, "settings": self._settings}, seconds, self.memory_bytes)
        try:
            with self._killed_if_call_stops():
                answer = json.loads(self.process.call(request, json.dumps(arguments).encode()))
        except WorkerError:
            self.process.stop()
            raise
        if "error" in answer:
            raise FileSearchError("invalid_arguments", answer["error"].replace(self._path, "the rows"))
        return answer["value"]

    def load(
        self, name: str, key: str | None, stage: Callable[[IO[bytes]], tuple[str, object]], seconds: float
    ) -> None:
        """`stage` writes a table's rows, and returns the method that loads them with its last argument.

        They go through the one file that the worker can read, which only this user can, and only for now.
        """
        with ExitStack() as cleanup:
            with open(self._path, "xb", opener=partial(os.open, mode=0o600)) as stream:
                cleanup.callback(os.unlink, self._path)
                method, argument = stage(stream)
            try:
                rows, columns, sample, findings = self.call(method, name, argument, seconds=seconds)
            except FileSearchError:
                self.process.stop()  # It may hold half of the table, which no run may find there.
                raise
        self.tables[name] = (key, Loaded(rows, columns, sample, [Finding(*one) for one in findings]))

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
        self._turns = threading.Semaphore(max(usable_cores(), 2))
        self._idle: dict[SqlWorker, threading.Timer] = {}

    def start_ahead(self, memory_bytes: int) -> None:
        """Have a worker import DuckDB while this process reads the files, unless one is waiting."""
        if not self._idle:
            with suppress(WorkerError):  # The call tries again, and says why.
                self._put_back(SqlWorker(memory_bytes))

    @contextmanager
    def lend(self, memory_bytes: int, is_ours: Callable[[str, str | None], bool]) -> Iterator[SqlWorker]:
        """A worker for one call. `is_ours(name, key)` says whether the run has that table."""
        turns = self._turns
        while not turns.acquire(timeout=_POLL_SECONDS):
            deadlines.check()
        try:
            worker = self._take(memory_bytes, is_ours) or SqlWorker(memory_bytes)
            try:
                yield worker
            finally:
                self._put_back(worker)
        finally:
            turns.release()

    def _take(self, memory_bytes: int, is_ours: Callable[[str, str | None], bool]) -> SqlWorker | None:
        with self._lock:
            idle = [(worker, dict(worker.tables)) for worker in self._idle]
        for worker, tables in sorted(idle, key=lambda pair: -len(pair[1])):
            if worker.memory_bytes != memory_bytes:
                continue
            # Another call may have borrowed it meanwhile, and loaded more.
            if all(is_ours(name, key) for name, (key, _) in tables.items()) and self._remove(worker):
                if worker.tables.keys() != tables.keys():
                    self._put_back(worker)
                elif worker.process.is_usable and worker.process.resident_bytes:
                    return worker
                else:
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
