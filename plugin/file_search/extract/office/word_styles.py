"""What a Word paragraph takes from its styles: its automatic number, its heading level, and its look."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from file_search.extract.model.grid import POINTS_A_STEP, Style
from file_search.extract.model.hidden import BLACK, WHITE, hex_colour
from file_search.extract.office.ancestry import ancestry
from file_search.extract.office.numerals import numeral
from file_search.extract.office.package import Element, attribute, integer, local_name
from file_search.extract.office.spans import PLAIN, Look, Position
from file_search.extract.office.symbols import TICKS, as_drawn

_LEVELS = 9
_NARROWEST_PERCENT = 15
_TWIPS_A_POINT = 20
_POSITIONS: dict[str | None, Position] = {"superscript": "superscript", "subscript": "subscript"}


def value_of(parent: Element | None, path: str) -> str | None:
    """The `w:val` at a path such as `pPr/numPr/numId`."""
    return attribute(_find(parent, path), "val")


def is_set(parent: Element | None, path: str) -> bool:
    return (flag := _find(parent, path)) is not None and _is_on(flag)


def cell_style(cell: Element) -> Style:
    """What a table's cell sets for itself, or for its first words."""
    marks = {local_name(mark): mark for mark in reversed(list(cell.iter("{*}b", "{*}ind", "{*}shd")))}
    twips = integer(attribute(marks.get("ind"), "left") or attribute(marks.get("ind"), "start"), 0)
    fill = attribute(marks.get("shd"), "fill") or "auto"
    return Style(
        bold="b" in marks and is_set(cell, "p/r/rPr/b"),
        indent=max(round(twips / _TWIPS_A_POINT / POINTS_A_STEP), 0),
        fill="" if fill == "auto" else fill,
    )


def _find(parent: Element | None, path: str) -> Element | None:
    return None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))


def _children(root: Element | None, name: str, key: str) -> dict[str | None, Element]:
    return {} if root is None else {attribute(child, key): child for child in root.iterfind("{*}" + name)}


class _Format(NamedTuple):
    """What one paragraph, or one style, sets."""

    list_id: str | None = None
    list_level: str | None = None
    outline_level: str | None = None


