"""Conversations: the files that earlier runs brought, kept for the next ones.

One that expires with files leaves its row, so that no later turn searches less in silence.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select

from file_search.runs.rules import Turns, still_lost, with_lost
from file_search_api.store import Session, Store, files, freeing, lists, quota, schema
from file_search_api.store.database import batches
from file_search_api.store.files import StoredFile
from file_search_api.store.freeing import Freed
from file_search_api.store.ids import checked, not_found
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


def begin_turn(session: Session, conversation_id: str) -> tuple[StoredConversation, list[StoredFile]]:
    """The conversation, which starts if need be, and its files so far."""
    if (conversation := _find(session, conversation_id)) is None:
        conversation = StoredConversation(account=session.account, id=conversation_id)
        session.execute(conversations.insert().values(vars(conversation)))
        quota.RUNS.charge(session, quota.ROW_BYTES)
    return _renew(session, replace(conversation, turn=conversation.turn + 1)), _files(session, conversation)


def continue_turn(
    session: Session, conversation_id: str, turn: int, brought: Sequence[StoredFile]
) -> StoredConversation | None:
    """Keep a run's files for later turns, and start the idle time again. A deleted conversation stays so."""
    if (conversation := _find(session, conversation_id)) is None:
        return None
    if brought:
        held = _files(session, conversation)
        added = files.lacking(held, brought)
        key = conversation.list or lists.create(session)
        in_list = list_files.c.list == key
        start = session.scalar(select(func.max(list_files.c.position) + 1).where(in_list)) or 0
        files.link(session, list_files.c.list, key, added, start)
        quota.RUNS.charge(session, len(added) * quota.LINK_BYTES)
        links = list_files.update().where(in_list).values(last_turn=turn)
        session.execute(links.where(list_files.c.position >= start).values(first_turn=turn))
        identities = {file.identity() for file in brought}
        for repeated in batches([file.id for file in held if file.identity() in identities]):
            session.execute(links.where(list_files.c.file.in_(repeated), list_files.c.last_turn < turn))
        lost = still_lost(conversation.lost, (file.name for file in brought))
        conversation = replace(conversation, list=key, lost=lost)
    return _renew(session, conversation)


def namesakes(session: Session, conversation_id: str) -> dict[str, Turns]:
    """By id, the turns of each of its files that shares its name with another."""
    query = select(schema.files.c.id, schema.files.c.name, list_files.c.last_turn, list_files.c.first_turn)
    query = query.join(list_files).join(conversations, conversations.c.list == list_files.c.list)
    rows = session.execute(query.where(_row(session.account, conversation_id))).all()
    counts = Counter(row.name for row in rows)
    return {row.id: Turns(row.last_turn, row.first_turn) for row in rows if counts[row.name] > 1}


def get_conversation(session: Session, conversation_id: str) -> tuple[StoredConversation, list[StoredFile]]:
    """Asking does not start its idle time again."""
    if (conversation := _find(session, conversation_id)) is None:
        raise not_found("conversation", conversation_id)
    file_ids = [file.id for file in _files(session, conversation)]
    found = files.find(session, file_ids)
    return conversation, [found[file_id] for file_id in file_ids if file_id in found]


def page(session: Session, limit: int, cursor: str) -> list[StoredConversation]:
    """By id, from after the id `cursor`."""
    query = select(conversations).where(
        conversations.c.account == session.account, conversations.c.id > cursor
    )
    return [_as_of_now(session, row) for row in session.execute(query.order_by("id").limit(limit)).all()]


def delete_conversation(store: Store, account: str, conversation_id: str) -> Freed:
    """The files that were uploaded into its runs are deleted too. Live runs keep them until they end."""
    row = _row(account, conversation_id)
    with store.write(account) as session:
        if (found := session.execute(select(conversations.c.list).where(row)).first()) is None:
            raise not_found("conversation", conversation_id)
        session.execute(conversations.delete().where(row))
    return lists.drop_if_unused(store, account, found.list, _delete_its_own)


def expire(session: Session, conversation_id: str) -> None:
    """If it is still idle, part it from its list, which the sweep then drops."""
    conversation, row = _find(session, conversation_id), _row(session.account, conversation_id)
    if conversation is None or conversation.expires_at is not None:
        return
    if conversation.expired:
        session.execute(conversations.update().where(row).values(vars(conversation)))
    else:  # It had no files, so there is nothing to warn of.
        session.execute(conversations.delete().where(row))


def _delete_its_own(session: Session, file_ids: Sequence[str]) -> Freed:
    table = schema.files
    its_own = table.c.temporary & table.c.expires_at.is_(None) & ~files.IN_A_CONVERSATION
    session.execute(table.update().where(table.c.id.in_(file_ids), its_own).values(state="deleted"))
    return freeing.release(session, file_ids)


def _row(account: str, conversation_id: str) -> ColumnElement[bool]:
    return (conversations.c.account == account) & (
        conversations.c.id == checked("conversation", conversation_id)
    )


def _find(session: Session, conversation_id: str) -> StoredConversation | None:
    row = session.execute(select(conversations).where(_row(session.account, conversation_id))).first()
    return _as_of_now(session, row) if row else None


def _as_of_now(session: Session, row: Row[Any]) -> StoredConversation:
    """It expires when its time is up, not when a sweep finds it."""
    conversation = StoredConversation(**row._mapping)
    if conversation.expires_at is None or schema.now() < conversation.expires_at:
        return conversation
    lost = with_lost(conversation.lost, (file.name for file in _files(session, conversation)))
    return replace(conversation, list=None, lost=lost, expires_at=None)


def _files(session: Session, conversation: StoredConversation) -> list[StoredFile]:
    return files.held(session, list_files.c.list, conversation.list)


def _renew(session: Session, conversation: StoredConversation) -> StoredConversation:
    renewed = replace(conversation, expires_at=schema.now() + session.settings.conversation_idle_seconds)
    session.execute(conversations.update().where(_row(session.account, renewed.id)).values(vars(renewed)))
    return renewed
