"""Which formats are read for headings, titles and dates."""

from file_search.extract import Document

_PROSE = frozenset({"text", "markdown", "pdf", "image", "docx", "doc", "epub", "odt", "rtf", "html", "email"})
LINKING = frozenset({"markdown", "notebook", "text"})
"""Formats whose `[text](path)` is a link."""


def is_prose(document: Document) -> bool:
    """Not code, data or a log, where a line that starts with a number is no clause."""
    return document.format in _PROSE


def is_markdown(document: Document) -> bool:
    return document.format == "markdown" or (document.format == "text" and document.text.startswith(b"# "))
