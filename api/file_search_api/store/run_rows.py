"""A run as it is stored: its row, its files in order, and what its first call fixed about each."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from sqlalchemy import Column, Connection, bindparam, select

from file_search import Filter
from file_search.inputs.metadata import Metadata, parse_filters
from file_search.runs.rules import Opening, run_expired
from file_search.settings import NodeSettings
from file_search_api.store import Store, files, lists, quota, schema
from file_search_api.store.files import StoredFile
from file_search_api.store.ids import checked
from file_search_api.store.schema import list_files, list_values, run_files, runs

ENDING = 0.0
"""The `expires_at` of a run whose files are being released. If that is cut short, a sweep finds it idle."""


@dataclass(frozen=True, kw_only=True)
class StoredRun:
    """Its files are its tool's, then those of its conversation's earlier turns, then its own."""

    key: str
    account: str
    id: str
    tool_id: str | None
    settings: NodeSettings
    filters: tuple[Filter, ...] = ()
    conversation: str | None = None
    conversation_expired: bool = False
    turn: int = 0
    shared_list: str | None = None
    """The list of its tool's files, if that had any."""
    pinned_count: int
    earlier_count: int = 0
    file_count: int
    fixed_count: int | None = None
    corpus_key: str | None = None
    namesakes: dict[str, list[int]] = field(default_factory=dict)
    ended: bool = False
    expires_at: float

    @property
    def is_live(self) -> bool:
        return not self.ended and schema.now() < self.expires_at

    @property
    def opening(self) -> Opening:
        has_files = self.file_count > self.pinned_count + self.earlier_count
        return Opening(has_files=has_files, conversation=self.conversation, filters=self.filters)

    def is_late(self, position: int) -> bool:
        return self.fixed_count is not None and position >= self.fixed_count


_RUN = select(*(runs.c[column.name] for column in fields(StoredRun))).where(
    runs.c.account == bindparam("account"), runs.c.id == bindparam("id")
)


def insert(connection: Connection, store: Store, run: StoredRun) -> None:
    columns = {
        "settings": run.settings.model_dump(mode="json"),
        "filters": [dict(one) for one in run.filters],
    }
    connection.execute(runs.insert().values(vars(run) | columns))
    quota.RUNS.charge(connection, store, run.account, quota.ROW_BYTES + quota.json_bytes(*columns.values()))


def find(connection: Connection, account: str, run_id: str) -> StoredRun | None:
    row = connection.execute(_RUN, {"account": account, "id": checked("run", run_id)}).mappings().first()
    if row is None:
        return None
    parsed = {"settings": NodeSettings(**row["settings"]), "filters": parse_filters(row["filters"])}
    values: dict[str, Any] = {**row, **parsed}
    return StoredRun(**values)


def refreshed(connection: Connection, run: StoredRun) -> StoredRun:
    """The run as it is now, and not a later one that took its id. Raises `run_expired`."""
    current = find(connection, run.account, run.id)
    if current is None or current.key != run.key or current.ended or current.expires_at == ENDING:
        raise run_expired(run.id)
    return current


def update(connection: Connection, run: StoredRun, **values: Any) -> None:
    connection.execute(runs.update().where(runs.c.key == run.key).values(values))


def files_of(connection: Connection, run: StoredRun, start: int = 0) -> list[StoredFile]:
    """Its files from position `start` on, with the metadata that it has fixed. Raises `run_expired`."""
    found = files.held(connection, list_files.c.list, run.shared_list or "", list_files.c.position >= start)
    wanted = run_files.c.position.between(start, run.file_count - 1)
    found += files.held(connection, run_files.c.run, run.key, wanted)
    if run.fixed_count is not None and start < run.fixed_count:
        metadata = fixed(connection, run, runs.c.metadata) or [{}] * run.fixed_count
        found[: run.fixed_count - start] = [
            file if file.metadata == its_own else replace(file, metadata=its_own)
            for file, its_own in zip(found, metadata[start:], strict=False)
        ]
    refreshed(connection, run)  # Last: if the run has not begun to end even now, all of the above was whole.
    return found


def current_metadata(connection: Connection, run: StoredRun) -> list[Metadata]:
    """That of each of its files, as it is now."""
    found: list[Metadata] = []
    for holder, key in ((list_files.c.list, run.shared_list), (run_files.c.run, run.key)):
        query = select(schema.files.c.metadata).join(holder.table).where(holder == key)
        found += connection.scalars(query.order_by(holder.table.c.position)).all()
    return found


def fix(connection: Connection, store: Store, run: StoredRun, column: Column[Any], values: list[Any]) -> None:
    """Record a value for each searched file. The quota notes it, but never refuses a call."""
    if run.shared_list:
        pinned, values = values[: run.pinned_count], values[run.pinned_count :]
        digest = lists.share_values(connection, store, run.account, run.shared_list, pinned)
        update(connection, run, **{f"shared_{column.name}": digest})
    update(connection, run, **{column.name: values})
    quota.RUNS.add(connection, store, run.account, quota.json_bytes(values))


def fixed(connection: Connection, run: StoredRun, column: Column[Any]) -> list[Any] | None:
    """The values that `fix` recorded, if it did and the run still has them."""
    its_values = (list_values.c.list == runs.c.shared_list) & (
        list_values.c.sha256 == runs.c[f"shared_{column.name}"]
    )
    query = select(list_values.c.value, column).select_from(runs.outerjoin(list_values, its_values))
    shared, own = connection.execute(query.where(runs.c.key == run.key)).first() or (None, None)
    return None if own is None else [*(shared or ()), *own]
