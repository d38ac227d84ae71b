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

from file_search import Attachment, FileSearch, FileSearchError, Limits
from file_search.attachments import UnreadFile
from file_search.settings import NodeSettings

_DOWNLOADS_AT_ONCE = 4
_DOWNLOAD_TIMEOUT_SECONDS = 30
_CHECK_FILES_URL = "Check that the plugin daemon can reach Dify's FILES_URL or INTERNAL_FILES_URL."


class FileTool(Tool):  # type: ignore[misc]
    """Dify wants a class for each tool: build.py writes subclasses that set `name`."""

    name: ClassVar[str]

    def _invoke(self, tool_parameters: dict[str, Any]) -> Iterator[ToolInvokeMessage]:
        files = [*_files(tool_parameters, "files"), *_files(tool_parameters, "more_files")]
        # `mode` is also a call's argument, whose mistakes are the model's to correct.
        given = {name: tool_parameters.get(name) for name in NodeSettings.model_fields if name != "mode"}
        node = FileSearch(**{name: value for name, value in given.items() if value not in (None, "")})
        with (
            httpx.Client(timeout=_DOWNLOAD_TIMEOUT_SECONDS) as client,
            ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool,
        ):
            downloaded = dict.fromkeys(pool.map(lambda file: _download(client, file), files))
        with node.run(files=list(downloaded)) as run:
            text = run.call(self.name, tool_parameters)
        yield self.create_text_message(text)
        yield self.create_json_message(json.loads(text))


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
    limit = Limits().max_file_bytes
    too_large = UnreadFile(name, "skipped", f"It is over the limit of {limit:,} bytes (max_file_bytes).")
    if (file.size or 0) > limit:
        return too_large
    data = bytearray()
    try:
        with client.stream("GET", file.url) as response:
            if not response.is_success:
                return UnreadFile(name, "unreadable", f"Its download gave HTTP {response.status_code}.")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > limit:
                    return too_large
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        message = f"It could not be downloaded ({type(error).__name__}). {_CHECK_FILES_URL}"
        return UnreadFile(name, "unreadable", message)
    return Attachment(name, bytes(data))
