"""What stands on each slide of a .ppt. The layouts are those of [MS-PPT]."""

import struct
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice, repeat
from typing import NamedTuple

from olefile import OleFileIO

from file_search.extract.model.hidden import WHITE, Colour
from file_search.extract.office.blocks import Block, Paragraph, note
from file_search.extract.office.legacy.conversion import Original
from file_search.extract.office.legacy.shapes import PICTURE_SETTING, is_painted, word_art
from file_search.extract.office.spans import PLAIN, Look, Spans, position_of
from file_search.extract.office.tables import BlockCell, table_blocks

_DOCUMENT, _SLIDE_LIST, _SLIDE_ENTRY, _DIRECTORY, _FONT, _OBJECT = 1000, 4080, 1011, 6002, 4023, 4113
_GROUP, _SHAPE_SETTINGS, _TEXT_BOX, _PLACE, _MORE_SETTINGS = 0xF003, 0xF00B, 0xF00D, 0xF00F, 0xF122
_STYLES, _SHOW_SETTINGS, _HIDDEN_BIT = 4001, 1017, 0x4
_EXTENSIONS, _COMMENT, _STRING = 5003, 12000, 4026
_MASTER, _PLACEHOLDER, _MARGINS, _SHAPE = 1016, 3011, 4057, 0xF004
_SLIDE, _SCHEME, _DRAWING, _TABLE_SETTING = 1006, 2032, 1036, 0x039F
_ENCODINGS = {4000: "utf-16-le", 4008: "latin-1"}
# A run of text lists its settings in a mask. Here are the bits and the size of each, in their order.
_BEFORE_TABS = {0xF: 2, 1 << 5: 4} | {1 << bit: 2 for bit in (4, 6, 7, 8, 10, 11, 12, 13, 14, 15)}
_TABS, _AFTER_TABS = 1 << 20, {1 << 16: 2, 7 << 17: 2, 1 << 21: 2}
_FONT_BIT, _SIZE_BIT, _COLOUR_BIT, _RISE_BIT = 1 << 16, 1 << 17, 1 << 18, 1 << 19
_CHARACTER_SETTINGS = {0xFFFF: 2, _FONT_BIT: 2, 1 << 21: 2, 1 << 22: 2, 1 << 23: 2, _SIZE_BIT: 2}
_CHARACTER_SETTINGS |= {_COLOUR_BIT: 4, _RISE_BIT: 2}
_IS_NOT_IN_SCHEME = 0xFE


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview


