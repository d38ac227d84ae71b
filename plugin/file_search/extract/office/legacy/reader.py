"""Reads a .doc or a .ppt with anydoc, and completes it from the file's own paragraphs."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal

import anydoc
from olefile import OleFileIO

from file_search.errors import ExtractionError
from file_search.extract.model.builder import needs_password
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.office.blocks import Block, Paragraph, Picture, Unread, as_hidden
from file_search.extract.office.legacy import word97
from file_search.extract.office.legacy.conversion import Conversion, Originals
from file_search.extract.office.legacy.powerpoint97 import Deck
from file_search.extract.office.legacy.shapes import word_art
from file_search.extract.office.writer import Writer
from file_search.text.wording import say

_DAMAGE = (struct.error, LookupError, OSError, StopIteration, zlib.error)
_UNCHECKED = Unread(say("some of its text, and the formatting of symbols and exponents, as it is damaged"))
_WRAPPED_FILES = ("Package", "CONTENTS")


def read_doc(data: bytes, options: ExtractOptions) -> Document:
    document, out, file = _convert(data, "doc"), Writer(options), OleFileIO(io.BytesIO(data))
    _embed_objects(file, out)
    try:
        originals = Originals(word97.paragraphs(file))
    except _DAMAGE:
        originals = Originals(())
        out.write([_UNCHECKED])
    conversion = Conversion(document, originals)
    out.write(conversion.blocks(document.blocks))
    out.write(conversion.unanchored_notes())
    out.write(map(Paragraph, originals.take_rest()))
    for drawings in filter(file.exists, ("0Table", "1Table", "Data")):
        out.write(dict.fromkeys(word_art(file.openstream(drawings).read())))
    out.write(Picture(asset.data) for asset in conversion.pictures.values())
    return out.finish("doc")


def read_ppt(data: bytes, options: ExtractOptions) -> Document:
    document, out = _convert(data, "ppt"), Writer(options)
    try:
        deck = Deck(OleFileIO(io.BytesIO(data)))
        for number, content in enumerate(deck.objects(options.limits.max_expanded_bytes), 1):
            out.attach(f"object{number}.bin", content)
    except _DAMAGE:
        out.write([_UNCHECKED, *Conversion(document, Originals(())).blocks(document.blocks)])
        return out.finish("ppt")
    for blocks in _slides(document, deck):
        if not out.is_full:
            out.start_page()
            out.write(blocks)
    return out.finish("ppt", total_pages=deck.slide_count or None)


def _convert(data: bytes, format: Literal["doc", "ppt"]) -> anydoc.Document:
    try:
        return anydoc.to_document(data, format)
    except anydoc.EncryptedError as error:
        raise needs_password() from error
    except anydoc.ConvertError as error:
        message = say(
            "It is damaged, too large, or older than Office 97. Save it as .{format}x.", format=format
        )
        raise ExtractionError("unreadable", message) from error


def _embed_objects(file: OleFileIO, out: Writer) -> None:
    """Each object is a folder of streams. In some, one stream is a whole file."""
    folders = {path[1] for path in file.listdir() if path[0] == "ObjectPool" and len(path) > 2}
    for number, folder in enumerate(sorted(folders), 1):
        paths = (f"ObjectPool/{folder}/{name}" for name in _WRAPPED_FILES)
        if path := next(filter(file.exists, paths), None):
            out.attach(f"object{number}.bin", file.openstream(path).read())
        else:
            out.write([Unread(say("embedded objects, such as equations and charts"))])


def _slides(document: anydoc.Document, deck: Deck) -> Iterator[list[Block]]:
    originals = Originals(deck.paragraphs)
    conversion, notes = Conversion(document, originals), Conversion(document, Originals(()))
    slides: list[list[Block]] = [[] for _ in range(max(deck.slide_count, 1))]
    for source in document.blocks:
        # anydoc gives speaker notes as a quotation, after their slide.
        for block in (notes if source.kind == "block_quote" else conversion).blocks([source]):
            if block != Paragraph("*"):
                slides[max(conversion.slide - 1, 0)].append(block)
    pictures = {PurePosixPath(asset.origin_part).stem: asset.data for asset in conversion.pictures.values()}
    for number, blocks in enumerate(slides, 1):
        blocks += map(Paragraph, originals.take_rest(number))
        blocks += deck.blocks[number]
        blocks += (Picture(pictures.get(str(key), b"")) for key in deck.pictures[number])
        yield list(as_hidden(blocks)) if number in deck.hidden_slides else blocks
