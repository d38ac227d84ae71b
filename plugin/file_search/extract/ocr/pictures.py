"""The pictures that stand beside typed text, in any format: each is read by OCR, or named in one notice.

Logos and ornaments are neither, or models would learn to ignore notices. The budget for OCR is counted in
pixels and spent in reading order, never in seconds: the same file always gives the same lines, and a cut
reading gives the first lines of the whole one.
"""

import io
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from file_search.errors import Remark
from file_search.extract.model.builder import Builder
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.install import how_to_get_ocr
from file_search.text.wording import joined, say

if TYPE_CHECKING:
    from PIL import Image

    from file_search.extract.ocr.tesseract import Reading

# A megapixel takes Tesseract about a third of a second, and so does starting it.
_BUDGET_PIXELS = 16_000_000
_START_PIXELS = 1_000_000
_DECODING_IS_FASTER = 10
# In points. Letterhead logos, icons and signatures fit in 2.5 by 1.5 inches; rules and borders are thin.
_LOGO_LONG_SIDE = 180
_LOGO_AREA = 180 * 108
_THINNEST = 12
_POINTS_A_PIXEL = 0.75
# Print stands on an even ground: this share of the pixels lies within an eighth of the grey scale.
_EVEN_GROUND = 0.45
_PRINTED_PAGE_INK = 0.012
_RANGES_SHOWN = 12


class Pictures:
    """A reader calls `add` for each picture as it meets it, and passes its Document through `finish`."""

    def __init__(self, out: Builder, options: ExtractOptions, unit: str = "page") -> None:
        self._out = out
        self._options = options
        self._unit = unit
        self._budget = _BUDGET_PIXELS
        self._seen: set[Hashable] = set()
        self._unread: list[int | None] = []
        self._ocr_lines: list[tuple[int, int]] = []
        self._failed = False

    def add(self, data: bytes, *, place: int | None = None, size: tuple[float, float] | None = None) -> None:
        """Add the picture's text to the builder's lines, or keep it for the notice.

        `place` is its page or slide. `size` is the width and height at which it is shown, in points. A kind
        that cannot be decoded (EMF, SVG, or b"" for a missing picture) goes to the notice.
        """
        if size and is_ornament(*size):
            return
        from PIL import Image

        from file_search.extract.ocr.tesseract import FORMATS, prepare

        try:
            picture = Image.open(io.BytesIO(data), formats=FORMATS)
        except (OSError, ValueError, Image.DecompressionBombError):
            self._unread.append(place)
            return
        if not size and is_ornament(*(side * _POINTS_A_PIXEL for side in picture.size)):
            return
        if (reading := self.read(data, lambda: prepare(picture), place)) and reading.lines:
            first = self._out.next_line
            self._out.add("\n".join(line.text for line in reading.lines))
            self.mark(first, self._out.next_line - 1)

    def mark(self, first: int, last: int) -> None:
        """Note that these lines came from OCR."""
        if self._ocr_lines and self._ocr_lines[-1][1] == first - 1:
            first = self._ocr_lines.pop()[0]
        self._ocr_lines.append((first, last))

    def read(
        self,
        key: Hashable,
        load: Callable[[], "Image.Image"],
        place: int | None,
        *,
        is_backdrop: bool = False,
    ) -> "Reading | None":
        """The text of the grey picture that `load` gives, unless one with this `key` came before.

        A backdrop, which typed text is set on, is an ornament unless it looks like a printed page itself.
        """
        if key in self._seen:
            return None
        self._seen.add(key)
        grey = self._decoded(load) if self._options.tesseract or is_backdrop else None
        ground, ink = _ground_and_ink(grey) if grey else (0, 1)
        if not ink or (grey and is_backdrop and (ground < _EVEN_GROUND or ink < _PRINTED_PAGE_INK)):
            return None
        reading = self._recognised(grey) if grey and ground >= _EVEN_GROUND else None
        if reading and not reading.is_poor:
            return reading
        self._unread.append(place)
        return None

    def glance(self, load: Callable[[], "Image.Image"]) -> "Reading | None":
        """A second opinion on typed text. It is paid from the same budget, and gives no notice."""
        grey = self._decoded(load) if self._options.tesseract else None
        return self._recognised(grey) if grey else None

    def finish(self, document: Document) -> Document:
        """`document` with the notice, and with the lines that `add` wrote marked as OCR."""
        return replace(
            document,
            remarks=(*document.remarks, self._remark()) if self._unread else document.remarks,
            ocr_lines=tuple(sorted((*document.ocr_lines, *self._ocr_lines))),
            transient=document.transient or self._failed,
        )

    def _decoded(self, load: Callable[[], "Image.Image"]) -> "Image.Image | None":
        if self._budget <= 0:
            return None
        try:
            grey = load()
        except (OSError, EOFError, ValueError, SyntaxError):
            return None
        self._budget -= grey.width * grey.height // _DECODING_IS_FASTER
        return grey

    def _recognised(self, grey: "Image.Image") -> "Reading | None":
        if not self._options.tesseract:
            return None
        from file_search.extract.ocr.tesseract import recognise

        self._budget -= _START_PIXELS + grey.width * grey.height
        reading = recognise(grey, self._options, any_way_up=False)
        self._failed |= reading is None
        return reading

    def _remark(self) -> Remark:
        places = on_pages(sorted({place for place in self._unread if place}), self._unit)
        message = (
            say("Pictures{pages} were not searched.", pages=places)
            if places
            else not_searched(len(self._unread))
        )
        return Remark(
            "needs_ocr", joined(message, "" if self._options.tesseract else how_to_get_ocr(self._options))
        )


def not_searched(count: int) -> str:
    if count == 1:
        return say("A picture in it was not searched.")
    return say("{count} pictures in it were not searched.", count=count)


def _ground_and_ink(grey: "Image.Image") -> tuple[float, float]:
    """The shares of the pixels that have about the commonest shade, and that stand out from it."""
    shades = grey.histogram()
    start = max(range(0, 256, 8), key=lambda start: sum(shades[start : start + 32]))
    near = sum(shades[max(start - 48, 0) : start + 80])
    return sum(shades[start : start + 32]) / sum(shades), 1 - near / sum(shades)


def is_ornament(width: float, height: float) -> bool:
    """Whether a picture of this size, in points, is too small or too thin to be worth a notice."""
    return min(width, height) < _THINNEST or (
        max(width, height) <= _LOGO_LONG_SIDE and width * height <= _LOGO_AREA
    )


def on_pages(pages: Sequence[int], unit: str = "page") -> str:
    """Such as " on pages 2-4, 9". Empty for none."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RANGES_SHOWN]]
    shown = ", ".join(ranges)
    if more := sum(map(len, runs[_RANGES_SHOWN:])):
        shown = say("{pages} and {count} more", pages=shown, count=more)
    if shown and unit == "slide":
        return say(" on {count:slide|slides} {pages}", count=len(pages), pages=shown)
    return shown and say(" on {count:page|pages} {pages}", count=len(pages), pages=shown)
