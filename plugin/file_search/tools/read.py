"""The `read_file` tool: numbered lines, a reply's worth at a time, with their cross-references.

A reply ends where the next line and its references no longer fit, so going on from there loses nothing.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pydantic import Field

from file_search.extract import Document
from file_search.extract.model.hidden import for_reply
from file_search.process import deadlines
from file_search.runs.corpus import Corpus, File
from file_search.structure import Place
from file_search.tools.arguments import Arguments
from file_search.tools.base import Tool
from file_search.tools.compare import Change, Comparison, compare
from file_search.tools.context import Context
from file_search.tools.locations import PAGE_LABEL, as_reference, table_fields
from file_search.tools.notices import cut_advice, notices_for
from file_search.tools.ranges import LineRange, invalid
from file_search.tools.replies import SUPERSEDED_BY, Notice, Reference, Reply, optional, optional_list
from file_search.tools.sizes import clipped, count_within, json_size, room_in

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
    compare_to: str | None = Field(
        default=None, description="An older version's name, to get only the passages that differ."
    )


class ReadReply(Reply):
    """Lines of one file."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    superseded_by: str | None = optional(SUPERSEDED_BY)
    start_line: int = Field(description="The first line of text; 0 if there is none.")
    end_line: int = Field(description="The last line of text; 0 if there is none.")
    total_lines: int = Field(description="The lines that the file has, as far as it was read.")
    column: int | None = optional("Where text starts in its first line, if not at the beginning.")
    page: int | None = optional("The page or slide of the first line.")
    page_label: str | None = optional(PAGE_LABEL)
    end_page: int | None = optional("That of the last line, if it is another.")
    total_pages: int | None = optional("The pages or slides that the file has, read or not.")
    section: str | None = optional("The heading that the first line stands under.")
    record: str | None = optional("The mail, speaker, log entry or path that the first line belongs to.")
    sheet: str | None = optional("The sheet of the first line, in a workbook.")
    row: int | None = optional("Its row number there.")
    header: str | None = optional("The table's header, if text starts below it.")
    ocr: bool | None = optional("True if some text was recognised from an image, and may hold misreadings.")
    hidden: bool | None = optional("True if text has parts that a viewer does not show, as ⟦hidden: …⟧.")
    ocr_lines: list[tuple[int, int]] = optional_list("With highlights: the first and last of such lines.")
    page_starts: list[tuple[int, int]] = optional_list(
        "With highlights: each page that starts here, and its line."
    )
    text: str = Field(description="Each line as its number, a tab and the line, joined by LF.")
    references: list[Reference] = optional_list("Cross-references in text.")
    changes: list[Change] = optional_list("With compare_to, in place of text: the passages that differ.")
    total_changes: int | None = optional("How many the whole file has.")
    next_start_line: int | None = optional("The start_line that gives the rest, if it did not all fit.")
    next_column: int | None = optional("The column that goes with it, if a line was cut.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no text, or which other sections have that name.")


def _files(context: Context, arguments: ReadArguments) -> Sequence[int]:
    older = [one_file(context, arguments.compare_to)] if arguments.compare_to else []
    return [one_file(context, arguments.file), *older]


def _read(context: Context, arguments: ReadArguments) -> ReadReply:
    corpus = context.corpus
    context.check_length("section", arguments.section or "")
    position, *older = _files(context, arguments)
    file, document = corpus.files[position], corpus.files[position].document
    reply = ReadReply(
        file=file.name,
        file_id=file.id,
        superseded_by=file.superseded_by,
        start_line=0,
        end_line=0,
        total_lines=document.line_count,
        total_pages=document.total_pages or len(document.page_starts) or None,
        text="",
        notices=notices_for(context, sorted({position, *older}), arguments),
    )
    if not document.line_count:
        reply.message = _why_no_text(file)
        return reply
    if older and not (other := corpus.files[older[0]]).document.line_count:
        reply.message = f"Nothing was compared. {other.name}: {_why_no_text(other)}"
        return reply
    outline = corpus.structure.outline(position)
    lines = LineRange(document, _cut_note(context, arguments, file), 1, document.line_count)
    if arguments.page is not None:
        lines.to_page(arguments.page)
        if lines.first > lines.last:
            reply.page, reply.message = arguments.page, f"Page {arguments.page} has no text."
            return reply
    section = None
    if arguments.section is not None:
        section, namesakes = lines.to_section(outline, arguments.section, arguments.start_line)
        if others := ", ".join(map(str, namesakes)):
            reply.message = f"Other sections of that name start at line {others}: add it as start_line."
    lines.to_lines(arguments.start_line, arguments.end_line)
    if section:
        lines.to_columns(section)
    skipped = (arguments.column or 1) - 1
    if older:
        _add_changes(reply, compare(corpus, older[0], position, lines, skipped, room_in(context, reply)))
        return reply

    skipped = skipped if arguments.column else lines.start_column
    reply.record = corpus.structure.record(position, Place(lines.first, skipped))
    reply.start_line, reply.page = lines.first, document.page_of(lines.first)
    reply.page_label = document.page_label_of(lines.first)
    if section := section or outline.at(lines.first, skipped):
        reply.section = section.text
    if table := document.table_of(lines.first):
        reply = reply.model_copy(update=table_fields(context, document, table, lines.first))
    _fill(context, reply, position, lines, skipped)
    _add_provenance(context, reply, document)
    return reply