class Styles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = _children(styles, "style", "styleId")
        self._parents: dict[str | None, str | None] = {
            name: value_of(style, "basedOn") for name, style in self._styles.items() if name is not None
        }
        self._defaults = _find(styles, "docDefaults/rPrDefault/rPr")
        defaults = (
            name for name, style in self._styles.items() if attribute(style, "default") in ("1", "true")
        )
        self._normal = next(
            (name for name in defaults if attribute(self._styles[name], "type") == "paragraph"), None
        )
        self._lists = _children(numbering, "num", "numId")
        self._abstracts = _children(numbering, "abstractNum", "abstractNumId")
        self._formats: dict[str | None, _Format] = {}
        self._definitions: dict[str, tuple[str | None, dict[int, Element], dict[int, int]]] = {}
        self._counters: dict[str | None, dict[int, int]] = {}
        self._looks: dict[tuple[tuple[str | None, str | None], Look], Look] = {}

    def is_title(self, properties: Element | None) -> bool:
        return (value_of(self._styles.get(value_of(properties, "pStyle")), "name") or "").lower() == "title"

    def look(self, run: Element, paragraph_style: str | None, outer: Look) -> Look:
        properties = run.find("{*}rPr")
        names = (paragraph_style or self._normal, value_of(properties, "rStyle"))
        if (names, outer) not in self._looks:
            look = restyled(outer, self._defaults)
            for name in names:
                for style in reversed(list(self._ancestry(name))):
                    look = restyled(shaded(look, _find(style, "pPr/shd")), _find(style, "rPr"))
            self._looks[names, outer] = look
        return restyled(self._looks[names, outer], properties)

    def shaded_parts(self, table: Element) -> set[str | None]:
        """Where the table or its style colours cells that do not say so, such as `firstRow`. None for all."""
        holders = (_find(table, "tblPr"), *self._ancestry(value_of(table, "tblPr/tblStyle")))
        fills = (fill for holder in holders if holder is not None for fill in holder.iter("{*}shd"))
        return {attribute(next(fill.iterancestors("{*}tblStylePr"), None), "type") for fill in fills}

    def heading_level(self, properties: Element | None) -> int | None:
        level = integer(self._resolve(properties).outline_level, _LEVELS)
        return level + 1 if 0 <= level < _LEVELS else None

    def next_label(self, properties: Element | None) -> str:
        """The number or bullet that Word shows before this paragraph. Call it once for each, in order."""
        format = self._resolve(properties)
        if format.list_id is None or format.list_id not in self._lists:
            return ""
        abstract, levels, restarts = self._definition(format.list_id)
        depth = integer(format.list_level, -1)
        if depth < 0:
            names = {attribute(style, "styleId") for style in self._ancestry(value_of(properties, "pStyle"))}
            depth = next((at for at, level in levels.items() if value_of(level, "pStyle") in names), 0)
        if (level := levels.get(depth)) is None:
            return ""
        # Lists that share a definition share its counters, but each may restart them on its first use.
        counters = self._counters.setdefault(abstract, {})
        for above in range(depth):
            counters.setdefault(above, restarts.pop(above, _start(levels.get(above))))
        counters[depth] = restarts.pop(depth, counters.get(depth, _start(level) - 1) + 1)
        for below in range(depth + 1, _LEVELS):
            if depth < integer(value_of(levels.get(below), "lvlRestart"), below):
                counters.pop(below, None)
        if value_of(level, "numFmt") == "bullet":
            sign = as_drawn(value_of(level, "lvlText") or "", restyled(PLAIN, _find(level, "rPr")).font)
            return sign if sign in TICKS else "•"
        legal = is_set(level, "isLgl")

        def spell(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value_of(levels.get(at), "numFmt") or "decimal"
            style = "decimal" if legal and style != "decimalZero" else style
            return numeral(counters.get(at, _start(levels.get(at))), style)

        return re.sub(r"%([1-9])", spell, (value_of(level, "lvlText") or "")[:200]).strip()

    def _definition(self, list_id: str) -> tuple[str | None, dict[int, Element], dict[int, int]]:
        """A list's shared definition, its levels, and the restarts that it has yet to apply."""
        if list_id not in self._definitions:
            instance = self._lists[list_id]
            abstract = value_of(instance, "abstractNumId")
            if link := value_of(self._abstracts.get(abstract), "numStyleLink"):
                linked = self._lists.get(value_of(self._styles.get(link), "pPr/numPr/numId"))
                abstract = value_of(linked, "abstractNumId")
            declared = _children(self._abstracts.get(abstract), "lvl", "ilvl")
            levels = {integer(key, 0): level for key, level in declared.items()}
            restarts = {}
            for key, override in _children(instance, "lvlOverride", "ilvl").items():
                if (level := _find(override, "lvl")) is not None:
                    levels[integer(key, 0)] = level
                if start := value_of(override, "startOverride"):
                    restarts[integer(key, 0)] = integer(start, 1)
            levels = {depth: level for depth, level in levels.items() if 0 <= depth < _LEVELS}
            self._definitions[list_id] = (abstract, levels, restarts)
        return self._definitions[list_id]

    def _resolve(self, properties: Element | None) -> _Format:
        if properties is None:
            return _Format()
        name = value_of(properties, "pStyle")
        if name not in self._formats:
            format = _Format()
            for style in self._ancestry(name):
                format = _merge(format, _own_format(_find(style, "pPr")))
                if built_in := re.fullmatch(r"heading ([1-9])", value_of(style, "name") or "", re.I):
                    format = _merge(format, _Format(outline_level=str(int(built_in[1]) - 1)))
            self._formats[name] = format
        return _merge(_own_format(properties), self._formats[name])

    def _ancestry(self, name: str | None) -> Iterator[Element]:
        return (self._styles[one] for one in ancestry(name, self._parents))


def restyled(look: Look, properties: Element | None) -> Look:
    for setting in () if properties is None else properties:
        match local_name(setting):
            case "vanish":
                look = look._replace(is_hidden=_is_on(setting))
            case "strike" | "dstrike":
                look = look._replace(is_struck=_is_on(setting))
            case "vertAlign":
                look = look._replace(position=_POSITIONS.get(attribute(setting, "val"), "baseline"))
            case "rFont" | "name":  # As Excel names it.
                look = look._replace(font=attribute(setting, "val") or "")
            case "rFonts" if font := attribute(setting, "ascii") or attribute(setting, "asciiTheme"):
                look = look._replace(font=font)
            case "color":
                is_paper = attribute(setting, "themeColor") == "background1" and not attribute(
                    setting, "themeShade"
                )
                look = look._replace(colour=WHITE if is_paper else hex_colour(attribute(setting, "val")))
            case "sz" if "wordprocessingml" in str(setting.tag):  # In half points.
                look = look._replace(points=integer(attribute(setting, "val"), 20) / 2)
            case "w" if integer(attribute(setting, "val"), 100) < _NARROWEST_PERCENT:
                look = look._replace(points=0)
            case "textFill" if (
                _find(setting, "noFill") is not None and _find(properties, "textOutline/solidFill") is None
            ):
                look = look._replace(is_hidden=True)
            case "shd":
                look = shaded(look, setting)
            case "highlight" if (name := attribute(setting, "val")) != "none":
                look = look._replace(background={"white": WHITE, "black": BLACK}.get(name or ""))
    return look


def shaded(look: Look, shading: Element | None) -> Look:
    if shading is None:
        return look
    if attribute(shading, "val") not in ("clear", "nil", None):  # A pattern.
        return look._replace(background=None)
    return look._replace(background=hex_colour(attribute(shading, "fill")) or look.background)


def _is_on(flag: Element) -> bool:
    return attribute(flag, "val") not in ("0", "false", "off")


def _start(level: Element | None) -> int:
    return integer(value_of(level, "start"), 0)


def _own_format(properties: Element | None) -> _Format:
    return _Format(*(value_of(properties, path) for path in ("numPr/numId", "numPr/ilvl", "outlineLvl")))


def _merge(own: _Format, inherited: _Format) -> _Format:
    return _Format(*(mine or theirs for mine, theirs in zip(own, inherited, strict=True)))
