"""Lists of files that outlast a run: a conversation's, or a tool's as its runs found it.

The runs of a tool share one list, and what their first calls fix about its files, so that a run costs the
same whatever its tool pins. A list goes once no run or conversation has it.
"""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import exists, select

from file_search_api.store import Session, Store, files, freeing, quota, schema
from file_search_api.store.files import StoredFile
from file_search_api.store.freeing import Freed, Step
from file_search_api.store.schema import conversations, list_files, list_values, lists, runs

IS_UNUSED = ~(
    exists().where(runs.c.shared_list == lists.c.key, ~runs.c.ended)
    | exists().where(conversations.c.list == lists.c.key)
)


def create(session: Session, digest: str | None = None) -> str:
    key = schema.new_id("list")
    session.execute(lists.insert().values(key=key, account=session.account, sha256=digest))
    return key


def share(session: Session, pinned: Sequence[StoredFile]) -> str:
    """The key of the list of exactly those files, which is made if need be."""
    digest = _digest([file.id for file in pinned])
    key = session.scalar(
        select(lists.c.key).where(lists.c.account == session.account, lists.c.sha256 == digest)
    )
    if key is None:
        files.link(session, list_files.c.list, key := create(session, digest), pinned)
        quota.RUNS.charge(session, len(pinned) * quota.LINK_BYTES)
    return str(key)


def share_values(session: Session, key: str, values: list[Any]) -> str:
    """Keep a value for each file of a list, once for all runs that agree. Returns their hash."""
    digest = _digest(values)
    if not session.scalar(select(exists().where(list_values.c.list == key, list_values.c.sha256 == digest))):
        session.execute(list_values.insert().values(list=key, sha256=digest, value=values))
        quota.RUNS.add(session, quota.json_bytes(values))
    return digest


def drop_unused_values(store: Store) -> None:
    """A busy tool's list is never dropped, while each new filter or cut adds values to it."""
    unused = list_values.c.sha256.not_in(select(runs.c.shared_fixed).where(runs.c.shared_fixed.is_not(None)))
    owners = select(lists.c.account, lists.c.key).join(list_values).where(unused).distinct()
    with store.database.read() as connection:
        found = connection.execute(owners).all()
    for account, key in found:
        with store.write(account) as session:
            session.execute(list_values.delete().where(list_values.c.list == key, unused))


def drop_if_unused(store: Store, account: str, key: str | None, then: Step | None = None) -> Freed:
    """`then` stands for `freeing.release`. If this is cut short, the next sweep finishes it."""
    if key is None:
        return Freed()
    # Without its hash no new run finds it, so it can be taken apart in steps.
    withdrawal = lists.update().where(lists.c.key == key, IS_UNUSED).values(sha256=None)
    with store.write(account) as session:
        if not session.execute(withdrawal).rowcount:
            return Freed()
    freed = freeing.unlink(store, account, list_files.c.list, key, then)
    with store.write(account) as session:
        session.execute(list_values.delete().where(list_values.c.list == key))
        session.execute(lists.delete().where(lists.c.key == key))
    return freed


def _digest(values: list[Any]) -> str:
    return sha256(json.dumps(values).encode()).hexdigest()
