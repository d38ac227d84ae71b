"""Brings a database to this version's schema, in one transaction, however many replicas start at once."""

import threading
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from file_search.errors import FileSearchError
from file_search_api.store.database import Database

REVISIONS = ("0001",)
VERSION_TABLE = "file_search_version"

_ADVISORY_LOCK = 0x66696C6573656172  # Any number will do, as long as every version uses it.
_ALEMBIC = threading.Lock()  # It keeps the running migration in module globals.


def migrate(database: Database) -> None:
    """Raises `store_too_new`, having written nothing, if a later version has used this database."""
    with database.read() as connection:
        if _is_current(connection):
            return
    from alembic import command
    from alembic.config import Config

    with _ALEMBIC, database.transaction() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
        if not _is_current(connection):
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
            command.upgrade(config, REVISIONS[-1])


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table(VERSION_TABLE):
        return False
    revision: str | None = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    if revision is not None and revision not in REVISIONS:
        raise FileSearchError(
            "store_too_new",
            f"This store was written by a newer version (schema {revision}; this version knows up to "
            f"{REVISIONS[-1]}), and was left untouched. Upgrade file-search-tool.",
        )
    return revision == REVISIONS[-1]
