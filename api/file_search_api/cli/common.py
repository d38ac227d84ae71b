"""What the commands share: options, the run with its progress bar, and how errors end a command."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from file_search import FileSearchError
from file_search_api.cli.terminal import print_json, printable

if TYPE_CHECKING:
    from file_search import Folder, Run

NOTHING_FOUND = 1
FAILED = 2
_PROGRESS_DELAY_SECONDS = 0.4


def _path(text: str) -> Path:
    if not text:  # Most likely an unset shell variable, which `Path` would take for the current folder.
        raise typer.BadParameter("a path is empty")
    return Path(text)


Paths = Annotated[list[Path], typer.Argument(parser=_path, metavar="PATH", help="Files and folders.")]
WholeFiles = Annotated[
    bool, typer.Option("--whole-files", "-w", help="Read past the first 200 KB of text and 20 PDF pages.")
]
CacheDir = Annotated[
    Path | None,
    typer.Option(
        parser=_path,
        metavar="FOLDER",
        envvar="FILE_SEARCH_CACHE_DIR",
        help="Where extracted text and indexes are kept. By default, your cache folder.",
    ),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache on disk.")]
Include = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Also read these hidden or ignored files. May be repeated."),
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="GLOB", help="Leave out these files of a folder. May be repeated.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of text that is not UTF-8, such as cp850.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the reply that a model would get.")]


@contextmanager
def reporting_errors(as_json: bool = False) -> Iterator[None]:
    """End the command with status 2 and the cause, as the tools' error reply under `--json`."""
    try:
        yield
    except FileSearchError as error:
        if as_json:
            from file_search.tools.replies import ErrorReply

            print_json(ErrorReply.of(error))
        else:
            print(f"file-search: {printable(error.message)}", file=sys.stderr)
        raise typer.Exit(FAILED) from error


def expanded(paths: Sequence[Path]) -> list[Path]:
    """`paths`, with the globs that a shell left as they are, as those of Windows always do."""
    return [
        Path(found)
        for path in map(os.path.expanduser, paths)
        for found in ([] if os.path.lexists(path) else sorted(glob(path, recursive=True))) or [path]
    ]


def as_folders(paths: Sequence[Path], include: Include, exclude: Exclude, encoding: Encoding) -> list[Folder]:
    from file_search import Folder

    return [Folder(path, include=include or (), exclude=exclude or (), encoding=encoding) for path in paths]


def cache_folder(given: Path | None) -> Path:
    from platformdirs import user_cache_path

    return given or user_cache_path("file-search", appauthor=False)


@contextmanager
def loaded_run(
    paths: Sequence[Path],
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    *,
    cache_dir: Path | None = None,
    no_cache: bool = False,
    **settings: Any,
) -> Iterator[Run]:
    """A run over `paths` with its files read, behind a progress bar if that takes long in a terminal."""
    from file_search import FileSearch

    paths = expanded(paths)
    if not any(path.exists() for path in paths):
        raise FileSearchError("unknown_file", f"No such file or folder: {', '.join(map(str, paths))}")
    folders = as_folders(paths, include, exclude, encoding)
    with FileSearch(
        folders, cache_dir=None if no_cache else cache_folder(cache_dir), **settings
    ).run() as run:
        if sys.stderr.isatty():
            _load_with_progress(run)
        else:
            run.load()
        yield run


def _load_with_progress(run: Run) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

    bar = Progress(
        SpinnerColumn(),
        "Reading files",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("", total=None)
    delayed_start = threading.Timer(_PROGRESS_DELAY_SECONDS, bar.start)
    delayed_start.start()
    try:
        run.load(lambda done, total: bar.update(task, completed=done, total=total))
    finally:
        delayed_start.cancel()
        delayed_start.join()
        if bar.live.is_started:
            bar.stop()
