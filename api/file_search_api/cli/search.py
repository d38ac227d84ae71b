"""`file-search search`."""

import sys
from typing import Annotated

import typer

from file_search.hosts.citations import describe_place, remarks
from file_search_api.cli.common import AsJson, Offset, OnlyFile, Paths, Reading, finish, progress_bar
from file_search_api.cli.layouts import print_matches


def search(
    reading: Reading,
    query: Annotated[str, typer.Argument(help='Words or a question. "Quoted words" must occur together.')],
    paths: Paths,
    top_k: Annotated[int, typer.Option("--top-k", "-k", help="How many lines to show, 25 at most.")] = 5,
    mode: Annotated[str, typer.Option("--mode", "-m", help="keyword, fuzzy or both.")] = "both",
    file: OnlyFile = None,
    alternatives: Annotated[
        list[str] | None,
        typer.Option("--also", "-a", metavar="WORDS", help="Another wording of QUERY. Up to four times."),
    ] = None,
    per_file: Annotated[int | None, typer.Option(help="At most this many hits from each file.")] = None,
    context_lines: Annotated[
        int | None, typer.Option("--context-lines", "-C", help="Lines around each hit: 0, or 1 with --json.")
    ] = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Find the lines that best answer QUERY."""
    is_laid_out = sys.stdout.isatty() and not as_json
    run = reading.run(paths)
    with progress_bar("Searching"):
        reply = run.file_search(
            query,
            top_k,
            mode,  # type: ignore[arg-type]  # The tool checks it, as it does a model's.
            file,
            context_lines if as_json else context_lines or 0,
            offset,
            alternatives=alternatives,
            per_file=per_file,
            highlights=is_laid_out,
        )
    if not as_json:
        files = [match.file for match in reply.matches]
        grouped = sorted(reply.matches, key=lambda match: files.index(match.file))
        print_matches(grouped if is_laid_out else reply.matches, with_context=bool(context_lines))
    more = f"More with --offset {reply.next_offset}." if reply.next_offset else None
    last = f"The last match: {describe_place(reply.last_match.model_dump())}." if reply.last_match else None
    finish(reply, *remarks(reply.model_dump()), last, more, found=bool(reply.matches), as_json=as_json)
