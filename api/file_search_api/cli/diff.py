"""`file-search diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import AsJson, CacheDir, NoCache, loaded_run, reporting_errors
from file_search_api.cli.terminal import print_json, print_notices, printable

if TYPE_CHECKING:
    from file_search import ReadReply

commands = typer.Typer()

Version = Annotated[Path, typer.Argument(dir_okay=False, readable=False)]


@commands.command()
def diff(
    old: Version, new: Version, cache_dir: CacheDir = None, no_cache: NoCache = False, as_json: AsJson = False
) -> None:
    """Print the passages that differ between OLD and NEW. As diff does, it then exits with 1."""
    with reporting_errors(as_json), loaded_run([old, new], cache_dir=cache_dir, no_cache=no_cache) as run:
        # Two files of one name are told apart by the run, and a file inside another has a slash in its name.
        names = [entry.file for entry in run.list_files().files if "/" not in entry.file]
        reply = first = run.read_file(names[-1] if old.name == new.name else new.name, compare_to=old.name)
        if first.total_changes is None:
            causes = (f"{notice.file}: {notice.message}" for notice in first.notices)
            raise FileSearchError("unreadable", " ".join((first.message or "", *causes)))
        if as_json:
            print_json(first)
        else:
            _print_changes(reply, old, new)
            while reply.next_start_line:
                line, column = reply.next_start_line, reply.next_column
                reply = run.read_file(first.file, line, column=column, compare_to=old.name)
                _print_changes(reply, old, new)
            print_notices(first.notices)
    raise typer.Exit(1 if first.total_changes else 0)


def _print_changes(reply: "ReadReply", old: Path, new: Path) -> None:
    for change in reply.changes:
        heading = f"@@ {old}:{change.old_line} {new}:{change.new_line} @@ {change.section or ''}".rstrip()
        typer.secho(printable(heading), fg="cyan")
        for sign, text, colour in (("-", change.old, "red"), ("+", change.new, "green")):
            for line in text.split("\n") if text else ():
                typer.secho(sign + printable(line), fg=colour)
