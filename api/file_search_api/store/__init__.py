"""Everything that outlives a process: rows in a database, and bytes in a blob store.

Bytes are written before the row that lists them, and a row names bytes as trash before they are removed,
so a crash at any moment leaves nothing listed that is not whole, and nothing stored that is not tracked.
Every function here blocks: callers run them off the event loop.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

from sqlalchemy import Connection, select

from file_search_api.settings import ServerSettings
from file_search_api.store.blobs import Blobs, open_blobs
from file_search_api.store.database import Database, insert_missing
from file_search_api.store.migrations import migrate
from file_search_api.store.schema import accounts

DATABASE_FILE = "store.sqlite3"


class Session:
    """A connection that acts for one account."""

    def __init__(self, connection: Connection, account: str, settings: ServerSettings) -> None:
        self.connection, self.account, self.settings = connection, account, settings
        self.execute, self.scalar, self.scalars = connection.execute, connection.scalar, connection.scalars


@dataclass(frozen=True)
class Store:
    database: Database
    blobs: Blobs
    settings: ServerSettings
    scratch: Path
    """Holds files while they arrive or are parsed. Nothing in it is needed after a restart."""
    parses: "WeakValueDictionary[tuple[str, str], threading.Lock]" = field(
        default_factory=WeakValueDictionary
    )
    """A lock for each text that is being made, so that the threads that want it parse it once."""

    @contextmanager
    def read(self, account: str) -> Iterator[Session]:
        with self.database.read() as connection:
            yield Session(connection, account, self.settings)

    @contextmanager
    def write(self, account: str) -> Iterator[Session]:
        """A transaction beside which nothing else of that account changes, on any replica."""
        lock = select(accounts).where(accounts.c.name == account).with_for_update()
        with self.database.transaction() as connection:
            if connection.execute(lock).first() is None:
                insert_missing(connection, accounts, [{"name": account}])
                connection.execute(lock)
            yield Session(connection, account, self.settings)

    def scratch_file(self) -> IO[bytes]:
        """An open file in `scratch`, whose `name` is its path. The caller removes it."""
        self.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.NamedTemporaryFile(dir=self.scratch, prefix="upload-", delete=False)


def discard_scratch(paths: Iterable[Path]) -> None:
    """What cannot be removed now, as on Windows while a parser has it open, is left to the sweep."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def open_store(settings: ServerSettings) -> Store:
    """Open the store, creating or upgrading it as needed. Raises FileSearchError."""
    database = Database(settings.database_url or settings.data_dir / DATABASE_FILE)
    try:
        migrate(database)
        blobs = open_blobs(settings.blob_url or settings.data_dir / "blobs", settings.blob_options)
    except BaseException:
        database.close()
        raise
    return Store(database, blobs, settings, settings.data_dir.absolute() / "scratch")
