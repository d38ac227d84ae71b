"""The files of a run that has started: fixed, read, and read again whole where a call asks."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from cachetools import LRUCache

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.extract import Document
from file_search.inputs.attachments import Attachment, DiskFile, Source, UnreadFile, clean_name
from file_search.inputs.metadata import Filter, Metadata, check_filters, meets
from file_search.limits import Limits
from file_search.process.forks import renew_after_fork
from file_search.runs.corpus import Corpus, File
from file_search.runs.local.loading import Loaded, Loader
from file_search.runs.snapshots import Allowance, assemble, widened
from file_search.settings import NodeSettings

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of files read so far, and their total."""

_WIDENED_CORPORA = 4


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a node gives to each of its runs."""

    pinned: Sequence[Source | str]
    settings: NodeSettings
    limits: Limits
    cache: MemoryCache
    disk: DiskCache | None


def metadata_of(source: Source | str) -> Metadata:
    return (source.metadata if isinstance(source, Attachment | UnreadFile) else None) or {}


class FixedFiles:
    """Thread-safe. A file outside `filters` is never read, so nothing of it can show in a reply.

    With `cached_only`, what a worker would have to parse is left out, and named in `waiting`.
    """

    def __init__(
        self,
        setup: Setup,
        pinned: Iterable[Source],
        others: Iterable[Source],
        *,
        filters: Sequence[Filter],
        progress: Progress | None = None,
        cached_only: bool = False,
    ) -> None:
        self._setup, self._filters, self._cached_only = setup, filters, cached_only
        self._options = setup.settings.extract_options(setup.limits)
        self._loader = Loader(self._options, setup.cache, setup.disk)
        self._loaded: list[Loaded] = []
        self._identities: set[str] = set()
        self._paths: set[str] = set()
        self._whole: dict[int, File] = {}
        self._widened: LRUCache[tuple[int, ...], Corpus] = LRUCache(_WIDENED_CORPORA)
        self.waiting: list[str] = []
        self._after_fork()
        renew_after_fork(self)

        groups = [("pinned", source) for source in pinned] + [("run", source) for source in others]
        if groups:  # The run may have had no file when its filters were given.
            check_filters(
                filters, (metadata_of(source) for _, source in groups), setup.settings.metadata_keys
            )
        self._load([(group, source) for group, source in groups if self._is_new(source)], progress)
        self.corpus = assemble([one.file for one in self._loaded], setup.cache, self._options, setup.disk)

    def _after_fork(self) -> None:
        self._lock = threading.Lock()

    def late_names(self, late: Iterable[Source]) -> list[str]:
        """The names of those that this run lacks, or has only as they were earlier."""
        offered = [one for one in late if self._is_in_view(one)]
        paths = {path for one in offered if (path := _path_of(one))}
        read = (one for one in self._loaded if one.digest and _path_of(one.source) in paths)
        edited = [one.source.name for one in read if self._loader.identify(one.source) != one.identity]
        names = {loaded.source.name for loaded in self._loaded}
        # Only a namesake can be a repeat, so no other has to be opened.
        pairs = [
            (self._loader.identify(one) if one.name in names else "", one.name)
            for one in offered
            if _path_of(one) not in self._paths
        ]
        lacked = [name for identity, name in pairs if identity not in self._identities]
        return list(map(clean_name, edited + lacked))

    def with_whole(self, places: tuple[int, ...]) -> tuple[Corpus, list[str]]:
        """The corpus in which those attached files are whole, and the names of any that are still waiting."""
        setup = self._setup
        with self._lock:
            if (corpus := self._widened.get(places)) is None:
                missing = [place for place in places if place not in self._whole]
                options = setup.settings.extract_options(setup.limits, whole=True)
                loader = Loader(options, setup.cache, setup.disk)
                readings = loader.load_again(
                    (self._loaded[p] for p in missing), cached_only=self._cached_only
                )
                allowance = Allowance(setup.limits)
                for place, reading in zip(missing, readings, strict=True):
                    if reading:
                        self._whole[place] = allowance.admit(reading.file)
                whole = {place: self._whole[place] for place in places if place in self._whole}
                corpus = self._widened[places] = widened(self.corpus, whole, options)
            return corpus, [clean_name(self._loaded[p].file.name) for p in places if p not in self._whole]

    def _is_in_view(self, source: Source) -> bool:
        return not self._filters or meets(metadata_of(source), self._filters)

    def _is_new(self, source: Source) -> bool:
        """Whether it is to be read. One path is one file, even if a folder gave it another name."""
        path = _path_of(source)
        if path in self._paths or not self._is_in_view(source):
            return False
        if path is not None:
            self._paths.add(path)
        return True

    def _load(self, groups: Sequence[tuple[str, Source]], progress: Progress | None) -> None:
        allowance = Allowance(self._setup.limits)
        sources = (source for _, source in groups if not allowance.is_full)
        readings = self._loader.load(sources, cached_only=self._cached_only)
        try:
            for done, (group, source) in enumerate(groups, 1):
                if allowance.is_full:
                    self._admit(
                        Loaded(source, File(name=source.name, document=Document(), key="")), group, allowance
                    )
                elif loaded := next(readings):
                    self._admit(loaded, group, allowance)
                else:
                    self.waiting.append(clean_name(source.name))
                if progress:
                    progress(done, len(groups))
        finally:
            readings.close()

    def _admit(self, loaded: Loaded, group: str, allowance: Allowance) -> None:
        if (identity := loaded.identity) not in self._identities:
            self._identities.add(identity)
            file = allowance.admit(
                loaded.file if group == loaded.file.group else replace(loaded.file, group=group)
            )
            self._loaded.append(Loaded(loaded.source, file, loaded.digest))


def _path_of(source: Source) -> str | None:
    return source.path if isinstance(source, DiskFile) else None
