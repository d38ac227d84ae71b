"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from file_search.tools.observing import OnCall
from file_search_api.http import ask, manual
from file_search_api.http.auth import Authenticate, Authenticator
from file_search_api.http.errors import EXPECTED, error_response
from file_search_api.http.manifest import VERSION
from file_search_api.http.middleware import Supervise
from file_search_api.http.routes import calls, conversations, files, runs, server, tools
from file_search_api.http.routes.base import SECURITY_SCHEMES
from file_search_api.mcp import endpoint as mcp
from file_search_api.runtime.janitor import Janitor
from file_search_api.runtime.metrics import Metrics
from file_search_api.service.service import Service
from file_search_api.settings import ServerSettings, load_settings
from file_search_api.web import add_page


def create_app(
    settings: ServerSettings | None = None,
    *,
    authenticate: Authenticate | None = None,
    on_call: OnCall = None,
) -> FastAPI:
    """The server, to run or to mount under any prefix. Without `settings`, the environment gives them.

    `authenticate` replaces API keys with a platform's own check. It gets the request, without its body, and
    returns the name of the caller's account, or None to refuse. It may be async, and may raise HTTPException.
    `on_call` gets each tool call, as that of `FileSearch` does.

    The store is opened, and created or upgraded if need be, before this returns. Raises FileSearchError.
    """
    service = Service(settings or load_settings(), on_call)
    authenticator = Authenticator(service.store, service.database, authenticate)
    janitor, metrics = Janitor(service), Metrics(service)

    # A mounted app gets no lifespan, so nothing may depend on this.
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        janitor.start()
        yield
        janitor.stop()
        service.store.database.close()

    app = _App(
        title="file_search",
        summary="Upload files, pin them to tools, and search them in runs.",
        version=VERSION,
        lifespan=lifespan,
        # Both pages would load their scripts from a third party.
        docs_url=None,
        redoc_url=None,
        exception_handlers=dict.fromkeys(EXPECTED, error_response),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.metrics, app.state.authenticator = service, metrics, authenticator
    for routes in (files, tools, runs, conversations, calls, server, ask, mcp, manual):
        app.include_router(routes.router)
    app.include_router(server.probes)
    add_page(app)
    app.add_middleware(Supervise, authenticator, service.pacer, metrics, janitor)
    if origins := service.settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            allow_credentials=authenticate is not None and "*" not in origins,
            expose_headers=["Content-Disposition", "Retry-After", "X-Request-Id"],
        )
    # A server that forks its workers after this must not hand them the same connections.
    service.store.database.close()
    return app


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["securitySchemes"] = SECURITY_SCHEMES
        description["security"] = [{name: []} for name in SECURITY_SCHEMES]
        return description
