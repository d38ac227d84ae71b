"""The `read_file` tool: numbered lines, a reply's worth at a time, with their cross-references.

A reply ends where the next line and its references no longer fit, so going on from there loses nothing.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pydantic import Field

from file_search.corpus import Corpus
from file_search.errors import FileSearchError
from file_search.extract import Document
from file_search.structure import Outline, Section
from file_search.tools.base import Arguments, Context, Tool
from file_search.tools.notices import notices_for
from file_search.tools.references import as_reference
from file_search.tools.replies import (
    MAX_SNIPPET_CHARACTERS,
    Notice,
    Reference,
    Reply,
    optional,
    optional_list,
)
from file_search.tools.sizes import json_size, room_in

_FIRST_TRY_CHARACTERS = 2_000

DESCRIPTION = """\
Read one attached file: whole, or a range of lines, a page or a section. Each line of text is its number, \
a tab, then the line verbatim. references says where its cross-references lead: read those too when the \
answer depends on them. If the reply has next_start_line, there is more: repeat the call with that \
start_line (and next_column as column, if given)."""


class ReadArguments(Arguments):
    file: str = Field(description="The file's name, as list_files or a search gave it.")
    start_line: int | None = Field(default=None, ge=1, description="The first line to read, from 1.")
    end_line: int | None = Field(default=None, ge=1, description="The last line to read.")
    page: int | None = Field(default=None, ge=1, description="Read this page or slide, from 1.")
    section: str | None = Field(
        default=None, description='Read this section: "Section 4.2", "Exhibit B", a heading or a sheet.'
    )
    column: int | None = Field(
        default=None, ge=1, description="Where to start in the first line, from 1. For very long lines."
    )


class ReadReply(Reply):
    """Lines of one file."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    start_line: int = Field(description="The first line of text; 0 if there is none.")
    end_line: int = Field(description="The last line of text; 0 if there is none.")
    total_lines: int = Field(description="The lines that the file has, as far as it was read.")
    column: int | None = optional("Where text starts in its first line, if not at the beginning.")
    page: int | None = optional("The page or slide of the first line.")
    end_page: int | None = optional("That of the last line, if it is another.")
    total_pages: int | None = optional("The pages or slides that the file has, read or not.")
    section: str | None = optional("The heading that the first line stands under.")
    sheet: str | None = optional("The sheet of the first line, in a workbook.")
    header: str | None = optional("The table's header, if text starts below it.")
    ocr: bool | None = optional("True if some text was recognised from an image, and may hold misreadings.")
    text: str = Field(description="Each line as its number, a tab and the line, joined by LF.")
    references: list[Reference] = optional_list("Cross-references in text.")
    next_start_line: int | None = optional("The start_line that gives the rest, if it did not all fit.")
    next_column: int | None = optional("The column that goes with it, if a line was cut.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no text, or which other sections have that name.")


def _read(context: Context, arguments: ReadArguments) -> ReadReply:
    corpus = context.corpus
    context.check_length("file", arguments.file)
    context.check_length("section", arguments.section or "")
    position = _one_file(corpus, arguments.file)
    file, document = corpus.files[position], corpus.files[position].document
    reply = ReadReply(
        file=file.name,
        file_id=file.id,
        start_line=0,
        end_line=0,
        total_lines=document.line_count,
        total_pages=document.total_pages or len(document.page_starts) or None,
        text="",
        notices=notices_for(context, [position]),
    )
    if not document.line_count:
        reply.message = "The file has no text." + (" The notices say why." if document.remarks else "")
        return reply
    outline = corpus.structure.outline(position)
    first, last = 1, document.line_count
    if arguments.page is not None:
        first, last = _page_lines(document, arguments.page)
        if first > last:
            reply.page, reply.message = arguments.page, f"Page {arguments.page} has no text."
            return reply
    if arguments.section is not None:
        section, reply.message = _section(outline, document, arguments, first, last)
        first, last = max(first, section.line_number), min(last, section.last_line)
        reply.section = section.text
    first, last = _narrow(document, arguments, first, last)

    reply.start_line, reply.page = first, document.page_of(first)
    if reply.section is None and (enclosing := outline.at(first)):
        reply.section = enclosing.text
    if table := document.table_of(first):
        reply.sheet = table.sheet
        if table.header and table.header != document.lines(first):
            reply.header = table.header[:MAX_SNIPPET_CHARACTERS]
    _fill(reply, corpus, position, last, (arguments.column or 1) - 1)
    if reply.page and (end_page := document.page_of(reply.end_line)):
        reply.end_page = end_page if end_page != reply.page else None
        reply.ocr = any(reply.page <= page <= end_page for page in document.ocr_pages) or None
    return reply


def _one_file(corpus: Corpus, name: str) -> int:
    positions = corpus.select(name)
    if len(positions) > 1:
        names = ", ".join(corpus.files[position].name for position in positions[:8])
        more = ", …" if len(positions) > 8 else ""
        raise _invalid(f"{len(positions):,} files match {name[:300]!r}. Name one: {names}{more}.")
    return positions[0]


