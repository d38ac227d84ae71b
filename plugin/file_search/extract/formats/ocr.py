"""Reads a picture with the Tesseract program. Each picture has the whole of `parse_timeout_seconds`."""

import io
import os
import subprocess
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageOps

from file_search.extract.options import ExtractOptions
from file_search.extract.worker.process import clock

MAX_PIXELS = 25_000_000
FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
# Out of 100. Clean print scores over 90; a page that is sideways or upside down, under 50.
_DOUBTFUL = 65
_NOISE = 35
# Tesseract wants letters about 30 pixels high, and those of a screenshot have about 12.
_SMALL_SIDE = 1_400


class SeenWord(NamedTuple):
    """In pixels of the upright picture, from its top left corner."""

    text: str
    left: int
    top: int
    right: int
    bottom: int
    confidence: float


@dataclass(frozen=True)
class Reading:
    lines: list[list[SeenWord]]
    """An empty line parts two paragraphs."""
    confidence: float

    @property
    def text(self) -> list[str]:
        return [" ".join(word.text for word in line) for line in self.lines]


def prepare(picture: Image.Image) -> Image.Image:
    """Upright, grey on white, and of a size that suits Tesseract."""
    across, down = picture.info.get("dpi") or (1, 1)
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    picture = picture.convert("L")
    width, height = picture.size
    if down and 1.5 < across / down < 2.5:  # A fax has half as many rows as it needs.
        height *= 2
    scale = 2 if max(width, height) < _SMALL_SIDE else min(1, (MAX_PIXELS / (width * height)) ** 0.5)
    return picture.resize((max(1, round(width * scale)), max(1, round(height * scale))))


def recognise(grey: Image.Image, options: ExtractOptions, *, any_way_up: bool = True) -> Reading | None:
    """The text in a grey picture, or None if Tesseract failed."""
    clock.restart()
    try:
        best = _read(grey, options)
        # Tesseract's own test of orientation needs a page of text.
        for turn in (270, 90, 180) if any_way_up and grey.entropy() else ():
            if best.confidence >= _DOUBTFUL:
                break
            other = _read(grey.rotate(turn, expand=True), options)
            if other.confidence > best.confidence + 10:
                best = other
    except (OSError, subprocess.SubprocessError):
        return None
    finally:
        clock.restart()
    return best


def _read(grey: Image.Image, options: ExtractOptions) -> Reading:
    assert options.tesseract
    installed = _installed_languages(options.tesseract)
    languages = "+".join(name for name in options.ocr_languages.split("+") if name in installed)
    command = [options.tesseract, "stdin", "stdout", "-l", languages or options.ocr_languages]
    grey.save(picture := io.BytesIO(), "PPM")
    return _parse(_run([*command, "-c", "tessedit_create_tsv=1"], picture.getvalue()))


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


def _parse(table: str) -> Reading:
    """Tesseract's table of words."""
    words: dict[tuple[str, ...], list[SeenWord]] = {}
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and cells[11].strip():
            left, top, width, height = map(int, cells[6:10])
            word = SeenWord(cells[11].strip(), left, top, left + width, top + height, float(cells[10]))
            words.setdefault(tuple(cells[2:5]), []).append(word)
    lines: list[list[SeenWord]] = []
    paragraph = None
    for place, found in words.items():
        if max(word.confidence for word in found) < _NOISE:  # Specks, rules and photographs.
            continue
        if lines and place[:2] != paragraph and not found[0].text[0].islower():
            lines.append([])
        paragraph = place[:2]
        lines.append(found)
    scores = [word.confidence for found in words.values() for word in found]
    return Reading(lines, sum(scores) / len(scores) if scores else 0)
