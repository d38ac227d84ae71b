"""Tool definitions: node settings and pinned files, saved under an id."""

from collections.abc import Sequence

from file_search.inputs.names import unique_names
from file_search_api.http.records import NewTool, ToolChanges, ToolPage, ToolRecord, ToolSummary
from file_search_api.http.records_files import FileRecord
from file_search_api.http.routes.base import Account, Cursor, Limit, Services, api_router, errors
from file_search_api.service.service import Service
from file_search_api.service.tools import save
from file_search_api.store import tools
from file_search_api.store.files import StoredFile, lacking
from file_search_api.store.tools import StoredTool

router = api_router("tools")


@router.post("/tools")
async def create_tool(account: Account, service: Services, tool: NewTool | None = None) -> ToolRecord:
    """Save a tool. Its files are read under its cuts first, so the reply says what it will not see."""
    return await _record(service, *await save(service, account, None, (tool or NewTool()).changes()))


@router.get("/tools")
async def list_tools(
    account: Account, service: Services, limit: Limit = 100, cursor: Cursor = ""
) -> ToolPage:
    """The account's tools, newest first."""
    found = await service.read(account, tools.page, limit + 1, cursor)
    return ToolPage(
        tools=[ToolSummary.of(tool, file_ids) for tool, file_ids in found[:limit]],
        next_cursor=found[limit - 1][0].id if len(found) > limit else None,
    )


@router.get("/tools/{tool_id}")
async def get_tool(tool_id: str, account: Account, service: Services) -> ToolRecord:
    """A tool, and what it reads of each pinned file."""
    return await _record(service, *await service.read(account, tools.with_files, tool_id))


@router.patch("/tools/{tool_id}", responses=errors(409))
async def update_tool(tool_id: str, tool: ToolChanges, account: Account, service: Services) -> ToolRecord:
    """Change the fields that are given. `file_ids` replaces the list. Live runs are not affected."""
    return await _record(service, *await save(service, account, tool_id, tool.changes()))


@router.delete("/tools/{tool_id}", status_code=204)
async def delete_tool(tool_id: str, account: Account, service: Services) -> None:
    """Delete a tool. Its files and its live runs stay."""
    await service.write(account, tools.delete_tool, tool_id)


async def _record(service: Service, tool: StoredTool, pinned: Sequence[StoredFile]) -> ToolRecord:
    """Its files are named as its searches name them. Of those that are the same, the first is searched."""
    searched = lacking([], pinned)
    names = dict(
        zip(map(StoredFile.identity, searched), unique_names(file.name for file in searched), strict=True)
    )
    texts = await service.texts(tool.account, pinned, tool.settings)
    records = [
        FileRecord.of(file, text, names[file.identity()]) for file, text in zip(pinned, texts, strict=True)
    ]
    notices = [notice for record in records for notice in record.notices]
    return ToolRecord.of(tool, [file.id for file in pinned], files=records, notices=notices)
