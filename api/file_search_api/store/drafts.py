"""Drafts: uploads that a form holds until it is saved. They expire here, so no page has to clean up."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from file_search_api.store import Store, freeing, schema
from file_search_api.store.database import batches
from file_search_api.store.files import StoredFile, find
from file_search_api.store.freeing import Freed
from file_search_api.store.schema import files


def keep_files(store: Store, account: str, file_ids: Sequence[str], *, permanently: bool) -> list[str]:
    """Start the idle time of temporary files again, or end it. Returns the ids that the account lacks."""
    with store.database.write(account) as connection:
        found = find(connection, account, file_ids)
        expiry = None if permanently else schema.now() + store.settings.draft_idle_seconds
        _keep_until(connection, list(found.values()), expiry)
    return [file_id for file_id in dict.fromkeys(file_ids) if file_id not in found]


def make_permanent(connection: Connection, pinned: Sequence[StoredFile]) -> list[StoredFile]:
    _keep_until(connection, pinned, None)
    return [replace(file, temporary=False, expires_at=None) for file in pinned]


def expire(store: Store, account: str, file_ids: Sequence[str]) -> Freed:
    """Those of the drafts that are still idle go now, or with the last run or conversation that has them."""

    def step(connection: Connection, batch: Sequence[str]) -> Freed:
        idle = list(find(connection, account, batch, files.c.expires_at < schema.now()))
        connection.execute(files.update().where(files.c.id.in_(idle)).values(expires_at=None))
        return freeing.release(connection, idle)

    return freeing.in_steps(store, account, file_ids, step)


def _keep_until(connection: Connection, kept: Sequence[StoredFile], expiry: float | None) -> None:
    for batch in batches([file.id for file in kept if file.temporary]):
        update = files.update().where(files.c.id.in_(batch))
        connection.execute(update.values(temporary=expiry is not None, expires_at=expiry))
