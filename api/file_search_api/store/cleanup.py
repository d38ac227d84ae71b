"""Frees what nobody needs any more. Each step can be repeated, so replicas may all sweep at once."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select

from file_search_api.store import Store, schema
from file_search_api.store.faults import disk_faults
from file_search_api.store.files import abandon
from file_search_api.store.runs import end_run
from file_search_api.store.schema import files, runs, trash


def empty_trash(store: Store, blobs: Sequence[str]) -> None:
    for blob in blobs:
        store.blobs.remove(blob)
        with store.database.transaction() as connection:
            connection.execute(trash.delete().where(trash.c.blob == blob))


def sweep(store: Store) -> None:
    """End idle runs, drop what crashed uploads left, and remove the bytes that this frees."""
    now = schema.now()
    long_ago = now - store.settings.upload_timeout_seconds
    # First, since it needs neither the database nor free space.
    with disk_faults():
        for path in store.scratch.glob("upload-*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < long_ago:
                    path.unlink()
    expired = runs.c.expires_at < now
    stalled = (files.c.state == "pending") & (files.c.created_at < long_ago)
    with store.database.read() as connection:
        old_runs = connection.execute(select(runs.c.account, runs.c.id, runs.c.ended).where(expired)).all()
        old_uploads = connection.execute(select(files.c.account, files.c.id).where(stalled)).all()
    for run in old_runs:
        if not run.ended:
            end_run(store, run.account, run.id, only_if_idle=True)
    if any(run.ended for run in old_runs):
        with store.database.transaction() as connection:
            connection.execute(runs.delete().where(runs.c.ended, expired))
    for upload in old_uploads:
        abandon(store, upload.account, [upload.id])
    with store.database.read() as connection:
        blobs: Sequence[str] = connection.scalars(select(trash.c.blob)).all()
    empty_trash(store, blobs)
