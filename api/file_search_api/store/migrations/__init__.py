"""Brings a database to this version's schema, in one transaction, however many replicas start at once."""

import threading
from pathlib import Path

from sqlalchemy import Connection, column, exc, inspect, select, table

from file_search import FileSearchError
from file_search_api.store.database import Database

REVISIONS = ("0001", "0002", "0003")
VERSION_TABLE = "file_search_version"

_ADVISORY_LOCK = 0x66696C6573656172  # Any number will do, as long as every version uses it.
_NOT_ALLOWED = ("42501", "3F000")  # insufficient_privilege; no schema that the role may use.
_ALEMBIC = threading.Lock()  # It keeps the running migration in module globals.


def migrate(database: Database) -> None:
    """Raises `store_too_new` if a later version has used this database, or `invalid_settings` if it is unfit.

    In both cases nothing was written.
    """
    try:
        with database.read() as connection:
            if not database.is_sqlite:
                _check_encoding(connection)
            if _is_current(connection):
                return
        _upgrade(database)
    except exc.ProgrammingError as error:
        if getattr(error.orig, "sqlstate", None) not in _NOT_ALLOWED:
            raise
        cause = str(error.orig).partition("\n")[0]
        raise FileSearchError(
            "invalid_settings",
            f"PostgreSQL refused to set up the store ({cause}): the role in database_url must own the "
            "file_search_ tables and may need GRANT USAGE, CREATE ON SCHEMA public.",
        ) from error


def _check_encoding(connection: Connection) -> None:
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise FileSearchError(
            "invalid_settings",
            f"The database's encoding is {encoding}, which cannot hold every file's name: give database_url "
            "one made with CREATE DATABASE NAME ENCODING 'UTF8' TEMPLATE template0.",
        )


def _upgrade(database: Database) -> None:
    from alembic import command
    from alembic.config import Config

    with _ALEMBIC, database.transaction(checks_keys=False) as connection:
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
