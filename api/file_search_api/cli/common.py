"""What the commands share: the options on reading files, the progress bar, and how an error ends one."""

import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from file_search import FileSearchError
from file_search_api.cli.terminal import for_a_person, print_json, print_notices

if TYPE_CHECKING:
    from file_search import Folder, Run
    from file_search.tools.replies import Reply

NOTHING_FOUND = 1
FAILED = 2
_PROGRESS_DELAY_SECONDS = 0.4


def parse_path(text: str) -> Path:
    if not text:  # Most likely an unset shell variable, which `Path` would take for the current folder.
        raise typer.BadParameter("a path is empty")
    return Path(text)


Paths = Annotated[list[Path], typer.Argument(parser=parse_path, metavar="PATH", show_default=False)]
OnlyFile = Annotated[
    list[str] | None, typer.Option("--file", "-f", metavar="NAME", help="Only this name or glob. Repeatable.")
]
Offset = Annotated[int, typer.Option(help="Skip this many.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Tables = Annotated[bool, typer.Option("--tables", help="Offer the model SQL.")]
Include = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Also read these hidden or ignored files. Repeatable."),
]
Exclude = Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Leave out these files. Repeatable.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="That of text that is not UTF-8, such as cp850.")
]
CacheDir = Annotated[
    Path | None,
    typer.Option(
        parser=parse_path, metavar="FOLDER", envvar="FILE_SEARCH_CACHE_DIR", help="Where the cache is kept."
    ),
]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read files. A command with a parameter `reading` has these fields as options."""

    whole_files: Annotated[
        bool, typer.Option("--whole-files", "-w", help="Search past the first 200 KB or 20 PDF pages.")
    ] = False
    include: Include = None
    exclude: Exclude = None
    encoding: Encoding = None
    cache_dir: CacheDir = None
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False

    @property
    def cache_folder(self) -> Path | None:
        return None if self.no_cache else cache_folder(self.cache_dir)

    def folders(self, paths: Sequence[Path]) -> list["Folder"]:
        """With the globs expanded that a shell left as they are, as those of Windows always do."""
        from file_search import Folder

        return [
            Folder(found, include=self.include or (), exclude=self.exclude or (), encoding=self.encoding)
            for path in map(os.path.expanduser, paths)
            for found in ([] if os.path.lexists(path) else sorted(glob(path, recursive=True))) or [path]
        ]

    def run(self, paths: Sequence[Path], **settings: Any) -> "Run":
        """A run over `paths`, with its files read."""
        from file_search import FileSearch

        folders = self.folders(paths)
        if not any(os.path.exists(folder.path) for folder in folders):
            raise FileSearchError("unknown_file", f"No such file or folder: {', '.join(map(str, paths))}")
        run = FileSearch(folders, cache_dir=self.cache_folder, whole_files=self.whole_files, **settings).run()
        with progress_bar("Reading files") as progress:
            run.load(progress)
        return run


def cache_folder(given: Path | None) -> Path:
    from platformdirs import user_cache_path

    return given or user_cache_path("file-search", appauthor=False)


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """`function`, with the options that its `reading` stands for. An error ends it with status 2."""
    own = dict(inspect.signature(function, eval_str=True).parameters)
    shared = inspect.signature(Reading).parameters if own.pop("reading", None) else {}

    @wraps(function)
    def command(**options: Any) -> None:
        if shared:
            options["reading"] = Reading(**{name: options.pop(name) for name in shared})
        try:
            function(**options)
        except FileSearchError as error:
            print_error(error, as_json=options.get("as_json", False))
            raise typer.Exit(FAILED) from error

    parameters = {**own, **shared}
    vars(command)["__signature__"] = inspect.Signature(list(parameters.values()))
    command.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return command


def finish(reply: "Reply", *remarks: str | None, found: bool, as_json: bool) -> None:
    """Print the JSON, or else what qualifies the results that were printed, and set the exit status."""
    if as_json:
        print_json(reply)
    else:
        for remark in filter(None, (*remarks, getattr(reply, "message", None))):
            typer.secho(for_a_person(remark), dim=found, err=True)
        print_notices(getattr(reply, "notices", ()))
    raise typer.Exit(0 if found else NOTHING_FOUND)


def print_error(error: FileSearchError, *, as_json: bool = False) -> None:
    if as_json:
        from file_search.tools.replies import ErrorReply

        print_json(ErrorReply.of(error))
    else:
        typer.echo(f"file-search: {for_a_person(error.message)}", err=True)


@contextmanager
def progress_bar(label: str, *, in_logs: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Gives what to call with (done, total). The bar shows in a terminal, if the block lasts."""
    if not sys.stderr.isatty():
        yield lambda done, total: typer.echo(f"{label}: {done:,}/{total:,}", err=True) if in_logs else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn

    columns = SpinnerColumn(), label, BarColumn(), TaskProgressColumn("{task.completed:,}/{task.total:,}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("", total=None)
    delayed_start = threading.Timer(_PROGRESS_DELAY_SECONDS, bar.start)
    delayed_start.start()
    try:
        yield lambda done, total: bar.update(task, completed=done, total=total)
    finally:
        delayed_start.cancel()
        delayed_start.join()
        if bar.live.is_started:
            bar.stop()
