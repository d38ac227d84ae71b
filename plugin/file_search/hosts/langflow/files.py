"""From what Langflow hands a node to files to search.

Every path passes Langflow's own access check, and one that fails it becomes a notice. Only fields that
Langflow uses for files are read as paths: a message's text never is.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from file_search.extract.registry import registry
from file_search.hosts.forms import too_large
from file_search.hosts.langflow.history import NO_SESSION, is_shared
from file_search.inputs.attachments import Attachment, DiskFile, Source, UnreadFile
from file_search.process.extras import needs_extra

with needs_extra("langflow"):
    from lfx.base.data.storage_utils import to_storage_path
    from lfx.schema import Data, DataFrame, Message
    from lfx.services.deps import get_settings_service, get_storage_service
    from lfx.utils.constants import MESSAGE_SENDER_USER
    from lfx.utils.file_path_security import (
        LocalFileAccessError,
        component_file_access_scopes,
        enforce_local_file_access,
        enforce_storage_key_scope,
    )

_UPLOAD_TIME = re.compile(r"^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_(?=.)")


def file_types() -> list[str]:
    """The extensions that the upload dialog lets through."""
    return list(registry().extractors)


class Reader:
    """Reads files with the rights of the user and the flow that `component` runs for."""

    def __init__(self, component: Any) -> None:
        self._component = component
        self._scopes = component_file_access_scopes(component)

    async def read(self, pinned: object, connected: object) -> list[Source]:
        """The node's pinned files, then whatever its connected components gave. Each file counts once."""
        given: dict[str, list[str]] = {path: [] for path in _paths(pinned)}
        texts: list[Source] = []
        for item in _listed(connected):
            for part in [NO_SESSION] if self._is_shared_history(item) else _parts(item):
                if isinstance(part, _Named):
                    given.setdefault(part.path, []).extend([part.text] if part.text else [])
                else:
                    texts.append(part)
        files: dict[Source, None] = {}
        for path, parsed in given.items():
            file = await self._open(path)
            if isinstance(file, UnreadFile) and parsed:
                # Read File deletes what it unpacked from an archive, but has passed its text on.
                file = Attachment(f"{file.name}.txt", "\n".join(parsed).encode(errors="replace"))
            files[file] = None
        return [*files, *texts]

    def _is_shared_history(self, item: object) -> bool:
        if not isinstance(item, DataFrame) or not {"sender", "session_id"} <= set(item.columns):
            return False
        return any(is_shared(session_id, self._component.graph) for session_id in item["session_id"])

    async def _open(self, path: str) -> Source:
        name = _UPLOAD_TIME.sub("", PureWindowsPath(path).name)
        storage = get_storage_service()
        try:
            if get_settings_service().settings.storage_type == "s3":
                return await self._download(name, path, storage)
            resolved = path if os.path.isabs(path) or not storage else storage.resolve_component_path(path)
            allowed = enforce_local_file_access(resolved, scope_ids=self._scopes)
            if not allowed.is_file():
                raise FileNotFoundError
        except LocalFileAccessError:
            return UnreadFile(name, "skipped", "Langflow does not let this flow read it. Upload it instead.")
        except FileNotFoundError:
            return UnreadFile(name, "unreadable", "It is not in Langflow's storage. Upload it again.")
        except Exception as error:  # noqa: BLE001 - each storage backend has exceptions of its own
            return UnreadFile(name, "unreadable", f"Langflow's storage failed ({type(error).__name__}).")
        return DiskFile(name, str(allowed))

    async def _download(self, name: str, path: str, storage: Any) -> Source:
        folder, stored_name = enforce_storage_key_scope(to_storage_path(path), self._scopes)
        size = await storage.get_file_size(folder, stored_name)
        return too_large(name, size) or Attachment(name, await storage.get_file(folder, stored_name))


@dataclass(frozen=True)
class _Named:
    """A file that a component named, with the text that it read from it."""

    path: str
    text: str = ""


def _parts(item: object) -> Iterator[_Named | Source]:
    """The files that a component's output names or, if it names none, its own content."""
    if isinstance(item, UnreadFile):
        yield item
    elif isinstance(item, DataFrame):
        rows = item.to_dict(orient="records")
        sources = _paths(item.attrs.get("source_file_path"))
        named = list(map(_Named, sources)) or [file for row in rows for file in _named(row)]
        yield from named
        # A table with senders is a message history: its text is the conversation, not a document.
        if named or not rows or "sender" in item.columns:
            return
        if "text" in item.columns:
            for row in rows:
                yield from _content(row)
        else:
            yield Attachment("table.csv", item.to_csv(index=False))
    elif isinstance(item, Message):
        named = list(_named(item.data | {"files": item.files, "text": item.text}))
        yield from named
        # What a user typed is the question, and would be its own best match.
        if not named and item.sender != MESSAGE_SENDER_USER and isinstance(item.text, str) and item.text:
            yield from _content({"text": item.text})
    elif isinstance(item, Data | Mapping):
        fields = item if isinstance(item, Mapping) else item.data
        yield from list(_named(fields)) or _content(fields)
    elif isinstance(item, str):
        yield from _content({"text": item})
    else:
        raise TypeError(f"Attachments takes a Message, JSON or a Table, not {type(item).__name__}.")


def _named(fields: Mapping[str, Any]) -> Iterator[_Named]:
    # Read File lists several files under source_files, and then repeats the first in file_path.
    for source in _listed(fields.get("source_files")) or [fields]:
        if isinstance(source, Mapping):
            text = source.get("text")
            for path in _paths(source.get("file_path")):
                yield _Named(path, text if isinstance(text, str) else "")
    yield from map(_Named, _paths(fields.get("files")))


def _content(fields: Mapping[str, Any]) -> Iterator[Attachment]:
    text, url = fields.get("text"), fields.get("url")
    if isinstance(text, str):
        name = f"{url}.txt" if isinstance(url, str) and url else "text.txt"
        yield Attachment(name, text.encode(errors="replace"))
    elif fields:
        dumped = json.dumps(fields, ensure_ascii=False, indent=2, default=str)
        yield Attachment("data.json", dumped.encode(errors="replace"))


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
