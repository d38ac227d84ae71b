"""Requests to one server. Every failure leaves as a FileSearchError.

Any request may be sent twice, since the client only makes those that are harmless to repeat.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar

from file_search.errors import FileSearchError
from file_search.process.extras import needs_extra

with needs_extra("client"):
    import httpx2

Result = TypeVar("Result")

_PREFIX = "/api/v1"
_TIMEOUT = httpx2.Timeout(3_600, connect=10)  # An upload is answered once its files are read, OCR included.
_PAUSES_SECONDS = (0.1, 0.5, 1.5, 3)  # Where the server names none. Together they outlast a restart.
_PAGE_RECORDS = 1_000
_GATEWAY_STATUSES = (429, 502, 503, 504)


class Connection:
    """Waits by awaiting. `options` are those of httpx2's client."""

    _client_class: Callable[..., Any] = httpx2.AsyncClient

    def __init__(self, url: str, api_key: str | None, retry_seconds: float, options: dict[str, Any]) -> None:
        self.arguments = url, api_key, retry_seconds, options
        self.abandoned_runs: deque[str] = deque()
        """The paths of runs that nothing can reach. A finalizer must not wait, so the next run ends them."""
        self._retry_seconds = retry_seconds
        self._limits: dict[str, int] = {}
        try:
            base = httpx2.URL(url.strip().rstrip("/").removesuffix(_PREFIX) + _PREFIX)
        except httpx2.InvalidURL:
            base = httpx2.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise FileSearchError("invalid_settings", "Give the server's URL, such as http://127.0.0.1:8000.")
        self._server = base.netloc.decode()
        self._http = self._client_class(base_url=base, **{"timeout": _TIMEOUT} | options)
        if api_key := (api_key or "").strip():
            if not (api_key.isascii() and api_key.isprintable()):
                raise FileSearchError("invalid_settings", "The API key has characters that no key has.")
            self._http.headers["Authorization"] = f"Bearer {api_key}"

    async def request(self, method: str, path: str, **content: Any) -> Any:
        """The JSON of the response. It tries again while the waits add up to less than `retry_seconds`."""
        pauses, waited = iter(_PAUSES_SECONDS), 0.0
        while True:
            try:
                response = await self._send(self._http.build_request(method, path, **content))
            except httpx2.HTTPError as cause:
                problem = (
                    f"The server at {self._server} did not answer: {str(cause) or type(cause).__name__}."
                )
                error = FileSearchError("unreachable", f"{problem} Check its URL, and that it is running.")
                error.__cause__ = cause
                pause = None if isinstance(cause, httpx2.TimeoutException) else next(pauses, None)
            else:
                body = _json_of(response)
                if response.is_success and body is not None:
                    return body
                error = self._error(response.status_code, body or {})
                if (asked := _retry_after(response)) is not None:
                    pause = max(_PAUSES_SECONDS[0], asked)
                else:
                    pause = next(pauses, None) if response.status_code in _GATEWAY_STATUSES else None
            if pause is None or (waited := waited + pause) >= self._retry_seconds:
                raise error
            await self._sleep(pause)

    async def listing(self, kind: str, **parameters: Any) -> list[Any]:
        """Every record of that list, through all its pages."""
        records, cursor = [], ""
        while cursor is not None:
            page = await self.request(
                "GET", kind, params={**parameters, "limit": _PAGE_RECORDS, "cursor": cursor}
            )
            records += page[kind]
            cursor = page["next_cursor"]
        return records

    async def delete(self, path: str) -> None:
        """What is not there counts as deleted."""
        try:
            await self.request("DELETE", path)
        except FileSearchError as error:
            if error.code != "not_found":
                raise

    async def end_abandoned_runs(self) -> None:
        """One that cannot be ended now ends by itself, once it has been idle long enough."""
        with suppress(IndexError, FileSearchError):  # Another thread may take the last.
            while True:
                await self.delete(self.abandoned_runs.popleft())

    async def limit(self, name: str) -> int:
        """One of the server's. What would pass it need not be read or sent."""
        self._limits = self._limits or (await self.request("GET", "nodes/file_search"))["limits"]
        return self._limits[name]

    async def offload(self, work: Callable[[], Result]) -> Result:
        """Does work that waits for the disk."""
        return await asyncio.to_thread(work)

    async def close(self) -> None:
        await self._http.aclose()

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        response: httpx2.Response = await self._http.send(request)
        return response

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def _error(self, status: int, body: dict[str, Any]) -> FileSearchError:
        if isinstance(body.get("error"), str) and isinstance(body.get("message"), str):
            return FileSearchError(body["error"], body["message"])
        problem = f"{self._server} answered with status {status}, and not as file_search does."
        code = "limit_exceeded" if status == 413 else "unreachable"
        return FileSearchError(code, f"{problem} Check the URL, and any proxy in between.")


class BlockingConnection(Connection):
    """Waits by blocking. Its coroutines never suspend, so they need no event loop."""

    _client_class = httpx2.Client

    async def offload(self, work: Callable[[], Result]) -> Result:
        return work()

    async def close(self) -> None:
        self._http.close()

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        response: httpx2.Response = self._http.send(request)
        return response

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)


def _retry_after(response: httpx2.Response) -> float | None:
    """In seconds. A proxy may give a date."""
    given = response.headers.get("retry-after", "")
    if date := parsedate_tz(given):
        return mktime_tz(date) - time.time()
    return float(given) if given.replace(".", "", 1).isdecimal() else None


def _json_of(response: httpx2.Response) -> dict[str, Any] | None:
    try:
        body = {} if response.status_code == 204 else response.json()
    except ValueError:
        return None
    return body if isinstance(body, dict) else None
