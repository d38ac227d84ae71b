"""Runs: one execution of a workflow, with its tool's files and its own."""

from collections.abc import Sequence

from fastapi import Request
from pydantic import ValidationError

from file_search import FileSearchError, Notice
from file_search.inputs.metadata import parse_filters
from file_search.runs.rules import shown_names
from file_search.settings import explain
from file_search.text.wording import say
from file_search_api.http.multipart import is_multipart
from file_search_api.http.records import NewRun, RunId, RunRecord, given_settings
from file_search_api.http.records_files import FileRecord, Files, RunFiles
from file_search_api.http.routes.base import Account, Services, api_router, errors
from file_search_api.http.uploads import MULTIPART, receiving
from file_search_api.service.files import staged
from file_search_api.service.service import Service
from file_search_api.service.tools import check_allowed
from file_search_api.store import run_rows, runs, schema

router = api_router("runs")

_LATE = say("It came after this run's first call, so the run does not search it. Attach it to the next run.")
_FILES_BODY = {
    "required": True,
    "content": {**MULTIPART, "application/json": {"schema": RunFiles.model_json_schema()}},
}


@router.post("/runs", responses=errors(409, 410))
async def create_run(account: Account, service: Services, run: NewRun | None = None) -> RunId:
    """Start a run. With the id of a live run, any further files are added to it."""
    run = run or NewRun()
    wanted = runs.Wanted(
        id=run.id or schema.new_id("run"),
        tool_id=run.tool_id,
        settings=given_settings(run.settings),
        has_files=bool(run.file_ids),
        conversation=run.conversation,
        filters=parse_filters(run.filters),
    )
    check_allowed(service, wanted.settings)
    await service.write(account, runs.open_run, wanted, run.file_ids)
    return RunId(id=wanted.id)


@router.get("/runs/{run_id}", responses=errors(410))
async def get_run(run_id: str, account: Account, service: Services) -> RunRecord:
    """A run's settings and files. Asking does not fix its files."""
    run = await service.use_run(account, run_id)
    facts = {"started": run.fixed_count is not None, "files": await _records(service, run)}
    return RunRecord.model_validate(vars(run) | facts)


@router.post("/runs/{run_id}/files", responses=errors(410), openapi_extra={"requestBody": _FILES_BODY})
async def add_run_files(run_id: str, request: Request, account: Account, service: Services) -> Files:
    """Upload files into a run, or attach stored ones. They are searched if no call has been made yet."""
    run = await service.use_run(account, run_id)
    if is_multipart(request):
        async with (
            receiving(service, account, request) as received,
            staged(service, account, received, run.settings, temporary=True) as uploaded,
        ):
            run, file_ids = await service.write(account, runs.add_files, run, uploaded=uploaded)
    else:
        try:
            body = RunFiles.model_validate_json(await request.body())
        except ValidationError as error:
            advice = 'Send multipart files in the field `file`, or JSON such as {"file_ids": []}.'
            raise FileSearchError("invalid_request", f"{explain(error)} {advice}") from error
        run, file_ids = await service.write(account, runs.add_files, run, body.file_ids)
    return Files(files=await _records(service, run, file_ids))


@router.delete("/runs/{run_id}", status_code=204)
async def end_run(run_id: str, account: Account, service: Services) -> None:
    """End a run, and free the files that only it needed."""
    await service.free(
        account, await service.database.run(account, runs.end_run, service.store, account, run_id)
    )


async def _records(
    service: Service, run: run_rows.StoredRun, file_ids: Sequence[str] | None = None
) -> list[FileRecord]:
    """Of the run's files, or those of the given ids: under its cuts, named as its searches name them."""
    held = {one.file.id: one for one in await service.read(run.account, run_rows.files_of, run)}
    searched = [one for one in held.values() if one.origin != "late"]
    shown = shown_names([(one.file.name, one.turns) for one in searched])
    names = {one.file.id: name for one, (name, _) in zip(searched, shown, strict=True)}
    chosen = [held[file_id].file for file_id in (held if file_ids is None else file_ids)]
    texts = await service.texts(run.account, chosen, run.settings)
    records = [
        FileRecord.of(file, text, names.get(file.id)) for file, text in zip(chosen, texts, strict=True)
    ]
    for record in records:
        if record.id not in names:
            record.notices.append(
                Notice(file=record.name, code="added_after_start", message=_LATE, wording=_LATE.wording)
            )
    return records
