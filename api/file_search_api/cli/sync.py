"""`file-search sync`."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import Encoding, Exclude, Include, parse_path, print_error, progress_bar
from file_search_api.cli.terminal import print_notices, printable

if TYPE_CHECKING:
    from file_search import Folder

_POLL_SECONDS, _RETRY_SECONDS = 1, 10
_MAX_POLLS_FOR_QUIET = 30  # A log that never stops growing must not hold back the other files.


def sync(
    folder: Annotated[Path, typer.Argument(parser=parse_path, metavar="FOLDER")],
    url: Annotated[str, typer.Option(envvar="FILE_SEARCH_URL", help="The server's address.")],
    tool: Annotated[str, typer.Option(metavar="ID", help="The tool's id.")],
    api_key: Annotated[
        str | None, typer.Option(envvar="FILE_SEARCH_API_KEY", help="If it needs one.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Go on, after each change.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print what would change.")] = False,
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help="Let FOLDER empty the tool.")] = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
) -> None:
    """Make the files of a server's tool match FOLDER. Exit status 1 if some could not be sent."""
    from file_search import Folder
    from file_search.client import Client

    source = Folder(folder, include=include or (), exclude=exclude or (), encoding=encoding)
    remote = Client(url, api_key).tool(tool)

    def once() -> bool:
        with progress_bar("Sending files", in_logs=True) as progress:
            report = remote.sync(source, dry_run=dry_run, allow_empty=allow_empty, progress=progress)
        changes = {"added": report.added, "updated": report.updated, "removed": report.removed}
        for change, names in changes.items():
            for name in names:
                typer.echo(f"{change}\t{printable(name)}".encode())
        print_notices([*report.notices, *report.failed])
        totals = changes | {
            "unchanged": report.unchanged,
            "not sent": [str(one.file) for one in report.failed],
        }
        summary = ", ".join(f"{len(names):,} {change}" for change, names in totals.items() if names)
        typer.echo(f"{'Dry run: ' if dry_run else ''}{summary or 'No file'}.", err=True)
        return not report.failed

    if watch:
        _watch(source, once)
    raise typer.Exit(0 if once() else 1)


def _watch(folder: "Folder", once: Callable[[], bool]) -> None:
    """Polls, since network drives and containers' mounts send no events."""
    synced, seen, polls = None, _versions(folder), 0
    while True:
        time.sleep(_POLL_SECONDS)
        earlier, seen = seen, _versions(folder)
        polls = 0 if seen == synced else polls + 1
        # Once the folder is quiet, so that a file that is being copied is not sent in part.
        if polls and (seen == earlier or polls >= _MAX_POLLS_FOR_QUIET):
            try:
                once()
                synced, polls = seen, 0
            except FileSearchError as error:
                print_error(error)
                time.sleep(_RETRY_SECONDS)


def _versions(folder: "Folder") -> dict[str, tuple[int, ...]]:
    from file_search.inputs.attachments import DiskFile, sources

    versions: dict[str, tuple[int, ...]] = {}
    for _, file in sources([folder]):
        if isinstance(file, DiskFile):
            with suppress(OSError):
                status = os.stat(file.path)
                versions[file.path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return versions
