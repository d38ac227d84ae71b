"""`file-search cache`."""

from typing import Annotated

import typer

from file_search_api.cli.common import CacheDir, cache_folder


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete it. Files are then read again.")] = False,
    cache_dir: CacheDir = None,
) -> None:
    """Show or clear the text and indexes that the other commands keep on disk."""
    from file_search import Limits
    from file_search.cache.disk import DiskCache
    from file_search.limits import MEGABYTE

    disk = DiskCache(cache_folder(cache_dir), Limits().max_disk_cache_bytes)
    if clear:
        disk.clear()
    size, kinds = disk.usage()
    typer.echo(f"file: {disk.path}")
    typer.echo(f"size: {size / MEGABYTE:,.1f} MB of at most {disk.max_bytes // MEGABYTE:,} MB")
    typer.echo(f"texts: {kinds['text']:,}")
    typer.echo(f"index segments: {kinds['segment']:,}")
