"""Documents in, an immutable Index out; a query in, ranked lines out. No I/O."""

from file_search.search.rank.names import FileNames
from file_search.search.searcher import Index, Results, Segment
from file_search.search.snippets.hits import Hit

__all__ = ["FileNames", "Hit", "Index", "Results", "Segment"]
