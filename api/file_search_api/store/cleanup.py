"""Frees what nobody needs any more. Each step can be repeated, so replicas may all sweep at once."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Column, ColumnElement, select

from file_search_api.store import Session, Store, conversations, freeing, lists, schema
from file_search_api.store.faults import disk_faults
from file_search_api.store.files import abandon, find
from file_search_api.store.runs import end_run
from file_search_api.store.schema import files, runs, trash


def empty_trash(store: Store, blobs: Sequence[str]) -> None:
    for blob in blobs:
        store.blobs.remove(blob)
        with store.database.transaction() as connection:
            connection.execute(trash.delete().where(trash.c.blob == blob))


def sweep(store: Store) -> None:
    """End what is idle, drop what crashes left, and remove the bytes that this frees."""
    now = schema.now()
    long_ago = now - store.settings.upload_timeout_seconds
    # First, since it needs neither the database nor free space.
    with disk_faults():
        for path in store.scratch.glob("upload-*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < long_ago:
                    path.unlink()
    try:
        _drop_rows(store, now, long_ago)
    finally:  # On a full disk, this makes the room that the next sweep needs.
        with store.database.read() as connection:
            blobs: Sequence[str] = connection.scalars(select(trash.c.blob)).all()
        empty_trash(store, blobs)


def _drop_rows(store: Store, now: float, long_ago: float) -> None:
    def by_account(key: Column[str], *conditions: ColumnElement[bool]) -> list[tuple[str, list[str]]]:
        found: dict[str, list[str]] = {}
        with store.database.read() as connection:
            for account, value in connection.execute(select(key.table.c.account, key).where(*conditions)):
                found.setdefault(account, []).append(value)
        return list(found.items())

    def each(key: Column[str], *conditions: ColumnElement[bool]) -> list[tuple[str, str]]:
        return [(account, value) for account, values in by_account(key, *conditions) for value in values]

    for account, run_id in each(runs.c.id, ~runs.c.ended, runs.c.expires_at < now):
        end_run(store, account, run_id, only_if_idle=True)
    for account, conversation_id in each(schema.conversations.c.id, schema.conversations.c.expires_at < now):
        with store.write(account) as session:
            conversations.expire(session, conversation_id)
    for account, key in each(schema.lists.c.key, lists.IS_UNUSED):
        lists.drop_if_unused(store, account, key)
    lists.drop_unused_values(store)
    for account, idle in by_account(files.c.id, files.c.state == "listed", files.c.expires_at < now):
        freeing.in_steps(store, account, idle, _expire_drafts)
    for account, stalled in by_account(files.c.id, files.c.state == "pending", files.c.created_at < long_ago):
        abandon(store, account, stalled)
    if by_account(runs.c.id, forgotten := runs.c.ended & (runs.c.expires_at < now)):
        with store.database.transaction() as connection:
            connection.execute(runs.delete().where(forgotten))


def _expire_drafts(session: Session, file_ids: Sequence[str]) -> freeing.Freed:
    """Those that are still idle go now, or with the last run or conversation that has them."""
    idle = list(find(session, file_ids, files.c.expires_at < schema.now()))
    session.execute(files.update().where(files.c.id.in_(idle)).values(expires_at=None))
    return freeing.release(session, idle)
