"""`file-search search`: grouped and highlighted in a terminal, `file:line:text` in a pipe."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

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
from file_search_api.cli.terminal import for_a_person, hidden_note, print_json, print_notices, printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from file_search import Match, SearchReply

commands = typer.Typer()


@commands.command()
def search(
    query: Annotated[str, typer.Argument(help='Words or a question. "Quoted words" must occur together.')],
    paths: Paths,
    top_k: Annotated[int, typer.Option("--top-k", "-k", help="How many lines to show, 25 at most.")] = 5,
    mode: Annotated[
        str,
        typer.Option(
            "--mode",
            "-m",
            metavar="keyword|fuzzy|both",
            help="keyword: every word, literally. fuzzy: forgives typos, word forms and missing words.",
        ),
    ] = "both",
    file: Annotated[
        list[str] | None,
        typer.Option("--file", "-f", metavar="NAME", help="Only this file, or a glob. May be repeated."),
    ] = None,
    alternatives: Annotated[
        list[str] | None,
        typer.Option("--also", "-a", metavar="WORDS", help="Another wording of QUERY. Up to four times."),
    ] = None,
    per_file: Annotated[
        int | None, typer.Option(help="At most this many hits from each file, and name the files with none.")
    ] = None,
    context_lines: Annotated[
        int | None,
        typer.Option("--context-lines", "-C", help="Lines around each hit, 0 to 40: none, or 1 with --json."),
    ] = None,
    offset: Annotated[int, typer.Option(help="Skip this many hits.")] = 0,
    whole_files: WholeFiles = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
    as_json: AsJson = False,
) -> None:
    """Find the lines that best answer QUERY."""
    from rich.console import Console

    from file_search_api.cli.layouts import print_piped

    if context_lines is None and not as_json:
        context_lines = 0
    # Asked before the spinner starts: it replaces the stream, which older releases of rich call no terminal.
    in_terminal = sys.stdout.isatty()
    with (
        reporting_errors(as_json),
        loaded_run(
            paths, include, exclude, encoding, cache_dir=cache_dir, no_cache=no_cache, whole_files=whole_files
        ) as run,
        Console(stderr=True).status("Searching") if sys.stderr.isatty() else nullcontext(),
    ):
        reply = run.file_search(
            query,
            top_k,
            mode,  # type: ignore[arg-type]  # The tool checks it, as it does a model's.
            file,
            context_lines,
            offset,
            alternatives=alternatives,
            per_file=per_file,
            highlights=in_terminal and not as_json,
        )
    if as_json:
        print_json(reply)
    else:
        if in_terminal:
            _print_grouped(Console(highlight=False), reply)
        else:
            print_piped(reply.matches)
        for remark in _remarks(reply):
            typer.secho(for_a_person(remark), dim=bool(reply.matches), err=True)
        print_notices(reply.notices)
    if not reply.matches:
        raise typer.Exit(NOTHING_FOUND)


def _print_grouped(console: Console, reply: SearchReply) -> None:
    from rich.text import Text

    by_file: dict[str, list[Match]] = {}
    for match in reply.matches:
        by_file.setdefault(match.file, []).append(match)
    digits = max((len(str(match.line_number)) for match in reply.matches), default=1)
    for name, hits in by_file.items():
        console.print(Text(printable(name), "bold magenta"))
        console.print(_table(hits, digits))
        console.print()


def _table(hits: list[Match], digits: int) -> Table:
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="green", width=digits + 2, no_wrap=True)
    table.add_column(overflow="fold")
    for match in hits:
        snippet = Text(printable(match.snippet))
        for start, end in match.highlights:
            snippet.stylize("bold red", start, end)
        snippet.append(printable(hidden_note(match)), "yellow")
        if place := _place(match):
            snippet.append(f"  [{printable(place)}]", "dim cyan")
        for line in match.before:
            table.add_row("", Text(printable(line), "dim"))
        table.add_row(
            str(match.line_number), Text("…", "dim") + snippet if (match.column or 1) > 1 else snippet
        )
        for line in match.after:
            table.add_row("", Text(printable(line), "dim"))
    return table


def _place(match: Match) -> str:
    parts = (
        match.first_field,
        match.page and f"page {match.page}",
        match.ocr and "OCR",
        match.sheet,
        match.row and f"row {match.row}",
        match.section and match.section.rstrip("…") not in match.snippet and match.section,
        match.header,
    )
    return " · ".join(part for part in parts if isinstance(part, str) and part)


def _remarks(reply: SearchReply) -> list[str]:
    remarks = [f'Searched "{found}" for "{typed}".' for typed, found in reply.corrections.items()]
    if reply.unmatched_words:
        remarks.append(f"Not in the files: {', '.join(reply.unmatched_words)}.")
    if reply.whole_word_matches is not None:
        remarks.append(
            f"As whole words: {reply.whole_word_matches:,} of {reply.total_keyword_matches:,} lines."
        )
    if last := reply.last_match:
        remarks.append(f"The last match in {last.file} is on line {last.line_number}.")
    if reply.files_without_match:
        remarks.append(f"No match in: {', '.join(reply.files_without_match)}.")
    if reply.files_cut:
        remarks.append(f"No match before the cut in: {', '.join(reply.files_cut)}.")
    if reply.message:
        remarks.append(reply.message)
    if reply.next_offset is not None:
        total = reply.total_keyword_matches
        held = f"{total:,} lines hold every word. " if total > len(reply.matches) else ""
        remarks.append(f"{held}More with --offset {reply.next_offset}.")
    return remarks
