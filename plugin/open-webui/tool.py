"""
title: File Search
description: Searches the files attached to a chat, and gives lines to quote, with file, page and line.
license: MIT
"""

# This file runs inside Open WebUI, whose pinned libraries conflict with ours, so it leaves the search to a
# file_search server. Each message gets a run of its own there, with the files that its user may read.

import asyncio
import json
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import httpx
from open_webui.models.files import Files
from open_webui.models.users import UserModel
from open_webui.storage.provider import Storage
from open_webui.utils.access_control.files import has_access_to_file
from pydantic import BaseModel, Field

SCHEMAS: list[dict[str, Any]] = []  # Filled in by build.py.

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list[str]}
_GIVEN_BY_OPEN_WEBUI = ("__request__", "__user__", "__files__")
_TIMEOUT_SECONDS = 300


class Tools:
    class Valves(BaseModel):
        url: str = Field(
            default="http://127.0.0.1:8000", description="The file_search server, as seen from here."
        )
        api_key: str = Field(
            default="", description="Its key.", json_schema_extra={"input": {"type": "password"}}
        )
        tool_id: str = Field(
            default="", description="A saved tool, whose settings and pinned files every chat gets."
        )

    def __init__(self) -> None:
        self.valves = self.Valves()
        for schema in SCHEMAS:
            setattr(self, schema["name"], self._method(**schema))

    def _method(self, name: str, description: str, parameters: dict[str, Any]) -> Any:
        """Open WebUI learns a tool's schema from a method's signature and docstring."""

        async def method(__request__: Any, __user__: Any, __files__: Any, **arguments: Any) -> str:
            try:
                return await self._call(name, arguments, __request__.state, __user__, __files__ or [])
            except httpx.HTTPStatusError as error:
                return error.response.text
            except httpx.TransportError:
                message = (
                    "The file_search server did not reply, so nothing was searched. Check the valve url."
                )
                return json.dumps({"error": "unreachable", "message": message})

        fields = parameters["properties"]
        hints = {
            key: Literal[*field["enum"]] if "enum" in field else _TYPES[field["type"]]
            for key, field in fields.items()
        }
        defaults = {key: field.get("default") for key, field in fields.items()}
        defaults |= dict.fromkeys(parameters.get("required", ()), Parameter.empty)
        defaults |= dict.fromkeys(_GIVEN_BY_OPEN_WEBUI)
        method.__name__, method.__annotations__ = name, hints
        method.__doc__ = description + "".join(
            f"\n:param {key}: {fields[key]['description']}" for key in fields
        )
        method.__signature__ = Signature(  # type: ignore[attr-defined]
            [Parameter(key, Parameter.KEYWORD_ONLY, default=default) for key, default in defaults.items()]
        )
        return method

    async def _call(
        self, name: str, arguments: dict[str, Any], state: Any, user: dict[str, Any], items: list[Any]
    ) -> str:
        key = self.valves.api_key.strip()
        async with httpx.AsyncClient(
            base_url=f"{self.valves.url.strip().rstrip('/')}/api/v1",
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT_SECONDS,
        ) as server:
            # The state lasts for one message. Its calls share a run, unless they are about other files.
            scope = (self.valves, user["id"], list(items))
            if getattr(state, "file_search", (None,))[0] != scope:
                state.file_search = (scope, *await _start_run(server, self.valves.tool_id, user, items))
            _, run_id, notices = state.file_search
            reply = (await server.post(f"/runs/{run_id}/calls/{name}", json=arguments)).json()
        if notices:
            reply["notices"] = [*notices, *reply.get("notices", ())]
        return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


async def _start_run(
    server: httpx.AsyncClient, tool_id: str, user: dict[str, Any], items: list[Any]
) -> tuple[str, list[dict[str, str]]]:
    """Its id, and a notice for each attachment that it lacks.

    Each file is sent as a turn of one conversation, so that a newer file supersedes an older of its name.
    """
    conversation, notices = uuid4().hex, []

    async def start(**fields: object) -> str:
        response = await server.post("/runs", json={"conversation": conversation, **fields})
        return str(response.raise_for_status().json()["id"])

    try:
        for item in items:
            try:
                file = await _read(item, user)
                turn = await start()
                upload = await server.post(f"/runs/{turn}/files", files={"file": file})
                await server.delete(f"/runs/{turn}")
                if upload.is_error:
                    raise LookupError(upload.json()["message"])
            except LookupError as error:
                notices.append({"file": item.get("name", ""), "code": "skipped", "message": str(error)})
        run_id = await start(tool_id=tool_id.strip() or None)
        # A first call fixes the run's files and their names, after which it needs no conversation.
        (await server.post(f"/runs/{run_id}/calls/list_files", json={})).raise_for_status()
        return run_id, notices
    finally:
        # The run keeps its files until it has been idle for an hour. A conversation would for a week.
        await server.delete(f"/conversations/{conversation}")


async def _read(item: dict[str, Any], user: dict[str, Any]) -> tuple[str, bytes]:
    """An attachment's name and content. Raises LookupError, saying why it cannot be searched."""
    # A web page, or a file of a temporary chat, comes as text.
    text = item.get("content") or ((item.get("file") or {}).get("data") or {}).get("content")
    if item.get("type") == "text" and text:
        return f"{item.get('name', 'text').removesuffix('.txt')}.txt", text.encode(errors="replace")
    if item.get("type", "file") != "file":
        raise LookupError("Only uploaded files are searched, not knowledge bases, notes or other chats.")
    # The browser sends the item, so its path is not used, and its id must be one that the user may read.
    if not await has_access_to_file(item.get("id"), "read", UserModel(**user)):
        raise LookupError("It was deleted, or this user may not read it.")
    stored = await Files.get_file_by_id(item["id"])
    try:
        path = await asyncio.to_thread(Storage.get_file, stored.path)
        return stored.filename, await asyncio.to_thread(Path(path).read_bytes)
    except (OSError, RuntimeError) as error:
        raise LookupError("Open WebUI's storage did not give it. Upload it again.") from error
