"""A file's sections: which one a line stands in, and which one a name or a number means."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from rapidfuzz import fuzz, process

from file_search.extract import Document
from file_search.process.lazy import cached_property
from file_search.structure import marks as find
from file_search.structure.captions import captions
from file_search.structure.clauses import headings
from file_search.structure.code import definitions
from file_search.structure.formats import is_markdown, is_prose
from file_search.structure.labels import CLAUSES, Label, leading_label
from file_search.structure.marks import MAX_MARKS, Mark
from file_search.structure.sections import Section, SectionTable
from file_search.structure.slides import end_with_their_pages
from file_search.structure.words import bare_words, plain_spaces

_MAX_SIFTED = 200
_BARE_NUMBER = re.compile(r"(?:\d+(?:\.\d+)*|[IVX]+)\.?")
_FRENCH_ARTICLE = re.compile(r"^(?:l['’]\s*|(?:the|la|le)\s+)", re.IGNORECASE)


class Outline:
    """Immutable. Caching it does not keep its Document alive."""

    def __init__(self, document: Document) -> None:
        self._reach = document.line_count
        self._is_code = document.format == "code"
        if self._is_code:
            marks, self._rows = _definitions(document)
        elif is_prose(document) or document.headings:
            lines = list(map(str.rstrip, plain_spaces(document.text.decode()).split("\n")))
            if is_prose(document):
                _blank_hidden_lines(document, lines)
            text = "\n" + "\n".join(lines)
            marks, reach = _marks(document, lines, text)
            if document.page_starts and document.tables and reach == len(text):
                taken = {mark.start for mark in marks}
                marks += (mark for mark in captions(document, lines) if mark.start not in taken)
                marks.sort(key=attrgetter("start"))
            self._rows = SectionTable(document, text, marks)
            end_with_their_pages(document, lines, self._rows)
            if reach < len(text):
                self._reach = self._rows.line_numbers[-1] if marks else 0
        else:
            marks, self._rows = _sheets(document)
        self._major = array("i", [row for row, mark in enumerate(marks) if not mark.minor])

    @property
    def nbytes(self) -> int:
        """Roughly the memory held once it has been searched by name, which is several times that before."""
        return 2_000 + 500 * len(self._rows.labels)

    @property
    def sections(self) -> list[Section]:
        return [Section(self._rows, row) for row in self._major]

    def at(self, line_number: int, column: int = 0) -> Section | None:
        """The innermost section that holds this place."""
        rows = self._rows
        after = bisect_right(rows.line_numbers, line_number)
        if after and rows.columns[after - 1] > column:
            after = bisect_right(rows.columns, column, bisect_left(rows.line_numbers, line_number), after)
        place = bisect_left(self._major, after)
        section = Section(rows, self._major[place - 1]) if place and line_number <= self._reach else None
        while section and section.last_line < line_number:
            section = section.parent
        return section

    def labelled(self, label: Label, most: int = _MAX_SIFTED) -> list[Section]:
        """The sections that `label` may mean. `Section 4` is `ARTICLE 4` only in a file without sections.

        Of namesakes too many to sift, it gives the first `most`.
        """
        keys, rows = self._by_key
        first, after = bisect_left(keys, label.key), bisect_right(keys, label.key)
        found = [Section(self._rows, row) for row in rows[first : min(after, first + most)]]
        if after - first > _MAX_SIFTED:
            return found
        if found and label.kind and label.kind in CLAUSES and len(label.parts) == 1:
            if label.kind in self._numbered_kinds:
                found = [section for section in found if section.kind == label.kind]
            elif label.kind == "paragraph":
                found = [section for section in found if not section.kind]
        if len(found) > 1:
            return [section for section in found if not section.is_minor] or found
        return found

    @cached_property
    def _by_key(self) -> tuple[list[str], Sequence[int]]:
        """The labels' keys, sorted, and the row of each."""
        keys = [label.key if label else "" for label in self._rows.labels]
        return sorted(keys), array("i", sorted(range(len(keys)), key=keys.__getitem__))

    @cached_property
    def _numbered_kinds(self) -> set[str]:
        labels = map(self._rows.labels.__getitem__, self._major)
        return {label.kind for label in labels if label and len(label.parts) == 1}

    def find(self, name: str) -> list[Section]:
        """The sections meant by `name`: a heading in full, a label, a caption, or part of one."""
        wanted = bare_words(name)
        if not wanted:
            return [section for section in self.sections if section.text == name.strip()]
        if exact := self._called(wanted, caption_only=False):
            return exact
        name = _FRENCH_ARTICLE.sub("", name.strip().lstrip("# "))
        if label := leading_label(name) or leading_label(name.upper() + "."):
            is_label = label[0].kind or _BARE_NUMBER.fullmatch(name.upper()) or len(label[0].parts) > 1
            if (found := self.labelled(label[0], len(self._rows.labels))) or is_label:
                return found
        if captioned := self._called(wanted, caption_only=True):
            return captioned
        partly = [
            s for s, (text, _) in zip(self.sections, self._names, strict=True) if f" {wanted} " in f" {text} "
        ]
        if len(partly) == 1:
            return partly
        named = zip(self.sections, self._names, strict=True)
        return [section for section, (text, _) in named if _singular(text) == _singular(wanted)]

    def _called(self, wanted: str, *, caption_only: bool) -> list[Section]:
        named = zip(self.sections, self._names, strict=True)
        return [section for section, names in named if names[caption_only] == wanted]

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        """Each section's text, with and without its label, or its class."""
        names = []
        for section in self.sections:
            if self._is_code:
                names.append((bare_words(section.text), bare_words(section.text.rpartition(".")[2])))
                continue
            label = leading_label(section.text)
            names.append((bare_words(section.text), bare_words(section.text[label[1] :]) if label else ""))
        return names

    def nearest(self, name: str) -> list[Section]:
        """A few sections to suggest for a name that means none."""
        texts = [text for text, _ in self._names]
        return [
            Section(self._rows, self._major[place])
            for _, _, place in process.extract(bare_words(name[:200]), texts, scorer=fuzz.WRatio, limit=8)
        ]

    def anchored(self, anchor: str) -> Section | None:
        """The heading that a link's `#anchor` means. Sites differ on punctuation, so only letters count."""
        wanted = bare_words(anchor).replace(" ", "")
        if wanted not in self._anchors and (repeat := re.fullmatch(r"(.+)[-_](\d{1,3})", anchor)):
            namesakes = self._anchors.get(bare_words(repeat[1]).replace(" ", ""), [])
            return namesakes[int(repeat[2])] if int(repeat[2]) < len(namesakes) else None
        return self._anchors[wanted][0] if wanted in self._anchors else None

    @cached_property
    def _anchors(self) -> dict[str, list[Section]]:
        anchors: dict[str, list[Section]] = {}
        for section, (text, _) in zip(self.sections, self._names, strict=True):
            anchors.setdefault(text.replace(" ", ""), []).append(section)
        return anchors