class Deck:
    def __init__(self, file: OleFileIO) -> None:
        stream = memoryview(file.openstream("PowerPoint Document").read())
        # Each save appends records, and a directory of those that now count.
        self._current = {
            key: record
            for key, place in dict(_directory(stream)).items()
            for record in islice(_records(stream[place:]), 1)
        }
        document = next(record.body for record in self._current.values() if record.kind == _DOCUMENT)
        self._fonts = {
            font.instance: str(font.body[:64], "utf-16-le", "replace").partition("\0")[0]
            for font in _atoms(document)
            if font.kind == _FONT
        }
        self.paragraphs: list[Original] = []
        self.pictures: dict[int, list[int]] = defaultdict(list)
        """For each slide, the numbers of its pictures."""
        self.blocks: dict[int, list[Block]] = defaultdict(list)
        """For each slide, its tables, its comments and its WordArt."""
        self.hidden_slides: set[int] = set()
        slides = list(self._slides(document))
        self.slide_count = len(slides)
        shown = {id(record) for _, record in slides}  # A title master is stored as a slide is.
        masters = [
            one for one in self._current.values() if one.kind in (_MASTER, _SLIDE) and id(one) not in shown
        ]
        are_masters_bare = all(_is_bare(one, _scheme(one)) for one in masters)
        stay_bare_in = cache(lambda scheme: all(_is_bare(one, scheme) for one in masters))
        self._scheme: tuple[Colour, ...] = ()
        self._ground: Colour | None = None
        """The colours of the slide that is being read, and the one behind its text, if that is known."""
        for number, (listed, record) in enumerate(slides, 1):
            self._scheme = scheme = _scheme(record)
            is_bare = are_masters_bare and (not scheme or stay_bare_in(scheme)) and _is_bare(record, scheme)
            self._ground = WHITE if is_bare else None
            self._add_text(number, listed)
            self._add_shapes(number, record.body)
            self.blocks[number] += word_art(record.body)
        self._ground = None
        self.blocks[1] += dict.fromkeys(self._on_every_slide(document))

    def objects(self, max_bytes: int) -> Iterator[bytes]:
        """The embedded files. Past `max_bytes` in all, they come cut, and so are reported as damaged."""
        for record in self._current.values():
            if record.kind == _OBJECT:
                is_packed = record.instance == 1
                unpack = zlib.decompressobj().decompress
                data = unpack(record.body[4:], max(max_bytes, 1)) if is_packed else bytes(record.body)
                max_bytes -= len(data)
                yield data

    def _slides(self, document: memoryview) -> Iterator[tuple[list[_Record], _Record]]:
        """A slide's text is partly in the document's list of slides, and partly in its own record."""
        slides: list[tuple[int, list[_Record]]] = []
        for listing in _records(document):
            for atom in _atoms(listing.body) if (listing.kind, listing.instance) == (_SLIDE_LIST, 0) else ():
                if atom.kind == _SLIDE_ENTRY:
                    slides.append((struct.unpack_from("<I", atom.body)[0], []))
                elif slides:
                    slides[-1][1].append(atom)
        for key, atoms in slides:
            yield atoms, self._current[key]

    def _on_every_slide(self, document: memoryview) -> Iterator[Paragraph]:
        """The footer, and the masters' own text, without the prompts of their placeholders."""
        for margins in _records(document):
            for atom in _records(margins.body) if margins.kind == _MARGINS else ():
                if atom.kind == _STRING:
                    yield Paragraph(str(atom.body, "utf-16-le", "replace"))
        for master in self._current.values():
            for shape in _shapes(master.body) if master.kind == _MASTER else ():
                if all(atom.kind != _PLACEHOLDER for atom in shape):
                    yield from (Paragraph(text) for _, text in self._texts(shape))

    def _add_shapes(self, number: int, container: memoryview) -> None:
        for record in _records(container):
            if record.kind == _SHAPE_SETTINGS:
                self.pictures[number] += [value for key, value in _settings(record) if key == PICTURE_SETTING]
            elif record.kind == _SHOW_SETTINGS and record.body[10] & _HIDDEN_BIT:
                self.hidden_slides.add(number)
            elif record.kind == _TEXT_BOX:
                self._add_text(number, list(_records(record.body)))
            elif record.kind == _GROUP and _is_table(record):
                self._add_table(number, record)
            elif record.kind == _COMMENT:
                strings = {at.instance: at.body for at in _records(record.body) if at.kind == _STRING}
                author, text = (str(strings.get(key, b""), "utf-16-le", "replace") for key in (0, 1))
                self.blocks[number] += note(author, [Paragraph(text)])
            elif record.is_container or record.kind == _EXTENSIONS:
                self._add_shapes(number, record.body)

    def _add_text(self, number: int, atoms: list[_Record]) -> None:
        self.paragraphs += [Original(text, (plain,), number) for plain, text in self._texts(atoms)]

    def _add_table(self, number: int, group: _Record) -> None:
        """A table is a group of boxes, which anydoc gives one by one. Their places tell rows and columns."""
        boxes = {}
        for shape in _records(group.body):
            atoms = list(_atoms(shape.body))
            texts = list(self._texts(atoms))
            for left, top, right, bottom in (
                struct.unpack("<4i", at.body) for at in atoms if at.kind == _PLACE
            ):
                if left < right and top < bottom:  # The others are borders.
                    boxes[top, left] = (bottom, right, [Paragraph(text) for _, text in texts])
                    self.paragraphs += [Original("", (plain,), number) for plain, _ in texts]
        tops, lefts = (sorted({corner[axis] for corner in boxes}) for axis in (0, 1))
        rows: dict[int, list[BlockCell]] = {top: [] for top in tops}
        for (top, left), (bottom, right, blocks) in sorted(boxes.items()):
            rows[top].append(BlockCell(blocks, _spanned(lefts, left, right), _spanned(tops, top, bottom)))
        self.blocks[number] += table_blocks(list(rows.values()))

    def _texts(self, atoms: list[_Record]) -> Iterator[tuple[str, str]]:
        """Each paragraph as it is stored, and as it looks."""
        for atom, following in zip(atoms, [*atoms[1:], None], strict=False):
            if atom.kind in _ENCODINGS:
                text = str(atom.body, _ENCODINGS[atom.kind], "replace").replace("\x0b", " ")
                has_styles = following is not None and following.kind == _STYLES
                looks = self._looks(following.body, len(text)) if following and has_styles else iter(())
                for paragraph in text.split("\r"):
                    spans = Spans()
                    for character in f"{paragraph} ":
                        spans.add(character, next(looks, PLAIN))
                    if paragraph.strip("* "):  # An asterisk stands for a slide's number or a date.
                        yield paragraph, spans.text

    def _looks(self, styles: memoryview, length: int) -> Iterator[Look]:
        """The look of each character. The settings of the paragraphs come first, and are stepped over."""
        position = covered = 0
        while covered <= length and position + 10 <= len(styles):
            count, mask = struct.unpack_from("<I2xI", styles, position)
            position += 10 + sum(size for bits, size in _BEFORE_TABS.items() if mask & bits)
            position += 2 + 4 * struct.unpack_from("<H", styles, position)[0] if mask & _TABS else 0
            position += sum(size for bits, size in _AFTER_TABS.items() if mask & bits)
            covered += count
        while position + 8 <= len(styles):
            count, mask = struct.unpack_from("<II", styles, position)
            position, settings = position + 8, {}
            for bits, size in _CHARACTER_SETTINGS.items():
                if mask & bits:
                    settings[bits] = int.from_bytes(styles[position : position + size], "little", signed=True)
                    position += size
            font, rise = self._fonts.get(settings.get(_FONT_BIT, -1), ""), settings.get(_RISE_BIT, 0)
            *stated, index = settings.get(_COLOUR_BIT, -1).to_bytes(4, "little", signed=True)
            colour = tuple(stated) if index == _IS_NOT_IN_SCHEME else dict(enumerate(self._scheme)).get(index)
            look = Look(font, position_of(rise), points=settings.get(_SIZE_BIT) or None)
            yield from repeat(look._replace(colour=colour, background=self._ground), count)


