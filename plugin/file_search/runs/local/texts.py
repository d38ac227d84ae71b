"""Extracted text by content: from memory, from the cache on disk, or from the extractor.

A reading that failed for a passing cause is kept only until it is due to be tried again.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from time import time
from typing import NamedTuple

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.extract import Document
from file_search.limits import Limits
from file_search.runs.rules import retry_wait
from file_search.runs.snapshots import key_of


class _Failure(NamedTuple):
    document: Document
    tries: int
    retry_at: float


class Texts:
    """Thread-safe. Every method that gives a Document gives its key too."""

    def __init__(self, cache: MemoryCache, disk: DiskCache | None, limits: Limits) -> None:
        self._cache = cache
        self._disk = disk
        # Other limits might not fail.
        self._conditions = f"{limits.parse_timeout_seconds}/{limits.parse_memory_bytes}"

    def find(self, key: str) -> tuple[Document, str] | None:
        """The text of that `cache_key`, unless it has to be extracted."""
        if (document := self._cache.get(("text", key))) is not None:
            return document, key
        if self._disk and (stored := self._disk.get(f"text/{key}")):
            with suppress(ValueError):
                document = Document.from_bytes(stored)
                self._cache.put(("text", key), document, document.nbytes)
                return document, key
        if (failure := self._failure(key)) and time() < failure.retry_at:
            return failure.document, key_of(failure.document)
        return None

    def extract(self, key: str, read: Callable[[], Document]) -> tuple[Document, str]:
        """Call `read`, once however many threads ask, and keep its result."""

        def read_and_store() -> Document:
            start = time()
            document = read()
            if document.transient:
                self._record_failure(key, document, time() - start)
            elif self._disk:
                self._disk.put(f"text/{key}", document.to_bytes())
            return document

        document = self._cache.get_or_build(
            ("text", key), read_and_store, lambda one: one.nbytes, keep=lambda one: not one.transient
        )
        return document, key_of(document) if document.transient else key

    def _failure(self, key: str) -> _Failure | None:
        failure: _Failure | None = self._cache.get(("failure", self._conditions, key))
        if failure is None and self._disk and (stored := self._disk.get(f"failure/{self._conditions}/{key}")):
            head, _, body = stored.partition(b"\n")
            with suppress(ValueError):
                return _Failure(Document.from_bytes(body), *json.loads(head))
        return failure

    def _record_failure(self, key: str, document: Document, seconds_lost: float) -> None:
        earlier = self._failure(key)
        tries = earlier.tries + 1 if earlier else 1
        failure = _Failure(document, tries, time() + retry_wait(seconds_lost, tries))
        self._cache.put(("failure", self._conditions, key), failure, document.nbytes)
        if self._disk:
            head = json.dumps([tries, failure.retry_at]).encode()
            self._disk.put(f"failure/{self._conditions}/{key}", head + b"\n" + document.to_bytes())
