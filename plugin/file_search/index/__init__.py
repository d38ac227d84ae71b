"""Documents in, an immutable Index out; a query in, ranked lines out. No I/O."""

from file_search.index.index import Hit, Index, Results

__all__ = ["Hit", "Index", "Results"]
