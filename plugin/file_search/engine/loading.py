"""Reads a run's sources into Files, through the cache of extracted text.

Text is cached by content, so a changed file is never stale. To spare an unchanged file even the reading,
its digest is remembered against its `stat`, as git's index does.
"""

import os
import stat
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from typing import TypeAlias

from file_search.attachments import Attachment, DiskFile, Source, UnreadFile, unique_names
from file_search.cache import DEFAULT_CACHE
from file_search.corpus import File
from file_search.extract import Document, ExtractOptions, Remark, cache_key, extract, needs_worker
from file_search.extract.worker.pool import stop_workers
from file_search.limits import Limits

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of files read so far, and their total."""

# File systems keep times in ticks of up to two seconds: a file that is younger could change unseen.
_SETTLED_NANOSECONDS = 2_500_000_000


def load(sources: Sequence[Source], options: ExtractOptions, progress: Progress | None = None) -> list[File]:
    """One File for each source, in order. A source that fails costs only itself."""
    names = unique_names(source.name for source in sources)
    allowance = RunAllowance(options.limits)
    files: list[File] = []
    pending: deque[File | Future[File]] = deque()
    threads = os.cpu_count() or 1

    def collect() -> None:
        file = pending.popleft()
        files.append(allowance.admit(file if isinstance(file, File) else file.result()))
        if progress:
            progress(len(files), len(sources))

    with ThreadPoolExecutor(threads, "file-search-load") as pool:
        try:
            for position, (name, source) in enumerate(zip(names, sources, strict=True)):
                pending.append(allowance.refusal(name, position) or _start(name, source, options, pool))
                # Files that wait for a worker hold their bytes, so only a few may wait.
                while pending and (isinstance(pending[0], File) or len(pending) > 4 * threads):
                    collect()
            while pending:
                collect()
        except KeyboardInterrupt:
            # Ctrl-C does not reach the workers, and leaving the pool would wait for them.
            pool.shutdown(wait=False, cancel_futures=True)
            stop_workers()
            raise
    return files


class RunAllowance:
    """Holds a run's files, taken in order, to the limits on their number and their text."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._text_bytes = 0

    def refusal(self, name: str, position: int) -> File | None:
        """The skipped File that stands for one too many."""
        if position < self._limits.max_run_files:
            return None
        message = f"A run holds at most {self._limits.max_run_files:,} files (max_run_files)."
        return _unread(name, Remark("skipped", message))

    def admit(self, file: File) -> File:
        """`file`, or a skipped File where its text does not fit."""
        limit = self._limits.max_run_text_bytes
        if self._text_bytes + len(file.document.text) > limit:
            message = f"Its text would take the run past {limit:,} bytes (max_run_text_bytes)."
            return replace(_unread(file.name, Remark("skipped", message), file.size), id=file.id)
        self._text_bytes += len(file.document.text)
        return file


def _start(
    name: str, source: Source, options: ExtractOptions, pool: ThreadPoolExecutor
) -> File | Future[File]:
    if isinstance(source, UnreadFile):
        return _unread(name, Remark(source.code, source.message))
    if isinstance(source, Attachment):
        data, file_id = source.data, source.id
        if len(data) > options.limits.max_file_bytes:
            return replace(_too_large(name, len(data), options.limits), id=file_id)
        digest = sha256(data).hexdigest()
    else:
        try:
            found = _read(name, source, options)
        except FileNotFoundError:
            return _unread(name, Remark("unreadable", "The file does not exist."))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "the path is not valid"
            return _unread(name, Remark("unreadable", f"The file could not be opened: {cause}."))
        if isinstance(found, File):
            return found
        (data, digest), file_id = found, None

    def finish() -> File:
        key = cache_key(source.name, digest, options)
        document = DEFAULT_CACHE.get_or_build(
            ("document", key),
            lambda: extract(source.name, data, options),
            lambda d: d.nbytes,
            keep=lambda document: not document.transient,
        )
        if document.transient:
            key += sha256(document.text).hexdigest()
        return File(name=name, document=document, key=key, size=len(data), id=file_id, original=lambda: data)

    return pool.submit(finish) if needs_worker(source.name, data) else finish()


def _read(name: str, source: DiskFile, options: ExtractOptions) -> File | tuple[bytes, str]:
    """The file's bytes and digest, or the finished File where they are not needed."""
    status = os.stat(source.path)
    if stat.S_ISDIR(status.st_mode):
        return _unread(name, Remark("unreadable", "The folder could not be listed."))
    if not stat.S_ISREG(status.st_mode):
        return _unread(name, Remark("skipped", "It is a pipe, a socket or a device, not a file."))
    if status.st_size > options.limits.max_file_bytes:
        return _too_large(name, status.st_size, options.limits)
    identity = (source.path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if digest := DEFAULT_CACHE.get(identity):
        key = cache_key(source.name, digest, options)
        if (document := DEFAULT_CACHE.get(("document", key))) is not None:
            return File(name=name, document=document, key=key, size=status.st_size)
    age = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)
    with open(source.path, "rb") as stream:
        data = stream.read(status.st_size + 1)
        if len(data) > status.st_size:  # It is still being written, or its size is not known.
            data += stream.read(options.limits.max_file_bytes + 1 - len(data))
    if len(data) > options.limits.max_file_bytes:
        return _too_large(name, len(data), options.limits)
    digest = sha256(data).hexdigest()
    if age > _SETTLED_NANOSECONDS and len(data) == status.st_size:
        DEFAULT_CACHE.put(identity, digest, 100)
    return data, digest


def _too_large(name: str, size: int, limits: Limits) -> File:
    message = f"Its {size:,} bytes are over the limit of {limits.max_file_bytes:,} (max_file_bytes)."
    return _unread(name, Remark("skipped", message), size)


def _unread(name: str, remark: Remark, size: int = 0) -> File:
    return File(name=name, document=Document(remarks=(remark,)), key="", size=size)
