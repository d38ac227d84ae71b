"""The `file-search` command. Its modules import the node inside their commands, so `--help` is instant."""

from typing import Annotated

import typer

from file_search_api.cli import ask, cache, diff, mcp, navigate, search, server, sql, view

app = typer.Typer(
    help="Search files as an agent does: ranked lines, with file and line number. "
    "Exit status: 0 found, 1 nothing found, 2 error.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (search, navigate, diff, sql, view, ask, server, mcp, cache):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        from file_search.process.extras import DISTRIBUTION

        typer.echo(f"file-search {version(DISTRIBUTION)}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # On Windows, Typer would expand `--file "*.txt"` against the current folder, as if it were a shell.
    app(prog_name="file-search", windows_expand_args=False)
