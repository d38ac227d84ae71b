"""Who is calling. All of it is decided from the request's head, before any body is read.

With no key created the server has one account and trusts whoever reaches it, so it makes sure that this is
a program of the same machine, and not a web page that has rebound a name or posted a form.
"""

import inspect
from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import TypeAlias
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request

from file_search import FileSearchError
from file_search_api.runtime.admission import Lane
from file_search_api.store import Store, keys

LOCAL_ACCOUNT = "local"
CREATE_A_KEY = "create a key with `file-search keys create ACCOUNT`"

Authenticate: TypeAlias = Callable[[Request], str | Awaitable[str | None] | None]


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class Authenticator:
    def __init__(self, store: Store, lane: Lane, platform: Authenticate | None) -> None:
        self._store, self._lane, self._platform = store, lane, platform
        self._origins = store.settings.allowed_origins
        self._has_keys = False  # Once true, true for good.

    async def guard(self, request: HTTPConnection) -> None:
        """Refuse a foreign request to a server that has no key. Raises `forbidden`."""
        if self._platform or self._has_keys:
            return
        if not _is_local(request):
            problem = "This server has no key, so it only answers to localhost. To reach it from elsewhere,"
        elif not self._trusts_origin(request):
            problem = "This server has no key, so it refuses other sites' pages. Set allowed_origins, or"
        else:
            return
        if not await self._keys_exist():
            raise FileSearchError("forbidden", f"{problem} {CREATE_A_KEY}.")

    async def account(self, request: HTTPConnection) -> str:
        """Raises `unauthorized` or `forbidden`, or whatever the platform's function raises."""
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        if self._platform:
            # A browser sends a platform's cookie with any site's form. It never sends a bearer token so.
            if not key:
                self.check_origin(request)
            return await _ask_platform(self._platform, request)
        if not await self._keys_exist():
            await self.guard(request)
            return LOCAL_ACCOUNT
        if not key:
            raise FileSearchError("unauthorized", "Send an API key, as the header Authorization: Bearer KEY.")
        if account := await self._lane.run(None, keys.account_of, self._store, key):
            return account
        raise FileSearchError("unauthorized", "This API key is unknown or has been revoked.")

    def check_origin(self, request: HTTPConnection) -> None:
        """Refuse another site's page. Raises `forbidden`."""
        if not self._trusts_origin(request):
            raise FileSearchError("forbidden", "This origin is not one of the server's allowed_origins.")

    async def _keys_exist(self) -> bool:
        if not self._has_keys and await self._lane.run(None, keys.any_key, self._store):
            self._has_keys = True
        return self._has_keys

    def _trusts_origin(self, request: HTTPConnection) -> bool:
        origin = request.headers.get("origin", "").lower()
        return (
            not origin
            or origin.partition("://")[2] == request.headers.get("host", "").lower()
            or origin in self._origins
            # Behind a proxy that rewrites Host, only the browser knows.
            or (self._platform is not None and request.headers.get("sec-fetch-site") == "same-origin")
        )


def _is_local(request: HTTPConnection) -> bool:
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        return False
    # A test client or a Unix socket has no address.
    peer = request.client.host if request.client else ""
    return is_loopback(host) and (is_loopback(peer) or not any(mark in peer for mark in ".:"))


async def _ask_platform(authenticate: Authenticate, connection: HTTPConnection) -> str:
    request = Request(connection.scope)  # With no way to read the body.
    if inspect.iscoroutinefunction(authenticate):
        answer: object = authenticate(request)
    else:
        answer = await run_in_threadpool(authenticate, request)
    if inspect.isawaitable(answer):
        answer = await answer
    if answer is None or answer == "":
        raise FileSearchError("unauthorized", "Sign in first.")
    if not isinstance(answer, str):
        raise TypeError(f"authenticate must return an account's name or None, not {type(answer).__name__}")
    return keys.check_account(answer)


async def account_of(request: Request) -> str:
    """The caller's account, worked out once for each request. No body is read."""
    state = request.scope.setdefault("file_search", {})
    if "account" not in state:
        state["account"] = await request.app.state.authenticator.account(request)
    return str(state["account"])
