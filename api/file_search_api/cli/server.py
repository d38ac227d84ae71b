"""`serve`, and the operator's commands: `keys` and `store`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from file_search import FileSearchError

if TYPE_CHECKING:
    from file_search_api.store import Store
    from file_search_api.store.maintenance import Problem

DataDir = Annotated[
    Path | None,
    typer.Option(help="The store's folder.", show_default="FILE_SEARCH_DATA_DIR, else ./file-search-data"),
]


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it needs a key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="The port; 0 takes any free one.")] = 8000,
    data_dir: DataDir = None,
    model: Annotated[
        str | None, typer.Option(help="PROVIDER:NAME of the model that answers questions.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="That model's endpoint, if not its provider's.")
    ] = None,
) -> None:
    """Serve the tool's page, the HTTP API and MCP. Other settings are FILE_SEARCH_ variables."""
    from file_search_api import serving
    from file_search_api.settings import load_settings

    with _reporting_causes():
        serving.serve(load_settings(data_dir=data_dir, model=model, model_base_url=base_url), host, port)


def create_key(
    account: Annotated[str, typer.Argument(help="Any name. `local` owns what was stored without a key.")],
    data_dir: DataDir = None,
) -> None:
    """Print a new key, once. From the first key on, every request needs one."""
    from file_search_api.store import keys

    with _opened(data_dir, create=True) as opened:
        print(keys.create_key(opened, account))


def list_keys(data_dir: DataDir = None) -> None:
    """Each key's id, account, date and state, separated by tabs."""
    from file_search_api.store import keys

    with _opened(data_dir) as opened:
        for key in keys.list_keys(opened):
            created = datetime.fromtimestamp(key.created_at, UTC).isoformat(timespec="seconds")
            print(key.id, key.account, created, "revoked" if key.revoked_at else "active", sep="\t")


def revoke_key(
    key: Annotated[str, typer.Argument(help="A key, or its id.")], data_dir: DataDir = None
) -> None:
    """Refuse a key from now on, on every replica. Its account's files stay."""
    from file_search_api.store import keys

    with _opened(data_dir) as opened:
        keys.revoke_key(opened, key)


def check_store(data_dir: DataDir = None) -> None:
    """Read every stored file and text, and name the missing or damaged. Exit status 1 if there is any."""
    from file_search_api.store.maintenance import check

    with _opened(data_dir) as opened:
        _report("Checked", *check(opened))


def move_store(
    database_url: Annotated[
        str, typer.Option(envvar="FILE_SEARCH_DATABASE_URL", help="The target: an empty database.")
    ],
    blob_url: Annotated[
        str, typer.Option(envvar="FILE_SEARCH_BLOB_URL", help="The target: s3://BUCKET/PREFIX.")
    ],
    data_dir: DataDir = None,
) -> None:
    """Copy a folder's store, with its keys, tools and runs. Stop its server first. The folder is kept."""
    from file_search_api.store import open_store
    from file_search_api.store.maintenance import copy_store

    with _opened(data_dir, embedded=True) as source:
        target = open_store(
            source.settings.model_copy(update={"database_url": database_url, "blob_url": blob_url})
        )
        _report("Copied", *copy_store(source, target))


@contextmanager
def _reporting_causes() -> Iterator[None]:
    """An operator, unlike a caller, is told what the database or the blob store said."""
    from file_search_api.store.faults import StorageError

    try:
        yield
    except StorageError as error:
        raise FileSearchError(error.code, f"{error.message.partition('. ')[0]}: {error.detail}") from error


@contextmanager
def _opened(data_dir: Path | None, *, create: bool = False, embedded: bool = False) -> Iterator[Store]:
    from file_search_api.settings import load_settings
    from file_search_api.store import DATABASE_FILE, open_store

    with _reporting_causes():
        settings = load_settings(data_dir=data_dir)
        if embedded:
            settings = settings.model_copy(update={"database_url": None, "blob_url": None})
        if not (create or settings.database_url or (settings.data_dir / DATABASE_FILE).exists()):
            raise FileSearchError("not_found", f"There is no store in {settings.data_dir}. Check --data-dir.")
        yield open_store(settings)


def _report(verb: str, count: int, problems: Sequence[Problem]) -> None:
    for problem in problems:
        owners = (f"{file_id} ({account})" for account, file_id in problem.files)
        print(problem.kind, f"{problem.blob}/{problem.name}", *owners, sep="\t")
    lost = sum(problem.kind != "orphaned" for problem in problems)
    print(f"{verb} {count:,} objects: {lost:,} missing or damaged.")
    if lost:
        raise typer.Exit(1)
