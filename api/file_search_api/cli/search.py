"""`file-search search`: grouped and highlighted in a terminal, `file:line:text` in a pipe."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from file_search_api.cli.common import (
    NOTHING_FOUND,
    AsJson,
    Paths,
    WholeFiles,
    loaded_run,
    print_json,
    print_notices,
    printable,
    reporting_errors,
)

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
        str | None, typer.Option("--file", "-f", metavar="NAME", help="Only this file, or a glob.")
    ] = None,
    context_lines: Annotated[
        int | None,
        typer.Option("--context-lines", "-C", help="Lines around each hit, 0 to 5: none, or 1 with --json."),
    ] = None,
    offset: Annotated[int, typer.Option(help="Skip this many hits.")] = 0,
    whole_files: WholeFiles = False,
    as_json: AsJson = False,
) -> None:
    """Find the lines that best answer QUERY."""
    from rich.console import Console

    if context_lines is None and not as_json:
        context_lines = 0
    with (
        reporting_errors(as_json),
        loaded_run(paths, whole_files=whole_files) as run,
        Console(stderr=True).status("Searching") if sys.stderr.isatty() else nullcontext(),
    ):
        # The tool checks `mode`, as it does a model's.
        reply = run.file_search(query, top_k, mode, file, context_lines, offset)  # type: ignore[arg-type]
    if as_json:
        print_json(reply)
    else:
        if sys.stdout.isatty():
            _print_grouped(Console(highlight=False), reply)
        else:
            _print_plain(reply)
        for remark in _remarks(reply):
            typer.secho(printable(remark), dim=bool(reply.matches), err=True)
        print_notices(reply.notices)
    if not reply.matches:
        raise typer.Exit(NOTHING_FOUND)


def _print_plain(reply: SearchReply) -> None:
    """Context lines have no number, since blank lines between them are left out."""
    for match in reply.matches:
        numbered = enumerate(match.snippet.split("\n"), match.line_number)
        for line in (
            *(f"{match.file}-{text}" for text in match.before),
            *(f"{match.file}:{number}:{text}" for number, text in numbered),
            *(f"{match.file}-{text}" for text in match.after),
        ):
            typer.echo(line.encode())


def _print_grouped(console: Console, reply: SearchReply) -> None:
    from rich.text import Text

    from file_search.search.snippets.highlighting import highlights

    spans = highlights(
        [(match.snippet, match.keyword_hits > 0) for match in reply.matches],
        " ".join([reply.query, *reply.corrections.values()]),
        fuzzy=reply.mode != "keyword",
    )
    by_file: dict[str, list[tuple[Match, list[tuple[int, int]]]]] = {}
    for match, marked in zip(reply.matches, spans, strict=True):
        by_file.setdefault(match.file, []).append((match, marked))
    digits = max((len(str(match.line_number)) for match in reply.matches), default=1)
    for name, hits in by_file.items():
        console.print(Text(printable(name), "bold magenta"))
        console.print(_table(hits, digits))
        console.print()


def _table(hits: list[tuple[Match, list[tuple[int, int]]]], digits: int) -> Table:
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="green", width=digits + 2, no_wrap=True)
    table.add_column(overflow="fold")
    for match, marked in hits:
        snippet = Text(printable(match.snippet))
        for start, end in marked:
            snippet.stylize("bold red", start, end)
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
        match.page and f"page {match.page}",
        match.ocr and "OCR",
        match.sheet,
        match.row and f"row {match.row}",
        match.section and match.section not in match.snippet and match.section,
        match.header,
    )
    return " · ".join(part for part in parts if isinstance(part, str) and part)


def _remarks(reply: SearchReply) -> list[str]:
    remarks = [f'Searched "{found}" for "{typed}".' for typed, found in reply.corrections.items()]
    if reply.unmatched_words:
        remarks.append(f"Not in the files: {', '.join(reply.unmatched_words)}.")
    if reply.message:
        remarks.append(reply.message)
    if reply.next_offset is not None:
        total = reply.total_keyword_matches
        held = f"{total:,} lines hold every word. " if total > len(reply.matches) else ""
        remarks.append(f"{held}More with --offset {reply.next_offset}.")
    return remarks
