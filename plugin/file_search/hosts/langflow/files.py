"""From what Langflow hands a node to files to search.

Every path passes Langflow's own access check, and one that fails it becomes a notice. Only fields that
Langflow uses for files are read as paths: a message's text never is.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from lfx.base.data.storage_utils import to_storage_path
from lfx.components.models_and_agents.memory import aget_agent_chat_history
from lfx.memory.flow_context import resolve_message_owner_id, should_persist_messages
from lfx.schema import Data, DataFrame, Message
from lfx.services.deps import get_settings_service, get_storage_service
from lfx.utils import file_path_security as security
from lfx.utils.constants import MESSAGE_SENDER_USER
from lfx.utils.langflow_utils import has_langflow_db_backend

from file_search.hosts.forms import too_large
from file_search.inputs.attachments import Attachment, DiskFile, Source, UnreadFile

_UPLOAD_TIME = re.compile(r"^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_(?=.)")
_NO_HISTORY = (
    "Langflow keeps no messages for this run, so files sent earlier are not searched. Send them again."
)
_NO_SESSION = (
    "This chat has no session of its own, so files sent earlier are not searched. Send them again, "
    "or start a new session."
)


class _Named(NamedTuple):
    """A file that a component named, with the text that it read from it."""

    path: str
    text: str = ""


class Reader:
    """Reads files with the rights of the user and the flow that `component` runs for."""

    def __init__(self, component: Any) -> None:
        self._component = component
        self._scopes = security.component_file_access_scopes(component)

    async def read(self, paths: object, connected: object = None) -> list[Source]:
        """The files at `paths`, then whatever the connected components gave. Each file counts once."""
        parts = [part for item in _listed(connected) for part in self._parts(item)]
        texts: dict[str, list[str]] = {path: [] for path in _paths(paths)}
        for part in parts:
            if isinstance(part, _Named):
                texts.setdefault(part.path, []).extend([part.text] if part.text else [])
        files = [await self._open(path, "\n".join(parsed)) for path, parsed in texts.items()]
        return [*dict.fromkeys(files), *(part for part in parts if not isinstance(part, _Named))]

    async def turns(self) -> list[list[Source]]:
        """The files of each of this flow's and user's messages in the session, the oldest first.

        Langflow stores its messages with their files, so they outlive a restart.
        """
        graph = self._component.graph
        if not graph.session_id:  # The canvas is only asking for the tools' names.
            return []
        if not (has_langflow_db_backend() and should_persist_messages()):
            return [[UnreadFile("earlier uploads", "skipped", _NO_HISTORY)]]
        if self._is_shared(graph.session_id):
            return [[UnreadFile("earlier uploads", "skipped", _NO_SESSION)]]
        messages = await aget_agent_chat_history(
            session_id=graph.session_id, flow_id=graph.flow_id, user_id=resolve_message_owner_id(graph)
        )
        return [await self.read(message.files) for message in messages if message.files]

    def _is_shared(self, session_id: object) -> bool:
        """Langflow gives the flow's id as a session to every caller who names none."""
        return str(session_id) == str(self._component.graph.flow_id)

    def _parts(self, item: object) -> list[_Named | Source]:
        """The files that a component's output names or, if it names none, its own content."""
        if isinstance(item, DataFrame):
            rows = item.to_dict(orient="records")
            named = [*map(_Named, _paths(item.attrs.get("source_file_path")))]
            named = named or [file for row in rows for file in _named(row)]
            # A table with senders is a message history: its text is the conversation, not a document.
            if "sender" in item.columns and any(map(self._is_shared, item.get("session_id", ()))):
                return [UnreadFile("earlier uploads", "skipped", _NO_SESSION)]
            if named or not rows or "sender" in item.columns:
                return [*named]
            if "text" in item.columns:
                return [_content(row) for row in rows]
            return [Attachment("table.csv", item.to_csv(index=False))]
        if isinstance(item, Message):
            # What a user typed is the question, and would be its own best match.
            is_content = item.sender != MESSAGE_SENDER_USER and isinstance(item.text, str) and item.text
            content = [_content({"text": item.text})] if is_content else []
            return [*_named(item.data | {"files": item.files, "text": item.text})] or [*content]
        fields = item.data if isinstance(item, Data) else {"text": item} if isinstance(item, str) else item
        if not isinstance(fields, Mapping):
            raise TypeError(f"Attachments takes a Message, JSON or a Table, not {type(item).__name__}.")
        return [*_named(fields)] or [_content(fields)] if fields else []

    async def _open(self, path: str, parsed: str) -> Source:
        name = _UPLOAD_TIME.sub("", PureWindowsPath(path).name)
        try:
            return await self._fetch(name, path)
        except security.LocalFileAccessError:
            unread = UnreadFile(
                name, "skipped", "Langflow does not let this flow read it. Upload it instead."
            )
        except FileNotFoundError:
            unread = UnreadFile(name, "unreadable", "It is not in Langflow's storage. Upload it again.")
        except Exception as error:  # noqa: BLE001 - each storage backend has exceptions of its own
            unread = UnreadFile(name, "unreadable", f"Langflow's storage failed ({type(error).__name__}).")
        # Read File deletes what it unpacked from an archive, but has passed its text on.
        return Attachment(f"{name}.txt", parsed.encode(errors="replace")) if parsed else unread

    async def _fetch(self, name: str, path: str) -> Source:
        storage = get_storage_service()
        if get_settings_service().settings.storage_type == "s3":
            key = security.enforce_storage_key_scope(to_storage_path(path), self._scopes)
            size = await storage.get_file_size(*key)
            return too_large(name, size) or Attachment(name, await storage.get_file(*key))
        resolved = path if os.path.isabs(path) or not storage else storage.resolve_component_path(path)
        allowed = security.enforce_local_file_access(resolved, scope_ids=self._scopes)
        if not allowed.is_file():
            raise FileNotFoundError
        return DiskFile(name, str(allowed))


def _named(fields: Mapping[str, Any]) -> Iterator[_Named]:
    # Read File lists several files under source_files, and then repeats the first in file_path.
    for source in _listed(fields.get("source_files")) or [fields]:
        if isinstance(source, Mapping):
            text = source.get("text")
            for path in _paths(source.get("file_path")):
                yield _Named(path, text if isinstance(text, str) else "")
    yield from map(_Named, _paths(fields.get("files")))


def _content(fields: Mapping[str, Any]) -> Attachment:
    text, url = fields.get("text"), fields.get("url")
    name = f"{url}.txt" if isinstance(url, str) and url else "text.txt"
    if not isinstance(text, str):
        name, text = "data.json", json.dumps(fields, ensure_ascii=False, indent=2, default=str)
    return Attachment(name, text.encode(errors="replace"))


def _paths(value: object) -> list[str]:
    """A file is a path, or an image that has one."""
    paths = (
        file.get("path") if isinstance(file, Mapping) else getattr(file, "path", file)
        for file in _listed(value)
    )
    return [path for path in paths if isinstance(path, str) and path]


def _listed(value: object) -> list[Any]:
    if isinstance(value, list):
        return [item for entry in value for item in _listed(entry)]
    return [] if value is None or (isinstance(value, str) and not value) else [value]
