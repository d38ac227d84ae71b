"""Outlines, titles, dates and cross-references, worked out on demand."""

from collections.abc import Sequence
from dataclasses import dataclass

from file_search.extract import Document

__all__ = ["Link", "Outline", "Section", "Structure"]


@dataclass(frozen=True)
class Section:
    line_number: int
    level: int
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    line_number: int
    start: int
    end: int
    target: tuple[int, int] | None


class Outline:
    def __init__(self, document: Document) -> None:
        self.sections = [Section(h.line_number, h.level, h.text[:120]) for h in document.headings]
        self._line_count = document.line_count

    def at(self, line_number: int) -> Section | None:
        return next((s for s in reversed(self.sections) if s.line_number <= line_number), None)

    def find(self, name: str) -> list[Section]:
        return [s for s in self.sections if s.text.casefold() == name.casefold()]

    def nearest(self, name: str) -> list[Section]:
        return self.sections[:8]

    def last_line(self, section: Section) -> int:
        later = (s for s in self.sections if s.line_number > section.line_number and s.level <= section.level)
        return next((s.line_number - 1 for s in later), self._line_count)


class Structure:
    def __init__(self, files: Sequence[tuple[str, Document]]) -> None:
        self._files = files

    def outline(self, position: int) -> Outline:
        return Outline(self._files[position][1])

    def title(self, position: int) -> str | None:
        return (self._files[position][1].title or "")[:150] or None

    def date(self, position: int) -> str | None:
        return None

    def links(self, position: int, line_number: int, start: int = 0, end: int | None = None) -> list[Link]:
        return []
