"""Finds which format a ZIP or OLE file holds, whatever its name, and hands it to that format's extractor."""

import io
import struct
from typing import TYPE_CHECKING

from file_search.errors import ExtractionError
from file_search.extract.model.builder import needs_password
from file_search.extract.model.document import Document, Embedded
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.package import Package
from file_search.extract.registry import BUILT_IN
from file_search.process.protocol import resolve
from file_search.text.wording import say

if TYPE_CHECKING:
    from olefile import OleFileIO

_BY_MAIN_FOLDER = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_BY_MEDIA_TYPE = {b"text": "odt", b"presentation": "odp", b"spreadsheet": "ods"}
_BY_STREAM = {"worddocument": "doc", "powerpoint document": "ppt", "workbook": "xls", "book": "xls"}
_BY_STREAM["__properties_version1.0"] = "msg"
_LABELLED_FILE = "\x01Ole10Native"
_OTHER_KIND = say("It is an Office file of a kind that cannot be read. Export it as PDF.")
_DAMAGED = say("It is a damaged Office file. Download or save it again.")


def read(data: bytes, options: ExtractOptions) -> Document:
    if data.startswith(b"PK"):
        extension = _in_zip(Package(data, options))
    else:
        with _open_ole(data) as file:
            if file.exists("EncryptedPackage"):
                raise needs_password()
            extension = next((kind for stream, kind in _BY_STREAM.items() if file.exists(stream)), None)
            if not extension and (wrapped := _wrapped_file(file)):
                return Document(format="archive", embedded=(wrapped,))
    if extension is None:
        raise ExtractionError("skipped", _OTHER_KIND)
    document: Document = resolve(BUILT_IN[extension].target)(data, options)
    return document


def _wrapped_file(file: "OleFileIO") -> Embedded | None:
    """The file that Office wrapped in order to embed it, if this is one."""
    if not file.exists(_LABELLED_FILE):
        stream = next(filter(file.exists, ("Package", "CONTENTS")), None)
        return Embedded("content", file.openstream(stream).read()) if stream else None
    # After a size and a type: the label and the source path, 4 bytes, a temporary path, then the file.
    label, _, rest = file.openstream(_LABELLED_FILE).read()[6:].split(b"\0", 2)
    start = 8 + struct.unpack_from("<I", rest, 4)[0]
    content = rest[start + 4 : start + 4 + struct.unpack_from("<I", rest, start)[0]]
    return Embedded(label.decode("cp1252", "replace"), content)


def _in_zip(package: Package) -> str | None:
    if "mimetype" in package and "content.xml" in package:
        package.check_size()
        if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise needs_password()
        kind = package.read("mimetype").strip().rpartition(b".")[2].removesuffix(b"-template")
        return _BY_MEDIA_TYPE.get(kind)
    if "META-INF/container.xml" in package:
        package.check_size()
        return "epub"
    if "encrypted-package" in package:
        raise needs_password()
    if "_rels/.rels" in package:
        package.check_size()
        return _BY_MAIN_FOLDER.get(package.main_part.partition("/")[0].lower())
    if "[Content_Types].xml" in package:
        raise ExtractionError("unreadable", _DAMAGED)
    if "Index/Document.iwa" in package:
        raise ExtractionError("skipped", say("It is a Pages, Numbers or Keynote file. Export it as PDF."))
    return "zip"


def _open_ole(data: bytes) -> "OleFileIO":
    from olefile import OleFileIO

    try:
        return OleFileIO(io.BytesIO(data))
    except OSError as error:
        raise ExtractionError("unreadable", _DAMAGED) from error
