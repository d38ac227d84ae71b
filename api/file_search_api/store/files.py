"""Files: reserved, then listed, then deleted, and freed once no run or tool holds them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from file_search.errors import FileSearchError
from file_search_api.store import Store, schema
from file_search_api.store.database import batches, insert_missing
from file_search_api.store.ids import checked, not_found
from file_search_api.store.schema import files, run_files, texts, tool_files, tools, trash


@dataclass(frozen=True, kw_only=True)
class Upload:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class StoredFile(Upload):
    id: str
    blob: str
    temporary: bool
    created_at: float
    summary: dict[str, Any] | None = None
    """What was read at upload."""


@dataclass(frozen=True)
class Freed:
    """Files whose rows are gone, and the blobs that became trash with them."""

    file_ids: Sequence[str] = ()
    blobs: Sequence[str] = ()


_COLUMNS = select(*(files.c[field.name] for field in fields(StoredFile)))


def reserve(store: Store, account: str, uploads: Sequence[Upload], *, temporary: bool) -> list[StoredFile]:
    """Rows that nobody sees yet. They take their share of the quota, and keep their blobs from removal."""
    with store.database.write(account) as connection:
        _check_quota(connection, account, sum(upload.size for upload in uploads), store.settings.quota_bytes)
        blobs = {upload.sha256: f"{upload.sha256}-{secrets.token_hex(6)}" for upload in uploads}
        for batch in batches(list(blobs)):
            known = select(files.c.sha256, files.c.blob).where(
                files.c.account == account, files.c.sha256.in_(batch)
            )
            blobs.update((row.sha256, row.blob) for row in connection.execute(known))
        reserved = [
            StoredFile(
                name=upload.name,
                size=upload.size,
                sha256=upload.sha256,
                id=schema.new_id("file"),
                blob=blobs[upload.sha256],
                temporary=temporary,
                created_at=schema.now(),
            )
            for upload in uploads
        ]
        connection.execute(
            files.insert(), [{**vars(file), "account": account, "state": "pending"} for file in reserved]
        )
    return reserved


def publish(connection: Connection, reserved: Sequence[StoredFile]) -> None:
    """List files whose bytes are stored, with their summaries."""
    for file in reserved:
        pending = files.update().where(files.c.id == file.id, files.c.state == "pending")
        if not connection.execute(pending.values(state="listed", summary=file.summary)).rowcount:
            raise FileSearchError(
                "request_timeout", "The upload took longer than upload_timeout_seconds. Send it again."
            )


def complete(store: Store, account: str, reserved: Sequence[StoredFile]) -> None:
    with store.database.write(account) as connection:
        publish(connection, reserved)


def abandon(store: Store, account: str, file_ids: Sequence[str]) -> Freed:
    """Drop the reservations that are still pending."""
    with store.database.write(account) as connection:
        return _drop(connection, file_ids, files.c.state == "pending")


def listed(connection: Connection, account: str, file_ids: Sequence[str]) -> list[StoredFile]:
    """The account's files of those ids, in order, each once. Raises `not_found`."""
    wanted = [checked("file", file_id) for file_id in dict.fromkeys(file_ids)]
    found: dict[str, StoredFile] = {}
    for batch in batches(wanted):
        query = _COLUMNS.where(files.c.account == account, files.c.state == "listed", files.c.id.in_(batch))
        found.update((row.id, StoredFile(**row._mapping)) for row in connection.execute(query))
    if missing := [file_id for file_id in wanted if file_id not in found]:
        raise not_found("file", missing[0])
    return [found[file_id] for file_id in wanted]


def get_files(store: Store, account: str, file_ids: Sequence[str]) -> list[StoredFile]:
    with store.database.read() as connection:
        return listed(connection, account, file_ids)


def gone(store: Store, file_ids: Sequence[str]) -> set[str]:
    """Those of the files that no run or tool can have any more."""
    missing = set(file_ids)
    with store.database.read() as connection:
        for batch in batches(file_ids):
            missing.difference_update(connection.scalars(select(files.c.id).where(files.c.id.in_(batch))))
    return missing


