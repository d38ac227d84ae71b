"""From a stored list of files and texts to the Corpus that calls search."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from weakref import WeakValueDictionary

from file_search.attachments import unique_names
from file_search.cache import Cache
from file_search.corpus import Corpus, File
from file_search.engine.loading import RunAllowance
from file_search.extract import Document, ExtractOptions
from file_search_api.runtime.memory import MemoryBudget
from file_search_api.store import Store
from file_search_api.store.files import StoredFile
from file_search_api.store.texts import StoredText, load_document

# Measured on 15 MB of contracts: the documents and their index peak at 4 times the documents' size while it
# is built, and settle at 2.7. Searches then add outlines, which no `nbytes` counts: a quarter, and 32 kB.
_BUILD_PEAK = 4
_UNCOUNTED_SHARE, _UNCOUNTED_BYTES = 0.25, 32_000
_FETCHED_AT_ONCE = 8


@dataclass(frozen=True)
class Snapshot:
    """Exactly what a run or a tool searches."""

    files: Sequence[StoredFile]
    texts: Sequence[tuple[str, int]]
    """The hash of each file's text, and the memory that it takes."""

    @classmethod
    def of(cls, files: Sequence[StoredFile], texts: Sequence[StoredText]) -> "Snapshot":
        return cls(files, [(text.sha256, text.summary["memory_bytes"]) for text in texts])

    @cached_property
    def key(self) -> str:
        """Equal for equal corpora. A file's id belongs to one account, so accounts share none."""
        return sha256(json.dumps([[file.id for file in self.files], self.texts]).encode()).hexdigest()


class Corpora:
    """Builds corpora within the memory budget. Those that have a file in common share its Document."""

    def __init__(self, store: Store, memory: MemoryBudget) -> None:
        self._store = store
        self._memory = memory
        self._limits = store.settings.limits
        self._documents: WeakValueDictionary[tuple[str, str], Document] = WeakValueDictionary()
        self._lock = threading.Lock()

    def build(self, account: str, key: str, snapshot: Snapshot, options: ExtractOptions) -> Corpus:
        """Blocks. Threads that ask for one key together share one build."""
        with self._memory.hold(key) as slot, slot.building:
            if slot.corpus is not None:
                return slot.corpus
            text_bytes = min(sum(size for _, size in snapshot.texts), 2 * self._limits.max_run_text_bytes)
            self._memory.reserve(slot, _BUILD_PEAK * text_bytes)
            files, exact = self._load(account, snapshot, options)
            corpus = Corpus(files, Cache(0))
            counted = corpus.index.nbytes + sum(file.document.nbytes for file in files)
            self._memory.resize(slot, round(counted * (1 + _UNCOUNTED_SHARE)) + _UNCOUNTED_BYTES)
            slot.file_ids = frozenset(file.id for file in snapshot.files)
            slot.corpus, slot.keep = corpus, exact
            return corpus

    def _load(self, account: str, snapshot: Snapshot, options: ExtractOptions) -> tuple[list[File], bool]:
        """The files, and whether each has the very text that was asked for."""
        names = unique_names(file.name for file in snapshot.files)
        allowance = RunAllowance(self._limits)
        stand_ins = []

        def load(position: int) -> File:
            file, (text, _) = snapshot.files[position], snapshot.texts[position]
            with self._lock:
                document = self._documents.get((file.blob, text))
            if document is None:
                document, exact = load_document(self._store, account, file, options, text)
                with self._lock:
                    if exact:
                        self._documents[file.blob, text] = document
                    else:
                        stand_ins.append(file)
            return File(name=names[position], document=document, key=text, size=file.size, id=file.id)

        files: list[File] = []
        with ThreadPoolExecutor(_FETCHED_AT_ONCE, "file-search-fetch") as pool:
            for start in range(0, len(names), _FETCHED_AT_ONCE):
                batch = range(len(names))[start : start + _FETCHED_AT_ONCE]
                files += map(allowance.admit, pool.map(load, batch))
        return files, not stand_ins
