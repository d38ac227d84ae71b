"""Serves the tool modal: a page, and the web component that other products embed.

The files in `static/` are sent as they are written. Their URLs are all relative, so the app works under any
prefix, and they hold nothing private, so they need no key.
"""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

__all__ = ["add_page"]

# Trusted Types makes the browser refuse any string given as markup: a file's name or text cannot become HTML.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Modules import one another by fixed names: after an upgrade, a stale one would break the rest.
    "Cache-Control": "no-cache",
}


class _Assets(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers.update(_HEADERS)
        if Path(full_path).suffix == ".js":
            # Some Windows registries call .js text/plain, which browsers refuse to run as a module.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
            response.headers["Access-Control-Allow-Origin"] = "*"
        return response


def add_page(app: FastAPI) -> None:
    """Add the page at `/` and its files under `/static/`, both outside the OpenAPI description."""
    folder = Path(__file__).parent
    assets = _Assets(directory=folder / "static")
    index = folder / "index.html"

    async def page(request: Request) -> Response:
        return assets.file_response(index, index.stat(), request.scope)

    app.add_route("/", page, methods=["GET"], include_in_schema=False)
    app.mount("/static", assets)
