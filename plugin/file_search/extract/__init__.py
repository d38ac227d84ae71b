"""Bytes in, an immutable Document out."""

from pathlib import PurePath

from file_search.extract.document import FILLER, Document, Heading, Remark, Table, encode_lines
from file_search.extract.options import ExtractOptions

__all__ = [
    "FILLER",
    "Document",
    "ExtractOptions",
    "Heading",
    "Remark",
    "Table",
    "cache_key",
    "encode_lines",
    "extract",
    "needs_worker",
]


def extract(name: str, data: bytes, options: ExtractOptions) -> Document:
    """Read one file. Thread-safe; whatever goes wrong becomes a remark, never an exception."""
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n").encode()
    return Document(text=text if text.endswith(b"\n") or not text else text + b"\n", wraps=True)


def needs_worker(name: str, data: bytes) -> bool:
    """Whether `extract` would wait on a worker process, and so gains from a thread of its own."""
    return data.startswith(b"%PDF")


def cache_key(name: str, sha256: str, options: ExtractOptions) -> str:
    """Equal for two files only if `extract` gives both the same Document. Safe as a file name."""
    return f"{sha256}-{PurePath(name).suffix.encode().hex()}-{options.max_text_bytes}-{options.max_pdf_pages}"
