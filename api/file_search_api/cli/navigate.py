"""`file-search list`, `read`, `grep`, `diff` and `view`.

A model gets one reply at a time, and so does `--json`. A person wants it all, so the rest is fetched too.
"""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from file_search import FileSearchError
from file_search_api.cli.common import AsJson, Offset, OnlyFile, Paths, Reading, finish
from file_search_api.cli.layouts import print_counts, print_entries, print_lines, print_matches
from file_search_api.cli.terminal import printable

if TYPE_CHECKING:
    from file_search import GrepReply, ListReply, ReadReply

_Paged = TypeVar("_Paged", "GrepReply", "ListReply")

File = Annotated[str, typer.Argument(metavar="FILE", help="A path, or a file's name among the PATHs.")]
Around = Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", readable=False)]
Page = Annotated[int | None, typer.Option("--page", "-p", help="Only this page or slide.")]
Version = Annotated[Path, typer.Argument(dir_okay=False, readable=False)]


def list_files(
    reading: Reading,
    paths: Paths,
    pattern: Annotated[
        list[str] | None,
        typer.Option("--file", "-f", "--pattern", metavar="NAME", help="Only this name or glob. Repeatable."),
    ] = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """List files with their titles and dates; for a single file, its outline."""
    listing = partial(reading.run(paths).list_files, pattern)
    first = listing(offset=offset)
    if not as_json:
        for reply in pages(first, listing):
            print_entries(reply.files, with_outline=first.total_files == 1)
    finish(first, found=bool(first.files), as_json=as_json)


def read(
    reading: Reading,
    file: File,
    paths: Around = None,
    start_line: Annotated[int | None, typer.Option(help="The first line, from 1.")] = None,
    end_line: Annotated[int | None, typer.Option(help="The last line.")] = None,
    page: Page = None,
    section: Annotated[
        str | None,
        typer.Option("--section", "-s", metavar="NAME", help='"Section 4.2", a heading or a sheet.'),
    ] = None,
    column: Annotated[int | None, typer.Option(help="Where to start in the first line.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the numbered lines of FILE, and where their cross-references lead among the PATHs."""
    name, attached = _among(file, paths or [])
    run = reading.run(attached)
    reader = partial(
        run.read_file, name, end_line=end_line, page=page, section=section, highlights=not as_json
    )
    first = reader(start_line=start_line, column=column)
    if not as_json:
        print_lines(parts(first, reader))
        first.notices = [notice for notice in first.notices if notice.code != "reply_shortened"]
    finish(first, found=bool(first.text), as_json=as_json)


def grep(
    reading: Reading,
    pattern: Annotated[str, typer.Argument(help="A regular expression, in RE2's syntax.")],
    paths: Paths,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="Match either case.")] = False,
    file: OnlyFile = None,
    count: Annotated[bool, typer.Option("--count", "-c", help="Only count the lines.")] = False,
    count_by_file: Annotated[bool, typer.Option("--count-by-file", help="Count them by file.")] = False,
    context_lines: Annotated[int, typer.Option("--context-lines", "-C", help="Lines around each match.")] = 0,
    limit: Annotated[int | None, typer.Option(min=0, help="At most this many matches.")] = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Print every line that PATTERN matches, in file order."""
    matching = partial(
        reading.run(paths).grep_files,
        pattern,
        file,
        ignore_case,
        context_lines=context_lines,
        highlights=sys.stdout.isatty() and not as_json,
    )
    first = matching(offset=offset, limit=limit)
    if not as_json:
        if count_by_file:
            print_counts(_counts(matching))
        elif count:
            typer.echo(first.total_matches)
        else:
            matches = (one for reply in pages(first, matching) for one in reply.matches)
            print_matches(islice(matches, limit), with_context=bool(context_lines))
        first.notices = [one for one in first.notices if not one.message.startswith("by_file")]
    finish(first, found=first.total_matches > offset, as_json=as_json)


def diff(reading: Reading, old: Version, new: Version, as_json: AsJson = False) -> None:
    """Print the passages that differ between OLD and NEW. Exit status 1 if there are any."""
    run = reading.run([old, new])
    # Two files of one name are told apart by the run, and a file inside another has a slash in its name.
    names = [entry.file for entry in run.list_files().files if "/" not in entry.file]
    comparing = partial(run.read_file, names[-1] if old.name == new.name else new.name, compare_to=old.name)
    first = comparing()
    if first.total_changes is None:
        causes = (f"{notice.file}: {notice.message}" for notice in first.notices)
        raise FileSearchError("unreadable", " ".join((first.message or "", *causes)))
    for change in () if as_json else (one for reply in parts(first, comparing) for one in reply.changes):
        heading = f"@@ {old}:{change.old_line} {new}:{change.new_line} @@ {change.section or ''}".rstrip()
        typer.secho(printable(heading), fg="cyan")
        for sign, text, colour in (("-", change.old, "red"), ("+", change.new, "green")):
            for line in text.split("\n") if text else ():
                typer.secho(sign + printable(line), fg=colour)
    finish(first, found=not first.total_changes, as_json=as_json)


def view(
    reading: Reading,
    file: File,
    paths: Around = None,
    page: Page = None,
    line_number: Annotated[
        int | None, typer.Option("--line-number", "--line", "-l", help="Show this line's page, and mark it.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, NAME-page-N.png.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Save a picture of one page, and print where it is."""
    from PIL import Image

    name, attached = _among(file, paths or [])
    reply = reading.run(attached, page_images=True).view_page(name, page, line_number)
    suffix = "png" if reply.media_type == "image/png" else "jpg"
    target = output or Path(f"{Path(reply.file).stem}-page-{reply.page}.{suffix}")
    try:
        Image.open(io.BytesIO(reply.image)).save(target, quality=90)  # In the format that the name asks for.
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "its name should end in .png or .jpg"
        raise FileSearchError("invalid_arguments", f"{target} could not be written: {cause}.") from error
    if not as_json:
        typer.echo(printable(str(target)))
    finish(reply, found=True, as_json=as_json)


def pages(reply: _Paged, call: Callable[..., _Paged]) -> Iterator[_Paged]:
    yield reply
    while reply.next_offset is not None:
        yield (reply := call(offset=reply.next_offset))


def parts(reply: "ReadReply", call: Callable[..., "ReadReply"]) -> Iterator["ReadReply"]:
    yield reply
    while reply.next_start_line is not None:
        yield (reply := call(start_line=reply.next_start_line, column=reply.next_column))


def _counts(matching: Callable[..., "GrepReply"]) -> Iterator[tuple[str, int]]:
    offset = 0
    while (reply := matching(offset=offset)).matches:
        counts = [(one.file, one.total_matches) for one in reply.by_file]
        for name, total in counts or [(reply.matches[0].file, reply.total_matches)]:
            yield name, total
            offset += total


def _among(file: str, paths: Sequence[Path]) -> tuple[str, list[Path]]:
    """The name by which a run knows `file`, and what that run attaches."""
    path = Path(file)
    if not paths:
        if os.path.isdir(path):
            raise FileSearchError("invalid_arguments", f"{file} is a folder. Use: read FILE {file}")
        return path.name, [path]
    is_a_name = not path.is_absolute() and any(os.path.isfile(folder / file) for folder in paths)
    if is_a_name or not os.path.isfile(path):
        return file, list(paths)
    # The file, or its folder, goes first, so that it keeps its name if another file has the same.
    real = path.resolve()
    for other in paths:
        if other.is_dir() and real.is_relative_to(other.resolve()):
            name = real.relative_to(other.resolve()).as_posix()
            return name, [other, *(folder for folder in paths if folder is not other)]
    return path.name, [path, *(other for other in paths if other.resolve() != real)]
