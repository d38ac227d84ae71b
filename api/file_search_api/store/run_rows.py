"""A run as it is stored: its row, its files in order, and what its first call fixed about each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from file_search import Filter
from file_search.inputs.metadata import parse_filters
from file_search.runs.rules import Opening, Origin, Turns, run_expired
from file_search.settings import NodeSettings
from file_search_api.store import Session, conversations, files, lists, quota, schema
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
    ended: bool = False
    expires_at: float

    @property
    def is_live(self) -> bool:
        return not self.ended and schema.now() < self.expires_at

    @property
    def opening(self) -> Opening:
        has_files = self.file_count > self.pinned_count + self.earlier_count
        return Opening(has_files=has_files, conversation=self.conversation, filters=self.filters)

    def origin(self, position: int) -> Origin:
        if self.fixed_count is not None and position >= self.fixed_count:
            return "late"
        if position < self.pinned_count:
            return "pinned"
        return "earlier" if position < self.pinned_count + self.earlier_count else "own"


class RunFile(NamedTuple):
    """A file in the list that a run or a tool searches."""

    file: StoredFile
    origin: Origin = "pinned"
    turns: Turns | None = None
    """For a file of a conversation that shares its name with another."""
    text_sha256: str = ""
    """Empty until a first call has chosen its text, and for a file outside the filters."""
    memory_bytes: int = 0

    def fixed(self) -> list[Any]:
        """What a run's first call records about it."""
        return [self.text_sha256, self.memory_bytes, self.file.metadata, self.turns]


_RUN = select(*(runs.c[column.name] for column in fields(StoredRun))).where(
    runs.c.account == bindparam("account"), runs.c.id == bindparam("id")
)
_ITS_VALUES = (list_values.c.list == runs.c.shared_list) & (list_values.c.sha256 == runs.c.shared_fixed)
_FIXED = select(list_values.c.value, runs.c.fixed).select_from(runs.outerjoin(list_values, _ITS_VALUES))


def insert(session: Session, run: StoredRun) -> None:
    as_json = {"settings": run.settings.model_dump(mode="json"), "filters": list(map(dict, run.filters))}
    session.execute(runs.insert().values(vars(run) | as_json))
    quota.RUNS.charge(session, quota.ROW_BYTES + quota.json_bytes(*as_json.values()))


def find(session: Session, run_id: str) -> StoredRun | None:
    row = session.execute(_RUN, {"account": session.account, "id": checked("run", run_id)}).mappings().first()
    if row is None:
        return None
    parsed = {"settings": NodeSettings(**row["settings"]), "filters": parse_filters(row["filters"])}
    values: dict[str, Any] = {**row, **parsed}
    return StoredRun(**values)


def refreshed(session: Session, run: StoredRun) -> StoredRun:
    """The run as it is now, and not a later one that took its id. Raises `run_expired`."""
    current = find(session, run.id)
    if current is None or current.key != run.key or current.ended or current.expires_at == ENDING:
        raise run_expired(run.id)
    return current


def update(session: Session, run: StoredRun, **values: Any) -> None:
    session.execute(runs.update().where(runs.c.key == run.key).values(values))


def files_of(session: Session, run: StoredRun) -> list[RunFile]:
    """As its first call fixed them, or as they are now. Raises `run_expired`."""
    held = files.held(session, list_files.c.list, run.shared_list)
    held += files.held(session, run_files.c.run, run.key)
    shared, own = session.execute(_FIXED.where(runs.c.key == run.key)).first() or (None, None)
    fixed = [*(shared or ()), *(own or ())]
    namesakes = conversations.namesakes(session, run.conversation) if run.conversation and not fixed else {}
    run = refreshed(session, run)  # Last: if it has not begun to end even now, all of the above was whole.

    def entry(position: int, file: StoredFile) -> RunFile:
        origin = run.origin(position)
        if position >= len(fixed):
            return RunFile(file, origin, None if origin in ("pinned", "late") else namesakes.get(file.id))
        text_sha256, memory_bytes, metadata, turns = fixed[position]
        as_fixed = file if file.metadata == metadata else replace(file, metadata=metadata)
        return RunFile(as_fixed, origin, turns and Turns(*turns), text_sha256, memory_bytes)

    return [entry(position, file) for position, file in enumerate(held)]


def late_files(session: Session, run: StoredRun) -> list[StoredFile]:
    return files.held(session, run_files.c.run, run.key, run.fixed_count or 0)


def fix(session: Session, run: StoredRun, searched: Sequence[RunFile]) -> None:
    """Record the text and metadata of each searched file. The quota notes it, but never refuses a call."""
    values = [one.fixed() for one in searched]
    pinned, own = values[: run.pinned_count], values[run.pinned_count :]
    shared = run.shared_list and lists.share_values(session, run.shared_list, pinned)
    update(session, run, shared_fixed=shared, fixed=own)
    quota.RUNS.add(session, quota.json_bytes(own))
