"""Office and OpenDocument files are ZIP archives of XML parts. This opens them within the limits."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any, TypeAlias
from urllib.parse import unquote

from file_search.errors import ExtractionError
from file_search.extract.model.options import ExtractOptions
from file_search.text.wording import say

Element: TypeAlias = Any
"""An lxml element. Names are matched without their namespace, which differs in Strict Office files."""

# Entities stay unresolved, so no part can read a file or expand itself.
_SAFE_PARSING = {
    "resolve_entities": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_NO_TITLES = ("PowerPoint Presentation", "Présentation PowerPoint", "Word Document")


def parse_xml(data: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(**_SAFE_PARSING)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        raise


def stream_xml(data: bytes, *names: str) -> Iterator[Element]:
    """Each element of these names once it is complete. It is emptied after, so a part of any size fits."""
    from lxml import etree

    tags = [f"{{*}}{name}" for name in names]
    for _, element in etree.iterparse(io.BytesIO(data), tag=tags, **_SAFE_PARSING):
        yield element
        element.clear()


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


def _key(name: str) -> str:
    """Office minds neither case nor the backslashes that some Windows programs write."""
    return name.lower().replace("\\", "/").lstrip("/")


class Package:
    def __init__(self, data: bytes, options: ExtractOptions) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile as error:
            message = say("It is a damaged or incomplete Office or ZIP file. Download or save it again.")
            raise ExtractionError("unreadable", message) from error
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._limit = options.limits.max_expanded_bytes

    def check_size(self) -> None:
        """An entry that understates its size is cut there by zipfile, and then fails its checksum."""
        size = sum(entry.file_size for entry in self._archive.infolist())
        if size > self._limit:
            message = say(
                "It expands to {size:,} bytes, over the limit of {limit:,} (max_expanded_bytes). "
                "Split the file.",
                size=size,
                limit=self._limit,
            )
            raise ExtractionError("skipped", message)

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._entries

    def read(self, name: str) -> bytes:
        entry = self._entries[_key(name)]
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
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target).replace("\\", "/")))
                target = target.lstrip("/")
                if target not in self:
                    continue
            found[link.get("Id")] = (link.get("Type", "").rpartition("/")[2], target)
        return found

    @property
    def names(self) -> list[str]:
        """In lower case."""
        return list(self._entries)

    @property
    def linking_parts(self) -> list[str]:
        """The parts that have relationships."""
        lists = (name for name in self._entries if name.endswith(".rels"))
        return [name.replace("_rels/", "").removesuffix(".rels") for name in lists]

    def related(self, part: str, kind: str) -> list[str]:
        return [target for found, target in self.relationships(part).values() if found == kind]

    @property
    def main_part(self) -> str:
        return next(iter(self.related("", "officeDocument")), "")

    @property
    def title(self) -> str | None:
        properties = self.xml("docProps/core.xml" if "docProps/core.xml" in self else "meta.xml")
        title: str | None = None if properties is None else properties.findtext(".//{*}title")
        return None if title in _NO_TITLES else title
