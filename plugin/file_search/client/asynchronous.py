"""The client, its tools and their runs. Every method raises FileSearchError, with the server's code."""

import json
import os
import re
import uuid
import weakref
from base64 import b64decode
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import cached_property, partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, cast

from pydantic_core import to_jsonable_python

from file_search.client import syncing
from file_search.client.connection import BlockingConnection, Connection, Result
from file_search.client.records import Conversation, StoredFile, StoredTool
from file_search.client.uploads import Unsent, Uploads, identity
from file_search.errors import FileSearchError
from file_search.inputs.attachments import Files, Folder
from file_search.inputs.left_out import LeftOutFiles
from file_search.inputs.metadata import Filters, meets, parse_filters
from file_search.run import BaseRun
from file_search.runs.rules import TURNS_MISSED
from file_search.settings import NodeSettings
from file_search.tools import find_tool
from file_search.tools.base import RawArguments
from file_search.tools.naming import Naming
from file_search.tools.observing import Call, OnCall, checked_on_call, observed
from file_search.tools.offer import Offer
from file_search.tools.replies import ErrorReply, Notice, Reply

if TYPE_CHECKING:
    from file_search.client.blocking import RemoteTool

Parameters = ParamSpec("Parameters")

RETRY_SECONDS = 60
_MAX_UNSENT_NAMED = 5
_SERVER_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.:@=+~-]{0,199}")


