"""Finds which format a ZIP or OLE file holds, whatever its name, and hands it to that extractor."""

from importlib import import_module

from file_search.extract.builder import needs_password
from file_search.extract.document import Document, ExtractionError
from file_search.extract.formats.package import Package
from file_search.extract.options import ExtractOptions

_OFFICE = {"word": "word", "ppt": "slides", "xl": "workbook"}
_OPEN_DOCUMENT = {b"text": "opendocument", b"presentation": "opendocument", b"spreadsheet": "workbook"}
# The names of the streams in each kind of OLE file. A file may embed another, so the first one named wins.
_OLE_STREAMS = (
    "Workbook",
    "Book",
    "EncryptedPackage",
    "WordDocument",
    "PowerPoint Document",
    "__nameid_version1.0",
)
_UNREAD = {
    "__nameid_version1.0": "It is an Outlook message, which cannot be read. Save it as .eml.",
}


def read(data: bytes, options: ExtractOptions) -> Document:
    module = _in_zip(Package(data, options)) if data.startswith(b"PK") else _in_ole(data)
    document: Document = import_module(f"file_search.extract.formats.{module}").read(data, options)
    return document


def _in_zip(package: Package) -> str:
    if "mimetype" in package and "content.xml" in package:
        package.check_size()
        if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise needs_password()
        kind = package.read("mimetype").strip().rpartition(b".")[2].removesuffix(b"-template")
        module = _OPEN_DOCUMENT.get(kind)
    elif "META-INF/container.xml" in package:
        package.check_size()
        module = "legacy"
    elif "encrypted-package" in package:
        raise needs_password()
    elif "_rels/.rels" in package or "[Content_Types].xml" in package:
        package.check_size()
        if not package.main_part and "_rels/.rels" not in package:
            raise ExtractionError("unreadable", "It is a damaged Office file. Download or save it again.")
        module = _OFFICE.get(package.main_part.partition("/")[0].lower())
    else:
        raise ExtractionError("skipped", "It is a ZIP archive. Unpack it and attach its files.")
    if module is None:
        raise ExtractionError(
            "skipped", "It is an Office file of a kind that cannot be read. Export it as PDF."
        )
    return module


def _in_ole(data: bytes) -> str:
    found = []
    for stream in _OLE_STREAMS:
        # A directory entry: 64 bytes for the name, then its length.
        name = f"{stream}\0".encode("utf-16-le")
        position = data.find(name)
        while position >= 0 and (position % 128 or data[position + 64 : position + 65] != bytes([len(name)])):
            position = data.find(name, position + 1)
        if position >= 0:
            found.append((position, stream))
    if not found:
        raise ExtractionError("unreadable", "It is a damaged Office file, or of an old kind. Save it again.")
    _, stream = min(found)
    if stream == "EncryptedPackage":
        raise needs_password()
    if stream in _UNREAD:
        raise ExtractionError("skipped", _UNREAD[stream])
    return "workbook" if stream in ("Workbook", "Book") else "legacy"
