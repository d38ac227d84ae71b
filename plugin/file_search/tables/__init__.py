"""SQL over a run's tables.

This process finds the tables (`catalogue`, `sources`) and stages their rows. A worker (`sql`), the only place
where DuckDB is imported, gives the columns their types and runs the model's statement.
"""

from typing import TYPE_CHECKING

from file_search.process.lazy import lazy_names

if TYPE_CHECKING:
    from file_search.tables.catalogue import table_name

__all__ = ["table_name"]
# The worker imports this package too, and would wait for the whole of search.
__getattr__ = lazy_names(globals(), {"catalogue": ("table_name",)})
