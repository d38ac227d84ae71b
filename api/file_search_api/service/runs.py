"""Giving a run its files, and telling what it reads of each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from file_search.runs.rules import shown_names
from file_search_api.service.files import Received, staged
from file_search_api.service.service import Service
from file_search_api.store import runs
from file_search_api.store.files import StoredFile
from file_search_api.store.runs import StoredRun
from file_search_api.store.texts import StoredText


@dataclass(frozen=True)
class RunFile:
    file: StoredFile
    text: StoredText
    """Under the run's cuts."""
    name: str
    """As searches name it."""
    is_late: bool


async def upload_into(service: Service, run: StoredRun, received: Sequence[Received]) -> list[RunFile]:
    async with staged(service, run.account, received, run.settings, temporary=True) as uploaded:
        run, file_ids = await service.query(run.account, runs.add_files, run, uploaded=uploaded)
    return await _chosen(service, run, file_ids)


async def attach(service: Service, run: StoredRun, file_ids: Sequence[str]) -> list[RunFile]:
    return await _chosen(service, *await service.query(run.account, runs.add_files, run, file_ids))


async def files_of(service: Service, run: StoredRun, only: Collection[str] | None = None) -> list[RunFile]:
    """The run's files, or those of the given ids, in the run's order."""
    files = await service.query(run.account, runs.files_of, run)
    turns = await service.query(run.account, runs.turns_of, run)
    searched = shown_names([(file.name, turns.get(file.id)) for file in files[: run.fixed_count]])
    names = [*(name for name, _ in searched), *(file.name for file in files[len(searched) :])]
    positions = [position for position, file in enumerate(files) if only is None or file.id in only]
    texts = await service.texts(run.account, [files[position] for position in positions], run.settings)
    return [
        RunFile(files[position], text, names[position], run.is_late(position))
        for position, text in zip(positions, texts, strict=True)
    ]


async def _chosen(service: Service, run: StoredRun, file_ids: Sequence[str]) -> list[RunFile]:
    by_id = {one.file.id: one for one in await files_of(service, run, set(file_ids))}
    return [by_id[file_id] for file_id in file_ids]