def list_files(store: Store, account: str, limit: int, cursor: str | None) -> list[StoredFile]:
    """Newest first, from after the id `cursor`."""
    query = _COLUMNS.where(files.c.account == account, files.c.state == "listed")
    if cursor:
        query = query.where(files.c.id < cursor)
    with store.database.read() as connection:
        rows = connection.execute(query.order_by(files.c.id.desc()).limit(limit))
        return [StoredFile(**row._mapping) for row in rows]


def held(connection: Connection, links: Table, *conditions: ColumnElement[bool]) -> list[StoredFile]:
    """The files of a tool or a run, in order. `links` is `tool_files` or `run_files`."""
    query = _COLUMNS.join(links, links.c.file == files.c.id).where(*conditions).order_by(links.c.position)
    return [StoredFile(**row._mapping) for row in connection.execute(query)]


def keep(connection: Connection, pinned: Sequence[StoredFile]) -> list[StoredFile]:
    """Files that came with a run outlive it once they are pinned."""
    for batch in batches([file.id for file in pinned if file.temporary]):
        connection.execute(files.update().where(files.c.id.in_(batch)).values(temporary=False))
    return [replace(file, temporary=False) for file in pinned]


def delete_file(store: Store, account: str, file_id: str) -> Freed:
    """Unlist and unpin a file."""
    with store.database.write(account) as connection:
        listed(connection, account, [file_id])
        pinning = select(tool_files.c.tool).where(tool_files.c.file == file_id)
        connection.execute(
            tools.update()
            .where(tools.c.id.in_(pinning))
            .values(revision=tools.c.revision + 1, updated_at=schema.now())
        )
        connection.execute(tool_files.delete().where(tool_files.c.file == file_id))
        connection.execute(files.update().where(files.c.id == file_id).values(state="deleted"))
        return release(connection, [file_id])


def release(connection: Connection, file_ids: Sequence[str]) -> Freed:
    """Drop those of the files that were only kept for a run, and that no run has."""
    kept_for_runs = (files.c.state == "deleted") | files.c.temporary
    return _drop(connection, file_ids, kept_for_runs & ~exists().where(run_files.c.file == files.c.id))


def discard_unused(connection: Connection, blobs: Sequence[str]) -> list[str]:
    """Mark as trash those of the blobs that no file has, and return them."""
    unused: list[str] = []
    for batch in batches(blobs):
        used: set[str] = set(connection.scalars(select(files.c.blob).where(files.c.blob.in_(batch))))
        if dropped := [blob for blob in batch if blob not in used]:
            connection.execute(texts.delete().where(texts.c.blob.in_(dropped)))
            insert_missing(connection, trash, [{"blob": blob} for blob in dropped])
            unused += dropped
    return unused


def check_count(count: int, store: Store) -> None:
    if count > (limit := store.settings.max_run_files):
        raise FileSearchError(
            "limit_exceeded", f"That makes {count:,} files; a run holds at most {limit:,} (max_run_files)."
        )


def _drop(connection: Connection, file_ids: Sequence[str], condition: ColumnElement[bool]) -> Freed:
    blobs: dict[str, str] = {}
    for batch in batches(file_ids):
        chosen = files.c.id.in_(batch) & condition
        rows = connection.execute(select(files.c.id, files.c.blob).where(chosen))
        blobs.update((row.id, row.blob) for row in rows)
        connection.execute(files.delete().where(chosen))
    return Freed(list(blobs), discard_unused(connection, sorted(set(blobs.values()))))


def _check_quota(connection: Connection, account: str, size: int, quota: int) -> None:
    used = int(connection.scalar(select(func.sum(files.c.size)).where(files.c.account == account)) or 0)
    if used + size > quota:
        raise FileSearchError(
            "quota_exceeded",
            f"This account stores {used:,} bytes, and {size:,} more would pass its quota of {quota:,} "
            "(quota_bytes). Delete files, and end the runs that still hold deleted ones.",
        )
