"""The cache of a server, which must stay within its bound even if work has to wait for that."""

import gc
import time

from file_search.cache.memory import MemoryCache
from file_search.errors import FileSearchError

_POLL_SECONDS = 0.05


class Budget(MemoryCache):
    """Work for which there is no room waits for calls in progress to end, for `wait_seconds` at most."""

    def __init__(self, max_bytes: int, wait_seconds: float) -> None:
        super().__init__(max_bytes)
        self._wait_seconds = wait_seconds

    def check_fits(self, nbytes: int) -> None:
        """Raises `limit_exceeded` for work that no waiting would let in."""
        if nbytes > self.max_bytes:
            raise FileSearchError(
                "limit_exceeded",
                f"Indexing these files takes at least {nbytes:,} bytes of memory, and the server has "
                f"{self.max_bytes:,} (memory_budget_bytes). Use fewer files, or cut them.",
            )

    def _reserve(self, nbytes: int, beside_bytes: int) -> None:
        self.check_fits(nbytes + beside_bytes)
        give_up_at = time.monotonic() + self._wait_seconds
        if self._try_to_reserve(nbytes):
            return
        gc.collect()  # A failed call's traceback may still hold its files.
        while not self._try_to_reserve(nbytes):
            if time.monotonic() > give_up_at:
                cause = "calls in progress hold all of its memory (memory_budget_bytes)"
                raise FileSearchError("busy", f"The server is busy: {cause}. Try again shortly.")
            # Memory comes back when the last holder of a value lets go, which tells nobody.
            time.sleep(_POLL_SECONDS)

    def _try_to_reserve(self, nbytes: int) -> bool:
        contents = self._contents
        with contents.lock:
            kept = list(contents.kept.values()) if contents.used_bytes() + nbytes > self.max_bytes else []
            contents.shrink(self.max_bytes - nbytes)
            # To evict what a call in progress holds frees nothing, and the next call would build it again.
            for entry in kept:
                if entry.kept is None and (value := entry.value) is not None:
                    contents.keep(entry, value)
            if fits := contents.used_bytes() + nbytes <= self.max_bytes:
                contents.reserved_bytes += nbytes
            return fits
