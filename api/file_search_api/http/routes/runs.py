"""Runs: one execution of a workflow, with its tool's files and its own."""

from collections.abc import Collection

from fastapi import Request
from pydantic import ValidationError

from file_search.attachments import unique_names
from file_search.errors import FileSearchError
from file_search.settings import explain
from file_search.tools.replies import Notice
from file_search_api.http.multipart import is_multipart
from file_search_api.http.records import FileRecord, Files, NewRun, RunFiles, RunId, RunRecord, given_settings
from file_search_api.http.routes.base import MULTIPART, Account, Services, api_router, errors
from file_search_api.http.uploads import staged_upload
from file_search_api.service.service import Service
from file_search_api.store import runs
from file_search_api.store.runs import StoredRun

router = api_router("runs")

_LATE = "It came after this run's first call, so the run does not search it. Attach it to the next run."
_FILES_BODY = {
    "required": True,
    "content": {**MULTIPART, "application/json": {"schema": RunFiles.model_json_schema()}},
}


@router.post("/runs", responses=errors(409, 410))
async def create_run(account: Account, service: Services, run: NewRun | None = None) -> RunId:
    """Start a run. With the id of a live run, any further files are added to it."""
    run = run or NewRun()
    settings = given_settings(run.settings)
    return RunId(
        id=await service.query(account, runs.open_run, account, run.id, run.tool_id, run.file_ids, settings)
    )


@router.get("/runs/{run_id}", responses=errors(410))
async def get_run(run_id: str, account: Account, service: Services) -> RunRecord:
    """A run's settings and files. Asking does not fix its files."""
    run = await service.query(account, runs.use_run, account, run_id)
    return RunRecord(
        id=run.id,
        tool_id=run.tool_id,
        started=run.fixed_count is not None,
        settings=run.settings,
        files=list((await _records(service, run)).values()),
    )


@router.post("/runs/{run_id}/files", responses=errors(410), openapi_extra={"requestBody": _FILES_BODY})
async def add_run_files(run_id: str, request: Request, account: Account, service: Services) -> Files:
    """Upload files into a run, or attach stored ones. They are searched if no call has been made yet."""
    run = await service.query(account, runs.use_run, account, run_id)
    if is_multipart(request):
        async with staged_upload(service, account, request, run.settings, temporary=True) as staged:
            run, file_ids = await service.query(account, runs.add_files, run, uploaded=staged)
    else:
        try:
            body = RunFiles.model_validate_json(await request.body())
        except ValidationError as error:
            advice = 'Send multipart files in the field `file`, or JSON such as {"file_ids": []}.'
            raise FileSearchError("invalid_request", f"{explain(error)} {advice}") from error
        run, file_ids = await service.query(account, runs.add_files, run, body.file_ids)
    records = await _records(service, run, set(file_ids))
    return Files(files=[records[file_id] for file_id in file_ids])


@router.delete("/runs/{run_id}", status_code=204)
async def end_run(run_id: str, account: Account, service: Services) -> None:
    """End a run, and free the files that only it needed."""
    await service.free(account, await service.query(account, runs.end_run, account, run_id))


async def _records(
    service: Service, run: StoredRun, only: Collection[str] | None = None
) -> dict[str, FileRecord]:
    files = await service.query(run.account, runs.files_of, run)
    names = unique_names(file.name for file in files[: run.fixed_count])
    positions = [position for position, file in enumerate(files) if only is None or file.id in only]
    texts = await service.texts(run.account, [files[position] for position in positions], run.settings)
    records = {}
    for position, text in zip(positions, texts, strict=True):
        late = run.is_late(position)
        record = FileRecord.of(files[position], text, None if late else names[position])
        if late:
            record.notices.append(Notice(file=record.name, code="added_after_start", message=_LATE))
        records[record.id] = record
    return records
