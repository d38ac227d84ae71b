"""Office and OpenDocument files are ZIP archives of XML parts. This opens them within the limits."""

import io
import posixpath
import zipfile
from typing import Any, TypeAlias
from urllib.parse import unquote

from file_search.extract.document import ExtractionError
from file_search.extract.options import ExtractOptions

Element: TypeAlias = Any
"""An lxml element. Names are matched without their namespace, which differs in Strict Office files."""


def parse_xml(data: bytes) -> Element:
    from lxml import etree

    # Entities stay unresolved, so no part can read a file or expand itself.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        raise


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return str(value)
    return None


def relationship_id(element: Element, name: str = "id") -> str:
    """The attribute `r:name`, which may stand beside a plain one of the same name."""
    return next((value for key, value in element.items() if key.endswith(f"relationships}}{name}")), "")


def integer(text: str | None, default: int) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


class Package:
    def __init__(self, data: bytes, options: ExtractOptions) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile as error:
            message = "It is a damaged or incomplete Office or ZIP file. Download or save it again."
            raise ExtractionError("unreadable", message) from error
        self._entries = {entry.filename.lower().lstrip("/"): entry for entry in self._archive.infolist()}
        self._limit = options.limits.max_expanded_bytes

    def check_size(self) -> None:
        """An entry that understates its size is cut there by zipfile, and then fails its checksum."""
        size = sum(entry.file_size for entry in self._archive.infolist())
        if size > self._limit:
            message = f"It expands to {size:,} bytes, over the limit of {self._limit:,} (max_expanded_bytes)."
            raise ExtractionError("skipped", f"{message} Split the file.")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        entry = self._entries[name.lower()]
        with self._archive.open(entry) as stream:
            return stream.read(entry.file_size)

    def xml(self, name: str | None) -> Element | None:
        return parse_xml(self.read(name)) if name and name in self else None

    def relationships(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the target of each link from `part` to a part that exists, or to the web."""
        folder, name = posixpath.split(part)
        found = {}
        root = self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        for link in () if root is None else root:
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
                if target not in self:
                    continue
            found[link.get("Id")] = (link.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, part: str, kind: str) -> list[str]:
        return [target for found, target in self.relationships(part).values() if found == kind]

    @property
    def main_part(self) -> str:
        return next(iter(self.related("", "officeDocument")), "")

    @property
    def title(self) -> str | None:
        properties = self.xml("docProps/core.xml" if "docProps/core.xml" in self else "meta.xml")
        title: str | None = None if properties is None else properties.findtext(".//{*}title")
        return (
            None
            if title in ("PowerPoint Presentation", "Présentation PowerPoint", "Word Document")
            else title
        )
