"""A run's life. It is all in the database, so any replica answers any run, and a restart changes nothing.

A run copies its tool's settings and file list when it opens. Its first call fixes how many of its files
are searched, then pins the text of each. An ended run leaves its row for a while, to say `run_expired`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from file_search.errors import FileSearchError
from file_search.run import run_expired
from file_search.settings import NodeSettings
from file_search_api.store import Store, files, schema, tools
from file_search_api.store.faults import StorageError
from file_search_api.store.files import Freed, StoredFile
from file_search_api.store.ids import checked, not_found
from file_search_api.store.schema import run_files, runs

_ENDED_REMEMBERED_SECONDS = 7 * 86_400


@dataclass(frozen=True, kw_only=True)
class StoredRun:
    key: str
    account: str
    id: str
    tool_id: str | None
    settings: NodeSettings
    pinned_count: int
    file_count: int
    fixed_count: int | None = None
    corpus_key: str | None = None
    ended: bool = False
    expires_at: float

    @property
    def is_live(self) -> bool:
        return not self.ended and schema.now() < self.expires_at

    def is_late(self, position: int) -> bool:
        return self.fixed_count is not None and position >= self.fixed_count


_RUN = select(*(runs.c[field.name] for field in fields(StoredRun))).where(
    runs.c.account == bindparam("account"), runs.c.id == bindparam("id")
)


def open_run(
    store: Store,
    account: str,
    run_id: str | None,
    tool_id: str | None = None,
    file_ids: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
) -> str:
    """Start a run, or add files to the live one of that id. Returns its id."""
    run_id = run_id or schema.new_id("run")
    with store.database.write(account) as connection:
        run = _find(connection, account, run_id)
        if run and run.is_live:
            other_settings = run.settings.model_copy(update=settings) != run.settings
            if other_settings or tool_id not in (None, run.tool_id):
                raise FileSearchError(
                    "conflict",
                    f"Run {run_id!r} was started with another tool or other settings, which it keeps. "
                    "Use another id, or end it first.",
                )
            _add(connection, store, run, _own(connection, run, file_ids))
            return run_id
        own = files.listed(connection, account, file_ids)
        if run and not own and run.file_count > run.pinned_count:
            raise run_expired(run_id)  # Its searches would miss the files that it had, in silence.
        base = tools.find(connection, account, tool_id).settings if tool_id is not None else NodeSettings()
        pinned = tools.pinned(connection, tool_id) if tool_id is not None else []
        former = _forget(connection, run.key) if run else []
        run = StoredRun(
            key=schema.new_id("run"),
            account=account,
            id=run_id,
            tool_id=tool_id,
            settings=base.model_copy(update=settings),
            pinned_count=len(pinned),
            file_count=0,
            expires_at=_expiry(store),
        )
        connection.execute(runs.insert().values({**vars(run), "settings": run.settings.model_dump()}))
        _add(connection, store, run, [*pinned, *own])
        files.release(connection, former)
    return run_id


def use_run(store: Store, account: str, run_id: str) -> StoredRun:
    """A live run, whose idle time starts again. Raises `not_found` or `run_expired`."""
    with store.database.read() as connection:
        run = _live(connection, account, run_id)
    if run.expires_at < schema.now() + store.settings.run_idle_seconds:
        # A store that takes no writes still answers, and the next call tries the renewal again.
        with suppress(StorageError), store.database.write(account) as connection:
            _update(connection, _same(connection, run), expires_at=_expiry(store))
    return run


def files_of(store: Store, run: StoredRun, start: int = 0) -> list[StoredFile]:
    """The run's files from position `start` on, as many as it had when it was looked up."""
    with store.database.read() as connection:
        found = _files(connection, run, start)
    if len(found) < run.file_count - start:
        raise run_expired(run.id)
    return found


def add_files(
    store: Store, run: StoredRun, file_ids: Sequence[str] = (), uploaded: Sequence[StoredFile] = ()
) -> tuple[StoredRun, list[str]]:
    """Attach listed files, or list and attach uploaded ones. Returns the id that each has in the run.

    An upload with the name and bytes of a file that the run has is that file, so a retry is harmless.
    Its own reservation stays pending, for the caller to abandon.
    """
    with store.database.write(run.account) as connection:
        run = _same(connection, run)
        known = {(file.name, file.sha256): file.id for file in _files(connection, run)}
        ids = [known.setdefault((file.name, file.sha256), file.id) for file in uploaded]
        new = [file for file, kept in zip(uploaded, ids, strict=True) if file.id == kept]
        files.publish(connection, new)
        run = _add(connection, store, run, [*_own(connection, run, file_ids), *new])
    return run, [*file_ids, *ids]


