"""What a failing disk or service is called in a reply. The cause is left out: it may hold a path."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from file_search.errors import FileSearchError


def storage_full() -> FileSearchError:
    return FileSearchError(
        "storage_full", "The server's disk is full. Try again once its operator has freed some space."
    )


def unavailable(what: str) -> FileSearchError:
    return FileSearchError("storage_unavailable", f"The server cannot use its {what}. Try again shortly.")


@contextmanager
def disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise storage_full() from error
        raise unavailable("disk") from error
