"""A run's life. It is all in the database, so any replica answers any run, and a restart changes nothing.

A run takes its tool's settings and files, and its conversation's files, when it opens. Its first call fixes
how many of its files are searched, then the text and metadata of each. An ended run leaves its row for a
while, to say `run_expired`. The rules themselves are the engine's.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select

from file_search import FileSearchError
from file_search.inputs.metadata import check_filters
from file_search.runs.rules import Opening, check_joining, check_reopening, run_expired
from file_search.settings import NodeSettings
from file_search_api.store import (
    Session,
    Store,
    conversations,
    files,
    freeing,
    lists,
    quota,
    run_rows,
    schema,
    tools,
)
from file_search_api.store.faults import StorageError
from file_search_api.store.files import StoredFile, gone
from file_search_api.store.freeing import Freed
from file_search_api.store.ids import not_found
from file_search_api.store.run_rows import RunFile, StoredRun
from file_search_api.store.schema import run_files, runs

_ENDED_REMEMBERED_SECONDS = 7 * 86_400


@dataclass(frozen=True, kw_only=True)
class Wanted(Opening):
    """A run as a request describes it."""

    id: str
    tool_id: str | None
    settings: Mapping[str, Any]
    """Those that override its tool's."""


def open_run(session: Session, wanted: Wanted, file_ids: Sequence[str]) -> None:
    """Start a run, or add files to the live one of that id."""
    run, former = run_rows.find(session, wanted.id), []
    if run and run.is_live:
        check_joining(run.id, run.opening, wanted)
        _check_same_tool(run, wanted)
    else:
        if run:
            check_reopening(run.id, run.opening, wanted)
            former = _forget(session, run)
        run = _create(session, wanted)
    run, _ = add_files(session, run, file_ids)
    if wanted.filters and run.file_count and run.fixed_count is None:
        metadata = (one.file.metadata for one in run_rows.files_of(session, run))
        check_filters(wanted.filters, metadata, run.settings.metadata_keys)
    freeing.release(session, former)


def use_run(store: Store, account: str, run_id: str) -> StoredRun:
    """A live run, whose idle time starts again. Raises `not_found` or `run_expired`."""
    with store.read(account) as session:
        run = run_rows.find(session, run_id)
    if run is None:
        raise not_found("run", run_id)
    if not run.is_live:
        raise run_expired(run_id)
    if run.expires_at < schema.now() + store.settings.run_idle_seconds:
        # A store that takes no writes still answers, and the next call tries the renewal again.
        with suppress(StorageError), store.write(account) as session:
            add_files(session, run)
    return run


def add_files(
    session: Session, run: StoredRun, file_ids: Sequence[str] = (), uploaded: Sequence[StoredFile] = ()
) -> tuple[StoredRun, list[str]]:
    """Give a run and its conversation listed files or uploaded ones, and start their idle time again.

    Returns the id that each has in the run. One that is the same as a file of the run is that file, so a
    retry is harmless. If it was uploaded, its own reservation stays pending, for the caller to abandon.
    """
    run = run_rows.refreshed(session, run)
    known = [one.file for one in run_rows.files_of(session, run)] if file_ids or uploaded else []
    # A retry may name a file that the run has, and that was deleted since.
    by_id = {file.id: file for file in known}
    offered = [*files.listed(session, [one for one in file_ids if one not in by_id]), *uploaded]
    added = files.lacking(known, offered)
    same = {file.identity(): file for file in (*reversed(known), *added)}
    by_id |= {file.id: same[file.identity()] for file in offered}
    files.publish(session, [file for file in uploaded if by_id[file.id] is file])
    run = _link(session, run, added)
    brought = [by_id[file_id].id for file_id in (*file_ids, *(file.id for file in uploaded))]
    if run.conversation is not None:
        # Pinned ones too: a later turn may have another tool.
        listed = files.find(session, brought)
        # The run may know a file only as a copy that was deleted since. Later turns get the new copy.
        copies = files.lacking([], [file for file in offered if by_id[file.id].id not in listed])
        files.publish(session, [file for file in copies if file in uploaded])
        kept = [*(listed[file_id] for file_id in brought if file_id in listed), *copies]
        conversation = conversations.continue_turn(session, run.conversation, run.turn, kept)
        if conversation and run.fixed_count is None:
            run_rows.update(session, run, conversation_expired=conversation.expired)
        freeing.release(session, [file.id for file in copies])  # Those that it did not take.
    run_rows.update(session, run, expires_at=_expiry(session))
    return run, brought


