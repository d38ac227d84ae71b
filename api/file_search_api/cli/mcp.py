"""`file-search mcp`."""

import os
from typing import Annotated

import typer

from file_search import FileSearchError
from file_search_api.cli.common import Paths, Reading, Tables


def mcp(
    reading: Reading,
    paths: Paths,
    tables: Tables = False,
    page_images: Annotated[bool, typer.Option("--page-images", help="Offer the model view_page.")] = False,
    max_reply_characters: Annotated[
        int, typer.Option(min=2_000, max=30_000, help="The longest reply that the model gets.")
    ] = 30_000,
) -> None:
    """Serve files to an MCP client on standard input and output. Each call sees them as they are then."""
    import asyncio

    from file_search.process.worker import stop_all
    from file_search.settings import NodeSettings
    from file_search_api.mcp.stdio import serve

    folders = reading.folders(paths)
    # Clients start servers in a folder of their own choice, which is the usual cause.
    if missing := [str(folder.path) for folder in folders if not os.path.exists(folder.path)]:
        raise FileSearchError("unknown_file", f"No such file or folder: {', '.join(missing)}")
    settings = NodeSettings(
        navigation=True,
        whole_files=reading.whole_files,
        tables=tables,
        page_images=page_images,
        max_reply_characters=max_reply_characters,
    )
    asyncio.run(serve(folders, settings, reading.cache_folder))
    # Files may still be read on other threads, and Python aborts if, as it exits, it ends one that is in C++.
    stop_all()
    os._exit(0)