def _blank_hidden_lines(document: Document, lines: list[str]) -> None:
    """Hidden text must not name what a viewer shows."""
    for part in document.hidden:
        if part.end is None:
            lines[part.first_line - 1 : part.last_line] = [""] * (part.last_line - part.first_line + 1)


def _singular(words: str) -> str:
    return f"{words} ".replace("s ", " ")


def _definitions(document: Document) -> tuple[list[Mark], SectionTable]:
    """A section for each function and class of source code."""
    text = "\n" + document.text.decode()
    found = definitions(text)
    marks = [Mark(one.start, one.start, None, one.name, level=one.depth, rank=one.depth) for one in found]
    rows = SectionTable(document, text, marks)
    rows.last_lines = array("i", [one.last_line for one in found])
    return marks, rows


def _sheets(document: Document) -> tuple[list[Mark], SectionTable]:
    """A section for each sheet of a workbook."""
    sheets = [
        (sheet, list(tables)) for sheet, tables in groupby(document.tables, attrgetter("sheet")) if sheet
    ]
    marks = [Mark(0, 0, None, sheet, level=1) for sheet, _ in sheets]
    rows = SectionTable(document, "", marks)
    for row, (_, tables) in enumerate(sheets):
        rows.line_numbers[row], rows.last_lines[row] = tables[0].first_line, tables[-1].last_line
    return marks, rows


def _marks(document: Document, lines: list[str], text: str) -> tuple[list[Mark], int]:
    declared: list[Mark] = list(_declared(document, lines))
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


def _declared(document: Document, lines: list[str]) -> Iterator[Mark]:
    line_number, start = 1, 1
    for heading in document.headings[: MAX_MARKS + 1]:
        if is_prose(document) and document.is_hidden(heading.line_number):
            continue
        if heading.text.strip() and line_number <= heading.line_number <= document.line_count:
            start += sum(len(line) + 1 for line in lines[line_number - 1 : heading.line_number - 1])
            line_number = heading.line_number
            yield find.declared(start, heading.level, heading.text)
