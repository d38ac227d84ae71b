"""The fixed set of files that one run sees, and what is worked out over them on first use."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

import numpy as np

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.extract import Document, Remark
from file_search.inputs.left_out import LeftOutFiles
from file_search.inputs.metadata import Filter, Metadata, check_filters, meets
from file_search.inputs.selection import Selector
from file_search.limits import MEGABYTE
from file_search.process import deadlines
from file_search.process.lazy import cached_property
from file_search.runs.rules import Turns
from file_search.runs.segments import Indexed, Segments
from file_search.search import FileNames, Index
from file_search.structure import Structure

_UNCOUNTED_BYTES = 8 * MEGABYTE  # A usual search takes less, and never waits for memory.
_COPIES_OF_A_LINE = 6  # While a hit is cut from it. Minified JSON is one line, of any size.


@dataclass(frozen=True, kw_only=True, slots=True)
class File:
    """One file of a run. One that could not be read has a Document without text, whose remarks say why."""

    name: str
    document: Document
    key: str
    """Equal for two files only if their Documents are equal."""
    size: int = 0
    id: str | None = None
    metadata: Metadata = field(default_factory=dict)
    original: Callable[[], bytes] | None = None
    """Gives the bytes that the Document was read from. Raises FileSearchError if they are gone."""
    group: str = "pinned"
    """Files of one group come and go together, and so share segments."""
    attached_at: int = 0
    """Its place in `Corpus.attached`: for a member, that of its archive."""
    turns: Turns | None = None
    """For a file of a conversation."""
    superseded_by: str | None = None
    """The name of the file that a later turn brought under its name."""

    @property
    def is_cut(self) -> bool:
        return any(remark.code == "truncated" for remark in self.document.remarks)


class Corpus:
    """Immutable, so calls need no lock. Names are unique, and a file is addressed by its position.

    `attached` are the files as they were given, and `files` has the members of archives beside them.
    Two threads that race for a part make the same one, and the costly work in it is shared by the cache.
    """

    def __init__(
        self,
        files: Sequence[File],
        cache: MemoryCache,
        *,
        attached: Sequence[File] = (),
        disk: DiskCache | None = None,
        left_out: LeftOutFiles | None = None,
    ) -> None:
        self.files = tuple(files)
        self.attached = tuple(attached)
        self.cache = cache
        self.remarks: tuple[tuple[int, Remark], ...] = tuple(
            (position, remark) for position, file in enumerate(files) for remark in file.document.remarks
        )
        self.disk = disk
        self.left_out = left_out or LeftOutFiles()
        self.superseded = tuple(position for position, file in enumerate(files) if file.superseded_by)
        self._selector = Selector([file.name for file in files])
        # The cache counts the index's segments for as long as they are held here.
        self._segments: tuple[Indexed, ...] = ()

    @cached_property
    def index(self) -> Index:
        with deadlines.paused():
            files = [(file.group, file.key, file.document) for file in self.files]
            places = Segments(self.cache, self.disk).place(files)
            self._segments = tuple(dict.fromkeys(indexed for indexed, _ in places))
            return Index(
                [file.document for file in self.files], [(one.segment, place) for one, place in places]
            )

    def working_memory(self, nbytes: int) -> AbstractContextManager[None]:
        """Counts what a search takes in the cache's budget. One that needs more than is left runs alone."""
        nbytes += _COPIES_OF_A_LINE * self._longest_line_bytes
        if nbytes < _UNCOUNTED_BYTES:
            return nullcontext()
        held = sum(one.nbytes for one in self._segments) + self._document_bytes
        return self.cache.reserved(min(nbytes, max(self.cache.max_bytes - held, 0) * 3 // 4))

    @cached_property
    def _document_bytes(self) -> int:
        return sum(file.document.nbytes for file in self.files)

    @cached_property
    def _longest_line_bytes(self) -> int:
        large = (file.document for file in self.files if len(file.document.text) > MEGABYTE)
        return max((int(np.diff(one.line_offsets).max()) for one in large), default=0)

    @cached_property
    def names(self) -> FileNames:
        return FileNames([file.name for file in self.files])

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.files, self.cache)

    def drop_from_cache(self, keys: Collection[str]) -> None:
        """Have the cache let go of what was derived from files that are gone, given by their keys."""
        for key in keys:
            self.cache.drop_about(key)
        for indexed in self._segments:
            indexed.drop_if_mostly(keys, self.cache)

    def select(self, patterns: str | Sequence[str]) -> list[int]:
        """Positions of the files meant by names or globs. Raises `unknown_file`."""
        return self._selector.select(patterns)

    def absent(self, patterns: str | Sequence[str]) -> list[str]:
        """The names, among those that a glob's braces list, that no file has."""
        return self._selector.absent(patterns)

    def scope(self, file: str | Sequence[str] | None, filters: Sequence[Filter] | None) -> list[int] | None:
        """Positions of the files that a call narrows itself to, or None if it does not.

        An archive that is named brings its members. Raises `unknown_file` or `invalid_arguments`.
        """
        if not self.files or not (file or filters):
            return None
        positions: Sequence[int] = self._with_members(self.select(file)) if file else range(len(self.files))
        check_filters(filters or (), (one.metadata for one in self.files))
        return [position for position in positions if meets(self.files[position].metadata, filters or ())]

    def _with_members(self, positions: list[int]) -> list[int]:
        if len(self.files) == len(self.attached):
            return positions
        holders = {(self.files[position].attached_at, self.files[position].name) for position in positions}
        return [
            position
            for position, file in enumerate(self.files)
            if any(
                (file.attached_at, file.name[:end]) in holders
                for end, character in enumerate(file.name + "/")
                if character == "/"
            )
        ]
