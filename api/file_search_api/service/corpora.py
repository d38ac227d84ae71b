"""From a stored list of files and texts to the Corpus that calls search, within the memory budget.

Each account has its own view of the cache, so none is ever served what was worked out for another.
"""

import json
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from weakref import WeakSet

from file_search import FileSearchError
from file_search.cache.budget import Budget
from file_search.extract import Document, ExtractOptions
from file_search.limits import MEGABYTE
from file_search.runs.corpus import Corpus, File
from file_search.runs.rules import Turns
from file_search.runs.snapshots import RunLimiter, assemble, key_of, widened
from file_search_api.store import Store
from file_search_api.store.blobs import ORIGINAL, MissingObjectError
from file_search_api.store.files import StoredFile
from file_search_api.store.texts import StoredText, load_document

_FILE_BYTES = 2_000  # What a corpus holds for each file beside its text: records, names and a catalogue.
_FETCHED_AT_ONCE = 8
_UNSEEN = ("", 0)


@dataclass(frozen=True)
class Snapshot:
    """Exactly what a run or a tool searches."""

    files: Sequence[StoredFile]
    texts: Sequence[tuple[str, int]]
    """The hash of each file's text, and the memory that it takes. A file outside the filters has no hash."""
    pinned_count: int
    turns: Mapping[str, Turns] = field(default_factory=dict)
    """By id, those of a conversation's files that share a name."""

    @classmethod
    def of(
        cls, files: Sequence[StoredFile], texts: dict[str, StoredText], pinned_count: int | None = None
    ) -> "Snapshot":
        """`texts` has those of the files that are in view, by id."""
        known = {file_id: (text.sha256, text.summary["memory_bytes"]) for file_id, text in texts.items()}
        pinned_count = len(files) if pinned_count is None else pinned_count
        return cls(files, [known.get(file.id, _UNSEEN) for file in files], pinned_count)

    def key(self) -> str:
        """Equal for equal corpora."""
        files = [(file.id, file.metadata, self.turns.get(file.id)) for file in self.files]
        return sha256(json.dumps([files, self.texts]).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class _Text:
    document: Document
    key: str
    """From its content, so that a stand-in for a lost text can never pass for that text."""
    is_exact: bool
    cached_as: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Served:
    """A corpus in the cache, with what it was made from."""

    corpus: Corpus
    files: Sequence[StoredFile]
    """Those of `corpus.attached`."""
    texts: Sequence[tuple[str, _Text]]
    """Each with its file's id. The budget counts a text for as long as it is held here."""
    cached_as: tuple[object, ...]

    @property
    def is_exact(self) -> bool:
        return all(text.is_exact for _, text in self.texts)


class Corpora:
    """`build` and `widen` block. Threads that ask for one corpus together share one build."""

    def __init__(self, store: Store, budget: Budget) -> None:
        self._store = store
        self._budget = budget
        self._served: WeakSet[Served] = WeakSet()
        self._lock = threading.Lock()

    def find(self, account: str, key: str, places: tuple[int, ...] = ()) -> Served | None:
        """The corpus of that key if it is in memory, with the attached files at `places` read whole."""
        served: Served | None = self._budget.of(account).get(("corpus", key, places))
        return served

    def build(self, account: str, key: str, snapshot: Snapshot, options: ExtractOptions) -> Served:
        cache, cached_as = self._budget.of(account), ("corpus", key, ())

        def make() -> Served:
            stored, files, texts = self._load(cache, account, snapshot, options)
            served = Served(assemble(files, cache, options), stored, texts, cached_as)
            served.corpus.index  # noqa: B018 - Indexing belongs to this lane, and not to a search's.
            return self._watched(served)

        return cache.get_or_build(cached_as, make, _size_of, keep=lambda served: served.is_exact)

    def widen(
        self,
        account: str,
        key: str,
        cut: Served,
        places: tuple[int, ...],
        whole: Snapshot,
        options: ExtractOptions,
    ) -> Served:
        """`cut`, with the texts of `whole` for the attached files at `places`."""
        cache, cached_as = self._budget.of(account), ("corpus", key, places)

        def make() -> Served:
            _, files, texts = self._load(cache, account, whole, options)
            corpus = widened(cut.corpus, dict(zip(places, files, strict=True)), options)
            return self._watched(Served(corpus, cut.files, [*cut.texts, *texts], cached_as))

        return cache.get_or_build(cached_as, make, _size_of, keep=lambda served: served.is_exact)

    def file_ids(self) -> set[str]:
        with self._lock:
            return {file.id for served in self._served for file in served.files}

    def drop_files(self, file_ids: Collection[str]) -> None:
        """Let go of what was made from files that are gone: nothing can ask for it again."""
        if not (gone := set(file_ids)):
            return
        with self._lock:
            affected = [served for served in self._served if any(file.id in gone for file in served.files)]
        for served in affected:
            cache = served.corpus.cache
            cache.drop(served.cached_as)
            for file_id, text in served.texts:
                if file_id in gone:
                    cache.drop(text.cached_as)
            served.corpus.drop_from_cache({file.key for file in served.corpus.files if file.id in gone})

    def _watched(self, served: Served) -> Served:
        with self._lock:
            self._served.add(served)
        return served

    def _load(
        self, cache: Budget, account: str, snapshot: Snapshot, options: ExtractOptions
    ) -> tuple[list[StoredFile], list[File], list[tuple[str, _Text]]]:
        """The files that are in view, as stored and as a corpus takes them, and the texts that those hold."""
        wanted = [
            (file, text, nbytes, "pinned" if position < snapshot.pinned_count else "run")
            for position, (file, (text, nbytes)) in enumerate(
                zip(snapshot.files, snapshot.texts, strict=True)
            )
            if text
        ]
        cache.check_fits(min(sum(nbytes for _, _, nbytes, _ in wanted), options.limits.max_run_text_bytes))
        limiter, files, texts = RunLimiter(options.limits), [], []
        with ThreadPoolExecutor(_FETCHED_AT_ONCE, "file-search-fetch") as pool:
            for start in range(0, len(wanted), _FETCHED_AT_ONCE):
                batch = wanted[start : start + _FETCHED_AT_ONCE]
                found = [
                    cache.get(("text", stored.blob, text))
                    or pool.submit(_paced(nbytes), self._fetch, cache, account, stored, text, nbytes, options)
                    for stored, text, nbytes, _ in batch
                ]
                for (stored, _, _, group), one in zip(batch, found, strict=True):
                    held = one if isinstance(one, _Text) else one.result()
                    files.append(
                        limiter.admit(self._file(stored, held, group, snapshot.turns.get(stored.id)))
                    )
                    if files[-1].document is held.document:
                        texts.append((stored.id, held))
        return [stored for stored, *_ in wanted], files, texts

    def _fetch(
        self, cache: Budget, account: str, file: StoredFile, text: str, nbytes: int, options: ExtractOptions
    ) -> _Text:
        cached_as = ("text", file.blob, text)

        def load() -> _Text:
            with cache.reserved(2 * nbytes):  # Its stored bytes, and the Document made from them.
                document, is_exact = load_document(self._store, account, file, options, text)
                return _Text(document, key_of(document), is_exact, cached_as)

        return cache.get_or_build(
            cached_as, load, lambda one: one.document.nbytes, keep=lambda one: one.is_exact
        )

    def _file(self, stored: StoredFile, text: _Text, group: str, turns: Turns | None) -> File:
        return File(
            name=stored.name,
            document=text.document,
            key=text.key,
            size=stored.size,
            id=stored.id,
            metadata=stored.metadata,
            original=partial(_original, self._store, stored),
            group=group,
            turns=turns,
        )


def _paced(nbytes: int) -> Callable[..., _Text]:
    """Runs a function on another thread. For a large text that is long work, which gives way."""
    return (copy_context() if nbytes > MEGABYTE else Context()).run


def _size_of(served: Served) -> int:
    return _FILE_BYTES * len(served.corpus.files)


def _original(store: Store, file: StoredFile) -> bytes:
    try:
        data = b"".join(store.blobs.stream(file.blob, ORIGINAL))
    except MissingObjectError:
        data = None
    if data is None or sha256(data).hexdigest() != file.sha256:
        message = f"The stored copy of {file.name} is missing or damaged. Upload the file again."
        raise FileSearchError("file_damaged", message)
    return data
