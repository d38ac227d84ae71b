"""DrawingML, which Word, PowerPoint and Excel share: shapes, tables, and what an element links to."""

import re
from collections.abc import Iterator

from file_search.extract.office.blocks import MISSING, Block, Paragraph, Picture, TableBlock, Unread
from file_search.extract.office.charts import chart_grids
from file_search.extract.office.equations import omml_text
from file_search.extract.office.numerals import numeral
from file_search.extract.office.package import Element, attribute, integer, local_name
from file_search.extract.office.parts import Part, shown, shown_size
from file_search.extract.office.slide_colours import Ground
from file_search.extract.office.spans import Look, Spans, position_of
from file_search.extract.office.symbols import TICKS, as_drawn, private_as_drawn
from file_search.extract.office.tables import BlockCell, Merged, spanning_cells
from file_search.text.wording import say

# Links to what shows nothing, or is read by another way. Any other kind is read here, or reported.
_PASSED_OVER = re.compile(
    "header|footer|printerSettings|slide|slideLayout|notesSlide|tags|comments|table|vmlDrawing|ctrlProp"
    "|customProperty|diagram(Layout|QuickStyle|Colors|Drawing)|hdphoto|package|themeOverride|pivotTable|slicer"
)
# Where a chart took its figures, and the sound of a click.
_UNSEEN = ("externalData", "snd")
_UNREAD = {
    "missing": MISSING.what,
    "oleObject": say("objects that are linked from other files"),
    "customXml": say("ink drawings"),
    "control": say("ActiveX controls"),
    "subDocument": say("subdocuments"),
    **dict.fromkeys(("audio", "video", "media"), say("audio and video")),
}
_NUMBER_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman"}
_NUMBER_STYLES["romanUc"] = "upperRoman"
_UNKNOWN_GROUND = Ground()
_OPAQUE = 100_000
_TRUE = ("1", "true")


def add_linked(element: Element, part: Part, spans: Spans) -> None:
    """Add to `spans` whatever `element` links to."""
    for kind, target in () if local_name(element) in _UNSEEN else part.targets(element):
        is_inside = target in part.package
        if kind == "hyperlink":
            spans.addresses.append(target)
        elif kind == "image":
            if not _is_duplicate(element):
                data = part.package.read(target) if is_inside else b""
                spans.beside.append(Picture(data, shown_size(element)))
        elif kind in ("chart", "chartEx", "diagramData", "drawing", "chartUserShapes"):
            linked = Part(part.package, target)
            if (root := linked.root) is not None:
                spans.beside += [*shape_blocks(root, linked), *chart_grids(root)]
        elif not _PASSED_OVER.fullmatch(kind) and not (kind == "oleObject" and is_inside):
            spans.beside.append(
                Unread(_UNREAD.get(kind) or say("parts of the kind '{kind}'", kind=kind[:40]))
            )


def _is_duplicate(picture: Element) -> bool:
    """Whether it is a second copy of a picture, a bullet, or the preview of an embedded object."""
    holders = picture.iterancestors("{*}blip", "{*}buBlip", "{*}object", "{*}oleObj", "{*}oleObject")
    return next(holders, None) is not None


def is_hidden_shape(shape: Element) -> bool:
    names = (shape.find(path) for path in ("{*}docPr", "./*/{*}cNvPr"))
    is_marked = any(name is not None and name.get("hidden") in _TRUE for name in names)
    return is_marked or "visibility:hidden" in shape.get("style", "")


def shape_blocks(element: Element, part: Part, ground: Ground = _UNKNOWN_GROUND) -> Iterator[Block]:
    """All that a shape shows, or a group of shapes, or a whole drawing."""
    counters: dict[int, int] = {}
    for child in shown(element):
        name = local_name(child)
        spans = Spans()
        if name == "tbl":
            rows = [[_cell(cell, part, ground) for cell in row.iter("{*}tc")] for row in child.iter("{*}tr")]
            yield TableBlock(spanning_cells(rows, spans.beside))
        elif name == "p":
            _add_runs(child, part, spans, ground, _paragraph_look(child, ground))
            if text := spans.text:
                yield Paragraph(_label(child, counters) + text)
        elif name == "t" and child.text and not len(child):
            yield Paragraph(child.text)
        else:
            add_linked(child, part, spans)
            if spans.addresses:
                yield Paragraph(spans.text)
            yield from shape_blocks(child, part, ground)
        yield from spans.beside


