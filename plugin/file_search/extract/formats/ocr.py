"""Reads a picture with the Tesseract program. Each page has the whole of `parse_timeout_seconds`."""

import os
import subprocess
from functools import cache

from file_search.extract.options import ExtractOptions
from file_search.extract.worker.process import clock

MAX_PIXELS = 25_000_000
# Out of 100. Clean print scores over 90; a page that is sideways or upside down, under 50.
_DOUBTFUL = 65
_NOISE = 35


def recognise(pixels: bytes, width: int, height: int, options: ExtractOptions) -> list[str] | None:
    """The lines in a grey picture, with a blank one between paragraphs, or None if OCR failed."""
    assert options.tesseract
    clock.restart()
    picture = b"P5 %d %d 255\n" % (width, height) + pixels
    try:
        installed = _installed_languages(options.tesseract)
        languages = "+".join(name for name in options.ocr_languages.split("+") if name in installed)
        command = [options.tesseract, "stdin", "stdout", "-l", languages or options.ocr_languages]
        command += ["-c", "tessedit_create_tsv=1"]
        lines, confidence = _parse(_run(command, picture))
        if confidence < _DOUBTFUL:
            for turned in _turns(pixels, width, height):
                other, other_confidence = _parse(_run(command, turned))
                if other_confidence > confidence + 10:
                    lines, confidence = other, other_confidence
                if confidence >= _DOUBTFUL:
                    break
    except (OSError, subprocess.SubprocessError):
        return None
    finally:
        clock.restart()
    return lines


def _turns(pixels: bytes, width: int, height: int) -> list[bytes]:
    """The picture at each other quarter turn. Tesseract's own test of orientation needs a page of text."""
    if pixels.count(pixels[0]) == len(pixels):
        return []
    sideways = b"".join(pixels[column::width][::-1] for column in range(width))
    upright, tall = b"P5 %d %d 255\n" % (width, height), b"P5 %d %d 255\n" % (height, width)
    return [tall + sideways, tall + sideways[::-1], upright + pixels[::-1]]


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


def _parse(table: str) -> tuple[list[str], float]:
    """Lines from Tesseract's table of words, and its mean confidence in them."""
    words: dict[tuple[str, ...], list[tuple[str, float]]] = {}
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and cells[11].strip():
            words.setdefault(tuple(cells[2:5]), []).append((cells[11].strip(), float(cells[10])))
    lines: list[str] = []
    paragraph = None
    for place, found in words.items():
        if max(confidence for _, confidence in found) < _NOISE:  # Specks, rules and photographs.
            continue
        if lines and place[:2] != paragraph and not found[0][0][0].islower():
            lines.append("")
        paragraph = place[:2]
        lines.append(" ".join(word for word, _ in found))
    scores = [confidence for found in words.values() for _, confidence in found]
    return lines, sum(scores) / len(scores) if scores else 0
