"""`file-search list`, `read` and `grep`: laid out in a terminal, plain in a pipe.

A model gets one reply at a time, and so does `--json`. A person wants it all, so the rest is fetched too.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import (
    NOTHING_FOUND,
    AsJson,
    CacheDir,
    Encoding,
    Exclude,
    Include,
    NoCache,
    Paths,
    WholeFiles,
    loaded_run,
    reporting_errors,
)
from file_search_api.cli.terminal import for_a_person, print_json, print_notices

if TYPE_CHECKING:
    from file_search import GrepReply, ListReply, Location, ReadReply, Run

commands = typer.Typer()

OnlyFile = Annotated[
    list[str] | None,
    typer.Option("--file", "-f", metavar="NAME", help="Only this file, or a glob. May be repeated."),
]
Offset = Annotated[int, typer.Option(help="Skip this many.")]


@commands.command("list")
def list_files(
    paths: Paths,
    pattern: Annotated[
        list[str] | None,
        typer.Option(
            "--pattern", "--file", "-f", metavar="NAME", help="Only this file, or a glob. May be repeated."
        ),
    ] = None,
    offset: Offset = 0,
    whole_files: WholeFiles = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
    as_json: AsJson = False,
) -> None:
    """List files with their titles and dates; for a single file, its outline."""
    from file_search_api.cli.layouts import print_entries

    with (
        reporting_errors(as_json),
        loaded_run(
            paths, include, exclude, encoding, cache_dir=cache_dir, no_cache=no_cache, whole_files=whole_files
        ) as run,
    ):
        reply = first = run.list_files(pattern, offset)
        if not as_json:
            entries = list(reply.files)
            while reply.next_offset is not None:
                reply = run.list_files(pattern, reply.next_offset)
                entries += reply.files
            print_entries(entries, with_outline=first.total_files == 1)
    _finish(first, found=bool(first.files), as_json=as_json)


@commands.command()
def read(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A path, or a file's name among the PATHs.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files and folders that references may lead to.", readable=False
        ),
    ] = None,
    start_line: Annotated[int | None, typer.Option(help="The first line to read, from 1.")] = None,
    end_line: Annotated[int | None, typer.Option(help="The last line to read.")] = None,
    page: Annotated[int | None, typer.Option("--page", "-p", help="Only this page or slide.")] = None,
    section: Annotated[
        str | None,
        typer.Option(
            "--section", "-s", metavar="NAME", help='"Section 4.2", "Exhibit B", a heading or a sheet.'
        ),
    ] = None,
    column: Annotated[int | None, typer.Option(help="Where to start in the first line, from 1.")] = None,
    whole_files: WholeFiles = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
    as_json: AsJson = False,
) -> None:
    """Print the numbered lines of FILE, and where their cross-references lead."""
    from file_search_api.cli.layouts import print_lines

    with reporting_errors(as_json):
        name, attached = among(file, paths or [])
    with (
        reporting_errors(as_json),
        loaded_run(
            attached,
            include,
            exclude,
            encoding,
            cache_dir=cache_dir,
            no_cache=no_cache,
            whole_files=whole_files,
        ) as run,
    ):
        first = run.read_file(name, start_line, end_line, page, section, column)
        if not as_json:
            print_lines(_whole(run, first, end_line, page, section))
            first.notices = [notice for notice in first.notices if notice.code != "reply_shortened"]
    _finish(first, found=bool(first.text), as_json=as_json)


@commands.command()
def grep(
    pattern: Annotated[str, typer.Argument(help="A regular expression, in RE2's syntax.")],
    paths: Paths,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="Match either case.")] = False,
    file: OnlyFile = None,
    count: Annotated[bool, typer.Option("--count", "-c", help="Print only how many lines match.")] = False,
    count_by_file: Annotated[
        bool, typer.Option("--count-by-file", help="Print only how many lines match in each file.")
    ] = False,
    context_lines: Annotated[
        int, typer.Option("--context-lines", "-C", help="Lines around each match, 0 to 40.")
    ] = 0,
    limit: Annotated[int | None, typer.Option(min=0, help="Print at most this many matches.")] = None,
    offset: Offset = 0,
    whole_files: WholeFiles = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
    as_json: AsJson = False,
) -> None:
    """Print every line that PATTERN matches, in file order."""
    from file_search_api.cli.layouts import print_counts, print_matches

    highlights = sys.stdout.isatty() and not as_json
    with (
        reporting_errors(as_json),
        loaded_run(
            paths, include, exclude, encoding, cache_dir=cache_dir, no_cache=no_cache, whole_files=whole_files
        ) as run,
    ):

        def page(offset: int, limit: int | None = None) -> GrepReply:
            return run.grep_files(
                pattern,
                file,
                ignore_case,
                offset,
                context_lines=context_lines,
                limit=limit,
                highlights=highlights,
            )

        first = page(offset, limit)
        if not as_json:
            if count_by_file:
                print_counts(_counts(page))
            elif count:
                typer.echo(first.total_matches)
            else:
                print_matches(islice(_matches(page, first), limit))
            first.notices = [one for one in first.notices if not one.message.startswith("by_file")]
    _finish(first, found=first.total_matches > offset, as_json=as_json)


def _matches(page: Callable[[int], GrepReply], reply: GrepReply) -> Iterator[Location]:
    yield from reply.matches
    while reply.next_offset is not None:
        reply = page(reply.next_offset)
        yield from reply.matches


def _counts(page: Callable[[int], GrepReply]) -> Iterator[tuple[str, int]]:
    offset = 0
    while (reply := page(offset)).matches:
        counts = [(one.file, one.total_matches) for one in reply.by_file]
        for name, total in counts or [(reply.matches[0].file, reply.total_matches)]:
            yield name, total
            offset += total


def among(file: str, paths: Sequence[Path]) -> tuple[str, list[Path]]:
    """The name by which a run knows `file`, and what that run attaches."""
    path = Path(file)
    if not paths:
        if os.path.isdir(path):
            raise FileSearchError("invalid_arguments", f"{file} is a folder. Use: read FILE {file}")
        return path.name, [path]
    is_a_name = not path.is_absolute() and any(os.path.isfile(folder / file) for folder in paths)
    if is_a_name or not os.path.isfile(path):
        return file, list(paths)
    real = path.resolve()
    for other in paths:
        if other.is_dir() and real.is_relative_to(other.resolve()):
            # Its folder goes first, so that the file keeps its name if another folder has the same.
            name = real.relative_to(other.resolve()).as_posix()
            return name, [other, *(folder for folder in paths if folder is not other)]
    # First, so that it keeps its name if another file has the same.
    return path.name, [path, *(other for other in paths if other.resolve() != real)]


def _whole(
    run: Run, reply: ReadReply, end_line: int | None, page: int | None, section: str | None
) -> Iterator[ReadReply]:
    yield reply
    while reply.next_start_line is not None:
        reply = run.read_file(reply.file, reply.next_start_line, end_line, page, section, reply.next_column)
        yield reply


def _finish(reply: ListReply | ReadReply | GrepReply, *, found: bool, as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        if reply.message:
            typer.echo(for_a_person(reply.message), err=True)
        print_notices(reply.notices)
    if not found:
        raise typer.Exit(NOTHING_FOUND)
