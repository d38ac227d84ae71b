"""What OpenDocument text takes from its styles: its look, and its number in a list."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from file_search.extract.model.grid import POINTS_A_STEP, Style
from file_search.extract.model.hidden import hex_colour
from file_search.extract.office.ancestry import ancestry
from file_search.extract.office.numerals import LETTER_STYLES, numeral
from file_search.extract.office.package import Element, attribute, integer, local_name
from file_search.extract.office.spans import Look, Position
from file_search.extract.office.symbols import TICKS, as_drawn

_TEXT_PARTS = ("text-box", "p", "list", "enhanced-geometry", "title", "desc")
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d{1,20})?)(cm|mm|in|pt)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}


class OpenList(NamedTuple):
    style: str | None
    counters: list[int]
    depth: int


class Styles:
    def __init__(self) -> None:
        self._parents: dict[str | None, str | None] = {}
        self._settings: dict[str | None, dict[str, str]] = {}
        self._list_levels: dict[str | None, list[Element]] = {}
        self._counters: dict[str | None, list[int]] = {"Outline": []}
        self._looks: dict[tuple[str | None, Look], Look] = {}
        self._cell_styles: dict[tuple[str | None, ...], Style] = {}

    def learn(self, roots: Iterable[Element | None]) -> None:
        for root in (root for root in roots if root is not None):
            for style in root.iter("{*}style"):
                name = attribute(style, "name")
                self._parents[name] = attribute(style, "parent-style-name")
                settings = (setting for properties in style for setting in properties.items())
                self._settings[name] = {key.rpartition("}")[2]: value for key, value in settings}
            for style in root.iter("{*}list-style", "{*}outline-style"):
                is_outline = local_name(style) == "outline-style"
                self._list_levels["Outline" if is_outline else attribute(style, "name")] = list(style)

    def settings(self, name: str | None) -> dict[str, str]:
        """Those of a style and of its ancestors."""
        settings: dict[str, str] = {}
        for style in ancestry(name, self._parents):
            settings = self._settings[style] | settings
        return settings

    def look(self, element: Element, outer: Look) -> Look:
        return self.named_look(attribute(element, "style-name"), outer)

    def named_look(self, name: str | None, outer: Look) -> Look:
        if (name, outer) not in self._looks:
            self._looks[name, outer] = _restyled(outer, self.settings(name))
        return self._looks[name, outer]

    def cell_style(self, *names: str | None) -> Style:
        """From the styles of a cell and of its paragraph."""
        if names not in self._cell_styles:
            settings = {key: value for name in names for key, value in self.settings(name).items()}
            indent = round(points(settings.get("margin-left")) / POINTS_A_STEP)
            fill = settings.get("background-color", "").replace("transparent", "")
            self._cell_styles[names] = Style(settings.get("font-weight") == "bold", indent, fill)
        return self._cell_styles[names]

    def is_bare(self, page: Element) -> bool:
        """Whether a slide or a master is white, with nothing on it but text in clear or white boxes."""

        def is_white(element: Element, default_fill: str) -> bool:
            settings = self.settings(attribute(element, "style-name"))
            fill = settings.get("fill", default_fill)
            return fill == "none" or (fill, settings.get("fill-color")) == ("solid", "#ffffff")

        return is_white(page, "none") and all(
            is_white(shape, "solid") and all(local_name(part) in _TEXT_PARTS for part in shape)
            for shape in page
            if ":draw" in str(shape.tag)
        )

    def open_list(self, element: Element, within: OpenList | None) -> OpenList:
        """A list counts on from the one that holds it, one that it names, or the last of its style."""
        style = attribute(element, "style-name")
        if within:
            return OpenList(style or within.style, within.counters, within.depth + 1)
        earlier = style if attribute(element, "continue-numbering") == "true" else None
        counters = self._counters.get(attribute(element, "continue-list") or earlier or "", [])
        self._counters[style] = self._counters[attribute(element, "id")] = counters
        return OpenList(style, counters, 1)

    def next_heading_label(self, level: int) -> str:
        return self.next_label(OpenList("Outline", self._counters["Outline"], level), None)

    def next_label(self, within: OpenList, start: str | None) -> str:
        style, counters, depth = within
        levels = self._list_levels.get(style, [])
        if not 0 < depth <= len(levels):
            return ""
        level = levels[depth - 1]
        if (format := attribute(level, "num-format")) is None:
            font = attribute(level.find("{*}text-properties"), "font-name") or ""
            sign = as_drawn(attribute(level, "bullet-char") or "", font)
            return sign if sign in TICKS else "•"
        del counters[depth:]
        if len(counters) == depth:
            counters[-1] += 1
        counters += [integer(attribute(other, "start-value"), 1) for other in levels[len(counters) : depth]]
        counters[-1] = integer(start, counters[-1])
        numbers = [
            numeral(count, LETTER_STYLES.get(attribute(other, "num-format") or "", "decimal"))
            for count, other in zip(counters, levels, strict=False)
        ][-integer(attribute(level, "display-levels"), 1) :]
        number = ".".join(filter(None, numbers)) if format else ""
        return f"{attribute(level, 'num-prefix') or ''}{number}{attribute(level, 'num-suffix') or ''}"


def has_backdrop(root: Element) -> bool:
    """Whether a colour or a drawing may lie behind text whose own paragraph and cell have none."""
    kinds = ("page-layout", "header-footer", "section", "table", "table-row", "drawing-page")
    return any(
        attribute(one, "background-color") not in (None, "transparent", "#ffffff")
        or attribute(one, "fill") not in (None, "none")
        for one in root.iter(*(f"{{*}}{kind}-properties" for kind in kinds))
    ) or any(attribute(one, "run-through") == "background" for one in root.iter("{*}graphic-properties"))


def points(length: str | None) -> float:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS[match[2]] if match else 0


def _restyled(look: Look, settings: dict[str, str]) -> Look:
    if font := settings.get("font-family") or settings.get("font-name"):
        # LibreOffice tells fonts of one name apart by a digit: Symbol1.
        font = font.strip("'")
        look = look._replace(font=font[:-1] if font[-1:].isdigit() and font[-2:-1] != " " else font)
    if rise := settings.get("text-position"):
        look = look._replace(position=_position(rise))
    if line := settings.get("text-line-through-style"):
        look = look._replace(is_struck=line != "none")
    if display := settings.get("display"):
        look = look._replace(is_hidden=display == "none")
    if fill := settings.get("background-color", "").replace("transparent", ""):
        look = look._replace(background=hex_colour(fill))
    if "color" in settings:
        is_automatic = settings.get("use-window-font-color") == "true"
        look = look._replace(colour=None if is_automatic else hex_colour(settings["color"]))
    if size := points(settings.get("font-size")):
        look = look._replace(points=size)
    return look


def _position(rise: str) -> Position:
    """`rise` is such as `super 58%`, `-33% 58%` or `0% 100%`."""
    if rise.startswith(("sub", "-")):
        return "subscript"
    return "baseline" if rise.startswith("0") else "superscript"
