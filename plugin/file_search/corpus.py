"""The fixed set of files that one run sees, and the index over them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from unicodedata import normalize
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz, process

from file_search.cache import SharedCache
from file_search.errors import FileSearchError
from file_search.extract import Document, Remark
from file_search.limits import MEGABYTE
from file_search.search import FileNames, Index
from file_search.structure import Structure

_MAX_PATTERN_CHARACTERS = 1_000
_INDEXES: SharedCache[Index] = SharedCache(512 * MEGABYTE, lambda index: index.nbytes)
_LAST_STRUCTURES: WeakKeyDictionary[Index, tuple[tuple[str, ...], Structure]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class File:
    """One file of a run. One that could not be read has an empty Document, whose remarks say why."""

    name: str
    document: Document
    key: str
    """Equal for two files only if their documents have the same text: see `extract.cache_key`."""
    size: int = 0
    id: str | None = None


class Corpus:
    """Immutable, so calls need no lock. Names are unique, and a file is addressed by its position.

    With `share_index` off the index lives and dies with this object, for a host that budgets memory itself.
    """

    def __init__(self, files: Sequence[File], *, share_index: bool = True) -> None:
        self.files = tuple(files)
        self._share_index = share_index
        self._index: Index | None = None
        self._lock = threading.Lock()

    @property
    def index(self) -> Index:
        """Built by the first search, once, however many threads ask."""
        with self._lock:
            if self._index is None:
                documents = [file.document for file in self.files]
                if self._share_index:
                    key = tuple(file.key for file in self.files)
                    self._index = _INDEXES.get_or_build(key, lambda: Index(documents))
                else:
                    self._index = Index(documents)
            return self._index

    @cached_property
    def names(self) -> FileNames:
        return FileNames([file.name for file in self.files])

    @cached_property
    def structure(self) -> Structure:
        """Taken over from the last run that searched the same texts under the same names, if any did."""
        names = tuple(file.name for file in self.files)
        if self._index and (last := _LAST_STRUCTURES.get(self._index)) and last[0] == names:
            return last[1]
        structure = Structure([(file.name, file.document) for file in self.files])
        if self._index:
            _LAST_STRUCTURES[self._index] = names, structure
        return structure

    @cached_property
    def remarks(self) -> tuple[tuple[int, Remark], ...]:
        """Every remark, with its file's position."""
        return tuple(
            (position, remark) for position, file in enumerate(self.files) for remark in file.document.remarks
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {file.name: position for position, file in enumerate(self.files)}

    def select(self, pattern: str) -> list[int]:
        """Positions of the files meant by an exact name, else by a glob. Raises `unknown_file`.

        A glob ignores case and Unicode form, and is also tried on names without their folders.
        """
        if pattern in self._positions:
            return [self._positions[pattern]]
        wanted = _loose(pattern[:_MAX_PATTERN_CHARACTERS]).removeprefix("./")
        names = [_loose(file.name) for file in self.files]
        if exact := [position for position, name in enumerate(names) if name == wanted]:
            return exact
        globs = {wanted, wanted.replace("**/", ""), wanted.rstrip("/") + "/*"}
        if fitting := [
            position
            for position, name in enumerate(names)
            if (base := name.rpartition("/")[2]) == wanted
            or any(fnmatchcase(name, glob) for glob in globs)
            or fnmatchcase(base, wanted)
        ]:
            return fitting
        nearest = process.extract(wanted, names, scorer=fuzz.WRatio, limit=5)
        listed = ", ".join(self.files[position].name for _, _, position in nearest)
        advice = f"Nearest names: {listed}." if listed else "No files are attached."
        raise FileSearchError("unknown_file", f"No file matches {pattern[:300]!r}. {advice}")


def _loose(name: str) -> str:
    return normalize("NFC", name.strip()).casefold()
