"""pypdf's text extraction alone: what a PDF search built on it pays before it can start."""

from collections.abc import Sequence
from pathlib import Path

from pypdf import PdfReader

from benchmarks.systems import Hit


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._pages = [page.extract_text() for path in files for page in PdfReader(path).pages]

    def search(self, query: str) -> list[Hit]:
        return []
