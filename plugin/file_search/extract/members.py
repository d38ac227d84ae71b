"""Reads the files inside a file, each as if it had been attached alone.

The limits on nesting, count and size hold for the outermost file and all that is in it, so that archives of
archives cannot multiply them. A member's name is a label: nothing here opens a path.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from tempfile import SpooledTemporaryFile
from typing import IO, Self, TypeAlias

from file_search.errors import Remark
from file_search.extract.model.document import Document, Embedded, Member
from file_search.limits import Limits
from file_search.process.lazy import cached_property
from file_search.text.wording import say

Read: TypeAlias = Callable[[str, bytes, "Spool"], Document]
"""Reads one file from its name and bytes, and puts the files inside it on the spool."""

# All the members of a file share this many times `parse_timeout_seconds`.
_TIMEOUTS = 10
_NAME_CHARACTERS = 200
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COMPRESSED = (".gz", ".bz2", ".xz")
_MEMORY_BYTES = 8 * 1024 * 1024


class Spool:
    """Holds the files that a worker found inside another until each is read, on disk once they are large."""

    def __init__(self) -> None:
        self.size = 0
        self._entries: list[tuple[str, int, int, Remark | None]] = []

    @cached_property
    def _file(self) -> IO[bytes]:
        """Made for the first member, since most files have none."""
        return SpooledTemporaryFile(_MEMORY_BYTES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_file" in vars(self):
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


def with_members(name: str, document: Document, spool: Spool, read: Read, limits: Limits) -> Document:
    """`document` with the files on `spool`, and those inside them, as its members."""
    if not spool:
        return document
    document, members = _Walk(read, limits).enter(name, document, spool, depth=1)
    transient = document.transient or any(member.document.transient for member in members)
    return replace(document, members=tuple(members), transient=transient)


def name_inside(name: str) -> str:
    """The name of what a compressed file holds: `app.log` for `app.log.gz`. Empty for other files."""
    base = name.rpartition("/")[2]
    return base.rpartition(".")[0] if base.lower().endswith(_COMPRESSED) else ""


def labelled(spool: Spool, container: str) -> Iterator[Embedded]:
    """The files on `spool`, under names that are safe to show and that differ."""
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = {}
    for file in spool:
        name = wanted = _label(file.name) or _label(name_inside(container)) or "unnamed"
        stem, dot, extension = wanted.rpartition(".")
        while name in taken:
            number = next(numbers.setdefault(wanted, count(2)))
            name = (
                f"{stem} ({number}).{extension}" if dot and "/" not in extension else f"{wanted} ({number})"
            )
        taken.add(name)
        yield replace(file, name=name)


def _label(name: str) -> str:
    parts = (part.strip() for part in _UNPRINTABLE.sub(" ", name).replace("\\", "/").split("/"))
    label = "/".join(part for part in parts if part not in ("", ".", ".."))
    return label if len(label) <= _NAME_CHARACTERS else f"…{label[1 - _NAME_CHARACTERS :]}"


class _Walk:
    def __init__(self, read: Read, limits: Limits) -> None:
        self._read = read
        self._limits = limits
        self._count = 0
        self._unpacked_bytes = 0
        self._text_bytes = 0
        self._seconds = _TIMEOUTS * limits.parse_timeout_seconds
        self._started = time.monotonic()

    def enter(self, name: str, document: Document, spool: Spool, depth: int) -> tuple[Document, list[Member]]:
        """`document`, with a remark if some of its files were left out, and the members that were read."""
        members: list[Member] = []
        self._unpacked_bytes += spool.size
        for position, file in enumerate(labelled(spool, name)):
            late = time.monotonic() - self._started > self._seconds
            if reason := self._limit_passed(depth, late):
                left = len(spool) - position
                which = (
                    say("{count:,} files, from {name} on,", count=left, name=file.name)
                    if left > 1
                    else file.name
                )
                message = say(
                    "Inside it, {which} {count:was|were} not searched: {reason}. Attach them apart.",
                    which=which,
                    count=left,
                    reason=reason,
                )
                remarks = (*document.remarks, Remark("skipped", message))
                return replace(document, remarks=remarks, transient=document.transient or late), members
            members += self._members_for(file, depth)
        return document, members

    def _limit_passed(self, depth: int, late: bool) -> str | None:
        limits = self._limits
        if depth > limits.max_nesting:
            return say("files are opened {limit} deep at most (max_nesting)", limit=limits.max_nesting)
        if self._count >= limits.max_members:
            return say("one file may hold {limit:,} others at most (max_members)", limit=limits.max_members)
        if max(self._unpacked_bytes, self._text_bytes) > limits.max_expanded_bytes:
            return say(
                "one file may expand to {limit:,} bytes at most (max_expanded_bytes)",
                limit=limits.max_expanded_bytes,
            )
        if late:
            return say(
                "time ran out after {seconds:g} s (10 times parse_timeout_seconds)", seconds=self._seconds
            )
        return None

    def _members_for(self, file: Embedded, depth: int) -> list[Member]:
        self._count += 1
        if file.remark:
            return [Member(file.name, 0, Document(remarks=(file.remark,)))]
        with Spool() as spool:
            document = self._read(file.name, file.data, spool)
            self._text_bytes += len(document.text)
            document, nested = self.enter(file.name, document, spool, depth + 1)
        renamed = (replace(member, name=f"{file.name}/{member.name}") for member in nested)
        return [Member(file.name, len(file.data), document), *renamed]
