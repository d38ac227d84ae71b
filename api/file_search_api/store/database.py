"""Connections and transactions, alike on SQLite and PostgreSQL. A failure becomes a FileSearchError."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from file_search import FileSearchError
from file_search.limits import MEGABYTE
from file_search.process.extras import needs_extra
from file_search_api.store.faults import StorageError, disk_faults, storage_full, unavailable

Item = TypeVar("Item")

BATCH = 500
"""Items that are few enough for one `IN`."""

_POOL = {"pool_size": 8, "max_overflow": 12, "pool_timeout": 10}
_JOURNAL_BYTES = MEGABYTE
_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_CONNECTION = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
}
# A replica that freezes inside a transaction must not hold its account's lock for ever.
_POSTGRESQL_BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '20s'; "
    "SET LOCAL idle_in_transaction_session_timeout = '60s'"
)


class Database:
    """`location` is a URL, or the path of an SQLite file."""

    def __init__(self, location: str | Path) -> None:
        url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else _parse(location)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        # SQLite makes a waiting writer sleep and poll; this process's writers queue here instead.
        self._writers: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement stands alone."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except (exc.IntegrityError, exc.DataError, exc.ProgrammingError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = getattr(error, "orig", None)
            full = getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            if full or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL:
                raise storage_full() from error
            raise unavailable("database") from error

    @contextmanager
    def transaction(self, *, checks_keys: bool = True) -> Iterator[Connection]:
        """Durable once the block ends. On an exception the pool rolls it back.

        A migration turns `checks_keys` off, since on SQLite it changes a table by making it anew.
        """
        with self._writers, self.read() as connection:
            if self.is_sqlite and not checks_keys:
                connection.detach()  # So that nothing else gets it from the pool.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else _POSTGRESQL_BEGIN)
            yield connection
            connection.exec_driver_sql("COMMIT")

    def reserve_journal(self) -> None:
        """Give SQLite's journal its room now, where that can be done: deleting from a full disk needs it."""
        if self.is_sqlite and hasattr(os, "posix_fallocate"):
            path = f"{self._engine.url.database}-journal"
            with suppress(OSError, StorageError), self.transaction(), open(path, "ab") as journal:
                os.posix_fallocate(journal.fileno(), 0, _JOURNAL_BYTES)

    def close(self) -> None:
        """Drop idle connections. A later use opens new ones."""
        self._engine.dispose()


def insert_missing(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert the rows whose primary keys are not there yet."""
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    if rows:
        connection.execute(insert.on_conflict_do_nothing(), rows)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def _parse(location: str) -> URL:
    advice = "database_url must be postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH."
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError):
        raise FileSearchError("invalid_settings", advice) from None  # The cause may quote a password.
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise FileSearchError("invalid_settings", advice)


def _postgresql_engine(url: URL) -> Engine:
    with needs_extra("postgres"):
        return create_engine(
            url.set(query={**_POSTGRESQL_CONNECTION, **url.query, "client_encoding": "utf8"}),
            isolation_level="AUTOCOMMIT",
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"prepare_threshold": None},  # A pooler may hand each statement to another session.
            **_POOL,
        )


def _sqlite_engine(url: URL) -> Engine:
    path = Path(url.database or "").absolute()
    with disk_faults():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It names every file, so it is its owner's alone. A new journal gets its mode.
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        for own in (path, Path(f"{path}-journal")):
            with suppress(OSError):
                own.chmod(own.stat().st_mode & 0o700)
    engine = create_engine(
        url.set(database=str(path)),
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        connect_args={"timeout": 20},
        **_POOL,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # No WAL: before SQLite 3.51.3, which few Pythons link, two processes that write to one can corrupt
        # it. A journal that persists keeps the room that `reserve_journal` gave it.
        if connection.execute("PRAGMA journal_mode").fetchone() == ("delete",):
            connection.execute("PRAGMA journal_mode = PERSIST")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine
