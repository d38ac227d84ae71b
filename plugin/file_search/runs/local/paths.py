"""Reads a file on disk, and remembers its digest against its `stat`, as git's index does."""

import os
import stat
import time
from hashlib import sha256

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.extract import ExtractionError
from file_search.limits import Limits
from file_search.text.wording import say

# File systems keep times in ticks of up to two seconds: a file that is younger could change unseen.
_SETTLED_NANOSECONDS = 2_500_000_000


class Paths:
    """Every method raises ExtractionError for a file that cannot be had."""

    def __init__(self, cache: MemoryCache, disk: DiskCache | None, limits: Limits) -> None:
        self._cache = cache
        self._disk = disk
        self._limits = limits

    def known(self, path: str) -> tuple[str, int] | None:
        """The digest and size of a file that has not changed since it was read."""
        status = self._status(path)
        version = _version(path, status)
        digest: str | None = self._cache.get(("digest", version))
        if digest is None and self._disk and (stored := self._disk.get(_disk_key(version))):
            self._cache.put(("digest", version), digest := stored.decode(), len(path))
        return (digest, status.st_size) if digest else None

    def read(self, path: str) -> tuple[bytes, str]:
        """The file's bytes and their digest."""
        status = self._status(path)
        age = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)
        try:
            with open(path, "rb") as stream:
                data = stream.read(status.st_size + 1)
                if len(data) > status.st_size:  # It is still being written, or its size is not known.
                    data += stream.read(self._limits.max_file_bytes + 1 - len(data))
            version_after = _version(path, os.stat(path))
        except OSError as error:
            raise _unopened(error) from error
        check_size(len(data), self._limits)
        version = _version(path, status)
        is_settled = age > _SETTLED_NANOSECONDS and len(data) == status.st_size and version == version_after
        if is_settled and (known := self._cache.get(("digest", version))):
            return data, known
        digest = sha256(data).hexdigest()
        if is_settled:
            self._cache.put(("digest", version), digest, len(path))
            if self._disk:
                self._disk.put(_disk_key(version), digest.encode())
        return data, digest

    def read_again(self, path: str, digest: str) -> bytes:
        """The bytes that had that digest."""
        data, found = self.read(path)
        if found != digest:
            message = say("It has changed since this run started. The next run will read it.")
            raise ExtractionError("unreadable", message)
        return data

    def _status(self, path: str) -> os.stat_result:
        try:
            status = os.stat(path)
        except (OSError, ValueError) as error:
            raise _unopened(error) from error
        if stat.S_ISDIR(status.st_mode):
            raise ExtractionError("unreadable", say("The folder could not be listed."))
        if not stat.S_ISREG(status.st_mode):
            raise ExtractionError("skipped", say("It is a pipe, a socket or a device, not a file."))
        check_size(status.st_size, self._limits)
        return status


class TooLargeError(ExtractionError):
    def __init__(self, size: int, limit: int) -> None:
        message = say(
            "Its {size:,} bytes are over the limit of {limit:,} (max_file_bytes).", size=size, limit=limit
        )
        super().__init__("skipped", message)
        self.size = size


def check_size(size: int, limits: Limits) -> None:
    if size > limits.max_file_bytes:
        raise TooLargeError(size, limits.max_file_bytes)


def _unopened(error: Exception) -> ExtractionError:
    if isinstance(error, FileNotFoundError):
        return ExtractionError("unreadable", say("The file does not exist."))
    cause = getattr(error, "strerror", None) or "the path is not valid"
    return ExtractionError("unreadable", say("The file could not be opened: {cause}.", cause=cause))


def _version(path: str, status: os.stat_result) -> tuple[object, ...]:
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _disk_key(version: tuple[object, ...]) -> str:
    return f"digest/{sha256(ascii(version).encode()).hexdigest()}"
