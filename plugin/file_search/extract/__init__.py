"""Bytes in, an immutable Document out.

A third party's extractor is a function `(data: bytes, options: ExtractOptions) -> Document`, declared under
the entry point group `file_search.extractors` with its extension as the name.
"""

from typing import TYPE_CHECKING

from file_search.errors import ExtractionError, Remark
from file_search.extract.model.document import (
    LEFTOVER,
    Document,
    Embedded,
    Heading,
    Hidden,
    Member,
    Table,
    encode_lines,
)
from file_search.extract.model.options import ExtractOptions
from file_search.process.lazy import lazy_names
from file_search.text.markers import ASIDE, FILLER

if TYPE_CHECKING:
    from file_search.extract.dispatch import cache_key, extract, extract_path, member_bytes, needs_worker

__all__ = [
    "ASIDE",
    "FILLER",
    "LEFTOVER",
    "Document",
    "Embedded",
    "ExtractOptions",
    "ExtractionError",
    "Heading",
    "Hidden",
    "Member",
    "Remark",
    "Table",
    "cache_key",
    "encode_lines",
    "extract",
    "extract_path",
    "member_bytes",
    "needs_worker",
]


# A worker needs neither the registry nor a pool of its own.
__getattr__ = lazy_names(
    globals(), {"dispatch": ("cache_key", "extract", "extract_path", "member_bytes", "needs_worker")}
)
