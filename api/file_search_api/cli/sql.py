"""`file-search sql`: a grid in a terminal, CSV in a pipe."""

from __future__ import annotations

import csv
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from file_search_api.cli.common import (
    NOTHING_FOUND,
    AsJson,
    CacheDir,
    Encoding,
    Exclude,
    Include,
    NoCache,
    loaded_run,
    reporting_errors,
)
from file_search_api.cli.navigate import OnlyFile
from file_search_api.cli.terminal import print_json, print_notices, printable

if TYPE_CHECKING:
    from file_search import TablesReply

commands = typer.Typer()


@commands.command()
def sql(
    first: Annotated[
        str, typer.Argument(metavar="[SQL]", help="One SELECT statement. Without it, the tables are listed.")
    ],
    others: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files and folders.")] = None,
    file: OnlyFile = None,
    as_json: AsJson = False,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
) -> None:
    """Count, sum and rank with SQL over the files' tables and lines."""
    query, paths = (None, [Path(first), *(others or ())]) if os.path.exists(first) else (first, others)
    if not paths:
        raise typer.BadParameter(f"no such file or folder: {first}. Give the SQL first, then the paths.")
    with (
        reporting_errors(as_json),
        loaded_run(
            paths, include, exclude, encoding, cache_dir=cache_dir, no_cache=no_cache, tables=True
        ) as run,
    ):
        reply = run.query_tables(query, file=file)
    if as_json:
        print_json(reply)
    else:
        if reply.columns is None:
            _print_tables(reply)
        else:
            _print_rows(reply.columns, reply.rows or [])
        if reply.basis:
            typer.secho(printable(reply.basis), dim=True, err=True)
        print_notices(reply.notices)
    if reply.total_rows == 0 or reply.message:
        raise typer.Exit(NOTHING_FOUND)


def _print_tables(reply: TablesReply) -> None:
    for table in reply.tables or ():
        typer.secho(table.name, bold=True, nl=False)
        source = table.file or ", ".join(table.parts) or "all files"
        typer.echo(printable(f"  {source}, {table.rows:,} row{'s' * (table.rows != 1)}"))
        width = max((len(column.name) for column in table.columns), default=0)
        for column in table.columns:
            typer.echo(printable(f"  {column.name:{width}}  {column.type}"))
    for name in reply.other_tables:
        typer.secho(name, bold=True)
    if reply.message:
        typer.echo(reply.message, err=True)


def _print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    texts = [list(map(_text, row)) for row in rows]
    if not sys.stdout.isatty():
        csv.writer(sys.stdout, lineterminator="\n").writerows([columns, *texts])
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for position, name in enumerate(columns):
        is_numeric = any(type(row[position]) in (int, float) for row in rows)
        grid.add_column(Text(printable(name)), justify="right" if is_numeric else "left", overflow="fold")
    for row in texts:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(grid)


def _text(cell: object) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
