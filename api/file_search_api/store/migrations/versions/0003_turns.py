"""Turns in conversations, settings in one column, and every run's pinned files in a list.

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
        if run.pinned_count and not run.shared_list and not run.ended:
            values |= _move_to_a_list(tables, run)
        op.execute(runs.update().where(runs.c.key == key).values(values))
    # Which turn brought a file was not recorded, but their order was.
    turn = tables["list_files"].c.position + _BEFORE_ANY_TURN
    op.execute(tables["list_files"].update().values(first_turn=turn, last_turn=turn))
    # Nor were the names of the files that expired, so no upload can stand for them.
    op.execute(conversations.update().where(conversations.c.expired).values(lost=["unknown"]))
    op.execute(texts.update().where(texts.c.transient).values(failures=1, retry_at=0))
    op.execute(tables["accounts"].update().values(run_bytes=None))

    dropped = {
        "tools": "more_settings",
        "runs": "more_settings",
        "texts": "transient",
        "conversations": "expired",
    }
    for table, column in dropped.items():
        with op.batch_alter_table(f"file_search_{table}") as batch:  # SQLite before 3.35 has no DROP COLUMN.
            batch.drop_column(column)


def _add_columns() -> None:
    def add(table: str, name: str, kind: type[sa.types.TypeEngine[Any]], default: str | None = None) -> None:
        column = sa.Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(f"file_search_{table}", column)

    add("files", "origin", sa.Text)
    add("runs", "filters", sa.JSON, "[]")
    add("runs", "turn", sa.Integer, "0")
    add("runs", "namesakes", sa.JSON, "{}")
    add("conversations", "turn", sa.Integer, "0")
    add("conversations", "lost", sa.JSON, "[]")
    add("list_files", "first_turn", sa.Integer, "0")
    add("list_files", "last_turn", sa.Integer, "0")
    add("texts", "failures", sa.Integer, "0")
    add("texts", "retry_at", sa.Double)


def _settings(row: sa.Row[Any]) -> dict[str, Any]:
    return {name: value for name, value in (row.settings | row.more_settings).items() if name != "filters"}


def _move_to_a_list(tables: dict[str, sa.Table], run: sa.Row[Any]) -> dict[str, Any]:
    """Give a list the run's pinned files, and what it has fixed about them. Returns its row's new values."""
    key, links = f"list_of_{run.key}", tables["run_files"]
    pinned = (links.c.run == run.key) & (links.c.position < run.pinned_count)
    rows = sa.select(sa.literal(key), links.c.position, links.c.file).where(pinned)
    op.execute(tables["lists"].insert().values(key=key, account=run.account))
    op.execute(tables["list_files"].insert().from_select(["list", "position", "file"], rows))
    op.execute(links.delete().where(pinned))
    values: dict[str, Any] = {"shared_list": key}
    for name in ("metadata", "texts"):
        if (fixed := getattr(run, name)) is not None:
            shared = fixed[: run.pinned_count]
            digest = sha256(json.dumps(shared).encode()).hexdigest()
            op.execute(tables["list_values"].insert().values(list=key, sha256=digest, value=shared))
            values |= {name: fixed[run.pinned_count :], f"shared_{name}": digest}
    return values
