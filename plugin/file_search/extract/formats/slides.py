"""PowerPoint files: a slide is a page, with its title first, then its shapes, speaker notes and comments."""

from collections.abc import Iterator

from file_search.extract.builder import Builder, one_line
from file_search.extract.document import Document, Remark
from file_search.extract.formats.drawings import graphic_lines, paragraph_text, paragraphs, shown
from file_search.extract.formats.numerals import numeral
from file_search.extract.formats.package import Element, Package, integer, local_name, relationship_id
from file_search.extract.formats.pages import on_pages
from file_search.extract.options import ExtractOptions

_TITLES = ("title", "ctrTitle")
_NUMBER_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman"}
_NUMBER_STYLES["romanUc"] = "upperRoman"


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Builder(options)
    presentation = package.xml(package.main_part)
    assert presentation is not None
    links = package.relationships(package.main_part)
    slides = presentation.findall("{*}sldIdLst/{*}sldId")
    pictured, missing = [], []
    for number, slide in enumerate(slides, 1):
        if out.is_full:
            break
        out.start_page()
        _, part = links.get(relationship_id(slide), ("", ""))
        if (root := package.xml(part)) is None:
            missing.append(number)
            continue
        _add_slide(root, package, package.relationships(part), out)
        if out.page_starts[-1] == out.next_line and root.find(".//{*}blip") is not None:
            pictured.append(number)
    if pictured:
        message = f"Pictures were not searched{on_pages(pictured, 'slide')}, where there is nothing else."
        out.remarks.append(Remark("needs_ocr", f"{message} To have them read by OCR, export it as PDF."))
    if missing:
        out.remarks.append(Remark("unreadable", f"It is damaged{on_pages(missing, 'slide')}. Save it again."))
    opening = out.headings[0].text if out.headings and out.headings[0].line_number == 1 else None
    return out.build("pptx", title=opening or package.title, total_pages=len(slides))


def _add_slide(root: Element, package: Package, links: dict[str, tuple[str, str]], out: Builder) -> None:
    for shape in sorted(_shapes(root), key=lambda shape: _role(shape) not in _TITLES):
        if _role(shape) in _TITLES:
            out.add(one_line(" ".join(paragraphs(shape))), heading_level=1)
        elif (table := shape.find(".//{*}tbl")) is not None:
            rows = table.iterfind("{*}tr")
            out.add_table([" ".join(paragraphs(cell)) for cell in row.iterfind("{*}tc")] for row in rows)
        elif _role(shape) != "sldNum":
            out.add("\n".join(_numbered(shape)))
            for graphic in shape.iter("{*}chart", "{*}relIds"):
                out.add("\n".join(graphic_lines(graphic, package, links)))
    for kind, target in links.values():
        if kind in ("notesSlide", "comments") and (part := package.xml(target)) is not None:
            notes = [shape for shape in _shapes(part) if _role(shape) in ("body", None)]
            for shape in notes if kind == "notesSlide" else [part]:
                out.add("\n".join([*paragraphs(shape), *(old.text or "" for old in shape.iter("{*}text"))]))


def _shapes(element: Element) -> Iterator[Element]:
    for child in shown(element):
        if local_name(child) in ("sp", "graphicFrame"):
            yield child
        elif local_name(child) in ("cSld", "spTree", "grpSp"):
            yield from _shapes(child)


def _role(shape: Element) -> str | None:
    placeholder = shape.find("./*/{*}nvPr/{*}ph")
    return None if placeholder is None else placeholder.get("type")


def _numbered(shape: Element) -> Iterator[str]:
    """Its paragraphs, with their automatic numbers."""
    counters: dict[int, int] = {}
    for paragraph in shape.iter("{*}p"):
        if not (text := one_line(paragraph_text(paragraph))):
            continue
        properties = paragraph.find("{*}pPr")
        depth = 0 if properties is None else integer(properties.get("lvl"), 0)
        automatic = paragraph.find("{*}pPr/{*}buAutoNum")
        counters = {at: count for at, count in counters.items() if at < depth + (automatic is not None)}
        if automatic is not None:
            counters[depth] = counters.get(depth, integer(automatic.get("startAt"), 1) - 1) + 1
            kind = automatic.get("type", "")
            label = numeral(counters[depth], _NUMBER_STYLES.get(kind[:7], "decimal"))
            text = f"{'(' * ('Both' in kind)}{label}{')' if 'Paren' in kind else '.'} {text}"
        yield text
