"""The node: a tool definition with its pinned files, and the runs made from it."""

import threading
import uuid
from time import monotonic
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic import ValidationError

from file_search.attachments import Files, as_inputs
from file_search.errors import FileSearchError
from file_search.limits import Limits
from file_search.run import Run, run_expired
from file_search.settings import Mode, NodeSettings, explain
from file_search.tools import offered_tools
from file_search.tools.instructions import instructions_for

_DEFAULTS = NodeSettings()
_ENDED_IDS_REMEMBERED = 100_000
_SWEEP_SECONDS = 60


class FileSearch:
    """A `file_search` tool over `files`, which every run searches beside its own. Thread-safe.

    Nothing is read until a run's first call, so each run sees pinned paths as they are then.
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
        limits: Limits | None = None,
    ) -> None:
        try:
            self._settings = NodeSettings(
                mode=mode,
                max_text_bytes=max_text_bytes,
                max_pdf_pages=max_pdf_pages,
                whole_files=whole_files,
                fuzzy_threshold=fuzzy_threshold,
                navigation=navigation,
            )
        except ValidationError as error:
            raise FileSearchError("invalid_settings", explain(error)) from error
        self._limits = limits or Limits()
        self._pinned = tuple(as_inputs(files))
        self._lock = threading.RLock()
        self._runs: WeakValueDictionary[str, Run] = WeakValueDictionary()
        # A run with an id of the caller's outlives the caller's reference; any other goes with it.
        self._kept: set[Run] = set()
        self._lost_their_files: LRUCache[str, bool] = LRUCache(_ENDED_IDS_REMEMBERED)
        self._last_sweep = monotonic()

    def run(self, run_id: str | None = None, files: Files = None) -> Run:
        """The run of that id, started if need be, with `files` added to it. No id gives a new run.

        Reopening an ended run without the files that it had raises `run_expired`, since its searches
        would miss them in silence.
        """
        inputs = as_inputs(files)
        named = run_id not in (None, "")
        run_id = str(run_id) if named else uuid.uuid4().hex
        with self._lock:
            self._sweep()
            run = self._runs.get(run_id)
            if run is None or not run._is_live():
                if run_id in self._lost_their_files and not inputs:
                    raise run_expired(run_id)
                self._lost_their_files.pop(run_id, None)
                run = self._runs[run_id] = Run(
                    run_id, self._pinned, self._settings, self._limits, self._forget
                )
            if named:
                self._kept.add(run)
            run.add_files(inputs)
        return run

    def tool_schemas(self) -> list[dict[str, Any]]:
        """What the model is offered: each tool's `name`, `description` and JSON Schema `parameters`."""
        return [tool.schema() for tool in offered_tools(self._settings)]

    @property
    def instructions(self) -> str:
        """A short prompt on using the offered tools well."""
        return instructions_for(self._settings)

    def _forget(self, run: Run, had_files: bool) -> None:
        with self._lock:
            self._kept.discard(run)
            if self._runs.get(run.id) is run:
                del self._runs[run.id]
                if had_files:
                    self._lost_their_files[run.id] = True

    def _sweep(self) -> None:
        if monotonic() - self._last_sweep > min(_SWEEP_SECONDS, self._limits.run_idle_seconds):
            self._last_sweep = monotonic()
            for run in list(self._kept):
                run._is_live()
