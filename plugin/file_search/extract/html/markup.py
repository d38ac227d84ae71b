"""HTML and XML as a person reads them, at their source lines.

They are scanned, not parsed: every pattern here consumes what it looks at, so the time is linear, broken
markup reads as far as it goes, and no entity is ever fetched or expanded.
"""

import html
import re
from dataclasses import replace
from html.entities import html5

from file_search.extract.html.looks import Looks
from file_search.extract.html.pictures import with_pictures
from file_search.extract.html.tables import Grid, Tables, marked
from file_search.extract.model.document import Document, Heading
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.spans import STRUCK, raised
from file_search.extract.text.escapes import blank, padded, unescape_json, with_readable, without_data_uris
from file_search.text.markers import ASIDE, FILLER

_ENTITY = r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};)"
_ENTITIES = re.compile(_ENTITY)
_XML_TOKEN = re.compile(rf"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|{_ENTITY}", re.S)
_HTML_TOKEN = re.compile(
    rf"""<!--(?P<comment>.*?)(?:-->|\Z)
    |(?i:<sup>(?P<raised>[^<\n]{{1,40}}+)</sup>)
    |<(?P<closing>/)?(?P<name>[A-Za-z][\w:.-]*+|!(?i:doctype)|\?xml)
        (?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)(?P<end>>)?
    |{_ENTITY.replace("#", "[#]")}""",
    re.S | re.X,
)
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_RAW_ENDS = {name: re.compile(rf"</{name}|\Z", re.I) for name in ("script", "style")}
_INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|"
    "strong|sub|sup|time|tt|u|var|wbr"
)
_PRESENTATION = re.compile(
    "class|style|width|height|v?align|(?:bg)?color|border|cell(?:padd|spac)ing|(?:col|row)span|face|sizes?|"
    "srcset|rel|target|type|role|lang|dir|charset|integrity|crossorigin|loading|decoding|tabindex|xmlns.*|"
    "d|points|viewbox|transform|fill.*|stroke.*|aria-hidden",
    re.I,
)
_LEVELS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_MAX_HEADING_CHARACTERS = 300
_MAX_INHERITED_CHARACTERS = 1_000


def read_xml(data: bytes, options: ExtractOptions) -> Document:
    """Element and attribute names say what the values mean, so they stay."""

    def unescape(token: re.Match[str]) -> str:
        if token[1] is None:
            return _entity(token)
        return (FILLER * len("<![CDATA[") + _unescape(token[1])).ljust(len(token[0]), FILLER)

    return with_readable(data, without_data_uris(_XML_TOKEN.sub(unescape, data.decode())))


def read_html(data: bytes, options: ExtractOptions, *, struck: str = " ") -> Document:
    """`struck` stands on both sides of what is struck out, for a caller that will not quote the source."""
    page = _Page(without_data_uris(data.decode()), struck)
    headings = tuple(heading for heading in page.headings if heading.level)
    title = next((heading.text for heading in page.headings if heading.level <= 1), None)
    tables, records = marked(page.grids)
    document = replace(
        with_readable(data, page.readable()),
        format="html",
        headings=headings,
        title=title,
        tables=tables,
        records=records,
    )
    return with_pictures(document, page.images, options)


def html_grids(data: bytes) -> list[Grid]:
    """A page's tables, with their cells."""
    return _Page(without_data_uris(data.decode()), STRUCK).grids


def _entity(match: re.Match[str]) -> str:
    source = match[0]
    return padded(html.unescape(source) if source[1] == "#" else html5.get(source[1:], source), source)


def _unescape(text: str) -> str:
    return _ENTITIES.sub(_entity, text) if "&" in text else text


def _tick(name: str, attributes: dict[str, str]) -> str:
    """The box that a form shows for this tag, if any."""
    if name == "input" and attributes.get("type", "").lower().rstrip("/") in ("checkbox", "radio"):
        return "☒" if "checked" in attributes else "☐"
    return "☒" if name == "option" and "selected" in attributes else ""


