"""`file-search search`."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from file_search_api.cli.common import AsJson, Offset, OnlyFile, Paths, Reading, finish, progress_bar
from file_search_api.cli.layouts import print_matches

if TYPE_CHECKING:
    from file_search import SearchReply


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
    finish(reply, *_remarks(reply), found=bool(reply.matches), as_json=as_json)


def _remarks(reply: "SearchReply") -> Iterator[str]:
    total = reply.total_keyword_matches
    yield from (f'Searched "{found}" for "{typed}".' for typed, found in reply.corrections.items())
    if reply.unmatched_words:
        yield f"Not in the files: {', '.join(reply.unmatched_words)}."
    if reply.whole_word_matches is not None:
        yield f"As whole words: {reply.whole_word_matches:,} of {total:,} lines."
    if last := reply.last_match:
        yield f"The last match in {last.file} is on line {last.line_number}."
    if reply.files_without_match:
        yield f"No match in: {', '.join(reply.files_without_match)}."
    if reply.files_cut:
        yield f"No match before the cut in: {', '.join(reply.files_cut)}."
    if reply.next_offset is not None:
        held = f"{total:,} lines hold every word. " if total > len(reply.matches) else ""
        yield f"{held}More with --offset {reply.next_offset}."
