"""Extracted text, stored beside its file, so that a file is parsed once for all runs and replicas.

A text is named by its own hash and never changes. The row that says which text answers given cuts can
change: a parse that timed out or died is tried again later, while the runs that pinned its text keep it.
Texts count toward the quota. Past it an upload is refused, and any other text is served without being stored.
"""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import exists, select

from file_search.extract import Document, ExtractOptions, Remark, cache_key, extract_path
from file_search.runs.rules import retry_wait
from file_search.runs.snapshots import text_bytes
from file_search.settings import NodeSettings
from file_search.text.wording import say
from file_search_api.store import Session, Store, discard_scratch, quota, schema
from file_search_api.store.blobs import ORIGINAL, LostObjectError, text_object
from file_search_api.store.database import batches
from file_search_api.store.faults import DetailedError, disk_faults
from file_search_api.store.files import StoredFile
from file_search_api.store.freeing import discard_unused
from file_search_api.store.schema import texts

_log = logging.getLogger(__name__)
_DAMAGED = Document(
    remarks=(Remark("unreadable", say("Its stored copy is missing or damaged. Upload the file again.")),),
    transient=True,
)


@dataclass(frozen=True)
class StoredText:
    sha256: str
    summary: dict[str, Any]
    """What a file's record shows, and the sizes that budgets need."""
    refusal: DetailedError | None = None
    """Why it was not stored. `load_document` then parses the file again."""


def find_texts(
    session: Session, files: Sequence[StoredFile], options: ExtractOptions, *, final_only: bool = False
) -> list[StoredText | None]:
    """Each file's text under those cuts, or None where it has to be parsed."""
    is_final = texts.c.retry_at.is_(None)
    is_usable = is_final if final_only else is_final | (texts.c.retry_at >= schema.now())
    query = select(*texts.c["blob", "key", "sha256", "summary"]).where(is_usable)
    found = {
        (blob, key): StoredText(digest, summary)
        for batch in batches([file.blob for file in files])
        for blob, key, digest, summary in session.execute(query.where(texts.c.blob.in_(batch))).all()
    }
    return [found.get((file.blob, _key(file, options))) for file in files]


def read_text(
    store: Store, account: str, file: StoredFile, options: ExtractOptions, upload: Path | None = None
) -> StoredText:
    """The file's text, parsed and stored if need be. An `upload` is a local copy, and a reason to retry."""
    with store.parses.setdefault((file.blob, _key(file, options)), threading.Lock()):
        with store.read(account) as session:
            (text,) = find_texts(session, [file], options, final_only=bool(upload))
        if text and not (upload and _fetch(store, file, text.sha256) is None):
            return text
        started = time.monotonic()
        document = _parse(store, file, options, upload)
        return _save(store, account, file, options, document, seconds_lost=time.monotonic() - started)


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
    return cache_key(file.name, file.sha256, _for_file(file, options))


def _for_file(file: StoredFile, options: ExtractOptions) -> ExtractOptions:
    return replace(options, encoding=file.encoding) if file.encoding else options


def _fetch(store: Store, file: StoredFile, text_sha256: str) -> bytes | None:
    try:
        return store.blobs.read(file.blob, text_object(text_sha256), text_sha256)
    except LostObjectError as error:
        _log.warning("text_%s", error.kind, extra={"file": file.id})
        return None


def _parse(store: Store, file: StoredFile, options: ExtractOptions, upload: Path | None) -> Document:
    try:
        with nullcontext(upload) if upload else local_copy(store, file.blob, ORIGINAL, file.sha256) as path:
            return extract_path(file.name, path, _for_file(file, options))
    except LostObjectError:
        _log.error("file_damaged", extra={"file": file.id})
        return _DAMAGED


@contextmanager
def local_copy(store: Store, blob: str, name: str, digest: str) -> Iterator[Path]:
    """An object in a scratch file. Raises LostObjectError."""
    with disk_faults():
        copy = store.scratch_file()
    try:
        with disk_faults(), copy:
            copy.writelines(store.blobs.stream(blob, name, digest))
        yield Path(copy.name)
    finally:
        discard_scratch([Path(copy.name)])


def _save(
    store: Store,
    account: str,
    file: StoredFile,
    options: ExtractOptions,
    document: Document,
    seconds_lost: float = 0,
) -> StoredText:
    data = document.to_bytes()
    text, key = StoredText(sha256(data).hexdigest(), _summary(document)), _key(file, options)
    size = quota.ROW_BYTES + quota.json_bytes(text.summary)
    with store.read(account) as session:
        same_text = exists().where(texts.c.blob == file.blob, texts.c.sha256 == text.sha256)
        size += 0 if session.scalar(select(same_text)) else quota.BLOCK_BYTES + len(data)
        try:
            quota.STORED.check_room(session, size)
        except DetailedError as refusal:
            return replace(text, refusal=refusal.with_traceback(None))  # Its frames hold the whole text.
    store.blobs.put(file.blob, text_object(text.sha256), data)
    with store.write(account) as session:
        if discard_unused(session, [file.blob]):  # The file was deleted while it was parsed.
            return text
        if document.transient and (better := find_texts(session, [file], options, final_only=True)[0]):
            return better
        row = (texts.c.blob == file.blob) & (texts.c.key == key)
        failures = 1 + (session.scalar(select(texts.c.failures).where(row)) or 0) if document.transient else 0
        session.execute(texts.delete().where(row))
        session.execute(
            texts.insert().values(
                blob=file.blob,
                key=key,
                sha256=text.sha256,
                size=len(data),
                summary=text.summary,
                failures=failures,
                retry_at=schema.now() + retry_wait(seconds_lost, failures) if failures else None,
                created_at=schema.now(),
            )
        )
        if options == NodeSettings().extract_options(store.settings.limits):
            # A newer extractor, or another try, may have read what the upload could not.
            record = (schema.files.c.id == file.id) & (schema.files.c.state == "listed")
            session.execute(schema.files.update().where(record).values(summary=text.summary))
        quota.STORED.add(session, size)
    return text


def _summary(document: Document) -> dict[str, Any]:
    members = [{"name": one.name, "size": one.size, **_facts(one.document)} for one in document.members]
    sizes = {"text_bytes": text_bytes(document), "memory_bytes": document.nbytes}
    return {**_facts(document), "members": members, **sizes}


def _facts(document: Document) -> dict[str, Any]:
    return {
        "format": document.format,
        "lines": document.line_count,
        "pages": len(document.page_starts) or None,
        "total_pages": document.total_pages,
        "ocr": bool(document.ocr_lines or document.ocr_pages),
        "remarks": [[remark.code, remark.message, remark.wording] for remark in document.remarks],
    }