def _records(data: memoryview) -> Iterator[_Record]:
    position = 0
    while position + 8 <= len(data):
        flags, kind, size = struct.unpack_from("<HHI", data, position)
        position += 8 + size
        yield _Record(kind, flags >> 4, flags & 0xF == 0xF, data[position - size : position])


def _atoms(data: memoryview) -> Iterator[_Record]:
    for record in _records(data):
        yield from _atoms(record.body) if record.is_container else [record]


def _shapes(data: memoryview) -> Iterator[list[_Record]]:
    for record in _records(data):
        if record.is_container:
            yield from [list(_atoms(record.body))] if record.kind == _SHAPE else _shapes(record.body)


def _scheme(slide: _Record) -> tuple[Colour, ...]:
    schemes = (one.body for one in _records(slide.body) if (one.kind, one.instance) == (_SCHEME, 1))
    return tuple(struct.iter_unpack("3Bx", next(schemes, b"")))


def _is_bare(slide: _Record, scheme: tuple[Colour, ...]) -> bool:
    return not any(is_painted(one.body, scheme) for one in _records(slide.body) if one.kind == _DRAWING)


def _settings(record: _Record) -> Iterator[tuple[int, int]]:
    return struct.iter_unpack("<HI", record.body[: 6 * record.instance])


def _is_table(group: _Record) -> bool:
    """A group's own settings are in its first shape."""
    atoms = (atom for shape in islice(_records(group.body), 1) for atom in _records(shape.body))
    settings = (setting for atom in atoms if atom.kind == _MORE_SETTINGS for setting in _settings(atom))
    return any(key == _TABLE_SETTING and value & 1 for key, value in settings)


def _spanned(starts: list[int], start: int, end: int) -> int:
    """How many rows or columns start within a box. Its end may overlap the next by a rounding."""
    return max(bisect_left(starts, end - 2) - bisect_left(starts, start), 1)


def _directory(stream: memoryview) -> Iterator[tuple[int, int]]:
    """Each record's key and place, the older first."""
    for record in _records(stream):
        if record.kind == _DIRECTORY:
            numbers = (number for (number,) in struct.iter_unpack("<I", record.body))
            for entry in numbers:
                yield from enumerate(islice(numbers, entry >> 20), entry & 0xFFFFF)
