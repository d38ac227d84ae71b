"""Text in DrawingML, which Word, PowerPoint and Excel share: shapes, charts and SmartArt."""

from collections.abc import Iterator

from file_search.extract.builder import join_cells
from file_search.extract.formats.package import Element, Package, integer, local_name, relationship_id


def shown(element: Element) -> Iterator[Element]:
    """The children of `element`. Of content stored twice, for new programs and old, only the first copy."""
    for child in element:
        if local_name(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from shown(child[0])


def paragraph_text(paragraph: Element) -> str:
    return "".join(
        " " if local_name(part) == "br" else part.text or "" for part in paragraph.iter("{*}t", "{*}br")
    )


def paragraphs(element: Element) -> list[str]:
    return [text for text in map(paragraph_text, element.iter("{*}p")) if text.strip()]


def graphic_lines(graphic: Element, package: Package, links: dict[str, tuple[str, str]]) -> list[str]:
    """The lines of the chart or SmartArt that `graphic` stands for, which another part holds."""
    _, target = links.get(relationship_id(graphic) or relationship_id(graphic, "dm"), ("", ""))
    root = package.xml(target)
    return [] if root is None else chart_lines(root)


def chart_lines(root: Element) -> list[str]:
    """Its titles and labels, then its categories and each series as rows."""
    rows: dict[str, None] = {}
    for series in root.iter("{*}ser"):
        name = " ".join(_points(series.find("{*}tx")))
        rows[join_cells(_points(series.find("{*}cat")))] = None
        values = _points(series.find("{*}val")) or _points(series.find("{*}yVal"))
        rows[join_cells([name, *values] if name else values)] = None
    return [*paragraphs(root), *filter(None, rows)]


def _points(reference: Element | None) -> list[str]:
    if reference is None:
        return []
    values = sorted(reference.iter("{*}v"), key=lambda value: integer(value.getparent().get("idx"), 0))
    return [_tidy(value.text or "") for value in values]


def _tidy(value: str) -> str:
    """4.4000000000000004 as 4.4."""
    try:
        return f"{float(value):.15g}" if "." in value and len(value) > 15 else value
    except ValueError:
        return value
