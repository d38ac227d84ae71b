"""HTML as a tree whose nodes know their place in the source, which no parser library tells.

Every pattern consumes what it looks at, so the time is linear, broken markup reads as far as it goes, and
nothing is ever fetched or expanded. End tags may be missing, as HTML allows.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from file_search.extract.html.css import StyleSheet, Tag
from file_search.extract.html.styles import Appearance, restyled
from file_search.extract.text.escapes import unescape_entities
from file_search.text.markers import FILLER

INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong"
    "|sub|sup|time|tt|u|var|wbr"
)
BLOCKS = frozenset(
    """address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td text th tr
    ul""".split()  # noqa: SIM905
)
HEADINGS = {f"h{level}": level for level in range(1, 7)}
ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")

_TOKEN = re.compile(
    r"""<(?:!--(?P<comment>.*?)(?:-->|\Z)
    |!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
    |(?P<closing>/)?(?P<name>[A-Za-z][\w:.-]*+|[!?](?=[A-Za-z\[]))
        (?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+(?P<end>>)?)""",
    re.S | re.X,
)
_RAW_ENDS = {name: re.compile(rf"</{name}|\Z", re.I) for name in ("script", "style")}
_VOID = frozenset(
    ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr")
)
_CELLS = {"td", "th", "caption"}
_TABLE_PARTS = {*_CELLS, "tr", "thead", "tbody", "tfoot"}
# For a start tag: the open elements that it ends, and those past which it does not look.
_ENDS = {
    **{name: ({"p"}, _CELLS) for name in BLOCKS},
    **{name: ({"p", *HEADINGS}, _CELLS) for name in HEADINGS},
    **{name: (_TABLE_PARTS, {"table"}) for name in _TABLE_PARTS},
    **{name: (_CELLS, {"table"}) for name in ("td", "th")},
    **{name: ({"p", "dd", "dt"}, {"dl", *_CELLS}) for name in ("dd", "dt")},
    "tr": ({"tr", *_CELLS}, {"table"}),
    "li": ({"p", "li"}, {"ol", "ul", *_CELLS}),
    "option": ({"option"}, {"select"}),
}
# Deeper elements are attached at this depth, as browsers do at 512, so that walking the tree is safe.
_MAX_DEPTH = 100


@dataclass(slots=True, eq=False)
class Node:
    kind: Literal["element", "text", "cdata", "comment", "raw", "markup"]
    """`raw` is a script's or a style sheet's text. `markup` is an end tag or a declaration."""
    tag: Tag
    appearance: Appearance
    """Both are those of the element that it is, or else stands in."""
    start: int
    end: int
    """For an element, these are of its start tag."""
    children: list["Node"]
    content_end: int = 0


_NO_CHILDREN: list[Node] = []


class Tree:
    def __init__(self, source: str, sheet: StyleSheet) -> None:
        self.source = source
        tag, appearance = Tag("", {}, None), Appearance.at_root(sheet)
        for name in ("html", "body"):  # A browser supplies them, and a sheet may style them all the same.
            if not re.search(f"<{name}", source, re.I):
                appearance = restyled(appearance, tag := Tag(name, {}, tag), sheet)
        self.root = Node("element", tag, appearance, 0, 0, [])
        self.nodes: list[Node] = []
        """All of them, in the order of the source, which they cover."""
        self._elements: list[Node] = []
        self._sheet = sheet
        self._open = [self.root]
        self._is_xml = source.lstrip().startswith("<?xml")
        # Pages repeat their tags, so each is styled once for each place in which it stands.
        self._styled: dict[tuple[Tag, str], tuple[Tag, Appearance]] = {}
        position = 0
        while token := _TOKEN.search(source, position):
            if position < token.start():
                self._add("text", position, token.start())
            position = self._read(token)
        self._add("text", position, len(source))

    def outermost(self, *names: str) -> Iterator[Node]:
        """The elements with these names, but for those that start inside another."""
        reached = 0
        for node in self._elements:
            if node.tag.name in names and node.start >= reached:
                last = node
                while last.children:
                    last = last.children[-1]
                reached = last.end
                yield node

    def text_of(self, node: Node) -> str:
        text = self.source[node.start : node.end]
        if node.kind == "cdata":
            return text.removeprefix("<![CDATA[").removesuffix("]]>")
        return unescape_entities(text).replace(FILLER, "")

    def _add(self, kind: Literal["text", "cdata", "comment", "raw"], start: int, end: int) -> None:
        tag, appearance = self._open[-1].tag, self._open[-1].appearance
        # A browser shows CDATA only in XML, such as a wiki's export with its `ac:` elements.
        if kind == "cdata" and not self._is_xml and ":" not in tag.name:
            appearance = appearance._replace(look=appearance.look._replace(is_hidden=True))
        self._attach(Node(kind, tag, appearance, start, end, _NO_CHILDREN))

    def _attach(self, node: Node) -> None:
        self.nodes.append(node)
        self._open[-1 if len(self._open) <= _MAX_DEPTH else _MAX_DEPTH].children.append(node)

    def _read(self, token: re.Match[str]) -> int:
        """Returns where to read on."""
        start, end = token.span()
        name = (token["name"] or "").lower()
        if not token["end"]:
            self._add("text" if name else "comment" if token["cdata"] is None else "cdata", start, end)
        elif token["closing"] or name in "!?":
            self.nodes.append(
                Node("markup", self.root.tag, self._open[-1].appearance, start, end, _NO_CHILDREN)
            )
            if name == self._open[-1].tag.name and name not in ("body", "html"):
                self._open.pop().content_end = start
            elif name not in ("body", "html"):
                self._close(name, start)
        else:
            return self._start(name, token[0], start, end)
        return end

    def _start(self, name: str, written: str, start: int, end: int) -> int:
        if name in _ENDS:
            self._close_implied(*_ENDS[name])
        parent = self._open[-1]
        if not (styled := self._styled.get((parent.tag, written))):
            tag = Tag(name, attributes_of(written), parent.tag)
            styled = self._styled[parent.tag, written] = tag, restyled(parent.appearance, tag, self._sheet)
        self._attach(node := Node("element", *styled, start, end, []))
        self._elements.append(node)
        # Outside XML a browser ignores the slash of `<div hidden/>`, and hides what follows.
        opens = not self._is_xml and node.appearance.look.is_hidden and name not in _RAW_ENDS
        if name in _VOID or (written.endswith("/>") and not opens):
            return end
        self._open.append(node)
        if name in _RAW_ENDS and (raw_end := _RAW_ENDS[name].search(self.source, end)):
            self._add("raw", end, raw_end.start())
            return raw_end.start()
        return end

    def _close(self, name: str, position: int) -> None:
        barriers = () if name == "table" else ("table",) if name in _TABLE_PARTS else _CELLS
        for depth in self._depths():
            node = self._open[depth]
            if node.tag.name == name or (name in HEADINGS and node.tag.name in HEADINGS):
                node.content_end = position
                del self._open[depth:]
                return
            if node.tag.name in barriers:
                return

    def _close_implied(self, ended: set[str], barriers: set[str]) -> None:
        for depth in self._depths():
            if (name := self._open[depth].tag.name) in ended:
                del self._open[depth:]
            elif name in barriers:
                return

    def _depths(self) -> range:
        return range(len(self._open) - 1, max(len(self._open) - _MAX_DEPTH, 0), -1)


def attributes_of(start_tag: str) -> dict[str, str]:
    """Of two with one name, the first counts."""
    found = ATTRIBUTE.findall(start_tag, 1, len(start_tag) - 1)[:0:-1]
    return {name.lower(): html.unescape("".join(values)) for name, *values in found}
