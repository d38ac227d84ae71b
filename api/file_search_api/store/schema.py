"""The tables. Their names share a prefix, so that they can live in a platform's own database.

Times are seconds since the epoch. A change here needs a migration: a test compares the two.
"""

import secrets
import time

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()

# Every write locks its account's row first. That one rule orders quotas, pins, deletions and clean-ups.
accounts = Table(
    "file_search_accounts",
    metadata,
    Column("name", Text, primary_key=True),
    # The quota's estimates. Null until they are first counted.
    Column("stored_bytes", BigInteger),
    Column("run_bytes", BigInteger),
)

keys = Table(
    "file_search_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account", Text, ForeignKey(accounts.c.name), nullable=False),
    Column("sha256", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)

files = Table(
    "file_search_files",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account", Text, ForeignKey(accounts.c.name), nullable=False),
    Column("name", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("sha256", Text, nullable=False),
    # The content's hash and a random suffix. Bytes that are uploaded again while their last copy is
    # being removed get a new suffix, so a removal never races with an upload.
    Column("blob", Text, nullable=False),
    # pending (being uploaded), listed, or deleted (kept for the runs that have it).
    Column("state", Text, nullable=False),
    Column("temporary", Boolean, nullable=False),
    Column("summary", JSON(none_as_null=True)),
    Column("created_at", Double, nullable=False),
    Column("metadata", JSON, nullable=False, server_default="{}"),
    Column("encoding", Text),
    Column("origin", Text),
    Column("expires_at", Double),
    Index("file_search_files_expiry", "expires_at"),
    Index("file_search_files_listing", "account", "state", "id"),
    Index("file_search_files_content", "account", "sha256"),
    Index("file_search_files_blob", "blob"),
    Index("file_search_files_state", "state", "created_at"),
)

texts = Table(
    "file_search_texts",
    metadata,
    Column("blob", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("sha256", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("summary", JSON, nullable=False),
    # How many parses in a row timed out or died, and when the next is due. Null for a text that is final.
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("retry_at", Double),
    Column("created_at", Double, nullable=False),
)

trash = Table("file_search_trash", metadata, Column("blob", Text, primary_key=True))

tools = Table(
    "file_search_tools",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account", Text, ForeignKey(accounts.c.name), nullable=False),
    Column("name", Text, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("version", Integer, nullable=False, server_default="1"),
    Column("idempotency_key", Text),
    Index("file_search_tools_creation", "account", "idempotency_key"),
    Index("file_search_tools_listing", "account", "id"),
)

tool_files = Table(
    "file_search_tool_files",
    metadata,
    Column("tool", Text, ForeignKey(tools.c.id), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("file", Text, ForeignKey(files.c.id), nullable=False),
    Index("file_search_tool_files_file", "file"),
)

runs = Table(
    "file_search_runs",
    metadata,
    # A caller's id can be used again after its run has ended; a key cannot.
    Column("key", Text, primary_key=True),
    Column("account", Text, ForeignKey(accounts.c.name), nullable=False),
    Column("id", Text, nullable=False),
    Column("tool_id", Text),
    Column("settings", JSON, nullable=False),
    Column("filters", JSON, nullable=False, server_default="[]"),
    Column("conversation", Text),
    Column("conversation_expired", Boolean, nullable=False, server_default="0"),
    Column("turn", Integer, nullable=False, server_default="0"),
    # The list of its tool's files, if that had any.
    Column("shared_list", Text),
    Column("pinned_count", Integer, nullable=False),
    Column("earlier_count", Integer, nullable=False, server_default="0"),
    Column("file_count", Integer, nullable=False),
    # Set by the first call: how many files are searched, what it fixed about each, and a hash of it all.
    Column("fixed_count", Integer),
    Column("fixed", JSON(none_as_null=True)),
    # `fixed` leaves out the files of its list, and this names their `list_values`.
    Column("shared_fixed", Text),
    Column("corpus_key", Text),
    Column("ended", Boolean, nullable=False),
    Column("expires_at", Double, nullable=False),
    UniqueConstraint("account", "id", name="file_search_runs_id"),
    Index("file_search_runs_list", "shared_list"),
    Index("file_search_runs_expiry", "ended", "expires_at"),
)

run_files = Table(
    "file_search_run_files",
    metadata,
    Column("run", Text, ForeignKey(runs.c.key), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("file", Text, ForeignKey(files.c.id), nullable=False),
    Index("file_search_run_files_file", "file"),
)

lists = Table(
    "file_search_lists",
    metadata,
    Column("key", Text, primary_key=True),
    Column("account", Text, ForeignKey(accounts.c.name), nullable=False),
    # Of its files' ids, while runs may share it. A conversation's list changes, and has none.
    Column("sha256", Text),
    Index("file_search_lists_content", "account", "sha256"),
)

list_files = Table(
    "file_search_list_files",
    metadata,
    Column("list", Text, ForeignKey(lists.c.key), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("file", Text, ForeignKey(files.c.id), nullable=False),
    # In a conversation's list: the turns that brought the file.
    Column("first_turn", Integer, nullable=False, server_default="0"),
    Column("last_turn", Integer, nullable=False, server_default="0"),
    Index("file_search_list_files_file", "file"),
)

# What runs have fixed about the files of a list that they share.
list_values = Table(
    "file_search_list_values",
    metadata,
    Column("list", Text, ForeignKey(lists.c.key), primary_key=True),
    Column("sha256", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

conversations = Table(
    "file_search_conversations",
    metadata,
    Column("account", Text, ForeignKey(accounts.c.name), primary_key=True),
    Column("id", Text, primary_key=True),
    Column("list", Text, ForeignKey(lists.c.key)),
    Column("turn", Integer, nullable=False, server_default="0"),
    # Stands for the files that expired and are not back.
    Column("lost", JSON, nullable=False, server_default="[]"),
    # Null from its expiry to its next turn.
    Column("expires_at", Double),
    Index("file_search_conversations_list", "list"),
    Index("file_search_conversations_expiry", "expires_at"),
)


def now() -> float:
    return time.time()


def new_id(kind: str) -> str:
    """Ids sort by age, so that a list is paged by its last id."""
    return f"{kind}_{time.time_ns():016x}{secrets.token_hex(8)}"
