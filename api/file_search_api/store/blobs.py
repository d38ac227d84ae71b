"""Bytes, behind obstore. A blob is a folder: a file's `original`, and a `text-HASH` for each way it was read.

A write is atomic, and durable when it returns. An object's name fixes its content, so writing one twice
is harmless, and mends it. Every read checks the object's hash.
"""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from obstore.exceptions import BaseError, NotFoundError
from obstore.store import LocalStore, ObjectStore, from_url

from file_search import FileSearchError
from file_search.limits import MEGABYTE
from file_search_api.store.faults import disk_faults, unavailable

ORIGINAL = "original"

_STALL_TIMEOUT = "15s"
# A request sends at most one part of 5 MB, and two go at once: that allows a link of 0.5 Mbit/s.
_PART_TIMEOUT = "3m"
# Enough to ride out a few seconds of throttling or a restart. obstore's own would go on for three minutes,
# where a caller is better served by a 503.
_RETRIES: Any = {
    "max_retries": 5,
    "retry_timeout": timedelta(seconds=10),
    "backoff": {"init_backoff": timedelta(seconds=0.5), "max_backoff": timedelta(seconds=2), "base": 2},
}


class LostObjectError(FileSearchError):
    """The store answered, and does not hold that object as it was written."""

    def __init__(self, kind: Literal["missing", "damaged"]) -> None:
        super().__init__("file_damaged", "The stored copy is missing or damaged. Upload the file again.")
        self.kind = kind


def text_object(digest: str) -> str:
    return f"text-{digest}"


class Blobs:
    """`writer` is the same store, for a client that needs other timeouts to send bytes."""

    def __init__(self, objects: ObjectStore, writer: ObjectStore | None = None) -> None:
        self._objects, self._writer = objects, writer or objects

    def put(self, blob: str, name: str, content: Path | bytes) -> None:
        with _faults():
            self._writer.put(f"{_folder(blob)}/{name}", content, max_concurrency=2)

    def stream(self, blob: str, name: str, digest: str, size: int | None = None) -> Iterator[bytes]:
        """The object's bytes, a megabyte at a time. Raises LostObjectError.

        The last chunk waits for the hash, so a damaged object never arrives looking whole.
        """
        found, held = sha256(), b""
        with _faults():
            try:
                result = self._objects.get(f"{_folder(blob)}/{name}")
            except (FileNotFoundError, NotFoundError) as error:
                raise LostObjectError("missing") from error
            if size not in (None, result.meta["size"]):
                raise LostObjectError("damaged")
            for chunk in result.stream(MEGABYTE):
                if held:
                    yield held
                found.update(held := bytes(chunk))
        if found.hexdigest() != digest:
            raise LostObjectError("damaged")
        yield held

    def read(self, blob: str, name: str, digest: str) -> bytes:
        return b"".join(self.stream(blob, name, digest))

    def remove(self, blob: str) -> None:
        with _faults():
            for batch in self._objects.list(_folder(blob)):
                with suppress(FileNotFoundError, NotFoundError):  # Another replica was quicker.
                    self._objects.delete([entry["path"] for entry in batch])

    def listing(self) -> Iterator[tuple[str, str]]:
        """The blob and the name of every object."""
        with _faults():
            for batch in self._objects.list(chunk_size=1_000):
                for entry in batch:
                    if len(parts := entry["path"].split("/")) == 3:
                        yield parts[1], parts[2]

    def ping(self) -> None:
        with _faults():
            self._objects.list_with_delimiter("ping")


class FolderBlobs(Blobs):
    """obstore's local store neither syncs what it writes nor sees what a killed writer left, so this does."""

    def __init__(self, root: Path) -> None:
        self._root = root.absolute()
        with disk_faults():
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sync_folder(self._root.parent)
        super().__init__(LocalStore(self._root))

    def put(self, blob: str, name: str, content: Path | bytes) -> None:
        folder = self._root / _folder(blob)
        partial = folder / f"partial-{secrets.token_hex(8)}"
        with disk_faults():
            folder.mkdir(parents=True, exist_ok=True)
            try:
                if isinstance(content, Path):
                    shutil.copyfile(content, partial)
                else:
                    partial.write_bytes(content)
                with partial.open("r+b") as written:
                    os.fsync(written.fileno())
                partial.replace(folder / name)
            finally:
                partial.unlink(missing_ok=True)
            for changed in (folder, folder.parent, self._root):
                _sync_folder(changed)

    def remove(self, blob: str) -> None:
        folder = self._root / _folder(blob)
        with disk_faults(), suppress(FileNotFoundError):
            for path in folder.iterdir():
                path.unlink(missing_ok=True)
            folder.rmdir()


def open_blobs(location: str | Path, options: Mapping[str, str]) -> Blobs:
    """`location` is a folder or a URL. `options` are obstore's, and win over its environment variables."""
    if isinstance(location, Path) or "://" not in location:
        return FolderBlobs(Path(location))
    url = urlsplit(location)
    if url.scheme == "file":
        return FolderBlobs(Path(url2pathname(url.netloc + url.path)))
    if url.scheme != "s3":
        raise FileSearchError("invalid_settings", "blob_url must be s3://BUCKET/PREFIX or a folder.")
    try:
        # `read_timeout` also runs while a body is sent, so it would cut a slow but steady upload short.
        reader = _s3_client(location, options, timeout="10m", read_timeout=_STALL_TIMEOUT)
        return Blobs(reader, _s3_client(location, options, timeout=_PART_TIMEOUT))
    except (BaseError, ValueError) as error:
        problem = str(error).partition("\n")[0]
        raise FileSearchError("invalid_settings", f"blob_url or blob_options is wrong: {problem}") from error


def _s3_client(location: str, options: Mapping[str, str], **timeouts: str) -> ObjectStore:
    # A blob holds a few objects, so deleting them one by one costs little, and every S3 store can.
    config: Any = {"disable_bulk_delete": True, **options}
    client: Any = {"allow_http": True, "connect_timeout": "3s", **timeouts}
    return from_url(location, config=config, client_options=client, retry_config=_RETRIES)


def _folder(blob: str) -> str:
    return f"{blob[:2]}/{blob}"


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise unavailable("blob store") from error
