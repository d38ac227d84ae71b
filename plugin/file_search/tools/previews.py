"""What `list_files` says of one file, at any level of detail."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from file_search.extract import Document
from file_search.inputs.metadata import Value
from file_search.process import deadlines
from file_search.runs.corpus import Corpus
from file_search.structure import Section, opening
from file_search.tools.replies import SUPERSEDED_BY, optional, optional_dict, optional_list

MAX_PREVIEW_CHARACTERS = 3_000
_SHORT_PREVIEW_CHARACTERS = 400  # It has no room to say the title again.


class OutlineEntry(BaseModel):
    """One heading or numbered clause."""

    text: str = Field(description="The heading. read_file takes it as section.")
    line_number: int = Field(description="The line where the section starts.")
    level: int = Field(description="Its depth in the outline, from 1.")


class FileEntry(BaseModel):
    """What one file is about."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    superseded_by: str | None = optional(SUPERSEDED_BY)
    title: str | None = optional("The title that the file gives itself.")
    date: str | None = optional("The date that its opening states, as YYYY-MM-DD or YYYY-MM.")
    size: int = Field(description="The size of the file, in bytes.")
    pages: int | None = optional("Its pages or slides, read or not.")
    lines: int | None = optional("Its lines of text, unless it was cut.")
    lines_read: int | None = optional("If it was cut: the lines before the cut. It has more.")
    metadata: dict[str, Value | list[str]] = optional_dict("The metadata that it was attached with.")
    headings: list[OutlineEntry] = optional_list("Its top headings; the full outline for a single file.")
    preview: str = Field(description="The start of its text, without blank lines. An ellipsis marks a cut.")


class Summary:
    """One file's entry, at any level of detail."""

    def __init__(self, corpus: Corpus, position: int) -> None:
        self._position = position
        self._file = corpus.files[position]
        self._structure = corpus.structure
        self._opening = _opening(self._file.document)
        self._by_depth: list[Section] | None = None

    @property
    def sections(self) -> Sequence[Section]:
        """The shallowest first."""
        if self._by_depth is None:
            deadlines.check()
            outline = self._structure.outline(self._position)
            self._by_depth = sorted(outline.sections, key=lambda section: section.level)
        return self._by_depth

    def entry(self, preview_characters: int, heading_count: int) -> FileEntry:
        file, document = self._file, self._file.document
        preview, title = self._opening, self._structure.title(self._position)
        if len(preview) > preview_characters and preview_characters < _SHORT_PREVIEW_CHARACTERS:
            preview = preview.removeprefix(f"{title}\n")
        if len(preview) > preview_characters:
            preview = preview[: preview_characters - 1].rstrip() + "…"
        return FileEntry(
            file=file.name,
            file_id=file.id,
            superseded_by=file.superseded_by,
            title=title,
            date=self._structure.date(self._position),
            size=file.size,
            pages=document.total_pages or len(document.page_starts) or None,
            lines=None if file.is_cut else document.line_count,
            lines_read=document.line_count if file.is_cut else None,
            metadata=dict(file.metadata),
            headings=[
                OutlineEntry(text=section.text, line_number=section.line_number, level=section.level)
                for section in (self._top(heading_count) if heading_count else ())
            ],
            preview=preview,
        )

    def _top(self, count: int) -> list[Section]:
        """The shallowest sections. A deeper level is shown whole or not at all, unless few stand above."""
        top = self.sections[:count]
        if len(self.sections) > count:
            whole_levels = [section for section in top if section.level < self.sections[count].level]
            if len(whole_levels) > 2:
                top = whole_levels
        return sorted(top, key=lambda section: section.line_number)


def _opening(document: Document) -> str:
    """More of the text's start than any preview needs, if the file has it."""
    limit = 16 * MAX_PREVIEW_CHARACTERS
    lines, length = [], 0
    for line in opening(document, limit).split("\n"):
        if line := " ".join(line.split()):
            lines.append(line)
            length += len(line) + 1
            if length > MAX_PREVIEW_CHARACTERS + 1:
                return "\n".join(lines)
    return "\n".join(lines) + ("…" if len(document.readable or document.text) > limit else "")
