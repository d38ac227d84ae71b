"""`file-search mcp`."""

import os
from typing import Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import (
    CacheDir,
    Encoding,
    Exclude,
    Include,
    NoCache,
    Paths,
    WholeFiles,
    as_folders,
    cache_folder,
    expanded,
    reporting_errors,
)

commands = typer.Typer()


@commands.command()
def mcp(
    paths: Paths,
    whole_files: WholeFiles = False,
    tables: Annotated[bool, typer.Option("--tables", help="Also offer query_tables.")] = False,
    page_images: Annotated[bool, typer.Option("--page-images", help="Also offer view_page.")] = False,
    max_reply_characters: Annotated[
        int, typer.Option(min=2_000, max=30_000, help="The longest reply that the model gets.")
    ] = 30_000,
    include: Include = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    cache_dir: CacheDir = None,
    no_cache: NoCache = False,
) -> None:
    """Serve files to an MCP client on standard input and output. Each call sees them as they are then."""
    import asyncio

    with reporting_errors():
        from file_search.process.worker import stop_all
        from file_search.settings import NodeSettings
        from file_search_api.mcp.stdio import serve

        paths = expanded(paths)
        # Clients start servers in a folder of their own choice, which is the usual cause.
        if missing := [str(path.absolute()) for path in paths if not path.exists()]:
            raise FileSearchError("unknown_file", f"No such file or folder: {', '.join(missing)}")
        settings = NodeSettings(
            navigation=True,
            whole_files=whole_files,
            tables=tables,
            page_images=page_images,
            max_reply_characters=max_reply_characters,
        )
        asyncio.run(
            serve(
                as_folders(paths, include, exclude, encoding),
                settings,
                None if no_cache else cache_folder(cache_dir),
            )
        )
    # Files may still be read on other threads, and Python aborts if, as it exits, it ends one that is in C++.
    stop_all()
    os._exit(0)
