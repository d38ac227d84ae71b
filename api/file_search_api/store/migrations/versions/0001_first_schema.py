"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def account() -> sa.Column[str]:
        return sa.Column("account", sa.Text, sa.ForeignKey("file_search_accounts.name"), nullable=False)

    def required(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:  # type: ignore[type-arg]
        return [sa.Column(name, kind, nullable=False) for name in names]

    op.create_table("file_search_accounts", sa.Column("name", sa.Text, primary_key=True))
    op.create_table(
        "file_search_keys",
        sa.Column("id", sa.Text, primary_key=True),
        account(),
        *required(sa.Text, "sha256"),
        *required(sa.Double, "created_at"),
        sa.Column("revoked_at", sa.Double),
    )
    op.create_table(
        "file_search_files",
        sa.Column("id", sa.Text, primary_key=True),
        account(),
        *required(sa.Text, "name", "sha256", "blob", "state"),
        *required(sa.BigInteger, "size"),
        *required(sa.Boolean, "temporary"),
        sa.Column("summary", sa.JSON),
        *required(sa.Double, "created_at"),
        sa.Index("file_search_files_listing", "account", "state", "id"),
        sa.Index("file_search_files_content", "account", "sha256"),
        sa.Index("file_search_files_blob", "blob"),
        sa.Index("file_search_files_state", "state", "created_at"),
    )
    op.create_table(
        "file_search_texts",
        sa.Column("blob", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        *required(sa.Text, "sha256"),
        *required(sa.BigInteger, "size"),
        *required(sa.JSON, "summary"),
        *required(sa.Boolean, "transient"),
        *required(sa.Double, "created_at"),
    )
    op.create_table("file_search_trash", sa.Column("blob", sa.Text, primary_key=True))
    op.create_table(
        "file_search_tools",
        sa.Column("id", sa.Text, primary_key=True),
        account(),
        *required(sa.Text, "name"),
        *required(sa.JSON, "settings"),
        *required(sa.Integer, "revision"),
        *required(sa.Double, "created_at", "updated_at"),
        sa.Index("file_search_tools_listing", "account", "id"),
    )
    op.create_table(
        "file_search_runs",
        sa.Column("key", sa.Text, primary_key=True),
        account(),
        *required(sa.Text, "id"),
        sa.Column("tool_id", sa.Text),
        *required(sa.JSON, "settings"),
        *required(sa.Integer, "pinned_count", "file_count"),
        sa.Column("fixed_count", sa.Integer),
        sa.Column("texts", sa.JSON),
        sa.Column("corpus_key", sa.Text),
        *required(sa.Boolean, "ended"),
        *required(sa.Double, "expires_at"),
        sa.UniqueConstraint("account", "id", name="file_search_runs_id"),
        sa.Index("file_search_runs_expiry", "ended", "expires_at"),
    )
    for holder, target in (("tool", "file_search_tools.id"), ("run", "file_search_runs.key")):
        op.create_table(
            f"file_search_{holder}_files",
            sa.Column(holder, sa.Text, sa.ForeignKey(target), primary_key=True),
            sa.Column("position", sa.Integer, primary_key=True),
            sa.Column("file", sa.Text, sa.ForeignKey("file_search_files.id"), nullable=False),
            sa.Index(f"file_search_{holder}_files_file", "file"),
        )
