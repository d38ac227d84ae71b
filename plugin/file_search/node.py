"""The node: a tool definition with its pinned files, and the runs made from it."""

import os
import threading
import uuid
from collections.abc import Sequence
from time import monotonic
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic import ValidationError

from file_search.cache.disk import DiskCache
from file_search.cache.shared import Cache, memory_of
from file_search.errors import FileSearchError
from file_search.inputs.attachments import Files, as_inputs
from file_search.inputs.metadata import Filters, check_filters, parse_filters
from file_search.limits import Limits
from file_search.process.forks import renew_after_fork
from file_search.run import Run
from file_search.runs.local.conversations import Conversations
from file_search.runs.local.fixed import Setup
from file_search.runs.local.paths import Paths
from file_search.runs.local.record import RunRecord
from file_search.runs.rules import Opening, check_joining, check_reopening
from file_search.settings import Mode, NodeSettings, explain
from file_search.tools.naming import Naming
from file_search.tools.observing import OnCall, checked_on_call
from file_search.tools.offer import Offer

_DEFAULTS = NodeSettings()
_ENDED_IDS_REMEMBERED = 100_000
_SWEEP_SECONDS = 60


class FileSearch(Offer):
    """A `file_search` tool over `files`, which every run searches beside its own. Thread-safe.

    Nothing is read until a run's first call, so each run sees pinned paths as they are then. `name` prefixes
    the tools' names and `description` says what the files are, for an agent that has several nodes. Text and
    indexes are kept in `cache`, by default one that nodes share, and also in `cache_dir` if it is given.
    `on_call` gets each Call once it is answered.
    Raises FileSearchError for a setting or a file of the wrong kind.
    """

    def __init__(
        self,
        files: Files = None,
        *,
        mode: Mode = _DEFAULTS.mode,
        max_text_bytes: int = _DEFAULTS.max_text_bytes,
        max_pdf_pages: int = _DEFAULTS.max_pdf_pages,
        whole_files: bool = _DEFAULTS.whole_files,
        fuzzy_threshold: float = _DEFAULTS.fuzzy_threshold,
        navigation: bool = _DEFAULTS.navigation,
        allow_whole_files: bool = _DEFAULTS.allow_whole_files,
        metadata_keys: Sequence[str] = _DEFAULTS.metadata_keys,
        tables: bool = _DEFAULTS.tables,
        page_images: bool = _DEFAULTS.page_images,
        max_reply_characters: int = _DEFAULTS.max_reply_characters,
        name: str | None = None,
        description: str | None = None,
        limits: Limits | None = None,
        cache: Cache | None = None,
        cache_dir: str | os.PathLike[str] | None = None,
        on_call: OnCall = None,
    ) -> None:
        given = locals()
        try:
            settings = NodeSettings(**{setting: given[setting] for setting in NodeSettings.model_fields})
        except ValidationError as error:
            raise FileSearchError("invalid_settings", explain(error)) from error
        if not isinstance(cache, Cache | None) or not isinstance(cache_dir, str | os.PathLike | None):
            raise FileSearchError("invalid_settings", "cache is a Cache(max_bytes), and cache_dir is a path.")
        limits, memory = limits or Limits(), memory_of(cache)
        disk = DiskCache(cache_dir, limits.max_disk_cache_bytes) if cache_dir else None
        self._setup = Setup(
            pinned=tuple(as_inputs(files)), settings=settings, limits=limits, cache=memory, disk=disk
        )
        self._naming = Naming(name, description)
        self._on_call = checked_on_call(on_call)
        self._conversations = Conversations(limits, Paths(memory, None, limits))
        self._runs: WeakValueDictionary[str, Run] = WeakValueDictionary()
        # A run with an id of the caller's outlives the caller's reference; any other goes with it.
        self._kept: dict[RunRecord, Run] = {}
        self._ended: LRUCache[str, Opening] = LRUCache(_ENDED_IDS_REMEMBERED)
        self._last_sweep = monotonic()
        self._after_fork()
        renew_after_fork(self)

    def run(
        self,
        run_id: str | None = None,
        files: Files = None,
        *,
        conversation: str | None = None,
        filters: Filters = None,
    ) -> Run:
        """The run of that id, started if need be, with `files` added to it. No id gives a new run.

        A run of a `conversation` also searches the files of its earlier runs. Under `filters`, it sees only
        the files whose metadata meets them all, whatever the model asks.

        Reopening an ended run with no file if it had its own, or without its conversation or filters,
        raises `run_expired`, since its searches would differ in silence. Giving a live run another
        conversation or other filters raises `conflict`.
        """
        inputs = as_inputs(files)
        named = run_id not in (None, "")
        run_id = str(run_id) if named else uuid.uuid4().hex
        conversation = None if conversation in (None, "") else str(conversation)
        given = Opening(has_files=bool(inputs), conversation=conversation, filters=parse_filters(filters))
        with self._lock:
            self._sweep()
            run = self._runs.get(run_id)
            if run is not None and run._record.is_live():
                check_joining(run_id, run._record.opening, given)
            else:
                if ended := self._ended.get(run_id):
                    check_reopening(run_id, ended, given)
                if given.filters:
                    earlier = self._conversations.files_of(conversation) if conversation else []
                    if known := [*self._setup.pinned, *(one.file for one in earlier), *inputs]:
                        metadata = (one.metadata or {} for one in known)
                        check_filters(given.filters, metadata, self._setup.settings.metadata_keys)
                self._ended.pop(run_id, None)
                record = RunRecord(run_id, self._setup, given, self._conversations, self._note_end)
                run = self._runs[run_id] = Run(record, self._naming, self._on_call)
            if named:
                self._kept[run._record] = run
            # Here, so that no call on that id can start the run before it has its files.
            run.add_files(inputs)
        return run

    def forget(self, conversation: str) -> None:
        """Drop a conversation's files. Its live runs keep theirs, and its next run starts afresh."""
        self._conversations.forget(str(conversation))

    def note_missed_turns(self, conversation: str) -> None:
        """Have its later runs say that files of its earlier turns may be missing, as after a restart."""
        self._conversations.note_missed_turns(str(conversation))

    @property
    def settings(self) -> NodeSettings:
        return self._setup.settings

    def _after_fork(self) -> None:
        self._lock = threading.RLock()

    def _note_end(self, record: RunRecord, opening: Opening) -> None:
        with self._lock:
            run = self._runs.get(record.id)
            self._kept.pop(record, None)
            if run is not None and run._record is record:
                del self._runs[record.id]
                if opening != Opening():
                    self._ended[record.id] = opening

    def _sweep(self) -> None:
        if monotonic() - self._last_sweep > min(_SWEEP_SECONDS, self._setup.limits.run_idle_seconds):
            self._last_sweep = monotonic()
            for record in list(self._kept):
                record.is_live()