def close_list(session: Session, run: StoredRun) -> StoredRun:
    """From now on, a file that is added is late."""
    run = run_rows.refreshed(session, run)
    if run.fixed_count is None:
        run_rows.update(session, run, fixed_count=run.file_count)
        return replace(run, fixed_count=run.file_count)
    return run


def fix_files(session: Session, run: StoredRun, corpus_key: str, searched: Sequence[RunFile]) -> StoredRun:
    """Record exactly what the run searches. Of two calls that race, the first wins."""
    run = run_rows.refreshed(session, run)
    if run.corpus_key is None:
        run_rows.fix(session, run, searched)
        run_rows.update(session, run, corpus_key=corpus_key, expires_at=_expiry(session))
        return replace(run, corpus_key=corpus_key)
    return run


def end_run(store: Store, account: str, run_id: str, *, only_if_idle: bool = False) -> Freed:
    """End a run, which may have ended already. No step needs more room than a full disk has left."""
    with store.write(account) as session:
        run = run_rows.find(session, run_id)
        if run is None and not only_if_idle:
            raise not_found("run", run_id)
        if run is None or run.ended or (only_if_idle and run.is_live):
            return Freed()
        run_rows.update(session, run, expires_at=run_rows.ENDING, fixed=None, shared_fixed=None)
        own = _own_ids(session, run)
    blobs = freeing.unlink(store, account, run_files.c.run, run.key).blobs
    freed = Freed(list(gone(store, own)), blobs)  # A sweep may have freed some meanwhile.
    with store.write(account) as session:
        forgotten_at = schema.now() + _ENDED_REMEMBERED_SECONDS
        run_rows.update(session, run, ended=True, expires_at=forgotten_at, shared_list=None)
    return freed + lists.drop_if_unused(store, account, run.shared_list)


def _check_same_tool(run: StoredRun, wanted: Wanted) -> None:
    other_settings = run.settings.model_copy(update=wanted.settings) != run.settings
    if other_settings or wanted.tool_id not in (None, run.tool_id):
        message = (
            f"Run {run.id!r} was started with another tool or other settings, which it keeps. "
            "Use another id, or end it first."
        )
        raise FileSearchError("conflict", message)


def _create(session: Session, wanted: Wanted) -> StoredRun:
    base, pinned = NodeSettings(), []
    if wanted.tool_id is not None:
        tool, pins = tools.with_files(session, wanted.tool_id)
        base, pinned = tool.settings, files.lacking([], pins)
    turn, earlier = 0, []
    if wanted.conversation is not None:
        conversation, its_files = conversations.begin_turn(session, wanted.conversation)
        turn, earlier = conversation.turn, files.lacking(pinned, its_files)
    run = StoredRun(
        key=schema.new_id("run"),
        account=session.account,
        id=wanted.id,
        tool_id=wanted.tool_id,
        settings=base.model_copy(update=wanted.settings),
        filters=tuple(wanted.filters),
        conversation=wanted.conversation,
        turn=turn,
        shared_list=lists.share(session, pinned) if pinned else None,
        pinned_count=len(pinned),
        earlier_count=len(earlier),
        file_count=len(pinned),
        expires_at=_expiry(session),
    )
    run_rows.insert(session, run)
    return _link(session, run, earlier)


def _link(session: Session, run: StoredRun, added: Sequence[StoredFile]) -> StoredRun:
    if not added:
        return run
    files.check_count(count := run.file_count + len(added), session.settings.max_run_files)
    files.link(session, run_files.c.run, run.key, added, run.file_count)
    quota.RUNS.charge(session, len(added) * quota.LINK_BYTES)
    run_rows.update(session, run, file_count=count)
    return replace(run, file_count=count)


def _forget(session: Session, run: StoredRun) -> list[str]:
    """Make way for a run of the same id. Returns the files that it still had."""
    file_ids = _own_ids(session, run)
    session.execute(run_files.delete().where(run_files.c.run == run.key))
    session.execute(runs.delete().where(runs.c.key == run.key))
    return file_ids


def _own_ids(session: Session, run: StoredRun) -> list[str]:
    return list(session.scalars(select(run_files.c.file).where(run_files.c.run == run.key)))


def _expiry(session: Session) -> float:
    # A tenth is added, so that a busy run is renewed a few times an hour and most calls write nothing.
    return schema.now() + 1.1 * session.settings.run_idle_seconds
