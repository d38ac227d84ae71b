"""The `file-search` command. Its modules import the node inside their commands, so `--help` is instant."""

from collections.abc import Callable
from typing import Annotated

import typer

from file_search_api.cli import ask, cache, evaluate, mcp, navigate, search, server, sql, sync
from file_search_api.cli.common import as_command

_COMMANDS: dict[str, Callable[..., None]] = {
    "search": search.search,
    "list": navigate.list_files,
    "read": navigate.read,
    "grep": navigate.grep,
    "diff": navigate.diff,
    "sql": sql.sql,
    "view": navigate.view,
    "eval": evaluate.evaluate,
    "ask": ask.ask,
    "mcp": mcp.mcp,
    "cache": cache.cache,
    "sync": sync.sync,
    "serve": server.serve,
    "keys create": server.create_key,
    "keys list": server.list_keys,
    "keys revoke": server.revoke_key,
    "store check": server.check_store,
    "store move": server.move_store,
}
_GROUPS = {
    "keys": "Create, list and revoke the server's API keys.",
    "store": "Check the server's store, or move it to PostgreSQL and S3.",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        from file_search.process.extras import DISTRIBUTION

        typer.echo(f"file-search {version(DISTRIBUTION)}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Search files as an agent does: ranked lines, with file and line number.

    Exit status: 0 found, 1 nothing found, 2 error.
    """


app = typer.Typer(
    callback=_options,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_groups = {name: typer.Typer(help=summary, no_args_is_help=True) for name, summary in _GROUPS.items()}
for _name, _group in _groups.items():
    app.add_typer(_group, name=_name)
for _words, _function in _COMMANDS.items():
    _parent, _, _name = _words.rpartition(" ")
    _groups.get(_parent, app).command(_name)(as_command(_function))


def main() -> None:
    # On Windows, Typer would expand `--file "*.txt"` against the current folder, as if it were a shell.
    app(prog_name="file-search", windows_expand_args=False)
