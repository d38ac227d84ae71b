"""Files: reserved, then listed, then deleted, and freed once nothing holds them.

A temporary file goes with the last run or conversation that has it. A draft is a temporary file that also
stays until its `expires_at`. Pinning makes either an ordinary file, for good.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, exists, select

from file_search import FileSearchError
from file_search.inputs.metadata import Metadata
from file_search.runs.rules import file_identity, new_files
from file_search_api.store import Session, Store, freeing, quota, schema
from file_search_api.store.database import batches
from file_search_api.store.faults import limit_exceeded
from file_search_api.store.freeing import Freed
from file_search_api.store.ids import is_id, not_found
from file_search_api.store.schema import conversations, files, list_files, tool_files, tools


@dataclass(frozen=True, kw_only=True)
class Upload:
    name: str
    size: int
    sha256: str
    metadata: Metadata = field(default_factory=dict)
    encoding: str | None = None
    origin: str | None = None
    """The uploader's label, by which a program finds its own files again, even after a crash."""

    def identity(self) -> str:
        return file_identity(self.name, self.sha256, self.metadata, self.encoding)


@dataclass(frozen=True, kw_only=True)
class StoredFile(Upload):
    id: str
    blob: str
    temporary: bool
    created_at: float
    expires_at: float | None = None
    summary: dict[str, Any] | None = None
    """What was read at upload, or since then under the default cuts."""


_COLUMNS = select(*(files.c[column.name] for column in fields(StoredFile)))
_WITHOUT_SUMMARY = select(*(column for column in _COLUMNS.selected_columns if column.name != "summary"))
_OF_A_CONVERSATION = exists().where(conversations.c.list == list_files.c.list).correlate(list_files)
IN_A_CONVERSATION = exists().where(list_files.c.file == files.c.id, _OF_A_CONVERSATION)


def reserve(session: Session, uploads: Sequence[Upload], *, temporary: bool, draft: bool) -> list[StoredFile]:
    """Rows that nobody sees yet. They take their share of the quota, and keep their blobs from removal."""
    quota.check_file_sizes(session, sum(upload.size for upload in uploads))
    blobs = {upload.sha256: f"{upload.sha256}-{secrets.token_hex(6)}" for upload in uploads}
    known = select(files.c.sha256, files.c.blob).where(files.c.account == session.account)
    for batch in batches(list(blobs)):
        blobs.update(
            (row.sha256, row.blob) for row in session.execute(known.where(files.c.sha256.in_(batch)))
        )
    reserved = [
        StoredFile(
            **{column.name: getattr(upload, column.name) for column in fields(Upload)},
            id=schema.new_id("file"),
            blob=blobs[upload.sha256],
            temporary=temporary,
            created_at=schema.now(),
            expires_at=schema.now() + session.settings.draft_idle_seconds if draft else None,
        )
        for upload in uploads
    ]
    session.execute(files.insert().values(account=session.account, state="pending"), [*map(vars, reserved)])
    size = sum(file.size + quota.BLOCK_BYTES + quota.json_bytes(file.metadata) for file in reserved)
    quota.STORED.charge(session, size)
    return reserved


def publish(session: Session, reserved: Sequence[StoredFile]) -> None:
    """List files whose bytes are stored, with their summaries."""
    for file in reserved:
        pending = files.update().where(files.c.id == file.id, files.c.state == "pending")
        if not session.execute(pending.values(state="listed", summary=file.summary)).rowcount:
            raise FileSearchError(
                "request_timeout", "The upload took longer than upload_timeout_seconds. Send it again."
            )
    quota.STORED.charge(session, quota.json_bytes(*(file.summary for file in reserved)))


def abandon(store: Store, account: str, file_ids: Sequence[str]) -> Freed:
    """Drop the reservations that are still pending."""
    step = partial(freeing.drop, condition=files.c.state == "pending")
    return freeing.in_steps(store, account, file_ids, step)


def find(
    session: Session, file_ids: Iterable[str], *conditions: ColumnElement[bool]
) -> dict[str, StoredFile]:
    """Those of the files that the account has, by id."""
    query = _COLUMNS.where(files.c.account == session.account, files.c.state == "listed", *conditions)
    return {
        file.id: file
        for batch in batches(list(filter(is_id, file_ids)))
        for file in _read(session, query.where(files.c.id.in_(batch)))
    }


def listed(session: Session, file_ids: Sequence[str]) -> list[StoredFile]:
    """The account's files of those ids, in order, each once. Raises `not_found`."""
    wanted = dict.fromkeys(file_ids)
    found = find(session, wanted)
    if missing := [file_id for file_id in wanted if file_id not in found]:
        raise not_found("file", *missing)
    return [found[file_id] for file_id in wanted]


def gone(store: Store, file_ids: Sequence[str]) -> set[str]:
    """Those of the files that no run or tool can have any more."""
    missing = set(file_ids)
    with store.database.read() as connection:
        for batch in batches(file_ids):
            missing.difference_update(connection.scalars(select(files.c.id).where(files.c.id.in_(batch))))
    return missing


