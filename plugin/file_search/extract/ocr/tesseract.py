"""Reads a picture with the Tesseract program. Each picture has the whole of `parse_timeout_seconds`."""

import io
import os
import subprocess
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageOps

from file_search.extract.layout.ruled import joined
from file_search.extract.layout.shapes import Box, Line, Rule, Rules, Word, median
from file_search.extract.layout.tables import with_tables
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.rules import without_rules
from file_search.process.child import clock

_MAX_PIXELS = 25_000_000
FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
# Out of 100. Clean print scores over 90; a page that is sideways or upside down, under 50.
_DOUBTFUL = 65
_NOISE = 35
# Tesseract wants letters about 30 pixels high, and those of a screenshot have about 12.
_SMALL_SIDE = 1_400
# Tables are sought in points, as if the print were of a usual size.
_USUAL_POINTS = 9


class _Seen(NamedTuple):
    text: str
    box: Box
    """In pixels from the top left corner."""
    confidence: float


@dataclass(frozen=True)
class Reading:
    lines: list[Line]
    """Their boxes are in pixels from the top left corner of the picture as it was given."""
    is_poor: bool = False
    """Whether there is text that was not made out: another script, handwriting, a bad scan."""


def as_shown(picture: Image.Image) -> Image.Image:
    """Upright, on white, and in its true proportions."""
    across, down = picture.info.get("dpi") or (1, 1)
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    if down and 1.5 < across / down < 2.5:  # A fax has half as many rows as it needs.
        picture = picture.resize((picture.width, 2 * picture.height))
    return picture


def prepare(picture: Image.Image) -> Image.Image:
    """Grey, and of a size that suits Tesseract."""
    picture = as_shown(picture).convert("L")
    width, height = picture.size
    scale = 2 if max(width, height) < _SMALL_SIDE else min(1, (_MAX_PIXELS / (width * height)) ** 0.5)
    return picture.resize((max(1, round(width * scale)), max(1, round(height * scale))))


def recognise(grey: Image.Image, options: ExtractOptions, *, any_way_up: bool = True) -> Reading | None:
    """The text in a grey picture, or None if Tesseract failed."""
    clock.restart()
    try:
        best = _Attempt(grey, 0, options)
        # Tesseract's own test of orientation needs a page of text.
        for turn in (270, 90, 180) if any_way_up and grey.entropy() else ():
            if best.confidence >= _DOUBTFUL:
                break
            if (other := _Attempt(grey, turn, options)).confidence > best.confidence + 10:
                best = other
    except (OSError, subprocess.SubprocessError):
        return None
    finally:
        clock.restart()
    return Reading(best.lines(), best.is_poor)


class _Attempt:
    """The picture read after `turn` degrees anticlockwise."""

    def __init__(self, grey: Image.Image, turn: int, options: ExtractOptions) -> None:
        self._turn = turn
        picture, self._rules = without_rules(grey.rotate(turn, expand=True))
        self._size = picture.size
        self._seen = _parse(_tesseract(picture, options, as_one_block=bool(self._rules.vertical)))
        words = [word for line in self._seen.values() for word in line]
        self.confidence = sum(word.confidence for word in words) / max(len(words), 1)
        self.is_poor = self.confidence < _DOUBTFUL and sum(len(word.text) > 2 for word in words) > 2

    def lines(self) -> list[Line]:
        # A line that is all doubt is specks, a rule or a photograph.
        kept = {
            at: line for at, line in self._seen.items() if max(word.confidence for word in line) >= _NOISE
        }
        if not kept:
            return []
        boxes = [Box.around(word.box for word in line) for line in kept.values()]
        scale = _USUAL_POINTS / max(median(box.height for box in boxes), 1)
        lines: list[Line] = []
        words: list[Word] = []
        paragraph = None
        for (place, seen), pixels in zip(kept.items(), boxes, strict=True):
            box = _flipped(pixels, scale)
            if lines and place[:2] != paragraph and not seen[0].text[0].islower():
                lines.append(Line("", box.top, [], box, is_ocr=True))
            paragraph = place[:2]
            middle, size = (box.top + box.bottom) / 2, 1.25 * max(box.height, _USUAL_POINTS)
            words += (
                Word(one.text, one.box.left * scale, one.box.right * scale, middle, size, len(lines))
                for one in seen
            )
            lines.append(Line(" ".join(one.text for one in seen), box.bottom, [], box, is_ocr=True))
        rules = Rules(
            joined(
                Rule(-at * scale, start * scale, end * scale) for at, start, end in self._rules.horizontal
            ),
            joined(Rule(at * scale, -end * scale, -start * scale) for at, start, end in self._rules.vertical),
        )
        lines = with_tables(lines, words, rules)
        # The paragraphs that a table took in leave their blank lines behind.
        lines = [line for line, after in pairwise([*lines, lines[-1]]) if line.text or after.text]
        return [replace(line, box=self._unturned(_flipped(line.box, 1 / scale))) for line in lines]

    def _unturned(self, box: Box) -> Box:
        width, height = self._size
        for _ in range(self._turn // 90):
            box = Box(height - box.top, box.left, height - box.bottom, box.right)
            width, height = height, width
        return box


def _flipped(box: Box, scale: float) -> Box:
    """Pixels count downward and points upward."""
    return Box(box.left * scale, -box.top * scale, box.right * scale, -box.bottom * scale)


def _tesseract(grey: Image.Image, options: ExtractOptions, *, as_one_block: bool) -> str:
    """Its table of words. Left to find the layout itself, it skips the short cells of a table."""
    assert options.tesseract
    installed = _installed_languages(options.tesseract)
    languages = "+".join(name for name in options.ocr_languages.split("+") if name in installed)
    command = [options.tesseract, "stdin", "stdout", "-l", languages or options.ocr_languages]
    command += ["--psm", "6" if as_one_block else "3", "-c", "tessedit_create_tsv=1"]
    grey.save(picture := io.BytesIO(), "PPM")
    return _run(command, picture.getvalue())


@cache
def _installed_languages(tesseract: str) -> list[str]:
    return _run([tesseract, "--list-langs"], b"").splitlines()[1:]


def _run(command: list[str], picture: bytes) -> str:
    return subprocess.run(
        command,
        input=picture,
        capture_output=True,
        check=True,
        timeout=max(min(clock.seconds_left, 1e6), 0.01),
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # There is a worker on each core already.
    ).stdout.decode(errors="replace")


def _parse(table: str) -> dict[tuple[str, ...], list[_Seen]]:
    """The words of each line, by its block, paragraph and line number."""
    lines: dict[tuple[str, ...], list[_Seen]] = {}
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and cells[11].strip():
            left, top, width, height = map(int, cells[6:10])
            word = _Seen(cells[11].strip(), Box(left, top, left + width, top + height), float(cells[10]))
            lines.setdefault(tuple(cells[2:5]), []).append(word)
    return lines
