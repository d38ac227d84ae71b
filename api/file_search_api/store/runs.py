"""A run's life. It is all in the database, so any replica answers any run, and a restart changes nothing.

A run takes its tool's settings and files, and its conversation's files, when it opens. Its first call fixes
how many of its files are searched, their metadata, then the text of each. An ended run leaves its row for a
while, to say `run_expired`. The rules themselves are the engine's.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from file_search import FileSearchError, Filter
from file_search.inputs.metadata import check_filters
from file_search.runs.rules import Opening, Turns, check_joining, check_reopening, run_expired
from file_search.settings import NodeSettings
from file_search_api.store import Store, conversations, files, freeing, lists, quota, run_rows, schema, tools
from file_search_api.store.faults import StorageError
from file_search_api.store.files import StoredFile, gone
from file_search_api.store.freeing import Freed
from file_search_api.store.ids import not_found
from file_search_api.store.run_rows import StoredRun as StoredRun
from file_search_api.store.schema import run_files, runs

_ENDED_REMEMBERED_SECONDS = 7 * 86_400
_OF_NO_FURTHER_USE: dict[str, Any] = {
    "namesakes": {},
    "shared_list": None,
    "shared_texts": None,
    "shared_metadata": None,
}


def open_run(
    store: Store,
    account: str,
    run_id: str | None,
    tool_id: str | None = None,
    file_ids: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    *,
    conversation: str | None = None,
    filters: Sequence[Filter] = (),
) -> str:
    """Start a run, or add files to the live one of that id. Returns its id."""
    run_id = run_id or schema.new_id("run")
    given = Opening(has_files=bool(file_ids), conversation=conversation, filters=filters)
    with store.database.write(account) as connection:
        run, former = run_rows.find(connection, account, run_id), []
        if run and run.is_live:
            check_joining(run_id, run.opening, given)
            _check_same_tool(run, tool_id, settings)
        else:
            if run:
                check_reopening(run_id, run.opening, given)
                former = _forget(connection, run)
            run = _create(connection, store, account, run_id, tool_id, settings, given)
        run, _ = _bring(connection, store, run, file_ids)
        if filters and run.file_count and run.fixed_count is None:
            check_filters(filters, run_rows.current_metadata(connection, run), run.settings.metadata_keys)
        freeing.release(connection, former)
    return run_id


def use_run(store: Store, account: str, run_id: str) -> StoredRun:
    """A live run, whose idle time starts again. Raises `not_found` or `run_expired`."""
    with store.database.read() as connection:
        run = run_rows.find(connection, account, run_id)
    if run is None:
        raise not_found("run", run_id)
    if not run.is_live:
        raise run_expired(run_id)
    if run.expires_at < schema.now() + store.settings.run_idle_seconds:
        # A store that takes no writes still answers, and the next call tries the renewal again.
        with suppress(StorageError), store.database.write(account) as connection:
            _bring(connection, store, run_rows.refreshed(connection, run))
    return run


def files_of(store: Store, run: StoredRun, start: int = 0) -> list[StoredFile]:
    """The run's files from position `start` on, as many as it had when it was looked up."""
    with store.database.read() as connection:
        return run_rows.files_of(connection, run, start)


def turns_of(store: Store, run: StoredRun) -> dict[str, Turns]:
    """By id, the turns of the files that share a name: as its first call fixed them, or would."""
    namesakes = run.namesakes
    if run.fixed_count is None:
        with store.database.read() as connection:
            namesakes = conversations.namesakes(connection, run)
    return {file_id: Turns(*turns) for file_id, turns in namesakes.items()}


def add_files(
    store: Store, run: StoredRun, file_ids: Sequence[str] = (), uploaded: Sequence[StoredFile] = ()
) -> tuple[StoredRun, list[str]]:
    """Attach listed files, or list and attach uploaded ones. Returns the id that each has in the run.

    One that is the same as a file of the run is that file, so a retry is harmless. If it was uploaded, its
    own reservation stays pending, for the caller to abandon.
    """
    with store.database.write(run.account) as connection:
        return _bring(connection, store, run_rows.refreshed(connection, run), file_ids, uploaded)


def fix_files(store: Store, run: StoredRun) -> StoredRun:
    """Close the list of files to search, with their metadata, unless another call has."""
    with store.database.write(run.account) as connection:
        run = run_rows.refreshed(connection, run)
        if run.fixed_count is None:
            if any(metadata := run_rows.current_metadata(connection, run)):
                run_rows.fix(connection, store, run, runs.c.metadata, metadata)
            namesakes = conversations.namesakes(connection, run)
            run_rows.update(connection, run, fixed_count=run.file_count, namesakes=namesakes)
            run = replace(run, fixed_count=run.file_count, namesakes=namesakes)
    return run


def pin_texts(store: Store, run: StoredRun, corpus_key: str, texts: list[Any]) -> StoredRun:
    """Record which text of each file the run searches. Of two calls that race, the first wins."""
    with store.database.write(run.account) as connection:
        run = run_rows.refreshed(connection, run)
        if run.corpus_key is None:
            run_rows.fix(connection, store, run, runs.c.texts, texts)
            run_rows.update(connection, run, corpus_key=corpus_key, expires_at=_expiry(store))
            run = replace(run, corpus_key=corpus_key)
    return run


def pinned_texts(store: Store, run: StoredRun) -> list[Any]:
    with store.database.read() as connection:
        texts = run_rows.fixed(connection, run, runs.c.texts)
    if texts is None:
        raise run_expired(run.id)
    return texts


