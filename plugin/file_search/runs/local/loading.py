"""Reads a run's sources into Files. Text is cached by content, so a changed file is never stale."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.errors import FileSearchError
from file_search.extract import Document, ExtractionError, ExtractOptions, cache_key, extract, needs_worker
from file_search.inputs.attachments import Attachment, DiskFile, Source, UnreadFile, digest_of
from file_search.inputs.left_out import LeftOut
from file_search.process.cores import usable_cores
from file_search.process.pool import stop_workers
from file_search.runs.corpus import File
from file_search.runs.local.paths import Paths, TooLargeError, check_size
from file_search.runs.local.texts import Texts
from file_search.runs.rules import file_identity
from file_search.runs.snapshots import unread

_NO_TEXT = Document()


@dataclass(frozen=True, slots=True)
class Loaded:
    source: Source
    file: File
    digest: str | None = None
    """Of the bytes that were read, if any were."""

    @property
    def identity(self) -> str:
        return identity_of(self.source, self.digest)


def identity_of(source: Source | LeftOut, digest: str | None) -> str:
    """The rules' identity of a source. One that has no digest is known by its path, or by why it has none."""
    if isinstance(source, UnreadFile):
        return file_identity(source.name, source.message, source.metadata)
    if isinstance(source, LeftOut):
        return file_identity(source.name, source.path, source.metadata)
    content = digest or (source.path if isinstance(source, DiskFile) else f"{len(source.data)} bytes")
    return file_identity(source.name, content, source.metadata, source.encoding)


def without_text(source: Source) -> File:
    file_id = source.id if isinstance(source, Attachment) else None
    return File(name=source.name, document=_NO_TEXT, key="", id=file_id, metadata=source.metadata or {})


class Loader:
    """Thread-safe. A source that fails costs only itself."""

    def __init__(self, options: ExtractOptions, cache: MemoryCache, disk: DiskCache | None) -> None:
        self._options = options
        self._disk = disk
        self._paths = Paths(cache, disk, options.limits)
        self._texts = Texts(cache, disk, options.limits)

    def identify(self, source: Source) -> str:
        try:
            return identity_of(source, self._content(source)[0])
        except ExtractionError:
            return identity_of(source, None)

    def load(
        self, wanted: Iterable[Source | Loaded], *, cached_only: bool = False
    ) -> Generator[Loaded | None, None, None]:
        """Each source in order. One that was Loaded before is read from the very same bytes.

        With `cached_only`, None stands for one that a worker would have to parse.
        """
        pending: deque[Loaded | Future[Loaded] | None] = deque()
        threads = usable_cores()
        digests: dict[str, str] = {}
        folders: set[str] = set()

        def next_done() -> Loaded | None:
            first = pending.popleft()
            done = first.result() if isinstance(first, Future) else first
            if done and isinstance(done.source, DiskFile):
                folders.add(done.source.path.removesuffix(done.source.name))
                if done.digest:
                    digests[done.source.path] = done.digest
            return done

        pool = ThreadPoolExecutor(threads, "file-search-load")
        try:
            for one in wanted:
                pending.append(self._start(one, cached_only, pool))
                # Files that wait for a worker hold their bytes, so only a few may wait.
                while pending and (not isinstance(pending[0], Future) or len(pending) > 4 * threads):
                    yield next_done()
            while pending:
                yield next_done()
        except KeyboardInterrupt:
            stop_workers()  # Ctrl-C does not reach them.
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            if self._disk:
                self._disk.follow(digests, folders)
                self._disk.flush()

    def _start(
        self, one: Source | Loaded, cached_only: bool, pool: Executor
    ) -> Loaded | Future[Loaded] | None:
        source, earlier = (one.source, one) if isinstance(one, Loaded) else (one, None)
        file = without_text(source)
        options = self._options
        if not isinstance(source, UnreadFile) and source.encoding:
            options = replace(options, encoding=source.encoding)
        try:
            digest, size, data = self._content(source, earlier)
            key = cache_key(source.name, digest, options)
            if (found := self._texts.find(key)) is None and data is None:
                assert isinstance(source, DiskFile)
                if earlier:
                    data = self._paths.read_again(source.path, digest)
                else:
                    data, digest = self._paths.read(source.path)
                    key, size = cache_key(source.name, digest, options), len(data)
        except ExtractionError as error:
            size = error.size if isinstance(error, TooLargeError) else 0
            return Loaded(source, unread(replace(file, size=size), error.remark))

        def finish() -> Loaded:
            document, text_key = found or self._texts.extract(
                key, lambda: extract(source.name, data or b"", options)
            )
            original = partial(self._original, source, digest)
            return Loaded(
                source, replace(file, document=document, key=text_key, size=size, original=original), digest
            )

        if found or not needs_worker(source.name, data or b""):
            return finish()
        return None if cached_only else pool.submit(finish)

    def _content(self, source: Source, earlier: Loaded | None = None) -> tuple[str, int, bytes | None]:
        """A source's digest and size, and its bytes if they are at hand. Raises ExtractionError."""
        if isinstance(source, UnreadFile):
            raise ExtractionError(source.code, source.message)
        data = source.data if isinstance(source, Attachment) else None
        if earlier and earlier.digest:
            return earlier.digest, earlier.file.size, data
        if isinstance(source, Attachment):
            check_size(len(source.data), self._options.limits)
            return digest_of(source), len(source.data), data
        if known := self._paths.known(source.path):
            return *known, None
        data, digest = self._paths.read(source.path)
        return digest, len(data), data

    def _original(self, source: Source, digest: str) -> bytes:
        if isinstance(source, Attachment):
            return source.data
        assert isinstance(source, DiskFile)
        try:
            return self._paths.read_again(source.path, digest)
        except ExtractionError as error:
            raise FileSearchError("unreadable", f"{source.name}: {error.remark.message}") from error
