"""Holds the files that a worker found inside another until each is read, on disk once they are large."""

from collections.abc import Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Self

from file_search.errors import Remark
from file_search.extract.model.document import Embedded

_MEMORY_BYTES = 8 * 1024 * 1024


class Spool:
    def __init__(self) -> None:
        self.size = 0
        self._entries: list[tuple[str, int, int, Remark | None]] = []
        self._file = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115 - closed on exit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # On a full disk, closing tries the failed write again.
            self._file.close()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, file: Embedded) -> None:
        """Raises OSError if the temporary folder has no room."""
        self._file.write(file.data)
        self._file.flush()
        self._entries.append((file.name, self.size, len(file.data), file.remark))
        self.size += len(file.data)

    def __iter__(self) -> Iterator[Embedded]:
        for name, start, size, remark in self._entries:
            self._file.seek(start)
            yield Embedded(name, self._file.read(size), remark)