def end_run(store: Store, account: str, run_id: str, *, only_if_idle: bool = False) -> Freed:
    """End a run, which may have ended already. No step needs more room than a full disk has left."""
    with store.database.write(account) as connection:
        run = run_rows.find(connection, account, run_id)
        if run is None and not only_if_idle:
            raise not_found("run", run_id)
        if run is None or run.ended or (only_if_idle and run.is_live):
            return Freed()
        run_rows.update(connection, run, expires_at=run_rows.ENDING, texts=None, metadata=None)
        own = connection.scalars(select(run_files.c.file).where(run_files.c.run == run.key)).all()
    blobs = freeing.unlink(store, account, run_files.c.run, run.key).blobs
    freed = Freed(list(gone(store, own)), blobs)  # A sweep may have freed some meanwhile.
    with store.database.write(account) as connection:
        forgotten_at = schema.now() + _ENDED_REMEMBERED_SECONDS
        run_rows.update(connection, run, ended=True, expires_at=forgotten_at, **_OF_NO_FURTHER_USE)
    return freed + lists.drop_if_unused(store, account, run.shared_list)


def _check_same_tool(run: StoredRun, tool_id: str | None, settings: Mapping[str, Any] | None) -> None:
    if tool_id not in (None, run.tool_id) or run.settings.model_copy(update=settings) != run.settings:
        message = (
            f"Run {run.id!r} was started with another tool or other settings, which it keeps. "
            "Use another id, or end it first."
        )
        raise FileSearchError("conflict", message)


def _create(
    connection: Connection,
    store: Store,
    account: str,
    run_id: str,
    tool_id: str | None,
    settings: Mapping[str, Any] | None,
    given: Opening,
) -> StoredRun:
    base, pinned = NodeSettings(), []
    if tool_id is not None:
        base = tools.find(connection, account, tool_id).settings
        pinned = files.lacking([], tools.pinned(connection, tool_id))
    has_expired, turn, earlier = False, 0, []
    if given.conversation is not None:
        conversation, its_files = conversations.begin_turn(connection, store, account, given.conversation)
        has_expired, turn, earlier = conversation.expired, conversation.turn, files.lacking(pinned, its_files)
    run = StoredRun(
        key=schema.new_id("run"),
        account=account,
        id=run_id,
        tool_id=tool_id,
        settings=base.model_copy(update=settings),
        filters=tuple(given.filters),
        conversation=given.conversation,
        conversation_expired=has_expired,
        turn=turn,
        shared_list=lists.share(connection, store, account, pinned) if pinned else None,
        pinned_count=len(pinned),
        earlier_count=len(earlier),
        file_count=len(pinned),
        expires_at=_expiry(store),
    )
    run_rows.insert(connection, store, run)
    return _link(connection, store, run, earlier)


def _bring(
    connection: Connection,
    store: Store,
    run: StoredRun,
    file_ids: Sequence[str] = (),
    uploaded: Sequence[StoredFile] = (),
) -> tuple[StoredRun, list[str]]:
    """Give a run and its conversation those files, if any, and start their idle time again."""
    known = run_rows.files_of(connection, run) if file_ids or uploaded else []
    # A retry may name a file that the run has, and that was deleted since.
    by_id = {file.id: file for file in known}
    attached = files.listed(connection, run.account, [one for one in file_ids if one not in by_id])
    offered = [*attached, *uploaded]
    added = files.lacking(known, offered)
    same = {file.identity(): file for file in (*reversed(known), *added)}
    by_id |= {file.id: same[file.identity()] for file in offered}
    if uploaded:
        files.publish(connection, store, run.account, [file for file in uploaded if by_id[file.id] is file])
    run = _link(connection, store, run, added)
    brought = [by_id[file_id].id for file_id in (*file_ids, *(file.id for file in uploaded))]
    if run.conversation is not None:
        # Pinned ones too: a later turn may have another tool.
        listed = files.find(connection, run.account, brought)
        # The run may know a file only as a copy that was deleted since. Later turns get the new copy.
        copies = files.lacking([], [file for file in offered if by_id[file.id].id not in listed])
        files.publish(connection, store, run.account, [file for file in copies if file in uploaded])
        kept = [*(listed[file_id] for file_id in brought if file_id in listed), *copies]
        conversation = conversations.continue_turn(connection, store, run, kept)
        if conversation and run.fixed_count is None:
            run = replace(run, conversation_expired=conversation.expired)
        freeing.release(connection, [file.id for file in copies])  # Those that it did not take.
    run_rows.update(
        connection,
        run,
        file_count=run.file_count,
        conversation_expired=run.conversation_expired,
        expires_at=_expiry(store),
    )
    return run, brought


def _link(connection: Connection, store: Store, run: StoredRun, added: Sequence[StoredFile]) -> StoredRun:
    if not added:
        return run
    files.check_count(run.file_count + len(added), store)
    files.link(connection, run_files.c.run, run.key, added, run.file_count)
    quota.RUNS.charge(connection, store, run.account, len(added) * quota.LINK_BYTES)
    return replace(run, file_count=run.file_count + len(added))


def _forget(connection: Connection, run: StoredRun) -> list[str]:
    """Make way for a run of the same id. Returns the files that it still had."""
    file_ids = list(connection.scalars(select(run_files.c.file).where(run_files.c.run == run.key)))
    connection.execute(run_files.delete().where(run_files.c.run == run.key))
    connection.execute(runs.delete().where(runs.c.key == run.key))
    return file_ids


def _expiry(store: Store) -> float:
    # A tenth is added, so that a busy run is renewed a few times an hour and most calls write nothing.
    return schema.now() + 1.1 * store.settings.run_idle_seconds
