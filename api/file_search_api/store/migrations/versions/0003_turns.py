"""Turns in conversations, settings in one column, and one form for every run's files.

It drops columns that the earlier releases read, so their replicas must be stopped first.
"""

import json
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_BEFORE_ANY_TURN = -(2**30)
_DROPPED = {
    "tools": ["more_settings"],
    "runs": ["more_settings", "texts", "metadata", "shared_texts", "shared_metadata"],
    "texts": ["transient"],
    "conversations": ["expired"],
}


def upgrade() -> None:
    _add_columns()
    connection, stored = op.get_bind(), sa.MetaData()
    stored.reflect(connection, only=lambda name, _: name.startswith("file_search_"))
    tables = {name.removeprefix("file_search_"): table for name, table in stored.tables.items()}
    tools, runs, texts, conversations = (tables[name] for name in ("tools", "runs", "texts", "conversations"))

    for tool in connection.execute(sa.select(tools)).all():
        op.execute(tools.update().where(tools.c.id == tool.id).values(settings=_settings(tool)))
    for key in connection.scalars(sa.select(runs.c.key)).all():
        run = connection.execute(sa.select(runs).where(runs.c.key == key)).one()
        values = {"settings": _settings(run), "filters": run.settings.get("filters", [])}
        if not run.ended:
            shared_list = run.shared_list or _move_to_a_list(tables, run)
            values |= {"shared_list": shared_list, **_fixed(tables["list_values"], run, shared_list)}
        op.execute(runs.update().where(runs.c.key == key).values(values))
    # Which turn brought a file was not recorded, but their order was.
    turn = tables["list_files"].c.position + _BEFORE_ANY_TURN
    op.execute(tables["list_files"].update().values(first_turn=turn, last_turn=turn))
    # Nor were the names of the files that expired, so no upload can stand for them.
    op.execute(conversations.update().where(conversations.c.expired).values(lost=["unknown"]))
    op.execute(texts.update().where(texts.c.transient).values(failures=1, retry_at=0))
    op.execute(tables["accounts"].update().values(run_bytes=None))

    for table, columns in _DROPPED.items():
        with op.batch_alter_table(f"file_search_{table}") as batch:  # SQLite before 3.35 has no DROP COLUMN.
            for column in columns:
                batch.drop_column(column)


def _add_columns() -> None:
    def add(table: str, name: str, kind: type[sa.types.TypeEngine[Any]], default: str | None = None) -> None:
        column = sa.Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(f"file_search_{table}", column)

    add("files", "origin", sa.Text)
    add("runs", "filters", sa.JSON, "[]")
    add("runs", "turn", sa.Integer, "0")
    add("runs", "fixed", sa.JSON)
    add("runs", "shared_fixed", sa.Text)
    add("conversations", "turn", sa.Integer, "0")
    add("conversations", "lost", sa.JSON, "[]")
    add("list_files", "first_turn", sa.Integer, "0")
    add("list_files", "last_turn", sa.Integer, "0")
    add("texts", "failures", sa.Integer, "0")
    add("texts", "retry_at", sa.Double)


def _settings(row: sa.Row[Any]) -> dict[str, Any]:
    return {name: value for name, value in (row.settings | row.more_settings).items() if name != "filters"}


def _move_to_a_list(tables: dict[str, sa.Table], run: sa.Row[Any]) -> str | None:
    """A run of a small tool had the pinned files among its own. Returns the key of their list."""
    if not run.pinned_count:
        return None
    key, links = f"list_of_{run.key}", tables["run_files"]
    pinned = (links.c.run == run.key) & (links.c.position < run.pinned_count)
    rows = sa.select(sa.literal(key), links.c.position, links.c.file).where(pinned)
    op.execute(tables["lists"].insert().values(key=key, account=run.account))
    op.execute(tables["list_files"].insert().from_select(["list", "position", "file"], rows))
    op.execute(links.delete().where(pinned))
    return key


def _fixed(shared: sa.Table, run: sa.Row[Any], shared_list: str | None) -> dict[str, Any]:
    """Each file's text and metadata were recorded apart. The sweep drops the values that held them."""

    def stored(digest: str | None) -> list[Any]:
        query = sa.select(shared.c.value).where(shared.c.list == shared_list, shared.c.sha256 == digest)
        return op.get_bind().scalar(query) or []

    if run.texts is None:
        return {}
    texts = stored(run.shared_texts) + run.texts
    metadata = [{}] * len(texts) if run.metadata is None else stored(run.shared_metadata) + run.metadata
    fixed = [[*text, its_metadata, None] for text, its_metadata in zip(texts, metadata, strict=True)]
    pinned = fixed[: run.pinned_count]
    digest = sha256(json.dumps(pinned).encode()).hexdigest() if pinned else None
    if pinned and not stored(digest):
        op.execute(shared.insert().values(list=shared_list, sha256=digest, value=pinned))
    return {"shared_fixed": digest, "fixed": fixed[run.pinned_count :]}
