"""What a builder sees of the cache in memory: its bound, its size, and a way to empty it."""

from file_search.cache.memory import MemoryCache
from file_search.errors import FileSearchError
from file_search.limits import MEGABYTE


class Cache:
    """Keeps extracted text and indexes for later runs, within `max_bytes`. Thread-safe.

    The least recently used goes first. What live runs hold counts too, but is never taken from them.
    """

    def __init__(self, max_bytes: int = 1024 * MEGABYTE) -> None:
        if not isinstance(max_bytes, int) or max_bytes < 0:
            raise FileSearchError("invalid_settings", f"A cache's max_bytes is 0 or more, not {max_bytes!r}.")
        self._memory = MemoryCache(max_bytes)

    @property
    def max_bytes(self) -> int:
        return self._memory.max_bytes

    @property
    def used_bytes(self) -> int:
        """The memory that cached values take, those that only live runs hold included."""
        return self._memory.used_bytes

    def clear(self) -> None:
        """Forget everything. Live runs keep their own, which still counts but is no longer shared."""
        self._memory.clear()


_DEFAULT = Cache()


def memory_of(cache: Cache | None) -> MemoryCache:
    """What the engine works with. Nodes that are given no cache share one."""
    return (cache or _DEFAULT)._memory


def clear_caches() -> None:
    """Forget every text and index in the cache that nodes share by default. Live runs keep their own."""
    _DEFAULT.clear()
