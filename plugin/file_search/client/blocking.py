"""The client for code that does not await. Each method is that of the asynchronous class. Thread-safe."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, Self, TypeVar, cast

from file_search.client.asynchronous import RETRY_SECONDS, AsyncClient, AsyncRun, AsyncTool, Parameters
from file_search.client.connection import BlockingConnection, Result
from file_search.client.records import StoredTool
from file_search.inputs.attachments import Files
from file_search.run import BaseRun
from file_search.settings import NodeSettings
from file_search.tools.base import RawArguments
from file_search.tools.offer import Offer
from file_search.tools.replies import Reply

Wrapper = TypeVar("Wrapper")


def _result_of(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Over a BlockingConnection, a coroutine runs to its end in one step."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(Result, end.value)
    raise AssertionError("A coroutine of the blocking client awaited something else than its connection.")


def _blocking(
    method: Callable[Concatenate[Any, Parameters], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Any, Parameters], Result]:
    @wraps(method)
    def call(self: Any, /, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        return _result_of(method(self._inner, *arguments, **keywords))

    return call


def _wrapped(
    wrapper: Callable[[Result], Wrapper], method: Callable[Parameters, Result]
) -> Callable[Parameters, Wrapper]:
    """For a method that gives a tool or a run, which must block too."""
    return wraps(method)(lambda *arguments, **keywords: wrapper(method(*arguments, **keywords)))


class RemoteRun(BaseRun):
    """A run on a server."""

    def __init__(self, inner: AsyncRun) -> None:
        self.id, self._inner = inner.id, inner

    def add_files(self, files: Files) -> None:
        _result_of(self._inner.add_files(files))

    def close(self) -> None:
        _result_of(self._inner.close())

    def _call(self, name: str, arguments: RawArguments, *, highlights: bool = False) -> Reply:
        return _result_of(self._inner._call(name, arguments, highlights=highlights))


class RemoteTool(Offer):
    """A tool on a server, with the methods of `FileSearch`."""

    def __init__(self, inner: AsyncTool) -> None:
        self.id, self._inner, self._naming = inner.id, inner, inner._naming
        self.note_missed_turns = inner.note_missed_turns

    @property
    def blocking(self) -> Self:
        return self

    @property
    def record(self) -> StoredTool:
        """What was last read or saved."""
        return self._inner.record

    @property
    def settings(self) -> NodeSettings:
        return self._inner.settings

    run = _wrapped(RemoteRun, _blocking(AsyncTool.run))
    forget = _blocking(AsyncTool.forget)
    update = _blocking(AsyncTool.update)
    sync = _blocking(AsyncTool.sync)
    delete = _blocking(AsyncTool.delete)


class _OverBlockingConnection(AsyncClient):
    _connection_class = BlockingConnection


class Client:
    """`AsyncClient`, with methods that block. A context manager that closes it."""

    def __init__(
        self, url: str, api_key: str | None = None, *, retry_seconds: float = RETRY_SECONDS, **options: Any
    ) -> None:
        self._inner = _OverBlockingConnection(url, api_key, retry_seconds=retry_seconds, **options)

    tool = _wrapped(RemoteTool, _blocking(AsyncClient.tool))
    create_tool = _wrapped(RemoteTool, _blocking(AsyncClient.create_tool))
    upload = _blocking(AsyncClient.upload)
    files = _blocking(AsyncClient.files)
    tools = _blocking(AsyncClient.tools)
    conversations = _blocking(AsyncClient.conversations)
    set_metadata = _blocking(AsyncClient.set_metadata)
    delete_files = _blocking(AsyncClient.delete_files)
    close = _blocking(AsyncClient.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
