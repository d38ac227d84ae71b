"""SQL over a run's tables.

This process finds the tables (`catalogue`, `sources`) and stages their rows. A worker (`sql`), the only place
where DuckDB is imported, gives the columns their types and runs the model's statement.
"""

from file_search.tables.catalogue import table_name

__all__ = ["table_name"]
