"""Documents in, immutable segments out; a query in, ranked lines out. No I/O."""

from file_search.search.index.segment import SEGMENT_VERSION, Segment
from file_search.search.rank.names import FileNames
from file_search.search.searcher import Index, Request, Results
from file_search.search.snippets.hits import Hit

__all__ = ["SEGMENT_VERSION", "FileNames", "Hit", "Index", "Request", "Results", "Segment"]