def _add_changes(reply: ReadReply, comparison: Comparison) -> None:
    reply.changes, reply.total_changes, (reply.next_start_line, reply.next_column) = comparison
    if not reply.total_changes:
        reply.message = "They have the same text, whatever their layout."
    elif not reply.changes:
        reply.message = "None of the changes starts in that part."


def one_file(context: Context, name: str) -> int:
    corpus = context.corpus
    context.check_length("file", name)
    with context.naming(name):
        positions = corpus.select(name)
    if len(positions) > 1:
        names = [corpus.files[position].name for position in positions[:8]]
        names = names[: count_within(names, 800)]
        more = ", …" if len(positions) > len(names) else ""
        listed = f"{', '.join(names)}{more}"
        raise invalid(f"{len(positions):,} files match {clipped(name, 300)!r}. Name one: {listed}.")
    return positions[0]


def _why_no_text(file: File) -> str:
    if file.document.members or file.document.format == "archive":
        return f"Its text is in the files that it holds: call list_files with pattern {file.name}/*."
    return "The file has no text." + (" The notices say why." if file.document.remarks else "")


def _cut_note(context: Context, arguments: ReadArguments, file: File) -> str:
    cut = next((remark for remark in file.document.remarks if remark.code == "truncated"), None)
    if cut is None:
        return ""
    return f" {cut.message[:450]} {cut_advice(context, arguments)}".rstrip()


def _add_provenance(context: Context, reply: ReadReply, document: Document) -> None:
    """The pages that the reply's lines are on, and which lines were recognised from an image."""
    first, last = reply.start_line, reply.end_line
    if (end_page := document.page_of(last)) != reply.page:
        reply.end_page = end_page
    scanned = _scanned(document, first, last)
    reply.ocr = bool(scanned) or None
    if context.highlights:
        reply.ocr_lines = scanned
        starts = enumerate(document.page_starts, 1)
        reply.page_starts = [(page, start) for page, start in starts if first <= start <= last]


def _scanned(document: Document, first: int, last: int) -> list[tuple[int, int]]:
    if not document.ocr_lines and not document.ocr_pages:
        return []
    runs = (list(lines) for is_ocr, lines in groupby(range(first, last + 1), document.is_ocr) if is_ocr)
    return [(lines[0], lines[-1]) for lines in runs]


def _fill(context: Context, reply: ReadReply, position: int, wanted: LineRange, skipped: int) -> None:
    """Add lines from `reply.start_line`, less its first `skipped` characters, while they fit."""
    corpus, room = context.corpus, room_in(context, reply)
    document, last = wanted.document, wanted.last
    lines: list[str] = []
    for number in range(reply.start_line, last + 1):
        deadlines.check()
        line = document.lines(number)[: wanted.end_column if number == last else None]
        if skipped:
            if skipped >= len(line):
                raise invalid(f"column is past the end: line {number} has {len(line):,} characters.")
            reply.column = skipped + 1
        measure = partial(_measure, corpus, position, number, skipped, is_first=not lines)
        piece = _longest_piece(line[skipped : skipped + max(room, 1)], room, measure)
        is_whole = skipped + len(piece.text) == len(line)
        if lines and (piece.size > room or not is_whole):
            reply.next_start_line = number
            break
        lines.append(piece.numbered)
        reply.hidden = reply.hidden or piece.numbered != f"{number}\t{piece.text}" or None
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
    numbered: str
    """As the reply has it."""
    references: list[Reference]
    size: int


def _measure(corpus: Corpus, position: int, number: int, start: int, text: str, *, is_first: bool) -> _Piece:
    links = corpus.structure.links(position, number, start, start + len(text))
    # A reference wrapped over two lines comes with both, and is listed once.
    references = [as_reference(corpus, link) for link in links if is_first or link.line_number == number]
    numbered = f"{number}\t{for_reply(corpus.files[position].document, number, text, start)}"
    return _Piece(text, numbered, references, json_size(numbered) - 1 + sum(map(json_size, references)))


def _longest_piece(text: str, room: int, measure: Callable[[str], _Piece]) -> _Piece:
    """About as much of `text` as fits. It is tried in growing lengths, since references may outweigh it."""
    piece = measure(text[:_FIRST_TRY_CHARACTERS])
    while piece.size <= room and len(piece.text) < len(text):
        piece = measure(text[: 4 * len(piece.text)])
    while piece.size > room and len(piece.text) > 1:
        piece = measure(text[: max(len(piece.text) * room * 49 // (50 * piece.size), 1)])
    return piece


READ_FILE = Tool(
    name="read_file",
    description=DESCRIPTION,
    arguments=ReadArguments,
    reply=ReadReply,
    execute=_read,
    whole_scope=_files,
)
