"""PowerPoint files: a slide is a page, with its title first, then its shapes, speaker notes and comments."""

import sys
import zlib
from collections.abc import Iterator
from itertools import chain
from zipfile import BadZipFile

from file_search.errors import Remark
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import on_pages
from file_search.extract.office.blocks import Block, Note, Paragraph, Picture, as_hidden, flatten
from file_search.extract.office.drawings import is_hidden_shape, shape_blocks
from file_search.extract.office.package import (
    Element,
    Package,
    attribute,
    integer,
    local_name,
    relationship_id,
)
from file_search.extract.office.parts import Part, embed_objects, shown
from file_search.extract.office.slide_colours import Backdrop, Box, Ground, box_of, is_covered, overlap
from file_search.extract.office.writer import Writer
from file_search.text.wording import say

_TITLES = ("title", "ctrTitle")


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Writer(options)
    embed_objects(package, out)
    main = Part(package, package.main_part)
    presentation = main.root
    assert presentation is not None
    slides = presentation.findall("{*}sldIdLst/{*}sldId")
    size = presentation.find("{*}sldSz")
    width, height = (integer(attribute(size, side), sys.maxsize) for side in ("cx", "cy"))
    page = (0, 0, width, height)
    missing: list[int] = []
    templates: set[str] = set()
    for number, slide in enumerate(slides, 1):
        if out.is_full:
            break
        out.start_page()
        part = Part(package, main.links.get(relationship_id(slide), ("", ""))[1])
        try:
            root = part.root
        except (SyntaxError, BadZipFile, zlib.error):
            root = None
        if root is None:
            missing.append(number)
            continue
        if root.get("show") in ("0", "false"):
            out.write(as_hidden(chain(_slide(root, part, page), _notes(part))))
        else:
            out.write(chain(_slide(root, part, page), _template_text(root, part, templates), _notes(part)))
    if missing:
        out.remarks.append(
            Remark(
                "unreadable", say("It is damaged{pages}. Save it again.", pages=on_pages(missing, "slide"))
            )
        )
    opening = out.headings[0].text if out.headings and out.headings[0].line_number == 1 else None
    return out.finish("pptx", title=opening or package.title, total_pages=len(slides))


def _slide(root: Element, part: Part, page: Box) -> list[Block]:
    blocks: list[Block] = []
    backdrop = Backdrop(root, part) if root.find(".//{*}txBody//{*}solidFill") is not None else None
    for shape in sorted(_shapes(root), key=lambda shape: _role(shape) not in _TITLES):
        own = [*shape_blocks(shape, part, backdrop.under(shape) if backdrop else Ground())]
        if _role(shape) in _TITLES:
            beside: list[Block] = []
            own = [Paragraph(flatten(own, beside), heading_level=1), *beside]
        holders = (shape, *shape.iterancestors("{*}grpSp"))
        is_hidden = any(is_hidden_shape(one) or not overlap(box_of(one) or page, page) for one in holders)
        is_hidden |= bool(own) and is_covered(shape)
        if _role(shape) != "sldNum":
            blocks += as_hidden(own) if is_hidden else own
    # A background is decoration, unless the slide was exported as one picture.
    background = root.find("{*}cSld/{*}bg")
    return blocks if blocks or background is None else list(shape_blocks(background, part))


def _template_text(root: Element, part: Part, seen: set[str]) -> Iterator[Block]:
    """What a slide shows of its layout and master, such as "Confidential", on the first slide that does."""
    for template in part.related("slideLayout" if local_name(root) == "sld" else "slideMaster"):
        if template.name in seen or root.get("showMasterSp") in ("0", "false"):
            continue
        seen.add(template.name)
        template_root = template.root
        for shape in _shapes(template_root):
            if _role(shape) is None:
                yield from (
                    block for block in shape_blocks(shape, template) if not isinstance(block, Picture)
                )
        yield from _template_text(template_root, template, seen)


def _notes(slide: Part) -> Iterator[Block]:
    for part in slide.related("notesSlide"):
        for shape in _shapes(part.root):
            if _role(shape) in ("body", "obj", None):
                yield from shape_blocks(shape, part)
    for part in slide.related("comments"):
        root = part.root
        yield from shape_blocks(root, part)
        yield from (Note(old.text or "") for old in root.iter("{*}text"))


def _shapes(element: Element) -> Iterator[Element]:
    """Everything that is drawn, of whatever kind, with groups undone."""
    for child in shown(element):
        if local_name(child) in ("cSld", "spTree", "grpSp"):
            yield from _shapes(child)
        elif local_name(element) in ("spTree", "grpSp") or local_name(child) == "controls":
            yield child


def _role(shape: Element) -> str | None:
    placeholder = shape.find("./*/{*}nvPr/{*}ph")
    return None if placeholder is None else placeholder.get("type", "obj")
