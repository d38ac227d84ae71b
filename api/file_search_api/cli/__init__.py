"""The `file-search` command. Its modules import the node inside their commands, so `--help` is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterable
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


def _app(commands: Iterable[str]) -> typer.Typer:
    made = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    groups = {"": made}
    for command in commands:
        group, _, name = command.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=_GROUPS[group], no_args_is_help=True)
            made.add_typer(groups[group], name=group)
        groups[group].command(name)(as_command(_COMMANDS[command]))
    return made


app = _app(_COMMANDS)


def main() -> None:
    """Agents call this once for each search, so what a short process does not need is left undone."""
    asked = [command for command in sys.argv[1:2] if command in _COMMANDS]
    if asked and asked[0] not in ("serve", "mcp", "sync"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It would look in every installed package.
        gc.set_threshold(200_000)  # Imports make that many objects, and no garbage.
        atexit.register(gc.freeze)
    # On Windows, Typer would expand `--file "*.txt"` against the current folder, as if it were a shell.
    _app(asked or _COMMANDS)(prog_name="file-search", windows_expand_args=False)
