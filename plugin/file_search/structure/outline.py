"""A file's sections: which one a line stands in, and which one a name or a number means."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from rapidfuzz import fuzz, process

from file_search.extract import Document
from file_search.structure import marks as find
from file_search.structure.clauses import headings
from file_search.structure.formats import is_markdown, is_prose
from file_search.structure.labels import ATTACHMENTS, CLAUSES, Label, leading_label
from file_search.structure.marks import MAX_MARKS, Mark
from file_search.structure.words import plain

_MAX_SIFTED = 200
_BARE_NUMBER = re.compile(r"(?:\d+(?:\.\d+)*|[IVX]+)\.?")
_FRENCH_ARTICLE = re.compile(r"^(?:l['’]\s*|(?:the|la|le)\s+)", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Section:
    """A heading or a numbered clause."""

    line_number: int
    column: int
    """From 0. Above it for a clause that starts inside a line."""
    level: int
    last_line: int
    parent: "Section | None"
    mark: Mark = field(repr=False)
    opening: str = field(repr=False)
    _text: str | None = None

    @property
    def text(self) -> str:
        """Its number and caption, or its first words. Worked out for the few sections that are shown."""
        if self._text is None:
            self._text = find.heading_text(self.opening, self.mark)
        return self._text

    @property
    def kind(self) -> str | None:
        return self.mark.label.kind if self.mark.label else None

    @property
    def attachment(self) -> str:
        """The key of the exhibit or annex that this is, or is in. Empty in the main text."""
        section: Section | None = self
        while section and section.kind not in ATTACHMENTS:
            section = section.parent
        return section.mark.label.key if section and section.mark.label else ""


class Outline:
    """Immutable. It keeps no reference to the Document, so caching it does not keep the text alive."""

    def __init__(self, document: Document) -> None:
        self.sections: list[Section] = []
        self._by_key: dict[str, list[Section]] = {}
        self._reach = document.line_count
        if is_prose(document) or document.headings:
            self._read(document)
        else:
            for sheet, group in groupby(document.tables, attrgetter("sheet")):
                if sheet:
                    tables, mark = list(group), Mark(0, 0, None, sheet, level=1)
                    self.sections.append(
                        Section(tables[0].first_line, 0, 1, tables[-1].last_line, None, mark, "")
                    )
        self._starts = [(section.line_number, section.column) for section in self.sections]

    @property
    def nbytes(self) -> int:
        """Roughly the memory held once it has been searched by name."""
        return 1_000 + 800 * max(len(self.sections), sum(map(len, self._by_key.values())))

    def _read(self, document: Document) -> None:
        text = "\n" + document.text.decode()
        marks, reach = _marks(document, text)
        open_sections: list[Section] = []
        minor: Section | None = None
        line_number, line_start, offset = 0, 0, 0
        for mark in marks:
            start = mark.start
            if lines := text.count("\n", offset, start):
                line_number += lines
                line_start = text.rfind("\n", offset, start) + 1
            offset, column = start, start - line_start
            line_before = line_number - 1 if lines and not column else line_number
            if minor and (minor.kind not in ATTACHMENTS or mark.rank <= minor.mark.rank):
                minor.last_line, minor = line_before, None
            while open_sections and open_sections[-1].mark.rank >= mark.rank and not mark.minor:
                open_sections.pop().last_line = line_before
            parent = open_sections[-1] if open_sections else None
            level, opening = len(open_sections) + 1, text[start : mark.end]
            section = Section(line_number, column, level, self._reach, parent, mark, opening)
            if mark.minor:
                minor = section
            else:
                open_sections.append(section)
                self.sections.append(section)
            if mark.label:
                self._by_key.setdefault(mark.label.key, []).append(section)
        if reach < len(text):
            self._reach = line_number

    def at(self, line_number: int, column: int = 0) -> Section | None:
        """The innermost section that holds this place."""
        place = bisect_right(self._starts, (line_number, column))
        if place and line_number <= min(self._reach, self.sections[place - 1].last_line):
            return self.sections[place - 1]
        return None

    def labelled(self, label: Label) -> list[Section]:
        """The sections that `label` may mean. `Section 4` is `ARTICLE 4` only in a file without sections."""
        found = self._by_key.get(label.key, [])
        if len(found) > _MAX_SIFTED:
            return found
        if found and label.kind and label.kind in CLAUSES and len(label.parts) == 1:
            if label.kind in self._numbered_kinds:
                found = [section for section in found if section.kind == label.kind]
            elif label.kind == "paragraph":
                found = [section for section in found if not section.kind]
        if len(found) > 1:
            return [section for section in found if not section.mark.minor] or found
        return found

    @cached_property
    def _numbered_kinds(self) -> set[str]:
        labels = (section.mark.label for section in self.sections)
        return {label.kind for label in labels if label and len(label.parts) == 1}

    def find(self, name: str) -> list[Section]:
        """The sections meant by `name`: a heading in full, a label, a caption, or part of one."""
        wanted = plain(name)
        if not wanted:
            return [section for section in self.sections if section.text == name.strip()]
        if exact := self._called(wanted, caption_only=False):
            return exact
        name = _FRENCH_ARTICLE.sub("", name.strip().lstrip("# "))
        if label := leading_label(name) or leading_label(name.upper() + "."):
            is_label = label[0].kind or _BARE_NUMBER.fullmatch(name.upper()) or len(label[0].parts) > 1
            if (found := self.labelled(label[0])) or is_label:
                return found
        if captioned := self._called(wanted, caption_only=True):
            return captioned
        partly = [
            s for s, (text, _) in zip(self.sections, self._names, strict=True) if f" {wanted} " in f" {text} "
        ]
        return partly if len(partly) == 1 else []

    def _called(self, wanted: str, *, caption_only: bool) -> list[Section]:
        named = zip(self.sections, self._names, strict=True)
        return [section for section, names in named if names[caption_only] == wanted]

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        """Each section's text, with and without its label."""
        names = []
        for section in self.sections:
            label = leading_label(section.text)
            names.append((plain(section.text), plain(section.text[label[1] :]) if label else ""))
        return names

    def nearest(self, name: str) -> list[Section]:
        """A few sections to suggest for a name that means none."""
        texts = [text for text, _ in self._names]
        return [
            self.sections[place]
            for _, _, place in process.extract(plain(name[:200]), texts, scorer=fuzz.WRatio, limit=8)
        ]

    def anchored(self, anchor: str) -> Section | None:
        """The heading that a link's `#anchor` means. Sites differ on punctuation, so only letters count."""
        wanted = plain(anchor).replace(" ", "")
        if wanted not in self._anchors and (repeat := re.fullmatch(r"(.+)[-_](\d{1,3})", anchor)):
            namesakes = self._anchors.get(plain(repeat[1]).replace(" ", ""), [])
            return namesakes[int(repeat[2])] if int(repeat[2]) < len(namesakes) else None
        return self._anchors[wanted][0] if wanted in self._anchors else None

    @cached_property
    def _anchors(self) -> dict[str, list[Section]]:
        anchors: dict[str, list[Section]] = {}
        for section, (text, _) in zip(self.sections, self._names, strict=True):
            anchors.setdefault(text.replace(" ", ""), []).append(section)
        return anchors


def _marks(document: Document, text: str) -> tuple[list[Mark], int]:
    declared: list[Mark] = list(_declared(document))
    verbatim: list[tuple[int, int]] = []
    if not is_prose(document):
        for mark in declared:
            mark.rank = mark.level
        return declared, len(text)
    if not declared:
        if markdown := is_markdown(document):
            declared, verbatim = find.markdown_headings(text)
        underlined = find.underlined_headings(text, is_markdown=markdown)
        declared += (mark for mark in underlined if not find.is_inside(mark.start, verbatim))
        declared.sort(key=attrgetter("start"))
    return headings(text, declared, verbatim)


def _declared(document: Document) -> Iterator[Mark]:
    line_number, start = 1, 1
    for heading in document.headings[: MAX_MARKS + 1]:
        if heading.text.strip() and line_number <= heading.line_number <= document.line_count:
            if heading.line_number > line_number:
                start += len(document.lines(line_number, heading.line_number - 1)) + 1
                line_number = heading.line_number
            yield find.declared(start, heading.level, heading.text)