def _page_lines(document: Document, page: int) -> tuple[int, int]:
    starts = document.page_starts
    if not starts:
        raise _invalid(f"This file has no pages. Give lines (1-{document.line_count}) or a section.")
    if page > len(starts):
        if (document.total_pages or 0) > len(starts):
            raise _invalid(f"Only pages 1-{len(starts)} of {document.total_pages} were read.{_cut(document)}")
        raise _invalid(f"This file has pages 1-{len(starts)}.")
    return starts[page - 1], starts[page] - 1 if page < len(starts) else document.line_count


def _section(
    outline: Outline, document: Document, arguments: ReadArguments, first: int, last: int
) -> tuple[Section, str | None]:
    """The first section of that name that reaches the lines asked for, and a word on its namesakes."""
    name = arguments.section or ""
    found = outline.find(name)
    if not found:
        nearest = "; ".join(section.text for section in outline.nearest(name))
        advice = f"Nearest: {nearest}." if nearest else "It has no headings: read it by lines."
        raise FileSearchError(
            "unknown_section", f"This file has no section {name[:200]!r}. {advice}{_cut(document)}"
        )
    first = max(first, arguments.start_line or 1)
    chosen = next((section for section in found if section.last_line >= first), found[-1])
    if arguments.page is not None and (chosen.line_number > last or chosen.last_line < first):
        raise _invalid(f"That section starts on page {document.page_of(chosen.line_number)}. Leave page out.")
    others = [str(section.line_number) for section in found if section != chosen][:10]
    if not others:
        return chosen, None
    return chosen, f"Other sections of that name start at line {', '.join(others)}: add it as start_line."


def _narrow(document: Document, arguments: ReadArguments, first: int, last: int) -> tuple[int, int]:
    start, end = arguments.start_line, arguments.end_line
    if start and end and end < start:
        raise _invalid("end_line must not be below start_line.")
    if (start and start > last) or (end and end < first):
        if arguments.section is None and arguments.page is None:
            raise _invalid(f"start_line is past the end: this file has lines 1-{last}.{_cut(document)}")
        part = "page" if arguments.section is None else "section"
        raise _invalid(f"That {part} is lines {first}-{last}. Keep start_line and end_line within them.")
    return max(first, start or first), min(last, end or last)


def _fill(reply: ReadReply, corpus: Corpus, position: int, last: int, skipped: int) -> None:
    """Add lines from `reply.start_line`, less its first `skipped` characters, while they fit."""
    document = corpus.files[position].document
    room = room_in(reply)
    lines: list[str] = []
    for number in range(reply.start_line, last + 1):
        line = document.lines(number)
        if skipped:
            if skipped >= len(line):
                raise _invalid(f"column is past the end: line {number} has {len(line):,} characters.")
            reply.column = skipped + 1
        measure = partial(_measure, corpus, position, number, skipped, is_first=not lines)
        piece = _longest_piece(line[skipped : skipped + max(room, 1)], room, measure)
        is_whole = skipped + len(piece.text) == len(line)
        if lines and (piece.size > room or not is_whole):
            reply.next_start_line = number
            break
        lines.append(f"{number}\t{piece.text}")
        reply.references += piece.references
        reply.end_line, room = number, room - piece.size
        if not is_whole:
            reply.next_start_line, reply.next_column = number, skipped + len(piece.text) + 1
            break
        skipped = 0
    reply.text = "\n".join(lines)
    if reply.next_start_line:
        column = f" and column {reply.next_column}" if reply.next_column else ""
        message = f"The rest, through line {last}, did not fit. Go on with start_line {reply.next_start_line}"
        reply.notices.append(Notice(code="reply_shortened", message=f"{message}{column}."))


class _Piece(NamedTuple):
    text: str
    references: list[Reference]
    size: int


def _measure(corpus: Corpus, position: int, number: int, start: int, text: str, *, is_first: bool) -> _Piece:
    links = corpus.structure.links(position, number, start, start + len(text))
    # A reference wrapped over two lines comes with both, and is listed once.
    references = [as_reference(corpus, link) for link in links if is_first or link.line_number == number]
    return _Piece(text, references, json_size(f"{number}\t{text}") - 1 + sum(map(json_size, references)))


def _longest_piece(text: str, room: int, measure: Callable[[str], _Piece]) -> _Piece:
    """About as much of `text` as fits. It is tried in growing lengths, since references may outweigh it."""
    piece = measure(text[:_FIRST_TRY_CHARACTERS])
    while piece.size <= room and len(piece.text) < len(text):
        piece = measure(text[: 4 * len(piece.text)])
    while piece.size > room and len(piece.text) > 1:
        piece = measure(text[: max(len(piece.text) * room * 49 // (50 * piece.size), 1)])
    return piece


def _cut(document: Document) -> str:
    """Why what was asked for may be missing, though the file has it."""
    cut = next((remark for remark in document.remarks if remark.code == "truncated"), None)
    return f" {cut.message[:450]}" if cut else ""


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)


READ_FILE = Tool(
    name="read_file", description=DESCRIPTION, arguments=ReadArguments, reply=ReadReply, execute=_read
)
