"""Alembic's entry point. The connection, its lock and its transaction come from `migrate`."""

from alembic import context

from file_search_api.store.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
