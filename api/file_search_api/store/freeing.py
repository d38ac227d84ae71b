"""Drops the rows of files that nothing holds any more, in steps that a full disk still has room for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Column, ColumnElement, exists, select

from file_search_api.store import Session, Store
from file_search_api.store.database import BATCH, batches, insert_missing
from file_search_api.store.faults import StorageError
from file_search_api.store.schema import files, list_files, run_files, texts, trash

_IS_PASSING = (files.c.state == "deleted") | (files.c.temporary & files.c.expires_at.is_(None))
_IS_HELD = exists().where(run_files.c.file == files.c.id) | exists().where(list_files.c.file == files.c.id)


@dataclass(frozen=True)
class Freed:
    """Files whose rows are gone, and the blobs that became trash with them."""

    file_ids: Sequence[str] = ()
    blobs: Sequence[str] = ()

    def __add__(self, other: "Freed") -> "Freed":
        return Freed([*self.file_ids, *other.file_ids], [*self.blobs, *other.blobs])


Step = Callable[[Session, Sequence[str]], Freed]


def in_steps(store: Store, account: str, file_ids: Sequence[str], step: Step) -> Freed:
    """`step` on a few files at a time, each in its own transaction.

    Deleting rows takes room in the journal, of which a full disk has only what was reserved. So a step that
    does not fit is halved.
    """
    freed, done, size = Freed(), 0, BATCH
    while batch := file_ids[done : done + size]:
        try:
            with store.write(account) as session:
                dropped = step(session, batch)
        except StorageError as error:
            if error.code != "storage_full" or len(batch) == 1:
                raise
            size = len(batch) // 2
        else:
            freed, done = freed + dropped, done + len(batch)
    return freed


def unlink(store: Store, account: str, holder: Column[str], key: str, then: Step | None = None) -> Freed:
    """Take every file from a run or a list that is over. `holder` is its column in the table of links."""
    links = holder.table

    def step(session: Session, file_ids: Sequence[str]) -> Freed:
        session.execute(links.delete().where(holder == key, links.c.file.in_(file_ids)))
        return (then or release)(session, file_ids)

    with store.read(account) as session:
        linked = session.scalars(select(links.c.file).where(holder == key)).all()
    return in_steps(store, account, linked, step)


def release(session: Session, file_ids: Sequence[str]) -> Freed:
    """Drop those of the files that were only kept for runs and conversations, and that none has."""
    return drop(session, file_ids, _IS_PASSING & ~_IS_HELD)


def drop(session: Session, file_ids: Sequence[str], condition: ColumnElement[bool]) -> Freed:
    blobs: dict[str, str] = {}
    for batch in batches(file_ids):
        chosen = files.c.id.in_(batch) & condition
        rows = session.execute(select(files.c.id, files.c.blob).where(chosen))
        blobs.update((row.id, row.blob) for row in rows)
        session.execute(files.delete().where(chosen))
    return Freed(list(blobs), discard_unused(session, sorted(set(blobs.values()))))


def discard_unused(session: Session, blobs: Sequence[str]) -> list[str]:
    """Mark as trash those of the blobs that no file has, and return them."""
    unused: list[str] = []
    for batch in batches(blobs):
        used: set[str] = set(session.scalars(select(files.c.blob).where(files.c.blob.in_(batch))))
        if dropped := [blob for blob in batch if blob not in used]:
            session.execute(texts.delete().where(texts.c.blob.in_(dropped)))
            insert_missing(session.connection, trash, [{"blob": blob} for blob in dropped])
            unused += dropped
    return unused
