"""One invocation of a tool. Dify gives plugins no run id, so each is a run of its own.

Text and indexes are cached by content: a second call on the same files pays only for their download.
"""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar

import httpx
from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage
from dify_plugin.file.file import File
from parameters import BUILDERS, WHOLE_FILES_ARGUMENT

from file_search import Attachment, FileSearch, FileSearchError
from file_search.hosts.forms import Form, too_large
from file_search.inputs.attachments import UnreadFile
from file_search.inputs.metadata import hiding_keys

_DOWNLOADS_AT_ONCE = 4
_DOWNLOAD_TIMEOUT_SECONDS = 30
_CHECK_FILES_URL = "Check that the plugin daemon can reach Dify's FILES_URL or INTERNAL_FILES_URL."


class _QuietJson(ToolInvokeMessage.JsonMessage):  # type: ignore[misc]
    """Dify gives it to a workflow as `json`, and keeps it from an agent's model. The SDK lacks the field."""

    suppress_output: bool = True


class _QuietMessage(ToolInvokeMessage):  # type: ignore[misc]
    message: _QuietJson


class FileTool(Tool):  # type: ignore[misc]
    """Dify wants a class for each tool: build.py writes subclasses that set `name`."""

    name: ClassVar[str]

    def _invoke(self, tool_parameters: dict[str, Any]) -> Iterator[ToolInvokeMessage]:
        files = [*_files(tool_parameters, "files"), *_files(tool_parameters, "more_files")]
        form = Form({name: tool_parameters.get(name) for name in BUILDERS})
        settings = form.settings
        if self.name == "query_tables":
            settings["tables"] = True
        node = FileSearch(**settings)
        arguments = {name: value for name, value in tool_parameters.items() if name not in BUILDERS}
        arguments["whole_files"] = arguments.pop(WHOLE_FILES_ARGUMENT, None)
        with (
            httpx.Client(timeout=_DOWNLOAD_TIMEOUT_SECONDS) as client,
            ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool,
        ):
            downloaded = dict.fromkeys(pool.map(lambda file: _download(client, file), files))
        with hiding_keys(), node.run(files=form.labelled(list(downloaded)), filters=form.filters) as run:
            text = run.call(self.name, arguments)
        yield self.create_text_message(text)
        if not tool_parameters.get("text_only"):
            quiet = _QuietJson(json_object=json.loads(text))
            yield _QuietMessage(type=ToolInvokeMessage.MessageType.JSON, message=quiet)


def _files(parameters: dict[str, Any], name: str) -> list[File]:
    value = parameters.get(name) or []
    files = value if isinstance(value, list) else [value]
    if not all(isinstance(file, File) for file in files):
        raise FileSearchError(
            "invalid_file",
            f"{name} takes a file variable, such as sys.files: text is never opened as a file.",
        )
    return files


def _download(client: httpx.Client, file: File) -> Attachment | UnreadFile:
    """Unlike `File.blob`, this stops at the size limit, and a failure does not show the signed URL."""
    name = file.filename or f"unnamed{file.extension or ''}"
    if skipped := too_large(name, file.size or 0):
        return skipped
    data = bytearray()
    try:
        with client.stream("GET", file.url) as response:
            if not response.is_success:
                return UnreadFile(name, "unreadable", f"Its download gave HTTP {response.status_code}.")
            for chunk in response.iter_bytes():
                data += chunk
                if skipped := too_large(name, len(data)):
                    return skipped
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        message = f"It could not be downloaded ({type(error).__name__}). {_CHECK_FILES_URL}"
        return UnreadFile(name, "unreadable", message)
    return Attachment(name, bytes(data))
