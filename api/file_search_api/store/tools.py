"""Tool definitions: a name, node settings and pinned files.

`revision` changes with whatever its calls could see, a pinned file's deletion or metadata included. `version`
changes only when somebody saves it with a change, which is what an editor must not overwrite unawares.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, select

from file_search.settings import NodeSettings
from file_search_api.store import Store, drafts, files, quota, schema
from file_search_api.store.database import batches
from file_search_api.store.faults import DetailedError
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
    version: int
    created_at: float
    updated_at: float


@dataclass(frozen=True, kw_only=True)
class Changes:
    """What is None, or not among the settings, stays as it is."""

    name: str | None
    settings: Mapping[str, Any]
    file_ids: Sequence[str] | None
    if_version: int | None = None
    idempotency_key: str | None = None


def find(connection: Connection, account: str, tool_id: str) -> StoredTool:
    return _tool(_row(connection, account, tool_id))


def pinned(connection: Connection, tool_id: str) -> list[StoredFile]:
    return files.held(connection, tool_files.c.tool, tool_id)


def get_tool(store: Store, account: str, tool_id: str) -> StoredTool:
    with store.database.read() as connection:
        return find(connection, account, tool_id)


def pins_of(store: Store, tool: StoredTool) -> list[StoredFile]:
    with store.database.read() as connection:
        return pinned(connection, tool.id)


def files_of(store: Store, tool: StoredTool) -> list[StoredFile]:
    """The files that its calls search: of pinned files that are the same, the first."""
    return files.lacking([], pins_of(store, tool))


def pinning(store: Store, file_ids: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    """The id and name of the tools that pin each file."""
    found: dict[str, list[tuple[str, str]]] = {file_id: [] for file_id in file_ids}
    query = (
        select(tool_files.c.file, tools.c.id, tools.c.name).join_from(tool_files, tools).order_by(tools.c.id)
    )
    with store.database.read() as connection:
        for batch in batches(file_ids):
            for row in connection.execute(query.where(tool_files.c.file.in_(batch))):
                found[row.file].append((row.id, row.name))
    return found


def page(store: Store, account: str, limit: int, cursor: str) -> list[tuple[StoredTool, list[str]]]:
    """Each tool with its files' ids. Newest first, from after the id `cursor`."""
    query = select(tools).where(tools.c.account == account).order_by(tools.c.id.desc()).limit(limit)
    if cursor:
        query = query.where(tools.c.id < cursor)
    with store.database.read() as connection:
        found = [_tool(row) for row in connection.execute(query).mappings()]
        file_ids: dict[str, list[str]] = {tool.id: [] for tool in found}
        links = select(tool_files).where(tool_files.c.tool.in_(file_ids)).order_by(tool_files.c.position)
        for link in connection.execute(links):
            file_ids[link.tool].append(link.file)
    return [(tool, file_ids[tool.id]) for tool in found]


def save_tool(
    store: Store, account: str, tool_id: str | None, changes: Changes
) -> tuple[StoredTool, list[StoredFile]]:
    """With no `tool_id`, the changes apply to a new tool, or to the one that their key has made already."""
    with store.database.write(account) as connection:
        row = _row(
            connection, account, tool_id or _create(connection, store, account, changes.idempotency_key)
        )
        former, former_files = _tool(row), pinned(connection, row["id"])
        settings = former.settings.model_copy(update=changes.settings)
        tool = replace(former, name=changes.name or former.name, settings=settings)
        former_ids = [file.id for file in former_files]
        file_ids = former_ids if changes.file_ids is None else list(dict.fromkeys(changes.file_ids))
        if former.version and (tool, file_ids) == (former, former_ids):
            return former, former_files  # Whatever `if_version` says, so that a retry succeeds.
        _check_version(former, changes.if_version)

        tool = replace(tool, revision=tool.revision + 1, version=tool.version + 1, updated_at=schema.now())
        values = {name: getattr(tool, name) for name in ("name", "revision", "version", "updated_at")}
        values["settings"] = settings.model_dump(mode="json")
        connection.execute(tools.update().where(tools.c.id == tool.id).values(values))
        chosen = drafts.make_permanent(connection, files.listed(connection, account, file_ids))
        connection.execute(tool_files.delete().where(tool_files.c.tool == tool.id))
        files.link(connection, tool_files.c.tool, tool.id, chosen)
        quota.STORED.charge(connection, store, account, (len(chosen) - len(former_ids)) * quota.LINK_BYTES)
        return tool, chosen


def _check_version(tool: StoredTool, expected: int | None) -> None:
    if expected not in (None, tool.version):
        message = (
            f"This tool was saved elsewhere since version {expected}, and is now at version {tool.version}. "
            "Nothing was changed. Read it again, or leave if_version out to overwrite it."
        )
        raise DetailedError("conflict", message, reason="tool_changed", version=tool.version)


def delete_tool(store: Store, account: str, tool_id: str) -> None:
    """Its files stay, and so do the runs that were made from it."""
    with store.database.write(account) as connection:
        find(connection, account, tool_id)
        connection.execute(tool_files.delete().where(tool_files.c.tool == tool_id))
        connection.execute(tools.delete().where(tools.c.id == tool_id))


def _create(connection: Connection, store: Store, account: str, idempotency_key: str | None) -> str:
    made = select(tools.c.id).where(tools.c.account == account, tools.c.idempotency_key == idempotency_key)
    if idempotency_key is not None and (found := connection.scalar(made)):
        return str(found)
    tool_id, now = schema.new_id("tool"), schema.now()
    connection.execute(
        tools.insert().values(
            id=tool_id,
            account=account,
            name="file_search",
            settings={},
            revision=0,
            version=0,
            idempotency_key=idempotency_key,
            created_at=now,
            updated_at=now,
        )
    )
    quota.STORED.charge(connection, store, account, quota.BLOCK_BYTES)
    return tool_id


def _row(connection: Connection, account: str, tool_id: str) -> RowMapping:
    row = connection.execute(_TOOL, {"account": account, "id": checked("tool", tool_id)}).mappings().first()
    if row is None:
        raise not_found("tool", tool_id)
    return row


def _tool(row: RowMapping) -> StoredTool:
    values = {column.name: row[column.name] for column in fields(StoredTool)}
    values["settings"] = NodeSettings(**row["settings"])
    return StoredTool(**values)
