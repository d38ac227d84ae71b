"""Tool definitions: node settings and pinned files, saved under an id."""

from collections.abc import Sequence

from file_search.errors import FileSearchError
from file_search.settings import NodeSettings
from file_search_api.http.records import (
    ToolChanges,
    ToolPage,
    ToolRecord,
    ToolSummary,
    given_settings,
    records_together,
)
from file_search_api.http.routes.base import Account, Cursor, Limit, Services, api_router
from file_search_api.service.service import Service
from file_search_api.store import files, tools
from file_search_api.store.files import StoredFile
from file_search_api.store.tools import StoredTool

router = api_router("tools")


@router.post("/tools")
async def create_tool(account: Account, service: Services, changes: ToolChanges | None = None) -> ToolRecord:
    """Save a tool. Its files are read under its cuts first, so the reply says what it will not see."""
    return await _save(service, account, None, changes or ToolChanges())


@router.get("/tools")
async def list_tools(
    account: Account, service: Services, limit: Limit = 100, cursor: Cursor = ""
) -> ToolPage:
    """The account's tools, newest first."""
    found = await service.query(account, tools.list_tools, account, limit + 1, cursor)
    return ToolPage(
        tools=[ToolSummary.of(tool, file_ids) for tool, file_ids in found[:limit]],
        next_cursor=found[limit - 1][0].id if len(found) > limit else None,
    )


@router.get("/tools/{tool_id}")
async def get_tool(tool_id: str, account: Account, service: Services) -> ToolRecord:
    """A tool, and what it reads of each pinned file."""
    tool = await service.query(account, tools.get_tool, account, tool_id)
    return await _record(service, tool, await service.query(account, tools.files_of, tool))


@router.patch("/tools/{tool_id}")
async def update_tool(tool_id: str, changes: ToolChanges, account: Account, service: Services) -> ToolRecord:
    """Change the fields that are given. `file_ids` replaces the list. Live runs are not affected."""
    return await _save(
        service, account, await service.query(account, tools.get_tool, account, tool_id), changes
    )


@router.delete("/tools/{tool_id}", status_code=204)
async def delete_tool(tool_id: str, account: Account, service: Services) -> None:
    """Delete a tool. Its files and its live runs stay."""
    await service.query(account, tools.delete_tool, account, tool_id)


async def _save(service: Service, account: str, tool: StoredTool | None, changes: ToolChanges) -> ToolRecord:
    """Whatever can fail or take long comes before the write, so that an error means nothing was saved."""
    settings = given_settings(changes)
    keeps_files = tool is not None and "file_ids" not in changes.model_fields_set
    if tool and keeps_files:
        pinned = await service.query(account, tools.files_of, tool)
    else:
        files.check_count(len(set(changes.file_ids)), service.store)
        pinned = await service.query(account, files.get_files, account, changes.file_ids)
    texts = await service.texts(
        account, pinned, (tool.settings if tool else NodeSettings()).model_copy(update=settings)
    )
    if (size := sum(text.summary["text_bytes"] for text in texts)) > (
        limit := service.limits.max_run_text_bytes
    ):
        raise FileSearchError(
            "limit_exceeded",
            f"These files hold {size:,} bytes of text; a run takes at most {limit:,} (max_run_text_bytes).",
        )
    saved = await service.query(
        account,
        tools.save_tool,
        account,
        tool.id if tool else None,
        name=changes.name if "name" in changes.model_fields_set else None,
        settings=settings,
        file_ids=None if keeps_files else changes.file_ids,
    )
    return await _record(service, *saved)


async def _record(service: Service, tool: StoredTool, pinned: Sequence[StoredFile]) -> ToolRecord:
    records = records_together(pinned, await service.texts(tool.account, pinned, tool.settings))
    notices = [notice for record in records for notice in record.notices]
    return ToolRecord.of(tool, [file.id for file in pinned], files=records, notices=notices)
