"""Conversations: the files that earlier runs brought, kept for the next ones.

One that expires with files leaves its row, so that no later turn searches less in silence.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, func, select

from file_search.runs.rules import still_lost, with_lost
from file_search_api.store import Store, files, freeing, lists, quota, schema
from file_search_api.store.database import batches
from file_search_api.store.files import StoredFile
from file_search_api.store.freeing import Freed
from file_search_api.store.ids import checked, not_found
from file_search_api.store.run_rows import StoredRun
from file_search_api.store.schema import conversations, list_files


@dataclass(frozen=True, kw_only=True)
class StoredConversation:
    account: str
    id: str
    list: str | None = None
    turn: int = 0
    """The number of its latest."""
    lost: Sequence[str] = ()
    expires_at: float | None = None

    @property
    def expired(self) -> bool:
        """Whether files of its earlier turns have expired, and are not back."""
        return bool(self.lost)


def begin_turn(
    connection: Connection, store: Store, account: str, conversation_id: str
) -> tuple[StoredConversation, list[StoredFile]]:
    """The conversation, which starts if need be, and its files so far."""
    conversation = _find(connection, account, conversation_id)
    if conversation is None:
        conversation = StoredConversation(account=account, id=conversation_id)
        connection.execute(conversations.insert().values(vars(conversation)))
        quota.RUNS.charge(connection, store, account, quota.ROW_BYTES)
    conversation = replace(conversation, turn=conversation.turn + 1)
    return _renew(connection, store, conversation), _files(connection, conversation)


def continue_turn(
    connection: Connection, store: Store, run: StoredRun, brought: Sequence[StoredFile]
) -> StoredConversation | None:
    """Keep a run's files for later turns, and start the idle time again. A deleted conversation stays so."""
    if (conversation := _of_run(connection, run)) is None:
        return None
    if brought:
        held = _files(connection, conversation)
        added = files.lacking(held, brought)
        key = conversation.list or lists.create(connection, run.account)
        in_list = list_files.c.list == key
        start = connection.scalar(select(func.max(list_files.c.position) + 1).where(in_list)) or 0
        files.link(connection, list_files.c.list, key, added, start)
        quota.RUNS.charge(connection, store, run.account, len(added) * quota.LINK_BYTES)
        links = list_files.update().where(in_list).values(last_turn=run.turn)
        connection.execute(links.where(list_files.c.position >= start).values(first_turn=run.turn))
        identities = {file.identity() for file in brought}
        for repeated in batches([file.id for file in held if file.identity() in identities]):
            connection.execute(
                links.where(list_files.c.file.in_(repeated), list_files.c.last_turn < run.turn)
            )
        lost = still_lost(conversation.lost, (file.name for file in brought))
        conversation = replace(conversation, list=key, lost=lost)
    return _renew(connection, store, conversation)


def namesakes(connection: Connection, run: StoredRun) -> dict[str, list[int]]:
    """By id, the last and first turn of each file of the run's conversation that shares its name."""
    if (conversation := _of_run(connection, run)) is None:
        return {}
    query = select(schema.files.c.id, schema.files.c.name, list_files.c.last_turn, list_files.c.first_turn)
    rows = connection.execute(query.join(list_files).where(list_files.c.list == conversation.list)).all()
    counts = Counter(row.name for row in rows)
    return {row.id: [row.last_turn, row.first_turn] for row in rows if counts[row.name] > 1}


def get_conversation(
    store: Store, account: str, conversation_id: str
) -> tuple[StoredConversation, list[StoredFile]]:
    """Asking does not start its idle time again."""
    with store.database.read() as connection:
        if (conversation := _find(connection, account, conversation_id)) is None:
            raise not_found("conversation", conversation_id)
        file_ids = [file.id for file in _files(connection, conversation)]
        found = files.find(connection, account, file_ids)
    return conversation, [found[file_id] for file_id in file_ids if file_id in found]


def page(store: Store, account: str, limit: int, cursor: str) -> list[StoredConversation]:
    """By id, from after the id `cursor`."""
    query = select(conversations).where(conversations.c.account == account, conversations.c.id > cursor)
    with store.database.read() as connection:
        rows = connection.execute(query.order_by(conversations.c.id).limit(limit)).all()
        return [_as_of_now(connection, StoredConversation(**row._mapping)) for row in rows]


def delete_conversation(store: Store, account: str, conversation_id: str) -> Freed:
    """The files that were uploaded into its runs are deleted too. Live runs keep them until they end."""
    with store.database.write(account) as connection:
        row = _row(account, checked("conversation", conversation_id))
        if (found := connection.execute(select(conversations.c.list).where(row)).first()) is None:
            raise not_found("conversation", conversation_id)
        connection.execute(conversations.delete().where(row))
    return lists.drop_if_unused(store, account, found.list, _delete_its_own)


def expire(store: Store, account: str, conversation_id: str) -> None:
    """If it is still idle, part it from its list, which the sweep then drops."""
    with store.database.write(account) as connection:
        conversation = _find(connection, account, conversation_id)
        if conversation is None or conversation.expires_at is not None:
            return
        if conversation.expired:
            _save(connection, conversation)
        else:  # It had no files, so there is nothing to warn of.
            connection.execute(conversations.delete().where(_row(account, conversation_id)))


def _delete_its_own(connection: Connection, file_ids: Sequence[str]) -> Freed:
    table = schema.files
    its_own = table.c.temporary & table.c.expires_at.is_(None) & ~files.IN_A_CONVERSATION
    connection.execute(table.update().where(table.c.id.in_(file_ids), its_own).values(state="deleted"))
    return freeing.release(connection, file_ids)


def _row(account: str, conversation_id: str) -> ColumnElement[bool]:
    return (conversations.c.account == account) & (conversations.c.id == conversation_id)


def _find(connection: Connection, account: str, conversation_id: str) -> StoredConversation | None:
    query = select(conversations).where(_row(account, checked("conversation", conversation_id)))
    row = connection.execute(query).first()
    return _as_of_now(connection, StoredConversation(**row._mapping)) if row else None


def _of_run(connection: Connection, run: StoredRun) -> StoredConversation | None:
    return None if run.conversation is None else _find(connection, run.account, run.conversation)


def _as_of_now(connection: Connection, conversation: StoredConversation) -> StoredConversation:
    """It expires when its time is up, not when a sweep finds it."""
    if conversation.expires_at is None or schema.now() < conversation.expires_at:
        return conversation
    lost = with_lost(conversation.lost, (file.name for file in _files(connection, conversation)))
    return replace(conversation, list=None, lost=lost, expires_at=None)


def _files(connection: Connection, conversation: StoredConversation) -> list[StoredFile]:
    return files.held(connection, list_files.c.list, conversation.list) if conversation.list else []


def _renew(connection: Connection, store: Store, conversation: StoredConversation) -> StoredConversation:
    renewed = replace(conversation, expires_at=schema.now() + store.settings.conversation_idle_seconds)
    _save(connection, renewed)
    return renewed


def _save(connection: Connection, conversation: StoredConversation) -> None:
    row = _row(conversation.account, conversation.id)
    connection.execute(conversations.update().where(row).values(vars(conversation)))
