"""Files as a retrieval pipeline cuts them: chunks of up to 420 characters, with their title and heading."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.asked.sets import Place
from benchmarks.systems import MAX_SNIPPET_CHARACTERS
from benchmarks.systems.lines import read_lines


class Chunk(NamedTuple):
    text: str
    """What is indexed: the title, the heading, then the chunk's own words."""
    places: frozenset[Place]


def chunks_of(path: Path) -> Iterator[Chunk]:
    """No chunk crosses a page or a heading."""
    for context, lines in _pages(path) if path.suffix == ".pdf" else _sections(path):
        texts: list[str] = []
        numbers: set[int] = set()
        for number, line in lines:
            for part in textwrap.wrap(line, MAX_SNIPPET_CHARACTERS):
                if len(" ".join([*texts, part])) > MAX_SNIPPET_CHARACTERS:
                    yield _chunk(path, [context, *texts], numbers)
                    texts, numbers = [], set()
                texts.append(part)
                numbers.add(number)
        if texts:
            yield _chunk(path, [context, *texts], numbers)


def _chunk(path: Path, texts: list[str], numbers: set[int]) -> Chunk:
    return Chunk(" ".join(texts).strip(), frozenset((path.name, number) for number in numbers))


def _pages(path: Path) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    import pypdfium2  # type: ignore[import-untyped]

    for number, page in enumerate(pypdfium2.PdfDocument(path), 1):
        yield "", [(number, line) for line in page.get_textpage().get_text_bounded().splitlines()]


def _sections(path: Path) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    title = heading = ""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(read_lines(path), 1):
        if path.suffix == ".md" and line.startswith("#"):
            yield f"{title} {heading}", lines
            lines = []
            title, heading = (title, line.lstrip("# ")) if title else (line.lstrip("# "), "")
        else:
            lines.append((number, line))
    yield f"{title} {heading}", lines
