"""The cache on disk: named byte strings in one SQLite file that is private to its user.

SQLite gives atomic writes and safety between processes. Each value has a checksum, and whatever goes wrong
is a miss: a damaged, full, locked or read-only cache changes no answer.

Text does not outlive its file. A value goes when it has not been used for 30 days, or when the last path that
had its content is seen to be gone. For that, a key holds the SHA-256 of the file that it was made from, and
values made from several files share their name with a `contents/NAME` that lists those digests.
"""

import logging
import os
import re
import sqlite3
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from file_search.errors import FileSearchError
from file_search.process.forks import renew_after_fork

_FILE_NAME = "cache-1.sqlite3"
_WAIT_SECONDS = 2
_PASS_OVER_SECONDS = 30  # After a wait in vain. Else each look-up would wait anew.
_BATCH_BYTES, _BATCH_SECONDS = 16 * 1024 * 1024, 2
_USE_PRECISION_SECONDS = 3_600  # So that a process that only reads seldom has to write.
_EXPIRY_SECONDS = 30 * 86_400
_ROW_BYTES = 300
_LAST_SWEEP = "sweep/"
_DIGEST = re.compile(rb"[0-9a-f]{64}")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SCHEMA_VERSION = 1
# A row is rewritten whole, so what changes is kept apart from the bytes.
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
DROP TABLE IF EXISTS entries;
DROP TABLE IF EXISTS contents;
CREATE TABLE entries (key TEXT PRIMARY KEY, size INTEGER, used_at REAL, checksum INTEGER);
CREATE TABLE contents (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS paths (path BLOB, digest TEXT, PRIMARY KEY (path, digest)) WITHOUT ROWID;
PRAGMA user_version = {_SCHEMA_VERSION};
COMMIT;
"""
_UNWANTED = """
SELECT key FROM (SELECT *, sum(size) OVER (ORDER BY used_at DESC, rowid DESC) AS total FROM entries)
WHERE total > :max_bytes OR used_at < :expired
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
        self._locked_until = 0.0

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
        """Write what was put, drop what has expired or is past the bound, and close the file."""
        with self._lock:
            values, used, now = self._unwritten, self._used, time.time()
            self._unwritten, self._used, self._unwritten_bytes = {}, set(), 0
            if values or used:
                with self._forgiving(), self._connect() as database:
                    if not values:  # A reader waits for no writer: the next one will note the use.
                        database.execute("PRAGMA busy_timeout = 0")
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
                    bounds = {"max_bytes": self.max_bytes, "expired": now - _EXPIRY_SECONDS}
                    _delete(database, database.execute(_UNWANTED, bounds).fetchall())
            self._close()

    def follow(self, digests: Mapping[str, str], folders: Iterable[str]) -> None:
        """Note the digest that each path was just read with, and drop the text of paths that are gone.

        It looks for those under the common part of `folders`, and once an hour everywhere.
        """
        read = {(os.fsencode(path), digest) for path, digest in digests.items()}
        with self._lock, self._forgiving():
            prefix = os.fsencode(os.path.commonprefix(list(folders)))  # noqa: RUF071 (any prefix will do)
            if time.time() - float(self.get(_LAST_SWEEP) or 0) > _USE_PRECISION_SECONDS:
                self.put(_LAST_SWEEP, str(time.time()).encode())
                prefix = b""
            with self._connect() as database:
                query = "SELECT path, digest FROM paths WHERE path >= ? AND path < ?"
                known = set(database.execute(query, (prefix, prefix + b"\xff\xff")))
                gone = [(path, digest) for path, digest in known - read if not os.path.exists(path)]
                if new := read - known:
                    database.executemany("REPLACE INTO paths VALUES (?, ?)", new)
                if gone:
                    database.executemany("DELETE FROM paths WHERE path = ? AND digest = ?", gone)
                    kept = {digest for (digest,) in database.execute("SELECT digest FROM paths")}
                    _delete(database, _made_from(database, {digest for _, digest in gone} - kept))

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
        if time.monotonic() < self._locked_until:
            raise TimeoutError("another process holds the cache")
        if self._connection is None:
            if not self.path.exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
            # Whoever else can write to it could choose our answers.
            if hasattr(os, "getuid") and self.path.stat().st_uid != os.getuid():
                raise PermissionError("the cache belongs to another user")
            self._connection = sqlite3.connect(self.path, _WAIT_SECONDS, check_same_thread=False)
            self._connection.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
            if self._connection.execute("PRAGMA user_version").fetchone()[0] != _SCHEMA_VERSION:
                self._connection.executescript(_SCHEMA)
        return self._connection

    def _close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, TypeError) as error:
            _log.info("The cache on disk was passed over: %s", type(error).__name__)
            self._close()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY and time.monotonic() - start > _WAIT_SECONDS / 2:
                self._locked_until = time.monotonic() + _PASS_OVER_SECONDS
            if code in _DAMAGE:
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


def _made_from(database: sqlite3.Connection, digests: set[str]) -> list[tuple[str]]:
    """The keys of the values that hold anything of the files with those digests."""
    names = {digest.encode() for digest in digests}
    lists = database.execute("SELECT CAST(key AS BLOB), value FROM contents WHERE key GLOB 'contents/*'")
    names |= {key.partition(b"/")[2] for key, value in lists if not names.isdisjoint(_DIGEST.findall(value))}
    keys = database.execute("SELECT key FROM entries")
    return [(key,) for (key,) in keys if not names.isdisjoint(_DIGEST.findall(key.encode()))]


def _delete(database: sqlite3.Connection, keys: list[tuple[str]]) -> None:
    database.executemany("DELETE FROM entries WHERE key = ?", keys)
    database.executemany("DELETE FROM contents WHERE key = ?", keys)


def _checksum(key: str, value: bytes) -> int:
    # With the key in it, a damaged index cannot pass one value off for another.
    return zlib.crc32(value, zlib.crc32(key.encode()))