class AsyncClient:
    """The server at `url`. It waits as `Retry-After` asks, for less than `retry_seconds` in all.

    `options` go to httpx2's client: `timeout`, `verify`, `headers`, `transport` and the like.
    """

    _connection_class = Connection

    def __init__(
        self, url: str, api_key: str | None = None, *, retry_seconds: float = RETRY_SECONDS, **options: Any
    ) -> None:
        self._connection = self._connection_class(url, api_key, retry_seconds, options)

    async def tool(
        self, tool_id: str, *, name: str | None = None, description: str | None = None, on_call: OnCall = None
    ) -> "AsyncTool":
        """A saved tool, offered as its settings are now. The keywords are those of `FileSearch`."""
        stored = await self._connection.request("GET", f"tools/{_server_id(tool_id)}")
        return AsyncTool(self._connection, StoredTool(**stored), Naming(name, description), on_call)

    async def create_tool(self, /, files: Files = None, **fields: Any) -> "AsyncTool":
        """Upload `files` to a new tool. `fields` are its settings, its `name` and more `file_ids`."""
        uploaded = await self.upload(files, temporary=True)
        file_ids = [*fields.pop("file_ids", ()), *(file.id for file in uploaded)]
        body = {"idempotency_key": uuid.uuid4().hex, "file_ids": file_ids} | fields
        stored = await self._connection.request("POST", "tools", json=body)
        return AsyncTool(self._connection, StoredTool(**stored), Naming(None, None), None)

    async def upload(self, files: Files, *, temporary: bool = False) -> list[StoredFile]:
        """Store paths, Folders or Attachments. If one cannot be sent, the others stay temporary."""
        uploads = Uploads(self._connection)
        outgoing = await uploads.survey(files)
        stored = [] if uploads.unsent else await uploads.send("files/upload?temporary=true", outgoing)
        for notice, _ in uploads.unsent.values():
            code = "limit_exceeded" if notice.code == "skipped" else "invalid_file"
            raise FileSearchError(code, f"{notice.file}: {notice.message}")
        if temporary or not stored:
            return stored
        body = {"file_ids": [file.id for file in stored], "permanently": True}
        await self._connection.request("POST", "files/keep", json=body)
        return [file.model_copy(update={"temporary": False, "expires_at": None}) for file in stored]

    async def files(self) -> list[StoredFile]:
        return [StoredFile(**file) for file in await self._connection.listing("files")]

    async def tools(self) -> list[StoredTool]:
        return [StoredTool(**tool) for tool in await self._connection.listing("tools")]

    async def conversations(self) -> list[Conversation]:
        return [Conversation(**one) for one in await self._connection.listing("conversations")]

    async def set_metadata(self, file_ids: Sequence[str], changes: Mapping[str, Any]) -> None:
        """Set those keys, or remove the ones that are None. Other keys stay."""
        body = {"file_ids": file_ids, "changes": changes}
        await self._connection.request("POST", "files/metadata", json=body)

    async def delete_files(self, file_ids: Sequence[str]) -> None:
        """Tools and conversations lose them at once."""
        await self._connection.request("POST", "files/delete", json={"file_ids": file_ids})

    async def close(self) -> None:
        await self._connection.end_abandoned_runs()
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class AsyncTool(Offer):
    """A tool on a server, with the methods of `FileSearch`. `record` is what was last read or saved."""

    def __init__(self, connection: Connection, record: StoredTool, naming: Naming, on_call: OnCall) -> None:
        self.id, self.record = record.id, record
        self._connection, self._naming, self._on_call = connection, naming, checked_on_call(on_call)
        self._lacking: dict[str | None, Unsent] = {}
        """What the server never got of some conversations, and so cannot say."""

    @property
    def settings(self) -> NodeSettings:
        return self.record.settings

    @cached_property
    def blocking(self) -> "RemoteTool":
        """The same tool, for code that runs on a thread, as the adapters do."""
        from file_search.client.blocking import RemoteTool

        connection = BlockingConnection(*self._connection.arguments)
        return RemoteTool(AsyncTool(connection, self.record, self._naming, self._on_call))

    async def run(
        self,
        run_id: str | None = None,
        files: Files = None,
        *,
        conversation: str | None = None,
        filters: Filters = None,
    ) -> "AsyncRun":
        """As `FileSearch.run`. The files are uploaded, and last as long as the run or its conversation."""
        await self._connection.end_abandoned_runs()
        in_conversation = None if conversation in (None, "") else _server_id(conversation)
        run = AsyncRun(self, None if run_id in (None, "") else str(run_id), in_conversation, filters)
        body = {"id": _server_id(run.id), "tool_id": self.id, "conversation": in_conversation}
        await self._connection.request(
            "POST", "runs", json=body | {"filters": to_jsonable_python(run._filters)}
        )
        await run.add_files(files)
        return run

    async def forget(self, conversation: str) -> None:
        """Delete a conversation, and the files that were uploaded into it."""
        self._lacking.pop(_server_id(conversation), None)
        await self._connection.end_abandoned_runs()
        await self._connection.delete(f"conversations/{_server_id(conversation)}")

    def note_missed_turns(self, conversation: str) -> None:
        """Have its later runs say that files of its earlier turns may be missing."""
        notice = Notice(code=TURNS_MISSED[0], message=TURNS_MISSED[1])
        self._lacking.setdefault(_server_id(conversation), {})[""] = notice, None

    async def update(self, /, **fields: Any) -> None:
        """Save settings, a `name` or `file_ids`. With `if_version`, a save made since is a `conflict`."""
        self.record = StoredTool(**await self._connection.request("PATCH", f"tools/{self.id}", json=fields))

    async def sync(
        self,
        folder: Folder | str | os.PathLike[str],
        *,
        dry_run: bool = False,
        allow_empty: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> syncing.SyncReport:
        """Make its files match `folder`, in one save. `progress` gets the files sent, and their total."""
        given = folder if isinstance(folder, Folder) else Folder(folder)
        self.record, report = await syncing.sync(
            self._connection, self.id, given, dry_run=dry_run, allow_empty=allow_empty, progress=progress
        )
        return report

    async def delete(self) -> None:
        """Its files stay stored."""
        await self._connection.delete(f"tools/{self.id}")


def _awaitable(
    method: Callable[Concatenate[BaseRun, Parameters], Result],
) -> Callable[Concatenate["AsyncRun", Parameters], Coroutine[Any, Any, Result]]:
    """A tool's method returns what `_call` does, which here is a coroutine."""
    return cast(Any, method)  # type: ignore[no-any-return]


class AsyncRun:
    """A run on a server, with the methods of `Run`."""

    def __init__(
        self, tool: AsyncTool, run_id: str | None, conversation: str | None, filters: Filters
    ) -> None:
        self.id = run_id or uuid.uuid4().hex
        self._tool, self._conversation, self._filters = tool, conversation, parse_filters(filters)
        self._path = f"runs/{_server_id(self.id)}"
        self._uploads = Uploads(tool._connection)
        self._sent: set[str] = set()
        # A run with an id of the caller's outlives the caller's reference; any other goes with it.
        self._abandon = weakref.finalize(self, tool._connection.abandoned_runs.append, self._path)
        if run_id:
            self._abandon.detach()

    file_search = _awaitable(BaseRun.file_search)
    list_files = _awaitable(BaseRun.list_files)
    read_file = _awaitable(BaseRun.read_file)
    grep_files = _awaitable(BaseRun.grep_files)
    query_tables = _awaitable(BaseRun.query_tables)
    view_page = _awaitable(BaseRun.view_page)
    _typed_call = BaseRun._typed_call

    async def call(self, name: str, arguments: RawArguments = None) -> str:
        return (await self.reply(name, arguments)).model_dump_json()

    acall = call

    async def reply(self, name: str, arguments: RawArguments = None) -> Reply:
        try:
            return await self._call(name, arguments)
        except FileSearchError as error:
            return ErrorReply.of(error)

    async def add_files(self, files: Files) -> None:
        """What this run has already sent is not sent again."""
        new = [file for file in await self._uploads.survey(files) if identity(file) not in self._sent]
        await self._uploads.send(f"{self._path}/files", new)
        self._sent.update(map(identity, new))
        if self._conversation:
            earlier, names = self._tool._lacking.pop(self._conversation, {}), {file.name for file in new}
            if (
                lacking := {name: why for name, why in earlier.items() if name not in names}
                | self._uploads.unsent
            ):
                self._tool._lacking[self._conversation] = lacking

    async def close(self) -> None:
        await self._tool._connection.delete(self._path)
        self._abandon.detach()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _call(self, name: str, arguments: RawArguments, *, highlights: bool = False) -> Reply:
        call = Call(self._tool._naming.plain_name(name), arguments, self.id, tool_id=self._tool.id)
        with observed(call, self._tool._on_call):
            tool = find_tool(call.tool)
            path = f"{self._path}/calls/{tool.name}?highlights={highlights}"
            fields = await self._tool._connection.request("POST", path, content=_as_json(arguments))
            if "image" in fields:
                fields["image"] = b64decode(fields["image"])
            reply = tool.reply.model_validate(fields)
            reply.notices += self._own_notices(has_keyword_match=bool(fields.get("total_keyword_matches")))
            call.reply = reply
        return cast(Reply, reply)

    def _own_notices(self, *, has_keyword_match: bool) -> list[Notice]:
        """On the files that the server never got, which "no match" must not pass over."""
        lacking = self._tool._lacking.get(self._conversation, {}) | self._uploads.unsent
        unsent = [notice for notice, keys in lacking.values() if keys is None or meets(keys, self._filters)]
        notices = unsent[:_MAX_UNSENT_NAMED]
        if others := len(unsent) - len(notices):
            notices.append(Notice(code="skipped", message=f"{others:,} other files could not be sent."))
        left_out = LeftOutFiles([] if has_keyword_match else [*self._uploads.left_out.values()])
        if message := left_out.message(None, self._filters):
            notices.append(Notice(code="left_out", message=message))
        return notices


def _as_json(arguments: RawArguments) -> bytes:
    """A model's own text goes as it came, so that the server forgives what Python would."""
    if not isinstance(arguments, str | bytes):
        arguments = json.dumps(arguments, default=partial(to_jsonable_python, fallback=str))
    return arguments if isinstance(arguments, bytes) else arguments.encode(errors="replace")


def _server_id(given: object) -> str:
    """A host's id may be any text. One that the server would refuse is replaced by its hash."""
    text = str(given)
    return text if _SERVER_ID.fullmatch(text) else sha256(text.encode(errors="surrogatepass")).hexdigest()
