"""What every use case draws on: the store, the lanes of threads and the memory budget."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from file_search import FileSearchError
from file_search.cache.budget import Budget
from file_search.extract import ExtractOptions
from file_search.process.cores import usable_cores
from file_search.process.pool import reserve_workers
from file_search.settings import NodeSettings
from file_search.tables.workers import statements_at_once
from file_search_api.runtime.admission import Gate, Lane
from file_search_api.runtime.pacing import Pacer
from file_search_api.service.corpora import Corpora
from file_search_api.settings import ServerSettings
from file_search_api.store import Session, cleanup, open_store
from file_search_api.store.files import StoredFile
from file_search_api.store.freeing import Freed
from file_search_api.store.texts import StoredText, find_texts, read_text

Result = TypeVar("Result")
P = ParamSpec("P")

_COPIES_WHILE_READ = 4  # Its bytes, their decoding, the Document, and its stored form.
_READ_PER_BYTE_KEPT = 32  # Of a file that is cut, at most this much more is looked at.

_log = logging.getLogger(__name__)


class Resources:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.limits = settings.limits
        self.store = open_store(settings)
        self.store.database.reserve_journal()

        def lane(name: str, threads: int, share: int, longer: float = 0) -> Lane:
            wait = settings.queue_timeout_seconds + longer
            return Lane(name, threads=threads, share=share, max_queued=settings.max_queued, wait_seconds=wait)

        cores = min(max(usable_cores(), 2), 4)
        self.database = lane("the database", 8, 4)
        self.storage = lane("the blob store", 16, 8)
        # With a quarter of the threads each, it takes four accounts to keep a fifth waiting.
        self.searching = lane("a search thread", 4 * cores, cores)
        # A statement may hold its process for seconds, so it waits apart, and no account gets them all.
        statements = statements_at_once()
        self.querying = lane(
            "an SQL process", statements, statements // 2, longer=settings.sql_timeout_seconds
        )
        self.indexing = lane("an indexer", 8, 2)
        # Whoever waits for a parser must be able to outlast the files that are ahead.
        workers = settings.parse_workers
        reserve_workers(workers)
        # Text needs no worker, so two accounts that hold them all still leave threads for it.
        self.parsing = lane("a parser", 2 * workers, workers - 1, longer=4 * settings.parse_timeout_seconds)
        self.uploads = Gate(settings.max_uploads)
        self.pacer = Pacer()
        self.memory = Budget(settings.memory_budget_bytes, settings.queue_timeout_seconds)
        self.corpora = Corpora(self.store, self.memory)

    async def read(
        self,
        account: str,
        query: Callable[Concatenate[Session, P], Result],
        *given: P.args,
        **named: P.kwargs,
    ) -> Result:
        """Call a function of the store, in that account's turn."""
        return await self.database.run(account, _call_in, self.store.read(account), query, given, named)

    async def write(
        self,
        account: str,
        change: Callable[Concatenate[Session, P], Result],
        *given: P.args,
        **named: P.kwargs,
    ) -> Result:
        """The same, in one transaction."""
        return await self.database.run(account, _call_in, self.store.write(account), change, given, named)

    async def texts(
        self, account: str, files: Sequence[StoredFile], settings: NodeSettings
    ) -> list[StoredText]:
        """Each file's text under those settings. What was never read so is parsed now."""
        options = settings.extract_options(self.limits)
        found = await self.read(account, find_texts, files, options)
        missing = [file for file, text in zip(files, found, strict=True) if text is None]
        parsed = iter(
            await self.parsing.map(account, lambda file: self.read_text(account, file, options), missing)
        )
        return [text or next(parsed) for text in found]

    def read_text(
        self, account: str, file: StoredFile, options: ExtractOptions, upload: Path | None = None
    ) -> StoredText:
        """Parse and store one file's text, with room made for it. It blocks: call it in the parsing lane."""
        size = min(file.size, _READ_PER_BYTE_KEPT * (options.max_text_bytes or file.size))
        with self.memory.reserved(min(_COPIES_WHILE_READ * size, self.memory.max_bytes // 2)):
            return read_text(self.store, account, file, options, upload)

    async def free(self, account: str, freed: Freed) -> None:
        """Give back memory, and remove trash now if that can be done. The next sweep does it otherwise."""
        self.corpora.drop_files(freed.file_ids)
        try:
            if freed.blobs:
                await self.storage.run(account, cleanup.empty_trash, self.store, freed.blobs)
        except FileSearchError as error:
            _log.warning("removal_postponed", extra={"error": error.code})


def _call_in(
    opened: AbstractContextManager[Session], function: Callable[..., Result], given: Any, named: Any
) -> Result:
    with opened as session:
        return function(session, *given, **named)
