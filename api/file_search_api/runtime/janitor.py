"""The thread that expires what is idle. The first request starts it, since a mounted app has no lifespan."""

import logging
import threading

from file_search import FileSearchError
from file_search_api.service.service import Service
from file_search_api.store.cleanup import sweep
from file_search_api.store.files import gone

_log = logging.getLogger(__name__)


class Janitor:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def start(self) -> None:
        """Cheap if it is running. It also starts one anew in a forked worker."""
        with self._lock:
            if self._thread is None or not self._thread.is_alive():
                self._stopping.clear()
                self._thread = threading.Thread(target=self._work, name="file-search-janitor", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        """A sweep that is cut short is finished by the next one, so this does not wait long."""
        self._stopping.set()
        if self._thread:
            self._thread.join(1)

    def _work(self) -> None:
        settings, store, memory = self._service.settings, self._service.store, self._service.memory
        corpora = self._service.corpora
        while not self._stopping.is_set():
            memory.drop_idle(settings.run_idle_seconds)
            try:
                sweep(store)
                corpora.drop_files(gone(store, list(corpora.file_ids())))  # Any replica may have freed them.
            except FileSearchError as error:
                _log.warning("sweep_postponed", extra={"error": error.code})
            except Exception:  # noqa: BLE001 - One failure must not end all sweeping.
                _log.exception("sweep_failed")
            self._stopping.wait(settings.sweep_seconds)