def page(session: Session, /, limit: int, cursor: str, **equal: object) -> list[StoredFile]:
    """Newest first, from after the id `cursor`. Columns must have the `equal` values that are not None."""
    query = _COLUMNS.where(files.c.account == session.account, files.c.state == "listed")
    query = query.filter_by(**{name: value for name, value in equal.items() if value is not None})
    if cursor:
        query = query.where(files.c.id < cursor)
    return _read(session, query.order_by(files.c.id.desc()).limit(limit))


def held(session: Session, holder: Column[str], key: str | None, start: int = 0) -> list[StoredFile]:
    """The files of a tool, a run or a list, from position `start`. `holder` is its column among the links.

    They come without their summaries, since a tool or a run reads them under its own cuts.
    """
    links = holder.table
    query = _WITHOUT_SUMMARY.join(links).where(holder == key, links.c.position >= start)
    return _read(session, query.order_by(links.c.position)) if key else []


def link(
    session: Session, holder: Column[str], key: str, added: Sequence[StoredFile], start: int = 0
) -> None:
    """Give files to a tool, a run or a list, from position `start` on."""
    if rows := [{holder.name: key, "position": at, "file": file.id} for at, file in enumerate(added, start)]:
        session.execute(holder.table.insert(), rows)


def lacking(known: Iterable[StoredFile], offered: Iterable[StoredFile]) -> list[StoredFile]:
    """The offered files that are not the same as a known one, or as each other."""
    known = list(known)
    ids = {file.id for file in known}  # A file whose metadata has changed since is still that file.
    return new_files(known, (file for file in offered if file.id not in ids), Upload.identity)


def check_count(count: int, limit: int) -> None:
    if count > limit:
        message = f"That makes {count:,} files; a run holds at most {limit:,} (max_run_files)."
        raise limit_exceeded(message, "max_run_files", limit)


def change_metadata(
    session: Session, file_ids: Sequence[str], change: Callable[[Metadata], Metadata]
) -> list[StoredFile]:
    """All the files or none. Tools see it at once, and runs unless they have started."""
    before = listed(session, file_ids)
    after = [replace(file, metadata=change(file.metadata)) for file in before]
    for file in after:
        session.execute(files.update().where(files.c.id == file.id).values(metadata=file.metadata))
    for batch in batches(file_ids):
        _revise_tools(session, batch)
    old, new = (quota.json_bytes(*(file.metadata for file in state)) for state in (before, after))
    quota.STORED.charge(session, new - old)
    return after


def keep(session: Session, file_ids: Sequence[str], *, permanently: bool) -> list[str]:
    """Start the idle time of temporary files again, or end it. Returns the ids that the account lacks."""
    found = find(session, file_ids)
    expiry = None if permanently else schema.now() + session.settings.draft_idle_seconds
    kept = files.update().values(temporary=not permanently, expires_at=expiry)
    for batch in batches([file.id for file in found.values() if file.temporary]):
        session.execute(kept.where(files.c.id.in_(batch)))
    return [file_id for file_id in dict.fromkeys(file_ids) if file_id not in found]


def delete_files(
    store: Store,
    account: str,
    file_ids: Sequence[str],
    *,
    only_temporary: bool = False,
    only_pinned_by: Sequence[str] | None = None,
) -> tuple[dict[str, str], Freed]:
    """Unlist files, and take them from tools and conversations. Says of each that it is `deleted` or `kept`.

    `only_temporary` spares those that were pinned, or that a conversation has, up to that very moment.
    `only_pinned_by` spares those that any other tool pins.
    """
    conditions = [files.c.temporary, ~IN_A_CONVERSATION] if only_temporary else []
    if only_pinned_by is not None:
        other_tool = tool_files.c.tool.not_in(list(filter(is_id, only_pinned_by)))
        conditions.append(~exists().where(tool_files.c.file == files.c.id, other_tool))
    outcomes: dict[str, str] = {}

    def step(session: Session, batch: Sequence[str]) -> Freed:
        chosen = list(find(session, batch, *conditions))
        outcomes.update(dict.fromkeys(find(session, batch), "kept") | dict.fromkeys(chosen, "deleted"))
        _revise_tools(session, chosen)
        session.execute(tool_files.delete().where(tool_files.c.file.in_(chosen)))
        session.execute(list_files.delete().where(list_files.c.file.in_(chosen), _OF_A_CONVERSATION))
        session.execute(files.update().where(files.c.id.in_(chosen)).values(state="deleted"))
        return freeing.release(session, chosen)

    return outcomes, freeing.in_steps(store, account, file_ids, step)


def _read(session: Session, query: Select[Any]) -> list[StoredFile]:
    rows = session.execute(query)
    names = list(rows.keys())
    return [StoredFile(**dict(zip(names, row, strict=True))) for row in rows.all()]


def _revise_tools(session: Session, file_ids: Sequence[str]) -> None:
    pinning = select(tool_files.c.tool).where(tool_files.c.file.in_(file_ids))
    revised = {"revision": tools.c.revision + 1, "updated_at": schema.now()}
    session.execute(tools.update().where(tools.c.id.in_(pinning)).values(revised))