def _cell(cell: Element, part: Part, ground: Ground) -> BlockCell:
    if cell.get("hMerge") in _TRUE:
        return BlockCell(Merged.LEFT)
    ground = ground._replace(colour=ground.colour_in(cell.find("{*}tcPr/{*}solidFill")))
    return BlockCell(Merged.ABOVE if cell.get("vMerge") in _TRUE else list(shape_blocks(cell, part, ground)))


def _add_runs(element: Element, part: Part, spans: Spans, ground: Ground, look: Look) -> None:
    for child in shown(element):
        name = local_name(child)
        if name == "t":
            properties = element.find("{*}rPr")
            text = private_as_drawn(child.text or "", _font(properties, "sym"))
            spans.add(text, _restyled(look, properties, ground))
        elif name == "br":
            spans.add(" ")
        elif name in ("oMath", "oMathPara"):
            spans.add(omml_text(child))
        elif name != "endParaRPr":
            add_linked(child, part, spans)
            _add_runs(child, part, spans, ground, look)


def _font(properties: Element | None, script: str) -> str:
    font = None if properties is None else properties.find(f"{{*}}{script}")
    return "" if font is None else str(font.get("typeface", ""))


def _paragraph_look(paragraph: Element, ground: Ground) -> Look:
    level = integer(attribute(paragraph.find("{*}pPr"), "lvl"), 0) + 1
    of_shape = paragraph.getparent().find(f"{{*}}lstStyle/{{*}}lvl{level}pPr/{{*}}defRPr")
    look = _restyled(Look(background=ground.colour), of_shape, ground)
    return _restyled(look, paragraph.find("{*}pPr/{*}defRPr"), ground)


def _restyled(look: Look, properties: Element | None, ground: Ground) -> Look:
    if properties is None:
        return look
    rise = integer(properties.get("baseline", "").partition(".")[0].rstrip("%"), 0)
    fill = properties.find("{*}solidFill")
    opacity = integer(attribute(properties.find("{*}solidFill/*/{*}alpha"), "val"), _OPAQUE)
    is_clear = opacity < _OPAQUE / 20 or properties.find("{*}noFill") is not None
    return Look(
        _font(properties, "latin"),
        position_of(rise),
        is_struck=properties.get("strike", "noStrike") != "noStrike",
        is_hidden=is_clear and properties.find("{*}ln/{*}solidFill") is None,
        points=integer(properties.get("sz"), 0) / 100 or look.points,
        colour=look.colour if fill is None else ground.colour_in(fill),
        background=look.background if properties.find("{*}highlight") is None else None,
    )


def _label(paragraph: Element, counters: dict[int, int]) -> str:
    """Its automatic number or its tick, and a space. `counters` holds the last number at each depth."""
    properties = paragraph.find("{*}pPr")
    depth = 0 if properties is None else integer(properties.get("lvl"), 0)
    automatic = paragraph.find("{*}pPr/{*}buAutoNum")
    for ended in [at for at in counters if at >= depth + (automatic is not None)]:
        del counters[ended]
    if automatic is None:
        bullet = paragraph.find("{*}pPr/{*}buChar")
        sign = "" if bullet is None else as_drawn(bullet.get("char", ""), _font(properties, "buFont"))
        return f"{sign} " if sign in TICKS else ""
    counters[depth] = counters.get(depth, integer(automatic.get("startAt"), 1) - 1) + 1
    kind = automatic.get("type", "")
    label = numeral(counters[depth], _NUMBER_STYLES.get(kind[:7], "decimal"))
    return f"{'(' * ('Both' in kind)}{label}{')' if 'Paren' in kind else '.'} "
