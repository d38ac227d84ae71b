"""Conversations, metadata, drafts, lists that runs share, and a quota on all that an account stores.

It only adds, and each new column has a default, so a replica of schema 0001 that is still running goes on.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_columns()
    op.create_index("file_search_files_expiry", "file_search_files", ["expires_at"])
    op.create_index("file_search_tools_creation", "file_search_tools", ["account", "idempotency_key"])
    op.create_index("file_search_runs_list", "file_search_runs", ["shared_list"])
    op.create_table(
        "file_search_lists",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("account", sa.Text, sa.ForeignKey("file_search_accounts.name"), nullable=False),
        sa.Column("sha256", sa.Text),
        sa.Index("file_search_lists_content", "account", "sha256"),
    )
    op.create_table(
        "file_search_list_files",
        sa.Column("list", sa.Text, sa.ForeignKey("file_search_lists.key"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("file", sa.Text, sa.ForeignKey("file_search_files.id"), nullable=False),
        sa.Index("file_search_list_files_file", "file"),
    )
    op.create_table(
        "file_search_list_values",
        sa.Column("list", sa.Text, sa.ForeignKey("file_search_lists.key"), primary_key=True),
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table(
        "file_search_conversations",
        sa.Column("account", sa.Text, sa.ForeignKey("file_search_accounts.name"), primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("list", sa.Text, sa.ForeignKey("file_search_lists.key")),
        sa.Column("expired", sa.Boolean, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.Index("file_search_conversations_list", "list"),
        sa.Index("file_search_conversations_expiry", "expires_at"),
    )


def _add_columns() -> None:
    def add(table: str, name: str, kind: type[sa.types.TypeEngine], default: str | None = None) -> None:  # type: ignore[type-arg]
        column = sa.Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(f"file_search_{table}", column)

    add("accounts", "stored_bytes", sa.BigInteger)
    add("accounts", "run_bytes", sa.BigInteger)
    add("files", "metadata", sa.JSON, "{}")
    add("files", "encoding", sa.Text)
    add("files", "expires_at", sa.Double)
    add("tools", "more_settings", sa.JSON, "{}")
    add("tools", "version", sa.Integer, "1")
    add("tools", "idempotency_key", sa.Text)
    add("runs", "more_settings", sa.JSON, "{}")
    add("runs", "shared_list", sa.Text)
    add("runs", "shared_metadata", sa.Text)
    add("runs", "shared_texts", sa.Text)
    add("runs", "earlier_count", sa.Integer, "0")
    add("runs", "conversation", sa.Text)
    add("runs", "conversation_expired", sa.Boolean, "0")
    add("runs", "metadata", sa.JSON)
