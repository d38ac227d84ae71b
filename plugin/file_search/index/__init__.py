"""Documents in, an immutable Index out; a query in, ranked lines out. No I/O."""

from file_search.index.hits import Hit
from file_search.index.index import Index, Results
from file_search.index.names import FileNames

__all__ = ["FileNames", "Hit", "Index", "Results"]
