"""Files as the peers index them: each non-blank line is a document."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.systems import Hit


def read_lines(path: Path) -> list[str]:
    """As an editor numbers them: LF, CRLF or a lone CR ends a line, and nothing else does."""
    return path.read_text(encoding="utf-8").split("\n")


class Lines:
    def __init__(self, files: Sequence[Path]) -> None:
        self.texts: list[str] = []
        self._numbers: list[int] = []
        self._names = [path.name for path in files]
        self._first_rows = []
        for path in files:
            lines = read_lines(path)
            numbers = [number for number, text in enumerate(lines, 1) if text and not text.isspace()]
            self._first_rows.append(len(self.texts))
            self._numbers += numbers
            self.texts += [lines[number - 1] for number in numbers]

    def hits(self, rows: Iterable[int]) -> list[Hit]:
        return [
            Hit(self._names[bisect_right(self._first_rows, row) - 1], self._numbers[row], self.texts[row])
            for row in rows
        ]
