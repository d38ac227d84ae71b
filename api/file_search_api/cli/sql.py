"""`file-search sql`: a grid in a terminal, CSV in a pipe."""

import csv
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from file_search_api.cli.common import AsJson, OnlyFile, Reading, finish
from file_search_api.cli.layouts import counted
from file_search_api.cli.terminal import printable

if TYPE_CHECKING:
    from file_search import TablesReply


def sql(
    reading: Reading,
    first: Annotated[str, typer.Argument(metavar="[SQL]")],
    others: Annotated[list[Path] | None, typer.Argument(metavar="PATH...")] = None,
    file: OnlyFile = None,
    as_json: AsJson = False,
) -> None:
    """Run one SELECT over the files' tables and lines. Without it, list the tables."""
    query, paths = (None, [Path(first), *(others or ())]) if os.path.exists(first) else (first, others)
    if not paths:
        raise typer.BadParameter(f"no such file or folder: {first}. Give the SQL first, then the paths.")
    reply = reading.run(paths, tables=True).query_tables(query, file=file)
    if not as_json and reply.columns is None:
        _print_tables(reply)
    elif not as_json:
        _print_rows(reply.columns or [], reply.rows or [])
    finish(reply, reply.basis, found=reply.total_rows != 0 and not reply.message, as_json=as_json)


def _print_tables(reply: "TablesReply") -> None:
    for table in reply.tables or ():
        typer.secho(table.name, bold=True, nl=False)
        source = table.file or ", ".join(table.parts) or "all files"
        typer.echo(printable(f"  {source}, {counted(table.rows, 'row')}"))
        width = max((len(column.name) for column in table.columns), default=0)
        for column in table.columns:
            typer.echo(printable(f"  {column.name:{width}}  {column.type}"))
    for name in reply.other_tables:
        typer.secho(name, bold=True)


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
