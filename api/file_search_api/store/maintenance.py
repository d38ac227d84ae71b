"""For operators: check a store's blobs, and copy a store into an empty one."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from file_search import FileSearchError
from file_search_api.store import Store
from file_search_api.store.blobs import ORIGINAL, LostObjectError, text_object
from file_search_api.store.schema import files, metadata, texts, trash
from file_search_api.store.texts import local_copy


@dataclass(frozen=True)
class Problem:
    kind: Literal["missing", "damaged", "orphaned"]
    blob: str
    name: str
    """The object in the blob."""
    files: tuple[tuple[str, str], ...] = ()
    """The account and id of each file that it belongs to."""


def check(store: Store) -> tuple[int, list[Problem]]:
    """Read and hash every object that a row names. Returns their number and the problems. Writes nothing."""
    present = set(store.blobs.listing())
    expected = _expected(store, present)
    suspects = [
        (kind, *where) for where, digest in expected.items() if (kind := _verify(store, *where, digest))
    ]
    # Asked again, since a running server may have deleted a file meanwhile.
    with store.database.read() as connection:
        owners: dict[str, tuple[tuple[str, str], ...]] = {}
        for row in connection.execute(select(files.c.blob, files.c.account, files.c.id)):
            owners[row.blob] = (*owners.get(row.blob, ()), (row.account, row.id))
        known = {*owners, *connection.scalars(select(trash.c.blob))}
    problems = [Problem(kind, blob, name, owners[blob]) for kind, blob, name in suspects if blob in owners]
    if strays := {where for where in present if where[0] not in known}:
        problems += [
            Problem("orphaned", *where) for where in sorted(strays.intersection(store.blobs.listing()))
        ]
    return len(expected), problems


def copy_store(source: Store, target: Store) -> tuple[int, list[Problem]]:
    """Copy every sound object, then every row in one transaction. The source is only read.

    A copy that is cut short leaves the target without rows, so it can be run again.
    """
    with target.database.read() as connection:
        if any(connection.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
            raise FileSearchError("conflict", "The target database already holds a store. Give an empty one.")
    present = set(source.blobs.listing())
    expected, problems = _expected(source, present), []
    for (blob, name), digest in expected.items():
        try:
            with local_copy(source, blob, name, digest) as path:
                target.blobs.put(blob, name, path)
        except LostObjectError as error:
            problems.append(Problem(error.kind, blob, name))
            continue
        if _verify(target, blob, name, digest):
            raise FileSearchError("storage_unavailable", f"{blob}/{name} did not arrive intact. Try again.")
    with source.database.transaction() as origin, target.database.transaction() as destination:
        if _expected(source, present).keys() - expected.keys():
            raise FileSearchError(
                "conflict", "The store changed during the copy. Stop its server, and try again."
            )
        for table in metadata.sorted_tables:
            for rows in origin.execute(select(table)).mappings().partitions(1_000):
                destination.execute(table.insert(), [dict(row) for row in rows])
    return len(expected), problems


def _expected(store: Store, present: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The hash that each object must have, by blob and name.

    A run may have pinned a text that no row names: one that a later parse has replaced, or that the quota
    had no room for. So a file's other texts count if they are `present`.
    """
    with store.database.read() as connection:
        originals = connection.execute(select(files.c.blob, files.c.sha256).where(files.c.state != "pending"))
        expected = {(row.blob, ORIGINAL): row.sha256 for row in originals.all()}
        current = connection.execute(select(texts.c.blob, texts.c.sha256)).all()
    prefix = text_object("")
    for blob, name in present:
        if name.startswith(prefix) and (blob, ORIGINAL) in expected:
            expected[blob, name] = name.removeprefix(prefix)
    return expected | {(blob, text_object(digest)): digest for blob, digest in current}


def _verify(store: Store, blob: str, name: str, digest: str) -> Literal["missing", "damaged"] | None:
    try:
        for _ in store.blobs.stream(blob, name, digest):
            pass
    except LostObjectError as error:
        return error.kind
    return None
