"""One table of a file, found but not yet read."""

from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from file_search.extract import Document
from file_search.tables.staging import Layout


class Source(NamedTuple):
    part: str
    """What tells it from the file's other tables: a sheet, a key or a number. Empty if it is the file."""
    first_line: int
    last_line: int
    write: Callable[[Document, IO[bytes]], Layout]
    """Stages the rows. It is given the Document, so that a cached Source keeps no text alive."""
    nbytes: int = 0
    """What `write` holds of its own, for the cache."""
    names: Sequence[str] = ()
    """Its header's cells, or its first record's keys."""
    has_optional_columns: bool = False
    """Whether a record may leave out those that it has no use for, as in JSON."""
    goes_on: bool = False
    """Whether more rows follow on its sheet or in its CSV file, under what was taken for a new header."""
