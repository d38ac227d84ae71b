"""The files of a run that has started: fixed, read, and read again whole where a call asks."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeAlias

from cachetools import LRUCache

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.inputs.attachments import Input, Source, path_of, sources
from file_search.inputs.left_out import LeftOut, LeftOutFiles
from file_search.inputs.metadata import Filter, check_filters, hiding_keys, meets
from file_search.inputs.names import clean_name
from file_search.limits import Limits
from file_search.process.forks import renew_after_fork
from file_search.runs.corpus import Corpus, File
from file_search.runs.local.attached import Attached
from file_search.runs.local.loading import Loaded, Loader, without_text
from file_search.runs.snapshots import RunLimiter, assemble, widened
from file_search.settings import NodeSettings

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the number of files read so far, and their total."""

_WIDENED_CORPORA = 4


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a node gives to each of its runs."""

    pinned: Sequence[Input]
    settings: NodeSettings
    limits: Limits
    cache: MemoryCache
    disk: DiskCache | None


class FixedFiles:
    """Thread-safe. A file outside `filters` is never read, so nothing of it can show in a reply.

    With `cached_only`, what a worker would have to parse is left out, and named in `waiting`.
    """

    def __init__(
        self,
        setup: Setup,
        files: Sequence[Attached],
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

        found = [(files[position], source) for position, source in sources([one.file for one in files])]
        if found and filters:  # The run may have had no file when its filters were given.
            with hiding_keys():
                check_filters(
                    filters, (one.file.metadata or {} for one in files), setup.settings.metadata_keys
                )
        left_out = [source for _, source in found if isinstance(source, LeftOut) and self._is_in_view(source)]
        searched = [(one, source) for one, source in found if not isinstance(source, LeftOut)]
        self._load([(one, source) for one, source in searched if self._is_new(source, one.path)], progress)
        self.corpus = assemble(
            [one.file for one in self._loaded],
            setup.cache,
            self._options,
            setup.disk,
            LeftOutFiles(left_out, self._paths),
        )

    def _after_fork(self) -> None:
        self._lock = threading.Lock()

    def late_names(self, late: Sequence[Input]) -> list[str]:
        """The names of those that this run lacks, or has only as they were earlier."""
        offered = [one for _, one in sources(late) if not isinstance(one, LeftOut) and self._is_in_view(one)]
        paths = {path for one in offered if (path := path_of(one))}
        read = (one for one in self._loaded if one.digest and path_of(one.source) in paths)
        edited = [one.source.name for one in read if self._loader.identify(one.source) != one.identity]
        names = {loaded.source.name for loaded in self._loaded}
        # Only a namesake can be a repeat, so no other has to be opened.
        pairs = [
            (self._loader.identify(one) if one.name in names else "", one.name)
            for one in offered
            if path_of(one) not in self._paths
        ]
        lacked = [name for identity, name in pairs if identity not in self._identities]
        return list(map(clean_name, edited + lacked))

    def with_whole(self, places: tuple[int, ...]) -> tuple[Corpus, list[str]]:
        """The corpus in which those attached files are whole, and the names of any that are still waiting."""
        setup = self._setup
        with self._lock:
            if (corpus := self._widened.get(places)) is None:
                missing = {place: self._loaded[place] for place in places if place not in self._whole}
                options = setup.settings.extract_options(setup.limits, whole=True)
                loader, limiter = Loader(options, setup.cache, setup.disk), RunLimiter(setup.limits)
                readings = loader.load(missing.values(), cached_only=self._cached_only)
                for place, reading in zip(missing, readings, strict=True):
                    if reading:
                        self._whole[place] = limiter.admit(reading.file)
                whole = {place: self._whole[place] for place in places if place in self._whole}
                corpus = self._widened[places] = widened(self.corpus, whole, options)
            return corpus, [clean_name(self._loaded[p].file.name) for p in places if p not in self._whole]

    def _is_in_view(self, source: Input) -> bool:
        return not self._filters or meets(source.metadata or {}, self._filters)

    def _is_new(self, source: Source, copied_from: str | None) -> bool:
        """Whether it is to be read. One path is one file, even if a folder gave it another name."""
        path = copied_from or path_of(source)
        if path in self._paths or not self._is_in_view(source):
            return False
        if path is not None:
            self._paths.add(path)
        return True

    def _load(self, files: Sequence[tuple[Attached, Source]], progress: Progress | None) -> None:
        limiter = RunLimiter(self._setup.limits)
        # Once the run is full, the files that remain are not even opened.
        wanted = (source for _, source in files if not limiter.is_full)
        with closing(self._loader.load(wanted, cached_only=self._cached_only)) as readings:
            for done, (attached, source) in enumerate(files, 1):
                loaded = Loaded(source, without_text(source)) if limiter.is_full else next(readings)
                if loaded is None:
                    self.waiting.append(clean_name(source.name))
                elif (identity := loaded.identity) not in self._identities:
                    self._identities.add(identity)
                    file = loaded.file
                    if attached.origin != "pinned":
                        file = replace(file, group="run", turns=attached.turns)
                    self._loaded.append(Loaded(source, limiter.admit(file), loaded.digest))
                if progress:
                    progress(done, len(files))
