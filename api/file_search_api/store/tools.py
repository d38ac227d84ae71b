"""Tool definitions: a name, node settings and pinned files. `revision` changes whenever any of them does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, select

from file_search.settings import NodeSettings
from file_search_api.store import Store, files, schema
from file_search_api.store.files import StoredFile
from file_search_api.store.ids import checked, not_found
from file_search_api.store.schema import tool_files, tools

_TOOL = select(tools).where(tools.c.account == bindparam("account"), tools.c.id == bindparam("id"))


@dataclass(frozen=True, kw_only=True)
class StoredTool:
    id: str
    account: str
    name: str
    settings: NodeSettings
    revision: int
    created_at: float
    updated_at: float


def find(connection: Connection, account: str, tool_id: str) -> StoredTool:
    row = connection.execute(_TOOL, {"account": account, "id": checked("tool", tool_id)}).mappings().first()
    if row is None:
        raise not_found("tool", tool_id)
    return _tool(row)


def pinned(connection: Connection, tool_id: str) -> list[StoredFile]:
    return files.held(connection, tool_files, tool_files.c.tool == tool_id)


def get_tool(store: Store, account: str, tool_id: str) -> StoredTool:
    with store.database.read() as connection:
        return find(connection, account, tool_id)


def files_of(store: Store, tool: StoredTool) -> list[StoredFile]:
    with store.database.read() as connection:
        return pinned(connection, tool.id)


def list_tools(
    store: Store, account: str, limit: int, cursor: str | None
) -> list[tuple[StoredTool, list[str]]]:
    """Each tool with its files' ids. Newest first, from after the id `cursor`."""
    query = select(tools).where(tools.c.account == account).order_by(tools.c.id.desc()).limit(limit)
    if cursor:
        query = query.where(tools.c.id < cursor)
    with store.database.read() as connection:
        page = [_tool(row) for row in connection.execute(query).mappings()]
        file_ids: dict[str, list[str]] = {tool.id: [] for tool in page}
        links = select(tool_files).where(tool_files.c.tool.in_(file_ids)).order_by(tool_files.c.position)
        for link in connection.execute(links):
            file_ids[link.tool].append(link.file)
    return [(tool, file_ids[tool.id]) for tool in page]


def save_tool(
    store: Store,
    account: str,
    tool_id: str | None,
    *,
    name: str | None,
    settings: Mapping[str, Any],
    file_ids: Sequence[str] | None,
) -> tuple[StoredTool, list[StoredFile]]:
    """Change what is given and nothing else. With no `tool_id`, the changes apply to a new tool."""
    with store.database.write(account) as connection:
        tool = find(connection, account, tool_id or _create(connection, account))
        tool = replace(
            tool,
            name=name or tool.name,
            settings=tool.settings.model_copy(update=settings),
            revision=tool.revision + 1,
            updated_at=schema.now(),
        )
        values = {**vars(tool), "settings": tool.settings.model_dump()}
        del values["id"], values["account"]
        connection.execute(tools.update().where(tools.c.id == tool.id).values(values))
        if file_ids is None:
            return tool, pinned(connection, tool.id)
        chosen = files.keep(connection, files.listed(connection, account, file_ids))
        connection.execute(tool_files.delete().where(tool_files.c.tool == tool.id))
        if links := [{"tool": tool.id, "position": at, "file": file.id} for at, file in enumerate(chosen)]:
            connection.execute(tool_files.insert(), links)
        return tool, chosen


def delete_tool(store: Store, account: str, tool_id: str) -> None:
    """Its files stay, and so do the runs that were made from it."""
    with store.database.write(account) as connection:
        find(connection, account, tool_id)
        connection.execute(tool_files.delete().where(tool_files.c.tool == tool_id))
        connection.execute(tools.delete().where(tools.c.id == tool_id))


def _create(connection: Connection, account: str) -> str:
    tool_id, now = schema.new_id("tool"), schema.now()
    connection.execute(
        tools.insert().values(
            id=tool_id,
            account=account,
            name="file_search",
            settings={},
            revision=0,
            created_at=now,
            updated_at=now,
        )
    )
    return tool_id


def _tool(row: RowMapping) -> StoredTool:
    values: dict[str, Any] = {**row, "settings": NodeSettings(**row["settings"])}
    return StoredTool(**values)
