"""Optional dependencies: a missing one is reported with the command that installs it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata

from file_search.errors import FileSearchError

DISTRIBUTION = "file-search-tool"


class MissingExtraError(FileSearchError, ImportError):
    """Also an ImportError, since importing an adapter is one way to meet it."""


def install_command(extra: str) -> str:
    """The pip command that adds `extra`, from wherever this copy was installed.

    The name is not published, so a bare `pip install NAME[extra]` could fetch a stranger's package.
    """
    try:
        origin = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    if "url" not in origin or origin.get("dir_info", {}).get("editable"):
        return f'pip install ".[{extra}]" (in a checkout of the project)'
    scheme = f"{origin['vcs_info']['vcs']}+" if "vcs_info" in origin else ""
    # The pip that comes with Python 3.11 refuses a git URL that has no host.
    url = (scheme + origin["url"]).replace("+file:///", "+file://localhost/")
    return f'pip install "{DISTRIBUTION}[{extra}] @ {url}"'


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency."""
    try:
        yield
    except MissingExtraError:
        raise
    except ImportError as error:
        raise MissingExtraError(
            "missing_extra", f"This needs the extra '{extra}' ({error}). Install it: {install_command(extra)}"
        ) from error
