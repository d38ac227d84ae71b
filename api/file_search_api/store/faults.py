"""The store's errors. Of a failing disk or service, a caller gets the kind and an operator the cause."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from file_search import FileSearchError


class DetailedError(FileSearchError):
    """An error whose facts also stand in fields, for a page that words it in its own language."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(code, message)
        self.details = details


def limit_exceeded(message: str, limit: str, maximum: int, **details: object) -> DetailedError:
    return DetailedError("limit_exceeded", message, limit=limit, maximum=maximum, **details)


def wrong_field(field: str, problem: str) -> DetailedError:
    return DetailedError("invalid_request", f"{field}: {problem} Nothing was stored.", fields=[field])


class StorageError(FileSearchError):
    """Always raised from the error of the system or the driver."""

    @property
    def detail(self) -> str:
        """The cause in its own words, less the statement or the path that comes with them."""
        cause = getattr(self.__cause__, "orig", self.__cause__)
        return str(getattr(cause, "strerror", None) or cause).partition("\n")[0][:500]


def storage_full() -> StorageError:
    return StorageError(
        "storage_full", "The server's disk is full. Try again once its operator has freed some space."
    )


def unavailable(what: str) -> StorageError:
    return StorageError("storage_unavailable", f"The server cannot use its {what}. Try again shortly.")


@contextmanager
def disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise storage_full() from error
        raise unavailable("disk") from error
