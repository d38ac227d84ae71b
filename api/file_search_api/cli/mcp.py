"""`file-search mcp`."""

import typer

from file_search.errors import FileSearchError
from file_search_api.cli.common import Paths, WholeFiles, reporting_errors

commands = typer.Typer()


@commands.command()
def mcp(paths: Paths, whole_files: WholeFiles = False) -> None:
    """Serve files to an MCP client on standard input and output. Each call sees them as they are then."""
    import asyncio

    with reporting_errors():
        from file_search_api.mcp.stdio import serve

        # Clients start servers in a folder of their own choice, which is the usual cause.
        if missing := [str(path.absolute()) for path in paths if not path.expanduser().exists()]:
            raise FileSearchError("unknown_file", f"No such file or folder: {', '.join(missing)}")
        asyncio.run(serve(paths, whole_files=whole_files))
