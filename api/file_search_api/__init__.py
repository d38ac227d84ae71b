"""The ways in to `file_search`: an HTTP server to run or to mount, and the command line.

Names load on first use, so that `file-search --help` starts without FastAPI or SQLAlchemy.
"""

from typing import TYPE_CHECKING

from file_search.process.lazy import lazy_names

if TYPE_CHECKING:
    from file_search_api.http.app import create_app
    from file_search_api.settings import ServerSettings

__all__ = ["ServerSettings", "create_app"]

__getattr__ = lazy_names(globals(), {"settings": ("ServerSettings",), "http.app": ("create_app",)})


def __dir__() -> list[str]:
    return __all__
