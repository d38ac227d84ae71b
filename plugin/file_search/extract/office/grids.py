"""The names by which html/web_pages.py knows office/tables.py."""

from file_search.extract.office.tables import BlockCell as Cell
from file_search.extract.office.tables import table_blocks

__all__ = ["Cell", "table_blocks"]
