"""Jupyter notebooks: JSON whose pictures are left out and whose Markdown cells give headings."""

import re
from dataclasses import replace

from file_search.errors import Remark
from file_search.extract.model.document import Document, Heading
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import not_searched
from file_search.extract.text.escapes import blank, unescape_json, with_readable, without_data_uris
from file_search.text.markers import FILLER

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_PICTURE = re.compile(
    r'("(?:image/(?:png|jpeg|gif|webp|bmp)|application/pdf)"\s*+:)'
    r'([\s\[]*+(?:"[\w+/=\\]*+(?:"(?!\s*+:)|\n\Z)[\s,]*+)*)'
)
_CELL_PART = re.compile(rf'"cell_type"\s*+:\s*+"(\w+)"|"source"\s*+:[\s\[]*+((?:{_STRING}(?!\s*+:)[\s,]*+)*)')
_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
# In base64. An icon takes less, and the plainest plot several times more.
_ORNAMENT_CHARACTERS = 2_000
_COLOUR = re.compile(r"\\u001[bB]\[[0-9;]{0,40}m")


def read(data: bytes, options: ExtractOptions) -> Document:
    text = data.decode()
    readable = _PICTURE.sub(lambda match: match[1] + blank(match[2]), text)
    readable = without_data_uris(unescape_json(_COLOUR.sub(lambda code: blank(code[0]), readable)))
    headings = _headings(text)
    title = headings[0].text if headings and headings[0].level == 1 else None
    document = with_readable(data, readable)
    return replace(document, format="notebook", headings=headings, title=title, remarks=_on_pictures(text))


def _on_pictures(text: str) -> tuple[Remark, ...]:
    """They are mostly plots, whose words are in the code above them, so they are not worth OCR."""
    count = sum(len(picture[2]) > _ORNAMENT_CHARACTERS for picture in _PICTURE.finditer(text))
    return (Remark("skipped", not_searched(count)),) if count else ()


def _headings(text: str) -> tuple[Heading, ...]:
    parts = list(_CELL_PART.finditer(text))
    # A cell has one of each, in either order.
    kinds = [part[1] for part in parts if part[1]]
    sources = [part for part in parts if not part[1]]
    headings = []
    line, position = 1, 0
    for kind, source in zip(kinds, sources, strict=False):
        if kind != "markdown":
            continue
        fenced = False
        for string in re.compile(_STRING).finditer(text, *source.span(2)):
            line += text.count("\n", position, string.start())
            position = string.start()
            for written in re.findall(r"((?:[^\\]++|\\[^n])*+)(?:\\n|$)", string[0][1:-1]):
                fenced ^= written.startswith("```")
                if not fenced and (heading := _HEADING.match(unescape_json(written).replace(FILLER, ""))):
                    headings.append(Heading(line, len(heading[1]), heading[2].strip()))
    return tuple(headings)
