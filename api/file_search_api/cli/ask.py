"""`file-search ask`. Steps go to standard error as they happen, and the answer to standard output."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import FAILED, NOTHING_FOUND, AsJson, Paths, Reading, Tables
from file_search_api.cli.terminal import print_json, print_notices, printable

if TYPE_CHECKING:
    from file_search.explorer import Answer, Computation, Evidence, Step

_COLOURS = {"backtrack": "cyan", "mistake": "yellow", "rejected": "red", "retry": "yellow", "limit": "yellow"}
_VERDICTS = {
    "unsupported": ("Unsupported.", "red"),
    "not_in_files": ("Not in the files.", "yellow"),
    "unfinished": ("Did not finish: the files may still hold the answer.", "red"),
}


def ask(
    reading: Reading,
    question: str,
    paths: Paths,
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", envvar="FILE_SEARCH_MODEL", help="Such as openai:NAME."),
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="FILE_SEARCH_MODEL_BASE_URL", help="The model's server."),
    ] = None,
    max_turns: Annotated[int, typer.Option(help="Replies from the model.")] = 20,
    max_tokens: Annotated[int, typer.Option(help="Input and output, over all turns.")] = 500_000,
    timeout_seconds: Annotated[float, typer.Option(help="From the moment the files are read.")] = 300,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Do not show the steps.")] = False,
    tables: Tables = False,
    as_json: AsJson = False,
) -> None:
    """Have a model explore the files and answer, with citations that are checked against them."""
    if not model:
        raise FileSearchError("no_model", "Name a model: --model PROVIDER:NAME, or FILE_SEARCH_MODEL.")
    from file_search.explorer import Explorer

    explorer = Explorer(
        model, base_url=base_url, max_turns=max_turns, max_tokens=max_tokens, timeout_seconds=timeout_seconds
    )
    answer = explorer.ask(question, reading.run(paths, tables=tables), on_step=None if quiet else _print_step)
    if as_json:
        print_json(answer)
    else:
        _print_answer(answer)
    if answer.verdict != "answered":
        raise typer.Exit(FAILED if answer.stopped == "model_error" else NOTHING_FOUND)


def _print_step(step: Step) -> None:
    tokens = step.usage.input_tokens + step.usage.output_tokens
    totals = typer.style(f"{step.usage.turns:>2} {tokens:>7,} tokens", dim=True)
    kind = typer.style(f"{step.kind:<9}", fg=_COLOURS.get(step.kind))
    typer.echo(f"{totals}  {kind} {printable(step.text)}", err=True)


def _print_answer(answer: Answer) -> None:
    typer.echo(err=True)
    if answer.verdict != "answered":
        verdict, colour = _VERDICTS[answer.verdict]
        typer.secho(verdict, fg=colour, bold=True)
    typer.secho(printable(answer.answer), bold=True)
    if answer.message:
        typer.secho(printable(answer.message), fg="yellow")
    if answer.evidence or answer.computations:
        typer.echo("\nEvidence")
    for evidence in answer.evidence:
        _print_evidence(evidence)
    for computation in answer.computations:
        _print_computation(computation)
    typer.echo(printable(f"\nFiles consulted: {', '.join(answer.files_consulted) or 'none'}"))
    print_notices(answer.notices)
    usage = answer.usage
    totals = f"Turns: {usage.turns}. Tokens: {usage.input_tokens:,} in, {usage.output_tokens:,} out."
    typer.secho(f"{totals} Time: {usage.seconds:.1f} s.", dim=True, err=True)


def _print_evidence(evidence: Evidence) -> None:
    last = f"-{evidence.end_line_number}" if evidence.end_line_number else ""
    page = f", page {evidence.page}" if evidence.page else ""
    place = _one_line(f"{evidence.file}:{evidence.line_number}{last}{page}{', OCR' * bool(evidence.ocr)}")
    if evidence.verified:
        citation = typer.style(f"[{place}]", fg="green")
    elif not evidence.judged:
        citation = f"[{place}]"
    else:
        citation = typer.style(f"[UNVERIFIED {place}]", fg="red", bold=True)
    typer.echo(" ".join(filter(None, ("-", _one_line(evidence.claim), citation))))
    typer.echo(f'  "{_one_line(evidence.quote)}"')
    if evidence.problem:
        typer.secho(f"  {_one_line(evidence.problem)}", fg="red")


def _print_computation(computation: Computation) -> None:
    label = typer.style("[FAILED SQL]", fg="red", bold=True) if computation.problem else "[SQL]"
    typer.echo(" ".join(filter(None, ("-", _one_line(computation.claim), label))))
    typer.echo(f"  {_one_line(computation.sql)}")
    if computation.problem:
        typer.secho(f"  {_one_line(computation.problem)}", fg="red")
        return
    for row in (computation.columns, *computation.rows):
        typer.echo(f"  {printable(json.dumps(row, ensure_ascii=False))}")
    if (left_out := (computation.total_rows or 0) - len(computation.rows)) > 0:
        typer.echo(f"  and {left_out:,} more")
    print_notices(computation.notices)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
