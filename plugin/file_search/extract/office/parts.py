"""One XML part of a Word, PowerPoint or Excel file, and what its elements link to."""

import posixpath
import re
from collections.abc import Iterator

from file_search.extract.office.package import Element, Package, integer, local_name
from file_search.extract.office.writer import Writer

_EMUS_A_POINT = 12_700
_VML_SIDE = re.compile(r"(?:^|;) ?(width|height): ?(\d{1,6}(?:\.\d{1,9})?)(pt|in|(?=;|$))")


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name
        self.links = package.relationships(name)

    @property
    def root(self) -> Element:
        """Parsed anew each time. None if the part is missing, which a related one never is."""
        return self.package.xml(self.name)

    def related(self, *kinds: str) -> list["Part"]:
        return [
            Part(self.package, target)
            for kind, target in self.links.values()
            if kind in kinds and target in self.package
        ]

    def related_root(self, kind: str) -> Element | None:
        return next((part.root for part in self.related(kind)), None)

    def targets(self, element: Element) -> list[tuple[str, str]]:
        """The kind and target of each link that `element` makes. A broken one is of the kind `missing`."""
        return [self.links.get(link, ("missing", "")) for link in _link_ids(element)]


def _link_ids(element: Element) -> list[str]:
    return [value for key, value in element.items() if "relationships}" in key and value]


def shown(element: Element) -> Iterator[Element]:
    """The children of `element`. Of content stored twice, for new programs and old, the first usable copy."""
    for child in element:
        if local_name(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from shown(next(filter(_has_content, child), child[0]))


def _has_content(copy: Element) -> bool:
    return any(local_name(element) == "t" or _link_ids(element) for element in copy.iter("{*}*"))


def shown_size(picture: Element) -> tuple[float, float] | None:
    """In points, from the nearest shape or anchor that states it."""
    for holder in (picture, *picture.iterancestors()):
        for path in ("{*}extent", "{*}spPr/{*}xfrm/{*}ext", "{*}ext"):
            if (extent := holder.find(path)) is not None and integer(extent.get("cx"), 0):
                width, height = (integer(extent.get(side), 0) / _EMUS_A_POINT for side in ("cx", "cy"))
                return width, height
        sides = {
            side: float(size) * (72 if unit == "in" else 1)
            for side, size, unit in _VML_SIDE.findall(holder.get("style", ""))
        }
        if len(sides) == 2:
            return sides["width"], sides["height"]
        if local_name(holder) in ("r", "spTree", "twoCellAnchor"):
            break
    return None


def embed_objects(package: Package, out: Writer) -> None:
    """Hand over every embedded file, but for the workbooks that only hold a chart's figures."""
    targets = {
        target
        for part in package.linking_parts
        if "/charts/" not in part
        for kind, target in package.relationships(part).values()
        if kind in ("oleObject", "package") and target in package
    }
    for target in sorted(targets):
        out.attach(posixpath.basename(target), package.read(target))
