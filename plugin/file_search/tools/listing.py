"""The `list_files` tool: every file previewed in one call, in as much detail as the reply has room for."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from pydantic import BaseModel, Field

from file_search.corpus import Corpus
from file_search.extract import Document
from file_search.structure import Section, opening
from file_search.tools.base import Arguments, Context, Tool
from file_search.tools.notices import notices_for
from file_search.tools.replies import NO_FILES_MESSAGE, Notice, Reply, optional, optional_list
from file_search.tools.sizes import json_size, room_in

_SINGLE_PREVIEW_CHARACTERS = 3_000
# Characters of preview and number of headings, richest first. The last decides how many files a reply holds.
_DETAILS = (
    (1_500, 20),
    (1_500, 12),
    (1_100, 12),
    (800, 10),
    (650, 8),
    (500, 6),
    (400, 5),
    (300, 4),
    (240, 2),
    (180, 0),
    (120, 0),
    (80, 0),
)

DESCRIPTION = """\
List the attached files, each with its title, stated date, size, top headings and the start of its text. \
Call it first, to choose what to search or read. With the name of one file as pattern, it gives that file's \
full outline, with line numbers for read_file."""


class ListArguments(Arguments):
    pattern: str | None = Field(
        default=None, description="List only these files: a name, or a glob like *.pdf or policies/*."
    )
    offset: int = Field(
        default=0, ge=0, description="Files to skip: a reply's next_offset gives the next ones."
    )


class OutlineEntry(BaseModel):
    """One heading or numbered clause."""

    text: str = Field(description="The heading. read_file takes it as section.")
    line_number: int = Field(description="The line where the section starts.")
    level: int = Field(description="Its depth in the outline, from 1.")


class FileEntry(BaseModel):
    """What one file is about."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    title: str | None = optional("The title that the file gives itself.")
    date: str | None = optional("The date that its opening states, as YYYY-MM-DD or YYYY-MM.")
    size: int = Field(description="The size of the file, in bytes.")
    pages: int | None = optional("Its pages or slides, read or not.")
    lines: int = Field(description="The lines of text that were read.")
    headings: list[OutlineEntry] = optional_list("Its top headings; the full outline for a single file.")
    preview: str = Field(description="The start of its text, without blank lines. An ellipsis marks a cut.")


class ListReply(Reply):
    """The attached files, in order."""

    total_files: int = Field(description="All files that fit the pattern, returned or not.")
    files: list[FileEntry] = Field(description="The files, from offset on.")
    next_offset: int | None = optional("The offset that gives the next files, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why no file is listed.")


class _Summary:
    """One file's entry, at any level of detail."""

    def __init__(self, corpus: Corpus, position: int) -> None:
        self._position = position
        self._file = corpus.files[position]
        self._structure = corpus.structure
        self._opening = _opening(self._file.document)

    @cached_property
    def sections(self) -> Sequence[Section]:
        return self._structure.outline(self._position).sections

    def entry(self, preview_characters: int, heading_count: int) -> FileEntry:
        file, document = self._file, self._file.document
        preview = self._opening
        if len(preview) > preview_characters:
            preview = preview[: preview_characters - 1].rstrip() + "…"
        return FileEntry(
            file=file.name,
            file_id=file.id,
            title=self._structure.title(self._position),
            date=self._structure.date(self._position),
            size=file.size,
            pages=document.total_pages or len(document.page_starts) or None,
            lines=document.line_count,
            headings=[
                OutlineEntry(text=section.text, line_number=section.line_number, level=section.level)
                for section in (self._top(heading_count) if heading_count else ())
            ],
            preview=preview,
        )

    @cached_property
    def _by_depth(self) -> list[Section]:
        return sorted(self.sections, key=lambda section: section.level)

    def _top(self, count: int) -> list[Section]:
        """The shallowest sections. A deeper level is shown whole or not at all, unless few stand above."""
        top = self._by_depth[:count]
        if len(self._by_depth) > count:
            whole_levels = [section for section in top if section.level < self._by_depth[count].level]
            if len(whole_levels) > 2:
                top = whole_levels
        return sorted(top, key=lambda section: section.line_number)


def _opening(document: Document) -> str:
    """More of the text's start than any preview needs, if the file has it."""
    limit = 16 * _SINGLE_PREVIEW_CHARACTERS
    lines, length = [], 0
    for line in opening(document, limit).split("\n"):
        if line := " ".join(line.split()):
            lines.append(line)
            length += len(line) + 1
            if length > _SINGLE_PREVIEW_CHARACTERS + 1:
                return "\n".join(lines)
    return "\n".join(lines) + ("…" if len(document.readable or document.text) > limit else "")


def _list(context: Context, arguments: ListArguments) -> ListReply:
    corpus, offset = context.corpus, arguments.offset
    if not corpus.files:
        return ListReply(
            total_files=0, files=[], notices=notices_for(context), message=f"{NO_FILES_MESSAGE}."
        )
    positions: Sequence[int] = range(len(corpus.files))
    if arguments.pattern is not None:
        context.check_length("pattern", arguments.pattern)
        positions = corpus.select(arguments.pattern)
    reply = ListReply(total_files=len(positions), files=[], notices=notices_for(context, positions))
    if offset >= len(positions):
        reply.message = f"offset is past the last of the {len(positions):,} files."
    elif len(positions) == 1:
        _describe_one(reply, _Summary(corpus, positions[0]))
    else:
        reply.files = _describe_many(corpus, positions[offset:], room_in(reply))
        if offset + len(reply.files) < len(positions):
            reply.next_offset = offset + len(reply.files)
    return reply


def _describe_one(reply: ListReply, summary: _Summary) -> None:
    room, preview = room_in(reply), _SINGLE_PREVIEW_CHARACTERS
    while preview > 100 and json_size(summary.entry(preview, 0)) > room:
        preview //= 2
    counts = range(min(len(summary.sections), room // 40), 0, -1)
    first_fit = bisect_left(counts, True, key=lambda count: json_size(summary.entry(preview, count)) <= room)
    entry = summary.entry(preview, len(counts) - first_fit)
    reply.files = [entry]
    if len(entry.headings) < len(summary.sections):
        message = (
            f"Only the top {len(entry.headings):,} of {len(summary.sections):,} headings fit this reply. "
            "read_file takes any of them as section, and grep_files finds them."
        )
        reply.notices.append(Notice(code="reply_shortened", message=message))


def _describe_many(corpus: Corpus, positions: Sequence[int], room: int) -> list[FileEntry]:
    summaries: list[_Summary] = []
    used = 0
    for position in positions:
        summary = _Summary(corpus, position)
        used += json_size(summary.entry(*_DETAILS[-1]))
        if used > room and summaries:
            return [summary.entry(*_DETAILS[-1]) for summary in summaries]
        summaries.append(summary)

    def fits(detail: tuple[int, int]) -> bool:
        return sum(json_size(summary.entry(*detail)) for summary in summaries) <= room

    richest = bisect_left(_DETAILS, True, hi=len(_DETAILS) - 1, key=fits)
    return [summary.entry(*_DETAILS[richest]) for summary in summaries]


LIST_FILES = Tool(
    name="list_files", description=DESCRIPTION, arguments=ListArguments, reply=ListReply, execute=_list
)
