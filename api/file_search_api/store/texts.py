"""Extracted text, stored beside its file, so that a file is parsed once for all runs and replicas.

A text is named by its own hash and never changes. The row that says which text answers given cuts can
change: a parse that timed out or died is tried again later, while the runs that pinned its text keep it.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, func, select

from file_search.cache import SharedCache
from file_search.errors import FileSearchError
from file_search.extract import Document, ExtractOptions, Remark, cache_key, extract_path
from file_search_api.store import Store, schema
from file_search_api.store.blobs import ORIGINAL, MissingObjectError, text_object
from file_search_api.store.database import batches
from file_search_api.store.faults import disk_faults
from file_search_api.store.files import StoredFile, discard_unused
from file_search_api.store.schema import texts

_FIRST_RETRY_SECONDS = 600
_FREE_TEXTS = 3

_log = logging.getLogger(__name__)
_DAMAGED = Document(
    remarks=(Remark("unreadable", "Its stored copy is missing or damaged. Upload the file again."),),
    transient=True,
)


@dataclass(frozen=True)
class StoredText:
    sha256: str
    summary: dict[str, Any]
    """What a file's record shows, and the sizes that budgets need."""


# It keeps nothing: it only makes the threads that want one parse share it.
_PARSES: SharedCache[StoredText] = SharedCache(1, lambda _: 2)


def find_texts(store: Store, files: Sequence[StoredFile], options: ExtractOptions) -> list[StoredText | None]:
    """Each file's text under those cuts, or None where it has to be parsed."""
    with store.database.read() as connection:
        return _find(connection, files, options)


def read_text(
    store: Store, account: str, file: StoredFile, options: ExtractOptions, upload: Path | None = None
) -> StoredText:
    """The file's text, parsed and stored if need be. An `upload` is a local copy, and a reason to retry."""

    def find_or_parse() -> StoredText:
        with store.database.read() as connection:
            (text,) = _find(connection, [file], options, final_only=bool(upload))
        if text and not (upload and _fetch(store, file, text.sha256) is None):
            return text
        return _save(store, account, file, options, _parse(store, file, options, upload))

    return _PARSES.get_or_build((file.blob, _key(file, options), bool(upload)), find_or_parse)


def load_document(
    store: Store, account: str, file: StoredFile, options: ExtractOptions, text_sha256: str
) -> tuple[Document, bool]:
    """A stored text, and True; or, if it is lost and cannot be made again, a stand-in and False."""
    if (data := _fetch(store, file, text_sha256)) is not None:
        try:
            return Document.from_bytes(data), True
        except ValueError:
            _log.warning("text_outdated", extra={"file": file.id})
    document = _parse(store, file, options, None)
    if document.transient:
        return document, False
    _save(store, account, file, options, document)
    return document, True


def _key(file: StoredFile, options: ExtractOptions) -> str:
    return cache_key(file.name, file.sha256, options)


def _find(
    connection: Connection, files: Sequence[StoredFile], options: ExtractOptions, *, final_only: bool = False
) -> list[StoredText | None]:
    rows = {
        (row.blob, row.key): row
        for batch in batches([file.blob for file in files])
        for row in connection.execute(select(texts).where(texts.c.blob.in_(batch)))
    }

    def usable(file: StoredFile) -> StoredText | None:
        if (row := rows.get((file.blob, _key(file, options)))) is None:
            return None
        # The wait is as long as the file was old, so it doubles: a hopeless file soon stops costing time.
        retry_at = row.created_at + max(_FIRST_RETRY_SECONDS, row.created_at - file.created_at)
        if row.transient and (final_only or schema.now() > retry_at):
            return None
        return StoredText(row.sha256, row.summary)

    return [usable(file) for file in files]


def _fetch(store: Store, file: StoredFile, text_sha256: str) -> bytes | None:
    try:
        data = b"".join(store.blobs.stream(file.blob, text_object(text_sha256)))
        if sha256(data).hexdigest() == text_sha256:
            return data
    except MissingObjectError:
        pass
    _log.warning("text_damaged", extra={"file": file.id})
    return None


def _parse(store: Store, file: StoredFile, options: ExtractOptions, upload: Path | None) -> Document:
    if upload:
        return extract_path(file.name, upload, options)
    try:
        with local_copy(store, file.blob, ORIGINAL) as (path, digest):
            if digest == file.sha256:
                return extract_path(file.name, path, options)
    except MissingObjectError:
        pass
    _log.error("file_damaged", extra={"file": file.id})
    return _DAMAGED


@contextmanager
def local_copy(store: Store, blob: str, name: str) -> Iterator[tuple[Path, str]]:
    """An object in a scratch file, and its hash. Raises MissingObjectError."""
    chunks, digest = store.blobs.stream(blob, name), sha256()
    with disk_faults():
        copy = store.scratch_file()
    try:
        with disk_faults(), copy:
            for chunk in chunks:
                copy.write(chunk)
                digest.update(chunk)
        yield Path(copy.name), digest.hexdigest()
    finally:
        Path(copy.name).unlink(missing_ok=True)


def _save(
    store: Store, account: str, file: StoredFile, options: ExtractOptions, document: Document
) -> StoredText:
    data = document.to_bytes()
    summary = {
        "format": document.format,
        "lines": document.line_count,
        "pages": len(document.page_starts) or None,
        "total_pages": document.total_pages,
        "remarks": [[remark.code, remark.message] for remark in document.remarks],
        "text_bytes": len(document.text),
        "memory_bytes": document.nbytes,
    }
    text, key = StoredText(sha256(data).hexdigest(), summary), _key(file, options)
    _check_room(store, account, file, len(data))
    store.blobs.put(file.blob, text_object(text.sha256), data)
    with store.database.write(account) as connection:
        if discard_unused(connection, [file.blob]):  # The file was deleted while it was parsed.
            return text
        if document.transient and (better := _find(connection, [file], options, final_only=True)[0]):
            return better
        connection.execute(texts.delete().where(texts.c.blob == file.blob, texts.c.key == key))
        connection.execute(
            texts.insert().values(
                blob=file.blob,
                key=key,
                size=len(data),
                transient=document.transient,
                created_at=schema.now(),
                **vars(text),
            )
        )
    return text


def _check_room(store: Store, account: str, file: StoredFile, size: int) -> None:
    """Each new cut of a file is another text. The first few are free; past them, text has a quota too."""
    distinct = select(texts.c.blob, texts.c.sha256, texts.c.size).distinct()
    owned = select(schema.files.c.blob).where(schema.files.c.account == account)
    with store.database.read() as connection:
        if len(connection.execute(distinct.where(texts.c.blob == file.blob)).all()) < _FREE_TEXTS:
            return
        used = connection.scalar(select(func.sum(distinct.where(texts.c.blob.in_(owned)).subquery().c.size)))
    if (used or 0) + size > (quota := store.settings.quota_bytes):
        raise FileSearchError(
            "quota_exceeded",
            f"{file.name} has been read under so many cuts that this account's stored text would pass "
            f"{quota:,} bytes (quota_bytes). Use cuts that it was read under before, or delete files.",
        )
