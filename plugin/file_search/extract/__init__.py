"""Bytes in, an immutable Document out.

A third party's extractor is a function `(data: bytes, options: ExtractOptions) -> Document`, declared under
the entry point group `file_search.extractors` with its extension as the name.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from file_search.extract.document import (
    ASIDE,
    FILLER,
    LEFTOVER,
    Document,
    Embedded,
    ExtractionError,
    Heading,
    Member,
    Remark,
    Table,
    encode_lines,
)
from file_search.extract.options import ExtractOptions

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


def __getattr__(name: str) -> Any:
    # The functions load on first use: a worker needs neither the registry nor a pool of its own.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.dispatch"), name)
    return value