def fix_files(store: Store, run: StoredRun) -> StoredRun:
    """Close the list of files to search, unless another call has."""
    with store.database.write(run.account) as connection:
        _update(connection, run, fixed_count=func.coalesce(runs.c.fixed_count, runs.c.file_count))
        return _same(connection, run)


def pin_texts(store: Store, run: StoredRun, corpus_key: str, texts: list[Any]) -> StoredRun:
    """Record which text of each file the run searches. Of two calls that race, the first wins."""
    with store.database.write(run.account) as connection:
        run = _same(connection, run)
        if run.corpus_key is None:
            _update(connection, run, corpus_key=corpus_key, texts=texts, expires_at=_expiry(store))
            run = replace(run, corpus_key=corpus_key)
    return run


def pinned_texts(store: Store, run: StoredRun) -> list[Any]:
    with store.database.read() as connection:
        texts: list[Any] | None = connection.scalar(select(runs.c.texts).where(runs.c.key == run.key))
    if texts is None:
        raise run_expired(run.id)
    return texts


def end_run(store: Store, account: str, run_id: str, *, only_if_idle: bool = False) -> Freed:
    """End a run, which may have ended already."""
    with store.database.write(account) as connection:
        run = _find(connection, account, run_id)
        if run is None and not only_if_idle:
            raise not_found("run", run_id)
        if run is None or run.ended or (only_if_idle and run.is_live):
            return Freed()
        _update(connection, run, ended=True, texts=None, expires_at=schema.now() + _ENDED_REMEMBERED_SECONDS)
        return files.release(connection, _detach(connection, run.key))


def _find(connection: Connection, account: str, run_id: str) -> StoredRun | None:
    row = connection.execute(_RUN, {"account": account, "id": checked("run", run_id)}).first()
    if row is None:
        return None
    values = row._asdict()
    return StoredRun(settings=NodeSettings(**values.pop("settings")), **values)


def _live(connection: Connection, account: str, run_id: str) -> StoredRun:
    if (run := _find(connection, account, run_id)) is None:
        raise not_found("run", run_id)
    if not run.is_live:
        raise run_expired(run_id)
    return run


def _same(connection: Connection, run: StoredRun) -> StoredRun:
    """The run as it is now, and not a later one that took its id."""
    current = _find(connection, run.account, run.id)
    if current is None or current.ended or current.key != run.key:
        raise run_expired(run.id)
    return current


def _files(connection: Connection, run: StoredRun, start: int = 0) -> list[StoredFile]:
    wanted = run_files.c.position.between(start, run.file_count - 1)
    return files.held(connection, run_files, run_files.c.run == run.key, wanted)


def _file_ids(connection: Connection, key: str) -> list[str]:
    return list(connection.scalars(select(run_files.c.file).where(run_files.c.run == key)))


def _own(connection: Connection, run: StoredRun, file_ids: Sequence[str]) -> list[StoredFile]:
    """The files that the run lacks. A retry may name one that it has, and that was deleted since."""
    known = set(_file_ids(connection, run.key)) if file_ids else set()
    return files.listed(connection, run.account, [file_id for file_id in file_ids if file_id not in known])


def _add(connection: Connection, store: Store, run: StoredRun, added: Sequence[StoredFile]) -> StoredRun:
    links = [
        {"run": run.key, "position": position, "file": file_id}
        for position, file_id in enumerate(dict.fromkeys(file.id for file in added), run.file_count)
    ]
    run = replace(run, file_count=run.file_count + len(links))
    if links:
        files.check_count(run.file_count, store)
        connection.execute(run_files.insert(), links)
    _update(connection, run, file_count=run.file_count, expires_at=_expiry(store))
    return run


def _detach(connection: Connection, key: str) -> list[str]:
    file_ids = _file_ids(connection, key)
    connection.execute(run_files.delete().where(run_files.c.run == key))
    return file_ids


def _forget(connection: Connection, key: str) -> list[str]:
    file_ids = _detach(connection, key)
    connection.execute(runs.delete().where(runs.c.key == key))
    return file_ids


def _update(connection: Connection, run: StoredRun, **values: Any) -> None:
    connection.execute(runs.update().where(runs.c.key == run.key).values(values))


def _expiry(store: Store) -> float:
    # A tenth is added, so that a busy run is renewed a few times an hour and most calls write nothing.
    return schema.now() + 1.1 * store.settings.run_idle_seconds
