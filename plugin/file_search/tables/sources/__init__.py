"""Where each format keeps its tables. All are read from the Document that search reads."""

from file_search.extract import Document
from file_search.tables.sources import grids, records
from file_search.tables.sources.source import Source


def find_sources(document: Document) -> list[Source]:
    """The tables of a file, in order. Those of a cut file are named as they are in the whole one."""
    return (records if document.format == "json" else grids).find(document) if document.text else []
