"""Files as the peers index them: each non-blank line is a document."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.systems import Hit


def read_lines(path: Path) -> list[str]:
    """As an editor numbers them: LF, CRLF or a lone CR ends a line, and nothing else does."""
    return path.read_text(encoding="utf-8").split("\n")


class Lines:
    def __init__(self, files: Sequence[Path]) -> None:
        self.texts: list[str] = []
        self._places: list[tuple[str, int]] = []
        for path in files:
            name = path.name
            for number, text in enumerate(read_lines(path), 1):
                if text and not text.isspace():
                    self.texts.append(text)
                    self._places.append((name, number))

    def hits(self, rows: Iterable[int]) -> list[Hit]:
        return [Hit(*self._places[row], self.texts[row]) for row in rows]
