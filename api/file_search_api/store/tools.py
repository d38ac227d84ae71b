"""Tool definitions: a name, node settings and pinned files.

`revision` changes with whatever its calls could see, a pinned file's deletion or metadata included. `version`
changes only when somebody saves it with a change, which is what an editor must not overwrite unawares.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import RowMapping, bindparam, select

from file_search.settings import NodeSettings
from file_search_api.store import Session, files, quota, schema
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


def find(session: Session, tool_id: str) -> StoredTool:
    given = {"account": session.account, "id": checked("tool", tool_id)}
    if (row := session.execute(_TOOL, given).mappings().first()) is None:
        raise not_found("tool", tool_id)
    return _tool(row)


def with_files(session: Session, tool_id: str) -> tuple[StoredTool, list[StoredFile]]:
    return find(session, tool_id), files.held(session, tool_files.c.tool, tool_id)


def pinning(session: Session, file_ids: Sequence[str]) -> dict[str, list[dict[str, str]]]:
    """The id and name of the tools that pin each file."""
    found: dict[str, list[dict[str, str]]] = {file_id: [] for file_id in file_ids}
    query = select(tool_files.c.file, tools.c.id, tools.c.name).join(tools).order_by(tools.c.id)
    for batch in batches(file_ids):
        for row in session.execute(query.where(tool_files.c.file.in_(batch))):
            found[row.file].append({"id": row.id, "name": row.name})
    return found


def page(session: Session, limit: int, cursor: str) -> list[tuple[StoredTool, list[str]]]:
    """Each tool with its files' ids. Newest first, from after the id `cursor`."""
    query = select(tools).where(tools.c.account == session.account).order_by(tools.c.id.desc()).limit(limit)
    if cursor:
        query = query.where(tools.c.id < cursor)
    found = [_tool(row) for row in session.execute(query).mappings()]
    file_ids: dict[str, list[str]] = {tool.id: [] for tool in found}
    links = select(tool_files).where(tool_files.c.tool.in_(file_ids)).order_by(tool_files.c.position)
    for link in session.execute(links):
        file_ids[link.tool].append(link.file)
    return [(tool, file_ids[tool.id]) for tool in found]


def save_tool(session: Session, tool_id: str | None, changes: Changes) -> tuple[StoredTool, list[StoredFile]]:
    """With no `tool_id`, the changes apply to a new tool, or to the one that their key has made already."""
    former, former_files = with_files(session, tool_id or _create(session, changes.idempotency_key))
    settings = former.settings.model_copy(update=changes.settings)
    tool = replace(former, name=changes.name or former.name, settings=settings)
    former_ids = [file.id for file in former_files]
    file_ids = former_ids if changes.file_ids is None else list(dict.fromkeys(changes.file_ids))
    if former.version and (tool, file_ids) == (former, former_ids):
        return former, former_files  # Whatever `if_version` says, so that a retry succeeds.
    _check_version(former, changes.if_version)

    tool = replace(tool, revision=tool.revision + 1, version=tool.version + 1, updated_at=schema.now())
    values = vars(tool) | {"settings": settings.model_dump(mode="json")}
    session.execute(tools.update().where(tools.c.id == tool.id).values(values))
    files.keep(session, file_ids, permanently=True)
    chosen = files.listed(session, file_ids)
    session.execute(tool_files.delete().where(tool_files.c.tool == tool.id))
    files.link(session, tool_files.c.tool, tool.id, chosen)
    quota.STORED.charge(session, (len(chosen) - len(former_ids)) * quota.LINK_BYTES)
    return tool, chosen


def _check_version(tool: StoredTool, expected: int | None) -> None:
    if expected not in (None, tool.version):
        message = (
            f"This tool was saved elsewhere since version {expected}, and is now at version {tool.version}. "
            "Nothing was changed. Read it again, or leave if_version out to overwrite it."
        )
        raise DetailedError("conflict", message, reason="tool_changed", version=tool.version)


def delete_tool(session: Session, tool_id: str) -> None:
    """Its files stay, and so do the runs that were made from it."""
    find(session, tool_id)
    session.execute(tool_files.delete().where(tool_files.c.tool == tool_id))
    session.execute(tools.delete().where(tools.c.id == tool_id))


def _create(session: Session, idempotency_key: str | None) -> str:
    owner = {"account": session.account, "idempotency_key": idempotency_key}
    if idempotency_key is not None and (found := session.scalar(select(tools.c.id).filter_by(**owner))):
        return str(found)
    tool_id, now = schema.new_id("tool"), schema.now()
    unsaved = {"name": "file_search", "settings": {}, "revision": 0, "version": 0}
    session.execute(tools.insert().values(id=tool_id, created_at=now, updated_at=now, **owner, **unsaved))
    quota.STORED.charge(session, quota.BLOCK_BYTES)
    return tool_id


def _tool(row: RowMapping) -> StoredTool:
    values = {column.name: row[column.name] for column in fields(StoredTool)}
    values["settings"] = NodeSettings(**row["settings"])
    return StoredTool(**values)