class _Page:
    def __init__(self, source: str, struck: str) -> None:
        self._struck = struck
        self.headings: list[Heading] = []
        self.images: list[dict[str, str]] = []
        self._tables = Tables()
        self._looks = Looks()
        self._pieces: list[str] = []
        self._asides: dict[int, list[str]] = {}
        self._open_heading: tuple[int, int, int] | None = None
        self._line = 1
        position = 0
        while token := _HTML_TOKEN.search(source, position):
            self._show_text(source[position : token.start()])
            position = token.end()
            if token["end"]:
                name = token["name"].lower()
                self._tag(token, name)
                if name in _RAW_ENDS and not token["closing"] and not token[0].endswith("/>"):
                    end = _RAW_ENDS[name].search(source, position)
                    assert end
                    content, position = source[position : end.start()], end.start()
                    self._write(unescape_json(content) if name == "script" else blank(content))
            elif token["comment"] is not None:
                self._comment(token)
            elif token["raised"]:
                self._show(padded(raised(html.unescape(token["raised"])), token[0]))
            else:
                self._show_text(_unescape(token[0]))
        self._show(source[position:])
        self.grids = self._tables.finish()
        for row in (row for grid in self.grids for row in grid.rows if row.inherited):
            inherited = " ".join(row.inherited.values())[:_MAX_INHERITED_CHARACTERS]
            self._asides.setdefault(row.last_line, []).append(inherited)

    def readable(self) -> str:
        lines = "".join(self._pieces).split("\n")
        for number, values in self._asides.items():
            lines[number - 1] += f" {ASIDE} " + " ".join(dict.fromkeys(values))
        return "\n".join(lines)

    def _show_text(self, text: str) -> None:
        shown = self._looks.shown(text)
        # Characters keep their columns, so a sign that is added takes that of the tag before it.
        added = len(shown) - len(text)
        if added and "\n" not in text and self._pieces[-1].endswith(FILLER * added):
            self._pieces[-1] = self._pieces[-1][:-added]
        elif added:
            shown = text
        self._show(shown)

    def _show(self, text: str) -> None:
        self._tables.text(text, self._line)
        self._write(text)

    def _write(self, piece: str) -> None:
        self._pieces.append(piece)
        self._line += piece.count("\n")

    def _set_aside(self, value: str, lines_down: int = 0) -> None:
        for number, part in enumerate(value.split("\n"), self._line + lines_down):
            if part := _unescape(part).replace(FILLER, "").strip():
                self._asides.setdefault(number, []).append(part)

    def _comment(self, token: re.Match[str]) -> None:
        if "\n" in token[0]:
            self._write(("    " + _unescape(token["comment"])).ljust(len(token[0])))
        else:
            self._set_aside(token["comment"])
            self._write(blank(token[0]))

    def _tag(self, token: re.Match[str], name: str) -> None:
        source = token[0]
        if name in _LEVELS:
            self._close_heading()
        attributes = self._attributes(source) if token["attributes"] and name[0].isalpha() else {}
        self._tables.tag(name, attributes, closing=bool(token["closing"]))
        if name == "img":
            self.images.append(attributes)
        if _INLINE.fullmatch(name):
            shown = self._struck * self._looks.tag(name, attributes, closing=bool(token["closing"]))
        else:
            shown = _tick(name, attributes) or " "
            if name != "br":
                self._looks.end_block()
        self._show(shown)
        self._write(blank(source[len(shown) :]))
        if name in _LEVELS and not token["closing"]:
            self._open_heading = (len(self._pieces), self._line, _LEVELS[name])

    def _attributes(self, source: str) -> dict[str, str]:
        """A tag's attributes. The values that may mean something to a reader are set aside."""
        attributes = {}
        seen, lines_down = 0, 0
        for attribute in _ATTRIBUTE.finditer(source, 1, len(source) - 1):
            group = attribute.lastindex or 1
            attributes[attribute[1].lower().rstrip("/")] = attribute[group]
            if group > 1 and not _PRESENTATION.fullmatch(attribute[1]):
                lines_down += source.count("\n", seen, attribute.start(group))
                seen = attribute.start(group)
                self._set_aside(attribute[group], lines_down)
        return attributes

    def _close_heading(self) -> None:
        if self._open_heading:
            first_piece, line, level = self._open_heading
            written = "".join(self._pieces[first_piece:]).replace(FILLER, "").replace("\u200b", "")
            if text := " ".join(written.split()).rstrip("¶#").rstrip():
                line += written.count("\n", 0, len(written) - len(written.lstrip()))
                self.headings.append(Heading(line, level, text[:_MAX_HEADING_CHARACTERS]))
        self._open_heading = None
