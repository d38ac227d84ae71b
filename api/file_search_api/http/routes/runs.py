"""Runs: one execution of a workflow, with its tool's files and its own."""

from fastapi import Request
from pydantic import ValidationError

from file_search import FileSearchError, Notice
from file_search.inputs.metadata import parse_filters
from file_search.settings import explain
from file_search_api.http.multipart import is_multipart
from file_search_api.http.records import NewRun, RunId, RunRecord, given_settings
from file_search_api.http.records_files import FileRecord, Files, RunFiles
from file_search_api.http.routes.base import Account, Services, api_router, errors
from file_search_api.http.uploads import MULTIPART, receiving
from file_search_api.service.runs import RunFile, attach, files_of, upload_into
from file_search_api.service.tools import check_allowed
from file_search_api.store import runs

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
    check_allowed(service, settings)
    run_id = await service.query(
        account,
        runs.open_run,
        account,
        run.id,
        run.tool_id,
        run.file_ids,
        settings,
        conversation=run.conversation,
        filters=parse_filters(run.filters),
    )
    return RunId(id=run_id)


@router.get("/runs/{run_id}", responses=errors(410))
async def get_run(run_id: str, account: Account, service: Services) -> RunRecord:
    """A run's settings and files. Asking does not fix its files."""
    run = await service.query(account, runs.use_run, account, run_id)
    return RunRecord(
        id=run.id,
        tool_id=run.tool_id,
        started=run.fixed_count is not None,
        settings=run.settings,
        conversation=run.conversation,
        conversation_expired=run.conversation_expired,
        filters=list(run.filters),
        files=[_record(file) for file in await files_of(service, run)],
    )


@router.post("/runs/{run_id}/files", responses=errors(410), openapi_extra={"requestBody": _FILES_BODY})
async def add_run_files(run_id: str, request: Request, account: Account, service: Services) -> Files:
    """Upload files into a run, or attach stored ones. They are searched if no call has been made yet."""
    run = await service.query(account, runs.use_run, account, run_id)
    if is_multipart(request):
        async with receiving(service, account, request) as received:
            added = await upload_into(service, run, received)
    else:
        try:
            body = RunFiles.model_validate_json(await request.body())
        except ValidationError as error:
            advice = 'Send multipart files in the field `file`, or JSON such as {"file_ids": []}.'
            raise FileSearchError("invalid_request", f"{explain(error)} {advice}") from error
        added = await attach(service, run, body.file_ids)
    return Files(files=[_record(file) for file in added])


@router.delete("/runs/{run_id}", status_code=204)
async def end_run(run_id: str, account: Account, service: Services) -> None:
    """End a run, and free the files that only it needed."""
    await service.free(account, await service.query(account, runs.end_run, account, run_id))


def _record(read: RunFile) -> FileRecord:
    record = FileRecord.of(read.file, read.text, read.name)
    if read.is_late:
        record.notices.append(Notice(file=record.name, code="added_after_start", message=_LATE))
    return record
