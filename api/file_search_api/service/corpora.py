"""From a stored list of files and texts to the Corpus that calls search, within the memory budget.

Each account has its own view of the cache, so none is ever served what was worked out for another.
"""

import json
import threading
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from weakref import WeakSet

from file_search.cache.budget import Budget
from file_search.extract import Document, ExtractOptions
from file_search.limits import MEGABYTE
from file_search.runs.corpus import Corpus, File
from file_search.runs.snapshots import RunLimiter, assemble, key_of, widened
from file_search_api.store import Store
from file_search_api.store.blobs import ORIGINAL
from file_search_api.store.run_rows import RunFile
from file_search_api.store.texts import load_document

_FILE_BYTES = 2_000  # What a corpus holds for each file beside its text: records, names and a catalogue.
_FETCHED_AT_ONCE = 8


def corpus_key(files: Sequence[RunFile]) -> str:
    """Equal for equal corpora."""
    return sha256(json.dumps([(one.file.id, one.fixed()) for one in files]).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class _Text:
    document: Document
    key: str
    """From its content, so that a stand-in for a lost text can never pass for that text."""
    is_exact: bool


@dataclass(frozen=True, eq=False)
class Served:
    """A corpus in the cache, with what it was made from."""

    corpus: Corpus
    key: str
    whole: tuple[int, ...]
    """The places of the attached files that are read whole."""
    files: Sequence[RunFile]
    """Those of `corpus.attached`."""
    texts: Sequence[tuple[RunFile, _Text]]
    """The budget counts a text for as long as it is held here."""


class Corpora:
    """`build` blocks. Threads that ask for one corpus together share one build."""

    def __init__(self, store: Store, budget: Budget) -> None:
        self._store = store
        self._budget = budget
        self._served: WeakSet[Served] = WeakSet()
        self._lock = threading.Lock()

    def find(self, account: str, key: str, whole: tuple[int, ...] = ()) -> Served | None:
        """The corpus of that key if it is in memory, with the attached files at those places read whole."""
        served: Served | None = self._budget.of(account).get(("corpus", key, whole))
        return served

    def build(
        self,
        account: str,
        key: str,
        files: Sequence[RunFile],
        options: ExtractOptions,
        cut: Served | None,
        whole: tuple[int, ...],
    ) -> Served:
        """The corpus of `files`, or else `cut` with their texts in its attached files at `whole`."""
        cache, files = self._budget.of(account), [one for one in files if one.text_sha256]

        def make() -> Served:
            cache.check_fits(min(sum(one.memory_bytes for one in files), options.limits.max_run_text_bytes))
            limiter, read, texts = RunLimiter(options.limits), [], []
            for one, text in zip(files, self._texts(account, files, options), strict=True):
                read.append(limiter.admit(self._file(one, text)))
                if read[-1].document is text.document:
                    texts.append((one, text))
            if cut:
                corpus = widened(cut.corpus, dict(zip(whole, read, strict=True)), options)
                served = Served(corpus, key, whole, cut.files, [*cut.texts, *texts])
            else:
                served = Served(assemble(read, cache, options), key, whole, files, texts)
                served.corpus.index  # noqa: B018 - Indexing belongs to this lane, and not to a search's.
            with self._lock:
                self._served.add(served)
            return served

        return cache.get_or_build(
            ("corpus", key, whole),
            make,
            size_of=lambda served: _FILE_BYTES * len(served.corpus.files),
            keep=lambda served: all(text.is_exact for _, text in served.texts),
        )

    def file_ids(self) -> set[str]:
        with self._lock:
            return {one.file.id for served in self._served for one in served.files}

    def drop_files(self, file_ids: Collection[str]) -> None:
        """Let go of what was made from files that are gone: nothing can ask for it again."""
        if not (gone := set(file_ids)):
            return
        with self._lock:
            affected = [served for served in self._served if any(one.file.id in gone for one in served.files)]
        for served in affected:
            served.corpus.cache.drop(("corpus", served.key, served.whole))
            for one, _ in served.texts:
                if one.file.id in gone:
                    served.corpus.cache.drop(_text_key(one))
            served.corpus.drop_from_cache({file.key for file in served.corpus.files if file.id in gone})

    def _texts(self, account: str, files: Sequence[RunFile], options: ExtractOptions) -> Iterator[_Text]:
        """Each file's text. A few are fetched at a time, since a blob store may be slow to answer."""
        cache = self._budget.of(account)

        def load(one: RunFile) -> _Text:
            with cache.reserved(2 * one.memory_bytes):  # Its stored bytes, and the Document made from them.
                document, is_exact = load_document(self._store, account, one.file, options, one.text_sha256)
                return _Text(document, key_of(document), is_exact)

        def fetch(one: RunFile) -> _Text:
            return cache.get_or_build(
                _text_key(one),
                partial(load, one),
                lambda text: text.document.nbytes,
                lambda text: text.is_exact,
            )

        with ThreadPoolExecutor(_FETCHED_AT_ONCE, "file-search-fetch") as pool:
            for start in range(0, len(files), _FETCHED_AT_ONCE):
                found = [
                    # A large text is long work, which takes its supervisor along so as to give way.
                    cache.get(_text_key(one))
                    or pool.submit(
                        (copy_context() if one.memory_bytes > MEGABYTE else Context()).run, fetch, one
                    )
                    for one in files[start : start + _FETCHED_AT_ONCE]
                ]
                yield from (one if isinstance(one, _Text) else one.result() for one in found)

    def _file(self, one: RunFile, text: _Text) -> File:
        return File(
            name=one.file.name,
            document=text.document,
            key=text.key,
            size=one.file.size,
            id=one.file.id,
            metadata=one.file.metadata,
            original=partial(self._store.blobs.read, one.file.blob, ORIGINAL, one.file.sha256),
            group="pinned" if one.origin == "pinned" else "run",
            turns=one.turns,
        )


def _text_key(one: RunFile) -> tuple[str, ...]:
    return "text", one.file.blob, one.text_sha256
