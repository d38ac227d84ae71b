"""EPUB books: the chapters in reading order, then those that only a link leads to, such as the notes."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from file_search.errors import ExtractionError
from file_search.extract.html.blocks import html_blocks
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.blocks import MISSING, Block
from file_search.extract.office.package import Package
from file_search.extract.office.writer import Writer
from file_search.extract.text.decoding import decode
from file_search.text.wording import say


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Writer(options)
    container = package.xml("META-INF/container.xml")
    entry = None if container is None else container.find(".//{*}rootfile")
    path = "" if entry is None else entry.get("full-path", "")
    if (book := package.xml(path)) is None:
        raise ExtractionError("unreadable", say("It is a damaged EPUB book. Download it again."))
    items = {item.get("id"): item for item in book.iter("{*}item")}
    order = [reference.get("idref") for reference in book.iter("{*}itemref")]
    order += [
        key
        for key, item in items.items()
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
    ]
    chapters = [_resolve(path, items[key].get("href", "")) for key in dict.fromkeys(order) if key in items]
    if not _encrypted(package).isdisjoint(chapters):
        raise ExtractionError("needs_password", say("It is locked by DRM. Attach a copy without it."))
    for chapter in chapters:
        out.write(_chapter(package, chapter))
    return replace(out.finish("epub", title=book.findtext(".//{*}title")), wraps=True)


def _chapter(package: Package, name: str) -> Iterator[Block]:
    def load(source: str) -> bytes | None:
        target = _resolve(name, source)
        return package.read(target) if target in package else None

    if name in package:
        yield from html_blocks(decode(package.read(name))[0].decode(), load)
    else:
        yield MISSING


def _resolve(base: str, address: str) -> str:
    path = posixpath.join("/", posixpath.dirname(base), unquote(address.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def _encrypted(package: Package) -> set[str]:
    """Its fonts may be listed here although the book is free to read."""
    root = package.xml("META-INF/encryption.xml")
    references = () if root is None else root.iter("{*}CipherReference")
    return {_resolve("", reference.get("URI", "")) for reference in references}
