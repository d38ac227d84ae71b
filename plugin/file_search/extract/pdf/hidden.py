"""Text that a page holds and does not show, which is how a false figure is planted for an agent.

The picture decides: a word is hidden if the page looks the same without it. The text layer of a scan is
never painted either, but it says what the picture shows, so it is not hidden.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from file_search.extract.layout.shapes import Box, Line
from file_search.extract.model.hidden import LEAST_CONTRAST, TINY_POINTS, hide
from file_search.extract.ocr.pictures import is_ornament
from file_search.extract.pdf.bitmaps import Bitmap
from file_search.extract.pdf.characters import Characters
from file_search.extract.pdf.graphics import Graphics
from file_search.extract.pdf.pdfium import Handle, c
from file_search.extract.pdf.scans import is_banner
from file_search.extract.pdf.suspects import Reason, Suspects, is_unpainted

if TYPE_CHECKING:
    from PIL import Image

# Where each letter is an object of its own, one in so many is examined at first, and each number's first.
_SAMPLE_EVERY = 16
_NUMBER = re.compile(r"\d[\d,.]*")
_FEW_OBJECTS = 200
_DPI = 110
_MAX_PIXELS = 4_000_000
_STAMP_CHARACTERS = 40
"""Besides those in the margins."""
_LETTER_SEGMENTS = 8
_LETTER_AREA = 14
"""In square points: that of ordinary type squeezed to a fifth of its width."""
_WORD = re.compile(r"\S+")

_Span = tuple[int, int]


class HiddenText:
    def __init__(self, page: Handle, sheet: Box, graphics: Graphics, characters: Characters) -> None:
        self._page, self._sheet, self._graphics, self._characters = page, sheet, graphics, characters
        self.layer: list[Box] = []
        """Where unseen text stands for what a picture shows."""

    def take_out(self, suspects: Suspects) -> list[Line]:
        """The hidden text as marked lines. The page's characters keep spaces in its place."""
        characters, texts = self._characters, self._graphics.texts
        sample = texts
        if len(texts) > max(len(characters.text) / 2, _FEW_OBJECTS):
            numbers = (number.start() for number in _NUMBER.finditer(characters.text))
            objects = characters.objects([*range(0, len(characters.text), _SAMPLE_EVERY), *numbers])
            sample = [*{*filter(None, objects), *self._graphics.last_of_each_font}]
        if not any(suspects.among(sample)):
            return []
        words = sorted(self._hidden_words(dict(reversed(list(suspects.among(texts))))))
        lines = [self._line(start, end) for start, end in self._runs(words)]
        characters.edit({at: " " for start, end in words for at in range(start, end)})
        return [line for line in lines if any(map(str.isalnum, line.text))]

    def _hidden_words(self, reasons: dict[int, Reason]) -> Iterator[_Span]:
        text, objects = self._characters.text, self._characters.objects(range(len(self._characters.text)))
        words: dict[Reason, dict[_Span, Box]] = defaultdict(dict)
        start = 0
        for reason, run in groupby(map(reasons.get, objects)):
            end = start + len(list(run))
            for word in _WORD.finditer(text, start, end) if reason else ():
                if not (box := self._box(*word.span())).touches(self._sheet):
                    yield word.span()
                elif reason:
                    words[reason][word.span()] = box
            start = end
        if self._is_scan([span for reason in ("unpainted", "covered") for span in words.get(reason, ())]):
            self.layer = [self._sheet]
            return
        # PDFium reads a word once that is drawn twice, as for a shadow. Either copy may show.
        copies = set(self._graphics.texts) - set(objects)
        for reason, boxes in words.items():
            if reason == "tiny":
                yield from (span for span, box in boxes.items() if _is_tiny(box, span[1] - span[0]))
            elif reason != "misplaced":
                yield from self._unseen(boxes, [*copies, *(one for one in reasons if reasons[one] == reason)])

    def _is_scan(self, unseen: Sequence[_Span]) -> bool:
        """Whether the page is a picture, with all its text behind it but for a stamp."""
        pictured = sum(picture.box.width * picture.box.height for picture in self._graphics.pictures)
        behind = sum(end - start for start, end in unseen)
        if pictured < self._sheet.width * self._sheet.height / 2 or not behind:
            return False
        text, starts = self._characters.text, {start for start, _ in unseen}
        typed = [word.span() for word in _WORD.finditer(text) if word.start() not in starts]
        in_body = (end - start for start, end in typed if not is_banner(self._box(start, end), self._sheet))
        return sum(in_body) < min(behind, _STAMP_CHARACTERS)

    def _unseen(self, words: dict[_Span, Box], addresses: Sequence[int]) -> Iterator[_Span]:
        from PIL import ImageChops

        bitmap = Bitmap(self._page, _DPI, _MAX_PIXELS, Box.around(words.values()).within(self._sheet))
        whole = bitmap.colour(None)
        _switch(addresses, on=False)
        change = ImageChops.difference(whole, bitmap.colour(None))
        _switch(addresses, on=True)
        for span, box in words.items():
            # Its edges may hold the ink of the next word or line.
            left, top, right, bottom = map(int, bitmap.in_pixels(box.grown(-min(box.width, box.height) / 6)))
            pixels = left, top, right + 1, bottom + 1
            if max(high for _, high in _ranges(change, pixels)) >= LEAST_CONTRAST:
                continue
            has_ink = max(high - low for low, high in _ranges(whole, pixels)) >= LEAST_CONTRAST
            if has_ink and self._may_be_layer(span, box):
                self.layer.append(box)
            elif self._has_glyphs(*span):
                yield span

    def _may_be_layer(self, span: _Span, box: Box) -> bool:
        """Whether a word that is never painted lies on a figure, or on letters drawn as outlines."""
        item = c.FPDFText_GetTextObject(self._characters.handle, self._characters.index(span[0]))
        if not is_unpainted(item):
            return False
        graphics = self._graphics
        figures = (one.box for one in graphics.pictures if not is_ornament(one.box.width, one.box.height))
        letters = (one.box for one in graphics.shapes if one.segments > _LETTER_SEGMENTS)
        return any(map(box.touches, figures)) or any(map(box.touches, letters))

    def _has_glyphs(self, start: int, end: int) -> bool:
        """A font that this host lacks draws nothing here, and may elsewhere. A dot is too small to judge."""
        word = self._characters.text[start:end]
        return any(map(str.isalnum, word)) and (word.isascii() or bool(self._characters.ink(start, end)))

    def _runs(self, words: Sequence[_Span]) -> list[_Span]:
        """Hidden words that follow each other on a line, with the punctuation between them."""
        characters, runs = self._characters, list[_Span]()
        for start, end in words:
            is_next = runs and not any(map(str.isalnum, characters.text[runs[-1][1] : start]))
            if is_next and abs(characters.origin(start)[1] - characters.origin(runs[-1][0])[1]) < TINY_POINTS:
                start = runs.pop()[0]
            runs.append((start, end))
        return runs

    def _box(self, start: int, end: int) -> Box:
        characters = self._characters
        return characters.on_page(Box.around((characters.cell(start), characters.cell(end - 1))))

    def _line(self, start: int, end: int) -> Line:
        text = hide(self._characters.between(start, end))
        return Line(text, self._characters.origin(start)[1], [], self._box(start, end))


def _is_tiny(word: Box, letters: int) -> bool:
    """By the room that it takes, since a font may draw at another size than it states."""
    return min(word.width, word.height) < TINY_POINTS or word.width * word.height < letters * _LETTER_AREA


def _switch(addresses: Sequence[int], *, on: bool) -> None:
    for address in addresses:
        c.FPDFPageObj_SetIsActive(ctypes.cast(address, c.FPDF_PAGEOBJECT), on)


def _ranges(picture: "Image.Image", pixels: tuple[int, int, int, int]) -> Sequence[tuple[int, int]]:
    """The lowest and the highest value in each of red, green and blue."""
    return picture.crop(pixels).getextrema()  # type: ignore[return-value]
