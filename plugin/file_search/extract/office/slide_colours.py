"""What a slide's text stands on, so far as that is certain: white on white is hidden, on a dark band not."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from file_search.extract.model.hidden import Colour, hex_colour
from file_search.extract.office.package import Element, integer, local_name
from file_search.extract.office.parts import Part

_FILLS = ("{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill")

Box = tuple[int, int, int, int]


class Ground(NamedTuple):
    colour: Colour | None = None
    theme: Mapping[str, Colour | None] = {}

    def colour_in(self, fill: Element | None) -> Colour | None:
        """That of a fill of one plain colour. One that is lightened or shaded is not known."""
        if fill is None or len(fill) != 1 or len(fill[0]):
            return None
        value = fill[0].get("val", "")
        return self.theme.get(value) or hex_colour(fill[0].get("lastClr") or value)


class Backdrop:
    """A slide's background, with whatever is drawn on it by the slide, its layout and its master."""

    def __init__(self, root: Element, part: Part) -> None:
        layouts = part.related("slideLayout")[:1]
        masters = [master for layout in layouts for master in layout.related("slideMaster")[:1]]
        roots = [root, *(template.root for template in (*layouts, *masters))]
        theme = masters[0].related_root("theme") if masters else None
        scheme = () if theme is None else theme.iterfind(".//{*}clrScheme/*")
        colours = {local_name(entry): Ground().colour_in(entry) for entry in scheme}
        names: Mapping[str, str] = next(
            (one for root in roots for one in root.iter("{*}overrideClrMapping", "{*}clrMap")), {}
        )
        ground = Ground(None, colours | {name: colours.get(entry) for name, entry in names.items()})
        fills = (fill for root in roots for fill in root.xpath("*/*[local-name()='bg']/*"))
        fill = next(fills, None)
        is_plain = fill is not None and fill.get("idx") == "1001"
        self._ground = ground._replace(
            colour=ground.colour_in(fill if is_plain or fill is None else fill.find("{*}solidFill"))
        )
        self._placeholders = {
            _key(one): box for top in roots[:0:-1] for one in top.iter("{*}sp") if (box := box_of(one))
        }
        self._drawn = [(shape, box_of(shape)) for root in roots for shape in _drawn(root)]

    def under(self, shape: Element) -> Ground:
        if (fill := shape.find("{*}spPr/{*}solidFill")) is not None:
            return self._ground._replace(colour=self._ground.colour_in(fill))
        box = box_of(shape) or (self._placeholders.get(key) if (key := _key(shape)) else None)
        is_bare = not any(not box or not other or overlap(box, other) for _, other in self._drawn)
        return self._ground if is_bare and local_name(shape) == "sp" else self._ground._replace(colour=None)


def _key(shape: Element) -> str:
    """A placeholder stands where the one with its key does in the layout, or else in the master."""
    placeholder = shape.find("./*/{*}nvPr/{*}ph")
    return "" if placeholder is None else str(placeholder.get("idx", "0"))


def box_of(shape: Element) -> Box | None:
    """Left, top, right and bottom, for a shape that states its own place on the slide."""
    frame = shape.find("./*/{*}xfrm")
    if frame is None or len(frame) < 2 or local_name(shape.getparent()) != "spTree":
        return None
    left, top = (integer(frame[0].get(side), 0) for side in "xy")
    return left, top, left + integer(frame[1].get("cx"), 0), top + integer(frame[1].get("cy"), 0)


def overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def is_covered(shape: Element) -> bool:
    """Whether text lies under an opaque box, on a slide where no animation uncovers it."""
    box = box_of(shape)
    if not box or local_name(shape) != "sp" or shape.getroottree().find("{*}timing//{*}spTgt") is not None:
        return False
    for later in shape.itersiblings("{*}sp"):
        fill, outer = later.find("{*}spPr/{*}solidFill/*"), box_of(later)
        is_box = later.find("{*}spPr/{*}prstGeom[@prst='rect']") is not None
        is_opaque = is_box and fill is not None and fill.find("{*}alpha") is None
        if (
            is_opaque
            and outer
            and all(outer[side] <= box[side] and box[side + 2] <= outer[side + 2] for side in (0, 1))
        ):
            return True
    return False


def _drawn(root: Element) -> Iterator[Element]:
    for shape in root.iterfind("{*}cSld/{*}spTree/*"):
        if local_name(shape) == "sp":
            if any(
                shape.find(path) is not None
                for path in ("{*}style", *(f"{{*}}spPr/{fill}" for fill in _FILLS))
            ):
                yield shape
        elif local_name(shape) in ("pic", "grpSp", "graphicFrame", "AlternateContent"):
            yield shape
