"""The cache on disk: named byte strings in one SQLite file that is private to its user.

SQLite gives atomic writes and safety between processes. Each value has a checksum, and whatever goes wrong
is a miss: a damaged, full or read-only cache changes no answer.
"""

import logging
import os
import sqlite3
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from file_search.errors import FileSearchError
from file_search.process.forks import renew_after_fork

_FILE_NAME = "cache-1.sqlite3"
_WAIT_SECONDS = 2
_BATCH_BYTES, _BATCH_SECONDS = 16 * 1024 * 1024, 2
_USE_PRECISION_SECONDS = 3_600  # So that a process that only reads seldom has to write.
_ROW_BYTES = 300
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# A row is rewritten whole, so what changes is kept apart from the bytes.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, size INTEGER, used_at REAL, checksum INTEGER);
CREATE TABLE IF NOT EXISTS contents (key TEXT PRIMARY KEY, value BLOB);
"""
_PAST_THE_BOUND = """
SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY used_at DESC, rowid DESC) AS total FROM entries)
WHERE total > ?
"""

_log = logging.getLogger(__name__)


class DiskCache:
    """Thread-safe. A key is `kind/name`. Writes are batched: call `flush` when the work is done."""

    def __init__(self, folder: str | os.PathLike[str], max_bytes: int) -> None:
        self.path = Path(folder).expanduser().absolute() / _FILE_NAME
        self.max_bytes = max_bytes
        self._after_fork()
        renew_after_fork(self)

    def _after_fork(self) -> None:
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._unwritten: dict[str, bytes] = {}
        self._unwritten_bytes, self._unwritten_since = 0, 0.0
        self._used: set[str] = set()

    def get(self, key: str) -> bytes | None:
        with self._lock, self._forgiving():
            if key in self._unwritten:
                return self._unwritten[key]
            query = "SELECT value, checksum, used_at FROM entries JOIN contents USING (key) WHERE key = ?"
            for value, checksum, used_at in self._connect().execute(query, (key,)).fetchall():
                if isinstance(value, bytes) and checksum == _checksum(key, value):
                    if not isinstance(used_at, float) or time.time() - used_at > _USE_PRECISION_SECONDS:
                        self._used.add(key)
                    return value
        return None

    def put(self, key: str, value: bytes) -> None:
        if len(value) > self.max_bytes // 2:
            return
        with self._lock:
            if not self._unwritten:
                self._unwritten_since = time.monotonic()
            self._unwritten[key] = value
            self._unwritten_bytes += len(value)
            waited = time.monotonic() - self._unwritten_since
            if self._unwritten_bytes > _BATCH_BYTES or waited > _BATCH_SECONDS:
                self.flush()

    def flush(self) -> None:
        """Write what was put, drop the least recently used past the bound, and close the file."""
        with self._lock:
            values, used, now = self._unwritten, self._used, time.time()
            self._unwritten, self._used, self._unwritten_bytes = {}, set(), 0
            if values or used:
                with self._forgiving(), self._connect() as database:
                    database.executemany(
                        "UPDATE entries SET used_at = ? WHERE key = ?", ((now, k) for k in used)
                    )
                    database.executemany("REPLACE INTO contents VALUES (?, ?)", values.items())
                    database.executemany(
                        "REPLACE INTO entries VALUES (?, ?, ?, ?)",
                        (
                            (k, len(value) + _ROW_BYTES, now, _checksum(k, value))
                            for k, value in values.items()
                        ),
                    )
                    unwanted = database.execute(_PAST_THE_BOUND, (self.max_bytes,)).fetchall()
                    database.executemany("DELETE FROM entries WHERE key = ?", unwanted)
                    database.executemany("DELETE FROM contents WHERE key = ?", unwanted)
            self._close()

    def usage(self) -> tuple[int, Counter[str]]:
        """The file's size, and how many values it has of each kind. Raises `unreadable`."""
        if not self.path.exists():
            return 0, Counter()
        with self._reporting("read"), closing(sqlite3.connect(self.path)) as database:
            keys = database.execute("SELECT key FROM entries")
            return self.path.stat().st_size, Counter(str(key).partition("/")[0] for (key,) in keys)

    def clear(self) -> None:
        """Delete the cache's own files, and nothing else in its folder. Raises `unreadable`."""
        with self._lock, self._reporting("cleared"):
            self._close()
            for suffix in ("-journal", ""):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            if not self.path.exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
            # Whoever else can write to it could choose our answers.
            if hasattr(os, "getuid") and self.path.stat().st_uid != os.getuid():
                raise PermissionError("the cache belongs to another user")
            self._connection = sqlite3.connect(self.path, _WAIT_SECONDS, check_same_thread=False)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            _log.info("The cache on disk was passed over: %s", type(error).__name__)
            self._close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                with suppress(FileSearchError):
                    self.clear()

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise FileSearchError(
                "unreadable", f"The cache {self.path} could not be {action}: {error}."
            ) from error


def _checksum(key: str, value: bytes) -> int:
    # With the key in it, a damaged index cannot pass one value off for another.
    return zlib.crc32(value, zlib.crc32(key.encode()))
