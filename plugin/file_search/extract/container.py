"""Finds which format a ZIP or OLE file holds, whatever its name, and hands it to that extractor."""

import io
import struct
from typing import TYPE_CHECKING

from file_search.errors import ExtractionError
from file_search.extract.model.builder import needs_password
from file_search.extract.model.document import Document, Embedded
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.package import Package
from file_search.process.protocol import resolve

if TYPE_CHECKING:
    from olefile import OleFileIO

_WORD, _SLIDES, _WORKBOOK = "office.word:read", "office.slides:read", "sheets.book:read"
_OPEN_DOCUMENT = "office.opendocument:read"

_BY_MAIN_FOLDER = {"word": _WORD, "ppt": _SLIDES, "xl": _WORKBOOK}
_BY_MEDIA_TYPE = {b"text": _OPEN_DOCUMENT, b"presentation": _OPEN_DOCUMENT, b"spreadsheet": _WORKBOOK}
_BY_STREAM = {
    "WordDocument": "office.legacy.reader:read_doc",
    "PowerPoint Document": "office.legacy.reader:read_ppt",
    "Workbook": _WORKBOOK,
    "Book": _WORKBOOK,
    "__properties_version1.0": "mail.outlook:read",
    "\x01Ole10Native": "container:read_object",
    "Package": "container:read_object",
    "CONTENTS": "container:read_object",
}
_OTHER_KIND = "It is an Office file of a kind that cannot be read. Export it as PDF."


def read(data: bytes, options: ExtractOptions) -> Document:
    reader = _in_zip(Package(data, options)) if data.startswith(b"PK") else _in_ole(data)
    document: Document = resolve(f"file_search.extract.{reader}")(data, options)
    return document


def read_object(data: bytes, options: ExtractOptions) -> Document:
    """The file that Office wrapped in order to embed it."""
    with _open_ole(data) as file:
        if not file.exists("\x01Ole10Native"):
            content = file.openstream("Package" if file.exists("Package") else "CONTENTS").read()
            return Document(format="archive", embedded=(Embedded("content", content),))
        # After a size and a type: the label and the source path, 4 bytes, a temporary path, then the file.
        label, _, rest = file.openstream("\x01Ole10Native").read()[6:].split(b"\0", 2)
    start = 8 + struct.unpack_from("<I", rest, 4)[0]
    content = rest[start + 4 : start + 4 + struct.unpack_from("<I", rest, start)[0]]
    return Document(format="archive", embedded=(Embedded(label.decode("cp1252", "replace"), content),))


def _in_zip(package: Package) -> str:
    if "mimetype" in package and "content.xml" in package:
        package.check_size()
        if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise needs_password()
        kind = package.read("mimetype").strip().rpartition(b".")[2].removesuffix(b"-template")
        reader = _BY_MEDIA_TYPE.get(kind)
    elif "META-INF/container.xml" in package:
        package.check_size()
        reader = "office.epub:read"
    elif "encrypted-package" in package:
        raise needs_password()
    elif "_rels/.rels" in package or "[Content_Types].xml" in package:
        package.check_size()
        if not package.main_part and "_rels/.rels" not in package:
            raise ExtractionError("unreadable", "It is a damaged Office file. Download or save it again.")
        reader = _BY_MAIN_FOLDER.get(package.main_part.partition("/")[0].lower())
    elif "Index/Document.iwa" in package:
        raise ExtractionError("skipped", "It is a Pages, Numbers or Keynote file. Export it as PDF.")
    else:
        reader = "archive:read_zip"
    if reader is None:
        raise ExtractionError("skipped", _OTHER_KIND)
    return reader


def _in_ole(data: bytes) -> str:
    with _open_ole(data) as file:
        streams = {entry.name.lower() for entry in file.root.kids}
    if "encryptedpackage" in streams:
        raise needs_password()
    for stream, reader in _BY_STREAM.items():
        if stream.lower() in streams:
            return reader
    raise ExtractionError("skipped", _OTHER_KIND)


def _open_ole(data: bytes) -> "OleFileIO":
    from olefile import OleFileIO

    try:
        return OleFileIO(io.BytesIO(data))
    except OSError as error:
        raise ExtractionError(
            "unreadable", "It is a damaged Office file. Download or save it again."
        ) from error
