"""Markdown as it is rendered: escapes decoded, tables under their headers, and comments hidden."""

import re
from dataclasses import replace

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.model.tables import tables_of
from file_search.extract.text import plain
from file_search.extract.text.escapes import blank, padded, unescape_entities
from file_search.extract.text.hiding import with_hidden
from file_search.extract.text.markdown_tables import markdown_grids

_CODE = r"(?s:```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z))|`[^`\n]{1,400}`"
_ESCAPE = re.compile(rf"(?P<code>{_CODE})|\\(?P<escaped>[-_*#<>\[\]().!+$~|&%])|&#?\w{{1,32}};")
_MAY_HAVE_ESCAPES = (re.compile(rb"\\[!-/<>\[\]_|~]"), re.compile(rb"&#?\w{1,32};"))
_MAY_HIDE = (
    re.compile(rb"<(?:!--|script|\w++ [^<>]{0,500}(?:hidden|style|color|class))"),
    re.compile(rb"\]: *+(?:#|<>) "),
)
_TAGS = "div|span|p|font|[abiu]|section|small|style|script|t[dhr]|table|h[1-6]|[ou]l|li|em|strong|details|pre"
_NOT_HTML = re.compile(
    rf"""{_CODE}
    |\n\n(?:(?:\ {{4}}|\t).*+\n)++  # indented code
    |\\<
    |<(?!!--|>|/?(?:{_TAGS})[\s>])  # <the hidden file>""",
    re.VERBOSE,
)
# A link that leads nowhere and that nothing uses, such as `[//]: # (a note)`.
_NOTE = re.compile(r"^\[[^\[\]\n]{1,40}\]: *+(?:#|<>) .*", re.M)


def read(data: bytes, options: ExtractOptions) -> Document:
    document = Document(text=data)
    if not is_quick(data):
        source = data.decode()
        readable = plain.undecorated(_ESCAPE.sub(_unescape, source))
        may_hide = any(sign.search(data) for sign in _MAY_HIDE)
        document = with_hidden(data, readable.split("\n"), _hidden(source) if may_hide else ())
    return replace(plain.with_whole_words(document), tables=tables_of(markdown_grids(data)))


def is_quick(data: bytes) -> bool:
    return plain.is_quick(data) and not any(sign.search(data) for sign in (*_MAY_HAVE_ESCAPES, *_MAY_HIDE))


def _unescape(match: re.Match[str]) -> str:
    """Escapes and entities mean nothing inside code."""
    return (
        match[0]
        if match["code"]
        else padded(match["escaped"], match[0])
        if match["escaped"]
        else unescape_entities(match[0])
    )


def _hidden(source: str) -> list[tuple[int, int]]:
    from file_search.extract.html.css import StyleSheet
    from file_search.extract.html.tree import Tree

    html = _NOT_HTML.sub(lambda code: blank(code[0]), source)
    spans: list[tuple[int, int]] = []
    for node in Tree(html, StyleSheet(html, lambda _: b"")).nodes:
        is_comment = node.kind == "comment" and html.endswith("-->", 0, node.end)
        if is_comment or node.kind == "raw" or (node.appearance.look.is_hidden and node.kind != "comment"):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == node.start else node.start, node.end))
        elif node.kind == "text":
            spans += (note.span() for note in _NOTE.finditer(html, node.start, node.end))
    return spans
