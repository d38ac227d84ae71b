"""The pictures of an HTML page. Those that it holds are read, and those that it links are owned up to."""

import base64
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from file_search.errors import Remark
from file_search.extract.model.builder import Builder
from file_search.extract.model.document import Document, encode_lines
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import Pictures, is_ornament

_POINTS_A_PIXEL = 0.75
_ORNAMENT = re.compile(r"logo|icon|badge|spacer|pixel|avatar|button|bullet|arrow|emoji|\.gif|\.svg", re.I)
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp|bmp|tiff);base64,([A-Za-z0-9+/=\n]++)[\"')]")


def with_pictures(
    document: Document, images: Sequence[Mapping[str, str]], options: ExtractOptions
) -> Document:
    """`images` are the attributes of its `img` tags. The text of pictures follows the page's last line."""
    if linked := {image["src"] for image in images if _is_linked_figure(image)}:
        subject = "A picture is" if len(linked) == 1 else f"{len(linked):,} pictures are"
        remark = Remark("needs_ocr", f"{subject} only linked from it, and so not searched.")
        document = replace(document, remarks=(*document.remarks, remark))
    if not any(image.get("src", "").startswith("data:") for image in images):
        return document
    out = Builder(options)
    pictures = Pictures(out, options)
    for encoded in _EMBEDDED.findall(document.text.decode()):
        with suppress(ValueError):
            pictures.add(base64.b64decode(encoded + "=="))
    found, added = pictures.finish(Document()), encode_lines(out.lines)
    count = document.text.count(b"\n")  # `line_count` would have the worker import NumPy.
    return replace(
        document,
        text=document.text + added,
        readable=document.readable and document.readable + added,
        ocr_lines=tuple((first + count, last + count) for first, last in found.ocr_lines),
        remarks=document.remarks + found.remarks,
        transient=found.transient,
    )


def _is_linked_figure(image: Mapping[str, str]) -> bool:
    source = image.get("src", "")
    if not source or source.startswith("data:") or _ORNAMENT.search(source + image.get("class", "")):
        return False
    sides = [image.get(side, "").removesuffix("px") for side in ("width", "height")]
    known = [int(side[:6]) * _POINTS_A_PIXEL for side in sides if side.isdecimal()]
    return not known or not is_ornament(known[0], known[-1])
