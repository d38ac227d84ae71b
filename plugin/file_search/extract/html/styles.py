"""How an element's text looks: whether a viewer shows it, and the formatting that changes its meaning."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from file_search.extract.html.css import StyleSheet, Tag
from file_search.extract.model.hidden import BLACK, WHITE, Colour, hex_colour, is_illegible
from file_search.extract.office.spans import PLAIN, Look, Position
from file_search.extract.office.symbols import is_symbol_font

# What a tag means where no style says otherwise.
_DEFAULTS = {
    **{name: {"text-decoration": "line-through"} for name in ("s", "del", "strike")},
    **{name: {"display": "none"} for name in ("template", "datalist", "noembed", "noframes", "desc")},
    # What these hold is for browsers that cannot show them.
    **{name: {"visibility": "hidden"} for name in ("iframe", "video", "audio", "canvas")},
    **{name: {"font-weight": "bold"} for name in ("b", "strong")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "svg": {"background": "unknown"},
    "a": {"color": "#0000ee"},
}
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
    "face": "font-family",
    **{name: name for name in ("display", "visibility", "opacity")},  # As SVG has them.
}
_POSITIONS: dict[str, Position] = {"super": "superscript", "sub": "subscript"}
_LENGTH = re.compile(r"(?:^|\s)(-?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}))([a-z%]*+)")
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "rem": 12, "in": 72, "cm": 28, "mm": 2.8, "vh": 8, "vw": 10}
_NEARLY_ZERO = r"(?:0++(?:\.0\d*+)?|\.0\d*+)%?"
_COLLAPSED = re.compile(
    rf"""(?:scale[xy]?|opacity|circle)\({_NEARLY_ZERO}(?:px)?[,)\ ]  # scale(0.01)
    | translate\w*+\((?:[^()]{{0,20}},\ ?)?-?\d{{4}}                  # translateX(-9999px)
    | rect\((?:[01](?:px)?[,\ ]*+){{4}}\) | inset\((?:50|100)%""",
    re.VERBOSE,
)
_CLEAR = re.compile(r"\w{3,4}\((?:[\d.%]++[ ,/]++){3}0*+(?:\.0\d*+)?%?\)|#\w{3}0|#\w{6}0\w")
_OPAQUE = re.compile(
    r"^(rgb|hsl)a?\( *+([\d.%]++)[ ,]++([\d.%]++)[ ,]++([\d.%]++)(?:[ ,/]++(?:1|0?\.9\d*+))? *+\)"
)
_NO_PICTURE = re.compile(r" (?:none|(?:no-)?repeat|scroll|0%?)(?!\S)")
_OFF_SCREEN_POINTS = -700
_FAR_POINTS = 3_700
_DEFAULT_POINTS = 12.0


class Appearance(NamedTuple):
    """What an element hands down. A colour is None where it is not known, as over a picture."""

    look: Look = PLAIN
    colour: Colour | None = BLACK
    background: Colour | None = WHITE
    points: float = _DEFAULT_POINTS
    is_bold: bool = False
    is_invisible: bool = False
    is_removed: bool = False
    """Unlike the others, nothing inside the element can undo this."""
    under_floats: Colour | None = None
    """What is taken out of the flow may lie on anything that the page paints."""

    @staticmethod
    def at_root(sheet: StyleSheet) -> "Appearance":
        if not sheet.is_complete:
            return Appearance(colour=None, background=None)
        return Appearance(under_floats=None if sheet.has_paint else WHITE)


def restyled(outer: Appearance, tag: Tag, sheet: StyleSheet) -> Appearance:
    style = {
        _ATTRIBUTES[name]: value.lower() for name, value in tag.attributes.items() if name in _ATTRIBUTES
    }
    if _is_closed(tag):
        style["display"] = "none"
    style = _DEFAULTS.get(tag.name, {}) | style | sheet.declarations_for(tag)
    return _restyled(outer, tuple(style.items())) if style else outer


def _is_closed(tag: Tag) -> bool:
    attributes = tag.attributes
    if tag.name == "input" and attributes.get("type", "").lower() == "hidden":
        return True
    return (
        "hidden" in attributes
        or "popover" in attributes
        or (tag.name == "dialog" and "open" not in attributes)
    )


@lru_cache(maxsize=256)
def _restyled(outer: Appearance, declarations: tuple[tuple[str, str], ...]) -> Appearance:
    style = dict(declarations)
    background = _background(style, outer)
    colour = None if "text-shadow" in style else _colour(style.get("color", ""), outer.colour, background)
    size = _points(style.get("font-size") or re.sub(r"\b[1-9]00 ", "", style.get("font", "")), outer.points)
    points = size if size is not None else _DEFAULT_POINTS if "font-size" in style else outer.points
    is_invisible = style["visibility"] != "visible" if "visibility" in style else outer.is_invisible
    is_removed = outer.is_removed or _is_removed(style)
    font = style.get("font-family", outer.look.font).partition(",")[0].strip("\"' ")
    look = Look(
        font=font if is_symbol_font(font) else "",
        position=_POSITIONS.get(style.get("vertical-align", ""), outer.look.position),
        is_struck=outer.look.is_struck or any("line-through" in value for value in style.values()),
        is_hidden=is_removed or is_invisible or is_illegible(points, colour, background),
    )
    is_bold = (
        style["font-weight"] in ("bold", "600", "700", "800") if "font-weight" in style else outer.is_bold
    )
    look = PLAIN if look == PLAIN else look
    return Appearance(look, colour, background, points, is_bold, is_invisible, is_removed, outer.under_floats)


def _background(style: Mapping[str, str], outer: Appearance) -> Colour | None:
    is_painted = style.get("background-image", "none") != "none" or "inset" in style.get("box-shadow", "")
    if is_painted or style.get("color-scheme", "").removeprefix("only ").startswith("dark"):
        return None
    below = outer.under_floats if style.get("position") in ("absolute", "fixed") else outer.background
    return _colour(_NO_PICTURE.sub("", style.get("background", "")), below, below)


def _colour(value: str, inherited: Colour | None, below: Colour | None) -> Colour | None:
    if value in ("", "inherit", "none"):
        return inherited
    if value == "transparent" or _CLEAR.fullmatch(value):
        return below
    if known := {"black": BLACK, "white": WHITE}.get(value) or hex_colour(value):
        return known
    from PIL.ImageColor import getrgb

    with suppress(ValueError):
        return getrgb(_OPAQUE.sub(r"\1(\2,\3,\4)", value))[:3]
    return None


def _points(value: str, font_points: float = _DEFAULT_POINTS) -> float | None:
    if not (length := _LENGTH.search(value)):
        return None
    unit = (_POINTS | {"em": font_points, "%": font_points / 100}).get(length[2])
    return None if unit is None else float(length[1]) * unit


def _is_removed(style: Mapping[str, str]) -> bool:
    def lengths(*names: str) -> list[float]:
        found = (_points(style[name]) for name in names if name in style and style[name][-1:] != "%")
        return [length for length in found if length is not None] or [_DEFAULT_POINTS]

    is_faded = any(re.fullmatch(_NEARLY_ZERO, style.get(name, "")) for name in ("opacity", "scale"))
    is_clipped = any(style.get(f"overflow{axis}") in ("hidden", "clip") for axis in ("", "-x", "-y"))
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or (is_faded and style.get("animation", "none") == "none")
        or (is_clipped and min(lengths("height", "max-height", "width", "max-width")) <= 1)
        or min(lengths("left", "top", "margin-left", "margin-top", "text-indent")) < _OFF_SCREEN_POINTS
        or max(map(abs, lengths("left", "right", "bottom"))) > _FAR_POINTS
        or any(
            _COLLAPSED.search(style.get(name, "")) for name in ("transform", "filter", "clip", "clip-path")
        )
    )
