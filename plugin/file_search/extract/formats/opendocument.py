"""OpenDocument text and slides, laid out as Word and PowerPoint files are."""

from collections.abc import Iterator
from typing import NamedTuple

from file_search.extract.builder import Builder, one_line
from file_search.extract.document import Document
from file_search.extract.formats.numerals import numeral
from file_search.extract.formats.package import Element, Package, attribute, integer, local_name
from file_search.extract.options import ExtractOptions

_UNSEEN = {"tracked-changes", "desc", "binary-data", "forms", "page-number", "date-string", "ruby-text"}
_ANCHORED = {"note", "annotation", "frame", "custom-shape"}
_SPACES = {"s": " ", "tab": "\t", "line-break": " "}
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}


def read(data: bytes, options: ExtractOptions) -> Document:
    package, out = Package(data, options), Builder(options)
    content, styles = package.xml("content.xml"), package.xml("styles.xml")
    assert content is not None
    roots = [root for root in (styles, content) if root is not None]
    reader = _Reader(roots, options)
    slides = content.findall("{*}body/{*}presentation/{*}page")
    for slide in slides:
        out.start_page()
        reader.add(slide, out)
    if slides:
        return out.build("odp", title=package.title, total_pages=len(slides))
    for path in ("header", "body", "footer"):
        holder = content if path == "body" else roots[0].find("{*}master-styles")
        parts = (
            () if holder is None else holder.iter(*(f"{{*}}{path}{end}" for end in ("", "-first", "-left")))
        )
        for part in parts:
            reader.add(part, out)
    return out.build("odt", title=package.title)


class _List(NamedTuple):
    style: str | None
    counters: list[int]
    depth: int


class _Reader:
    def __init__(self, roots: list[Element], options: ExtractOptions) -> None:
        self._options = options
        self._list_styles = {
            "Outline" if local_name(style) == "outline-style" else attribute(style, "name"): style
            for root in roots
            for style in root.iter("{*}list-style", "{*}outline-style")
        }
        self._counters: dict[str | None, list[int]] = {"Outline": []}
        self._label = ""

    def add(self, container: Element, out: Builder, within: _List | None = None) -> None:
        for child in container:
            name = local_name(child)
            if out.is_full or name in _UNSEEN:
                continue
            if name in ("p", "h"):
                self._add_paragraph(child, out, in_list=within is not None)
            elif name == "list":
                self.add(child, out, self._open_list(child, within))
            elif name == "table":
                rows = (
                    row for row in child.iter("{*}table-row") if next(row.iterancestors(child.tag)) is child
                )
                out.add_table([" ".join(self._lines_of(cell)) for cell in row] for row in rows)
            elif attribute(child, "class") == "title":
                out.add(" ".join(self._lines_of(child)), heading_level=1)
            else:
                if within and name == "list-item" and len(child) and local_name(child[0]) != "list":
                    self._label = self._next_label(within, attribute(child, "start-value"))
                self.add(child, out, within)

    def _open_list(self, element: Element, within: _List | None) -> _List:
        """A list counts on from the one that holds it, one that it names, or the last of its style."""
        style = attribute(element, "style-name")
        if within:
            return _List(style or within.style, within.counters, within.depth + 1)
        earlier = style if attribute(element, "continue-numbering") == "true" else None
        counters = self._counters.get(attribute(element, "continue-list") or earlier or "", [])
        self._counters[style] = self._counters[attribute(element, "id")] = counters
        return _List(style, counters, 1)

    def _lines_of(self, container: Element) -> list[str]:
        self.add(container, out := Builder(self._options))
        return out.lines

    def _add_paragraph(self, paragraph: Element, out: Builder, *, in_list: bool) -> None:
        level = (
            max(integer(attribute(paragraph, "outline-level"), 1), 1)
            if local_name(paragraph) == "h"
            else None
        )
        label, self._label = self._label, ""
        if level and not in_list and attribute(paragraph, "is-list-header") != "true":
            label = self._next_label(_List("Outline", self._counters["Outline"], level), None)
        anchored: list[str] = []
        if text := one_line("".join(self._inline(paragraph, anchored))):
            out.add(f"{label} {text}", level)
        out.extend(anchored)

    def _inline(self, element: Element, anchored: list[str]) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            name = local_name(child)
            if name in _ANCHORED:
                anchored += self._lines_of(child)
            elif name in _SPACES:
                yield _SPACES[name]
            elif name not in _UNSEEN:
                yield from self._inline(child, anchored)
            yield child.tail or ""

    def _next_label(self, within: _List, start: str | None) -> str:
        style, counters, depth = within
        levels = list(self._list_styles.get(style, ()))
        if not 0 < depth <= len(levels):
            return ""
        level = levels[depth - 1]
        if (format := attribute(level, "num-format")) is None:
            return "•"
        del counters[depth:]
        if len(counters) == depth:
            counters[-1] += 1
        counters += [integer(attribute(other, "start-value"), 1) for other in levels[len(counters) : depth]]
        counters[-1] = integer(start, counters[-1])
        numbers = [
            numeral(count, _NUMBER_STYLES.get(attribute(other, "num-format") or "", "decimal"))
            for count, other in zip(counters, levels, strict=False)
        ][-integer(attribute(level, "display-levels"), 1) :]
        number = ".".join(filter(None, numbers)) if format else ""
        return f"{attribute(level, 'num-prefix') or ''}{number}{attribute(level, 'num-suffix') or ''}"
